"""Zip files in memory. The same files always give the same bytes."""

import io
from collections.abc import Mapping
from zipfile import ZIP_STORED, ZipFile, ZipInfo

_READABLE = 0o644 << 16


def zipped(files: Mapping[str, bytes], compression: int = ZIP_STORED) -> bytes:
    """Files that are merely stored compress better afterwards, as one."""
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(name)
            entry.external_attr = _READABLE
            archive.writestr(entry, data, compression)
    return buffer.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(data)) as archive:
        return {one.filename: archive.read(one) for one in archive.infolist() if not one.is_dir()}
