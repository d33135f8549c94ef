"""What every chapter must have. Nothing here runs a notebook."""

import re
from pathlib import Path

import pytest

from strucpal_lite.publishing.chapters import read, tags, tidy

ROOT = Path(__file__).parents[2]
KNOWN_TAGS = {"blank", "check", "mistake", "solution", "answer"}
KNOWN_TAGS |= {"remove-cell", "remove-input", "remove-output", "hide-input"}
EXERCISE = re.compile(r"^### Exercise (\d+) \((pencil|code|explore)\): \S", re.M)


@pytest.fixture(params=sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def chapter(path):
    return read(path)


def prose(cells):
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def exercises(chapter):
    """Each exercise's number, kind, and cells up to the next heading."""
    found, cells = [], []
    for cell in chapter.cells:
        if cell.cell_type == "markdown" and re.search(r"^##+ ", cell.source, re.M):
            cells = []
            found += [(int(n), kind, cells) for n, kind in EXERCISE.findall(cell.source)]
        cells.append(cell)
    return found


def test_is_stored_tidy(chapter):
    assert chapter == tidy(chapter), "run `make tidy`"
    assert set().union(*map(tags, chapter.cells)) <= KNOWN_TAGS


def test_is_in_the_table_of_contents(path):
    assert f"file: notebooks/{path.stem}\n" in (ROOT / "_toc.yml").read_text()


def test_opens_with_objectives_and_a_duration(chapter):
    opening = chapter.cells[0].source
    assert opening.startswith("# ")
    assert re.search(r"^> \*\*In this chapter\*\* \(about \d+ minutes\)", opening, re.M)
    assert len(re.findall(r"^> - ", opening, re.M)) >= 2


def test_asks_for_a_prediction_and_has_a_recap(chapter):
    assert "> **Predict.**" in prose(chapter.cells)
    assert "## Recap\n" in prose(chapter.cells)


def test_has_the_length_of_a_lesson(chapter):
    computed = [cell.source for cell in chapter.cells if "Markdown(" in cell.source]
    text = re.sub(
        r"\$\$.*?\$\$|\]\(.*?\)", "", " ".join([prose(chapter.cells), *computed]), flags=re.S
    )
    words = [word for word in text.split() if re.search("[A-Za-z]", word)]
    assert 1200 <= len(words) <= 2800


def test_visible_code_cells_are_short(chapter):
    for cell in chapter.cells:
        if cell.cell_type == "code" and "jupyter" not in cell.metadata:
            assert len(cell.source.splitlines()) <= 25, cell.source


def test_uses_no_syntax_that_jupyterlab_would_show_raw(chapter):
    directive_role_or_target = r"^(?:```|:::)+\{|\{[\w:-]+\}`[^`]+`|^\([\w-]+\)=$|\{\{ "
    without_maths = re.sub(r"\$\$.*?\$\$|\$.*?\$", "", prose(chapter.cells), flags=re.S)
    assert not re.findall(directive_role_or_target, without_maths, re.M)


def test_links_name_files_so_that_they_work_in_jupyterlab(chapter, path):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", prose(chapter.cells))
    assert [link for link in links if not (path.parent / link).is_file()] == []


def test_has_a_figure_for_the_slides(chapter):
    assert any("slide" in cell.metadata for cell in chapter.cells)


def test_has_numbered_exercises_of_all_three_kinds(chapter):
    numbers, kinds, _ = zip(*exercises(chapter), strict=True)
    assert numbers == tuple(range(1, len(numbers) + 1))
    assert set(kinds) == {"pencil", "code", "explore"}


def test_every_exercise_has_its_parts_in_order(chapter):
    for number, kind, cells in exercises(chapter):
        parts = " ".join(
            tag for cell in cells for tag in tags(cell) & {"blank", "check", "mistake", "solution"}
        )
        order = "blank check (mistake )+" if kind == "code" else "(blank )?"
        assert re.fullmatch(order + "solution( solution)*", parts), f"exercise {number}: {parts}"
