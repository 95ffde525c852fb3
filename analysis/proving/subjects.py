"""What a proof is of. Each rule system that can be proved names its kind of `Subject` as its `prover`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations, permutations
from typing import ClassVar, Protocol

from ...runtime import Game, SetupError
from ...runtime.kernel.flows import Flow
from ...runtime.kernel.things import Playable
from ...runtime.language import proved_system
from ...runtime.missions.intentions import Claim
from ...runtime.missions.locations import Location
from .blaming import Blame
from .budget import Budget
from .games.lines import Line, StoppedGame
from .marks import Mark, MarkingLinker
from .prover import Result, Unknown
from .questions import Seating

MOST_IN_A_COMPANY = 6  # characters, to be proved in every party and order. They make 1,956


class Shown(Protocol):
    """What real games have shown."""

    unseen: dict[Flow | Location | None, Mark]
    stops: dict[Hashable, StoppedGame]
    claims: dict[Claim, Line]


class Inquest(Protocol):
    """A proof under way. `Inquiry` is that of a mission."""

    wins: dict[Seating, Result]
    traps: dict[Seating, Result]
    dooms: dict[Seating, Result]
    blames: list[Blame]
    unsettled: Unknown  # stands for each missing result

    @property
    def games(self) -> Shown: ...

    @property
    def link(self) -> MarkingLinker: ...

    def doubt(self, what: Hashable) -> str:
        """Why a mark, a claim or `STOP` is not ruled out for every seating."""

    def hangs_on(self) -> str: ...

    def settle_all(self) -> None: ...

    def settle_marks(self) -> None: ...


class Subject:
    """`start` names what is played. Without it, the system chooses."""

    noun: ClassVar[str]  # for "the … cannot be won"
    players: ClassVar[str]  # what a party is made of
    contents: ClassVar[str]  # for "Every … can be reached"
    idealisation = ""
    cost = ""  # the heading for what `costs` gives

    rules: Playable

    def __init__(self, game: Game, start: str = "") -> None:
        self.game, self.start = game, start

    def seatings(self, party: Sequence[str] = ()) -> list[Seating]:
        """That party as it is seated, or else every party in every order. Raises `SetupError`."""
        raise NotImplementedError

    def inquest(
        self,
        seatings: Sequence[Seating],
        budget: Budget,
        report: Callable[[str], None],
        *,
        reachability: bool,
    ) -> Inquest:
        """`report` is told the name of the question in hand, whenever the work moves on."""
        raise NotImplementedError

    def claims(self, inquest: Inquest) -> Sequence[Claim]:
        return ()

    def costs(self, win: Line) -> tuple[int, int] | tuple[None, None]:
        """The crystals that it has used up, and those on the return card."""
        return None, None


def every_order(names: Sequence[str], sizes: Iterable[int]) -> list[Seating]:
    return [one for size in sizes for some in combinations(names, size) for one in permutations(some)]


def subject_of(game: Game, start: str = "") -> Subject:
    """Without a `start`, it is of the first system that has a game here. Raises `SetupError`."""
    if system := proved_system([game.playable(start)] if start else game.playables.values()):
        subject: Subject = system.load("prover")(game, start)
        return subject
    what = f"`{start}` is no mission or scene" if start else "There is no mission or scene here"
    raise SetupError(f"{what}, and only those can be proved.")
