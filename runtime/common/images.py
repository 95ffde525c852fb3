"""The one way from a picture's file to pixels. Import it only where there is one: Pillow is slow to load."""

import io
import posixpath
import warnings
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from hashlib import sha256
from math import ceil
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit
from urllib.request import url2pathname

from PIL import ExifTags, Image, ImageCms, ImageFile, ImageOps

from .drawings import Drawing, own_fonts
from .pictures import MediaError, last_change, media_file, media_path

MOST_MEGAPIXELS = 150

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_NOMINAL = 1_000  # the longer side of a drawing, which has only proportions

warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # `opened` has a limit of its own


class Inspection(NamedTuple):
    size: tuple[int, int]  # the right way up
    edition: str


def inspected(root: Path, name: str) -> Inspection:
    """Raises `MediaError` unless it can be shown."""
    edition = edition_of(root, name)
    found = _size_or_damage(root, name, edition)
    if isinstance(found, MediaError):
        raise found.with_traceback(None)
    return Inspection(found, edition)


def scaled(root: Path, name: str, longest_side: int) -> Image.Image:
    """As `upright` gives it. A drawing has just that size. Raises `MediaError`."""
    file = media_file(root, name)
    if not is_drawing(file):
        with opened(file, name) as picture:
            return upright(picture, longest_side)
    drawing = Drawing(_read(file, name), name)
    return drawing.rendered(_whole(drawing, root, file, name, 2 * longest_side), longest_side, root)


def edition_of(root: Path, name: str) -> str:
    """It differs once the picture may look different. Raises `MediaError`."""
    changes = [(file, last_change(file)) for file in sources(root, media_file(root, name))]
    return sha256(ascii(changes).encode()).hexdigest()[:24]


def sources(root: Path, file: Path, *, is_inner: bool = False) -> Iterator[Path]:
    """The file, and for a drawing the pictures and fonts that it takes in."""
    yield file
    if not is_drawing(file):
        return
    with suppress(MediaError):
        file = media_file(root, str(file.absolute()))
        addresses, has_text = _needs(file, last_change(file))
        yield from own_fonts(root) if has_text else ()
        for address in addresses:
            with suppress(ValueError):
                linked = _linked(file, address)
                yield from [linked] if is_inner else sources(root, linked, is_inner=True)


def is_drawing(file: Path) -> bool:
    return file.suffix.lower() == ".svg"


@contextmanager
def opened(file: Path | io.BytesIO, name: str) -> Iterator[ImageFile.ImageFile]:
    """One that is no drawing. Raises `MediaError`, also for damage that shows only as it is read."""
    with _reading(name), Image.open(file, formats=_FORMATS) as picture:
        if picture.width * picture.height > MOST_MEGAPIXELS * 1_000_000:
            raise Image.DecompressionBombError
        yield picture


def upright(picture: Image.Image, longest_side: int) -> Image.Image:
    """A copy in RGBA and the screen's colours: the right way up, small enough, without a camera's notes."""
    share = min(1, longest_side / max(picture.size))
    picture.draft(None, (ceil(share * picture.width), ceil(share * picture.height)))
    turned = picture
    if turned.mode in ("RGB", "CMYK", "L") and "transparency" not in turned.info:
        turned.thumbnail((longest_side, longest_side))  # early, where that changes no colour
    turned = ImageOps.exif_transpose(turned)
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


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError:
        raise MediaError(name, f"has more than {MOST_MEGAPIXELS} megapixels", "scale it down") from None
    except PermissionError as error:
        raise MediaError(name, f"cannot be read: {error.strerror}", "check who may open it") from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError):
        hint = "open it in a painting program, and export it again"
        raise MediaError(name, "is damaged, or is no picture", hint) from None


def _read(file: Path, name: str) -> bytes:
    with _reading(name):
        return file.read_bytes()


@lru_cache(maxsize=4_096)
def _size_or_damage(root: Path, name: str, edition: str) -> tuple[int, int] | MediaError:
    """An editor asks at every key, so this reads as little as will tell, and each `edition` once."""
    try:
        if is_drawing(file := media_file(root, name)):
            return _size_of_drawing(root, file, name)
        with opened(file, name) as picture:
            width, height = picture.size
            turn = Image.Image.getexif(picture).get(ExifTags.Base.Orientation)  # a PNG's own would decode it
            if picture.format == "PNG":
                picture.verify()  # by its checksums
            else:
                picture.draft(None, (1, 1))
                picture.load()
    except MediaError as error:
        return error
    return (height, width) if turn in (5, 6, 7, 8) else (width, height)


def _size_of_drawing(root: Path, file: Path, name: str) -> tuple[int, int]:
    drawing = Drawing(_read(file, name), name)
    markup = _whole(drawing, root, file, name, 1)
    drawing.fonts(root)
    if not (shape := drawing.shape()):
        return drawing.rendered(markup, _NOMINAL, root).size
    return ceil(_NOMINAL * min(1, shape)), ceil(_NOMINAL * min(1, 1 / shape))


# The pictures within a drawing


@lru_cache(maxsize=4_096)
def _needs(file: Path, change: tuple[int, ...]) -> tuple[list[str], bool]:
    """The addresses of the files that a drawing links to, and whether it has text."""
    try:
        drawing = Drawing(file.read_bytes(), "")
    except (MediaError, OSError):
        return [], False
    return [address for _, address in drawing.links() if not _is_data(address)], bool(drawing.text)


def relinked(root: Path, file: Path, data: bytes, name: str) -> tuple[bytes, list[str]]:
    """A drawing as it must be to lie at that name in any folder, and the names of the files that it needs."""
    names: list[str] = []

    def relative(address: str) -> tuple[str, None]:
        with suppress(MediaError, ValueError):  # that is reported where it is drawn
            if not _is_data(address):
                linked = media_file(root, str(_linked(file, address)))
                names.append(linked.relative_to(root.resolve()).as_posix())
                return quote(posixpath.relpath(f"/{names[-1]}", posixpath.dirname(f"/{name}"))), None
        return address, None

    with suppress(MediaError):
        markup = Drawing(data, name).embed(relative)
        return markup.encode() if names else data, names
    return data, []


def _is_data(address: str) -> bool:
    return address[:5].lower() == "data:"


def _linked(drawing: Path, address: str) -> Path:
    """Raises `ValueError` for an address that is not on this computer."""
    url = urlsplit(address.replace("\\", "/"))
    if url.netloc or (len(url.scheme) > 1 and url.scheme != "file"):  # one letter is a drive
        raise ValueError(address)
    return media_path(drawing.parent, url2pathname(url.path) if url.scheme == "file" else unquote(address))


def _whole(drawing: Drawing, root: Path, file: Path, name: str, side: int, *, is_inner: bool = False) -> str:
    """Its markup, with each picture within it checked and embedded."""

    @cache
    def fetch(address: str) -> tuple[str, tuple[int, int] | None]:
        try:
            data, source = _fetched(root, file, address)
            if not data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
                return _photo(data, side)
            if is_inner:
                raise MediaError("", "is a third drawing within a drawing", "import it instead")
            markup = _whole(Drawing(data, ""), root, source, "", side, is_inner=True)
            return _data_url("svg+xml", markup.encode()), None
        except MediaError as error:
            what = "holds a picture that" if _is_data(address) else f"links to `{address[:200]}`, which"
            raise MediaError(name, f"{what} {error.fault}", "embed the picture in the drawing anew") from None

    return drawing.embed(fetch)


def _fetched(root: Path, drawing: Path, address: str) -> tuple[bytes, Path]:
    """What is at an address, and the file that holds it."""
    if _is_data(address):
        kind, _, text = address.partition(",")
        with _reading(""):
            data = unquote_to_bytes(text)
            return b64decode(data + b"==") if kind.lower().endswith(";base64") else data, drawing
    try:
        file = media_file(root, str(_linked(drawing, address)))
    except ValueError:
        raise MediaError("", "is outside the project's folder", "") from None
    return _read(file, ""), file


def _photo(data: bytes, side: int) -> tuple[str, tuple[int, int]]:
    with opened(io.BytesIO(data), "") as picture:
        size = picture.size
        upright(picture, side).save(copy := io.BytesIO(), "PNG", compress_level=1)
    return _data_url("png", copy.getvalue()), size


def _data_url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(data).decode()}"
