"""The Python files that an export needs, by their names from the top of their packages."""

from collections.abc import Iterator
from fnmatch import fnmatch
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

import grimp

from ..runtime.language import SYSTEMS
from ..runtime.plugins import ENTRY_POINTS
from .archives import unzipped

# rapidfuzz and MarkupSafe do without their compiled parts.
LIBRARIES = ("fastjsonschema", "jinja2", "markupsafe", "polib", "rapidfuzz")

_PLAYER = "questwright.export.player.device"
_DATA = ("*/runtime/locale/*", "*/schemas/save.json", "*/table/templates/*", "*/export/templates/device.html")
_NOT_FOR_A_BROWSER = ("*__pycache__/*", "*.so", "*.pyd", "*.dll", "*.pyi", "*.[cha]", "*.px[di]", "*.typed")
_NOT_FOR_BOTS = (
    *("*.dist-info/*", "*/tests/*", "*_tests.*", "*.pyi", "*.[cha]", "*.px[di]", "*/lapack_lite.*"),
    *(f"numpy/{part}/*" for part in ("f2py", "fft", "polynomial", "testing", "random/_examples")),
)


def of_the_player(systems: list[str]) -> dict[str, bytes]:
    """`systems` are those of other packages, which are taken whole."""
    entries = [one for name in systems for one in entry_points(group=ENTRY_POINTS, name=name)]
    packages = {entry.module.partition(".")[0] for entry in entries}
    modules = imported_in_play(packages)
    files = {
        name: file
        for name, file in _files_of("questwright")
        if _module_of(name) in modules or _is_among(name, _DATA)
    }
    files |= (pair for package in (*LIBRARIES, *packages) for pair in _files_of(package))
    sources = {name: file.read_bytes() for name, file in files.items()}
    if entries:
        lines = [f"[{ENTRY_POINTS}]", *(f"{entry.name} = {entry.value}" for entry in entries)]
        sources["systems-0.dist-info/entry_points.txt"] = "\n".join(lines).encode()
    return sources


def of_numpy(wheel: bytes) -> dict[str, bytes]:
    return {name: data for name, data in unzipped(wheel).items() if not _is_among(name, _NOT_FOR_BOTS)}


def imported_in_play(packages: set[str]) -> set[str]:
    """Whatever an import can lead to, from the player and from each system's bot and guide."""
    graph = grimp.build_graph("questwright", *packages, exclude_type_checking_imports=True, cache_dir=None)
    named = (name.partition(":")[0] for one in SYSTEMS.values() for name in (one.bot, one.guide))
    waiting, found = {_PLAYER, *named, *packages} & graph.modules, set()
    while waiting:
        found.add(module := waiting.pop())
        parent = module.rpartition(".")[0] or module
        waiting |= {parent, *graph.find_modules_directly_imported_by(module)} - found
    return found


def _files_of(package: str) -> Iterator[tuple[str, Path]]:
    spec = find_spec(package)
    assert spec and spec.origin
    if not spec.submodule_search_locations:
        yield f"{package}.py", Path(spec.origin)
        return
    top = Path(spec.origin).parent
    for part in top.iterdir():
        # In a clone, the package's folder also holds its tests and perhaps an environment.
        is_its_own = package != "questwright" or part.is_file() or (part / "__init__.py").is_file()
        for file in filter(Path.is_file, [part, *part.rglob("*")] if is_its_own else []):
            if not _is_among(name := f"{package}/{file.relative_to(top).as_posix()}", _NOT_FOR_A_BROWSER):
                yield name, file


def _module_of(name: str) -> str:
    return name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _is_among(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)
