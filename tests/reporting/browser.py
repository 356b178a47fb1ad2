"""Headless Chromium, which can reach nothing but this machine."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@pytest.fixture(scope="module", name="browser")
def browser_fixture():
    """Without Chromium the test is skipped, or fails where it is required."""
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found:
        stop = pytest.fail if os.environ.get("RECSQL_REQUIRE_ALL") else pytest.skip
        stop("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=FLAGS)
        yield browser
        browser.close()
