"""Proofs in the language server, through a real client."""

import asyncio
import json
import re
import sys

import psutil
import pytest
import pytest_asyncio
from lsprotocol import types
from mishaps import Workers, is_running
from pytest_lsp import client_capabilities, make_test_lsp_client
from test_editor import opened, project

from questwright.compiler import compile_text
from support import TESTS, run

pytestmark = pytest.mark.asyncio(loop_scope="module")

FAULTS = (TESTS / "background" / "faults.qw").read_text(encoding="utf-8")
MARKS = [
    ("play-stops", "> There are *{4 / oars}* to an oar."),
    ("softlock", 'may "Burn it": set burnt'),
    ("false-claim", 'always not burnt "Nothing burns"'),
    ("false-claim", "possibly told"),
    ("never-reached", 'may "Ask": set told'),
    ("never-reached", 'may "Ask": clear told'),
]
SERVE = "from questwright.cli.main import main; main(['lsp'])"


async def session(environment, program=SERVE, **options):
    client = make_test_lsp_client()
    client.encoding = "utf-16-le"
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
    await client.start_io(sys.executable, "-c", program, env=environment)
    capabilities = client_capabilities("visual_studio_code")
    await client.initialize_session(types.InitializeParams(capabilities, initialization_options=options))
    return client


async def end(client):
    await client.shutdown_session()
    await client.stop()


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    return Workers(tmp_path_factory.mktemp("workers"))


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(workers):
    client = await session(workers.environment | {"QUESTWRIGHT_CACHE": str(workers.folder / "cache")})
    yield client
    await end(client)


@pytest_asyncio.fixture(loop_scope="module")
async def open_file(server, tmp_path):
    documents = []

    async def open_one(text, name="m.qw"):
        documents.append(await opened(server, tmp_path / name, text))
        return documents[-1]

    yield open_one
    for document in documents:
        server.text_document_did_close(types.DidCloseTextDocumentParams(document.id))


async def until(condition):
    async with asyncio.timeout(30):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


def marks(document):
    return [one for one in document.problems if one[0] not in ("unused", "never-given")]


def message(document, code):
    return next((one.message for one in document.client.diagnostics[document.uri] if one.code == code), None)


async def test_faults_are_marked_and_follow_an_edit_to_prose_with_no_new_proof(open_file, workers):
    document = await open_file(FAULTS)
    await until(lambda: marks(document) == MARKS)
    begun = workers.that_have("begun")
    await document.type("# 🌊\n\n" + FAULTS.replace("Fog lies", "Fog\n    > lies").replace("Ask", "Plead"))
    assert marks(document) == []
    await until(lambda: marks(document))
    assert marks(document) == [(code, line.replace("Ask", "Plead")) for code, line in MARKS]
    assert message(document, "never-reached").startswith('the option "Plead" is never open')
    assert workers.that_have("begun") == begun


async def test_a_gamebook_is_proved_too(open_file):
    text = (TESTS / "stories" / "spent_fare.qw").read_text(encoding="utf-8")
    document = await open_file(text)
    await until(lambda: ("softlock", 'option "Buy a drink" for 1 coins: go quay') in marks(document))
    await document.type(text.replace("coins > 3", "coins < 3") + "scene aside: end lost\n")
    await until(lambda: [code for code, _ in marks(document)] == ["doomed"])


async def test_a_mended_fault_loses_its_mark_and_saving_takes_none_away(open_file):
    document = await open_file(FAULTS)
    await until(lambda: marks(document) == MARKS)
    await document.type(FAULTS)
    assert marks(document) == MARKS
    await document.type(FAULTS.replace("if not burnt: end home", "end home"))
    await until(lambda: marks(document) == [MARKS[0], *MARKS[2:]])


async def test_each_replay_can_be_pasted_once_as_a_test_that_passes(open_file):
    document = await open_file(FAULTS.rstrip())
    for left in (3, 2, 1):
        await until(lambda: marks(document) == MARKS)
        actions = await document.fixes()
        assert len(actions) == left
        await document.type(document.edited(actions[0].edit.changes[document.uri]))
    assert [one.failure for one in compile_text(document.text).game().run_tests()] == ["", "", ""]


async def test_prove_uses_the_editors_work(open_file, workers, tmp_path, monkeypatch):
    head, _, tail = FAULTS.replace("flag burnt", 'table flag "flags.csv"').partition("location quay")
    tail = f"location quay{tail}    if told: take pole\n"
    project(tmp_path, a_qw=f'{head}table item "things.csv"\n', b_qw=tail, flags_csv="name\nburnt\n")
    (tmp_path / "things.csv").write_text("name,title\npole,A pole\n")
    document, table = await open_file(tail, "b.qw"), (tmp_path / "things.csv").as_uri()
    (mark,) = await until(lambda: document.client.diagnostics.get(table))
    assert (mark.code, mark.range.start.line, marks(document)) == (
        "never-reached",
        1,
        [*MARKS[:2], *MARKS[4:]],
    )
    monkeypatch.setenv("QUESTWRIGHT_CACHE", str(workers.folder / "cache"))
    assert json.loads(run("prove", tmp_path, "--budget", 0, "--format", "json").output)["softlock"] == "yes"


@pytest.mark.parametrize(("name", "code"), [("burnt_bridge", "doomed"), ("past_the_last_run", "unwinnable")])
async def test_the_other_faults_are_marked_where_prove_shows_them(open_file, name, code):
    path = TESTS / "proofs" / f"{name}.qw"
    document = await open_file(path.read_text(encoding="utf-8"))
    await until(lambda: message(document, code))
    (told,) = [
        one
        for one in json.loads(run("prove", path, "--format", "json").output)["diagnostics"]
        if one["code"] == code
    ]
    assert (code, document.text.split("\n")[told["line"] - 1].strip()) in marks(document)


async def test_a_proof_outlasts_prose_but_not_new_rules_and_holds_nothing_up(open_file, server, workers):
    before = len(workers.that_have("struck"))
    document = await open_file(f"{FAULTS}flag mishap_hang\n")
    (worker,) = await until(lambda: workers.that_have("struck")[before:])
    assert "flag burnt" in await document.hover("set bu‸rnt")
    await document.type(f"# A comment\n{document.text}")
    await asyncio.sleep(0.6)
    assert (is_running(worker), len(workers.that_have("struck"))) == (True, before + 1)
    await document.type(FAULTS)
    await until(lambda: not is_running(worker) and marks(document) == MARKS)


async def test_progress_is_shown_and_what_is_cancelled_is_unknown(open_file, server, workers):
    server.progress_reports.clear()
    before = len(workers.that_have("struck"))
    document = await open_file(f"{FAULTS}flag mishap_hang\n")
    await until(lambda: workers.that_have("struck")[before:] and any(server.progress_reports.values()))
    *_, (token, reports) = server.progress_reports.items()
    await until(lambda: reports)
    server.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    await until(lambda: message(document, "unknown") and reports[-1].kind == "end")
    assert re.match(
        "The proof could not tell whether players .*\nIt stopped because it was cancelled",
        message(document, "unknown"),
    )
    assert (reports[0].title, server.diagnostics[document.uri][-1].severity) == ("Proving", 3)


async def test_one_party_shows_a_soft_lock_before_all_are_proved_and_claims_no_more(open_file):
    third = "host cy:\n  azrak: 2\n  attributes: wits 1\n"
    text = FAULTS.replace("ann, bob", "ann, bob, cy").replace(
        "  card C:\n", "  card C:\n    if you are cy: set told\n"
    )
    document = await open_file(f"{text}{third}flag mishap_linger\n")
    assert (await until(lambda: message(document, "softlock"))).endswith("This is so for ann + bob.")
    assert not {MARKS[3], *MARKS[4:]} & set(marks(document))


async def test_without_the_extra_it_does_not_prove(tmp_path):
    client = await session(None, f"import sys; sys.modules['oxidd'] = None; {SERVE}")
    document = await opened(client, tmp_path / "m.qw", FAULTS)
    await asyncio.sleep(0.4)
    assert (marks(document), list(await document.fixes())) == ([], [])
    assert psutil.Process(client._server.pid).children() == []
    await end(client)


@pytest.mark.parametrize("ending", ["shutdown", "a closed pipe"])
async def test_it_ends_at_once_in_the_middle_of_a_proof_and_leaves_no_worker(workers, tmp_path, ending):
    log, before = tmp_path / "log", len(workers.that_have("struck"))
    client = await session(workers.environment, f"import sys; sys.stderr = open({str(log)!r}, 'w'); {SERVE}")
    await opened(client, tmp_path / "m.qw", f"{FAULTS}flag mishap_hang\n")
    await until(lambda: workers.that_have("struck")[before:] and any(client.progress_reports.values()))
    children = psutil.Process(client._server.pid).children()
    async with asyncio.timeout(10):
        if ending == "shutdown":
            await client.shutdown_session()
        client._server.stdin.close()
        assert (await client._server.wait(), log.read_text()) == (0, "")
    await until(lambda: not any(is_running(one.pid) for one in children))
    await client.stop()
