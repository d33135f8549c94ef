"""The pages' scripts: the explorers, a student's progress, the editor, and its Python."""

import json
import re
from pathlib import Path

from sphinx.application import Sphinx

from strucpal_lite import racing
from strucpal_lite.explorers import assets

PYODIDE_VERSION = "314.0.8"
PYODIDE_ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
OWN_PYODIDE = "pyodide/"  # in _static, once offline.py has put it there
SCRIPT, STYLESHEET = "strucpal-explorers.js", "strucpal-explorers.css"
EDITOR, PYTHON, PROGRESS = "strucpal-exercises.js", "strucpal-python.js", "strucpal-progress.js"
TASK = re.compile(r'(?:class="strucpal-exercise" id="|class="cell [^"]*tag_(?=quiz-))([\w-]+)')
PACKAGE = Path(__file__).parents[1]
FILES = ["exercises.py", "racing.py", "publishing/attempts.py", "data/reactions.csv"]


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_assets)
    app.connect("html-page-context", add_scripts, priority=910)
    app.connect("build-finished", write_progress)
    app.add_css_file("progress.css")
    app.add_js_file(PROGRESS, loading_method="defer")


def write_assets(app: Sphinx) -> None:
    static = Path(app.outdir) / "_static"
    static.mkdir(parents=True, exist_ok=True)
    (static / SCRIPT).write_text(assets.script("js/page.js", "startExplorers()"), "utf-8")
    (static / STYLESHEET).write_text(assets.source("explorers.css"), "utf-8")
    (static / EDITOR).write_text(assets.script("js/exercise/view.js", "startExercises()"), "utf-8")
    write_python(static)


def write_progress(app: Sphinx, error: Exception | None) -> None:
    """The script learns the quizzes and exercises of every chapter from the finished pages."""
    pages = sorted(Path(app.outdir).glob("notebooks/*.html"))
    tasks = {page.stem: TASK.findall(page.read_text("utf-8")) for page in pages}
    script = assets.script("js/progress/view.js", f"startProgress({json.dumps(tasks)})")
    (Path(app.outdir) / "_static" / PROGRESS).write_text(script, "utf-8")


def write_python(static: Path) -> None:
    """The worker and its files, as a script: a page opened from disk can load nothing else."""
    files = {name: (PACKAGE / name).read_text(encoding="utf-8") for name in FILES}
    files["publishing/tracks.json"] = json.dumps(racing.tracks(), separators=(",", ":"))
    own, host = (OWN_PYODIDE, ".js"), (PYODIDE_ADDRESS, ".mjs")
    address, suffix = own if (static / OWN_PYODIDE / "pyodide.js").is_file() else host
    worker = assets.source("js/exercise/worker.js")
    python = {"address": address, "suffix": suffix, "worker": worker, "files": files}
    (static / PYTHON).write_text(f"globalThis.strucpalPython = {json.dumps(python)};\n")


def add_scripts(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    if "strucpal-explorer" in context.get("body", ""):
        app.add_css_file(STYLESHEET)
        app.add_js_file(SCRIPT, loading_method="defer")
    if 'class="strucpal-exercise"' in context.get("body", ""):
        app.add_css_file(STYLESHEET)  # for the race's chart
        app.add_css_file("editor/editor.css")
        app.add_css_file("exercises.css")
        app.add_js_file("editor/editor.js", loading_method="defer")
        app.add_js_file(EDITOR, loading_method="defer")
