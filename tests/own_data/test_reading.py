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

from strucpal_lite.own_data.table import read_table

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
        ({"delimiter": ":"}, {"separator": ":"}),
        ({"encoding": "utf-8-sig", "quoting": csv.QUOTE_ALL}, {}),
        ({"encoding": "cp1252"}, {"encoding": "cp1252"}),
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
    with pytest.raises(ValueError, match="Line 1 is not valid CSV"):
        read_table(tmp_path / "table.csv", "grade")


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
def test_a_title_is_never_taken_for_the_header(rows, save, name, title):
    path = save([title, [], *rows], name)
    with pytest.raises(ValueError, match="--header-row"):
        read_table(path, "grade")
    table = read_table(path, "grade", header_row=3)
    assert_holds(table, rows)
    assert table.cells.index[0] == 4


@FORMATS
@pytest.mark.parametrize("first", ["Total", None])
def test_a_row_of_totals(rows, save, name, first):
    sums = [round(sum(row[j] for row in rows[1:]), 2) for j in (1, 2)]
    path = save([*rows, [first, *sums, None, None]], name)
    with pytest.raises(ValueError, match="Row 32 looks like a row of totals: pass --last-row 31"):
        read_table(path, "grade")
    assert_holds(read_table(path, "grade", last_row=31), rows)


def test_a_footnote_is_left_out_with_a_note(rows, save):
    table = read_table(save([*rows, ["Source: our own", *[None] * 4]]), "grade")
    assert_holds(table, rows)
    assert "Left out 1 row with no value" in table.summary()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "table.csv is empty"),
        ("\ufeff\r\n \r\n", "table.csv is empty"),
        ("x,grade\n", "no rows below the header"),
        ("grade\na\nb\n", "a single column"),
        ("x,x,grade\n1,2,a\n", "More than one column is called 'x'"),
        ("x,grade\n1,a\n1,5,b\n", "Row 3 has 3 cells where the header has 2"),
        ("x,y,grade\n1,2,a\n3,b\n", "Row 3 has 2 cells where the header has 3"),
        ('x,grade\n1,a\n2,"b\n3,a\n', "Row 3 is not valid CSV"),
        ("x,,grade\n1,,a\n2,7,b\n", "Row 3 holds '7' in column 2, which has no name"),
        ("x,grade\n1,a\nx,grade\n2,b\n", "Row 3 repeats the header"),
        ("x,grade\nkg,\n1,a\n2,b\n", "row 2 has 'kg': delete that row if it gives units"),
        ("x;grade\n1.234;a\n980;b\n", "Row 2 holds '1.234', whose point may mark"),
        ("x;grade\n1,234;a\n980;b\n", 'with --decimal "," or --decimal "." --thousands ","'),
        ("x;grade\n1.234;a\n9,5;b\n", 'with --decimal "," --thousands "."'),
        ("x;grade\n1.5;a\n9,5;b\n", "row 3 has '9,5'"),
        ('x,grade\n"1,5",a\n"2,5",b\n', 'with --decimal ","'),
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
    ],
)
def test_ways_of_writing_a_number(save, cell, options, value):
    path = save([["x", "grade"], [cell, "a"], [7, "b"]], delimiter=";")
    assert read_table(path, "grade", **options).X[0, 0] == value


@pytest.mark.parametrize(
    ("saved", "options", "message"),
    [
        ({"encoding": "cp1252"}, {}, "not utf-8 text: name its --encoding"),
        ({"encoding": "utf-16"}, {}, "not utf-8 text: name its --encoding"),
        ({}, {"encoding": "klingon"}, "not klingon text"),
        ({"name": "table.xls"}, {}, "Cannot read .xls files"),
        ({}, {"sheet": "Data"}, "--sheet is for .xlsx"),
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
    with pytest.raises(ValueError, match=r"choose another --sheet \('Sheet'\)"):
        read_table(path, "grade")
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
    with pytest.raises(ValueError, match="Cell B2 holds a formula that was never calculated"):
        read_table(path, "grade")

    calculated = tmp_path / "calculated.xlsx"
    with ZipFile(path) as source, ZipFile(calculated, "w") as copy:
        for name in source.namelist():  # openpyxl cannot store a result, so we add it
            copy.writestr(name, re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>42</v>", source.read(name)))
    assert read_table(calculated, "grade").X[0, 2] == 42


def test_an_error_cell_is_not_a_missing_number(workbook):
    with pytest.raises(ValueError, match="row 5 has '#DIV/0!'"):
        read_table(workbook(lambda sheet: sheet.cell(5, 2, "#DIV/0!")), "grade")


def test_a_date_cell_reads_as_it_is_shown(workbook):
    table = read_table(workbook(lambda sheet: sheet.cell(2, 1, datetime(2024, 1, 31))), "grade")
    assert table.cells.loc[2, "id"] == "2024-01-31"


def test_formatting_far_below_the_table(rows, workbook):
    path = workbook(lambda sheet: setattr(sheet["A1000000"], "font", Font(bold=True)))
    with pytest.raises(ValueError, match="formatted empty ones included .--last-row"):
        read_table(path, "grade")
    assert_holds(read_table(path, "grade", last_row=100), rows)
