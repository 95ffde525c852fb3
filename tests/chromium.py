"""Fixtures for pages in Chromium. They talk only to the test's own server."""

import os
import shutil

import pytest
from browsers import launch_chromium
from playwright.sync_api import expect, sync_playwright

PHONE, DESKTOP = {"width": 360, "height": 700}, {"width": 1280, "height": 800}
SMALL, SIDEWAYS = {"width": 320, "height": 568}, {"width": 667, "height": 375}
TELEVISION = {"width": 1280, "height": 720}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium") and not os.environ.get("CI"):
        pytest.skip("needs `chromium` on the PATH")
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def visit(browser):
    """Opens a link. No page may throw, or ask for anything that is not on its own server."""
    context, faults = browser.new_context(), []

    def visit(link, size=PHONE):
        page = context.new_page()
        origin = "/".join(link.split("/")[:3])
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.set_viewport_size(size)
        page.goto(link)
        page.wait_for_selector("h1")
        return page

    yield visit
    context.close()
    assert faults == []
