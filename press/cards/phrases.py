"""The fixed words on paper: a template from the phrasebook, with styled text in its gaps."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from ...runtime.kernel.actions import Menu
from ...runtime.kernel.phrasebook import Phrase, Phrasebook, Printed, Template
from ...runtime.kernel.text import Prose, Run, unstyled
from .pieces import Block, Blocks, Look, plain

Gap: TypeAlias = Prose | str | int

_LOOKS: dict[str, Look] = {"# ": "heading", "+ ": "step"}
_SEVERAL = 100  # stands for a number that only play will tell


class Paragraph(NamedTuple):
    look: Look
    template: Template | Callable[[Phrasebook], str]  # or a rule of the runtime, which words itself
    is_for_paper: bool = False  # it is about cardboard, so a screen leaves it out


def rule_of(menu: Menu, verb: str, look: Look = "prose") -> Paragraph:
    """A move's sentence, unless the move has been taken out of the game."""
    return Paragraph(look, lambda tr: menu.actions[verb].rule(tr) if menu.offers(verb) else "")


def paragraphs(text: str) -> list[Paragraph]:
    """As in Markdown: `# ` starts a heading, `+ ` a step, and an empty line other prose.
    After those, `~ ` marks what is for paper alone.

    Each is an entry of its own in the catalogues.
    """
    found = []
    for lines in re.split(r"\n\s*(?:\n|(?=[#+] ))", text.strip()):
        line = re.sub(r"\s*\n\s*", " ", lines.strip())
        look = _LOOKS.get(line[:2], "prose")
        line = line if look == "prose" else line[2:]
        found.append(Paragraph(look, line.removeprefix("~ "), line.startswith("~ ")))
    return found


def cases(printed: Printed) -> Mapping[str, Template]:
    """A word's templates, by the case that each is for."""
    if isinstance(printed, Mapping):
        return printed
    return {"": printed} if printed else {}


def first(templates: Mapping[str, Template], *keys: str) -> Template | None:
    return next((templates[key] for key in keys if key in templates), None)


class Phrases:
    def __init__(self, tr: Phrasebook, *, on_paper: bool = True) -> None:
        self.tr = tr
        self.on_paper = on_paper

    def __call__(self, template: Template, /, **gaps: Gap) -> Prose:
        phrase = Phrase(template) if isinstance(template, str) else template
        count = _number(gaps[phrase.counts]) if phrase.plural else 1
        return filled(self.tr.translated(phrase, count), **gaps)

    def text(self, template: Template, /, **gaps: Gap) -> str:
        return unstyled(self(template, **gaps))

    def listed(self, items: Iterable[Prose], last: str = "and") -> Prose:
        """`a, b and c`."""
        *others, final = list(items) or [self(Phrase("nothing"))]
        head = tuple(run for item in others for run in (*item, *self(Phrase(", "))))[:-1]
        both = Phrase("{left} or {right}" if last == "or" else "{left} and {right}")
        return self(both, left=head, right=final) if others else final

    def page(self, page: Iterable[Paragraph], /, **gaps: Gap) -> Blocks:
        """A paragraph that comes out empty is left out. The gap `paper` or `screen` says where it is."""
        blocks, gaps = [], {**gaps, "paper" if self.on_paper else "screen": ""}
        for look, template, is_for_paper in page:
            if is_for_paper and not self.on_paper:
                continue
            text = filled(template(self.tr), **gaps) if callable(template) else self(template, **gaps)
            blocks += [Block(look, text)] if text else []
        return tuple(blocks)


def _number(gap: Gap) -> int:
    text = unstyled(gap) if isinstance(gap, tuple) else str(gap)
    return int(text) if text.isdecimal() else _SEVERAL


def filled(template: str, /, **gaps: Gap) -> Prose:
    """`Phrase` describes the template."""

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
