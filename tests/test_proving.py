"""`questwright prove`: its verdicts, its words, and that every replay passes as a test."""

import json

import pytest

from questwright.analysis.proving import IDEALISATION, prove, seatings_of, unreached
from questwright.compiler import compile_text
from support import ROOT, TESTS, TIDE_MILL, game_of, run

CAST = """
mission trial:
  hosts: ann, bob
  attributes: wits
  fate: luck
  map: hall
  azrak: 9
deck luck:
  cards: -1, 0, +1
host ann:
  azrak: 3
  attributes: wits 3
host bob:
  azrak: 3
  attributes: wits 1
ending glory:
  result: win
item key
flag lit
flag told
"""


def hall(*cards, more=""):
    lines = [
        f"  card {letter}:\n" + "\n".join(f"    {line}" for line in card.split("\n"))
        for letter, card in zip("BCDEFGHIJKLMNOP", cards, strict=False)
    ]
    return f"{CAST}{more}\nlocation hall:\n" + "\n".join(lines) + "\n"


def kept_for_a_moment(wait):
    card = f"if group has map: end glory\ntake map\n{wait}\nremove map"
    return hall(card, more="item map:\n  kept: yes")


IDLE = "> Nothing."
DOOR = "if group has key: end glory"
ONE_OF_TWO = "sealed unless not lit and not told\nset {}"
TEN = [f"gem{number}" for number in range(10)]
GEMS = "".join(f"item {name}:\n  tags: gem\n" for name in TEN)

# The verdicts are whether it can be won, and whether it has a soft-lock.
CASES = {
    "a key that can be sold": ("yes yes", hall("take key", DOOR, 'may "Sell" for key: set lit')),
    "a token comes back": (
        "yes no",
        hall("take coin", "if you have coin: end glory", "lose 1 coin", more="token coin"),
    ),
    "a card that someone must take": ("no yes", hall("remove key", "if lit: take key\nset lit\n" + DOOR)),
    "two seals passed at once on entering": (
        "yes yes",
        hall(ONE_OF_TWO.format("lit"), ONE_OF_TWO.format("told"), "if lit and told: end glory"),
    ),
    "acting while another is deciding": (
        "yes no",
        hall('set lit\nmay "Let go": set told\nclear lit', "if lit: end glory", IDLE),
    ),
    "two agents at two levers": ("yes no", hall(IDLE, 'if ann.card == "B": end glory', IDLE)),
    "a thing must change hands": (
        "yes no",
        hall("if you are ann: take key", "if you are bob and you have key: end glory"),
    ),
    "a check that nobody can pass": ("no yes", hall("check wits 11:\n  pass: end glory")),
    "a check that takes everything": ("yes no", hall("check wits 9:\n  pass: end glory")),
    "a check that takes a bonus": (
        "yes no",
        hall("take lens", "check wits 20:\n  pass: end glory", more="item lens:\n  on check: bonus 15"),
    ),
    "a clue behind its riddle": ("no yes", hall('ask "?":\n  clue: key\n  answer "a": take key', DOOR)),
    "a clue that was seen and lost": (
        "yes no",
        hall("take key\nremove key", 'ask "?":\n  clue: key\n  answer "a": end glory'),
    ),
    "a foe that cannot be hurt": (
        "yes yes",
        hall(
            'may "Fight":\n  group_conflict:\n    life: 1\n    check wits 2:\n      pass: damage 0',
            "end glory",
            IDLE,
        ),
    ),
    "only on a second run": ("yes yes", hall("if run == 2: end glory")),
    "with what was kept": (
        "yes yes",
        hall("if not lit and group has map: end glory\nset lit\ntake map", more="item map:\n  kept: yes"),
    ),
    **{
        f"starting over {name}": (verdicts, kept_for_a_moment(wait))
        for name, wait, verdicts in [
            ("at a card's question", 'may "Look": set told', "yes yes"),
            ("in a conflict", "conflict wits 2:\n  pass: set told", "yes yes"),
            ("in a fight", "group_conflict:\n  life: 1\n  check wits 2:\n    pass: damage 1", "yes yes"),
            ("while azrak is shared out", "lose 2 azrak shared", "yes yes"),
            ("takes a question", "set told", "no yes"),
        ]
    },
    "starting over is no way out of a fight": (
        "yes yes",
        hall(
            'may "Fight":\n  group_conflict:\n    life: 1\n    check wits 2:\n      pass: take map\n'
            "      fail: damage 0",
            "end glory",
            IDLE,
            more="item map:\n  kept: yes",
        ),
    ),
    "only once the return card has filled": ("yes no", hall("if return_card >= 2: end glory")),
    "magic runs out": (
        "yes yes",
        hall('may "Waste" for 3 magic: set lit', 'may "Open" for 3 magic: end glory'),
    ),
    "a spell": (
        "yes no",
        hall("take key", "take wax", more="item wax\nspell opening:\n  needs: key, wax\n  end glory"),
    ),
    "a spell whose cards can be split": (
        "yes yes",
        hall(
            "gain 1 sign",
            more="card sign\ndeck signs:\n  cards: 2 x sign\nspell opening:\n  needs: 2 x sign\n  end glory",
        ),
    ),
    "a clock": (
        "yes no",
        hall("play dial:\n  pass: end glory", more="clock dial:\n  segment 1:\n    require exactly(2)"),
    ),
    "a clock that cannot be passed": (
        "no yes",
        hall("play dial:\n  pass: end glory", more="clock dial:\n  segment 1:\n    require exactly(9)"),
    ),
    "a gift that only a later location asks for": (
        "yes no",
        hall(
            "if you are ann: take key\nreveal cell",
            more="location cell:\n  card A:\n    if bob has key: end glory\n  card B:\n    > Nothing.",
        ),
    ),
    "a counter with a billion values": (
        "yes no",
        hall("gain 1 n\nif n == 5: end glory", more="counter n:\n  range: 0..999999999"),
    ),
    "a long sum of one counter": (
        "yes no",
        hall(
            f"set n to {' + '.join('n' * 250)}\ngain 1 n\nif n == 9: end glory",
            more="counter n:\n  range: 0..9",
        ),
    ),
    "a product that can be overshot": (
        "yes yes",
        hall(
            "gain 1 a",
            "gain 1 b",
            "if a * b == 7: end glory",
            more="counter a:\n  range: 0..300\ncounter b:\n  range: 0..300",
        ),
    ),
    "ten things at once": (
        "yes no",
        hall(f"take {', '.join(TEN)}", "if count(group.items where gem in tags) == 10: end glory", more=GEMS),
    ),
    "a large purse": (
        "yes no",
        hall("gain 20 coin", 'may "Buy" for 35 coin: end glory', more="token coin:\n  copies: 40"),
    ),
    "the map is empty": ("yes yes", hall("cover hall", "end glory", IDLE)),
}


def proved(text, seconds=600):
    """Its proof, once every replay in it has passed as a `test` block."""
    proof = prove(compile_text(text).game(), seconds=seconds)
    answers = [proof.winnable, proof.softlock, proof.stops, *(claim.answer for claim in proof.claims)]
    answers += [answer for one in proof.seatings for answer in (one.winnable, one.softlock, one.doomed)]
    assert all(one.replay for one in (proof.winnable, proof.softlock, proof.stops) if one.verdict == "yes")
    for replay in {one.replay for one in (*answers, *proof.findings)} - {""}:
        assert compile_text(f"{text}\n{replay}").game().run_tests()[-1].failure == "", replay
    return proof


@pytest.mark.parametrize("case", CASES)
def test_the_verdicts_and_that_the_replays_pass(case):
    verdicts, text = CASES[case]
    proof = proved(text)
    assert f"{proof.winnable.verdict} {proof.softlock.verdict} {proof.stops.verdict}" == f"{verdicts} no"


@pytest.mark.parametrize("file", sorted((TESTS / "proofs").glob("*.qw")), ids=lambda file: file.stem)
def test_a_mission_gets_the_truth_of_its_first_line(file):
    text = file.read_text(encoding="utf-8")
    proof = proved(text)
    verdicts = (f"{name}={getattr(proof, name).verdict}" for name in ("winnable", "softlock", "stops"))
    assert f"# truth: {' '.join(verdicts)}" == text.partition("\n")[0]


def test_runs_that_differ_only_in_what_is_paid_are_not_taken_as_one():
    """In the first run the card gives back what it costs, so nobody can lose control."""
    text = hall("gain 2 * (run % 2) azrak", more="ending ruin:\n  result: loss")
    text = text.replace("  azrak: 9", "  azrak: 9\n  failure: end ruin")
    assert "ruin" not in prove(compile_text(text).game()).unreachable


@pytest.mark.parametrize(
    ("path", "party"),
    [(ROOT / "missions" / "tutorial", ("odile", "bram")), (TIDE_MILL, ("tobias", "maren"))],
    ids=["tutorial", "tide_mill"],
)
def test_an_example_is_sound(path, party):
    proof = prove(game_of(path), party, seconds=3600, reachability=False)
    assert (proof.is_sound, proof.findings, [one.party for one in proof.seatings]) == (True, (), [party])


def test_every_party_is_proved_in_every_seat_order():
    assert len(set(seatings_of(game_of(TIDE_MILL)))) == 4 * 3 + 4 * 3 * 2 + 4 * 3 * 2 * 1
    proof = proved(hall("if captain == ann: end glory\ncover hall", "cover hall"))
    wins = {one.party: one.winnable.verdict for one in proof.seatings}
    assert wins == {("ann", "bob"): "yes", ("bob", "ann"): "no"}
    assert [one.winnable.verdict for one in proof.parties] == [proof.winnable.verdict] == ["no"]


def test_what_a_writer_reads(tmp_path, monkeypatch, snapshot):
    monkeypatch.chdir(tmp_path)
    mill = "location mill:\n  card B: end glory\n  card C:\n    sealed unless told\n"
    text = hall("take key", "if not lit: reveal mill", 'may "Burn the ferry": set lit', more=mill)
    (tmp_path / "m.qw").write_text(
        text.replace("  map: hall", '  map: hall\n  always not lit "Nothing burns"')
    )
    result = run("prove", "m.qw")
    assert (result.exit_code, result.output) == (1, snapshot)
    run("compile", "m.qw", "-o", "m.json")
    assert "m.qw:" in run("prove", "m.json").output
    data = json.loads(run("prove", "m.json", "--format", "json").output)
    assert (data["winnable"], data["softlock"], data["unreachable"]) == ("yes", "yes", ["mill.C"])
    assert (data["stops"], data["idealisation"]) == ("no", IDEALISATION)
    assert [one["hosts"] for one in data["seatings"]] == [["ann", "bob"], ["bob", "ann"]]
    assert data["replays"].keys() == {"win", "softlock"}


def test_past_the_budget_it_is_unknown_and_no_success():
    result = run("prove", TIDE_MILL, "--budget", "0", "--format", "json")
    data = json.loads(result.output)
    assert (result.exit_code, data["winnable"], data["softlock"], data["unreachable"]) == (
        1,
        "unknown",
        "unknown",
        [],
    )
    assert "budget" in data["reasons"]["softlock"]
    assert "Soft-lock: unknown, since the budget" in run("prove", TIDE_MILL, "--budget", "0").output


@pytest.mark.parametrize(
    "arguments", [[TIDE_MILL, "--party", "maren"], [TIDE_MILL, "--budget", "nan"], ["long_year"]]
)
def test_a_wrong_call(arguments):
    assert run("prove", *arguments).exit_code == 2


def test_a_gift_that_is_not_made_before_moving_on_can_be_blamed():
    cell = """
ending ruin:
  result: loss
location cell:
  stay until false
  card A:
    if ann has key: end glory
  card B:
    may "Give in": end ruin
"""
    proof = proved(hall("take key\ncover hall with cell", more=cell))
    assert [one.code for one in proof.findings] == ["doomed"]


def test_the_else_of_an_offer_that_nobody_can_take_is_reached():
    offer = 'may "Pay" for key: set lit\nelse:\n  may "Beg": end glory'
    assert proved(hall(offer, "if lit: take key")).unreachable == ("key", 'hall.B "Pay"')


def test_what_only_starting_over_in_the_middle_of_a_card_leads_to_is_reached():
    cards = 'if group has map: take key\ntake map\nmay "Look": set told\nremove map', "end glory", IDLE
    assert proved(hall(*cards, more="item map:\n  kept: yes")).unreachable == ()


@pytest.mark.parametrize(
    "card",
    [
        "if not crowd: end glory",
        "sealed unless not crowd\nend glory",
        "set lit to count(agents) == 1\nif lit: end glory",
    ],
)
def test_a_win_that_takes_an_agent_who_has_lost_control_is_not_ruled_out(card):
    text = hall(card, "lose 3 azrak", IDLE, more="rule crowd:\n  require count(agents) > 1")
    proof = proved(text)
    assert (proof.winnable.verdict, proof.unreachable) == ("yes", ("key",))


def test_what_is_unreached_is_the_same_without_the_rest_of_the_proof():
    game = compile_text(hall("if lit: take key", "end glory", 'sealed unless told\nmay "Go": set lit')).game()
    assert unreached(game) == (prove(game).unreachable, ()) == (("key", "hall.D", 'hall.D "Go"'), ())
    assert unreached(game, seconds=0)[0] == ()


def test_a_place_at_which_the_run_ends_on_arrival_is_reached():
    text = (TESTS / "proofs" / "house_two_runs_skipped.qw").read_text(encoding="utf-8")
    assert proved(text).unreachable == ("pit.B",)


def test_a_fight_within_itself_is_not_called_unwinnable():
    """The first check runs to its end, and may be passed, once nobody is left to fight the others."""
    reaction = "  on check:\n    group_conflict:\n      life: 1\n      check wits 1\n"
    winnable = proved(hall("conflict wits 1:\n  pass: end glory") + reaction, seconds=4).winnable
    assert winnable.verdict == "yes" or (winnable.verdict == "unknown" and winnable.reason)
