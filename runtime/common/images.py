"""What is in a picture's file. Import this only where there is one, since Pillow is slow to load."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageCms, ImageFile, ImageOps

from .pictures import PictureError, picture_file

MOST_MEGAPIXELS = 150

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")

warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # `opened` has a limit of its own


@contextmanager
def opened(file: Path, name: str) -> Iterator[ImageFile.ImageFile]:
    """Raises `PictureError`, also for damage that shows only as the picture is read."""
    try:
        with Image.open(file, formats=_FORMATS) as picture:
            if picture.width * picture.height > MOST_MEGAPIXELS * 1_000_000:
                raise Image.DecompressionBombError
            yield picture
    except Image.DecompressionBombError:
        raise PictureError(name, f"has more than {MOST_MEGAPIXELS} megapixels", "scale it down") from None
    except PermissionError as error:
        raise PictureError(name, f"cannot be read: {error.strerror}", "check who may open it") from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError):
        hint = "open it in a painting program, and export it again"
        raise PictureError(name, "is damaged, or is no picture", hint) from None


def sound_picture(root: Path, name: str) -> Path:
    """Its file. Raises `PictureError` unless it can be shown."""
    file = picture_file(root, name)
    with suppress(OSError):  # it has only just gone, which the next look will find
        status = file.stat()
        if error := _damage(file, name, (status.st_ino, status.st_ctime_ns, status.st_mtime_ns)):
            raise error.with_traceback(None)
    return file


@lru_cache(maxsize=4_096)
def _damage(file: Path, name: str, edition: tuple[int, ...]) -> PictureError | None:
    """An editor asks at every key, so this reads as little as will tell, and each `edition` once."""
    try:
        with opened(file, name) as picture:
            if picture.format == "PNG":
                picture.verify()  # by its checksums
            else:
                picture.draft(None, (1, 1))
                picture.load()
    except PictureError as error:
        return error
    return None


def upright(picture: Image.Image, longest_side: int) -> Image.Image:
    """A copy in RGBA and the screen's colours: the right way up, small enough, without a camera's notes."""
    picture.draft(None, (longest_side, longest_side))
    turned = ImageOps.exif_transpose(picture)
    if turned.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        turned = turned.point(lambda value: value / 256)
    if (profile := turned.info.get("icc_profile")) and turned.mode in ("CMYK", "RGB", "RGBA"):
        with suppress(ImageCms.PyCMSError):  # a damaged profile is as good as none
            mode, screen = turned.mode.replace("CMYK", "RGB"), ImageCms.createProfile("sRGB")
            turned = ImageCms.profileToProfile(turned, io.BytesIO(profile), screen, outputMode=mode) or turned
    copy = turned.convert("RGBA")
    copy.thumbnail((longest_side, longest_side))
    copy.info = {}
    return copy
