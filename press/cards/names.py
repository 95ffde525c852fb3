"""What things are called on paper. Whatever players have yet to find goes by a number."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping

from ...runtime import Game, Place
from ...runtime.common.dice import Die
from ...runtime.kernel.phrasebook import Phrase
from ...runtime.kernel.text import Prose
from ...runtime.kernel.things import STANDARD
from ...runtime.words.expressions import things_named
from ...runtime.words.nodes import TypedNode
from ...themes import theme_of
from .numbers import NUMBERED, Series
from .phrases import Phrases, heading
from .pieces import plain
from .record import Holders

MOST_TOKENS = 40

_FOR_ALL = ("each agent", "each player", "each character")
_SERIES = {
    "item": Phrase("item {number}"),
    "mystery": Phrase("mystery {number}"),
    "location": Phrase("location {number}"),
    "flag": Phrase("marker {number}"),
    "counter": Phrase("track {number}"),
    "interaction": Phrase("interaction {number}"),
}
# Names that the language brings, and the fixed words that a slot can hold, where paper has others for them.
_TERMS = {
    "fail": Phrase("fail"),
    "critical": Phrase("critical"),
    "fumble": Phrase("fumble"),
    "fail_but": Phrase("fail-but"),
    "miss": Phrase("any miss"),
    "pass": Phrase("any pass"),
    "success_but": Phrase("success-but"),
}


class PrintedNames:
    def __init__(self, game: Game, phrases: Phrases, printed: Mapping[str, Holders]) -> None:
        self.things = game.content.things
        self.phrases = phrases
        self.theme = theme_of(game.bundle.get("theme"))
        self.nodes = game.declared
        self.declared: dict[str, list[TypedNode]] = defaultdict(list)
        self.series: dict[str, dict[str, int]] = defaultdict(dict)
        self.mentioned: set[str] = set()  # what the paper speaks of, and so must be in the box
        self.packed: set[str] = set()  # the decks and counters that are in it already
        self.pointers: dict[str, Callable[[str], Prose]] = {}  # for the kinds that go by their passage
        self.set_up: set[str] = set()  # the counters whose own start is never in play
        self.lasting: dict[str, Series] = defaultdict(lambda: Series({}))  # also of earlier printings
        self.lasting |= {series: Series(holders) for series, holders in printed.items()}
        self._strokes: dict[str, dict[Hashable, int]] = defaultdict(dict)
        for node in self.nodes.values():
            self.declared[node.word.key].append(node)
        for kind in NUMBERED:
            hidden = [node for node in self.declared[kind] if kind != "counter" or "title" not in node]
            self.lasting[kind].pin(hidden)
            for node in hidden:
                self.number(kind, node.name)

    def number(self, series: str, name: str) -> int:
        """Its number, which is a new one if it has none yet."""
        return self.series[series].setdefault(name, self.lasting[series].number(name))

    def strokes(self, stem: str, key: Hashable) -> str:
        """They keep a noted value apart from every other of that name."""
        counts = self._strokes[stem]
        return "′" * counts.setdefault(key, len(counts) + 1)

    def markers(self) -> dict[int, str]:
        """Those that the paper speaks of, by their numbers."""
        flags = self.series["flag"].items()
        return dict(sorted((number, name) for name, number in flags if name in self.mentioned))

    def numbered(self, series: str, key: str) -> Prose:
        self.mentioned.add(key)
        return plain(self.phrases.text(_SERIES[series], number=self.number(series, key)), "name")

    def kind(self, name: object) -> str:
        return self.things[name].kind.name if isinstance(name, str) and name in self.things else ""

    def is_hidden(self, name: str) -> bool:
        return self.phrases.on_paper and name in self.series[self.kind(name)]

    def is_tokens(self, name: str) -> bool:
        """Whether it is a counter that is best kept as a pile of tokens, rather than on tracks."""
        node = self.nodes.get(name)
        if node is None or node.text("per") != "player":
            return False
        return "range" not in node and node.number("supply") <= MOST_TOKENS

    def title(self, name: str) -> str:
        """What its own card calls it."""
        word = name.removeprefix(STANDARD)
        if name in self.nodes and (title := self.nodes[name].title):
            return title
        if self.kind(name) == "attribute" and self.things[name].title:
            return self.things[name].title
        is_the_writers = name in self.things and name == word
        return word.replace("_", " ") if is_the_writers else self.term(word)

    def symbol(self, name: str) -> str:
        """One of a die's."""
        titles = (dict(die.titles) for die in self.things.values() if isinstance(die, Die))
        return next((one[name] for one in titles if name in one), name.replace("_", " "))

    def note_set_up(self, block: TypedNode, *, is_for_all: bool) -> None:
        """Find the counters that the block's first lines set, whatever happens and whatever they were."""
        read = set[str]()

        def sets_only(line: TypedNode, is_for_all: bool) -> bool:
            read.update(things_named(*line.expressions()))
            if line.word.key == "set to" and (name := line.text("target")) not in read:
                self.set_up |= {name} if is_for_all or self.nodes[name].text("per") != "player" else set()
            elif line.word.key in ("roll", "throw", *_FOR_ALL):
                return all(sets_only(one, is_for_all or line.word.key in _FOR_ALL) for one in line.body())
            return line.word.key in ("set to", "say", "take")

        all(sets_only(line, is_for_all) for line in block.body())

    def term(self, word: str) -> str:
        """One of the rules' own words. Most are called as they are on screen."""
        return self.phrases.text(_TERMS[word]) if word in _TERMS else self.phrases.tr(word).replace("_", " ")

    def heading(self, name: str) -> str:
        return heading(self.title(name))

    def icon(self, name: str) -> str:
        """`[NAME]`, which the templates draw, if the theme has an icon for it."""
        icon = self.phrases.on_paper and name in self.things and self.theme.icon_of(self.things[name])
        return f"[{icon}]" if icon else ""

    def sign(self, name: str) -> str:
        """Its icon, to follow its name."""
        return self.icon(name) and f"\N{NO-BREAK SPACE}{self.icon(name)}"

    def __call__(self, name: str) -> Prose:
        """What other cards call it."""
        if pointer := self.pointers.get(self.kind(name)):
            return pointer(name)
        if self.is_hidden(name):
            return self.numbered(self.kind(name), name) + plain(self.sign(name), "name")
        self.mentioned.add(name)
        return plain(self.title(name) + self.sign(name), "name")

    def place(self, name: str) -> Place:
        return self.nodes[name].place
