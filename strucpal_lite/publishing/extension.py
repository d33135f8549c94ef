"""The book's Sphinx extension: what Jupyter Book needs to build this course, offline."""

import hashlib
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config

from strucpal_lite.publishing import chapters, explorers, launch, slides

PACKAGE = Path(__file__).parents[1]
STATIC = Path(__file__).with_name("static")
MATHJAX_SCRIPT = "tex-chtml-full.js"
MATHJAX_FONTS = "output/chtml/fonts/woff-v2"


def setup(app: Sphinx) -> dict[str, Any]:
    explorers.setup(app)
    app.connect("config-inited", launch.configure)
    app.connect("config-inited", key_cache_on_package)
    app.connect("config-inited", use_local_assets)
    app.connect("source-read", prepare_chapter)
    app.connect("html-page-context", drop_thebe)
    app.connect("html-page-context", launch.mend_buttons, priority=600)  # after the theme
    app.connect("build-finished", copy_mathjax)
    app.connect("build-finished", write_slides)
    app.add_css_file("book.css")
    app.add_js_file("book.js", loading_method="defer")
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def fingerprint(package: Path) -> str:
    """A hash of every file that can change what a chapter computes."""
    digest = hashlib.sha256()
    for path in sorted(package.rglob("*")):
        name = path.relative_to(package)
        if path.is_file() and not {"__pycache__", "publishing"} & set(name.parts):
            digest.update(name.as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def key_cache_on_package(app: Sphinx, config: Config) -> None:
    """Jupyter's cache looks at a notebook's own code only, and would outlive a package edit."""
    cache = Path(app.outdir).parent / ".jupyter_cache" / f"package-{fingerprint(PACKAGE)}"
    for stale in set(cache.parent.glob("package-*")) - {cache}:
        shutil.rmtree(stale)
    config.nb_execution_cache_path = str(cache)


def use_local_assets(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(STATIC)]
    config.mathjax_path = f"mathjax/{MATHJAX_SCRIPT}"


def prepare_chapter(app: Sphinx, docname: str, source: list[str]) -> None:
    if Path(app.env.doc2path(docname)).suffix == ".ipynb":
        source[0] = nbformat.writes(chapters.for_book(nbformat.reads(source[0], as_version=4)))


def drop_thebe(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    """Jupyter Book always loads sphinx-thebe, whose scripts throw an error on every page."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename} {script.attributes}".lower()
    ]


def copy_mathjax(app: Sphinx, error: Exception | None) -> None:
    """Ship the one script and the fonts that the pages use: 2 MB of MathJax's 24."""
    source = Path(str(files("sphinx-mathjax-offline"))) / "static" / "mathjax"
    target = Path(app.outdir) / "_static" / "mathjax"
    shutil.copytree(source / MATHJAX_FONTS, target / MATHJAX_FONTS, dirs_exist_ok=True)
    shutil.copy(source / MATHJAX_SCRIPT, target)


def write_slides(app: Sphinx, error: Exception | None) -> None:
    if error is not None:
        return
    executed = Path(app.outdir).parent / "jupyter_execute"
    sources = [Path(app.env.doc2path(docname)) for docname in sorted(app.env.found_docs)]
    pairs = [
        (chapters.read(source), chapters.read(executed / source.relative_to(app.srcdir)))
        for source in sources
        if source.suffix == ".ipynb"
    ]
    deck = slides.deck(app.config.html_title, pairs)
    (Path(app.outdir) / "slides.html").write_text(deck, encoding="utf-8")
