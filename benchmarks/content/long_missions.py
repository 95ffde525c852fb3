"""Sound missions in the shapes of those that people write, for the prover."""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Literal

Shape = Literal["time loop", "conversion", "hoard", "brawl", "white box"]
SHAPES: tuple[Shape, ...] = ("time loop", "conversion", "hoard", "brawl", "white box")
PLACES = 20  # which makes about 200 cards
HOSTS = ("ada", "bo", "cy", "di", "ed", "flo")
TRAP = 'may "Throw it down the well": remove key_1'  # a soft-lock, on any card of the first place
WRITTEN = Path(__file__).parent / "missions"  # full-size ones that no generator has made

_CARDS = 10  # at each place, after card A
_EVENTS = 120

Card = list[str]


@dataclass
class _Draft:
    rng: Random
    places: list[list[Card]]
    shape: Shape
    rules: list[str] = field(default_factory=list)  # of the mission itself
    declarations: list[str] = field(default_factory=list)
    treasures: list[str] = field(default_factory=list)

    def declare(self, kind: str, name: str, *lines: str) -> str:
        self.declarations += [f"{kind} {name}{':' * bool(lines)}", *(f"  {line}" for line in lines)]
        return name

    def before(self, place: int) -> list[Card]:
        """The cards of one of the last few places."""
        return self.places[self.rng.randrange(max(0, place - 3), place)]

    def guarded(self, prize: str) -> Card:
        attribute, difficulty = self.rng.choice(("wits", "might", "grace")), self.rng.randint(3, 5)
        if self.shape == "white box" and self.rng.random() < 0.3:
            return _fight_by_a_deck(attribute, difficulty, prize)
        if self.shape == "brawl" and self.rng.random() < 0.3:
            return ['may "Fight":', *(f"  {line}" for line in self._fight(attribute, difficulty, prize))]
        return self.rng.choice(
            (
                [prize],
                ['may "Search":', f"  {prize}", "  remove this card"],
                [f"check {attribute} {difficulty}:", "  fail: lose 1 azrak", f"  pass: {prize}"],
                [
                    f"conflict {attribute} {difficulty} until passed:",
                    "  fail: lose 1 azrak",
                    f"  pass: {prize}",
                ],
                ['ask "The word?":', "  clue: place_0.A", f'  answer "salt": {prize}'],
            )
        )

    def _fight(self, attribute: str, strength: int, prize: str) -> Card:
        between = self.rng.choice(
            ([], ['may "Flee": stop repeating'], ['may "Drink" for 1 coin: gain 2 life'])
        )
        rolled = ["  reroll blank for 1 coin", "  lose hits foe", "  lose bites life"]
        each_round = [f"roll {attribute} + 1 blow:", *rolled, *between]
        return [
            f"set foe to {strength}",
            "repeat until foe == 0 or life == 0:",
            *(f"  {line}" for line in each_round),
            *("if foe == 0:", f"  {prize}", "  gain 1 coin"),
            *("if life == 0:", "  remove you", "  set life to 3"),
        ]


def _fight_by_a_deck(attribute: str, shields: int, prize: str) -> Card:
    exchange = [f"do throw(you.{attribute})", "do strike_back", "damage hits"]
    return [
        f"conflict {attribute} 0:",
        f"  life: {shields}",
        "  pass:",
        *(f"    {line}" for line in exchange),
        f"  won: {prize}",
    ]


def long_mission(shape: Shape, seed: int, places: int = PLACES) -> str:
    """A tree of places, with a key or a chain of errands before each door."""
    draft = _Draft(Random(seed), [[] for _ in range(places)], shape)
    for place in range(1, places):
        if shape == "conversion" and place % 3 != 1:
            _chain(draft, place)
        else:
            _door(draft, place, is_kept=shape == "time loop")
    for place, cards in enumerate(draft.places):
        while len(cards) < _CARDS - (place == places - 1):
            cards.append(_extra(draft, f"{place}_{len(cards)}"))
    _FINISHES[shape](draft)
    lines = [
        "mission long:",
        f"  hosts: {', '.join(HOSTS)}",
        "  attributes: wits, might, grace",
        "  fate: luck",
    ]
    lines += ["  map: place_0", f"  azrak: {40 + 3 * places}", *(f"  {line}" for line in draft.rules)]
    draft.declare("deck", "luck", "cards: -2, -1, 2 x 0, +1, +2")
    draft.declare("ending", "triumph", "result: win")
    for at, host in enumerate(HOSTS):
        draft.declare("host", host, "azrak: 8", f"attributes: wits {1 + at % 3}, might {3 - at % 3}, grace 2")
    lines += draft.declarations
    for place, cards in enumerate(draft.places):
        lines += [f"location place_{place}:", "  card A:", "    > You arrive."]
        for number, card in enumerate(cards):
            lines += [f"  card {chr(ord('B') + number)}:", *(f"    {line}" for line in card)]
    return "\n".join(lines) + "\n"


def _door(draft: _Draft, place: int, *, is_kept: bool) -> None:
    key, opening = draft.declare("item", f"key_{place}"), f"reveal place_{place}"
    if is_kept and place % 4 == 0:
        chart = draft.declare("item", f"chart_{place}", "kind: lasting", "kept: yes", opening)
        draft.rules += [
            *(["prologue:"] if "prologue:" not in draft.rules else []),
            f"  if group has {chart}: {opening}",
        ]
        opening = f"take {chart}"
    draft.before(place).append(draft.guarded(f"take {key}"))
    draft.before(place).append([f'may "Unlock it" for {key}: {opening}'])


def _chain(draft: _Draft, place: int) -> None:
    first, second = (draft.declare("flag", f"errand_{place}_{step}") for step in (1, 2))
    draft.before(place).append(['may "Listen":', f"  set {first}", "  remove this card"])
    draft.before(place).append(
        [f"sealed unless {first}", 'may "Help":', f"  clear {first}", f"  set {second}"]
    )
    draft.before(place).append(
        [f"sealed unless {second}", 'may "Follow":', f"  clear {second}", f"  reveal place_{place}"]
    )


def _extra(draft: _Draft, name: str) -> Card:
    kind = draft.rng.random()
    if kind < 0.35:
        draft.treasures.append(draft.declare("item", f"treasure_{name}"))
        return draft.guarded(f"take {draft.treasures[-1]}")
    if kind < 0.42:
        tool = draft.declare("item", f"tool_{name}", "on check wits: bonus 1")
        return [f"sealed unless you are {draft.rng.choice(HOSTS)}", f"take {tool}"]
    if kind < 0.55:
        flag = draft.declare("flag", f"told_{name}")
        return [f"if {flag}:", "  > You have heard it.", "else:", f'  may "Ask": set {flag}']
    return ["> Something to look at."]


def _time_loop(draft: _Draft) -> None:
    draft.declare("counter", "hours", "range: 0..50", "start: 45")
    draft.declare("ending", "too_late", "result: loss")
    draft.rules += ["on travel:", "  fateful: lose 1 hours", "  if hours == 0: end too_late"]
    fight = ["group_conflict:", "  life: 2 * count(party)", "  check might 3:", "    pass: damage 2"]
    draft.places[-1].append(['may "Face it":', *(f"  {line}" for line in fight), "  end triumph"])


def _brawl(draft: _Draft) -> None:
    draft.declare("die", "blow", "faces: 2 x blank, 2 x hits, hits + hits, bites")
    draft.declare("counter", "foe", "range: 0..6")
    draft.declare("counter", "life", "range: 0..5", "start: 5", "per: player")
    draft.declare("token", "coin", "copies: 6")
    _time_loop(draft)


def _white_box(draft: _Draft) -> None:
    """Its dice are a deck, and an agent who dies is back after some hours."""
    draft.declare("counter", "hits", "range: 0..8")
    draft.declare("counter", "skulls", "range: 0..4")
    draft.declare("counter", "life", "range: 0..4", "start: 4", "per: player")
    draft.declare("counter", "back_at", "range: -7..50", "per: player")
    draft.declare("token", "charm", "copies: 2")
    for face, effect in (
        ("miss", "> A miss."),
        ("hit", "gain 1 hits"),
        ("pair", "gain 2 hits"),
        ("skull", "gain 1 skulls"),
    ):
        draft.declare("card", face, effect)
    draft.declare(
        "deck", "faces", "cards: miss, 2 x hit, pair, 2 x skull", "reshuffle: miss, hit, pair, skull"
    )
    again = ["  if face == miss:", '    may "Again?" for 1 charm:', "      draw other from faces"]
    draft.declare("routine", "one_die", "draw face from faces:", *again)
    dice = (f"if dice >= {number}: do one_die" for number in range(1, 5))
    draft.declare("routine", "throw(dice)", "set hits to 0", "set skulls to 0", *dice)
    death = ["if life == 0:", "  set back_at to hours - 7", "  remove you"]
    time = ["fateful: lose 1 hours", "if hours == 0: end too_late"]
    draft.declare("routine", "strike_back", "if skulls > 1: lose 1 life", *death, *time)
    draft.rules += ["on round_end:", "  each agent:", "    if life == 0 and hours <= back_at: set life to 4"]
    draft.rules += ["prologue:", "  gain 2 charm"]
    _time_loop(draft)


def _conversion(draft: _Draft) -> None:
    moods = [draft.declare("flag", f"mood_{number}") for number in range(12)]
    for number in range(_EVENTS):
        one, other = draft.rng.sample(moods, 2)
        draft.declare("card", f"event_{number}", f"if {one}: clear {other}", f"else: set {other}")
    draft.declare("deck", "events", f"cards: {', '.join(f'event_{number}' for number in range(_EVENTS))}")
    draft.declare("counter", "dread", "range: 0..40")
    draft.rules += ["on round_end:", "  gain 1 dread", "  if dread > 3: draw event from events"]
    fight = [
        "conflict might 3:",
        "  life: 3",
        "  pass: damage 2",
        "  fail: lose 1 azrak",
        "  won: end triumph",
    ]
    draft.places[-1].append(['may "Fight":', *(f"  {line}" for line in fight)])


def _hoard(draft: _Draft) -> None:
    wanted = draft.rng.sample(draft.treasures, min(40, len(draft.treasures)))
    draft.places[-1].append(
        [f"if {' and '.join(f'group has {one}' for one in wanted)}:", '  may "Leave": end triumph']
    )


_FINISHES = {
    "time loop": _time_loop,
    "conversion": _conversion,
    "hoard": _hoard,
    "brawl": _brawl,
    "white box": _white_box,
}
