"""The editor's help, held against whole projects: what a writer wrote is offered, and renaming is safe."""

import json
import random
import re

import pytest
from pygls.workspace import PositionCodec
from test_rechecking import edited

from questwright.compiler import Project, compile_project
from questwright.compiler.project import source_from
from questwright.compiler.rechecking import Rechecker
from questwright.dsl.diagnostics import Span
from questwright.editor import navigation
from questwright.editor.colouring import LEGEND, Colouring
from questwright.editor.completion import completions
from questwright.editor.hover import description
from questwright.editor.projects import Snapshot
from questwright.editor.tokens import LocalMeaning, Named, tokens_of
from support import EXAMPLES, RULE_FILES, TESTS, TIDE_MILL, short_name

URI = "untitled:story"
ONE_OF_EACH_SYSTEM = list({file.parent: file for file in RULE_FILES}.values())
SOUND = [
    *EXAMPLES,
    *ONE_OF_EACH_SYSTEM,
    *(TESTS / "rules" / "common" / name for name in ("dice.qw", "loops.qw")),
]
MILL = TIDE_MILL.read_text(encoding="utf-8")
SAMPLE = 16


def text_of(path):
    files = [*sorted(path.parent.glob("_*.qw")), path] if path in RULE_FILES else [path]
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def snapshot_of(text, rechecker=None):
    snapshot = Snapshot(URI, {URI: text}, rechecker or Rechecker(), PositionCodec())
    return snapshot, snapshot.source(URI)


def at_mark(text):
    """A snapshot of the text without its `‸`, and the cursor there."""
    before = text[: text.index("‸")].split("\n")
    snapshot, source = snapshot_of(text.replace("‸", ""))
    return snapshot, Span(source, len(before), len(before[-1]) + 1, 0)


def all_tokens(checked):
    return [token for line in checked.all_statements() for token in tokens_of(checked, line)]


def some(things):
    return random.Random(1).sample(things, min(len(things), SAMPLE))


def renamed(snapshot, source, token, new):
    lines = list(source.lines)
    for edit in reversed(navigation.renaming(snapshot, token, new)[URI]):
        at, end = snapshot.cursor(source, edit.range.start), snapshot.cursor(source, edit.range.end)
        lines[at.line - 1] = lines[at.line - 1][: at.column - 1] + new + lines[at.line - 1][end.column - 1 :]
    return "\n".join(lines)


@pytest.mark.parametrize("path", SOUND, ids=short_name)
def test_the_word_that_was_written_is_among_those_offered(path):
    snapshot, _ = snapshot_of(text_of(path))
    words = [one for one in all_tokens(snapshot.checked) if one.meaning and one.role != "definition"]
    missed = []
    for token in some(words):
        place = snapshot.checked.in_file(token.span)
        if token.text not in [
            word for item in completions(snapshot, place) for word in re.split("[ .]", item.label)
        ]:
            missed.append((token.text, place.source.lines[place.line - 1]))
    assert missed == []


@pytest.mark.parametrize("path", SOUND, ids=short_name)
def test_renaming_changes_the_name_in_the_bundle_and_nothing_else(path):
    snapshot, source = snapshot_of(text_of(path))
    before = json.dumps(compile_project(Project((source,))).bundle)
    names = [one for one in all_tokens(snapshot.checked) if isinstance(one.meaning, Named | LocalMeaning)]
    done = 0
    for token in some([one for one in names if one.role == "definition"]):
        try:
            text = renamed(snapshot, source, token, "zzyzx")
        except navigation.RenameError as error:
            assert "only playing it would tell" in str(error)
            continue
        compilation = compile_project(Project((source_from(source.name, text),)))
        assert json.dumps(compilation.bundle).replace("zzyzx", json.dumps(token.text)[1:-1]) == before
        # What is in a test's moves is in the bundle only as text.
        moves = re.findall(r"(?m)^ +(?:expect illegal )?\w+: [^\"#\n]*", text.partition("\ntest ")[2])
        if isinstance(token.meaning, Named) and "." not in token.meaning.key[1]:
            assert not any(re.search(rf"(?<!: )\b{token.text}\b", move) for move in moves)
        done += 1
    assert done


@pytest.mark.parametrize("path", [TIDE_MILL, *sorted((TESTS / "diagnostics").glob("*.qw"))], ids=short_name)
def test_every_request_is_answered_whatever_has_been_typed(path):
    rng, text, rechecker, colouring = random.Random(path.name), text_of(path), Rechecker(), Colouring()
    for _ in range(12):
        text = edited(text, rng)
        snapshot, source = snapshot_of(text, rechecker)
        data = colouring.tokens(snapshot, source).data
        assert data == Colouring().tokens(snapshot, source).data
        tokens = list(zip(*[iter(data)] * 5, strict=True))
        assert all(two[0] or two[1] >= one[2] > 0 for one, two in zip(tokens, tokens[1:], strict=False))  # noqa: RUF007
        for entry in navigation.outline(snapshot, source):
            assert entry.name and entry.range.start <= entry.selection_range.start
            assert entry.selection_range.end <= entry.range.end
        line = rng.randint(1, len(source.lines))
        cursor = Span(source, line, rng.randint(1, len(source.lines[line - 1]) + 1), 0)
        assert all(item.label for item in completions(snapshot, cursor))
        if token := navigation.token_at(snapshot.checked, cursor):
            assert description(snapshot.checked, token)


CARD = MILL.replace("    > He will not meet your eye.\n", "    {}\n")


@pytest.mark.parametrize(
    ("text", "offered", "not_offered"),
    [
        (MILL + "‸", "item location table", "take kind"),
        (MILL + "table ‸", "item card host", "test"),
        (MILL + "item new:\n  kind: ‸", "object lasting", "take"),
        (MILL + "item new:\n  kind: lasting\n  ‸", "copies take", "kind hosts"),
        (MILL + "item new:\n  kept: ‸", "yes no", "take"),
        (MILL + "host new:\n  attributes: might 2, ‸", "cunning", "maren"),
        (MILL + "routine new(who):\n  if w‸:\n    > So.", "who alarm", "take"),
        (MILL + "  ‸", "expect given tobias chance", "take finn"),
        (MILL + "  maren: ‸", "go boost", "take"),
        (MILL + "  maren: go ‸", "quay", "take"),
        (MILL.replace("clue: letter", "clue: quay.‸"), "B C", "letter quay.B"),
        (MILL.replace("    else:\n      > Locked", "    ‸\n      > Locked"), "else elif take", ""),
        *[
            (CARD.replace("{}", line), offered, not_offered)
            for line, offered, not_offered in [
                ("‸", "take check if sealed", "else bonus hosts item"),
                ("ta‸", "take", "mill_key"),
                ("take ‸", "mill_key letter", "quay alarm take"),
                ("take letter, m‸", "mill_key", "mill"),
                ("reveal ‸", "mill", "mill_key"),
                ("check ‸", "might", "maren"),
                ("set ‸", "sluice_open alarm", "letter"),
                ("set alarm ‸", "to", "letter"),
                ("remove ‸", "letter this you", "quay"),
                ('may "Pay" ‸', "for shared", "letter"),
                ("if group has ‸", "letter", "quay"),
                ("if you are ‸", "maren captain", "quay alarm"),
                ("if ‸", "alarm you vortex count", "total won take"),
                ("if max(1, al‸", "alarm", "take"),
                ("if maren.‸", "azrak present", "quay"),
                ("if group ‸", "has", "take"),
                ("if count(you.items where ‸) > 0:", "tags", "take"),
                ("> It stands at {‸", "alarm", "take"),
                ('may "Pay {al‸', "alarm", "take"),
                ("check might 3:\n      ‸", "fail pass", "take"),
                ("check might 3:\n      fail: ‸", "take", "fail"),
            ]
        ],
    ],
    ids=lambda value: re.search(r".*‸", value)[0].strip() if "‸" in value else "",
)
def test_completion_knows_what_fits(text, offered, not_offered):
    labels = {item.label.split()[0] for item in completions(*at_mark(text))}
    assert (set(offered.split()) - labels, set(not_offered.split()) & labels) == (set(), set())


@pytest.mark.parametrize("line", ["> He ta‸", "# ta‸", 'may "ta‸', 'may "ta‸":', "take letter  # and ‸"])
def test_nothing_is_offered_in_a_writers_own_words(line):
    assert completions(*at_mark(CARD.replace("{}", line))) == []


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("item let‸ter", "mill_key", "already an item called"),
        ("item let‸ter", "not", "cannot be a name"),
        ("item let‸ter", "two words", "cannot be a name"),
        ("counter al‸arm", "vortex", "already means something else"),
        ("counter al‸arm", "azrak", "already means something else"),
        ('card ‸B "The dog"', "E", "only playing it would tell"),
        ("flag sluice‸_open", "shut", "cannot be read"),
        ("lose 2 az‸rak", "power", "Only a name that this project declares"),
        ("ta‸ke storm", "grab", "Only a name that this project declares"),
    ],
)
def test_a_rename_that_could_change_the_meaning_is_refused(old, new, reason):
    unread = 'table item "gone.csv"\n' * (reason == "cannot be read")
    snapshot, cursor = at_mark(unread + MILL.replace(old.replace("‸", ""), old))
    with pytest.raises(navigation.RenameError, match=reason):
        navigation.renaming(
            snapshot, navigation.check_renameable(navigation.token_at(snapshot.checked, cursor)), new
        )


def test_renaming_tells_a_name_from_words_locals_and_prose_that_are_spelt_alike():
    text = """counter ‸set:
  range: 0..3
routine one:
  > A set of {set}.  # set
  set set to set + 1
routine two(set):
  > {set}
  if $ set
"""
    snapshot, cursor = at_mark(text)
    result = renamed(snapshot, cursor.source, navigation.token_at(snapshot.checked, cursor), "tally")
    assert result == text.replace("‸set", "tally").replace("of {set}", "of {tally}").replace(
        "set set to set", "set tally to tally"
    )


def test_a_writers_text_stays_text_in_a_hover():
    snapshot, cursor = at_mark("item k‸ey:\n  > ![x](http://example.org/x.png) <b>and</b> **bold**\n")
    shown = description(snapshot.checked, navigation.token_at(snapshot.checked, cursor))
    assert shown.endswith(r"!\[x\](http\://example.org/x.png) \<b\>and\</b\> **bold**")


def test_the_odds_on_hover_are_those_of_the_situations_that_offer_the_check():
    """The card has just made it 4, and the lens may have been found. Fate is -1, 0 or +1."""
    snapshot, cursor = at_mark(
        "mission m:\n  hosts: ida, jon\n  attributes: wit\n  fate: luck\n  map: pier\n"
        "deck luck:\n  cards: -1, 0, +1\ncounter tide:\n  range: 0..2\n"
        "host ida:\n  azrak: 5\n  attributes: wit 3\nhost jon:\n  azrak: 5\n  attributes: wit 1\n"
        'item lens "Lens":\n  on check: bonus 1\nlocation pier:\n  card C: take lens\n'
        "  card B:\n    gain 2 tide\n    if you are ida: che‸ck wit 2 + tide\n"
    )
    shown = " ".join(description(snapshot.checked, navigation.token_at(snapshot.checked, cursor)).split())
    assert all(part in shown for part in ("| ida | 33%–67% |", "| jon | never |", "It depends on Lens."))


@pytest.mark.parametrize("line", ['ma‸y "', "d‸o toss", "i‸f 1d6"])
def test_what_dice_come_to_on_hover(line):
    text = (TESTS / "rules" / "missions" / "_cast.qw").read_text("utf-8") + (
        'counter coins "Coins" 0..1\nlocation hall:\n  card B:\n    may "Toss?":\n      do toss\n'
        "routine toss:\n  if 1d6 > 4: gain 1 coins\n"
    )
    snapshot, cursor = at_mark(text.replace(line.replace("‸", ""), line))
    shown = " ".join(description(snapshot.checked, navigation.token_at(snapshot.checked, cursor)).split())
    assert all(part in shown for part in ("| Coins +1 | 33.3% | 0.0% to 33.3%", "It depends on Coins."))


def test_the_colours_of_a_mission(snapshot):
    text = MILL[: MILL.index("location mill")] + MILL[MILL.index('test "Boosting') :]
    view, source = snapshot_of(text)
    data, lines, line, start = Colouring().tokens(view, source).data, [[] for _ in source.lines], 0, 0
    for down, right, length, type, _ in zip(*[iter(data)] * 5, strict=True):
        line, start = line + down, right if down else start + right
        lines[line].append(f"{LEGEND.token_types[type]}[{source.lines[line][start : start + length][:20]}]")
    assert "\n".join(" ".join(line) for line in lines if line) == snapshot
