import re
import shlex
from html import escape, unescape

import numpy as np
import pandas as pd
import pytest

import strucpal_lite as sp
from strucpal_lite.own_data import compare
from strucpal_lite.own_data.comparison import replay
from strucpal_lite.recipe import strategy_and_classifier

QUICK = ["--seeds", 1, "--budget", 4, "--jobs", 1]


def test_writes_a_report_and_a_folder_that_load_results_opens(rows, save, strucpal, tmp_path):
    path, out = save(rows), tmp_path / "new" / "out"
    before = path.read_bytes()
    result = strucpal("compare", path, "--target", "grade", "--out", out, *QUICK)
    assert result.status == 0 and path.read_bytes() == before
    assert "region  text, one-hot encoded" in result.err

    page = (out / "report.html").read_text(encoding="utf-8")
    assert "Labels saved" in result.out
    assert all(escape(sentence) in page for sentence in result.out.splitlines())
    assert re.search("<svg.*>active learning<.*>random sampling<.*</svg>", page, re.S)
    assert not re.search(r"<script|<link|src=|href=\"(?!#)|url\((?!#)|@import", page)

    summary = sp.load_results(out).summary().set_index(["labels", "strategy"])["mean"]
    assert summary[0, "recommended"] == summary[0, "random"]
    assert f"<td>{summary[4, 'recommended']:.1%}</td><td>{summary[4, 'random']:.1%}</td>" in page


def test_a_folder_is_reused_by_the_same_run_and_refused_by_another(rows, save, strucpal, tmp_path):
    words = ["compare", save(rows), "--target", "grade", "--out", tmp_path / "out", *QUICK]
    first, page = strucpal(*words), (tmp_path / "out" / "report.html").read_bytes()
    assert strucpal(*words)[:2] == (0, first.out)
    rows[3][1] += 1
    save(rows)
    refused = strucpal(*words)
    assert refused.status == 1 and "Choose another folder" in refused.err
    assert (tmp_path / "out" / "report.html").read_bytes() == page


def test_a_folder_knows_whether_its_run_was_balanced(rows, save, tmp_path):
    compare(save(rows), "grade", out=tmp_path / "out", seeds=1, budget=2, balanced=True)
    consumers = sp.load_results(tmp_path / "out").settings["datasets"]["table"]["consumers"]
    assert consumers["default"]["balanced"] is True


def test_the_users_text_stays_text_in_the_report(rows, save, tmp_path):
    rows[0][3:] = ["<u>region $x", "<u>grade"]
    for row in rows[1:]:
        row[3:] = [f"<u>{row[3]}", f"<u>{row[4]}"]
    rows[1][4] += " "  # for a note that quotes it
    compare(save(rows, "R&D $name.csv"), "<u>grade", out=tmp_path / "out", seeds=1, budget=2)
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "<u>" not in page
    for text in "<u>region $x", "<u>grade", "<u>Süd", "<u>médiocre", "<u>good ", "R&D $name.csv":
        assert escape(text) in page


def test_a_german_export_on_two_cores_gives_the_clean_files_curves(rows, save):
    german = save(rows, "de.csv", "utf-8-sig", ",", delimiter=";", lineterminator="\r\n")
    clean = compare(save(rows), "grade", seeds=1, budget=4)
    other = compare(german, "grade", seeds=1, budget=4, jobs=2)
    pd.testing.assert_frame_equal(other.results.curves, clean.results.curves)


@pytest.fixture
def pools(monkeypatch):
    """The pools that the recommended learner is given, one for each fold."""
    seen = []

    def spy(X, *others):
        seen.append(X)
        return strategy_and_classifier(X, *others)

    monkeypatch.setattr(replay, "strategy_and_classifier", spy)
    return seen


def test_filling_in_and_encoding_see_only_the_training_rows(pools):
    x = np.r_[np.nan, np.arange(1, 30) ** 1.5]
    frame = pd.DataFrame({"town": ["a", "b"] * 14 + ["a", "rare"], "x": x, "y": [0, 1] * 15})
    compare(frame, "y", seeds=1, budget=1)
    assert sorted(pool.shape for pool in pools) == [(24, 3)] + [(24, 4)] * 4

    with_gap = [pool[:, -1] for pool in pools if pool[0, -2] == 0 and pool[0, -1] > x[5]]
    assert len(with_gap) == 4
    assert [column[0] for column in with_gap] == [np.median(column[1:]) for column in with_gap]
    assert any(column[0] != np.nanmedian(x) for column in with_gap)


def test_unlabeled_rows_are_left_out_and_a_long_table_is_sampled(pools, monkeypatch, capsys):
    monkeypatch.setattr(replay, "SAMPLE", 50)
    y = ["common"] * 194 + ["rare"] * 6 + [None] * 9
    compare(pd.DataFrame({"x": np.arange(209) ** 0.5, "y": y}), "y", seeds=1, budget=1)
    notes = capsys.readouterr().err
    assert "Left out 9 unlabeled rows" in notes and "sample of 53 of 200 rows" in notes
    assert {len(pool) for pool in pools} == {42, 43}


def test_the_smallest_table_works():
    frame = pd.DataFrame({"x": np.arange(10) ** 0.5, "y": ["a", "b"] * 5})
    assert compare(frame, "y", seeds=1).results.labels.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("budget, batch, every", [(13, 3, 3), (60, 10, 10), (400, 10, 20)])
def test_it_asks_in_batches_and_scores_between_them(budget, batch, every, monkeypatch):
    def stop(data, selectors, consumers, protocol, **_):
        raise InterruptedError(protocol.batch_size, protocol.every)

    monkeypatch.setattr(replay, "run_experiment", stop)
    with pytest.raises(InterruptedError) as stopped:
        compare(pd.DataFrame({"x": np.arange(600) ** 0.5, "y": [0, 1] * 300}), "y", budget=budget)
    assert stopped.value.args == (batch, every)


def test_a_long_table_has_a_limit_on_its_budget():
    frame = pd.DataFrame({"x": np.arange(2000) ** 0.5, "y": [0, 1] * 1000})
    with pytest.raises(ValueError, match="from 1 to 1000, not 1001"):
        compare(frame, "y", budget=1001)


def test_it_helps_where_small_clusters_hide_from_random_sampling():
    y = np.repeat(np.arange(6), [100, 20, 20, 20, 20, 20])
    X = np.random.default_rng(0).normal(size=(200, 6)) + 15 * np.eye(6)[y]
    found = compare(
        pd.DataFrame(X).assign(y=y), "y", seeds=3, budget=10, metric="balanced_accuracy"
    )
    assert str(found).startswith("Use active learning") and found.verdict == "helped"
    assert found.labels_saved.labels > 0


def test_it_promises_nothing_on_noise():
    X = np.random.default_rng(0).normal(size=(200, 3))
    found = compare(pd.DataFrame(X).assign(y=[0, 1] * 100), "y", seeds=2, budget=10)
    assert found.verdict == "no clear difference"
    first, second, *_ = str(found).splitlines()
    assert "no better than naming the largest class" in first and "scores 50.0%" in second


def test_a_class_of_one_row_is_left_out_with_a_note(rows, save, capsys):
    clean = compare(save(rows), "grade", seeds=1, budget=2)
    found = compare(save([*rows, [131, 900.0, 0.5, "Süd", "fine"]]), "grade", seeds=1, budget=2)
    assert "Left out the class 'fine' (row 32), too few" in capsys.readouterr().err
    pd.testing.assert_frame_equal(found.results.curves, clean.results.curves)


def test_a_column_that_gives_the_label_away_comes_before_the_verdict():
    frame = pd.DataFrame({"x": np.arange(40) ** 0.5, "alive": ["no", "yes"] * 20, "y": [0, 1] * 20})
    advice, reason, *_ = str(compare(frame, "y", seeds=1, budget=4)).splitlines()
    assert advice.startswith("Check your columns") and "'alive' gives the label away" in reason


def next_command(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    return shlex.split(unescape(re.search("<pre><code>(.*)</code>", page)[1]))[1:]


def test_the_reports_next_command_runs(rows, partly, save, strucpal, tmp_path, monkeypatch):
    rows[0][3] = partly[0][3] = "region, or town"
    options = {"ignore": ["region, or town"], "decimal": ",", "seeds": 1, "budget": 8}
    compare(save(rows, decimal=","), "grade", out=tmp_path / "out", **options)
    monkeypatch.chdir(tmp_path)
    save(partly, "new.csv", decimal=",")
    result = strucpal(*next_command(tmp_path / "out"))
    assert len(result.records) == 11 and "you asked to ignore it" in result.err


def test_the_report_offers_no_budget_beyond_the_table(save, strucpal, tmp_path):
    noise = np.random.default_rng(0).normal(size=15).tolist()
    path = save([["x", "y"], *zip(noise, "abababababababa", strict=True)])
    compare(path, "y", out=tmp_path / "out", seeds=1)
    command = next_command(tmp_path / "out")
    assert command[0] == "compare" and command[command.index("--budget") + 1] == "10"
    assert strucpal(*command, "--seeds", 1, "--jobs", 1).status == 0
    assert next_command(tmp_path / "out-10")[0] == "suggest"


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (None, ["--target", "mark"], "the columns are 'id', 'weight', 'temp', 'region', 'grade'"),
        (None, ["--target", "weight"], "'weight' looks continuous"),
        (["a"] * 30, [], "two classes of 5 rows, and 'grade' has 'a' (30): check"),
        ([None] * 30, [], "'grade' has none: use suggest"),
        (["a"] * 28 + ["b"] * 2, [], "has 'a' (28), 'b' (2): check the spelling"),
        (None, ["--budget", 23], "--budget, with 30 rows, must be a whole number from 1 to 22"),
        (None, ["--seeds", 0], "--seeds must be"),
        (None, ["--seeds", 101], "--seeds must be a whole number from 1 to 100"),
        (None, ["--jobs", 0], "jobs must be"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(rows, save, strucpal, labels, options, message):
    for row, label in zip(rows[1:], labels or [], strict=False):
        row[-1] = label
    path = save(rows)
    status, out, err = strucpal(
        "compare", path, "--target", "grade", "--out", path.parent / "out", *options
    )
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("table", "out", "message"),
    [
        ("empty.csv", "out", "empty.csv is empty"),
        ("absent.csv", "out", "There is no file"),
        ("table.csv", "table.csv", "is a file"),
        ("table.csv", ".", "holds other files"),
    ],
)
def test_wrong_paths_harm_no_file(rows, save, strucpal, tmp_path, table, out, message):
    before = {path: path.read_bytes() for path in (save(rows), save([], "empty.csv"))}
    result = strucpal("compare", tmp_path / table, "--target", "grade", "--out", tmp_path / out)
    assert result.status == 1 and message in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
