"""The mission itself: seating, set-up, failure and starting over."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from ..common.counters import Counter
from ..common.decks import Deck
from ..common.endings import ENDING
from ..common.reactions import Reaction
from ..common.riddles import sights
from ..common.rulesets import Ruleset
from ..common.seats import Cast
from ..kernel.actions import Action
from ..kernel.errors import ContentError
from ..kernel.events import PUBLIC, SECRET
from ..kernel.flows import LOCALS, YOU, Env, Flow, Jump, Result, Step
from ..kernel.moves import Move, Stakes
from ..kernel.phrasebook import marked
from ..kernel.state import Outcome, State
from ..kernel.text import unstyled
from ..kernel.things import STANDARD, Content, Kind, Playable
from ..kernel.variables import BUILT_IN, whole
from ..words.fields import Fields
from ..words.slots import NUMBER, Introduction, Many, Reference, Whole
from ..words.vocabulary import Lookup, Objection, Vocabulary
from .agents import ALLOWANCES, AWAY, MISSION, MOST_SUPPORT, allowance, allowances_under, aloud, present
from .attempts import PARTS, SUPPORT, Boost, Support
from .azrak import MAGIC
from .closing import closes_off
from .costs import NOT_IN_THIS_GAME, MissionAction
from .crystals import AZRAK, CRYSTALS, FREE_UPDATES, RETURN_CARD, VORTEX, Update, start_value
from .hosts import Attribute, Host, has_reached_goal, host_at
from .house import USUAL, HouseRules, house_of
from .intentions import Claim
from .items import REMOVED, Item, Tag, on_show
from .locations import HIDDEN, OPEN, Location, here
from .resolving import Hazard, Resolving
from .rounds import ROUND
from .rules import SYSTEM, mission_of
from .summons import summons_in
from .terms import Renamed
from .trading import Give

if TYPE_CHECKING:
    from .board import Board

words = Vocabulary()

LAST_RUN = 99
RUN = BUILT_IN.one("the run", 1, whole(1, LAST_RUN))


def _smallest_box(start_values: Sequence[int]) -> int:
    return sum(sorted(start_values)[-max(ALLOWANCES) :])


def _audit(node: Fields, lookup: Lookup) -> Iterator[Objection]:
    if (deck := lookup(node.text("fate"))) and deck.names("cards"):
        name = node.text("fate").removeprefix(STANDARD)
        yield Objection("fate", f"`{name}` has named cards, but fate cards are numbers", "as in `-1, 0, +1`")
    needed = _smallest_box([host.number("azrak") for host in map(lookup, node.names("hosts")) if host])
    if (box := node.number("azrak", needed)) < needed:
        message = f"the box holds {box} crystals, but a party can start with {needed}"
        yield Objection("azrak", message, f"make it at least {needed}, or leave the field out")


def _lay_out(state: State, env: Env) -> Result:
    mission, values = mission_of(state), state.values
    mission.crystals.lay_out(state)
    for seat in range(len(state.seats)):
        values[MAGIC + seat] = allowance(state).magic
    values[FREE_UPDATES] = allowance(state).free_updates
    for location in mission.map:
        values[location.status] = OPEN
    state.announce(mission.label, env, mission.picture, mission.sound, mission.name)
    blocks = [(block, env) for block in (mission.house.setup, mission.prologue) if block]
    return [*blocks, *[(_INTRODUCTION, (seat, PUBLIC)) for seat in range(len(state.seats))]]


def _tell_background(state: State, env: Env) -> Result:
    host = host_at(state, env[YOU])
    if host.background:
        state.announce(host.label, env, host.picture, about=host.name)
    return host.background


def _tell_goal(state: State, env: Env) -> None:
    if goal := host_at(state, env[YOU]).goal:
        state.announce(state.tr("Your personal goal"), (env[YOU], SECRET))
        state.log.append(("prose", SECRET, env[YOU], goal.text(state, env), ()))


def _tell_failure(state: State, env: Env) -> Result:
    failure = mission_of(state).failure
    return failure and (failure, env[:LOCALS])


def _finish_failure(state: State, env: Env) -> Result:
    _, _, reason = env
    return state.finish(Outcome("", reason, won=False))


def _return_the_removed(state: State, env: Env) -> None:
    _, _, item = env
    item.hand(state, item.copies, REMOVED, None)


def _keep(state: State, env: Env) -> Result:
    return [(_KEEP, (*env, item)) for item in mission_of(state).items if item.outlasts_a_run]


_INTRODUCTION = Flow("a host", _tell_background, _tell_goal)
_FAILURE = Flow("the mission's failure", _tell_failure, _finish_failure)
_OPENING = Flow("the set-up", _lay_out, lambda state, env: Jump(ROUND, env))
_KEEP = Flow("what is kept", _return_the_removed)
_NEXT_RUN = Flow("starting over", _keep, lambda state, env: Jump(_OPENING, env))


@words.action("start_over")
class StartOver(MissionAction):
    """Give up this run and begin again. It is never listed, but allowed unless the ruleset does without."""

    needs = "start_over"

    def perform(self, state: State, env: Env, seat: int, move: Move) -> Result:
        return _start_over(state)

    def label(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("Start the mission over")

    def account(self, state: State, env: Env, seat: int, move: Move) -> str:
        return state.tr("{} starts the mission over.", state.labels[seat])

    def stakes(self, state: State, env: Env, seat: int, move: Move) -> Stakes:
        question = state.tr("Give up this run, for the whole group, and begin again?")
        return Stakes(is_for_the_group=True, warning="" if state.outcome else question)


START_OVER = StartOver()
_OPTIONAL_MOVES = Boost, Support, Give, Update, StartOver


def _start_over(state: State) -> Result:
    state.forget(but=mission_of(state).lasting())
    state.values[RUN] = min(state.values[RUN] + 1, LAST_RUN)
    return state.restart(_NEXT_RUN)


@words.instruction("next_run", where=MISSION, printed="This run ends at once: **start over**.")
def next_run() -> Step:
    """End this run at once, and begin the next, as `start_over` does."""

    def step(state: State, env: Env) -> Result:
        state.note("This run is over, and the next begins.")
        return _start_over(state)

    return step


def _shortage_of(counter: Counter) -> Flow:
    """Nothing comes of it in another system's game."""
    return Flow("a shortage", lambda state, env: house_of(state).shortages.get(counter), whole=True)


@words.declaration("mission <name> [<title>]", holds=("mission", "reactions"), opens=MISSION, audit=_audit)
@dataclass(eq=False, kw_only=True, repr=False)
class Mission(Playable):
    """A mission. A project holds at most one."""

    kind: ClassVar = Kind("mission", ("playable",), must_be_used=False)
    system: ClassVar = SYSTEM
    opening: ClassVar = _OPENING
    resumption: ClassVar = ROUND
    scoped_verbs: ClassVar = ("read", "explore")
    hosts: tuple[Host, ...]
    attributes: tuple[Attribute, ...]
    map: tuple[Location, ...]
    fate: Deck = None  # type: ignore[assignment]  # until `prepare` has given it a blank one
    azrak: int = 0
    map_picture: str = ""
    prologue: Flow | None = None
    failure: Flow | None = None
    reactions: tuple[Reaction, ...] = ()
    claims: tuple[Claim, ...] = ()

    def prepare(self, content: Content) -> None:
        self.box = self.azrak or _smallest_box([host.azrak for host in self.hosts])
        self._content = content
        self.crystals = CRYSTALS
        self.items: list[Item] = content.every(Item)
        self.usable_items = tuple(item for item in self.items if item.use)
        self.guises = [item for item in self.items if item.attributes]
        self.spells: list[Any] = [thing for thing in content.things.values() if "usable" in thing.kind.traits]
        self.locations: list[Location] = content.every(Location)
        self.summons = summons_in(content)
        self._adopt(HouseRules.of(content) if content.every(Ruleset) else USUAL, content)

    def _adopt(self, house: HouseRules, content: Content) -> None:
        if any(bool(host.azrak) != house.has("azrak") for host in self.hosts):
            raise ContentError("the hosts' `azrak` does not fit the ruleset", self.place)
        if self.fate is None:  # so that no tool need ask whether there is one
            self.fate = Deck(name=STANDARD + "no fate", cards=(0,))
            self.fate.prepare(content)
        self.house, self.allowances = house, allowances_under(house)
        self.attributes += tuple(one for one in house.attributes if one not in self.attributes)
        for attribute, title in house.titles.items():
            attribute.title = title
        cards = (card.name for location in self.locations for card in location.cards)
        self.resolving = Resolving(content, cards) if house.resolution or content.every(Hazard) else None
        own = (self.resolving.terms, self.resolving.decision) if self.resolving else ()
        self.parts_of_a_check = *PARTS, *own  # the variables that belong to the check under way
        is_paid_in_azrak = not any(price.what for price in house.prices.values())
        self.has_usual_visits = is_paid_in_azrak and not house.sharing and self.summons is None
        for counter in house.shortages:
            counter.runs_out = _shortage_of(counter)
        self.a_price_can_bar = any(price.can_bar for price in house.prices.values())
        if house.names:
            content.tr = Renamed(content.tr, house.names)

    @cached_property
    def item_variables(self) -> list[int]:
        return [item.index for item in self.items]

    @cached_property
    def traded_items(self) -> list[Item]:
        return [item for item in self.items if item.is_traded]

    @cached_property
    def items_at_work(self) -> set[Item]:
        """Those that can be used, by themselves or in a spell."""
        ingredients = {what for spell in self.spells for _, what in spell.ingredients}
        return {item for item in self.items if item.use or item in ingredients}

    @cached_property
    def events(self) -> set[str]:
        """Those that anything reacts to."""
        powers = [power for host in self.hosts for power in host.powers]
        sources: list[Any] = [self, *self.hosts, *powers, *self.items, *self.locations]
        return {reaction.event for source in sources for reaction in source.reactions}

    @cached_property
    def local_events(self) -> set[str]:
        return {reaction.event for location in self.locations for reaction in location.reactions}

    @property
    def may_start_over(self) -> bool:
        """Whether the players may. A `next_run` works in any case."""
        return self.house.has(START_OVER.needs)

    @property
    def player_counts(self) -> range:
        return range(1, min(max(ALLOWANCES), len(self.hosts)) + 1)

    def seat(self, party: Sequence[str], players: int | None) -> tuple[str, ...]:
        cast = Cast([host.name for host in self.hosts], marked("hosts"), min(ALLOWANCES))
        return cast.party(self, party, players, self._content.tr)

    def active(self, state: State) -> Sequence[int]:
        return present(state)

    def board(self, state: State, seat: int | None) -> "Board":
        from .board import board  # a compiler does not wait for its import

        return board(state, seat)

    def readings(self, name: str) -> Sequence[Sequence[Flow]]:
        """For a riddle's clue. A tag has a part for each member; a location is seen on arrival."""
        place, _, letter = name.partition(".")
        thing = self._content.things.get(name) or self._content.things.get(place)
        if isinstance(thing, Item | Tag):
            return [[item.body] for item in (thing.members if isinstance(thing, Tag) else [thing])]
        if isinstance(thing, Location):
            if letter:
                return [[card.body for card in thing.cards if card.name == letter]]
            thing.reactions += (Reaction.to("travel", Flow(name)),)
            return [[thing.reactions[-1].body]]
        cards = [card.body for host in self.hosts for card in host.interactions if card.name == name]
        return [cards] if cards and thing is None else []

    def fail(self, state: State, reason: str) -> Result:
        env = aloud(state)
        state.values[ENDING] = reason
        state.announce(reason, env)
        return _FAILURE, (*env, reason)

    @property
    def interruptions(self) -> Mapping[str, Action]:
        return {START_OVER.verb: START_OVER}

    def lacks(self, state: State, verb: str) -> str | None:
        is_off = any(one.verb == verb and not self.house.has(one.needs) for one in _OPTIONAL_MOVES)
        return NOT_IN_THIS_GAME.worded(state.tr) if is_off else None

    def afterword(self, state: State) -> Iterator[str]:
        """The personal goals, where they count. After a mere loss they stay secret for the next run."""
        is_settled = state.outcome and (state.outcome.won or state.outcome.score is not None)
        for seat, name in enumerate(state.seats) if is_settled else ():
            if goal := host_at(state, seat).goal:
                yield state.tr(
                    "{} has reached a personal goal: {}"
                    if has_reached_goal(state, name)
                    else "{} has missed a personal goal: {}",
                    state.labels[seat],
                    unstyled(goal.text(state, (seat, SECRET))),
                )

    def closes_off(self, before: State, after: State) -> bool:
        return closes_off(before, after) or after.values[RUN] != before.values[RUN]

    def run_number(self, state: State) -> int:
        return int(state.values[RUN])

    def lasting(self) -> list[int]:
        """The variables that outlast a run: its number, what is kept, and what the players have seen."""
        return self._lasting

    @cached_property
    def _lasting(self) -> list[int]:
        return [RUN, *(item.index for item in self.items if item.outlasts_a_run), *sights(self._content)]

    def refusal(self, state: State, seat: int) -> str | None:
        if state.values[AWAY + seat]:
            return state.tr("{} is removed from the location, and cannot act.", state.labels[seat])
        return None

    def facts(self, state: State) -> Iterator[str]:
        if self.house.has("vortex"):
            yield f"vortex == {state.values[VORTEX]}"
            yield f"return_card == {state.values[RETURN_CARD]}"
        for seat, name in enumerate(state.seats):
            things = dict.fromkeys(f"{name} has {item.name}" for item in on_show(state, name))
            azrak = [f"{name}.azrak == {state.values[AZRAK + seat]}"] * self.house.has("azrak")
            yield from [" and ".join([*azrak, *things])] if azrak or things else ()

    def _outside_the_vortex(self, state: State) -> int:
        places = [
            RETURN_CARD,
            *range(AZRAK, AZRAK + len(state.seats)),
            *(one.crystal for one in self.locations),
        ]
        return sum(state.values[place] for place in places)

    def scope(self, state: State) -> str:
        location = here(state)
        return location.name if location else ""

    def setting(self, state: State) -> Sequence[int]:
        return [start_value(state, seat) for seat in range(len(state.seats))]

    def trimmed(self, state: State, setting: Sequence[Any]) -> Iterator[str]:
        """The box may have shrunk. Hosts whose start value has been lowered make up for it first."""
        if state.rules is not self:
            return
        values, starts, seats = state.values, self.setting(state), range(len(state.seats))
        spent = [(setting or starts)[seat] - values[AZRAK + seat] for seat in seats]
        for seat in seats:
            values[AZRAK + seat] = min(values[AZRAK + seat], starts[seat])
        for seat in sorted(seats, key=lambda seat: starts[seat] - values[AZRAK + seat]):
            least = max(1, starts[seat] - spent[seat]) if setting else 1
            values[AZRAK + seat] -= max(0, min(self._excess(state), values[AZRAK + seat] - least))
        if excess := self._excess(state):
            yield state.tr(
                "The box now holds {} crystals, so {} of those in play would be lost.", self.box, excess
            )
            floors = dict.fromkeys([RETURN_CARD, *(one.crystal for one in self.locations)], 0)
            for place, least in ({AZRAK + seat: 1 for seat in seats} | floors).items():
                values[place] -= max(0, min(self._excess(state), values[place] - least))

    def _excess(self, state: State) -> int:
        return max(0, self._outside_the_vortex(state) - self.box)

    def restored(self, state: State) -> None:
        """The map, the start values or the box may have been edited. The vortex makes up the difference."""
        if state.rules is not self:
            return
        for location in self.map:
            if state.values[location.status] == HIDDEN:
                state.values[location.status] = OPEN
        state.values[VORTEX] = self.box - self._outside_the_vortex(state)

    def faults(self, state: State) -> Iterator[str]:
        if state.rules is not self:
            return
        values = state.values
        if (
            min(values[VORTEX], values[RETURN_CARD]) < 0
            or values[VORTEX] + self._outside_the_vortex(state) != self.box
        ):
            yield f"the crystals do not add up to the {self.box} in the box"
        for seat, name in enumerate(state.seats):
            if not 0 <= values[AZRAK + seat] <= start_value(state, seat):
                yield f"{name} cannot hold {values[AZRAK + seat]} azrak"
            if not self.crystals.has_control(state, seat) and not values[AWAY + seat]:
                yield f"{name} is present with no azrak"
            if values[MAGIC + seat] > allowance(state).magic:
                yield f"{name} cannot hold {values[MAGIC + seat]} magic"
        if values[SUPPORT] > MOST_SUPPORT:
            yield f"a check has more than {MOST_SUPPORT} support"


words.field(
    "mission",
    "hosts",
    Many(Reference("host"), least=min(ALLOWANCES)),
    "Whom the players choose from.",
    required=True,
)
words.field("mission", "attributes", Many(Introduction(Attribute)), "What checks can test.", required=True)
words.field(
    "mission", "fate", Reference("deck"), "The fate deck. Required, unless the ruleset does without one."
)
words.field("mission", "map", Many(Reference("location", gives=True)), "The map at the start.", required=True)
words.field(
    "mission", "azrak", Whole(1, 999), "The crystals in the box. Otherwise the four highest start values."
)
words.passage("mission", "prologue", "Read aloud at the start.")
words.passage("mission", "failure", "Read aloud if everyone loses control, or nobody can travel.")


@words.value("run", NUMBER, where=MISSION, printed="the number of this run")
def run(state: State, env: Env) -> Any:
    """1, and one more each time that the mission starts over."""
    return state.values[RUN]
