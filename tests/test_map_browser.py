"""The story map in Chromium, as a page and as a picture by itself."""

import pytest
from accessibility import serious_faults
from browsers import chromium_page, needs
from test_graph import CAST, LOCKED_IN

from support import run

pytestmark = needs("chromium")

MARKUP = "</script></title></svg><img src=x onerror=alert(1)>]]>"
EDGES = "boxes => boxes.map(box => box.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def page():
    with chromium_page(has_touch=True) as page:
        yield page


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    for kind in ("html", "svg"):
        assert run("graph", "salt_archive", "-o", folder / f"map.{kind}", "--budget", 0).exit_code == 0
    return folder


def show(page, file, width=1280, height=800):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(file.as_uri())


def box(page, title):
    return page.locator(".node").filter(has=page.locator("title", has_text=title)).first


def edges(locator):
    return locator.evaluate_all(EDGES)[0]


def is_all_in_view(page):
    width, height = page.viewport_size.values()
    return all(
        0 <= one["left"] < one["right"] <= width and 0 <= one["top"] < one["bottom"] <= height
        for one in page.locator(".node").evaluate_all(EDGES)
    )


def click_on(page, locator):
    """As a hand does, without scrolling to it."""
    place = edges(locator)
    page.mouse.click(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)


@pytest.mark.parametrize("kind", ["html", "svg"])
def test_it_fits_any_window_and_zooms_and_moves(page, maps, kind):
    for size in ((320, 568), (568, 320), (1280, 800)):
        show(page, maps / f"map.{kind}", *size)
        assert is_all_in_view(page)
    chapel = box(page, "The Salt Chapel")
    whole = edges(chapel)

    page.mouse.move(whole["x"], whole["y"])
    page.mouse.wheel(0, -100)
    page.wait_for_function(
        f"box => box.getBoundingClientRect().width > {whole['width'] * 1.2}", arg=chapel.element_handle()
    )
    near = edges(chapel)
    assert (near["x"], near["y"]) == pytest.approx((whole["x"], whole["y"]), abs=2)

    page.mouse.down()
    page.mouse.move(whole["x"] + 60, whole["y"], steps=3)
    page.mouse.up()
    assert edges(chapel)["x"] == pytest.approx(near["x"] + 60, abs=2)
    assert page.locator(".chosen").count() == 0

    page.keyboard.press("0")
    assert edges(chapel) == pytest.approx(whole)

    def fingers(type, *spread):
        points = [{"x": 500 + one, "y": 400} for one in spread]
        touch.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": points})

    touch = page.context.new_cdp_session(page)
    fingers("touchStart", -50, 50)
    fingers("touchMove", -100, 100)
    fingers("touchEnd")
    page.wait_for_function(
        f"box => box.getBoundingClientRect().width > {whole['width'] * 1.9}", arg=chapel.element_handle()
    )


def test_the_picture_has_legible_titles_from_afar_and_a_click_makes_a_box_legible(page, maps):
    show(page, maps / "map.svg")
    chapel = box(page, "The Salt Chapel")
    assert (
        chapel.locator(".banner").evaluate(
            "one => one.getScreenCTM().a * parseFloat(one.firstChild.style.fontSize)"
        )
        > 10
    )
    click_on(page, chapel)
    assert edges(chapel.locator("text", has_text="The abbess"))["height"] > 12
    assert chapel.locator(".banner").is_hidden()


def test_in_the_page_a_box_and_its_rows_lead_to_each_other(page, maps):
    show(page, maps / "map.html")
    assert page.locator(".dashed:visible").count() == 0
    click_on(page, box(page, "The Salt Chapel"))
    assert 0 < edges(page.locator("h3", has_text="The abbess"))["top"] < 800
    assert page.locator(".dashed:visible").count() > 0

    page.locator("section:has(h3:has-text('The abbess')) p button").first.press("Enter")
    assert page.locator(".chosen > title").text_content() == "The Shaft Bottom"
    for size in ((1280, 800), (320, 568)):
        show(page, maps / "map.html", *size)
        assert serious_faults(page) == []


def test_what_cannot_be_reached_is_said_by_its_title_and_a_title_stays_text(page, tmp_path):
    source = CAST + LOCKED_IN.replace("location vault", f'location vault "{MARKUP}"')
    (tmp_path / "a.qw").write_text(source, encoding="utf-8")
    for kind in ("svg", "html"):
        run("graph", tmp_path / "a.qw", "-o", tmp_path / f"map.{kind}", "--budget", 600)
        show(page, tmp_path / f"map.{kind}")
        assert MARKUP in page.locator(".node > title").all_text_contents()
        assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert "hall › C: The niche" in page.inner_text("header")
    assert page.locator("h3:has-text('The niche') + p").inner_text().strip() == "unreachable"
    assert serious_faults(page) == []
