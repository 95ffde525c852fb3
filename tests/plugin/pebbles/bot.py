from questwright.analysis.bots import Bot

from .rules import pebbles


class Counter(Bot):
    """Leaves a heap that the next player cannot empty, where it can."""

    def choose(self, imagined, rng):
        count = pebbles(imagined, ()) % (imagined.rules.handful + 1)
        return self.own_moves(imagined)[max(count, 1) - 1]
