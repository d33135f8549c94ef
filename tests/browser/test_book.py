"""Every page of the built book, as a reader's browser shows it."""

import io
import re
import unicodedata
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

import strucpal_lite
from strucpal_lite.publishing.chapters import read
from tests.browser.browsing import PATIENCE
from tests.browser.serving import serve
from tests.public import public_names

ROOT = Path(__file__).parents[2]
PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())
FIRST = "notebooks/01-why-choose-labels"
PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 800}
OUR_CONTENT = {"include": ["article.bd-article"], "exclude": ["mjx-container > *"]}
LEFTOVERS = r"\d+%\|| it/s\]|\w*(Box|Widget|Slider|Output)\(children|<Figure size| object at 0x"
UNRENDERED = r"\| [-–—−]+ \||\]\(\S+\.(?:md|ipynb)"  # a table, a link
A4 = {"width": 718, "height": 1000}  # within margins of 1 cm
MUST_PRINT = (
    "article :is(pre, td, details.fold p)"
    ":not(:has(.math), :is(.strucpal-explorer, .strucpal-quiz, details.hide, [hidden]) *)"
)
OFF_THE_PAGE = """all => all.filter((part) => part.getBoundingClientRect().right > innerWidth)
    .map((part) => part.textContent)"""
LEFT_EMPTY = """boxes => boxes.filter((box) =>
    box.getClientRects().length > box.querySelector("pre")?.getClientRects().length)
    .map((box) => box.textContent)"""
TAB_STOPS = """all => all.flatMap((math) => [math, ...math.children])
    .filter((part) => part.tabIndex >= 0).map((part) => part.textContent)"""
# Sentences that are squeezed into a narrow column, or whose row runs off the screen.
CRAMPED = """tables => tables.flatMap((table) => [...table.querySelectorAll("td")])
    .filter((cell) => cell.innerText.length > 50 && (cell.offsetWidth < 120
        || cell.parentElement.getBoundingClientRect().right > innerWidth))
    .map((cell) => cell.innerText)"""


@pytest.fixture(scope="module")
def site(book):
    with serve(book) as address:
        yield address


@pytest.fixture
def visit(browser, book, site):
    """Open a page. A console error or a request to another host fails the test."""
    pages, problems = [], []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def note(message):
        # On a page that names no icon, the browser asks the server's root for one.
        if message.type == "error" and not message.location["url"].endswith("/favicon.ico"):
            problems.append(f"{message.text} at {message.location['url']}")

    def open_page(name, viewport=DESKTOP, scheme="light", base=site):
        page = browser.new_page(viewport=viewport, color_scheme=scheme, reduced_motion="reduce")
        pages.append(page)
        page.set_default_timeout(1000 * PATIENCE)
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


def letters(text):
    """Without spaces, ligatures and signs, which a PDF does not give back as they were."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKC", text).lower())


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
def test_page_works_on_paper_in_the_dark_and_on_a_phone(visit, name):
    """In one visit, since loading a page and setting its formulas takes most of the time."""
    page = visit(name, scheme="dark")
    check_pdf(page)
    unfold(page)
    check_dark_desktop(page)
    check_light_phone(page)
    check_paper_layout(page)


def check_light_phone(page):
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(PHONE)
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    unfold(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.locator("article table.table").evaluate_all(CRAMPED) == []
    assert serious_findings(page) == []


def check_dark_desktop(page):
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.locator("mjx-merror").all_text_contents() == []
    assert page.locator(".math:not(:has(mjx-container))").all_text_contents() == []
    assert not re.search(LEFTOVERS, "\n".join(page.locator(".cell_output").all_inner_texts()))
    prose = "\n".join(page.locator("article p").all_inner_texts())
    assert re.findall(UNRENDERED, prose) == []
    assert page.locator("span.math").evaluate_all(TAB_STOPS) == []
    assert serious_findings(page) == []


def check_pdf(page):
    """Print loses no table cell, no code and no solution."""
    texts = page.locator(MUST_PRINT).all_text_contents()
    pdf = PdfReader(io.BytesIO(page.pdf(format="A4", margin={"left": "1cm", "right": "1cm"})))
    printed = letters("".join(sheet.extract_text() for sheet in pdf.pages))

    def on_paper(line):
        """Whole, or in two parts around a page break."""
        return any(line[:i] in printed and line[i:] in printed for i in range(len(line) + 1))

    lines = [line for text in texts for line in text.splitlines()]
    assert [line for line in lines if not on_paper(letters(line))] == []
    expect(page.locator("details.fold[open]")).to_have_count(0)


def check_paper_layout(page):
    """A PDF holds even the text that a box clips, so look at the layout as well."""
    page.set_viewport_size(DESKTOP)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size(A4)
    assert page.locator("article :is(td, pre span, mjx-math)").evaluate_all(OFF_THE_PAGE) == []
    # Columns break as pages do, and can be measured.
    page.add_style_tag(content="article { height: 1000px; columns: 1; column-fill: auto }")
    assert page.locator("div.cell_input").evaluate_all(LEFT_EMPTY) == []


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


@pytest.mark.parametrize("name", [name for name in PAGES if name.startswith("notebooks/")])
def test_a_chapter_and_its_download_have_the_same_numbers(book, name):
    article = parsed(book / f"{name}.html").article
    copy = "\n".join(cell.source for cell in read(book / f"_sources/{name}.ipynb").cells)
    for selector, pattern in [
        ("h2 .section-number", r"^## (\d+\.\d+) "),
        (".caption-number", r"\*\*Figure (\d+\.\d+)\.\*\*"),
        (".eqno", r"\\tag\{(.*?)\}"),
    ]:
        on_page = [re.search(r"\d+\.\d+", number.text)[0] for number in article.select(selector)]
        assert on_page == re.findall(pattern, copy, re.M)
    assert article.select(".section-number") and article.select(".caption-number")


def test_api_page_describes_every_public_name(book):
    found = walk_packages(strucpal_lite.__path__, "strucpal_lite.")
    modules = [strucpal_lite, *(import_module(m.name) for m in found if "__main__" not in m.name)]
    described = {
        term["id"]
        for term in parsed(book / "book/api.html").select("dt.sig[id]")
        if term.find_next_sibling("dd").get_text().strip()
    }
    listed = re.findall(r"automodule:: (\S+)", (ROOT / "book/api.md").read_text("utf-8"))
    modules = [m for m in modules if hasattr(m, "__all__") or m.__name__ in listed]
    public = {name for module in modules for name in public_names(module)}
    missing = sorted(public - {name.rpartition(".")[2] for name in described})
    assert missing == []
    assert "strucpal_lite.ActiveLearner.teach" in described
    assert "strucpal_lite.KernelSVC.get_params" not in described
    assert "Alias for field" not in parsed(book / "book/api.html").get_text()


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
    page = visit("notebooks/15-self-selection", PHONE)
    table = page.locator("table.paper-table:visible").first
    names, last = table.locator("tbody th").all()[:3], table.locator("tbody td").nth(3)
    assert [name.inner_text() for name in names[1:]] == ["ours", "paper"]
    table.scroll_into_view_if_needed()
    before = [name.bounding_box()["x"] for name in names], last.bounding_box()["x"]
    table.locator("xpath=ancestor::*[@tabindex='0'][1]").press("ArrowRight")
    page.wait_for_function(
        "([cell, x]) => cell.getBoundingClientRect().x < x - 10",
        arg=[last.element_handle(), before[1]],
    )
    assert [name.bounding_box()["x"] for name in names] == pytest.approx(before[0], abs=2)


def test_a_table_says_that_it_scrolls_only_while_it_does(visit):
    page = visit("notebooks/15-self-selection", PHONE)
    box = page.locator(".output:has(table.paper-table):visible").first
    hint = "box => getComputedStyle(box, '::before').content"
    expect(box).to_have_css("mask-image", re.compile("gradient"))
    assert "Scroll sideways" in box.evaluate(hint)
    box.evaluate("box => box.scrollLeft = 9000")
    expect(box).to_have_css("mask-image", "none")
    page.set_viewport_size({"width": 1500, "height": 800})
    page.wait_for_function(f"box => ({hint})(box) == 'none'", arg=box.element_handle())


def test_a_solution_is_hidden_until_asked_for(visit):
    fold = visit("notebooks/06-mcpal-gain").locator("details.fold-solution").first
    expect(fold.locator("p").first).to_be_hidden()
    fold.locator("summary").first.press("Enter")
    expect(fold.locator("p").first).to_be_visible()


def test_a_full_line_of_code_fits_on_a_desktop(visit):
    code = visit("notebooks/06-mcpal-gain").locator(".cell_input pre").first
    height_with = "(pre, text) => { pre.textContent = text; return pre.offsetHeight }"
    assert code.evaluate(height_with, "x" * 98 + " x") == code.evaluate(height_with, "x")


def open_result(page, query, name):
    page.goto(page.url.split("?")[0] + f"?q={query}")
    page.locator(f'#search-results a[href$="{name}.html"]').first.click()


def test_a_search_result_opens_at_its_match_even_in_a_fold(visit, book):
    article = parsed(book / f"{FIRST}.html").article
    folded = " ".join(text.get_text() for text in article.select("details.fold-solution p"))
    everywhere = article.get_text(" ").lower()
    word = next(w for w in re.findall(r"\b[a-z]{7,}\b", folded) if everywhere.count(w[:5]) == 1)
    page = visit("search")
    open_result(page, word, FIRST)
    expect(page.locator("details.fold-solution .highlighted")).to_have_text(word)
    expect(page.locator("article .highlighted")).to_be_in_viewport()
    expect(page.locator("details.fold[open]")).to_have_count(1)


def test_search_marks_other_forms_of_a_word_and_answers_no_quiz(visit):
    page = visit("search")
    open_result(page, "labeling", FIRST)
    expect(page.locator("p .highlighted").get_by_text("labels", exact=True).first).to_be_visible()
    expect(page.locator(":is(script, style, .math) .highlighted")).to_have_count(0)
    expect(page.locator(".strucpal-quiz details[open]")).to_have_count(0)


@pytest.mark.parametrize(
    "query, target",
    [
        ("sp.recommended", "api.html#strucpal_lite.recommended"),
        ("Mahalanobis", "glossary.html#term-mahalanobis-distance"),
    ],
)
def test_search_leads_with_the_reference_entry_and_quotes_no_tex(visit, query, target):
    page = visit("search")
    page.goto(f"{page.url}?q={query}")
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    results = page.locator("#search-results li")
    expect(results.filter(has_not=page.locator("> span, > .context"))).to_have_count(0)
    assert any(
        link.get_attribute("href").endswith(target) for link in results.locator("a").all()[:3]
    )
    assert not re.search(r"\\[(\[a-z]", page.locator("#search-results").inner_text())


def test_api_contents_cut_no_name(visit):
    contents = visit("book/api").locator(".bd-sidebar-secondary")
    contents.locator("ul").evaluate_all("all => all.forEach(list => list.style.display = 'block')")
    edges = contents.locator("code").evaluate_all(
        "all => all.map(c => c.getBoundingClientRect().right)"
    )
    box = contents.bounding_box()
    assert max(edges) <= box["x"] + box["width"]


def test_front_page_has_an_icon_and_nothing_floats_over_the_board(visit):
    page = visit("book/welcome", PHONE)
    expect(page.locator("link[rel=icon]")).to_have_count(1)
    expect(page.get_by_text("Back to top")).to_have_count(0)
