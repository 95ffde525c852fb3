"""What may follow if nothing is ever lost: each variable keeps every value that it has had.

That allows more than the sketch does, and is quick. What it cannot reach, no game can. The way in which it
gets somewhere is a hint for a real game.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from ....runtime.missions.transition import TRANSITION
from ..diagrams.space import NEXT, NOW, Relation, Set
from ..tracing.program import Halt
from ..tracing.tracer import Traced
from .legs import Post, Target
from .reach import Terms
from .rooms import Sketch
from .threads import Arc

Mask: TypeAlias = int  # a bit for each of a variable's values, by its number
Fact: TypeAlias = tuple[Traced, Any]
Wanted: TypeAlias = Callable[[Target], bool]


# What steps cost, in layers. Most cards cannot really be done twice, and to start over is the last resort.
_AGAIN, _ROUNDABOUT, _STARTING_OVER = 12, 200, 1 << 20


class Firing(NamedTuple):
    layer: int
    step: Arc


class Need(NamedTuple):
    """A step of a plan."""

    layer: int
    step: Arc
    gain: Fact | None  # unless it is only to get to its target
    supports: list[Fact]


class Relaxation:
    def __init__(self, sketch: Sketch, more: Iterable[Arc] = ()) -> None:
        self.sketch, self.space = sketch, sketch.space
        self.steps_from, self.readers = (
            defaultdict[Target, list[Arc]](list),
            defaultdict[Traced, list[Arc]](list),
        )
        self.reads = {
            step: self.space.bottom_up(step.relation.reads)
            for step in (*sketch.steps, *sketch.restarts, *more)
        }
        for step, reads in self.reads.items():
            self.steps_from[step.source].append(step)
            for variable in reads:
                self.readers[variable].append(step)
        # A thing can be used during a visit just as well; and what any party can do serves the next one too.
        self.roundabout = {
            step
            for step in sketch.steps
            if _is_a_use_in_transition(step) or sketch.agents.is_partial(step.relation)
        }
        self.values = {variable: list(numbers) for variable, numbers in self.space.numbers.items()}
        self.among, self._effects = cache(self._among), dict[tuple[Relation, tuple[Mask, ...]], Any]()

    def mask(self, variable: Traced, values: Iterable[Any]) -> Mask:
        return sum(1 << self.space.numbers[variable][value] for value in set(values))

    def _among(self, variable: Traced, mask: Mask, copy: int = NOW) -> Set:
        numbers = [number for number in range(mask.bit_length()) if mask >> number & 1]
        return self.space.union(
            [self.space.holds(variable, self.values[variable][one], copy) for one in numbers]
        )

    def product(self, step: Arc, masks: Iterable[Mask]) -> Set:
        states = self.space.everything
        for variable, mask in zip(self.reads[step], masks, strict=True):
            states &= self.among(variable, mask)
        return states

    def effect(self, step: Arc, masks: Mapping[Traced, Mask]) -> list[tuple[Traced, Mask]] | None:
        """The values that it can give, if it can be made."""
        given = tuple([masks[one] for one in self.reads[step]])
        if (key := (step.relation, given)) not in self._effects:
            pairs = self.space.joined(self.product(step, given), step.relation.pairs, step.relation.reads)
            known = dict(zip(self.reads[step], given, strict=True))
            writes = self.space.bottom_up(step.relation.writes)
            found = (
                (one, self._found(pairs, one, range(len(one.values)), known.get(one, 0))) for one in writes
            )
            self._effects[key] = [one for one in found if one[1]] if pairs.satisfiable() else None
        effect: list[tuple[Traced, Mask]] | None = self._effects[key]
        return effect

    def _found(self, pairs: Set, variable: Traced, numbers: range, known: Mask) -> Mask:
        """Those of the numbers that are new, and that it can write. By halves, since most it cannot."""
        mask = (1 << numbers.stop) - (1 << numbers.start)
        if not mask & ~known or not (pairs & self.among(variable, mask, NEXT)).satisfiable():
            return 0
        if len(numbers) == 1:
            return mask
        middle = len(numbers) // 2
        return self._found(pairs, variable, numbers[:middle], known) | self._found(
            pairs, variable, numbers[middle:], known
        )


def _is_a_use_in_transition(step: Arc) -> bool:
    source, target = step.source, step.target
    is_in_transition = type(source) is Post and source.point and source.point.question is TRANSITION
    return bool(is_in_transition) and not (type(target) is Post and target.is_fresh and target != source)


class Closure:
    """All that may follow from a post. It stops at the first target that `is_wanted`."""

    def __init__(
        self,
        relaxation: Relaxation,
        post: Post,
        values: Mapping[Traced, Iterable[Any]],
        terms: Terms,
        is_wanted: Wanted,
        shunned: Collection[Arc] = (),
        kept: Collection[Traced] = (),
    ) -> None:
        """For a plan: the `shunned` steps are a last resort, and the `kept` variables must not change."""
        self._dear, self._kept = relaxation.roundabout.union(shunned), kept
        self._relaxation, sketch = relaxation, relaxation.sketch
        modes = sketch.program.probe.modes
        given = {
            **dict.fromkeys(sketch.jobs, (None,)),
            modes.guessing: [terms.guessing],
            modes.sparing: [terms.sparing],
            **values,
        }
        self.masks = {variable: relaxation.mask(variable, some) for variable, some in given.items()}
        self._history = {
            variable: [(Firing(0, sketch.steps[0]), mask)] for variable, mask in self.masks.items()
        }
        self.reached: dict[Target, Firing | None] = {post: None}
        self.found = self._spread(post, terms, is_wanted)

    def _spread(self, post: Post, terms: Terms, is_wanted: Wanted) -> Target | None:
        relaxation, masks, reached = self._relaxation, self.masks, self.reached
        relaxation.space.budget.check()
        due, fired = dict[int, dict[Arc, None]](), set[Arc]()

        def put_down(steps: Iterable[Arc], now: int) -> None:
            for one in steps:
                cost = _ROUNDABOUT if one in self._dear else _AGAIN if one.thread and one in fired else 1
                when = max(now + cost, _STARTING_OVER) if one.source is Halt.GIVEN_UP else now + cost
                due.setdefault(when, {})[one] = None

        put_down(relaxation.steps_from[post], 0)
        if terms.restarting:
            reached[Halt.GIVEN_UP] = None
            put_down(relaxation.steps_from[Halt.GIVEN_UP], 0)
        while due:
            steps = due.pop(layer := min(due))
            for step, effect in [
                (step, relaxation.effect(step, masks)) for step in steps if self._is_worth(step)
            ]:
                if effect is None:
                    continue
                firing, later = Firing(layer, step), list[Arc]()
                if step.target not in reached:
                    reached[step.target] = firing
                    if is_wanted(step.target):
                        return step.target
                    later += relaxation.steps_from[step.target]
                for variable, mask in (
                    effect if type(step.target) is Post or step.target is Halt.GIVEN_UP else ()
                ):
                    if (new := mask & ~masks[variable]) and variable not in self._kept:
                        masks[variable] |= new
                        self._history[variable].append((firing, new))
                        later += [one for one in relaxation.readers[variable] if one.source in reached]
                fired.add(step)
                put_down(later, layer)
        return None

    def _is_worth(self, step: Arc) -> bool:
        """An outcome need be reached only once. To give up leads on to the next run, if there is one."""
        return type(step.target) is Post or (step.target in self.reached) == (step.target is Halt.GIVEN_UP)

    def allows(self, values: Mapping[Traced, Any]) -> bool:
        numbers = self._relaxation.space.numbers
        return all(self.masks[one] >> numbers[one][value] & 1 for one, value in values.items())

    def plan(self) -> list[Need]:
        """The steps by which it has come to what was wanted, with the earliest first."""
        needs: list[Need] = []
        wanted: list[tuple[Firing, Fact | None]] = []
        seen = set[object]()

        def want(firing: Firing | None, fact: Fact | None) -> None:
            if firing and firing.layer and (firing, fact) not in seen:
                seen.add((firing, fact))
                wanted.append((firing, fact))

        want(self.reached[self.found] if self.found else None, None)
        for (layer, step), gain in wanted:
            supports = self._supports(layer, step, gain)
            needs.append(Need(layer, step, gain, list(supports)))
            want(self.reached[step.source], None)
            for fact, firing in supports.items():
                want(firing, fact)
        return sorted(needs, key=lambda need: need.layer)

    def _supports(self, layer: int, step: Arc, gain: Fact | None) -> dict[Fact, Firing]:
        """The earliest values that let the step be made, and give that."""
        relaxation, space = self._relaxation, self._relaxation.space
        earlier = {
            one: [pair for pair in self._history[one] if pair[0].layer < layer]
            for one in relaxation.reads[step]
        }
        giving = space.holds(*gain, NEXT) if gain else space.everything
        masks = (sum(mask for _, mask in some) for some in earlier.values())
        guard = space.joined(step.relation.pairs, giving, step.relation.writes, NEXT)
        pairs = guard & relaxation.product(step, masks)
        chosen: dict[Fact, Firing] = {}
        for variable, history in earlier.items():
            firing, mask = next(
                one for one in history if (pairs & relaxation.among(variable, one[1])).satisfiable()
            )
            values = (value for number, value in enumerate(relaxation.values[variable]) if mask >> number & 1)
            value = next(one for one in values if (pairs & space.holds(variable, one)).satisfiable())
            pairs &= space.holds(variable, value)
            chosen[variable, value] = firing
        bits = [bit for fact in chosen for bit in relaxation.sketch.pattern(*fact)]
        for variable, value in list(chosen):
            if (regardless := space.whatever(guard, frozenset([variable]))).eval(bits):
                guard = regardless
                del chosen[variable, value]
        return chosen
