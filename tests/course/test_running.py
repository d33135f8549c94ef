"""Run each chapter once, in an empty folder: the students' copy first, then every check."""

from copy import deepcopy
from pathlib import Path

import pytest
from nbclient import NotebookClient

from strucpal_lite.publishing.chapters import for_students, read, tags
from strucpal_lite.publishing.execution import PATIENCE

CHAPTERS = sorted(Path(__file__).parents[2].glob("notebooks/*.ipynb"))


def trials(chapter):
    """Each blank, mistake and solution, followed by its exercise's check."""
    cells, check = [], None
    for cell, following in zip(chapter.cells, [*chapter.cells[1:], None], strict=True):
        if "blank" in tags(cell):
            check = following if "check" in tags(following) else None
        attempts = tags(cell) & {"blank", "mistake", "solution"}
        if attempts and cell.cell_type == "code":
            cells.append(deepcopy(cell))
            if check:
                cells.append(deepcopy(check))
                cells[-1].metadata.attempt = attempts.pop()
            if "solution" in tags(cell):
                check = None
    return cells


@pytest.fixture(scope="module", params=CHAPTERS, ids=lambda path: path.stem)
def cells(request, tmp_path_factory):
    chapter = read(request.param)
    notebook = for_students(chapter)
    notebook.cells += trials(chapter)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    folder = tmp_path_factory.mktemp("chapter")
    NotebookClient(notebook, startup_timeout=PATIENCE, iopub_timeout=PATIENCE).execute(cwd=folder)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def printed(cell, stream="stdout"):
    return "".join(output.text for output in cell.outputs if output.get("name") == stream)


def verdicts(cells, attempt):
    found = [printed(cell) for cell in cells if cell.metadata.get("attempt") == attempt]
    assert found, f"no {attempt} was checked"
    return [text[max(map(text.rfind, ["✓ ", "✗ ", "○ ", "! "])) :].strip() for text in found]


def test_checks_accept_the_solutions(cells):
    assert set(verdicts(cells, "solution")) == {"✓ Correct."}


def test_checks_tell_that_a_blank_is_not_started(cells):
    for verdict in verdicts(cells, "blank"):
        assert verdict.startswith("○ Not started"), "pass the blank's result straight to expect()"


def test_checks_reject_typical_mistakes_with_a_hint(cells):
    for verdict in verdicts(cells, "mistake"):
        assert verdict.startswith("✗ Not yet.")
        assert len(verdict.splitlines()[-1].split()) >= 7, "the hint should be a sentence"


def test_each_figure_has_a_cell_and_alt_text_of_its_own(cells):
    for cell in cells:
        bundles = [output.get("data", {}) for output in cell.outputs]
        figures = [data for data in bundles if "image/png" in data and "text/html" not in data]
        if figures or "slide" in cell.metadata or "alt" in cell.metadata:
            assert len(figures) == 1, cell.source
            assert len(cell.metadata.get("alt", "").split()) >= 8, cell.source


def test_nothing_warns_or_shows_a_stray_object(cells):
    for cell in cells:
        assert "Warning" not in printed(cell, "stderr"), cell.source
        for data in (output.get("data", {}) for output in cell.outputs):
            if set(data) == {"text/plain"}:
                assert not data["text/plain"].startswith(("<", "[<", "Text(")), cell.source
