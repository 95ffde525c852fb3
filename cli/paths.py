"""What a command's PATH means."""

from pathlib import Path

from ..runtime import SetupError
from ..runtime.kernel.text import did_you_mean, listed

SHIPPED = Path(__file__).parent.parent / "missions"


def locate(path: str) -> Path:
    shipped = sorted(manifest.parent.name for manifest in SHIPPED.glob("*/questwright.yaml"))
    try:
        if Path(path).exists():
            return Path(path).parent if Path(path).name == "questwright.yaml" else Path(path)
    except OSError as error:
        raise SetupError(f"{path} cannot be opened: {error.strerror}.") from None
    if path in shipped:
        return SHIPPED / path
    guess = did_you_mean(path, [*shipped, *map(str, Path().glob("*.qw"))])
    if Path(f"{path}.qw").exists():
        guess = f" Did you mean `{path}.qw`?"
    raise SetupError(
        f"There is no file or folder called {path}.{guess or f' The shipped content is {listed(shipped)}.'}"
    )


def is_source(path: Path) -> bool:
    """Or else it is a bundle."""
    return path.is_dir() or path.suffix.lower() == ".qw"


def root_of(path: Path) -> Path:
    """The folder that a project's file names start from."""
    return path if path.is_dir() else path.parent
