"""The fixed words on paper. All of them are in `assets/phrases.LANGUAGE.toml`."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from ...runtime.kernel.text import Prose, Run, unstyled
from .pieces import Block, Blocks, Look, plain

ASSETS = Path(__file__).parent.parent / "assets"

Gap: TypeAlias = Prose | str | int

_LINE_LOOKS: dict[str, Look] = {"# ": "heading", "+ ": "step"}


class Phrases:
    """Phrases by `section.key`. What a language's file lacks is taken from the English one."""

    def __init__(self, language: str) -> None:
        files = {file.suffixes[0][1:]: file for file in ASSETS.glob("phrases.*.toml")}
        self.templates: dict[str, str] = {}
        for code in dict.fromkeys(code for code in ("en", language) if code in files):
            for section, entries in tomllib.loads(files[code].read_text(encoding="utf-8")).items():
                self.templates |= {f"{section}.{key}": text for key, text in entries.items()}

    def __call__(self, key: str, /, **gaps: Gap) -> Prose:
        return filled(self.templates[key], **gaps)

    def text(self, key: str, /, **gaps: Gap) -> str:
        return unstyled(self(key, **gaps))

    def first(self, section: str, *keys: str) -> str | None:
        """The template of the first of these keys that has one."""
        return next(filter(None, (self.templates.get(f"{section}.{key}") for key in keys)), None)

    def section(self, name: str) -> dict[str, str]:
        keys = (key.partition(".") for key in self.templates)
        return {key: self.templates[f"{name}.{key}"] for section, _, key in keys if section == name}

    def listed(self, items: Iterable[Prose], last: str = "and") -> Prose:
        """`a, b and c`."""
        *others, final = list(items) or [self("grammar.nothing")]
        head = tuple(run for item in others for run in (*item, *self("grammar.comma")))[:-1]
        return self(f"grammar.{last}", left=head, right=final) if others else final

    def page(self, key: str, /, **gaps: Gap) -> Blocks:
        """A line for each paragraph: `# ` starts a heading, and `+ ` a step. Empty ones are left out."""
        blocks = []
        for line in self.templates[key].splitlines():
            look = _LINE_LOOKS.get(line[:2], "prose")
            if text := filled(line if look == "prose" else line[2:], **gaps):
                blocks.append(Block(look, text))
        return tuple(blocks)


def filled(template: str, /, **gaps: Gap) -> Prose:
    """`{gap}` is filled in, `**this**` is bold, and `[a stretch]` is left out unless it has all its gaps."""

    def if_complete(stretch: re.Match[str]) -> str:
        return stretch[1] if all(name in gaps for name in re.findall(r"{(\w+)}", stretch[1])) else ""

    runs: list[Run] = []
    for index, part in enumerate(re.sub(r"\[(.*?)\]", if_complete, template).split("**")):
        style = "bold" if index % 2 else ""
        for position, piece in enumerate(re.split(r"{(\w+)}", part)):
            value = gaps[piece] if position % 2 else piece
            text = value if isinstance(value, tuple) else plain(value)
            runs += [Run(run.text, run.style or style) for run in text]
    return tuple(runs)


def heading(text: str) -> str:
    return text[:1].upper() + text[1:]


def capitalised(text: Prose) -> Prose:
    return (text[0]._replace(text=heading(text[0].text)), *text[1:]) if text else ()
