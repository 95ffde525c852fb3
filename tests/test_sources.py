"""Which lines bring a thing about, and what their conditions ask for."""

import random
from itertools import pairwise, product

import pytest

from questwright.analysis.sources import needs_of, sources_of
from questwright.compiler import compile_text
from questwright.runtime.kernel.events import PUBLIC
from support import with_cast

AWARD = """
item badge
item coin
flag open
flag late
counter merit:
  range: 0..1
rule deserving:
  require merit == 1
routine award(prize):
  may "Pay?" for coin: take prize
location hall:
  card B:
    sealed unless open
    if late: set open to false
    elif deserving: do award(badge)
"""


def test_a_source_has_its_line_its_card_and_all_that_guards_it():
    game = with_cast(AWARD).game()
    sources = sources_of(game)
    (source,) = sources["badge"]
    top = game.content.things["badge"].place.line
    assert (source.within, source.place.line - top, source.entry.line - top) == ("hall.B", 9, 14)
    assert [(guard.kind, guard.place.line - top, guard.names) for guard in source.guards] == [
        ("seal", 12, ("open",)),
        ("failed condition", 13, ("late",)),
        ("condition", 14, ("merit",)),
        ("price", 9, ("coin",)),
    ]
    assert "open" not in sources


def test_what_a_spell_gives_needs_its_ingredients():
    text = "item wax\nitem doll\nspell shape:\n  needs: wax\n  take doll\nlocation hall:\n  card B: take wax"
    (source,) = sources_of(with_cast(text).game())["doll"]
    assert (source.within, needs_of(source.formula).required) == ("shape", {("wax", 1)})


def test_a_card_s_on_block_counts_for_the_card_and_not_for_the_draw():
    card = "card omen:\n  set drawn\n  on scene:\n    set held\n    draw one from omens\n"
    text = f"flag drawn\nflag held\n{card}deck omens:\n  cards: omen\nscene inn:\n  draw one from omens\n"
    sources = sources_of(compile_text(text).game())
    assert [source.within for source in sources["held"]] == ["omen"]
    assert [source.within for source in sources["drawn"]] == ["omen", "inn"]


LEVELS = {"open": range(2), "curse": range(2), "coin": range(3), "alarm": range(-1, 3)}
THINGS = """
flag open
item curse
token coin:
  copies: 2
counter alarm:
  range: -1..2
counter prize:
  range: 0..1
rule lacks(thing):
  require not you have thing
rule under(number, limit):
  require number < limit
rule neither(one, other):
  require not one
  require other == false
"""
PLAIN_NUMBERS = ["alarm", "you.coin", "you.curse"]
ANY_NUMBERS = [
    *PLAIN_NUMBERS,
    "alarm - you.coin",
    "2 * you.coin",
    "abs(alarm)",
    "max(alarm, you.curse)",
    "-alarm",
]


def condition(rng, numbers, depth):
    def inner():
        return condition(rng, numbers, depth - 1)

    number, limit = rng.choice(numbers), rng.randint(0, 2)
    how = rng.choice(["==", "!=", "<", "<=", ">", ">="])
    if not depth:
        simple = ["open", "you have curse", "you have 2 coin", "lacks(curse)", "lacks(coin)"]
        compared = [f"{number} {how} {limit}", f"{limit} {how} {number}", f"under({number}, {limit})"]
        return rng.choice([*simple, *compared, f"{number} in 1..{limit + 1}"])
    return rng.choice(["not ({})", "({}) and ({})", "({}) or ({})", "neither({}, {})"]).format(
        inner(), inner()
    )


@pytest.mark.parametrize("numbers", [PLAIN_NUMBERS, ANY_NUMBERS], ids=["exactly", "never wrongly"])
def test_needs_agree_with_the_runtime(numbers):
    for seed in range(150):
        rng = random.Random(seed)
        first, second = (condition(rng, numbers, rng.randint(0, 2)) for _ in range(2))
        card = f"location hall:\n  card B:\n    if {first}: > No.\n    elif {second}: gain 1 prize"
        game = with_cast(THINGS + card).game()
        things, state = game.content.things, game.start()
        branching = things["hall"].cards[0].body.steps[0]
        gives = {}
        for levels in product(*LEVELS.values()):
            for name, level in zip(LEVELS, levels, strict=True):
                things[name].assume(state, 0, level)
            gives[levels] = branching(state, (0, PUBLIC)) is branching.branches[0].body
        if not any(gives.values()):
            continue
        needs = needs_of(sources_of(game)["prize"][0].formula)
        for at, (name, levels) in enumerate(LEVELS.items()):
            changes = {
                (gives[(*one[:at], low, *one[at + 1 :])], gives[(*one[:at], high, *one[at + 1 :])])
                for one in gives
                for low, high in pairwise(levels)
            }
            enough = [one[at] for one, is_given in gives.items() if is_given]
            least, too_much = dict(needs.required).get(name), dict(needs.forbidden).get(name)
            assert name in needs.helps or (False, True) not in changes, card
            assert name in needs.hinders or (True, False) not in changes, card
            assert least is None or least <= min(enough), card
            assert too_much is None or too_much > max(enough), card
            if numbers is PLAIN_NUMBERS:
                assert (name in needs.helps) == ((False, True) in changes), card
                assert (name in needs.hinders) == ((True, False) in changes), card
                assert least == (min(enough) if min(enough) > levels[0] else None), card
                assert too_much == (max(enough) + 1 if max(enough) < levels[-1] else None), card
