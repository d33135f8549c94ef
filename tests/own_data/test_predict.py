import csv
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import strucpal_lite as sp
from strucpal_lite import load_dataset
from strucpal_lite.own_data import predict, suggest

ADDED = ["grade_filled", "grade_source", "grade_probability", "grade_predicted"]


def records(path, encoding="utf-8-sig", **dialect):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.reader(file, **dialect))


@pytest.mark.parametrize("balanced", [False, True])
def test_is_the_recommended_classifier(blobs, balanced):
    X, y, _ = blobs
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(y=np.where(np.arange(150) < 20, y, np.nan))
    frame.index = [10, 10, 3] * 50
    result = predict(frame, "y", balanced=balanced)
    model = sp.recommended_classifier(X, class_weight="balanced" if balanced else None)
    model.fit(X[:20], y[:20])
    pd.testing.assert_frame_equal(result.iloc[:, :3], frame)
    assert result["y_filled"].tolist() == [*y[:20], *model.predict(X[20:])]
    assert result["y_source"].tolist() == ["given"] * 20 + ["predicted"] * 130
    expected = [*[1] * 20, *model.predict_proba(X[20:]).max(axis=1)]
    np.testing.assert_allclose(result["y_probability"], expected, atol=1e-4)


@pytest.mark.parametrize(
    "saved", [{}, {"delimiter": ";", "decimal": ",", "encoding": "cp1252"}], ids=str
)
def test_every_row_comes_back_with_its_cells_unchanged(rows, partly, save, strucpal, saved):
    remarks = ["remark", " padded ", "007", "@anna", "+44 20", "- item", 'a "b"\r\nc', "1.50"]
    table = [[*row, remark] for row, remark in zip(partly, remarks * 4, strict=False)]
    path = save([*table, ["Source: our own", *[""] * 5]], **saved)
    before, out = path.read_bytes(), path.with_name("out.csv")
    result = strucpal(
        "predict",
        path,
        "--target",
        "grade",
        "--out",
        out,
        "--ignore",
        "remark",
        *(["--decimal", ","] if saved else []),
    )
    assert result.status == 0 and "Predicted 24 rows from 6 labels" in result.err
    assert path.read_bytes() == before

    dialect = {"delimiter": saved.get("delimiter", ",")}
    written = records(out, saved.get("encoding", "utf-8"), **dialect)
    assert [row[:-4] for row in written] == records(path, saved.get("encoding", "utf-8"), **dialect)
    header, *body, footnote = (row[-4:] for row in written)
    assert (header, footnote) == (ADDED, [""] * 4)
    assert all(new[0] == new[3] for new in body)
    assert np.mean([new[0] == row[-1] for new, row in zip(body, rows[1:], strict=True)]) > 0.7
    assert body[-1][2].startswith(f"0{saved.get('decimal', '.')}")


def test_a_workbook_comes_back_with_its_types(partly, save, tmp_path):
    others = ["other", "007", datetime(2024, 1, 31), True, 2.5, None, "text"]
    table = [[*row, other] for row, other in zip(partly, others * 5, strict=False)]
    predict(save(table, "table.xlsx"), "grade", out=tmp_path / "out.xlsx", ignore=["other"])
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [list(row[:-4]) for row in sheet.values] == table


@pytest.mark.parametrize("cell", ["=1+1", "@SUM(A1)", "-2+3+cmd|' /C calc'!A0"])
def test_no_cell_is_written_as_a_live_formula(partly, save, tmp_path, capsys, cell):
    partly[9][0] = cell
    predict(save(partly), "grade", out=tmp_path / "out.csv")
    assert records(tmp_path / "out.csv")[9][0] == f"'{cell}"
    assert "Put an apostrophe into 1 cell" in capsys.readouterr().err
    predict(save(partly), "grade", out=tmp_path / "out.xlsx")
    written = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A10"]
    assert (written.value, written.data_type) == (cell, "s")


def test_its_own_output_can_be_labeled_further(partly, save, tmp_path):
    predict(save(partly), "grade", out=tmp_path / "once.csv")
    predict(tmp_path / "once.csv", "grade", out=tmp_path / "twice.csv")
    assert (tmp_path / "once.csv").read_bytes() == (tmp_path / "twice.csv").read_bytes()


@pytest.mark.parametrize(
    ("encoding", "separator", "header", "body"),
    [
        ("cp1251", ";", "город метка", ["Тверь да", "Казань нет"]),
        ("gbk", ",", "城市 标签", ["苏州 是", "北京 否"]),
        ("cp932", ",", "都市 ラベル", ["東京 はい", "大阪 いいえ"]),
        ("cp1252", ",", "price y", ["£5 a", "£70 b"]),
        ("cp1252", ";", "prix y", ["5€ médiocre", "70€ sûr"]),
        ("utf-16", "\t", "m² y", ["1 a", "5 ✓"]),
        ("utf-8-sig", "|", "m² y", ["1 a", "5 ✓"]),
    ],
)
def test_a_file_comes_back_as_it_was_saved(save, tmp_path, encoding, separator, header, body):
    cells = [row.split() for row in body * 30]
    table = [header.split(), *cells[:10], *([value, ""] for value, _ in cells[10:])]
    path = save(table, encoding=encoding, delimiter=separator, lineterminator="\r\n")
    result = predict(path, table[0][1], out=tmp_path / "out.csv")
    assert result.iloc[:, 2].tolist() == [label for _, label in cells]
    assert (tmp_path / "out.csv").read_bytes().startswith(path.read_bytes()[:6])
    written = records(tmp_path / "out.csv", encoding, delimiter=separator)
    assert [row[:2] for row in written] == table


@pytest.mark.parametrize("out", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize("codes", [["1.1", "1.10"], ["01", "1"]])
def test_codes_that_are_equal_as_numbers_stay_apart(save, tmp_path, codes, out):
    body = [[i % 2 + i / 99, codes[i % 2] if i < 10 else ""] for i in range(30)]
    predict(save([["x", "y"], *body]), "y", out=tmp_path / out)
    assert predict(tmp_path / out, "y")["y_filled"].tolist() == codes * 15


@pytest.mark.parametrize("n_rows", [14, 30])
def test_a_full_target_with_minus_one_gets_a_question(n_rows):
    frame = pd.DataFrame({"x": np.arange(30) % 2 + np.arange(30) / 99, "y": [0, 1] * 5 + [-1] * 20})
    with pytest.raises(ValueError, match="if -1 is one: name it after --unlabeled"):
        predict(frame[:n_rows], "y")
    assert predict(frame, "y", unlabeled=[-1])["y_filled"].tolist() == [0, 1] * 15
    assert predict(frame, "y", classes=[-1])["y_filled"].equals(frame["y"])


def test_help_lists_the_options():
    assert all(f"\n{name}\n" in predict.__doc__ for name in ("classes", "ignore", "header_row"))


@pytest.mark.parametrize("label", ["good", "superb"])
@pytest.mark.parametrize("name", ["once.csv", "once.xlsx"])
def test_a_correction_counts_as_given_from_then_on(partly, save, tmp_path, capsys, label, name):
    predict(save(partly), "grade", out=tmp_path / "once.csv")
    header, *body = records(tmp_path / "once.csv")
    body.sort(key=lambda row: row[-2])  # the least sure first, as people do
    body[0][4] = "poor"  # a new label, in the usual place
    corrected = next(row for row in body[1:] if row[-4:-2] == ["poor", "predicted"])
    corrected[-4] = label
    path = save([header, *body], name)
    for out in "twice.csv", "thrice.csv":
        result = predict(path, "grade", out=(path := tmp_path / out)).set_index("id")
        assert result.loc[corrected[0], ADDED[:2]].tolist() == [label, "given"]
        assert (result["grade_source"] == "given").sum() == 6 + 2
    assert "Your corrections in 'grade_filled' count" in capsys.readouterr().err
    assert corrected[0] not in suggest(tmp_path / name, "grade", 30)["id"].tolist()


@pytest.mark.parametrize("balanced", [False, True])
def test_corrections_are_found_beside_a_forest_in_a_sorted_table(balanced):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 5)).round(2), columns=list("abcde"))
    truth = np.array(["x", "y", "z"])[np.digitize(frame["a"] + frame["b"] / 2, [-0.5, 0.5])]
    once = predict(frame.assign(kind=pd.Series(truth[:80])), "kind", balanced=balanced)
    once = once.sort_values("kind_probability")
    wrong = once.index[once["kind_filled"] != truth[once.index]]
    once.loc[wrong, "kind_filled"] = truth[wrong]
    twice = predict(once, "kind", balanced=balanced)
    assert len(wrong) > 5 and set(twice.query("kind_source == 'given'").index) == {
        *range(80),
        *wrong,
    }


def test_the_answer_that_a_correction_replaced_keeps_its_type(blobs):
    once = predict(pd.DataFrame(blobs[0]).assign(y=pd.Series(blobs[1][:20] == 1)), "y")
    said = once.loc[30, "y_predicted"]
    once.loc[30, "y_filled"] = not said
    assert predict(once, "y").loc[30, ["y_filled", "y_predicted"]].tolist() == [not said, said]


def test_another_models_predictions_never_become_labels():
    cancer = load_dataset("breast-cancer")
    X, given = cancer.X / cancer.X.std(axis=0), np.arange(len(cancer.y)) % 9 == 0
    for C in 0.3, 1, 3:
        p = LogisticRegression(C=C, max_iter=999).fit(X[given], cancer.y[given]).predict_proba(X)
        frame = pd.DataFrame(X).assign(
            y=np.where(given, cancer.y, np.nan),
            y_filled=np.where(given, cancer.y, p.argmax(axis=1)),
            y_source=np.where(given, "given", "predicted"),
            y_probability=np.where(given, 1, p.max(axis=1).round(4)),
        )
        assert ((predict(frame, "y")["y_source"] == "given") == given).all()


def test_other_options_turn_no_prediction_into_a_label(blobs):
    frame = pd.DataFrame(blobs[0], columns=["a", "b"]).assign(y=pd.Series(blobs[1][:20]))
    again = predict(predict(frame, "y"), "y", ignore=["a"])
    assert (again["y_source"] == "given").sum() == 20


def test_totals_and_a_surveys_header_come_back_as_they_were(save, tmp_path):
    body = [
        ["Bus" * (i % 2), "Car" * (i % 3 > 0), i + 0.5, "ab"[i % 2] * (i < 9)] for i in range(40)
    ]
    table = [["Which?", "Which?", "km", "y"], ["Bus", "Car", "", ""], *body, ["Total", "", 800, ""]]
    result = predict(save(table), "y", out=tmp_path / "out.csv")
    assert result["y_filled"].notna().tolist() == [False, *[True] * 40, False]
    assert [row[:4] for row in records(tmp_path / "out.csv")] == records(tmp_path / "table.csv")


@pytest.mark.parametrize(
    "cell", ["a\vb", "_x0041_", "<r>a</r>", "{=1+1}", "1900-01-01", "1850-03-04"]
)
def test_any_text_survives_a_workbook(partly, save, tmp_path, cell):
    partly[9][0] = cell
    predict(save(partly), "grade", out=tmp_path / "out.xlsx")
    assert predict(tmp_path / "out.xlsx", "grade").loc[10, "id"] == cell


def test_a_cell_that_a_workbook_would_cut_short_is_refused(partly, save, tmp_path):
    partly[9][0] = "a" * 32_768
    with pytest.raises(ValueError, match="Row 10 has a cell too long"):
        predict(save(partly), "grade", out=tmp_path / "out.xlsx")
    assert not (tmp_path / "out.xlsx").exists()


@pytest.mark.parametrize(
    ("name", "saved", "out", "separator"),
    [
        ("table.csv", {}, "out.tsv", "\t"),
        ("table.tsv", {"delimiter": "\t"}, "out.csv", ","),
        ("table.tsv", {"delimiter": "\t", "decimal": ","}, "out.csv", ";"),
        ("table.csv", {"delimiter": "\t"}, "out.csv", "\t"),
    ],
)
def test_another_ending_gets_its_separator(partly, save, tmp_path, name, saved, out, separator):
    predict(save(partly, name, **saved), "grade", out=tmp_path / out)
    assert records(tmp_path / out, delimiter=separator)[0] == [*partly[0], *ADDED]


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
@pytest.mark.parametrize("rule", [lambda t: t.day_of_week > 4, lambda t: t.quarter])
def test_a_label_that_follows_from_a_date_is_learned(save, name, rule):
    hours = np.random.default_rng(0).integers(17_000, size=200)
    moments = pd.Timestamp("2019-03-09") + pd.to_timedelta(hours, unit="h")
    truth = [f"c{rule(moment)}" for moment in moments]
    body = zip(moments.to_pydatetime(), truth[:100] + [None] * 100, strict=True)
    result = predict(save([["when", "y"], *body], name), "y")
    assert np.mean(result["y_filled"][100:] == truth[100:]) > 0.8


def test_skipped_rows_are_predicted(partly, save):
    partly[9][-1] = "?"
    row = predict(save(partly), "grade", skip=["?"]).loc[10]
    assert (row["grade"], row["grade_source"]) == ("?", "predicted")


@pytest.mark.parametrize("scale", [1e-170, 1e160])
def test_the_scale_of_the_numbers_plays_no_part(scale):
    wine = sp.load_dataset("wine")
    X, y = wine.X, wine.y
    some = np.where(np.arange(len(y)) % 6 == 0, y, np.nan)
    plain, scaled = (predict(pd.DataFrame(X * s).assign(y=some), "y") for s in (1, scale))
    assert scaled["y_filled"].equals(plain["y_filled"])


@pytest.mark.parametrize(
    ("out", "change", "message"),
    [
        ("table.csv", {}, "would overwrite your table"),
        ("out.pdf", {}, "must name a .csv, .tsv or .xlsx file"),
        ("no/out.csv", {}, "There is no folder"),
        ("out.csv", {"poor": "", "médiocre": ""}, "first label rows of two classes"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(partly, save, strucpal, out, change, message):
    path = save([[change.get(cell, cell) for cell in row] for row in partly])
    before = path.read_bytes()
    status, _, err = strucpal("predict", path, "--target", "grade", "--out", path.parent / out)
    assert (status, err.count("\n")) == (1, 1) and message in err
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == before
