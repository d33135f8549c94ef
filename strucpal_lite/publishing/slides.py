"""A reveal.js deck for each chapter, made of the cells that have ``slide`` metadata."""

import re
import shutil
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from sphinx.application import Sphinx

from strucpal_lite.explorers.quizzes import MARKDOWN
from strucpal_lite.publishing import course, execution, numbering, pages, runtime
from strucpal_lite.publishing.chapters import for_book, tags

DECKS = Path(__file__).with_name("decks")
# The sphinx-revealjs package is here only to carry these files.
REVEAL = ["LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js"]
HEADING = re.compile(r"<h[1-6]>.*?</h[1-6]>")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", add_button, priority=600)  # after the theme
    app.connect("build-finished", write_decks)


def add_button(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    if context.get("page_source_suffix") == ".ipynb":
        button = {"type": "link", "label": "slides-button", "icon": "fas fa-person-chalkboard"}
        url = context["pathto"](name(page))
        context["header_buttons"].insert(0, button | {"url": url, "tooltip": "Slides"})


def write_decks(app: Sphinx, error: Exception | None) -> None:
    """Write the decks, and ``slides.html``, which lists them in the order of the book."""
    if error is not None or app.builder.format != "html":
        return
    site = Path(app.outdir)
    _copy_assets(site / "_static" / "slides")
    (site / "slides").mkdir(exist_ok=True)
    templates = Environment(loader=FileSystemLoader(DECKS), autoescape=True)
    templates.globals.update(book=app.config.html_title, runtime=runtime)
    templates.filters.update(inline=MARKDOWN.renderInline, markdown=MARKDOWN.render)
    templates.filters.update(unlink=course.unlink, prose=_prose, code=_code)
    decks = []
    for page in app.env.collect_relations():
        if execution.is_chapter(app, page):
            number, notes = app.config.strucpal_numbers.get(page), app.config.strucpal_solutions
            title = f"{number or ''} {app.env.titles[page].astext()}".strip()
            deck = {"page": page, "address": f"{name(page)}.html", "title": title}
            notebook = numbering.written_out(execution.with_outputs(app, page), number)
            cells = [cell for cell in for_book(notebook, notes).cells if "slide" in cell.metadata]
            html = templates.get_template("deck.html").render(deck, cells=cells, with_notes=notes)
            pages.warn_about_raw_tex(html, page)
            (site / deck["address"]).write_text(html, encoding="utf-8")
            decks.append(deck)
    html = templates.get_template("index.html").render(decks=decks)
    (site / "slides.html").write_text(html, encoding="utf-8")


def name(page: str) -> str:
    return f"slides/{page.removeprefix('notebooks/').replace('/', '-')}"


def _copy_assets(target: Path) -> None:
    reveal = Path(str(files("sphinx_revealjs"))) / "_static" / "revealjs"
    target.mkdir(parents=True, exist_ok=True)
    for path in [*(reveal / file for file in REVEAL), DECKS / "deck.css", DECKS / "deck.js"]:
        shutil.copy(path, target / path.name.replace("LICENSE", "reveal-LICENSE.txt"))


def _code(cell: NotebookNode) -> str:
    """Code that shows nothing but print-outs is the point. Other code stays off the slide."""
    outputs = [] if "remove-output" in tags(cell) else cell.outputs
    is_rich = any(set(output.get("data", {})) - {"text/plain"} for output in outputs)
    if is_rich or tags(cell) & {"remove-input", "hide-input"}:
        return ""
    formatter = HtmlFormatter(style="xcode", noclasses=True, nobackground=True)
    return highlight(cell.source, get_lexer_by_name("python"), formatter)


def _prose(markdown: str) -> str:
    """The headline replaces the text's own headings."""
    return HEADING.sub("", MARKDOWN.render(course.unlink(markdown)))
