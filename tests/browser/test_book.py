"""Every page of the built book, as a reader's browser shows it."""

import re
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import strucpal_lite

ROOT = Path(__file__).parents[2]
PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())
PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 800}
OUR_CONTENT = {"include": ["article.bd-article"], "exclude": ["mjx-container > *"]}
LEFTOVERS = r"\d+%\|| it/s\]|\w*(Box|Widget|Slider|Output)\(children|<Figure size| object at 0x"
UNRENDERED = r"\| [-—]+ \||\]\(\S+\.(?:md|ipynb)"  # a table, a link

PATIENCE = 120_000  # ms; only a failing test waits this long
expect.set_options(timeout=PATIENCE)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def site(book):
    """The book's address on this machine. As on GitHub Pages, it is not at the server's root."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=book.parent))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/{book.name}/"
    server.shutdown()
    server.server_close()


@pytest.fixture
def visit(browser, book, site):
    """Open a page. A console error or a request to another host fails the test."""
    pages, problems = [], []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def note(message):
        # The browser itself asks the server's root for an icon.
        if message.type == "error" and not message.location["url"].endswith("/favicon.ico"):
            problems.append(f"{message.text} at {message.location['url']}")

    def open_page(name, viewport=DESKTOP, scheme="light", base=site):
        page = browser.new_page(viewport=viewport, color_scheme=scheme, reduced_motion="reduce")
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.route(re.compile(rf"^(?!{re.escape(base)}|data:|blob:)"), refuse)
        page.on("console", note)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(f"{base}{name}.html")
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []


def unfold(page):
    page.evaluate("""async () => {
        for (const fold of document.querySelectorAll("article details")) fold.open = true;
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    }""")


def serious_findings(page, context=OUR_CONTENT):
    # Preloading, axe would look for the theme's imported stylesheet in the wrong folder.
    options = {"resultTypes": ["violations"], "preload": False}
    violations = Axe().run(page, context=context, options=options).response["violations"]
    return [
        f"{violation['id']}: {node['html'][:120]} {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {tag["id"] for tag in parsed(path).select("[id]")}


@pytest.mark.parametrize("name", PAGES)
def test_page_fits_a_phone_and_is_accessible(visit, name):
    page = visit(name, PHONE)
    unfold(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert serious_findings(page) == []


@pytest.mark.parametrize("name", PAGES)
def test_page_is_whole_and_accessible_in_the_dark(visit, name):
    page = visit(name, scheme="dark")
    unfold(page)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.locator("mjx-merror").all_text_contents() == []
    assert page.locator(".math:not(:has(mjx-container))").all_text_contents() == []
    assert not re.search(LEFTOVERS, "\n".join(page.locator(".cell_output").all_inner_texts()))
    prose = "\n".join(page.locator("article p").all_inner_texts())
    assert re.findall(UNRENDERED, prose) == []
    assert serious_findings(page) == []


def test_every_internal_link_and_anchor_leads_somewhere(book):
    pages = [path for path in book.rglob("*.html") if "_static" not in path.parts]
    assert {book / f"{name}.html" for name in PAGES} <= set(pages)
    broken = []
    for path in pages:
        for tag in parsed(path).select("a[href], link[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src", ""))
            if link.scheme or link.netloc:
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if not target.is_file() or (
                link.fragment and unquote(link.fragment) not in anchors(target)
            ):
                broken.append(f"{path.relative_to(book)}: {link.geturl()}")
    assert broken == []


def test_api_page_describes_every_public_name(book):
    found = walk_packages(strucpal_lite.__path__, "strucpal_lite.")
    modules = [strucpal_lite, *(import_module(m.name) for m in found if "__main__" not in m.name)]
    described = {
        term["id"]
        for term in parsed(book / "book/api.html").select("dt.sig[id]")
        if term.find_next_sibling("dd").get_text().strip()
    }
    public = {name for module in modules for name in getattr(module, "__all__", [])}
    missing = sorted(public - {name.rpartition(".")[2] for name in described})
    assert missing == []
    assert "strucpal_lite.ActiveLearner.teach" in described
    assert "strucpal_lite.KernelSVC.get_params" not in described


def test_menu_opens_a_chapter_on_a_phone(visit):
    page = visit("book/welcome", PHONE)
    link = page.locator('.bd-sidebar-primary a[href*="02-parzen-windows"]')
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").click()
    link.click()
    expect(page).to_have_url(re.compile("02-parzen-windows.html$"))


def test_front_page_opens_on_a_live_explorer_without_a_server(visit, book):
    page = visit("book/contributing", base=f"{book.as_uri()}/")
    page.goto((book / "index.html").as_uri(), wait_until="commit")
    expect(page).to_have_url(re.compile("book/welcome.html$"))
    expect(page.locator(".strucpal-explorer svg").first).to_be_in_viewport()


def test_keyboard_scrolls_a_wide_table_and_the_row_names_stay(visit):
    page = visit("notebooks/10-self-selection", PHONE)
    table = page.locator("table.paper-table:visible").first
    name, last = table.locator("tbody th").first, table.locator("tbody td").nth(3)
    table.scroll_into_view_if_needed()
    before = name.bounding_box()["x"], last.bounding_box()["x"]
    table.locator("xpath=ancestor::*[@tabindex='0'][1]").press("ArrowRight")
    page.wait_for_function(
        "([cell, x]) => cell.getBoundingClientRect().x < x - 10",
        arg=[last.element_handle(), before[1]],
    )
    assert name.bounding_box()["x"] == pytest.approx(before[0], abs=2)


def test_a_solution_is_hidden_until_asked_for(visit):
    fold = visit("notebooks/04-mcpal-gain").locator("details.fold-solution").first
    expect(fold.locator("p").first).to_be_hidden()
    fold.locator("summary").first.press("Enter")
    expect(fold.locator("p").first).to_be_visible()


def test_search_finds_a_chapter(visit):
    page = visit("search")
    page.goto(f"{page.url}?q=parzen")
    expect(page.locator('#search-results a[href*="02-parzen-windows"]').first).to_be_visible()


def test_slides_hold_every_marked_figure_and_turn_by_keyboard(visit):
    marked = sum(
        path.read_text("utf-8").count('"slide":') for path in ROOT.glob("notebooks/*.ipynb")
    )
    page = visit("slides")
    expect(page.locator("section img")).to_have_count(marked)
    slides = page.locator("section")
    page.keyboard.press("ArrowRight")
    expect(slides.nth(1)).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("ArrowLeft")
    expect(slides.first).to_be_in_viewport(ratio=0.99)
    assert serious_findings(page, "main") == []
