"""Every declaration and branch of the content, under the titles that its writer gave."""

from collections.abc import Container, Iterator
from textwrap import shorten
from typing import NamedTuple

from ..runtime import Game, Place, State
from ..runtime.kernel.flows import Flow
from ..runtime.kernel.things import STANDARD
from ..runtime.language import VOCABULARY
from ..runtime.words.expressions import Quote
from ..runtime.words.nodes import all_within, declarations, inner_nodes, read_wording
from ..runtime.words.vocabulary import Node, Word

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
    patterns = {node["pattern"] for node in all_within(game.bundle["declarations"]) if "pattern" in node}

    def visit(word: Word, node: Node, file: str, within: int | None) -> None:
        flow, inner = game.block_of(node), inner_nodes(VOCABULARY, word, node)
        if not flow and not inner:
            return
        # A pattern's block runs as part of other cards, and that of a power that only reacts never does.
        is_pattern = word.key == "card" and node["name"] in patterns
        is_passive = word.key == "power" and game.running_form(node).is_passive
        is_empty = node.get("name") in game.playables and not node.get("body")
        around = () if within is None else (*found[within].around, found[within].title)
        flow = None if is_pattern or is_passive or is_empty else flow
        has_no_clue = word.key == "ask" and "clue" not in node
        found.append(
            Branch(
                around,
                _title(word, node),
                _opening(node),
                Place(file, node["line"]),
                word.key,
                flow,
                within,
                has_no_clue,
            )
        )
        number = len(found) - 1
        for inner_word, inner_node in inner:
            is_beside = inner_word.follows and word.key in ("if", "may")
            visit(inner_word, inner_node, file, within if is_beside else number)

    for word, node in _played(game, state):
        visit(word, node, node["file"], None)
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
        if number in can_run - has_run and (branch.flow or branch.word == "location")
    ]


def _played(game: Game, state: State) -> Iterator[tuple[Word, Node]]:
    declared = {
        node["name"]: (word, node) for word, node in declarations(VOCABULARY, game.bundle) if "name" in node
    }
    played = [state.rules]
    for playable in played:
        played += [part for part in playable.parts() if part not in played]
    contexts = set(declared[state.rules.name][0].opens)
    for name, (word, node) in declared.items():
        playable = game.playables.get(name)
        is_absent = "cast" in game.content.things[name].kind.traits and name not in state.seats
        is_another = playable is not None and playable not in played and not playable.is_summoned
        fits = word.borrows_context or set(word.opens) <= contexts
        if fits and not (is_absent or is_another or name.startswith(STANDARD)):
            yield word, node


def _title(word: Word, node: Node) -> str:
    title = node.get("title")
    if word.key == "story card":
        return f"{node['name']}: {title}" if title else f"card {node['name']}"
    kind = " ".join(word.leading)
    if "name" in node:
        return f'{kind} "{title}"' if title else f"{kind} {node['name']}"
    if results := node.get("results"):
        return "pass" if set(results) == {"success", "critical"} else ", ".join(results)
    return f"{kind} {_quoted(title or node.get('text') or next(iter(node.get('texts', ())), ''))}".strip()


def _opening(node: Node) -> str:
    says = [one["say"]["text"] for one in node.get("body", ()) if "say" in one]
    return _quoted(says[0]) if says and not node.keys() & {"title", "text", "texts"} else ""


def _quoted(text: str | list[Node]) -> str:
    shown = "".join(one.value if isinstance(one, Quote) else "…" for one, _ in read_wording(text))
    return shown and '"{}"'.format(shorten(shown.replace('"', "'"), _LONGEST_QUOTE, placeholder=" …"))
