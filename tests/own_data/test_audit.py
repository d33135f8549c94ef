"""The audit: rows drawn at random, and the interval that they give."""

import io
from html import unescape

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeClassifier

from strucpal_lite.own_data import labeling_widget, predict, suggest
from strucpal_lite.own_data.audit import Audit, Lottery, accuracy_interval
from strucpal_lite.own_data.learning import Learning
from strucpal_lite.own_data.tables.table import read_table


def first(size, n):
    return Audit(np.arange(n), np.arange(size))


def test_in_a_long_table_it_is_clopper_and_pearsons_interval():
    n = 100_000
    y = np.r_[[1] * 10, [0] * 40, [-1] * (n - 50)]
    interval = accuracy_interval(DummyClassifier(), np.zeros((n, 1)), y, first(50, n))
    assert interval == pytest.approx(binomtest(40, 50).proportion_ci(), abs=0.001)


def test_a_row_with_no_label_may_be_right_or_wrong():
    n = 100_000
    y = np.r_[[1] * 5, [0] * 35, [-1] * (n - 40)]
    low, high = accuracy_interval(DummyClassifier(), np.zeros((n, 1)), y, first(50, n))
    assert low == pytest.approx(binomtest(35, 50).proportion_ci().low, abs=0.001)
    assert high == pytest.approx(binomtest(45, 50).proportion_ci().high, abs=0.001)


def test_it_covers_the_truth_when_the_hard_rows_are_labeled_afterwards():
    covered, widths = [], []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(400, 2))
        truth, y = (X[:, 0] + rng.normal(size=400) / 2 > 0).astype(int), np.full(400, -1)
        rows = np.union1d(range(80), np.abs(X[:, 0]).argsort()[:150])
        y[rows] = truth[rows]
        low, high = accuracy_interval(RidgeClassifier(), X, y, first(80, 400))
        accuracy = RidgeClassifier().fit(X[rows], y[rows]).score(X[y < 0], truth[y < 0])
        covered.append(low <= accuracy <= high)
        widths.append(high - low)
    assert np.mean(covered) >= 0.92 and np.mean(widths) < 0.3


def test_the_tickets_never_change():
    """The audits in users' tables rest on them."""
    cells = pd.DataFrame({"town": ["Süd", "Nord", "", "Süd"] * 2, "x": np.arange(8) // 3 / 7})
    order = Lottery(cells.astype({"town": object}), ".").audit(np.zeros(8, bool), np.ones(8)).order
    assert order.tolist() == [0, 6, 7, 5, 1, 2, 4, 3]
    cells = pd.DataFrame({"Buyer\u2019s 2023\u201324": np.arange(8) / 7})
    order = Lottery(cells, ".").audit(np.zeros(8, bool), np.ones(8)).order
    assert order.tolist() == [1, 6, 3, 4, 5, 0, 7, 2]


def table_of(kind, n=400, seed=0):
    rng = np.random.default_rng(seed)
    if kind == "answers":  # no column tells the rows apart, and some rows are copies
        return pd.DataFrame(rng.choice(["yes", "no", "don't know"], (n, 7))).add_prefix("q")
    if kind == "one-hot":
        ticks = pd.DataFrame(np.eye(25)[rng.integers(25, size=n)]).add_prefix("is ")
        return ticks.assign(size=rng.integers(99, size=n), age=rng.integers(99, size=n))
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(900, size=n), "D")
    cells = {"day": days.strftime("%Y-%m-%d"), "paid": rng.random(n) < 0.5}
    cells |= {"zip": [f"{z:05}" for z in rng.integers(30, size=n)], "x": rng.normal(size=n)}
    if kind == "named":
        cells = {"id": [f"T-{seed}-{i}" for i in range(n)]} | cells
    return pd.DataFrame(cells)


def through_a_spreadsheet(frame):
    """Ten digits, decimal commas, no leading zeros, its own dates and its own TRUE."""
    shown = frame.copy()
    if "day" in frame:
        shown["day"] = pd.to_datetime(frame["day"]).dt.strftime("%d.%m.%Y")
        shown = shown.assign(zip=frame["zip"].astype(int), paid=frame["paid"].map(str).str.upper())
    text = shown.to_csv(sep=";", decimal=",", float_format="%.10g")
    return pd.read_csv(io.StringIO(text), sep=";", dtype=str, index_col=0).rename(index=int)


def with_new_columns(frame):
    frame = frame.assign(last=np.arange(len(frame)) ** 0.5)
    frame.insert(2, "within", np.arange(len(frame)) % 7)
    frame.insert(0, "number", np.arange(len(frame)))
    return frame


EDITS = {
    "sorted": lambda frame, kind: frame.sample(frac=1, random_state=1),
    "by label": lambda frame, kind: frame.sort_values("y"),
    "filtered": lambda frame, kind: frame[frame.iloc[:, 2] != frame.iloc[:, 2].max()],
    "new rows": lambda frame, kind: pd.concat([table_of(kind, 30, 1).rename(lambda i: ~i), frame]),
    "new columns": lambda frame, kind: with_new_columns(frame),
    "spreadsheet": lambda frame, kind: through_a_spreadsheet(frame),
}


def audited(frame):
    table = read_table(frame, "y", classes=["a", "b"])
    return set(frame.index[Learning.on(table).audit(table.target).rows])


@pytest.mark.parametrize("kind", ["named", "measured", "answers", "one-hot"])
@pytest.mark.parametrize("edit", EDITS)
def test_an_audit_survives(kind, edit):
    frame = table_of(kind).assign(y=pd.Series(list("ab") * 20))
    drawn = suggest(frame, "y", 50, audit=True, verbose=False).index
    frame.loc[drawn, "y"] = list("ab") * 25
    edited = EDITS[edit](frame, kind)
    found, kept = audited(edited), set(drawn) & set(edited.index)
    assert len(found & kept) >= 0.9 * len(kept) and len(found - kept) <= 15


def test_an_audit_survives_a_spreadsheet_that_keeps_amounts_as_text(tmp_path):
    frame = pd.DataFrame({"rent": [f"R${1000 + i**2 // 20:,}" for i in range(300)], "y": ""})
    frame["x"] = np.random.default_rng(0).normal(size=300).round(2)
    frame.loc[suggest(frame, "y", 20, audit=True).index, "y"] = list("ab") * 10
    frame.to_csv(tmp_path / "table.csv", sep=";", decimal=",", index=False)
    assert predict(tmp_path / "table.csv", "y").attrs["accuracy_interval"]


def test_copies_stand_in_for_one_another_after_a_sort_and_a_new_id():
    frame = pd.concat([table_of("measured", 300)] * 2, ignore_index=True)[:400].assign(y="")
    frame.loc[suggest(frame, "y", 60, audit=True).index, "y"] = list("ab") * 30
    found = audited(frame[::-1].assign(id=range(400)))
    assert len(found) >= 55 and (frame["y"][list(found)] != "").all()


def test_new_rows_are_counted_and_asked_first(capsys):
    frame = table_of("named").assign(y="")
    frame.loc[suggest(frame, "y", 50, audit=True).index, "y"] = list("ab") * 25
    frame = pd.concat([frame, table_of("named", 60, 1).assign(y="")], ignore_index=True)
    new = {row for row in audited(frame) if row >= 400}
    low, high = predict(frame, "y").attrs["accuracy_interval"]
    assert len(new) > 1 and f"lacks a label in {len(new)} rows" in capsys.readouterr().err
    assert set(suggest(frame, "y", len(new), audit=True).index) == new
    frame.loc[list(new), "y"] = "a"
    assert np.ptp(predict(frame, "y").attrs["accuracy_interval"]) < high - low


def test_copies_are_drawn_one_by_one():
    frame = pd.DataFrame({"x": np.arange(2000) % 10 / 3, "y": None})
    assert suggest(frame, "y", 50, audit=True)["x"].value_counts().max() < 12


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9, 0.98])
@pytest.mark.parametrize("kind", ["measured", "answers"])
def test_no_audit_is_claimed_that_was_not_made(kind, share):
    cells = table_of(kind).astype(str).astype(object)
    for seed in range(10):
        answered = np.random.default_rng(seed).random(400) < share
        for mask in answered, np.sort(answered):
            assert len(Lottery(cells, ".").audit(mask, np.ones(400)).rows) == 0


def test_where_there_is_no_interval_it_says_why(capsys):
    frame = table_of("measured").assign(y=pd.Series(list("ab") * 180))
    assert predict(frame, "y").attrs["accuracy_interval"] is None
    assert "too few rows were drawn at random" in capsys.readouterr().err
    frame.loc[suggest(frame, "y", 30, audit=True).index, "y"] = "a"
    assert predict(frame, "y").attrs["accuracy_interval"] is None
    assert "says nothing of so few rows" in capsys.readouterr().err


def test_no_copy_of_an_audited_or_skipped_row_is_asked():
    X = np.tile(np.random.default_rng(0).normal(size=(40, 2)), (5, 1))
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(y="")
    frame.loc[suggest(frame, "y", 20, audit=True).index, "y"] = list("xz") * 10
    frame.loc[suggest(frame, "y", 5).index, "y"] = "?"
    asked = suggest(frame, "y", 10, skip=["?"]).index
    assert len(set(asked % 40) - set(frame.index[frame["y"] != ""] % 40)) == 10


def test_predict_knows_its_accuracy_once_the_audit_is_labeled(blobs, save, strucpal, tmp_path):
    X, truth, _ = blobs
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(y=pd.Series(truth[:15]))

    def said():
        frame.to_csv(tmp_path / "a.csv", index=False)
        return strucpal("predict", tmp_path / "a.csv", "--target", "y", "--out", tmp_path / "b.csv")

    assert "accuracy is unknown" in said().err
    assert predict(frame, "y").attrs["accuracy_interval"] is None
    printed = strucpal("suggest", tmp_path / "a.csv", "--target", "y", "--audit", "-n", 40).records
    rows = suggest(frame, "y", 40, audit=True, random_state=3).index
    assert [int(record[0]) - 2 for record in printed[1:]] == list(rows) and min(rows) >= 15
    frame.loc[rows, "y"] = truth[rows]
    result = predict(frame, "y")
    low, high = result.attrs["accuracy_interval"]
    assert low <= np.mean((result["y_filled"] == truth)[frame["y"].isna()]) <= high < low + 0.4
    assert f"{low:.0%} to {high:.0%} of them are right" in said().err


def test_an_audits_labels_steer_no_later_query(blobs, tmp_path):
    (X, truth, _), asked = blobs, []
    for shift in 0, 1:
        frame = pd.DataFrame(X).assign(y=pd.Series(truth[:12]))
        drawn = suggest(frame, "y", 20, audit=True).index
        frame.loc[drawn, "y"] = (truth[drawn] + shift) % 3
        asked.append(list(suggest(frame, "y", 5).index))
        widget = labeling_widget(X, range(3), tmp_path / f"{shift}.json")
        widget.audit()
        for _ in drawn:
            widget.answer((truth[widget.row] + shift) % 3)
        widget.audit(False)
        asked[-1].append(widget.row)
    assert asked[0] == asked[1]


def test_the_widget_counts_its_audit_and_goes_on_after_a_restart_and_a_sort(tmp_path):
    frame, path = table_of("named"), tmp_path / "labels.json"
    drawn = suggest(frame.assign(label=""), "label", 21, audit=True)["id"].tolist()
    widget = labeling_widget(frame, ["a", "b"], path, id_column="id")
    asked = widget.row
    widget.audit()
    widget.audit(False)
    assert widget.row == asked
    widget.audit()
    widget.skip()
    for count, name in enumerate(drawn[1:], start=1):
        if count in (4, 15):
            frame = frame.sample(frac=1, random_state=count)
            widget = labeling_widget(frame, ["a", "b"], path)
        assert f"Auditing: {count} row" in unescape(widget.screen["html"])
        assert frame["id"].iloc[widget.row] == name
        widget.answer("ab"[int(frame["x"].iloc[widget.row] > 0)])
    assert 0.2 < widget.predict().attrs["accuracy_interval"][0] < 1


@pytest.mark.parametrize("gone", ["unlabeled", "one class"])
def test_an_audit_is_void_once_rows_are_deleted_for_their_label(gone, capsys):
    frame = table_of("named", 600).assign(y=pd.Series(list("ab") * 20))
    frame.loc[suggest(frame, "y", 100, audit=True).index, "y"] = list("abbb") * 25
    if gone == "unlabeled":  # last month's labels, and this month's rows
        frame = pd.concat([frame.dropna(), table_of("named", 150, 1)])
    else:
        frame = frame[(frame["y"] != "b") | (frame.index < 40)]
    assert predict(frame, "y").attrs["accuracy_interval"] is None
    assert "no longer a fair sample" in capsys.readouterr().err
