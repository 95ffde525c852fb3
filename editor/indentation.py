"""How the lines that the editor writes are indented."""

STEP = "  "


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
