import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium. Without one the test is skipped, which .ci/run does not allow."""
    found = filter(None, map(shutil.which, CHROMIUM_NAMES))
    path = os.environ.get("STRUCPAL_CHROMIUM") or next(found, None)
    if path is None:
        pytest.skip(
            "needs Chromium: install it (apt install chromium), or set STRUCPAL_CHROMIUM "
            "to the path of Chromium or Chrome"
        )
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()
