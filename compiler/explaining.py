"""What each code of a diagnostic means. The pages are `explanations/CODE.md`."""

from pathlib import Path
from typing import NamedTuple


class Explanation(NamedTuple):
    title: str
    text: str  # Markdown, with a wrong and a mended example


def explanations() -> dict[str, Explanation]:
    pages = {}
    for file in sorted((Path(__file__).parent / "explanations").glob("*.md"), key=lambda file: file.stem):
        title, _, text = file.read_text(encoding="utf-8").partition("\n")
        pages[file.stem] = Explanation(title.removeprefix("# "), text.strip())
    return pages
