"""The odds of whatever stands at a line of the source. The other tables do the work."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from ...output import Output
from . import characters, checks, clocks, decks, dice, spells, winning

if TYPE_CHECKING:
    from ....runtime import Game
    from ....runtime.words.nodes import TypedNode

OPTIONS = [click.Option(["--at"], metavar="FILE:LINE", help="The card, scene, clock or deck at this line.")]


class _Transcript(Output):
    """Its JSON also has what people would have been shown, for an editor to show."""

    def __init__(self, output: Output) -> None:
        super().__init__(is_json=output.is_json)
        self.fields = output.fields
        self.shown: list[object] = []

    def say(self, text: str = "") -> None:
        self.shown += filter(None, map(str.strip, text.splitlines()))
        super().say(text)

    def table(self, title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        cells = [list(map(str, row)) for row in rows]
        self.shown.append({"title": title, "heads": list(heads), "rows": cells})
        super().table(title, heads, cells)


def answer(output: Output, game: Game, options: Mapping[str, Any]) -> bool:
    if options["at"] is None:
        return False
    from ....runtime import Place, SetupError
    from ....runtime.origins import nodes_at

    file, _, line = options["at"].rpartition(":")
    if not (file and line.isdecimal() and len(line) < 10):
        raise SetupError("Write --at as FILE:LINE, as in mission.qw:40.")
    transcript = _Transcript(output)
    if named := [node for node in nodes_at(game, Place(file, int(line))) if "name" in node]:
        _of_its_luck(transcript, game, named, options["start"])
        if not transcript.shown:
            _of_the_thing(transcript, game, named[0].name, options["start"])
    output.data(shown=transcript.shown)
    if not transcript.shown:
        output.say(f"There are no odds to give at line {line} of {file}.")
    return True


def overview(output: Output, game: Game, start: str | None) -> None:
    pass


def _of_its_luck(output: Output, game: Game, named: Sequence[TypedNode], start: str | None) -> None:
    """The checks and dice within it, and in the routines that it runs."""
    from ....analysis.gambles.finding import has_dice
    from ....analysis.gambles.odds import Gambles
    from ....analysis.sites import sites
    from ....runtime.missions.mission import Mission
    from ....runtime.scenes.scene import Scene

    path, lines = ".".join(node.name for node in named), {node.place for node in named[-1].walk()}

    def is_within(name: str) -> bool:
        return f"{name}.".startswith(f"{path}.")

    checks.show_sites(output, game, [one for one in sites(game) if is_within(one.name) or one.place in lines])
    if has_dice(game) and any(isinstance(one, Mission | Scene) for one in game.playables.values()):
        gambles = Gambles(game, start=start or "")
        if own := [one for one in gambles.every if is_within(one.name) or one.lines & lines]:
            dice.show_gambles(output, gambles, own, in_full=False)


def _of_the_thing(output: Output, game: Game, name: str, start: str | None) -> None:
    from ....runtime.clocks.clock import Clock
    from ....runtime.common.decks import Deck
    from ....runtime.scenes.characters import Character
    from ....runtime.scenes.gamebook import Gamebook
    from ....runtime.scenes.scene import Scene
    from ....runtime.spells.spell import Spell

    def asking(**asked: object) -> Mapping[str, Any]:
        return defaultdict(lambda: None, start=start, **asked)

    thing = game.content.things[name]
    has_decks = any(scene.shared.has_decks for scene in game.content.every(Scene)[:1])
    if isinstance(thing, Clock):
        clocks.answer(output, game, asking(clock=name))
    elif isinstance(thing, Deck):
        decks.answer(output, game, asking(deck=name))
    elif isinstance(thing, Spell):
        spells.answer(output, game, asking(spell=name))
    elif isinstance(thing, Character) and has_decks:
        characters.answer(output, game, asking(character=name))
    elif isinstance(thing, Scene) and has_decks:
        characters.overview(output, game, start)
    elif isinstance(thing, Gamebook | Character):
        winning.overview(output, game, start)
