"""The browsers that tests drive, and what a test does where one is missing."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 120  # seconds. Only a test that fails waits for so long


def needs(*programs):
    """Skips a test unless these are on the PATH. With CI set it fails instead."""
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(
        bool(missing) and not os.environ.get("CI"), reason=f"needs {missing} on the PATH"
    )


@contextmanager
def chromium_page(width=390, height=720, **options):
    """It may not throw."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page, faults = browser.new_page(viewport={"width": width, "height": height}, **options), []
        page.set_default_timeout(PATIENCE * 1_000)
        page.on("pageerror", lambda error: faults.append(error))
        yield page
        assert faults == []
