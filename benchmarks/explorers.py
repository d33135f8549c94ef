"""From a reader's input to the finished picture, on a static page and in JupyterLab."""

import os
import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, sync_playwright

from strucpal_lite import explorers

from .browsing import jupyter_lab, static_page
from .measuring import Rows

# name: the arguments, the input that is timed, its values, and the limit on data in KB.
# A new gamma is the hardest common input: the whole run has to be repeated.
GAMMAS = [2 ** (i / 4) for i in range(1, 21)]
CASES = {
    "distance": ({}, "anchor", [[i / 10 - 1, 0.5] for i in range(20)], 300),
    "gain": ({"counts": (2, 1, 0), "max_labels": 5}, "count_0", list(range(1, 21)), 300),
    "selection": ({"step": 40}, "relative_gamma", GAMMAS, 300),
    "race": ({"left": "strucpal", "step": 20}, "relative_gamma", GAMMAS, 300),
    "results": ({}, "labels", list(range(1, 21)), 600),
}

# Both clocks stop in the first task after the browser has painted the new picture.
STATIC = """async (root, change) => {
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  root.explorer.update(change);
  await new Promise((done) => setTimeout(done));
  return performance.now() - start;
}"""
LAB = """async (root, change) => {
  const redrawn = new Promise((done) =>
    new MutationObserver(done).observe(root, { childList: true, subtree: true }));
  const start = performance.now();
  root.explorer.update(change);
  await redrawn;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def timings(root: Locator, clock: str, name: str) -> str:
    _, control, values, _ = CASES[name]
    root.scroll_into_view_if_needed()
    times = [root.evaluate(clock, {control: value}) for value in values]
    return f"{median(times):.0f} ms (slowest of {len(times)}: {max(times):.0f} ms)"


def run() -> Rows:
    calls = {name: f"{name}_explorer(**{case[0]})" for name, case in CASES.items()}
    html = {
        name: getattr(explorers, f"{name}_explorer")(**case[0]).to_html()
        for name, case in CASES.items()
    }
    rows = [
        (f"{name} explorer, data and still", f"at most {limit} KB", f"{len(html[name]) // 1000} KB")
        for name, (*_, limit) in CASES.items()
    ]
    path = os.environ.get("STRUCPAL_CHROMIUM") or shutil.which("chromium")
    if path is None:
        return [*rows, ("explorers, input to redraw", "", "needs Chromium: set STRUCPAL_CHROMIUM")]

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=path, args=quiet)
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        roots = page.locator(".strucpal-explorer")
        for name, (_, control, *_) in CASES.items():
            page.set_content(static_page(html[name]))
            work = f"{name} explorer, new `{control}`, static page"
            rows.append((work, "under 50 ms", timings(roots, STATIC, name)))

        cells = ["from strucpal_lite.explorers import *", *calls.values()]
        with jupyter_lab(page, Path(folder), cells):
            for i, (name, (_, control, *_)) in enumerate(CASES.items()):
                work = f"{name} explorer, new `{control}`, JupyterLab"
                rows.append((work, "under 150 ms", timings(roots.nth(i), LAB, name)))
        browser.close()
    return rows
