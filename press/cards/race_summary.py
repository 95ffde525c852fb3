"""What a race comes to, read off its blocks: how it ends, what its goods are for, and which terms it uses."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple, cast

from ...runtime.kernel.phrasebook import Phrase
from ...runtime.kernel.text import Prose
from ...runtime.races.conditions import within_rules
from ...runtime.races.rules import RaceRules
from ...runtime.words.expressions import (
    THE_READER,
    Expr,
    MemberOf,
    ThingName,
    Unary,
    conjunction,
    substituted,
    things_named,
)
from ...runtime.words.nodes import TypedNode
from .locals import Known
from .phrases import Gap
from .pieces import Block, plain
from .scribe import Scribe

_MOST_WAYS = 500  # to one end; routines that call each other can multiply them
_ENDS = ("end", "eliminate")
INVOKED = MemberOf("player", "invoked in race", THE_READER)  # the standing, unless a race has its own
_OF_PRIZES = (INVOKED.key, "dormant in race")

# The words that call for a paragraph of the rules.
_FEATURES = {
    "desert": {"banish"},
    "elimination": {"eliminate"},
    "seizing": {"seize"},
    "rivalry": {"seize", "duel"},
    "supplies": {"gain", "lose", "deal from", "seize"},
}


class _Source(NamedTuple):
    """Something that players can set off."""

    title: Prose
    node: TypedNode


class Summary:
    def __init__(self, scribe: Scribe, race: TypedNode) -> None:
        """The node has all that the race inherits."""
        self.scribe, self.node, self.nodes = scribe, race, scribe.names.nodes
        self.race = cast(RaceRules, scribe.names.things[race.name])

    @cached_property
    def features(self) -> dict[str, Gap]:
        """As gaps, for the stretches that speak of them."""
        words = {line.word.key for source in self._sources for line in self._reached(source.node)}
        found = {feature for feature, keys in _FEATURES.items() if keys & words}
        found |= {"spells"} if self.race.spells else set()
        found |= {"rivalry"} if any(one.victim for one in self.race.spells) else set()
        gaps: dict[str, Gap] = dict.fromkeys(found, "")
        if prizes := self.scribe.names.declared["prizes"]:
            gaps["prizes"] = self.scribe.phrases.listed(self.scribe.names(one.name) for one in prizes)
        return gaps

    def ends(self) -> Iterator[Block]:
        """For each way to win, lose or be put out: where, and the last steps that all its paths share."""
        for title, node in self._sources:
            by_end: dict[Prose, list[tuple[Prose, ...]]] = {}
            for path, end in islice(self._ways(node.body(), (), {}), _MOST_WAYS):
                by_end.setdefault(result_of(self.scribe, end), []).append(path)
            for result, paths in by_end.items():
                shared = _shared_ending(paths)
                gap = [plain("…")] * any(len(path) > len(shared) for path in paths)
                steps = tuple(run for step in (*gap, *shared) for run in (*step, *plain(" ")))
                yield self.scribe.line("{source}: {steps}", "step", source=title, steps=steps + result)

    def purposes(self) -> dict[str, Block]:
        """By the title of each counter and set of prizes: what gives it, and what asks for it."""
        names, listed, found = self.scribe.names, self.scribe.phrases.listed, {}
        for node in (*names.declared["prizes"], *names.declared["counter"]):
            givers = [title for title, source in self._sources if node.name in self._given(source)]
            askers = [title for title, source in self._sources if node.name in self._read(source)]
            if node.name in self._through_rules([self.node.expression("release")]):
                askers.append(self.scribe.phrases("leaving the desert"))
            if node.name in self._through_rules([self.node.expression("standing") or INVOKED]):
                askers.append(self.scribe.phrases("the standing"))
            gaps = {
                key: listed(dict.fromkeys(one))
                for key, one in (("givers", givers), ("askers", askers))
                if one
            }
            if node.title and gaps:
                template = Phrase("{thing}.[ Given by: {givers}.][ Matters for: {askers}.]")
                found[node.title] = self.scribe.line(template, "prose", thing=names(node.name), **gaps)
        return found

    @cached_property
    def _sources(self) -> list[_Source]:
        names, phrases, node = self.scribe.names, self.scribe.phrases, self.node
        fields = dict.fromkeys(field.name for field in self.race.track.fields)
        things = (*fields, *(spell.name for spell in self.race.spells))
        moments = {
            "setup": phrases("the set-up"),
            "lap": phrases("passing the start"),
            "escape": phrases("leaving the desert"),
        }
        return [
            *(_Source(plain(one.title or one.name, "name"), one) for one in node.under("actions")),
            *(_Source(title, part) for key, title in moments.items() if (part := node.part(key))),
            *(_Source(names(name), self.nodes[name]) for name in things),
            *(_Source(plain(names.title(one.name), "name"), one) for one in names.declared["card"]),
        ]

    def _reached(self, node: TypedNode) -> Iterator[TypedNode]:
        """Its lines, and those of the routines that it runs."""
        pending, seen = [node], set()
        while pending:
            for line in pending.pop().walk():
                yield line
                if line.word.key == "do" and (name := line.names("routine")[0]) not in seen:
                    seen.add(name)
                    pending.append(self.nodes[name])

    def _given(self, node: TypedNode) -> set[str]:
        named = (one for line in self._reached(node) for one in line.references())
        return {one.thing.name for one in named if one.slot.gives and isinstance(one.thing, ThingName)}

    def _read(self, node: TypedNode) -> set[str]:
        lines = list(self._reached(node))
        dues = {
            name for line in lines for key in ("cost", "price") for way in line.price(key) for _, name in way
        }
        return dues | self._through_rules(one for line in lines for one in line.expressions(shown=False))

    def _through_rules(self, expressions: Iterable[Expr | None]) -> set[str]:
        """The things that they read. Dormant or invoked prizes may be of any set."""
        read = list(within_rules(filter(None, expressions), self.nodes))
        counts_prizes = any(isinstance(one, MemberOf) and one.key in _OF_PRIZES for one in read)
        return {
            *things_named(*read),
            *(one.name for one in self.scribe.names.declared["prizes"] if counts_prizes),
        }

    def _ways(
        self, lines: list[TypedNode], path: tuple[Prose, ...], known: Known
    ) -> Iterator[tuple[tuple[Prose, ...], TypedNode]]:
        """Each line that ends the game or a player's part in it, with the heads of the blocks around it."""
        for line in lines:
            if line.word.key in _ENDS:
                yield path, line
            elif not any(one.word.key in _ENDS for one in self._reached(line)):
                continue
            elif line.word.key == "do":
                routine = self.nodes[line.names("routine")[0]]
                values = [substituted(one, known) for one in line.each_expression("routine")[1:]]
                yield from self._ways(
                    routine.body(), path, dict(zip(routine.parameters, values, strict=True))
                )
            elif line.word.key == "if":
                failed: list[Expr] = []
                for case in (line, *line.under("branches"), *line.under("otherwise")):
                    own = list(filter(None, [case.expression("condition")]))
                    condition = self.scribe.expressions.tree(conjunction(failed + own), known)
                    head = self.scribe.phrases("If {condition}:", condition=condition)
                    yield from self._ways(case.body(), (*path, head), known)
                    failed += [Unary("not", one) for one in own]
            else:
                head = self.scribe.lines.head(line.word, line, known)
                yield from self._ways(line.inner(), (*path, head), known)


def _shared_ending(paths: list[tuple[Prose, ...]]) -> list[Prose]:
    from_the_end = zip(*map(reversed, paths), strict=False)
    return [steps[0] for steps in takewhile(lambda steps: len(set(steps)) == 1, from_the_end)][::-1]


def result_of(scribe: Scribe, line: TypedNode) -> Prose:
    """Of an `end` or an `eliminate`, without the ending's story."""
    if line.word.key != "end":
        return scribe.lines.head(line.word, line, {})
    is_won = scribe.names.nodes[line.text("ending")].text("result") == "win"
    return scribe.phrases("**You win.**" if is_won else "**The game ends, and nobody wins.**")
