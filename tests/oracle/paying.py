"""The one idealisation of a way out: agents can always pay.

A captain can pay to travel once topped up, so no host may have a start value of 1.
"""

from questwright.runtime.missions.agents import AWAY
from questwright.runtime.missions.crystals import AZRAK, VORTEX, Crystals, LastCrystal
from questwright.runtime.missions.locations import here
from questwright.runtime.missions.transition import IN_TRANSITION


def is_at_the_last_crystal(state):
    return any(isinstance(question, LastCrystal) for question, _ in state.questions())


def can_be_topped_up(state):
    """Not at the last crystal or after it: to be away with full hands would invent a way out of any fight."""
    if is_at_the_last_crystal(state):
        return []
    least = 0 if _is_between_visits(state) else 1
    return [seat for seat, host in enumerate(state.cast) if least <= state.values[AZRAK + seat] < host.azrak]


def _is_between_visits(state):
    return state.values[IN_TRANSITION] or not here(state)


def top_up(state, seat):
    """One who had lost control is back only between visits. To come back in the middle of one would
    invent a way out, such as support on a card that opens only to a lone agent."""
    values = state.values
    if not values[AZRAK + seat]:
        values[AWAY + seat] = False
    _fill(state, seat)
    state.settle()


def bring_back(state, _):
    """At the start of a way out, all who have lost control may be back at once."""
    for seat in range(len(state.seats)):
        if state.cast[seat].azrak and not state.values[AZRAK + seat]:
            state.values[AWAY + seat] = False
            _fill(state, seat)
    state.settle()


def _fill(state, seat):
    values, full = state.values, state.cast[seat].azrak
    values[VORTEX] = max(0, values[VORTEX] - (full - values[AZRAK + seat]))
    values[AZRAK + seat] = full


class Waivers(Crystals):
    """The real crystals, but for the payments that are waived."""

    def __init__(self):
        self.waived, self.count = (), 0  # the payments of the move in hand, by their number
        self.spares = False  # then a `fateful` line counts as one
        self.spares_all = self.must_pay = False

    def waives_the_next(self):
        self.count += 1
        return self.count in self.waived

    def spares_the_next(self):
        return self.spares_all or (self.spares and self.waives_the_next())

    def pay(self, state, seat, amount):
        if amount and not self.must_pay and self.has_control(state, seat) and self.waives_the_next():
            return None
        return super().pay(state, seat, amount)

    def pay_fare(self, state, seat, fare, place):
        if not self.can_pay_fare(state, seat, fare):  # another's top-up has since emptied the vortex
            _fill(state, seat)
        super().pay_fare(state, seat, fare, place)
