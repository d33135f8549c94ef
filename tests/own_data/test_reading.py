"""A file as people save it gives the clean file's table, or a message that names the cause."""

import csv
import re
from datetime import datetime
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font

from strucpal_lite.own_data.tables.table import read_table

FORMATS = pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])


def assert_holds(table, rows):
    """Compare with the typed values themselves. Columns come in the order of their names."""
    _, weight, temp, region, grade = zip(*rows[1:], strict=True)
    expected = np.column_stack([np.array(region) == "Süd", temp, weight])
    np.testing.assert_array_equal(table.X, expected)
    assert [table.target.classes[c] for c in table.target.y] == list(grade)


@pytest.mark.parametrize(
    ("saved", "options"),
    [
        ({}, {}),
        ({"name": "table.tsv", "delimiter": "\t"}, {}),
        ({"name": "TABLE.TXT", "delimiter": "|"}, {}),
        ({"name": "table.xlsx"}, {}),
        ({"name": "table.xlsx"}, {"decimal": ","}),
        ({"delimiter": ";"}, {}),
        ({"delimiter": ";", "decimal": ","}, {}),
        ({"delimiter": "\t", "decimal": ","}, {"decimal": ",", "separator": "tab"}),
        ({"decimal": ","}, {"decimal": ","}),
        ({"decimal": ","}, {}),
        ({"encoding": "utf-16", "delimiter": "\t", "decimal": ","}, {}),
        ({"delimiter": ":"}, {"separator": ":"}),
        ({"encoding": "utf-8-sig", "quoting": csv.QUOTE_ALL}, {}),
        ({"encoding": "cp1252"}, {}),
        ({"encoding": "cp1252"}, {"encoding": "cp1252"}),
        ({"encoding": "mac_roman"}, {"encoding": "mac_roman"}),
        ({"encoding": "utf-16", "delimiter": "\t"}, {}),
        ({"encoding": "utf-16", "delimiter": "\t"}, {"encoding": "utf-16"}),
        ({"lineterminator": "\r\n"}, {}),
        ({"lineterminator": "\r"}, {}),
    ],
    ids=str,
)
def test_ways_of_saving(rows, save, saved, options):
    table = read_table(save(rows, **saved), "grade", **options)
    assert_holds(table, rows)
    assert list(table.cells.index) == list(range(2, 32))


def test_a_dataframe_reads_like_its_file(rows):
    assert_holds(read_table(pd.DataFrame(rows[1:], columns=rows[0]), "grade"), rows)


def test_the_order_of_columns_plays_no_part(rows, save):
    assert_holds(read_table(save([row[::-1] for row in rows]), "grade"), rows)


@FORMATS
def test_blank_rows_are_skipped_but_keep_their_numbers(rows, save, name):
    path = save([[], *rows[:3], [None] * 5, [" "], *rows[3:], [], []], name)
    table = read_table(path, "grade")
    assert_holds(table, rows)
    assert list(table.cells.index[:4]) == [3, 4, 7, 8]


def test_a_line_break_in_a_cell_is_not_a_new_row(rows, save):
    rows[1][0] = "two\r\nlines"
    assert read_table(save(rows), "grade").cells.index[-1] == 31


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_line_break_in_the_header_or_the_title(rows, save, delimiter):
    rows[0][0] = "sample\nid"
    assert_holds(read_table(save(rows, delimiter=delimiter), "grade"), rows)
    path = save([["Harvest\nof\n2024"], *rows], delimiter=delimiter)
    assert_holds(read_table(path, "grade", header_row=2), rows)


def test_a_quotation_mark_that_opens_a_long_file(tmp_path):
    (tmp_path / "table.csv").write_text('"x,grade\n' + "1,a\n" * 50_000)
    with pytest.raises(ValueError, match="Row 1 is not valid CSV"):
        read_table(tmp_path / "table.csv", "grade")


@pytest.mark.parametrize("delimiter", "\t;")
@pytest.mark.parametrize("cells", [{3: '"boxed', 13: 'screen 15"'}, {3: '"Red" valve'}, {3: '"a'}])
def test_stray_quotation_marks_swallow_no_row(rows, tmp_path, cells, delimiter):
    lines = [[*map(str, row), cells.get(i, "remark")] for i, row in enumerate(rows)]
    (tmp_path / "table.txt").write_text("\n".join(map(delimiter.join, lines)), encoding="utf-8")
    table = read_table(tmp_path / "table.txt", "grade", ignore=["remark"])
    if len(cells) == 2 and delimiter == ";":  # that is valid CSV
        assert "check row 4: a quoted cell has lines that look like rows" in table.origin
        return
    assert_holds(table, rows)
    assert table.cells.loc[4, "remark"] == cells[3] and "quotation marks kept" in table.origin


def test_whatever_a_csv_writer_wrote_is_read_back(save):
    rng = np.random.default_rng(0)
    pieces = ["word", " ", ",", ";", "\t", "|", '"', "\n", "\r\n", "'", "m² €5", "1,5", "✓"]
    for _ in range(60):
        names = [f"note {j}" for j in range(rng.integers(1, 4))]
        body = [["a" + "".join(rng.choice(pieces, 4)) for _ in names] for _ in range(12)]
        body = [[*cells, "ab"[i % 2]] for i, cells in enumerate(body)]
        path = save([[*names, "y"], *body], delimiter=str(rng.choice([",", ";", "\t"])))
        assert read_table(path, "y", as_text=names).cells.to_numpy().tolist() == body


def test_a_cell_of_200_000_characters(rows, save):
    rows[5][0] = "long, " * 33_334
    assert read_table(save(rows), "grade").cells.loc[6, "id"] == rows[5][0]


@pytest.mark.parametrize("delimiter", " \t")
def test_rows_with_names_as_r_writes_them(rows, save, delimiter):
    named = [rows[0], *([str(i), *row] for i, row in enumerate(rows[1:], start=1))]
    table = read_table(save(named, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC), "grade")
    assert_holds(table, rows)
    assert "row names" in table.origin


def test_a_separator_at_the_end_of_each_row(rows, save):
    assert_holds(read_table(save([rows[0], *([*row, ""] for row in rows[1:])]), "grade"), rows)


@FORMATS
@pytest.mark.parametrize(
    "more",
    [
        [[None, "Response", "Response", "Response", "Response"]],
        [[None, "g", "°C", None, None]],
        [["Your id", "How heavy?", "How warm?", "Where?", "How good?"], ["{}", *"abcd"]],
    ],
)
def test_further_header_rows_are_left_out_with_a_note(rows, save, name, more):
    table = read_table(save([rows[0], *more, *rows[1:]], name), "grade")
    assert_holds(table, rows)
    assert "Left out row 2: it looks like more of the header" in table.summary()


def test_a_survey_with_no_column_of_numbers(save):
    body = [[f"r{i}", ["yes", "no"][i % 2], "NS"[i // 15], "ab"[i % 2]] for i in range(30)]
    path = save([["ID", "Cycles?", "Region", "t"], ["", *["Response"] * 3], *body])
    assert read_table(path, "t").target.classes == ["a", "b"]


def test_a_first_row_with_gaps_and_a_rare_category_is_data(rows, save):
    rows[1][:4] = [None, "n/a", "?", "East"]
    assert len(read_table(save(rows), "grade").X) == 30


@FORMATS
def test_a_missing_header_is_called_so(rows, save, name):
    with pytest.raises(ValueError, match="a header seems to be missing"):
        read_table(save(rows[1:], name), "grade")


def test_a_missing_header_is_not_blamed_on_a_quotation_mark(tmp_path):
    (tmp_path / "a.tsv").write_text(
        'ham\t"Go until, you know\n' + "spam\tWin\nham\tOk, see you\n" * 30
    )
    with pytest.raises(ValueError, match="a header seems to be missing"):
        read_table(tmp_path / "a.tsv", "label")


@FORMATS
@pytest.mark.parametrize("names", [["Which?"] * 3, ["Which?", None, None]])
@pytest.mark.parametrize("second", [[], [[None, "Bus", "Car", "Bike", "Response"]]])
def test_a_survey_question_that_spans_columns(save, name, names, second):
    ticks = [["Bus" * (i % 2 == 0), "Car" * (i % 3 == 0), "Bike" * (i % 5 == 0)] for i in range(30)]
    body = [[20 + i % 7, *ticks[i], "ab"[i % 2]] for i in range(30)]
    table = read_table(save([["age", *names, "y"], *second, *body], name), "y")
    assert table.X.shape == (30, 4) and table.target.classes == ["a", "b"]
    assert re.search(r"\n  (Which\?|\(unnamed\)) \(2\) +text", table.summary())


def test_joined_files_and_rows_that_stop_early(rows, save):
    assert_holds(read_table(save([*rows[:9], rows[0], *rows[9:]]), "grade"), rows)
    table = read_table(save([*rows[:9], *(row[:-1] for row in rows[9:])]), "grade")
    assert table.target.sizes.sum() == 8 and "Cells are lacking in rows 10, 11" in table.summary()


def test_a_cell_of_the_data_is_not_taken_for_the_header(rows, save):
    with pytest.raises(ValueError, match="Row 1 has no column 'poor'"):
        read_table(save(rows), "poor")


def test_the_target_is_found_with_either_apostrophe(rows, save):
    rows[0][-1] = "buyer\u2019s grade"
    assert_holds(read_table(save(rows), "buyer's grade"), rows)


@FORMATS
def test_empty_columns_beside_the_table(rows, save, name):
    assert_holds(read_table(save([[None, *row, None] for row in rows], name), "grade"), rows)


@pytest.mark.parametrize("header", [" Gráde ", "GRÁDE", "grá de", "gra\u0301de", "gráde\u00a0"])
def test_the_target_is_found_in_any_case_and_spacing(rows, save, header):
    rows[0][-1] = header
    assert_holds(read_table(save(rows), "gráde"), rows)


def test_two_columns_that_could_be_the_target(rows, save):
    rows[0][0] = "Grade"
    assert read_table(save(rows), "grade").target.classes == ["good", "médiocre", "poor"]
    with pytest.raises(ValueError, match="could mean any of 'Grade', 'grade'"):
        read_table(save(rows), "GRADE")


@FORMATS
@pytest.mark.parametrize("title", [["Harvest"], ["Harvest", *[None] * 4], ["grade"], ["a", "b"]])
def test_a_title_is_passed_over(rows, save, name, title):
    path = save([title, [], *rows], name)
    assert_holds(read_table(path, "grade", header_row=3), rows)
    with pytest.raises(ValueError, match="--header-row|cells where the header"):
        read_table(path, "grade", header_row=1)
    table = read_table(path, "grade")
    assert_holds(table, rows)
    assert "header in row 3 (1 row above it left out)" in table.origin
    assert table.cells.index[0] == 4


@pytest.mark.parametrize("delimiter", ",;\t")
def test_comment_lines_are_passed_over(rows, save, delimiter):
    path = save(rows, delimiter=delimiter)
    path.write_bytes(b"# grade, by region; see a|b\n" * 10 + path.read_bytes())
    assert_holds(read_table(path, "grade"), rows)


@FORMATS
@pytest.mark.parametrize("first", ["Total", None])
def test_a_row_of_totals(rows, save, name, first):
    sums = [round(sum(row[j] for row in rows[1:]), 2) for j in (1, 2)]
    path = save([*rows, [first, *sums, None, None]], name)
    table = read_table(path, "grade")
    assert_holds(table, rows)
    assert "Left out row 32: it looks like totals" in table.summary()
    assert len(read_table(path, "grade", last_row=32).X) == 31
    assert_holds(read_table(path, "grade", last_row=31), rows)


def test_a_footnote_is_left_out_with_a_note(rows, save):
    table = read_table(save([*rows, ["Source: our own", *[None] * 4]]), "grade")
    assert_holds(table, rows)
    assert "Left out row 32, with no value" in table.summary()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "table.csv is empty"),
        ("\ufeff\r\n \r\n", "table.csv is empty"),
        ("x,grade\n", "no rows below the header"),
        ("grade\na\nb\n", "a single column"),
        ("x,grade,grade\n1,2,a\n", "More than one column is called 'grade'"),
        ("x,grade\n1,a\n1,5,b\n", "Row 3 has 3 cells where the header has 2"),
        ("x,y,grade\n1,2,b\n3,b\n", "Row 3 has 2 cells where the header has 3"),
        ('x,grade\n1,a\n2,"b\n3,a\n', "Row 3 is not valid CSV"),
        ("x;grade\n1.234;a\n98;b\n", "Row 2 holds '1.234', whose mark may be"),
        ("x;grade\n98;b\n1,234;a\n", "Row 3 holds '1,234', whose mark may be"),
    ],
)
def test_text_that_cannot_be_read_without_guessing(tmp_path, text, message):
    (tmp_path / "table.csv").write_bytes(text.encode())
    with pytest.raises(ValueError, match=message):
        read_table(tmp_path / "table.csv", "grade")


@pytest.mark.parametrize(
    ("cell", "options", "value"),
    [
        ("1.234", {"thousands": "."}, 1234),
        ("1.234", {"decimal": "."}, 1.234),
        ("1,234.5", {"thousands": ","}, 1234.5),
        ("1\u202f234,5", {"thousands": " ", "decimal": ","}, 1234.5),
        ("1'234.5", {"thousands": "'"}, 1234.5),
        ("\u22121.5e2", {}, -150),
        ("1,5E-02", {}, 0.015),
        ("1,234.5", {}, 1234.5),
        ("-1.234.567,890", {}, -1234567.89),
        ("1\u00a0234,5", {}, 1234.5),
        ("9,5", {"decimal": "."}, 9.5),
    ],
)
def test_ways_of_writing_a_number(save, cell, options, value):
    path = save([["x", "grade"], [cell, "a"], [7, "b"]], delimiter=";")
    assert read_table(path, "grade", **options).X[0, 0] == value


@pytest.mark.parametrize(
    ("saved", "options", "message"),
    [
        ({"encoding": "cp1252"}, {"encoding": "utf-8"}, "not utf-8 text: name its --encoding"),
        ({}, {"encoding": "klingon"}, "not klingon text"),
        ({"name": "table.json"}, {}, "is no table"),
        ({}, {"sheet": "Data"}, "--sheet is for workbooks"),
        ({}, {"separator": ";;"}, "--separator must be one character"),
        ({}, {"decimal": ";"}, "--decimal must be"),
        ({}, {"decimal": ",", "thousands": ","}, "differ from the decimal mark"),
        ({}, {"header_row": 99}, "empty from row 99 on"),
        ({"name": "table.xlsx"}, {"header_row": 99}, "empty from row 99 on"),
        ({"name": "table.xlsx"}, {"sheet": "Data"}, "the sheets are 'Sheet'"),
    ],
)
def test_a_wrong_or_missing_option_is_named(rows, save, saved, options, message):
    with pytest.raises(ValueError, match=message):
        read_table(save(rows, **saved), "grade", **options)


def test_text_under_the_name_of_a_workbook(rows, save, tmp_path):
    with pytest.raises(ValueError, match="not a readable workbook"):
        read_table(save(rows).rename(tmp_path / "table.xlsx"), "grade")


def test_a_workbook_that_is_damaged_inside(rows, save):
    path = save(rows, "table.xlsx")
    before, name, after = path.read_bytes().partition(b"xl/worksheets/sheet1.xml")
    path.write_bytes(before + name + b"\xff" * 8 + after[8:])
    with pytest.raises(ValueError, match="not a readable workbook"):
        read_table(path, "grade")


def test_true_and_false_read_as_the_sheet_shows_them(save):
    path = save([["x", "y"], [0.5, True], [0.7, None]], "table.xlsx")
    assert read_table(path, "y", classes=["TRUE", "FALSE"]).target.classes == ["FALSE", "TRUE"]


@pytest.fixture
def workbook(rows, save):
    """Save the table as a workbook, after `change` has edited its sheet."""

    def workbook(change):
        path = save(rows, "table.xlsx")
        book = openpyxl.load_workbook(path)
        change(book.active)
        book.save(path)
        return path

    return workbook


def test_a_cover_sheet(rows, workbook):
    path = workbook(lambda sheet: sheet.parent.create_sheet("Cover", 0).append(["Read me"]))
    assert_holds(read_table(path, "grade"), rows)
    with pytest.raises(ValueError, match=r"choose another --sheet \('Sheet'\)"):
        read_table(path, "grade", sheet="Cover")
    assert_holds(read_table(path, "grade", sheet="sheet"), rows)


def test_a_hidden_sheet_is_passed_over(rows, workbook):
    def hide(sheet):
        sheet.parent.create_sheet("Old", 0).sheet_state = "hidden"
        sheet.parent.active = 1

    assert_holds(read_table(workbook(hide), "grade"), rows)


def test_a_merged_label_counts_for_all_its_rows(workbook):
    table = read_table(workbook(lambda sheet: sheet.merge_cells("E2:E4")), "grade")
    assert table.target.y[:5].tolist() == [0, 0, 0, 0, 1]


def test_a_formula_gives_its_result_and_needs_one(workbook, tmp_path):
    path = workbook(lambda sheet: sheet.cell(2, 2, "=40+2"))
    assert "1 missing, first in row 2" in read_table(path, "grade").notes["weight"]

    calculated = tmp_path / "calculated.xlsx"
    with ZipFile(path) as source, ZipFile(calculated, "w") as copy:
        for name in source.namelist():  # openpyxl cannot store a result, so we add it
            copy.writestr(name, re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>42</v>", source.read(name)))
    assert read_table(calculated, "grade").X[0, 2] == 42


def test_a_date_cell_reads_as_it_is_shown(workbook):
    table = read_table(workbook(lambda sheet: sheet.cell(2, 1, datetime(2024, 1, 31))), "grade")
    assert table.cells.loc[2, "id"] == "2024-01-31"


def test_formatting_far_below_the_table(rows, workbook):
    path = workbook(lambda sheet: setattr(sheet["A1000000"], "font", Font(bold=True)))
    assert_holds(read_table(path, "grade"), rows)


def rewritten(path, part, old, new):
    """The workbook with a change that openpyxl cannot make, or would take gigabytes to."""
    with ZipFile(path) as source, ZipFile(path.with_name("changed.xlsx"), "w") as copy:
        for name in source.namelist():
            content = source.read(name)
            assert part not in name or old in content
            copy.writestr(name, content.replace(old, new) if part in name else content)
    return path.with_name("changed.xlsx")


def test_a_huge_merged_range_on_another_sheet_does_no_harm(rows, workbook):
    path = workbook(lambda sheet: sheet.parent.create_sheet("Other").merge_cells("A1:B2"))
    path = rewritten(path, "sheet2.xml", b'mergeCell ref="A1:B2"', b'mergeCell ref="A1:Z1048576"')
    assert_holds(read_table(path, "grade"), rows)


def test_a_sheet_that_states_a_wrong_size(rows, save):
    path = rewritten(save(rows, "table.xlsx"), "sheet1.xml", b'ref="A1:E31"', b'ref="A1:B2"')
    assert_holds(read_table(path, "grade"), rows)


def test_a_title_merged_across_the_table(rows, workbook):
    def add_title(sheet):
        sheet.insert_rows(1)
        sheet["A1"] = "Harvest"
        sheet.merge_cells("A1:E1")

    assert_holds(read_table(workbook(add_title), "grade"), rows)
