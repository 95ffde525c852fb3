"""The language server, as a process of its own and through a real client."""

import asyncio
import sys
import unicodedata

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from questwright.runtime.language import VOCABULARY
from support import TIDE_MILL

pytestmark = pytest.mark.asyncio(loop_scope="module")

MILL = TIDE_MILL.read_text(encoding="utf-8")
SERVER = ClientServerConfig(server_command=[sys.executable, "-m", "questwright.cli", "lsp"])
ENCODINGS = {"visual_studio_code": "utf-16-le", "neovim": "utf-8"}  # each editor's first choice


@pytest_lsp.fixture(config=SERVER, params=ENCODINGS, scope="module", loop_scope="module")
async def client(request, lsp_client: LanguageClient, tmp_path_factory):
    lsp_client.encoding = ENCODINGS[request.param]
    lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
    lsp_client.workspace = tmp_path_factory.mktemp("workspace")
    await lsp_client.initialize_session(
        types.InitializeParams(
            client_capabilities(request.param),
            root_uri=lsp_client.workspace.as_uri(),
            initialization_options={"prove": False},
        )
    )
    yield
    await lsp_client.shutdown_session()


class Document:
    """An open file. `await` on `open` and `type` ends when its diagnostics have come."""

    def __init__(self, client, uri):
        self.client, self.uri, self.text, self.version = client, str(uri), "", 0
        self.id = types.TextDocumentIdentifier(self.uri)

    async def open(self, text):
        self.text = text
        self.client.diagnostics.pop(self.uri, None)
        item = types.TextDocumentItem(self.uri, "questwright", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await arrival(self.client, self.uri)
        return self

    async def type(self, text):
        self.text, self.version = text, self.version + 1
        self.client.diagnostics.pop(self.uri, None)
        name = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
        await arrival(self.client, self.uri)

    @property
    def problems(self):
        return [(one.code, self.under(one.range)) for one in self.client.diagnostics[self.uri]]

    def at(self, marked):
        """The position of the `‸` in a stretch of the text."""
        before = self.text[: self.text.index(marked.replace("‸", "")) + marked.index("‸")].split("\n")
        width = len("a".encode(self.client.encoding))
        return types.Position(len(before) - 1, len(before[-1].encode(self.client.encoding)) // width)

    def offset(self, position):
        lines, encoding = self.text.split("\n"), self.client.encoding
        start = lines[position.line].encode(encoding)[: position.character * len("a".encode(encoding))]
        return sum(len(line) + 1 for line in lines[: position.line]) + len(start.decode(encoding))

    def under(self, range):
        return self.text[self.offset(range.start) : self.offset(range.end)]

    def edited(self, edits):
        text = self.text
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            text = text[: self.offset(edit.range.start)] + edit.new_text + text[self.offset(edit.range.end) :]
        return text

    async def hover(self, marked):
        hover = await self.client.text_document_hover_async(types.HoverParams(self.id, self.at(marked)))
        return hover and hover.contents.value

    async def complete(self, marked):
        params = types.CompletionParams(self.id, self.at(marked))
        return {item.label: item for item in (await self.client.text_document_completion_async(params)).items}

    async def definitions(self, marked):
        return await self.client.text_document_definition_async(
            types.DefinitionParams(self.id, self.at(marked))
        )

    async def rename(self, marked, name):
        params = types.RenameParams(self.id, self.at(marked), name)
        return (await self.client.text_document_rename_async(params)).changes

    async def fixes(self):
        everywhere = types.Range(types.Position(0, 0), types.Position(self.text.count("\n"), 0))
        params = types.CodeActionParams(self.id, everywhere, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)


async def arrival(client, uri):
    async with asyncio.timeout(60):
        while uri not in client.diagnostics:
            await asyncio.sleep(0.002)


async def opened(client, path, text):
    return await Document(client, path.as_uri()).open(text)


def project(folder, **files):
    (folder / "questwright.yaml").write_text("title: A project\n")
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text, encoding="utf-8")


async def test_diagnostics_follow_unsaved_text_across_files(client, tmp_path):
    head, _, tail = MILL.partition("location quay")
    project(tmp_path, cast_qw=head, places_qw=f"location quay{tail}")
    places, cast = (tmp_path / "places.qw").as_uri(), await opened(client, tmp_path / "cast.qw", head)
    assert (cast.problems, places in client.diagnostics) == ([], False)
    await cast.type(head.replace("item storm", "item squall"))
    assert cast.problems == [("never-given", "squall")]
    assert [one.code for one in client.diagnostics.pop(places)] == ["unknown-name"]
    client.text_document_did_close(types.DidCloseTextDocumentParams(cast.id))
    await arrival(client, places)
    assert not client.diagnostics[places]


async def test_a_table_that_changes_on_disk_is_checked_again(client, tmp_path):
    project(tmp_path, cards_csv="name,quantity\nember,2\n")
    main = await opened(
        client, tmp_path / "new.qw", 'deck pouch:\n  cards: from "cards.csv"\n  reshuffle: ember\n'
    )
    table = (tmp_path / "cards.csv").as_uri()
    (place,) = await main.definitions("reshuffle: em‸ber")
    assert (main.problems, place.uri, str(place.range)) == ([], table, "1:0-1:5")
    assert {uri: len(edits) for uri, edits in (await main.rename("e‸mber", "coal")).items()} == {
        main.uri: 1,
        table: 1,
    }
    (tmp_path / "cards.csv").write_text("name,quantity\nember,two\n")
    change = types.FileEvent(table, types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    await arrival(client, table)
    assert client.diagnostics[table][0].message.startswith(
        "row 2, column B (quantity): a quantity is a whole"
    )


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
async def test_positions_after_emoji_and_accents(client, tmp_path, form, newline):
    def stored(text):
        return unicodedata.normalize(form, text).replace("\n", newline)

    text = """counter épée "🗡️ Épée":
  range: 0..3
ending fin:
  result: win
  > 👩‍👩‍👧 Déjà\u2028vu, 𝔘 {épée} 😀{épéé}.
routine côté:
  may "🎲 Été {épée}" for 1 épée: end fin  # 🎲 é
"""
    file = await opened(client, tmp_path / "é 😀.qw", stored(text))
    assert file.problems == [("unknown-name", stored("épéé")), ("unused", stored("côté"))]
    (fix,) = await file.fixes()
    assert unicodedata.normalize(form, file.edited(fix.edit.changes[file.uri])) == stored(
        text.replace("épéé", "épée")
    )
    assert "counter épée" in await file.hover(stored("for 1 é‸pée"))
    assert await file.hover(stored("😀‸{")) is None
    (place,) = await file.definitions(stored("𝔘 {‸épée"))
    assert (place.range.start.line, file.under(place.range)) == (0, stored("épée"))
    offer = (await file.complete(stored("😀{épé‸é")))["épée"]
    assert file.under(offer.text_edit.range) == stored("épé")
    changes = await file.rename(stored("Été {épée‸}"), "lame")
    assert file.edited(changes[file.uri]) == stored(text.replace("épée", "lame"))
    data = (await client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(file.id))).data
    line, start, words = 0, 0, []
    for down, right, length in zip(data[::5], data[1::5], data[2::5], strict=True):
        line, start = line + down, right if down else start + right
        words.append(
            file.under(types.Range(types.Position(line, start), types.Position(line, start + length)))
        )
    last = ["may", '"🎲 Été ', "épée", '"', "for", "1", "épée", "end", "fin", "# 🎲 é"]
    assert words[-len(last) :] == [stored(word) for word in last]


async def test_hover_gives_help_text_and_odds(client, tmp_path):
    file = await opened(client, tmp_path / "mill.qw", MILL)
    expected = {
        "ta‸ke storm": VOCABULARY.instructions["take"].help,
        "re‸shuffle:": VOCABULARY.members[VOCABULARY.declarations["deck"]]["reshuffle"].help,
        "expect vor‸tex": VOCABULARY.meanings[""]["vortex"][0].help,
        "maren: sup‸port": "support N",
        "take mill_key, let‸ter": 'Dated 3 March **1871**: "The year will open',
        "card ‸A:": "below a **notice board**. A **gate** closes the causeway.",
        "hosts: ma‸ren": "  attributes: cunning 3, rhetoric 1, might 2",
        # Rhetoric 2 needs +2 from the six fate cards; with a boost of 1, also +1; with 2, also the two 0.
        "che‸ck rhetoric 4": "| tobias |     17% |     33% |     67% |",
    }
    for mark, text in expected.items():
        assert text in await file.hover(mark)


async def test_a_half_typed_declaration_leaves_help_on_elsewhere(client, tmp_path):
    file = await opened(client, tmp_path / "mill.qw", MILL)
    odds = await file.hover("che‸ck rhetoric 4")
    await file.type(MILL.replace("flag sluice_open", 'item lantern "A lan\n  kind:\nflag sluice_open'))
    assert [code for code, _ in file.problems] == ["syntax"]
    assert (await file.hover("che‸ck rhetoric 4")).replace(" Lines with errors are left out.", "") == odds
    assert {"mill_key", "letter"} <= (await file.complete("take ‸storm")).keys()
    assert file.under((await file.definitions("set slui‸ce_open"))[0].range) == "sluice_open"
    outline = await client.text_document_document_symbol_async(types.DocumentSymbolParams(file.id))
    entries = {entry.name: [child.name for child in entry.children or ()] for entry in outline}
    assert (entries["lantern"], entries["quay"], entries["maren"]) == ([], ["A", "B", "C", "D"], ["ferryman"])


async def test_references_and_renaming_reach_other_files_and_the_moves_of_tests(client, tmp_path):
    story, _, tests = MILL.partition("\ntest ")
    project(tmp_path, story_qw=story, tests_qw=f"test {tests}")
    file, other = (
        await opened(client, tmp_path / "story.qw", story),
        Document(client, (tmp_path / "tests.qw").as_uri()),
    )
    other.text = f"test {tests}"
    params = types.ReferenceParams(types.ReferenceContext(False), file.id, file.at("location qu‸ay"))
    assert [one.uri for one in await client.text_document_references_async(params)] == [
        file.uri,
        *[other.uri] * 2,
    ]
    changes = await file.rename("map: qu‸ay", "pier")
    assert other.edited(changes[other.uri]) == other.text.replace("go quay", "go pier")
    assert "You were on the quay that night" in file.edited(changes[file.uri])
    with pytest.raises(JsonRpcException, match="already a location called `mill`"):
        await file.rename("map: qu‸ay", "mill")
    found = await client.workspace_symbol_async(types.WorkspaceSymbolParams("SLUICE"))
    assert ("sluice_open", file.uri) in [(one.name, one.location.uri) for one in found]


async def test_files_without_a_manifest_are_one_project_if_they_use_each_others_names(client):
    story, _, tests = MILL.partition("\ntest ")
    texts = {"mill/a.qw": story, "mill/b.qw": f"test {tests}", "loose/a.qw": MILL, "loose/b.qw": MILL}
    for name, text in texts.items():
        (client.workspace / name).parent.mkdir(exist_ok=True)
        (client.workspace / name).write_text(text, encoding="utf-8")
    for folder, changed in (("mill", ["a.qw", "b.qw"]), ("loose", ["a.qw"])):
        file = await opened(client, client.workspace / folder / "a.qw", texts[f"{folder}/a.qw"])
        changes = await file.rename("map: qu‸ay", "pier")
        assert (sorted(uri.rpartition("/")[2] for uri in changes), file.problems) == (changed, [])


async def test_a_name_that_the_ruleset_goes_by_is_not_renamed(client, tmp_path):
    text = "ruleset mine like time_units\nroutine end_of_run: next_run\nroutine other: do end_of_run\n"
    file = await opened(client, tmp_path / "rules.qw", text + 'counter hours "Hours" 0..9\n')
    assert await file.rename("counter ho‸urs", "bells")
    for marked, name in (("routine end_‸of_run", "dawn"), ("counter ho‸urs", "time")):
        with pytest.raises(JsonRpcException, match="change the rules"):
            await file.rename(marked, name)


async def test_renaming_reaches_a_cell_with_quotes_in_it(client, tmp_path):
    source = 'counter alarm:\n  range: 0..3\ntable item "t.csv"\n'
    project(tmp_path, main_qw=source)
    table = Document(client, (tmp_path / "t.csv").as_uri())
    table.text = 'name,text,instructions\nlamp,"Say ""stop"" at {alarm}","> ""Ha"" {alarm}"\n'
    (tmp_path / "t.csv").write_text(table.text)
    changes = await (await opened(client, tmp_path / "main.qw", source)).rename("al‸arm", "noise")
    assert table.edited(changes[table.uri]) == table.text.replace("alarm", "noise")


async def test_quick_fixes_and_formatting_in_a_text_that_is_no_file_yet(client):
    text = (
        MILL.replace("take storm", "tkae storm")
        .replace("reveal mill", "reveal mil")
        .replace("card A:", "card A")
    )
    file = await Document(client, "untitled:Untitled-1").open(text)
    fixes = await file.fixes()
    assert [fix.title for fix in fixes] == [
        "End it with `:`",
        "Change to `mill`",
        "End it with `:`",
        "Change to `take`",
    ]
    assert file.edited([edit for fix in fixes for edit in fix.edit.changes[file.uri]]) == MILL
    params = types.DocumentFormattingParams(file.id, types.FormattingOptions(4, True))
    assert not await client.text_document_formatting_async(params)
    await file.type("flag   a\nroutine b :\n\t> 😀  é")
    assert (
        file.edited(await client.text_document_formatting_async(params)) == "flag a\nroutine b:\n  > 😀  é\n"
    )


async def test_a_standard_rule_leads_to_its_source(client, tmp_path):
    file = await opened(client, tmp_path / "a.qw", "clock dawn:\n  segment 1:\n    require exactly(2)\n")
    (place,) = await file.definitions("exa‸ctly")
    assert place.uri.endswith("/compiler/library/clocks.qw")
    assert "From the standard library" in await file.hover("exa‸ctly")
