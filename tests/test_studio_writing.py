"""Writing in the studio, in Chromium. The tests share one window, and each begins with the same two files."""

import re

import psutil
import pytest
from accessibility import serious_faults
from browsers import page_in
from playwright.sync_api import expect
from studio_support import Studio, eventually

from questwright.compiler import compile_text
from support import TESTS

CAST, _, PLACES = (TESTS / "background" / "ferry.qw").read_text(encoding="utf-8").partition("\n\n")
CAST += "\n"
SOUND = "Can be won, cannot get stuck"
DOT = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>'


class Writer:
    def __init__(self, studio, folder, page):
        self.studio, self.folder, self.page = studio, folder, page
        self.type, self.find = page.keyboard.type, page.locator
        self.proof = page.locator("#proof")

    def run(self, code, given=None):
        """With the page's own modules at hand."""
        imports = "['writing/editor', 'documents', 'bus'].map((name) => import(`../../static/${name}.js`))"
        head = f"const [{{ view }}, documents, bus] = await Promise.all({imports});"
        return self.page.evaluate(f"async (given) => {{ {head} {code} }}", given)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, label, within="body"):
        self.find(within).get_by_role("button", name=label).first.click()

    def go(self, marked, file="places.qw"):
        """Puts the cursor at the `‸`."""
        before, _, after = marked.partition("‸")
        code = """bus.emit("reveal", { file: given.file, line: 1 });
            const start = view.state.doc.toString().indexOf(given.before + given.after);
            view.dispatch({ selection: { anchor: start + given.before.length } });"""
        self.run(code, {"file": file, "before": before, "after": after})

    def text(self, file="places.qw"):
        return self.run("return documents.textOf(given)", file)

    def selected(self):
        return self.run(
            "const { from, to } = view.state.selection.main; return view.state.sliceDoc(from, to)"
        )

    def begin_with(self, cast, places):
        code = """for (const [file, text] of Object.entries(given)) {
              documents.edit(file, text);
              bus.emit("replaced", { file });
            }
            await documents.saved();"""
        self.run(code, {"cast.qw": cast, "places.qw": places})
        self.go("‸")

    def paste(self, text):
        code = """const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", given);
            view.contentDOM.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));"""
        self.run(code, text)

    def drop(self, name, content):
        code = """const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([given.content], given.name));
            const { left: clientX, top } = view.coordsAtPos(view.state.selection.main.head);
            const details = { dataTransfer, clientX, clientY: top + 3, bubbles: true };
            view.contentDOM.dispatchEvent(new DragEvent("drop", details));"""
        self.run(code, {"name": name, "content": content})


@pytest.fixture(scope="module")
def window(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ferry")
    (folder / "cast.qw").write_text(CAST, encoding="utf-8")
    (folder / "places.qw").write_text(PLACES, encoding="utf-8-sig", newline="\r\n")
    with Studio(tmp_path_factory.mktemp("home"), folder) as studio, page_in(browser, 1280, 800) as page:
        page.route("**/static/panes/main.js", lambda route: route.fulfill(content_type="text/javascript"))
        page.goto(studio.url)
        page.wait_for_selector(".qw-keyword")
        yield Writer(studio, folder, page)
        page.close()


@pytest.fixture
def writer(window):
    window.press("Escape", "Escape")
    window.begin_with(CAST, PLACES)
    return window


def test_colours_and_spelling_fall_on_the_right_letters_after_an_emoji(writer):
    expect(writer.find(".cm-line", has_text="Buy one").locator(".qw-keyword")).to_have_text(["may", "take"])
    code = """const walker = document.createTreeWalker(view.contentDOM, NodeFilter.SHOW_TEXT), texts = [];
        while (walker.nextNode()) texts.push(walker.currentNode);
        return texts.filter((one) => one.parentElement.spellcheck).map((one) => one.data)"""
    prose = ["The Quay", "The booth 🎟️", "Café fog lies on the water.", "Buy one 🎟️🌊?", "The ferry"]
    assert [one.strip('"> ') for one in writer.run(code)] == prose
    expect(writer.find("#words")).to_have_text("14 words here, 21 in all")


@pytest.mark.parametrize("place", ["#mistakes", ".cm-tooltip", "the keyboard"])
def test_a_quick_fix_is_saved_in_the_files_own_form_and_can_be_undone(writer, place):
    writer.go("take tick‸et")
    writer.press("Backspace")
    expect(writer.find(".qw-mistake")).to_have_text("ticet")
    expect(writer.proof).to_have_text("1 mistake to mend")
    if place == "the keyboard":
        writer.press("ControlOrMeta+.")
    else:
        writer.press("F1" if place == ".cm-tooltip" else "Escape")
        writer.click("Change to ticket", place)
    expect(writer.find("#mistakes summary")).to_have_text("No mistakes")
    assert writer.run("return documents.saved()")
    assert (writer.folder / "places.qw").read_bytes() == PLACES.replace("\n", "\r\n").encode("utf-8-sig")
    writer.press("ControlOrMeta+z")
    expect(writer.find(".qw-mistake")).to_have_text("ticet")


def test_stress_is_shown(writer):
    writer.go("water.‸")
    writer.type(" *So **very** wet.*")
    expect(writer.find(".qw-italic")).to_have_text(["*So ", "**very**", " wet.*"])
    expect(writer.find(".qw-bold")).to_have_text("**very**")


def test_a_card_is_typed_with_help_for_its_shape_and_names(writer):
    writer.go("end home\n‸")
    writer.type("  card D:\n> Rain.\nMore rain.\n\ntake ti")
    expect(writer.find(".cm-completionLabel")).to_have_text(["ticket"])
    writer.find(".cm-completionLabel").click()
    assert writer.text() == f"{PLACES}  card D:\n    > Rain.\n    > More rain.\n    take ticket"


def test_paragraphs_that_are_pasted_into_prose_become_prose(writer):
    writer.go("water.‸")
    writer.paste(" One.\r\n\r\nTwo.\r\n")
    assert writer.text() == PLACES.replace("water.", "water. One.\n    >\n    > Two.")


@pytest.mark.parametrize(
    ("typed", "pasted", "result"),
    [
        ("\n", "flag a\n\nitem b:\n  > B.\n", "\nflag a\n\nitem b:\n  > B.\n"),
        ("", "  item b:\n    > B.", "\nitem b:\n  > B."),
        ("\n", "if a:\n  > A.\nset a", "\n    if a:\n      > A.\n    set a"),
        ("\n\n", "card E:\n        > E.\n      card F", "\n\n  card E:\n    > E.\n  card F"),
        ("\n\n\n", "x", "\n\nx"),
    ],
)
def test_pasted_code_keeps_its_shape_and_blank_lines_end_blocks(writer, typed, pasted, result):
    writer.begin_with(CAST, start := f"{PLACES}  card D:\n    take ticket")
    writer.press("ControlOrMeta+End")
    writer.type(typed)
    writer.paste(pasted)
    assert writer.text() == start + result


def test_a_card_at_the_margin_is_counted_among_the_warnings_and_moved_in(writer):
    writer.begin_with(CAST, f'{PLACES}card D "The well":\n  > Deep.\n')
    expect(writer.proof).to_have_text(f"{SOUND}. 1 warning")
    writer.click("Line it up", "#mistakes")
    assert writer.text() == f'{PLACES}  card D "The well":\n    > Deep.\n'


def test_a_name_is_explained_and_leads_to_its_definition_and_uses(writer):
    writer.find(".cm-line", has_text="Buy one").get_by_text("ticket").hover()
    expect(writer.find(".help")).to_contain_text("A ticket")
    writer.click("Go to it")
    expect(writer.find("#file-name")).to_have_text("cast.qw")
    assert writer.selected() == "ticket"
    writer.press("Shift+F12")
    expect(writer.find("#search li mark")).to_have_text(["ticket"] * 3)


def test_a_rename_is_done_undone_and_redone_in_all_files(writer):
    writer.go("take tick‸et")
    writer.press("F2")
    writer.page.get_by_label("New name").fill("home")
    writer.press("Enter")
    expect(writer.find("dialog .fault")).to_contain_text("already")
    writer.page.get_by_label("New name").fill("fährschein")
    writer.press("Enter")
    expect(writer.find("dialog")).to_have_count(0)
    renamed = [CAST.replace("item ticket", "item fährschein"), PLACES.replace("ticket", "fährschein")]
    for key, texts in (
        ("Shift", renamed),
        ("ControlOrMeta+z", [CAST, PLACES]),
        ("ControlOrMeta+Shift+Z", renamed),
    ):
        writer.press(key)
        assert [writer.text("cast.qw"), writer.text()] == texts


def test_search_and_replace_in_all_files(writer):
    writer.press("ControlOrMeta+Shift+F")
    writer.type("THE ")
    expect(writer.find("#search li mark")).to_have_text(["The ", "The ", "The ", "the ", "The "])
    writer.page.get_by_label("Replace with").fill("$& ")
    writer.click("Replace all")
    assert writer.text() == re.sub("[Tt]he ", "$& ", PLACES)
    writer.click("Undo", "#notices")
    assert [writer.text("cast.qw"), writer.text()] == [CAST, PLACES]
    writer.click("Close the search")


def test_tidying_leaves_the_cursor_at_its_word(writer):
    writer.begin_with(CAST, PLACES.replace("  ", "    ").replace("take", "take  "))
    writer.go("end ‸home")
    writer.press("Shift+Alt+F")
    eventually(lambda: writer.text() == PLACES)
    writer.press("Shift+End")
    assert writer.selected() == "home"


def test_a_dropped_picture_is_copied_once_and_named(writer):
    writer.go("item ‸ticket", "cast.qw")
    writer.drop("notes.docx", "words")
    expect(writer.find("#notices")).to_contain_text("“notes.docx” cannot be used")
    writer.drop("../Mein Bild (é).SVG", DOT)
    eventually(lambda: writer.text("cast.qw") == f'{CAST.rstrip()}:\n  picture: "art/Mein_Bild_é.svg"\n')
    writer.go("Café‸")
    # The news of a picture's arrival can come at any moment, and is no change to the text.
    writer.run("""window.news = setInterval(() => bus.emit("files"), 1)""")
    writer.drop("again.svg", DOT)
    expect(writer.find("dialog")).to_be_visible()
    writer.run("clearInterval(news)")
    writer.click("The panorama of location quay", "dialog")
    eventually(lambda: '"The Quay":\n  panorama: "art/Mein_Bild_é.svg"\n  card B' in writer.text())
    assert [one.read_text() for one in (writer.folder / "art").iterdir()] == [DOT]
    expect(writer.proof).to_have_text(SOUND)


def test_a_verdict_goes_with_the_first_key_and_a_fault_can_be_watched_and_kept(writer):
    expect(writer.proof).to_have_text(SOUND)
    code = """view.dispatch({ changes: { from: view.state.doc.length, insert: given } });
        bus.on("replay", (replay) => (window.replay = replay));
        return document.getElementById("proof").textContent"""
    assert writer.run(code, '  card D:\n    may "Burn it": set burnt\nflag burnt\n') == "Proving…"
    writer.begin_with(CAST, writer.text().replace("has ticket", "has ticket and not burnt"))
    expect(writer.proof).to_have_attribute("data-state", "faulty")
    expect(writer.find(".qw-mistake")).to_have_text('may "Burn it": set burnt')
    assert serious_faults(writer.page) == []
    writer.click("Watch it happen", "#status")
    replay = writer.page.evaluate("replay")
    assert (replay["file"], replay["line"]) == ("places.qw", 9)
    for said in ("is now a test", "is a test already"):
        writer.click("Keep as a test", "#status")
        expect(writer.find("#notices")).to_contain_text(said)
    whole = writer.text("cast.qw") + writer.text()
    assert [one.failure for one in compile_text(whole).game().run_tests()] == [""]


def test_while_the_language_server_hangs_or_is_dead_nothing_is_claimed(writer):
    expect(writer.proof).to_have_text(SOUND)
    children = psutil.Process(writer.studio.process.pid).children()
    (server,) = [one for one in children if "lsp" in one.cmdline()]
    server.suspend()
    writer.go("end home‸")
    writer.type("x")
    expect(writer.find("#mistakes summary")).to_have_text("Looking for mistakes…")
    expect(writer.proof).to_have_text("Checking…")
    writer.run("""window.said = []; bus.on("proof", ({ text }) => said.push(text))""")
    server.kill()
    expect(writer.find(".qw-mistake")).to_have_text("homex")
    assert writer.page.evaluate("said[0]") == "Unknown: the text is not being checked just now"
