"""Build a course of one small chapter with the real configuration."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from strucpal_lite.publishing.chapters import tidy
from strucpal_lite.publishing.course import INSTALLED
from strucpal_lite.publishing.execution import fingerprint

ACTIONS = {
    "GITHUB_SERVER_URL": "https://github.com",
    "GITHUB_REPOSITORY": "owner/course",
    "GITHUB_REF_NAME": "trunk",
}
STRUCPAL = [sys.executable, "-m", "strucpal_lite", "book"]
JUPYTER_BOOK = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]


def write_course(folder, chapters):
    (folder / "book").mkdir()
    (folder / "notebooks").mkdir()
    shutil.copy(INSTALLED / "_config.yml", folder)
    (folder / "book/welcome.md").write_text("# Welcome\n")
    entries = "".join(f"- file: notebooks/{name}\n" for name in chapters)
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: book/welcome\nchapters:\n{entries}")
    for name, chapter in chapters.items():
        nbformat.write(chapter, folder / f"notebooks/{name}.ipynb")


def build(command, folder, **variables):
    environment = {k: v for k, v in os.environ.items() if k not in ACTIONS} | variables
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run([*command, folder], env=environment, **output)


def page(folder, name):
    return BeautifulSoup((folder / f"_build/html/{name}.html").read_bytes(), "html.parser")


def links(soup):
    return [link["href"] for link in soup.select("a[href]")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, chapter):
    """Built by plain Jupyter Book, beside a virtual environment that holds a notebook."""
    folder = tmp_path_factory.mktemp("a course")
    write_course(folder, {"one": chapter})
    (folder / "env").mkdir()
    nbformat.write(one_cell("raise SystemError"), folder / "env/stray.ipynb")
    result = build([*JUPYTER_BOOK, "-W"], folder)
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("Executed notebook") == 1, result.stdout
    return folder


def one_cell(source):
    return tidy(new_notebook(cells=[new_markdown_cell("# Title"), new_code_cell(source)]))


def test_the_page_folds_solutions_and_leaves_out_the_scaffolding(folder):
    article = page(folder, "notebooks/one").article
    folds = [fold.get_text() for fold in article.select("details.fold-solution")]
    assert len(folds) == 2 and "is four" in folds[0] and "solved" in folds[1]
    for hidden in ["mistaken", "hidden claim", "VERDICT"]:
        assert hidden not in article.get_text()
    assert article.img["alt"] == "A rising line."


def test_the_slides_show_the_marked_figure_and_lead_to_its_chapter(folder):
    title, slide = page(folder, "slides").select("section")
    assert links(title) == [f"#{slide['id']}"]
    assert slide.h2.get_text() == "Up & <up>"
    assert slide.img["src"].startswith("data:image/png;base64,iVBOR")
    assert (slide.a["href"], slide.a.get_text()) == ("notebooks/one.html", "1. Doubling")


def test_without_a_repository_there_is_no_button_to_one(folder):
    assert not [url for url in links(page(folder, "notebooks/one")) if url.startswith("http")]


def test_on_github_the_buttons_appear_and_no_chapter_runs_again(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    result = build(STRUCPAL, copy, **ACTIONS)
    assert result.returncode == 0, result.stdout
    assert "Executed notebook" not in result.stdout
    assert {
        "https://github.com/owner/course",
        "https://mybinder.org/v2/gh/owner/course/trunk?urlpath=lab/tree/notebooks/one.ipynb",
        "https://colab.research.google.com/github/owner/course/blob/colab-notebooks/"
        "notebooks/one.ipynb",
    } <= set(links(page(copy, "notebooks/one")))
    assert not [url for url in links(page(copy, "book/welcome")) if "mybinder" in url]


def test_a_false_claim_or_a_dead_widget_fails_the_build(tmp_path):
    claim = one_cell("assert False, 'no longer ' + 'true'")
    widget = one_cell("import ipywidgets\nipywidgets.IntSlider()")
    write_course(tmp_path, {"claim": claim, "widget": widget})
    result = build(STRUCPAL, tmp_path)
    assert result.returncode == 1
    assert "no longer true" in result.stdout
    assert "This widget has no HTML or image form" in result.stdout


def test_the_cache_key_follows_code_and_stored_results_but_not_bytecode(tmp_path):
    keys = [fingerprint(tmp_path)]
    for name in ["gain.py", "stored/run.npz", "__pycache__/gain.pyc"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
        keys.append(fingerprint(tmp_path))
    (tmp_path / "gain.py").write_text("y")
    assert keys[2] == keys[3]
    assert len({*keys, fingerprint(tmp_path)}) == 4
