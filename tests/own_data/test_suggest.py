import os
import subprocess
import sys
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest

import strucpal_lite as sp
from strucpal_lite.own_data import suggest
from strucpal_lite.recipe.kernel import PoolKernel


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_prints_unlabeled_rows_under_their_spreadsheet_numbers(partly, save, strucpal, name):
    sheet = [["Harvest"], *partly[:9], [], *partly[9:]]
    path = save(sheet, name)
    before = path.read_bytes()
    result = strucpal("suggest", path, "--target", "GRADE", "--header-row", 2)
    header, *records = result.records
    assert (result.status, header) == (0, ["row", *partly[0]])
    assert len({record[0] for record in records}) == len(records) == 10
    for number, *cells in records:
        identifier, weight, temp, region, grade = sheet[int(number) - 1]
        assert [*map(float, cells[:3]), *cells[3:]] == [identifier, weight, temp, region, ""]
        assert grade is None
    assert "id      left out: an identifier" in result.err
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_is_the_batch_of_the_recommended_learner(blobs):
    X, y, _ = blobs
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(y=np.where(np.arange(150) < 12, y, np.nan))
    learner = sp.recommended(X, range(3), random_state=4)
    for row in range(12):
        learner.teach(row, y[row])
    batch = suggest(frame, "y", 7, classes=[0, 1, 2], random_state=4)
    pd.testing.assert_frame_equal(batch, frame.iloc[learner.query_batch(7)])


def test_a_first_batch_spreads_over_the_clusters():
    cluster = np.arange(120) % 4
    X = np.random.default_rng(0).normal(size=(120, 2)) + 12 * np.c_[cluster % 2, cluster // 2]
    batch = suggest(pd.DataFrame(X).assign(y=None), "y", 6, classes=["a", "b"])
    assert set(cluster[batch.index]) == {0, 1, 2, 3}


def test_rows_that_lack_most_values_come_last(blobs):
    frame = pd.DataFrame(np.c_[blobs[0], blobs[0] ** 2][:30]).assign(site=["a", "b"] * 15, y=None)
    frame.iloc[[7, 20], :4] = np.nan
    assert not {7, 20} & set(suggest(frame, "y", 28, classes=["a", "b"]).index)
    assert len(set(suggest(frame, "y", 30, classes=["a", "b"]).index)) == 30


def test_a_skipped_row_is_no_class_and_is_not_asked_again(partly, save, strucpal):
    for row in partly[7:12]:
        row[-1] = "?"
    result = strucpal("suggest", save(partly), "--target", "grade", "--skip", "?", "-n", 30)
    assert sorted(int(record[0]) for record in result.records[1:]) == list(range(13, 32))
    assert "Labels so far: 'good' (2), 'médiocre' (2), 'poor' (2)." in result.err


@pytest.mark.parametrize(
    ("gap", "labels", "words"),
    [
        (20, 10, "it takes 20 labels"),
        (20, 30, "have settled"),
        (0, 30, "still changing"),
    ],
)
def test_says_whether_more_labels_will_help(capsys, gap, labels, words):
    y = np.arange(200) % 2
    X = np.random.default_rng(0).normal(size=(200, 3)) + gap * y[:, None]
    suggest(pd.DataFrame(X).assign(y=np.where(np.arange(200) < labels, y, np.nan)), "y", 1)
    said = capsys.readouterr().err
    assert words in said and "%" not in said and "lopsided" not in said


def test_the_balanced_learner_is_offered_when_labels_are_lopsided(blobs, capsys):
    y = np.r_[[0] * 20, 1, 1, [np.nan] * 128]
    frame = pd.DataFrame(blobs[0], columns=["a", "b"]).assign(y=y)
    plain = suggest(frame, "y", 5)
    assert "use --balanced" in capsys.readouterr().err
    learner = sp.recommended(blobs[0], [0, 1], 0, class_weight="balanced")
    learner.teach(range(22), y[:22])
    balanced = suggest(frame, "y", 5, balanced=True)
    assert list(balanced.index) == list(learner.query_batch(5)) == list(plain.index)
    assert "use --balanced" not in capsys.readouterr().err


def test_no_copy_is_asked_while_other_rows_remain(blobs):
    frame = pd.DataFrame(np.tile(blobs[0][:20], (3, 1))).assign(y=pd.Series(blobs[1][:8]))
    assert sorted(suggest(frame, "y", 12).index % 20) == list(range(8, 20))


def test_the_pools_kernel_is_built_once(blobs, monkeypatch):
    built, build = [], PoolKernel.__init__
    monkeypatch.setattr(PoolKernel, "__init__", lambda *given: built.append(build(*given)))
    suggest(pd.DataFrame(blobs[0]).assign(y=pd.Series(blobs[1][:30])), "y")
    assert len(built) == 1


def test_two_points_five_times_each_give_six_distinct_rows():
    frame = pd.DataFrame({"x": [0.5, 2.5] * 5, "y": None})
    assert len(set(suggest(frame, "y", 6, classes=["a", "b"]).index)) == 6


def test_a_dataframes_index_plays_no_part_and_it_is_not_changed(partly):
    frame = pd.DataFrame(partly[1:], columns=partly[0])
    odd = frame.set_axis([10, 10, 3, 7, 7] * 6)
    before = odd.copy()
    assert suggest(odd, "grade")["id"].tolist() == suggest(frame, "grade")["id"].tolist()
    pd.testing.assert_frame_equal(odd, before)


def test_labeling_in_rounds_asks_for_every_row_once(rows, partly, save, strucpal):
    asked = []
    for _ in range(3):
        result = strucpal("suggest", save(partly), "--target", "grade")
        for record in result.records[1:]:
            asked.append(int(record[0]))
            partly[asked[-1] - 1] = rows[asked[-1] - 1]
    assert sorted(asked) == list(range(8, 32))
    assert "Only 4 rows left to label" in result.err
    result = strucpal("suggest", save(partly), "--target", "grade")
    assert result.status == 1 and "Every row has a label" in result.err


@pytest.mark.parametrize("classes", [["a,b"], ["a", "b"], ['"a, b",c'], ["-1", "1"]])
@pytest.mark.parametrize("n_labels", [0, 1])
def test_classes_names_those_not_seen_yet(rows, save, strucpal, classes, n_labels):
    for row in rows[1 + n_labels :]:
        row[-1] = None
    refused = strucpal("suggest", save(rows), "--target", "grade")
    assert refused.status == 1 and "name all classes with --classes" in refused.err
    result = strucpal("suggest", save(rows), "--target", "grade", "-n", 3, "--classes", *classes)
    assert len(result.records) == 1 + 3
    assert result.err.split("Labels so far")[0].count("(0)") == 2


@pytest.mark.parametrize(
    ("cell", "printed"),
    [
        ("=1+1", "'=1+1"),
        ("+A1", "'+A1"),
        ("-2+3", "'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t =1+1", "'=1+1"),
        ("&lambda;=H", "&lambda;=H"),
        ("a;=SUM(A1)", "a;'=SUM(A1)"),
        ("-2.5", "-2.5"),
        ("well-known", "well-known"),
        ('say "hi",\nthen go', 'say "hi",\nthen go'),
    ],
)
def test_no_cell_or_name_is_printed_as_a_live_formula(partly, save, strucpal, cell, printed):
    result = strucpal("suggest", save([[*row, cell] for row in partly]), "--target", "grade")
    assert [record[-1] for record in result.records] == [printed] * 11


def test_the_users_own_column_called_row_is_kept_apart(partly, save, strucpal):
    partly[0][0] = "row"
    result = strucpal("suggest", save(partly), "--target", "grade")
    assert result.records[0][:2] == ["row", "row (yours)"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-n", 0], "n must be"),
        (["-n", 1001], "n must be a whole number from 1 to 1000"),
        (["--random-state", -1], "the seed must be"),
        (["--target", "mark"], "the columns are 'id', 'weight', 'temp', 'region', 'grade'"),
        (["--target", "weight"], "looks continuous"),
    ],
)
def test_a_refusal_is_one_line_and_prints_no_rows(partly, save, strucpal, options, message):
    status, out, err = strucpal("suggest", save(partly), "--target", "grade", *options)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_true_is_no_number_of_rows(partly, save):
    with pytest.raises(ValueError, match="n must be a whole number"):
        suggest(save(partly), "grade", True)


def test_the_real_command_prints_utf_8_on_an_ascii_console(partly, save, strucpal):
    words = ["suggest", save(partly), "--target", "grade", "-n", "24"]
    done = subprocess.run(
        [sys.executable, "-m", "strucpal_lite", *words],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert "Süd" in done.stdout.decode()
    assert done.stdout.decode() == strucpal(*words).out


def test_a_file_gets_the_byte_order_mark_that_excel_needs(partly, save, strucpal, tmp_path):
    words = ["suggest", save(partly), "--target", "grade", "-n", "24"]
    with (tmp_path / "next.csv").open("w") as file, redirect_stdout(file):
        strucpal(*words)
    assert (tmp_path / "next.csv").read_bytes() == strucpal(*words).out.encode("utf-8-sig")


@pytest.mark.parametrize("classes", ['poor, "new, odd"', 'poor\n"new, odd"', 'poor\r\n"new, odd"'])
def test_a_list_with_spaces_or_line_breaks(partly, save, strucpal, classes):
    status, _, err = strucpal("suggest", save(partly), "--target", "grade", "--classes", classes)
    assert status == 0
    assert "'médiocre' (2), 'new, odd' (0), 'poor' (2);" in err
    assert "Note" not in err
