"""With no terminal, a new writer follows the tutorial to a proved, printed and exported mission."""

import re
from io import BytesIO

from accessibility import serious_faults
from browsers import PATIENCE, page_in
from chromium import browser  # noqa: F401
from export_support import export_settings
from filelock import FileLock
from playwright.sync_api import expect
from pypdf import PdfReader
from studio_support import Studio

from support import ROOT

PAGE = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
UNWINNABLE, SOUND, MISSPELT, STUCK = re.findall(r"\n\n> (.*)\n\n", PAGE)
ADDITION = re.search(r"Under `(.*?)`, add the line `(.*?)`", PAGE).groups()
SLIP, TRAP = re.findall(r"Change `(.*?)` to\s`(.*?)`", PAGE)
LONG = PATIENCE * 1_000


class Writer:
    def __init__(self, page):
        self.page, self.keys = page, page.keyboard

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).first.click()

    def copy_piece(self, number):
        self.page.frame_locator("#guide").get_by_role("button", name="Cop").nth(number).click()
        self.page.locator("#editor .cm-content").click()
        self.keys.press("Control+End")
        self.keys.press("Control+v")

    def select(self, text):
        self.press("Search")
        self.keys.insert_text(text)
        self.keys.press("Enter")
        self.keys.press("Escape")

    def change(self, old, new):
        self.select(old)
        self.keys.insert_text(new)

    def reads(self, place, quoted):
        text = re.compile(re.escape(quoted).replace("`", "`?"))
        expect(self.page.locator(place)).to_contain_text(text, timeout=LONG)

    def runs(self, task, action, outcome):
        self.press(task)
        self.press(action)
        self.reads(".task:popover-open .outcome", outcome)


def test_from_an_empty_start_to_a_proved_printed_and_exported_mission(browser, tmp_path, tmp_path_factory):  # noqa: F811
    settings = export_settings(tmp_path_factory)
    with (
        Studio(tmp_path, settings=settings) as studio,
        page_in(browser, 1366, 700, permissions=["clipboard-read", "clipboard-write"]) as page,
    ):
        writer, game = Writer(page), page.frame_locator("#panes iframe").first
        page.goto(studio.url)
        assert serious_faults(page) == []
        writer.press("Follow the tutorial")
        writer.press("Begin")

        writer.copy_piece(0)
        game.get_by_role("button", name="Go to The Jetty").click()
        expect(game.locator("body")).to_contain_text("is fishing beside")
        writer.copy_piece(1)
        writer.reads("#mistakes", "boathouse")
        writer.reads("#proof", UNWINNABLE)
        writer.select(ADDITION[0])
        writer.keys.press("End")
        writer.keys.type(f"\n{ADDITION[1]}")
        writer.reads("#proof", SOUND)

        writer.change(*SLIP)
        writer.reads("#mistakes", MISSPELT)
        page.locator("#mistakes").get_by_role("button", name="whistle").click()
        writer.change(*TRAP)
        writer.reads("#proof", STUCK)
        writer.change(*reversed(TRAP))
        writer.copy_piece(2)
        writer.reads("#proof", SOUND)
        writer.runs("Tests", "Run the tests", "The test passes.")

        writer.runs("Print", "Make the PDF", "The PDF is ready")
        pdf = page.request.get(page.get_by_role("link", name="Open the PDF").evaluate("link => link.href"))
        assert "It has been chewed" in " ".join(
            one.extract_text() for one in PdfReader(BytesIO(pdf.body())).pages
        )

        with FileLock(settings["QUESTWRIGHT_CACHE"] + ".lock"):
            writer.runs("Export", "Export the game", "The game is ready")
        with page.expect_popup() as opening:
            page.get_by_role("link", name="Play it").click()
        exported = opening.value
        exported.get_by_role("button", name="Begin a new game").click(timeout=LONG)
        expect(exported.locator("body")).to_contain_text("The last ferry leaves at nine", timeout=LONG)
        assert exported.evaluate("origin") == "null"  # so it has no power over the studio
