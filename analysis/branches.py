"""Every declaration and branch of the content, under the titles that its writer gave."""

from collections.abc import Container, Iterator
from textwrap import shorten
from typing import NamedTuple

from ..runtime import Game, Place, State
from ..runtime.kernel.flows import Flow
from ..runtime.kernel.things import STANDARD
from ..runtime.words.expressions import Quote
from ..runtime.words.fields import Fragment, read_wording
from ..runtime.words.nodes import TypedNode

_LONGEST_QUOTE = 48


class Branch(NamedTuple):
    around: tuple[str, ...]  # the titles of what it lies within
    title: str
    opening: str  # its first words, if the writer gave it no title
    place: Place
    word: str
    flow: Flow | None  # if it has a block that is run by itself
    within: int | None  # the number of the branch around it
    has_no_clue: bool = False  # it is a riddle

    @property
    def what(self) -> str:
        return " › ".join([*self.around, f"{self.title} {self.opening}".strip()])


def branches(game: Game, state: State) -> list[Branch]:
    """Those that belong to the game that the state begins, in the order of the source."""
    found: list[Branch] = []
    patterns = {card.text("pattern") for node in game.declared.values() for card in node.parts()}

    def visit(node: TypedNode, within: int | None) -> None:
        word, flow, inner = node.word, game.block_of(node), node.inner()
        if not flow and not inner:
            return
        # A pattern's block runs as part of other cards, and that of a power that only reacts never does.
        is_pattern = word.key == "card" and node.name in patterns
        is_passive = word.key == "power" and game.running_form(node).is_passive
        is_empty = node.name in game.playables and not node.body()
        around = () if within is None else (*found[within].around, found[within].title)
        flow = None if is_pattern or is_passive or is_empty else flow
        has_no_clue = word.key == "ask" and "clue" not in node
        found.append(
            Branch(around, _title(node), _opening(node), node.place, word.key, flow, within, has_no_clue)
        )
        number = len(found) - 1
        for one in inner:
            is_beside = one.word.follows and word.key in ("if", "may")
            visit(one, within if is_beside else number)

    for node in _played(game, state):
        visit(node, None)
    return found


def never_run(every: list[Branch], run: Container[int]) -> list[Branch]:
    """The branches of which nothing ran, given the numbers of those whose blocks did."""
    can_run, has_run = set[int](), set[int]()
    for number, branch in reversed(list(enumerate(every))):
        for numbers, holds in ((can_run, branch.flow is not None), (has_run, number in run)):
            if holds or number in numbers:
                numbers |= {number} if branch.within is None else {number, branch.within}
    return [
        branch
        for number, branch in enumerate(every)
        if number in can_run and number not in has_run and (branch.flow or branch.word == "location")
    ]


def _played(game: Game, state: State) -> Iterator[TypedNode]:
    played = [state.rules]
    for whole in played:
        played += [part for part in whole.parts() if part not in played]
    contexts = set(game.declared[state.rules.name].word.opens)
    for name, node in game.declared.items():
        playable = game.playables.get(name)
        is_absent = "cast" in game.content.things[name].kind.traits and name not in state.seats
        is_another = playable is not None and playable not in played and not playable.is_summoned
        fits = node.word.borrows_context or set(node.word.opens) <= contexts
        if fits and not (is_absent or is_another or name.startswith(STANDARD)):
            yield node


def _title(node: TypedNode) -> str:
    word, title = node.word, node.title
    if word.key == "story card":
        return f"{node.name}: {title}" if title else f"card {node.name}"
    kind = " ".join(word.leading)
    if "name" in node:
        return f'{kind} "{title}"' if title else f"{kind} {node.name}"
    if results := node.names("results"):
        return "pass" if set(results) == {"success", "critical"} else ", ".join(results)
    text = read_wording(title) if title else node.wording("text")
    return f"{kind} {_quoted(text or read_wording(next(iter(node.names('texts')), '')))}".strip()


def _opening(node: TypedNode) -> str:
    says = [one for one in node.body() if one.word.key == "say"]
    has_a_title = any(key in node for key in ("title", "text", "texts"))
    return _quoted(says[0].wording("text")) if says and not has_a_title else ""


def _quoted(text: list[Fragment]) -> str:
    shown = "".join(one.value if isinstance(one, Quote) else "…" for one, _ in text)
    return shown and '"{}"'.format(shorten(shown.replace('"', "'"), _LONGEST_QUOTE, placeholder=" …"))
