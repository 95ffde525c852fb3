"""The odds of each gamble, in each way of playing it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...runtime import Game, SetupError
from ...runtime.kernel.text import did_you_mean
from ...runtime.missions.mission import Mission
from ...runtime.missions.terms import in_house_terms
from ...runtime.scenes.scene import Scene
from ..situations.situation import Setting
from .chain import Chain, Play
from .finding import Finder, Gamble
from .meeting import Meetings
from .results import Gauges
from .study import PlayOdds, Study


class Allowance(NamedTuple):
    """In moves of the runtime."""

    to_seek: int  # the situations
    for_the_first: int  # situation of each gamble
    for_the_rest: int  # of them, in all the gambles together


QUICK = Allowance(6_000, 60_000, 20_000)
USUAL = Allowance(20_000, 150_000, 90_000)
THOROUGH = Allowance(60_000, 500_000, 300_000)

_MOST_PLAYS = 4


class GambleOdds(NamedTuple):
    gamble: Gamble
    plays: Sequence[PlayOdds]  # the plain one first. There is none if no game was found to roll its dice
    is_never_met: bool = False  # and that is certain
    has_choices: bool = False
    has_more_plays: bool = False
    assumed_full: str = ""  # what the rules call azrak, if all are taken to have theirs


def gamble_odds(game: Game, name: str = "", party: Sequence[str] = (), start: str = "") -> list[GambleOdds]:
    """For each block with dice in the card, scene or thing of that name, or in all. Raises `SetupError`."""
    gambles = Gambles(game, party, start)
    return list(gambles.odds(gambles.named(name), THOROUGH if name else USUAL))


class Gambles:
    """Those of a mission, or else of the scenes. Without a party, a mission is played by all that it has."""

    def __init__(self, game: Game, party: Sequence[str] = (), start: str = "") -> None:
        self._game = game = Game(game.bundle)  # its blocks are to be watched
        self._start, self._party = game.start(party, name=start or _opening(game)), tuple(party)
        if not isinstance(self._start.rules, Mission | Scene):
            raise SetupError(f"`{start}` is no mission or scene, so its dice have no odds of their own.")
        self._finder, self._gauges = Finder(game, self._start), Gauges(game, self._start)
        self._setting = Setting(game) if isinstance(self._start.rules, Mission) else None
        self.every = self._finder.gambles

    def named(self, name: str) -> list[Gamble]:
        found = [one for one in self.every if name in ("", one.name, one.name.partition(".")[0])]
        if name and not found:
            guess = did_you_mean(name, [one.name for one in self.every])
            raise SetupError(f"No dice are rolled in `{name}`.{guess}")
        return found

    def odds(self, gambles: Sequence[Gamble], allowance: Allowance) -> Iterator[GambleOdds]:
        """It can be asked once. What one gamble leaves of its share goes to those after it."""
        meetings, left = Meetings(gambles, self._start, self._setting), float(allowance.for_the_rest)
        meetings.seek(allowance.to_seek if gambles else 0, self._party)
        for number, gamble in enumerate(gambles):
            share = max(left, allowance.for_the_rest / 4) / (len(gambles) - number)
            studies = dict(self._studies(gamble, meetings, allowance.for_the_first, share))
            left -= sum(study.spent for study in studies)
            yield self._summed_up(gamble, studies, has_seen_all=meetings.is_complete)

    def _studies(
        self, gamble: Gamble, meetings: Meetings, for_the_first: int, share: float
    ) -> Iterator[tuple[Study, PlayOdds]]:
        """Plain play, and then each other answer to a question that it comes upon."""

        def study(play: Play) -> Study:
            return Study(gamble, Chain(gamble, play, self._finder, self._start), meetings, self._gauges)

        plain = study(Play())
        yield plain, plain.odds("", for_the_first, share / 2)
        others = [] if plain.is_too_large else list(plain.chain.choices.items())[: _MOST_PLAYS - 1]
        for play, words in others:
            yield (other := study(play)), other.odds(words, for_the_first, share / 2 / len(others))

    def _summed_up(self, gamble: Gamble, studies: dict[Study, PlayOdds], *, has_seen_all: bool) -> GambleOdds:
        (plain, *_), plays, setting = studies, list(studies.values()), self._setting
        if not (plain.is_too_large or plays[0].situations):
            return GambleOdds(gamble, [], is_never_met=has_seen_all and plays[0].is_complete)
        touched = {variable for study in studies for variable in study.chain.variables}
        is_replenished = bool(setting and not setting.counts_crystals and touched & setting.crystals)
        return GambleOdds(
            gamble,
            plays,
            has_choices=plain.chain.has_asked,
            has_more_plays=len(plain.chain.choices) >= _MOST_PLAYS,
            assumed_full=in_house_terms(self._start.rules, "azrak") * is_replenished,
        )


def _opening(game: Game) -> str:
    for mission in game.content.every(Mission):
        return str(mission.name)
    for scene in game.content.every(Scene):
        return str(scene.paths.beginning())
    raise SetupError("Dice have odds of their own in a mission or a scene, and there is none here.")
