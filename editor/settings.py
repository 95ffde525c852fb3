"""What an editor may choose, as its `initializationOptions`."""

from typing import NamedTuple


class Settings(NamedTuple):
    prove: bool = True
    budget: float | None = None  # seconds
    memory: float | None = None  # megabytes
    project: str = ""  # the address of a folder that is one project, whatever is in it and around it


def settings_from(options: object) -> Settings:
    """What is missing or makes no sense keeps its default."""
    given = options if isinstance(options, dict) else {}
    return Settings(
        given.get("prove") is not False,
        _amount(given.get("budget")),
        _amount(given.get("memory")),
        project if isinstance(project := given.get("project"), str) else "",
    )


def _amount(value: object) -> float | None:
    return (
        value if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < 1e9 else None
    )
