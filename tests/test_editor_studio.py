"""What the language server tells an editor that knows Questwright, such as the studio's."""

import asyncio
import re

import pytest
from lsprotocol import types
from pygls.workspace import PositionCodec
from test_editor import Document
from test_editor_proofs import FAULTS, open_file, server, until, workers  # noqa: F401

from questwright.analysis.background.jobs import Limits
from questwright.compiler import compile_text
from questwright.compiler.rechecking import Rechecker
from questwright.dsl.diagnostics import Span
from questwright.editor.around import holders
from questwright.editor.doubts import retry_after, what_is_unknown
from questwright.editor.fixes import fix_for
from questwright.editor.keeping import _ADVICE, keeping
from questwright.editor.media import uses
from questwright.editor.projects import Snapshot
from questwright.editor.prose import stresses, word_counts
from support import TESTS

# ruff: noqa: F811

in_a_server = pytest.mark.asyncio(loop_scope="module")

SOUND = (TESTS / "background" / "ferry.qw").read_text(encoding="utf-8")
WELL = """\
location yard:
  card A: > Mud.
  card C "Well":
    > Deep.
    > Dark.
    if lit: > Deep.
    take oar
  card D:
    set lit

item oar:
  > Wet.

flag lit
"""
SHAPES = """\
item oar
item rope "Rope 🪢"  # a comment
item hook "Hook": > It is "sharp".
item net:  # another
    > Torn.
item cork "Cork":
  picture: "old.svg"  # the old one
location quay "Quay":
  card B: take oar, rope, hook, net, cork
  card C "Éa 🌊":
    check wits 2:
      pass: take oar

"""


def snapshot_of(folder, **texts):
    (folder / "questwright.yaml").touch()
    documents = {(folder / f"{name}.qw").as_uri(): text for name, text in texts.items()}
    return Snapshot(folder, documents, Rechecker(), PositionCodec())


def at_line(snapshot, number):
    return Span(snapshot.checked.project.sources[0], number, 1, 0)


def edited(text, *edits):
    document = Document(type("Client", (), {"encoding": "utf-16-le"}), "")
    document.text = text
    return document.edited(edits)


async def status(document):
    asked = {"textDocument": {"uri": document.uri}}
    return await document.client.protocol.send_request_async("questwright/status", asked)


async def status_once(document, is_reached):
    async with asyncio.timeout(30):
        while not is_reached(found := await status(document)):
            await asyncio.sleep(0.02)
    return found


async def verdict(document):
    return await status_once(
        document,
        lambda found: "The proof is still under way." not in found.details and found.state != "proving",
    )


@pytest.fixture(scope="module", autouse=True)
def _heeds_news(server):
    server.feature("questwright/statusChanged")(lambda params: None)


@in_a_server
async def test_a_verdict_is_never_of_an_earlier_text(open_file):
    document = await open_file(SOUND)
    assert (await verdict(document))[:2] == ("sound", "Can be won, cannot get stuck")
    await document.type(SOUND.replace("end home", "end hom"))
    assert (await status(document))[:2] == ("errors", "1 mistake to mend")
    await document.type(SOUND.replace("end home", "if false: end home"))
    assert "Can be won" not in (await status(document)).text
    assert (await verdict(document)).fault.diagnostic.code == "unwinnable"


@in_a_server
async def test_the_fault_that_is_named_comes_with_its_own_replay(open_file):
    found = await verdict(await open_file(FAULTS))
    assert found[:2] == ("faulty", "Play can stop: 4 cannot be divided by zero. 3 more faults")
    (test,) = compile_text(FAULTS + found.fault.diagnostic.data.replay).game().run_tests()
    assert (found.fault.diagnostic.code, test.failure) == ("play-stops", "")


@in_a_server
async def test_a_proof_that_is_cut_short_is_unknown(open_file, server, workers):
    server.progress_reports.clear()
    before = len(workers.that_have("struck"))
    document = await open_file(f"{SOUND}flag mishap_hang\n")
    await until(lambda: workers.that_have("struck")[before:] and any(server.progress_reports.values()))
    assert (await status(document)).state == "proving"
    server.window_work_done_progress_cancel(
        types.WorkDoneProgressCancelParams([*server.progress_reports][-1])
    )
    found = await verdict(document)
    assert (found.state, "cannot get stuck" in found.text) == ("unknown", False)
    assert any("It stopped because it was cancelled" in line for line in found.details)


@in_a_server
async def test_a_game_that_cannot_be_proved_is_not_called_sound(open_file):
    found = await verdict(await open_file("deck luck:\n  cards: 0, 1\n"))
    assert (found.state, "Not proved" in found.text) == ("nothing", True)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        (1, ["item"]),
        (9, ["location", "story card", "take"]),
        (11, ["location", "story card", "check"]),
        (13, []),
    ],
)
def test_what_holds_a_line(tmp_path, line, names):
    snapshot = snapshot_of(tmp_path, m=SHAPES)
    assert [one.word.key for one in holders(snapshot.checked, at_line(snapshot, line))] == names


def test_a_picture_is_named_in_a_block_of_any_shape(tmp_path, snapshot):
    text = SHAPES
    for line in (11, 9, 7, 4, 3, 2, 1):
        project = snapshot_of(tmp_path, m=text)
        text = edited(text, next(uses(project, at_line(project, line), "art/é.svg"))["edit"])
    assert text == snapshot


def test_stress_is_found_as_the_compiler_pairs_the_stars(tmp_path):
    text = "item oar:\n  > *One **two**\n  > three* 5 * 3 \\*four\\* *open\n  >\n  > shut*\n"
    (item,) = snapshot_of(tmp_path, m=text).checked.all_statements()
    found = [
        (style, at.source.lines[at.line - 1][at.column - 1 :][: at.length]) for style, at in stresses(item)
    ]
    assert found == [("bold", "**two**"), ("italic", "*One **two**"), ("italic", "three*")]


def test_only_what_players_read_is_counted(tmp_path):
    story = """\
# Not a comment.
item oar "An oar":
  picture: "not this.png"
  > It's well-worn—and {1 + 1} feet long. 日本語
"""
    counts = word_counts(
        snapshot_of(tmp_path, a=story, b=f'{SOUND}test "Nor a test":\n  party: ann, bob\n').checked
    )
    assert counts["a.qw"] == 2 + 6 + 3
    assert counts["b.qw"] == word_counts(snapshot_of(tmp_path, b=SOUND).checked)["b.qw"]


def test_a_test_is_kept_once_and_among_the_others(tmp_path):
    first, second = (f'test "{title}":\n  party: ann, bob\n' for title in ("First", "Second"))
    kept = keeping(snapshot_of(tmp_path, a=SOUND, b=first.rstrip()), second)
    both = edited(first.rstrip(), *kept["edits"])
    assert (kept["uri"], kept["line"], both) == (
        (tmp_path / "b.qw").as_uri(),
        6,
        f"{first}\n{_ADVICE}{second}",
    )
    assert keeping(snapshot_of(tmp_path, a=SOUND, b=both), second) == kept | {"edits": []}


@pytest.mark.parametrize(
    ("right", "slip"),
    [
        ("  card D:\n    set lit", "card D:\n  set lit"),
        ("    > Deep.", '    "Who goes there?" he asks.'),
        ("    > Deep.", "    “Hello,” she said."),
        ("  card D:", "card D:"),
        ("    > Deep.", "    The well is deep."),
        ("    > Deep.", "    Élan — it’s gone."),
        ("    > Deep.\n    > Dark.", "> Deep.\n> Dark."),
        ("    > Dark.", "      > Dark."),
        ("    take oar", "   take oar"),
        ("    take oar", "\ttake oar"),
        ("if lit: > Deep.", "if lit: The well is deep."),
        ("flag lit", "  flag lit"),
        ("item oar:\n  > Wet.", "    item oar:\n      > Wet."),
        ("item oar:\n  > Wet.", " item oar:\n  > Wet."),
    ],
)
def test_a_slip_in_the_shape_of_lines_has_a_quick_fix(tmp_path, right, slip):
    text = WELL.replace(right, slip, 1)
    snapshot = snapshot_of(tmp_path, a=text)
    fix = next(filter(None, (fix_for(snapshot, one) for one in snapshot.checked.diagnostics)))
    mended = edited(text, types.TextEdit(fix.range, fix.text))
    assert re.sub("> .*", ">", mended) == re.sub("> .*", ">", WELL)


def test_what_ran_out_is_offered_twice_over_while_the_computer_has_it():
    unknown = what_is_unknown(None, "the memory of 64 MB ran out")
    assert unknown.startswith("The proof could not tell whether it can be won or anything else.\nIt stopped")
    assert retry_after(unknown, Limits(5, 64)) == ("Prove again with 128 MB", Limits(5, 128))
    assert retry_after(unknown, Limits(5, 1e9)) is None
    assert retry_after("the budget of 5 s ran out", Limits(5, 64)).limits == Limits(10, 64)
