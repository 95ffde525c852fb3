"""The move that uses an item, a power or a spell."""

from collections.abc import Sequence

from ..kernel.actions import Action, Reason, because
from ..kernel.flows import Call, Env, Result
from ..kernel.moves import Move
from ..kernel.state import State
from ..words.vocabulary import Vocabulary
from .holdings import Means, holdings, means_of_host
from .hosts import host_at
from .rules import mission_of

words = Vocabulary()


def _every_means(state: State, seat: int) -> dict[Move, Means]:
    mission = mission_of(state)
    return means_of_host(mission, state.seats[seat], host_at(state, seat), mission.usable_items)


def _means_of(state: State, seat: int, move: Move) -> Means | None:
    return _every_means(state, seat).get(move)


@words.action("use NAME")
class UseSomething(Action):
    """Use an item, your power or a spell. It is no action, and costs only what it says."""

    reads_env = False

    def then(self, state: State, env: Env, seat: int, call: Call) -> Result:
        """How the use is made, where this is offered."""
        raise NotImplementedError

    def candidates(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        mission = mission_of(state)
        hosts = (
            means_of_host(mission, state.seats[seat], host, mission.usable_items) for host in mission.hosts
        )
        return list({one: None for means in hosts for one in means})

    def obstacle(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        means = state.fact(_means_of, seat, move)
        if means is None or (means.item and not means.item.read(state, seat)):
            return because("{} has nothing of that name to use.", state.labels[seat])
        return means.use.obstacle(state, seat)

    def expected(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return list(holdings(state).means[seat])

    def misspelt(self, state: State, env: Env, seat: int, move: Move) -> Reason | None:
        return self.obstacle(state, env, seat, move)

    def moves(self, state: State, env: Env, seat: int) -> Sequence[Move]:
        return self.moves_among(state, env, seat, holdings(state).means[seat])

    def moves_among(self, state: State, env: Env, seat: int, at_hand: dict[Move, Means]) -> Sequence[Move]:
        moves = []
        for one, means in () if not at_hand or self.bar(state, env, seat) else at_hand.items():
            if not means.use.obstacle(state, seat):
                moves.append(one)
        return moves

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        means = state.fact(_means_of, seat, move)
        return means and self.then(state, env, seat, means.use.start(seat, means.label))

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        use, label, _ = _every_means(state, seat)[move]
        return use.offer(state, seat, label)
