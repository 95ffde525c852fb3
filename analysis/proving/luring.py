"""Lead real games to the states that the sketch's diagrams leave in doubt, to see whether they are traps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

from .diagrams.space import Relation, Set, minus
from .games.lines import Line
from .games.ways_out import WaysOut
from .lookout import Lookout
from .racing import Races
from .scouting import ANY_GAME
from .sketch.legs import Post, Target
from .sketch.positions import Position
from .sketch.reach import Reach, SketchModel
from .sketch.threads import Arc
from .snaring import CANDIDATES, IsLost, Snaring
from .tracing.outline import NONE
from .tracing.program import Halt
from .trapping import surely

_FEW_STATES = 2_000


class Luring:
    def __init__(self, snaring: Snaring, races: Races) -> None:
        self._snaring, self._races, self._due, self._has_guessed = snaring, races, snaring.due, False
        self._scout, self._prover, self._record = snaring.scout, snaring.scout.prover, snaring.record

    def into_the_lost(
        self, lookout: Lookout, reach: Reach, doubtful: Mapping[Post, Set], hope: Mapping[Target, Set]
    ) -> None:
        """Among the states from which the model has no way out at all; or else among the doubtful ones."""
        model, prospects = reach.model, self._snaring.prospects(lookout)

        def is_lost(position: Position) -> bool:
            is_known = not position.jobs and reach.has(reach.states[position.post], position)
            return (is_known and not reach.has(hope[position.post], position)) or prospects.is_stuck(position)

        at_menus = {post: model.quiet(post, states) for post, states in doubtful.items() if post.is_fresh}
        lost = {post: minus(states, model.quiet(post, hope[post])) for post, states in at_menus.items()}
        self._snaring.among(lookout, self._snared(lookout, model, lost))
        self._pursue(lookout, reach, lost, is_lost)
        self._snaring.among(lookout, self._races.games() if self._due() else ())
        if not self._has_guessed:  # with more in view, the model itself sees what is lost
            self._has_guessed = True
            self._pursue(lookout, reach, at_menus, is_lost)

    def into_locked_rooms(self, lookout: Lookout, reach: Reach, doubtful: Mapping[Post, Set]) -> None:
        """Try every move where the group is shut in. No sketch knows that it may be left with only gifts."""
        model, rooms = reach.model, lookout.sketch.rooms
        menus = (room.menu for here, room in rooms.items() if here and here.stay and room.menu in doubtful)
        shut_in = {post: model.quiet(post, doubtful[post]) for post in menus if post}
        is_stuck = surely(
            WaysOut(self._prover.games, lambda state: None, _FEW_STATES, only_wins=False).is_stuck
        )

        def is_lost(position: Position) -> bool:
            post, _, jobs, state = position
            if jobs or not state or post not in shut_in:
                return False
            return reach.has(shut_in[post], position) and is_stuck(state)

        if shut_in and self._due() and not self._scout.is_small:
            self._pursue(lookout, reach, shut_in, is_lost, is_dear=True)

    def into_the_gaps(self, lookout: Lookout, reach: Reach, gaps: Mapping[Post, Set]) -> None:
        is_lost = partial(self._snaring.prospects(lookout).is_cornered, model=reach.model)
        self._snaring.among(lookout, self._snared(lookout, reach.model, gaps))
        self._pursue(lookout, reach, gaps, is_lost)

    def _snared(self, lookout: Lookout, model: SketchModel, lost: Mapping[Post, Set]) -> Iterator[Line]:
        """A plan finds its way to the essence of a lost state far better than to the whole set."""
        snaring, visible = self._snaring, model.visible - lookout.sketch.jobs
        if any(states.satisfiable() for states in lost.values()) and not self._record.only_wins:
            yield from snaring.blunders(lookout)
        for seating in self._due()[:1]:
            party, snare_among = lookout.sketch.start([seating], NONE), snaring.prospects(lookout).snare_among
            own = ((post, states & party) for post, states in lost.items())
            snares = (snare_among(post, states, visible) for post, states in own if states.satisfiable())
            for snare in filter(None, islice(snares, CANDIDATES)):
                yield from filter(None, [snaring.into(lookout, snare, self._prover.start(seating))])

    def _pursue(
        self,
        lookout: Lookout,
        reach: Reach,
        targets: Mapping[Post, Set],
        is_lost: IsLost,
        *,
        is_dear: bool = False,
    ) -> None:
        """With each seating that is due, until one fails."""
        sketch, goal = lookout.sketch, self._snaring.goal(lookout, is_lost)
        visible = reach.model.visible - sketch.jobs
        steps = [
            Arc(post, Halt.DEAD_END, sketch.agents.possibly(Relation(states, NONE, visible)))
            for post, states in targets.items()
            if states.satisfiable()
        ]
        is_troubled = sketch.parties_in([*targets.values(), *reach.origins(self._record.is_a_dead_end)])
        for seating in self._due():
            if seating not in self._record.results and is_troubled(seating):
                start, name = self._prover.start(seating), self._record.name
                pursue = partial(
                    self._scout.pursue,
                    start,
                    goal,
                    self._record.is_a_dead_end,
                    ANY_GAME,
                    more=steps,
                    by=lookout,
                    name=name,
                )
                line = pursue() or (pursue(within=reach) if reach.is_exact else None)
                if not line or not self._snaring.spring(lookout, line, is_lost, is_dear=is_dear):
                    return
