"""In the browser, nothing that is typed is lost: to another tab or program, a crash or a full disk."""

import psutil
import pytest
from chromium import browser  # noqa: F401
from playwright.sync_api import expect
from studio_support import Studio, eventually

TEXT = "# one\n# two\n# three\n"


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("home")) as studio:
        yield studio


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "a.qw").write_text(TEXT)
    return file


@pytest.fixture
def open_tab(browser, studio, file):  # noqa: F811
    """With neither the language server nor the panes, which would only cost time here."""
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.route("**/panes/main.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    context.route_web_socket("**/lsp", lambda socket: None)

    def open_tab():
        page = context.new_page()
        page.goto(studio.open(file.parent))
        page.wait_for_selector("#editor .cm-line")
        return page

    yield open_tab
    context.close()
    assert faults == []


def add(page, line, text):
    page.locator("#editor .cm-line").nth(line - 1).click()
    page.keyboard.press("End")
    page.keyboard.insert_text(text)


def shows(page, place, text):
    expect(page.locator(place)).to_contain_text(text)


def test_two_tabs_and_another_program_write_in_one_file(open_tab, file):
    first, second = open_tab(), open_tab()
    add(first, 1, " first")
    add(second, 2, " second")
    eventually(lambda: file.read_text() == "# one first\n# two second\n# three\n")
    file.write_bytes(b"\xef\xbb\xbf# one first\r\n# two second\r\n# three other\r\n")
    for page in (first, second):
        shows(page, "#editor", "# one first# two second# three other")

    file.write_bytes(b"\xef\xbb\xbf# one first\r\n# two\r\n# three other\r\n")
    shows(second, "#notices", "without some of what you typed here: “# two second”")
    renamed = file.rename(file.with_name("b.qw"))
    shows(second, "#file-name", "b.qw")
    second.get_by_role("button", name="Put my text back").click()
    shows(first, "#editor", "# two second")

    add(first, 1, "!")
    eventually(lambda: renamed.read_bytes().startswith(b"\xef\xbb\xbf# one first!\r\n"))
    shows(second, "#editor", "first!")
    renamed.unlink()
    first.get_by_role("button", name="Bring it back").click()
    shows(second, "#editor", "# one first!# two second# three other")


def test_a_tab_that_learns_late_of_a_rename_follows_it_though_every_line_has_changed(open_tab, file):
    first, late = open_tab(), open_tab()
    held = []
    late.route("**/files", lambda route: held.append(route))
    renamed = file.rename(file.with_name("b.qw"))
    shows(first, "#file-name", "b.qw")
    for line in (1, 2, 3):
        add(first, line, "!")
    eventually(lambda: renamed.read_text() == TEXT.replace("\n", "!\n"))
    shows(late, "#file-name", "a.qw")
    late.unroute("**/files")
    shows(late, "#editor", "# one!# two!# three!")
    shows(late, "#file-name", "b.qw")
    expect(late.locator("#notices")).to_be_empty()


def test_a_killed_studio_has_saved_and_takes_up_what_was_typed_since(open_tab, studio, file):
    page = open_tab()
    add(page, 1, " before")
    eventually(lambda: "before" in file.read_text())
    studio.kill()
    add(page, 2, " meanwhile")
    shows(page, "#notices", "The studio is not running")
    file.write_text(other := "# one before\n# two elsewhere\n# three\n")
    studio.start()
    page.get_by_role("button", name="Compare them").click()
    assert file.read_text() == "# one before\n# two meanwhile\n# three\n"
    assert file.with_name("a.qw (other text 1).txt").read_text() == other
    page.get_by_role("button", name="Use the other text").click()
    shows(page, "#editor", "two elsewhere")
    page.get_by_role("button", name="History").click()
    shows(page, "dialog ins >> nth=-1", "# two meanwhile")


def test_with_no_room_on_the_disk_the_text_outlives_even_its_page(open_tab, studio, file):
    page, server = open_tab(), psutil.Process(studio.process.pid)
    usual = server.rlimit(psutil.RLIMIT_FSIZE)
    server.rlimit(psutil.RLIMIT_FSIZE, (4, usual[1]))
    add(page, 1, " kept")
    shows(page, "#notices .lasting", "Not saved. a.qw cannot be written")
    page.close()
    page = open_tab()
    shows(page, "#editor", "# one kept")
    assert file.read_text() == TEXT
    server.rlimit(psutil.RLIMIT_FSIZE, usual)
    eventually(lambda: "one kept" in file.read_text())
    expect(page.locator("#notices")).to_be_empty()


def test_what_is_typed_while_the_folder_is_away_is_saved_without_a_clash(open_tab, file):
    page, folder = open_tab(), file.parent
    away = folder.rename(folder.with_name("away"))
    add(page, 1, " kept")
    shows(page, "#saving", "Not saved")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    shows(page, "#editor", "# one kept")
    away.rename(folder)
    eventually(lambda: "one kept" in file.read_text())
    expect(page.locator("#notices")).to_be_empty()
    assert [one.name for one in folder.glob("a.*")] == ["a.qw"]


def test_a_file_that_becomes_unreadable_says_why_and_comes_back(open_tab, file):
    page = open_tab()
    file.write_bytes("# café\n".encode("cp1252"))
    shows(page, "#preview", "not saved as UTF-8")
    file.write_bytes("# café\n".encode())
    shows(page, "#editor", "# café")
