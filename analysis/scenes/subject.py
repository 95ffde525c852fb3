"""Scenes, as something to prove."""

from collections.abc import Callable, Sequence

from ...runtime import Game, SetupError
from ...runtime.scenes.scene import Scene
from ..proving.budget import Budget
from ..proving.questions import Seating
from ..proving.subjects import MOST_IN_A_COMPANY, Inquest, Subject, every_order
from .inquiry import SceneInquiry
from .linking import SceneLinker
from .sketch import SketchLinker


def opening_of(game: Game, start: str = "") -> Scene:
    """Raises `SetupError`."""
    if not (scenes := game.content.every(Scene)):
        raise SetupError("There is no gamebook or scene here.")
    opening = game.playable(start or scenes[0].paths.beginning())
    if not isinstance(opening, Scene):
        raise SetupError(f"`{start}` is no scene.")
    return opening


class SceneSubject(Subject):
    noun, players, contents = "story", "characters", "scene, option, item and ending"
    rules: Scene

    def __init__(self, game: Game, start: str = "") -> None:
        super().__init__(game, start)
        self.rules = opening_of(game, start)

    def seatings(self, party: Sequence[str] = ()) -> list[Seating]:
        seated, company, sizes = self.rules.seat(party, None), self.rules.company, self.rules.player_counts
        if party:
            return [seated]
        if len(company) > MOST_IN_A_COMPANY:
            raise SetupError(
                f"{len(company)} characters make too many parties to prove them all; "
                f"{MOST_IN_A_COMPANY} is the most. Name one with `prove --party`."
            )
        return every_order(company, sizes)

    def inquest(
        self,
        seatings: Sequence[Seating],
        budget: Budget,
        report: Callable[[str], None],
        *,
        reachability: bool,
    ) -> Inquest:
        linker = SketchLinker if self.rules.shared.has_decks else SceneLinker
        link = linker(self.game, self.rules.name, orphans=not self.start)
        return SceneInquiry(link, seatings, budget, report, reachability=reachability)
