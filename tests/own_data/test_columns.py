"""What becomes of each column, and of each label."""

import numpy as np
import pandas as pd
import pytest

from strucpal_lite.own_data.tables import limits
from strucpal_lite.own_data.tables.table import read_table

MEASURED = np.random.default_rng(0).normal(size=60).round(2)


def with_column(cells, name="extra", **options):
    frame = pd.DataFrame({name: cells, "x": MEASURED[: len(cells)], "y": "a"})
    return read_table(frame, "y", **options)


def labeled(save, labels, **options):
    path = save([["x", "y"], *zip(np.resize(MEASURED, len(labels)), labels, strict=True)])
    return read_table(path, "y", **options)


@pytest.mark.parametrize(
    ("name", "cells", "why"),
    [
        ("extra", [7] * 40, "constant"),
        ("extra", ["7", "7.0"] * 20, "constant"),
        ("extra", ["same"] * 40, "constant"),
        ("extra", [None] * 40, "empty"),
        ("extra", np.random.default_rng(0).permutation(40) + 500, "an identifier"),
        ("extra", [f"AB-{i}" for i in range(40)], "an identifier"),
        ("ticket", [f"{'KX ' * (i % 4 == 0)}{48213 + i**3}" for i in range(40)], "an identifier"),
        ("mail", [f"{'a' * i}@example.org" for i in range(1, 41)], "an identifier"),
        ("patientId", np.arange(40) ** 3, "an identifier"),
        ("Order ID", np.arange(40) ** 3, "an identifier"),
        ("extra", ["2024-01-31"] * 40, "constant"),
    ],
)
def test_columns_that_are_left_out(name, cells, why):
    table = with_column(cells, name)
    assert table.notes[name].startswith(f"left out: {why}")
    np.testing.assert_array_equal(table.X, MEASURED[:40, None])


@pytest.mark.parametrize("name", ["income", "acid", "humid", "valid"])
def test_whole_numbers_without_a_repeat_need_not_be_an_identifier(name):
    assert with_column(np.arange(40) ** 3, name).notes[name] == "numbers from 0 to 59319"


def test_thirty_different_ages_are_no_identifier():
    ages = np.random.default_rng(0).choice(np.arange(20, 71), 30, replace=False)
    for cells in ages, np.sort(ages):
        assert with_column(cells, "age").notes["age"].startswith("numbers")


@pytest.mark.parametrize("scale", [1e-170, 1e160])
def test_extreme_numbers_are_read(save, scale):
    path = save([["x", "y"], *([x, "a"] for x in (scale * MEASURED).tolist())])
    np.testing.assert_array_equal(read_table(path, "y").X[:, 0], scale * MEASURED)


def test_typed_and_written_numbers_are_read_alike(tmp_path):
    frame = pd.DataFrame(
        {"a": pd.array([3, None, 8, 3], "Int64"), "b": [0.1, 2.5, None, 1e-9], "y": "a"}
    )
    frame.to_csv(tmp_path / "table.csv", index=False)
    np.testing.assert_array_equal(
        read_table(frame, "y").X, read_table(tmp_path / "table.csv", "y").X
    )
    assert "'inf' taken as missing" in read_table(frame.fillna({"b": np.inf}), "y").notes["b"]


def test_an_embedding_of_7000_rows_is_read_and_summed_up_in_a_line():
    X = np.random.default_rng(0).random((7_000, 768))
    table = read_table(pd.DataFrame(X).add_prefix("e").assign(y="a"), "y")
    assert table.X.shape == X.shape
    assert table.summary().splitlines()[-1].startswith("  768 other columns  numbers")


@pytest.mark.parametrize(("wrong", "warned"), [(0, True), (1, False)])
def test_a_column_that_gives_the_label_away(wrong, warned):
    y = np.arange(60) % 2
    alive = np.where(y ^ (np.arange(60) < wrong), "yes", "no")
    table = read_table(pd.DataFrame({"alive": alive, "x": MEASURED, "y": y}), "y")
    assert ("'alive' gives the label away" in table.summary()) == warned
    assert "'x' gives" not in table.summary()


def test_row_names_from_pandas_or_r_are_left_out(tmp_path):
    pd.DataFrame({"x": [0.5, 0.1, 0.9], "y": "a"}, [30, 7, 12]).to_csv(tmp_path / "table.csv")
    assert read_table(tmp_path / "table.csv", "y").X.tolist() == [[0.5], [0.1], [0.9]]


def test_the_user_overrules_every_guess():
    assert with_column(range(40), as_numbers=["EXTRA"]).X.shape == (40, 2)
    assert with_column(MEASURED**2, ignore="extra").X.shape == (60, 1)
    codes = with_column([1, 2, 3] * 10, as_text=["extra"])
    assert codes.encoder.fit_transform(codes.X).shape == (30, 3 + 1)
    with pytest.raises(ValueError, match="no column 'extar': the columns are 'extra', 'x', 'y'"):
        with_column(range(40), ignore=["extar"])
    with pytest.raises(ValueError, match="'y' is the target"):
        with_column(range(40), ignore=["y"])
    with pytest.raises(ValueError, match="No column is left to learn from"):
        with_column(range(40), ignore=["x"])


def test_text_is_one_hot_encoded_with_a_category_for_missing():
    table = with_column(["red", "blue", None, "Red ", "blue"])
    one_hot = table.encoder.fit_transform(table.X)[:, :-1]
    assert one_hot.tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]]
    assert "'red', 'Red' count as one" in table.notes["extra"]


def test_a_curly_apostrophe_makes_no_new_category():
    table = with_column(["Côte d'Or", "Côte d\u2019Or", "Jura", "Jura"])
    assert table.X[:, 0].tolist() == [0, 0, 1, 1]


def test_a_column_of_ones_and_empty_cells_is_a_tick():
    ticks = [1, None] * 10
    table = with_column(ticks)
    assert table.encoder.fit_transform(table.X)[:2, :-1].tolist() == [[1, 0], [0, 1]]


def test_rare_categories_share_a_column():
    names = [f"town {i}" for i in range(50)] * 4
    table = read_table(pd.DataFrame({"town": names, "y": "a"}), "y")
    assert table.encoder.fit_transform(table.X).shape == (200, 30)


def test_missing_numbers_get_the_median():
    table = with_column([1.5, None, 2.5, "n/a", 90])
    assert table.encoder.fit_transform(table.X)[:, 0].tolist() == [1.5, 2.5, 2.5, 2.5, 90]
    assert "2 missing, first in row 1" in table.notes["extra"]


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
@pytest.mark.parametrize("word", ["heavy", "inf", "1e999", "1_000", "-", "#DIV/0!", "#N/A"])
def test_a_word_among_numbers_is_missing_and_its_row_is_named(rows, save, name, word):
    rows[16][1] = word
    table = read_table(save(rows, name), "grade")
    assert np.isnan(table.X[:, 2]).nonzero()[0].tolist() == [15]
    assert "1 missing, first in row 17" in table.notes["weight"]


@pytest.mark.parametrize("numbers", [[0, 1] * 28, MEASURED[:20]])
def test_a_common_word_among_numbers_is_a_category_too(numbers):
    table = with_column([*numbers, *["unknown"] * (60 - len(numbers))])
    assert table.X[:, 1].tolist() == [0] * len(numbers) + [1] * (60 - len(numbers))
    assert f"'unknown' taken as missing, first in row {len(numbers)}" in table.notes["extra"]


@pytest.mark.parametrize("saved", [{}, {"delimiter": ";"}, {"name": "table.xlsx"}], ids=str)
@pytest.mark.parametrize(
    "written",
    [
        {" $2,340.75 ": 2340.75, " $-   ": 0, " $(410.00)": -410, "-$5": -5},
        {"R$1,250": 1250, "R$980": 980},
        {"1.250,50 €": 1250.5, "1.300 €": 1300, "7 €": 7},
        {"7.25%": 7.25, "12 %": 12},
        {"1,029": 1029, "987": 987},
        {"１２": 12, "３．５": 3.5},
        {"18.2 kmpl": 18.2, "9 kmpl": 9},
        {"14": 14, "31": 31, "10 or younger": 10, "<5": 5, "65+": 65},
        {"700-704": 700, "705 – 709": 705, "$10 to $20": 10},
        {"₹1,23,456": 123456, "₹ 20": 20},
        {"12-": -12, "80 m²": 80, "1 234": 1234},
    ],
    ids=lambda written: next(iter(written)),
)
def test_amounts(save, written, saved):
    path = save([["x", "y"], *([text, "a"] for text in [*written] * 7)], **saved)
    assert read_table(path, "y").X[:, 0].tolist() == [*written.values()] * 7


def test_a_second_unit_is_kept_as_a_category():
    table = with_column([f"{10 + i**2} {('kmpl', 'km/kg')[i % 2]}" for i in range(40)])
    assert table.X[:3, :2].tolist() == [[10, 1], [11, 0], [14, 1]]


def test_addresses_are_not_amounts():
    streets = [f"{i**2} {name} Street" for i, name in enumerate("ABCDEFGHIJKLMNOPQRST")]
    assert with_column(streets).notes["extra"].startswith("free text")


MOMENTS = pd.date_range("2019-03-09 17:00", periods=60, freq="127h")


@pytest.mark.parametrize(
    "cells",
    [
        *map(MOMENTS.strftime, ["%Y-%m-%d %H:%M", "%d.%m.%Y", "%m/%d/%y %I:%M %p", "%d/%m/%Y"]),
        *map(MOMENTS.strftime, ["%d %b %Y", "%A, %B %d, %Y", "%Y年%m月%d日", "%d-%b-%y"]),
        MOMENTS,
        MOMENTS.tz_localize("Europe/Berlin"),
    ],
    ids=lambda cells: str(cells[0]),
)
def test_dates_become_their_parts(cells):
    table = with_column(list(cells), "date")
    assert table.notes["date"].startswith("dates or times, as date, month, day, weekday, weekend")
    assert table.X[0, :5].tolist() == [17964, 3, 9, 5, 1]  # a Saturday
    assert table.X[:, 2].tolist() == MOMENTS.day.tolist()


def test_a_time_of_day_is_its_hour_and_a_doubtful_order_is_named():
    assert with_column(["17:30", "8:15", "9:00 PM"]).X[:, 0].tolist() == [17.5, 8.25, 21]
    assert "month before day" in with_column(["01/02/2024", "03/04/2024"]).notes["extra"]


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_among_words_only_an_empty_cell_is_unlabeled(save, name):
    labels = ["NA", "None", "nan", "null", "?", "no", None, " "]
    path = save([["x", "y"], *zip(MEASURED.tolist(), labels, strict=False)], name)
    _, classes, y, *_ = read_table(path, "y").target
    assert [classes[c] for c in y[:6]] == ["NA", "None", "nan", "null", "?", "no"]
    assert y[6:].tolist() == [-1, -1]


@pytest.mark.parametrize("pair", [["0", "1"], ["FALSE", "TRUE"]])
def test_among_codes_na_is_no_label(save, pair):
    table = labeled(save, [*pair, "NA"] * 3)
    assert (table.target.classes, table.target.y.tolist()) == (pair, [0, 1, -1] * 3)
    assert "'NA' (row 4) counts as no label" in table.summary()
    assert "NA" in labeled(save, [*pair, "NA"], classes=["NA"]).target.classes


def test_among_words_na_is_a_class_with_a_note_and_an_option(save):
    assert "'NA' (row 3) counts as a class" in labeled(save, ["EU", "NA", "US"]).summary()
    assert labeled(save, ["EU", "NA", "US"], unlabeled=["NA"]).target.y.tolist() == [0, -1, 1]


def test_1_and_1_point_0_are_one_class(save):
    target = labeled(save, ["1", "1.0", "10", "2.00", "2"], classes=[1.0, "3"]).target
    assert target.classes == ["1", "2", "3", "10"]
    assert target.y.tolist() == [0, 0, 3, 1, 1]


def test_long_class_codes_stay_apart(save):
    assert len(labeled(save, ["9007199254740992", "9007199254740993"]).target.classes) == 2


def test_a_code_that_resembles_a_huge_exponent_is_text(save):
    codes = ["0e" + "1" * 20, "0e" + "2" * 20]
    assert labeled(save, codes).target.classes == codes


def test_labels_that_differ_by_case_or_spaces_are_one_class(save):
    table = labeled(save, ["yes", "Yes", "Yes", "YES ", "no", "not sure", "not  sure"])
    assert table.target.classes == ["Yes", "no", "not sure"]
    assert "'Yes', 'yes', 'YES ' count as one class" in table.summary()


def test_spellings_that_are_named_side_by_side_stay_apart(save):
    genotypes = ["AA", "Aa", "aa"]
    assert labeled(save, genotypes, classes=genotypes).target.y.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("labels", "classes", "noted"),
    [
        (["0", "1"] * 5 + ["-1"] * 50, ["-1", "0", "1"], "a class"),
        (["cat", "dog", "dog", "-1"], ["cat", "dog"], "no label"),
        (["-1", "0", "1"] * 5, ["-1", "0", "1"], "a class"),
        (["-1", "1", "", ""] * 5, ["-1", "1"], None),
        (["-1", "-1", "1"] * 5, ["-1", "1"], None),
    ],
)
def test_minus_one_as_a_mark_for_no_label(save, labels, classes, noted):
    table = labeled(save, labels)
    assert table.target.classes == classes
    assert f"counts as {noted}" in table.summary() if noted else "Note" not in table.summary()
    assert "-1" in labeled(save, labels, classes=["-1"]).target.classes


@pytest.mark.parametrize("labels", [MEASURED, [0.31, 2.7, 1.44], np.arange(60) ** 2])
def test_a_continuous_target(save, labels):
    with pytest.raises(ValueError, match="'y' looks continuous"):
        labeled(save, labels)


@pytest.mark.parametrize("labels", [[0.5, 1, 1.5] * 9, list(range(40)) * 5])
def test_numbers_that_repeat_are_classes(save, labels):
    assert len(labeled(save, labels).target.classes) == len(set(labels))


def test_the_summary_has_a_line_for_each_column_and_no_control_character(rows, save):
    rows[0][1], rows[1][4] = "net\nweight", "\x1b[2Jgood"
    first, *lines = read_table(save(rows), "grade").summary().splitlines()
    assert first == "table.csv: 30 rows, separated by ',', header in row 1"
    assert [line.split()[0] for line in lines] == ["id", r"'net\nweight'", *rows[0][2:]]
    assert all(line.isprintable() for line in lines)


@pytest.mark.parametrize(
    ("n_rows", "n_columns", "message"),
    [(200_001, 2, "200,000 rows"), (2, 4_001, "4,000 columns"), (101, 1_000, "100,000 cells")],
)
def test_tables_beyond_the_limits(tmp_path, monkeypatch, n_rows, n_columns, message):
    if "cells" in message:
        monkeypatch.setattr(limits, "CELLS", 100_000)
    names = ["y", *(f"x{j}" for j in range(1, n_columns))]
    path = tmp_path / "table.csv"
    path.write_text(",".join(names) + f"\n{','.join('1' * n_columns)}" * n_rows)
    for source in path, pd.DataFrame(np.ones((n_rows, n_columns)), columns=names):
        with pytest.raises(ValueError, match=f"The limit is {message}"):
            read_table(source, "y")


def test_the_limit_on_classes(save):
    assert len(labeled(save, [f"c{i}" for i in range(100)]).target.classes) == 100
    with pytest.raises(ValueError, match="The limit is 100 classes for 'y'"):
        labeled(save, [f"c{i}" for i in range(101)])


@pytest.mark.parametrize(
    ("name", "limit", "value", "message"),
    [
        ("table.csv", "TEXT_MEGABYTES", 0, "MB for a text file"),
        ("table.xlsx", "WORKBOOK_MEGABYTES", 0, "MB for an unpacked workbook"),
        ("table.xlsx", "ROWS", 29, "rows"),
        ("table.csv", "FEATURES", 3, "columns after encoding"),
        ("table.csv", "ENCODED_CELLS", 119, "cells after encoding"),
    ],
)
def test_the_other_limits(rows, save, monkeypatch, name, limit, value, message):
    monkeypatch.setattr(limits, limit, value + 1)
    assert len(read_table(save(rows, name), "grade").X) == 30
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(ValueError, match=f"The limit is {value} {message}"):
        read_table(save(rows, name), "grade")
