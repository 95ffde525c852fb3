"""Every declaration and branch of the content, under the titles that its writer gave."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile

from ..runtime import Game, Place, State
from ..runtime.kernel.flows import Flow
from ..runtime.kernel.text import listed
from ..runtime.kernel.things import STANDARD, Playable, Thing
from ..runtime.missions.locations import Location
from ..runtime.scenes.cards import RESULTS
from ..runtime.words.expressions import Quote, ThingName
from ..runtime.words.fields import Fragment, read_wording
from ..runtime.words.nodes import TypedNode
from ..runtime.words.vocabulary import Body, Word

_SAY = "say"
_LONGEST_QUOTE = 48


@dataclass(slots=True, eq=False)
class Branch:
    node: TypedNode
    around: tuple[str, ...]  # the titles of what it lies within
    title: str
    flow: Flow | None  # if it has a block that is run by itself
    within: int | None  # the number of the branch around it
    thing: Thing | None = None  # if it is a declaration
    passage: str = ""  # words by which it is known, if it is prose that its block may stop short of
    # `never_run` fills these two in, for those that it gives.
    opening: str = ""  # its first words, if the writer gave it no title
    is_within_unseen: bool = False

    @property
    def place(self) -> Place:
        return self.node.place

    @property
    def word(self) -> str:
        return self.node.word.key

    @property
    def has_no_clue(self) -> bool:
        return self.word == "ask" and "clue" not in self.node

    @property
    def heading(self) -> str:
        return f"{self.title} {self.opening}".strip()

    @property
    def what(self) -> str:
        return " › ".join([*self.around, self.heading])


def branches(game: Game, state: State, *, with_passages: bool = False) -> list[Branch]:
    """Those that belong to the game that the state begins, in the order of the source."""
    found: list[Branch] = []
    cards = (card for location in game.content.every(Location) for card in location.cards)
    patterns = {card.pattern.name for card in cards if card.pattern}

    def visit(node: TypedNode, within: int | None, thing: Thing | None = None) -> None:
        word, block, inner = node.word, game.block_of(node), node.inner()
        if not block and not inner:
            return
        # A pattern's block runs as part of other cards, and that of a power that only reacts never does.
        is_pattern = word.key == "card" and node.name in patterns
        is_passive = word.key == "power" and game.running_form(node).is_passive
        is_empty = isinstance(thing, Playable) and not node.body()
        around = () if within is None else (*found[within].around, found[within].title)
        flow = None if is_pattern or is_passive or is_empty else block
        title, number = _title(node), len(found)
        found.append(Branch(node, around, title, flow, within, thing))
        late = _late_prose(node) if with_passages and flow and word.key != "card" else {}
        for one in inner:
            if late and (passage := late.get(one.line)):
                found.append(Branch(one, (*around, title), _title(one), None, number, passage=passage))
            elif one.word.body is not Body.NONE or one.word.holds:
                visit(one, within if one.word.follows and block else number)

    absent = _left_out(game, state)
    contexts = set(game.declared[state.rules.name].word.opens)
    for name, node in game.declared.items():
        fits = node.word.borrows_context or set(node.word.opens) <= contexts
        if fits and name not in absent and not name.startswith(STANDARD):
            visit(node, None, game.content.things[name])
    return found


def never_run(game: Game, every: list[Branch], run: Container[int]) -> Iterator[Branch]:
    """The branches of which nothing ran, given the numbers of those that came up."""
    can_run, has_run = set[int | None](), set[int | None]()
    for number, branch in reversed(list(enumerate(every))):
        if branch.flow or number in can_run:
            can_run.update((number, branch.within))
        if number in run or number in has_run:
            has_run.update((number, branch.within))
    cut_short, covered = set[int | None](), set[int | None]()
    for number, branch in enumerate(every):
        if number in has_run:
            continue
        is_covered = branch.within in covered
        if branch.passage and branch.within in run and branch.within not in cut_short:
            cut_short.add(branch.within)  # the first is enough to say where the block stopped
            yield branch
        elif number in can_run and (branch.flow or branch.word == "location"):
            covered.add(number)
            branch.opening, branch.is_within_unseen = _opening(game, branch.node), is_covered
            yield branch
        elif is_covered:
            covered.add(number)


def left_out(game: Game, state: State) -> list[str]:
    """The titles of the hosts, characters and other games that take no part in this one."""
    return [_title(game.declared[name]) for name in _left_out(game, state)]


def _left_out(game: Game, state: State) -> dict[str, None]:
    def base_of(playable: Playable) -> Playable | None:
        return game.playables.get(game.declared[playable.name].text("base"))

    played = [state.rules]
    for whole in played:  # a variant runs the blocks of what it is like, but not the other way round
        more = [base_of(whole), *(part for part in whole.parts() if not base_of(part))]
        played += [one for one in more if one and one not in played]

    def is_absent(thing: Thing) -> bool:
        if isinstance(thing, Playable):
            return thing not in played and not thing.is_summoned
        return "cast" in thing.kind.traits and thing.name not in state.seats

    return dict.fromkeys(name for name in game.declared if is_absent(game.content.things[name]))


def _late_prose(node: TypedNode) -> dict[int, str]:
    """By line, the longest fixed words of each paragraph that comes after an instruction."""
    late = dropwhile(lambda one: one.word.key == _SAY, node.body())
    return {
        one.line: max(
            (part.value for part, _ in one.wording("text") if isinstance(part, Quote)), key=len, default=""
        )
        for one in late
        if one.word.key == _SAY
    }


def _title(node: TypedNode) -> str:
    word, title = node.word, node.title
    if word.key == "story card":
        return f"{node.name}: {title}" if title else f"card {node.name}"
    kind = _kind(word)
    if "name" in node:
        return f'{kind} "{title}"' if title else f"{kind} {node.name}"
    if results := node.names("results"):
        is_a_pass = set(results) == {"success", "critical"}
        return "pass" if is_a_pass else listed((RESULTS.get(one, one) for one in results), "or")
    text = read_wording(title) if title else node.wording("text")
    return f"{kind} {_quoted(text or read_wording(next(iter(node.names('texts')), '')))}".strip()


def _opening(game: Game, node: TypedNode) -> str:
    """Its first prose, or else the first thing that it does to something with a name."""
    if "title" in node or "text" in node or "texts" in node:
        return ""
    body = node.body()
    for one in body:
        if one.word.key == _SAY:
            return _quoted(one.wording("text"))
    for one in body:
        for _, named, _ in one.references():
            if isinstance(named, ThingName) and (thing := game.content.things.get(named.name)):
                return f"({_kind(one.word)} {thing.label})"
    return ""


@cache
def _kind(word: Word) -> str:
    return "text" if word.key == _SAY else " ".join(word.leading).replace("_", " ")


def _quoted(text: list[Fragment]) -> str:
    shown = "".join([one.value if isinstance(one, Quote) else "…" for one, _ in text])
    quote = " ".join(shown.replace('"', "'").split())
    if len(quote) > _LONGEST_QUOTE:  # `textwrap.shorten` would take as long as all the rest
        quote = quote[: _LONGEST_QUOTE - 1].rpartition(" ")[0] + " …"
    return shown and f'"{quote.lstrip()}"'
