"""The first thing that Python imports in the page. It unpacks all else, the standard library included."""

import marshal
import os
import sys
from _lzma import LZMADecompressor


def unpack(archive: str) -> None:
    if not os.path.exists(archive):
        return
    with open(archive, "rb") as packed:
        files = marshal.loads(LZMADecompressor().decompress(packed.read()))
    os.remove(archive)
    for folder in {os.path.dirname(name) for name in files}:
        os.makedirs(f"/game/{folder}", exist_ok=True)
    for name, data in files.items():
        with open(f"/game/{name}", "wb", buffering=0) as file:
            file.write(data)


unpack("/code.xz")
sys.path.insert(0, "/game")
