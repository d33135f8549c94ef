"""The labeling widget, without a browser."""

import base64
import io
import json
import os
import re
import shutil
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

import strucpal_lite as sp
from strucpal_lite.own_data import labeling_widget, predict

X = np.arange(12).reshape(6, 2)
FRAME = pd.DataFrame(
    {"x": [0.5, 1.5, 4, None, 2.5, 9], "region": ["Süd", None, "Nord", "Süd", "Nord", "Nord"]}
)


class InOrder:
    def score(self, pool):
        return -pool.X[:, 0]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.json"


@pytest.fixture
def widget(path):
    return labeling_widget(X, ["a", "b"], path, strategy=InOrder())


def on_disk(path):
    return [(answer["row"], answer["label"]) for answer in json.loads(path.read_text())["answers"]]


def click(widget, action, turn=None, value=""):
    content = {"action": action, "value": value, "turn": turn or widget.screen["turn"]}
    message = {"content": {"data": {"method": "custom", "content": content}}, "buffers": []}
    widget.comm.handle_msg(message)


def test_every_step_is_on_disk_at_once(widget, path):
    assert not path.exists()
    steps = {
        "1": [(0, "b")],
        "skip": [(0, "b"), (1, None)],
        "0": [(0, "b"), (1, None), (2, "a")],
        "undo": [(0, "b"), (1, None)],
    }
    for action, answers in steps.items():
        click(widget, action)
        assert (on_disk(path), widget.row) == (answers, len(answers))
    assert widget.labels.to_dict() == {0: "b"}


def test_asks_what_the_recommended_learner_would(blobs, path):
    X, y, _ = blobs
    widget, learner = labeling_widget(X, range(3), path), sp.recommended(X, range(3), 0)
    for _ in range(12):
        assert widget.row == learner.query()
        learner.teach(widget.row, y[widget.row])
        widget.answer(y[widget.row])


def test_a_restart_carries_on_and_can_undo_back_to_the_start(blobs, path, tmp_path):
    X, y, _ = blobs
    unbroken, asked = labeling_widget(X, range(3), tmp_path / "unbroken.json"), []
    for step in range(10):
        restarted = labeling_widget(X, range(3), path)
        assert restarted.row == unbroken.row
        asked.append(unbroken.row)
        for widget in restarted, unbroken:
            widget.skip() if step == 4 else widget.answer(y[widget.row])
    for row in reversed(asked):
        restarted.undo()
        assert restarted.row == row
    with pytest.raises(ValueError, match="no answer to undo"):
        restarted.undo()


@pytest.mark.parametrize("skips", [[], [1, 3], range(6)])
def test_labeling_to_the_end_asks_for_every_row_once(path, skips):
    widget = labeling_widget(FRAME.set_axis([10, 10, 3, 7, 7, 0]), ["a", "b"], path)
    for step in range(6):
        widget.skip() if step in skips else widget.answer("ab"[step % 2])
    assert sorted(row for row, _ in on_disk(path)) == list(range(6))
    assert "Every row has an answer" in widget.screen["html"]
    with pytest.raises(ValueError, match="no row to answer for"):
        widget.answer("a")


@pytest.mark.parametrize(("name", "data"), [("array", X), ("dataframe", FRAME)])
def test_format_version_1_opens_whole(path, name, data):
    """These files stand for those that users hold. Never rewrite them."""
    fixture = Path(__file__).with_name(f"labels-v1-{name}.json")
    shutil.copy(fixture, path)
    widget = labeling_widget(data, ["médiocre", 7], path)
    assert list(widget.labels.items()) == [(4, "médiocre"), (2, 7)]
    assert widget.row in (1, 3, 5)
    widget.skip()
    widget.undo()
    assert json.loads(path.read_text())["format_version"] == 2
    assert on_disk(path) == on_disk(fixture)
    assert labeling_widget(data, ["médiocre", 7], path).labels.equals(widget.labels)


def test_format_version_1_refuses_other_data_and_shows_a_way_back(path):
    stored = json.loads(Path(__file__).with_name("labels-v1-dataframe.json").read_text())
    path.write_text(json.dumps(stored))
    with pytest.raises(ValueError, match='other data.*delete its "data_sha256"'):
        labeling_widget(FRAME[["region", "x"]], ["médiocre", 7], path)
    del stored["data_sha256"]
    path.write_text(json.dumps(stored))
    assert labeling_widget(FRAME[["region", "x"]], ["médiocre", 7], path).labels[2] == 7


TICKETS = FRAME.assign(ticket=["007", "012", "020", "031", "032", "050"], n=[1.0, 4, 4, 2, 9, 1])


def through_csv(frame):
    return pd.read_csv(io.StringIO(frame.to_csv(index=False)))


def labeled_tickets(path, **options):
    widget = labeling_widget(TICKETS, ["a", "b"], path, **options)
    for label in "aba":
        widget.answer(label)
    return widget.column


def by_ticket(frame, labels):
    return {int(t): x for t, x in zip(frame["ticket"], labels, strict=True) if pd.notna(x)}


SAME_ROWS = [
    lambda frame: frame[frame.columns[::-1]],
    lambda frame: frame.astype({"n": int, "x": "float32"}),
    lambda frame: frame.assign(label=["a", "b", None, None, None, None]),
    through_csv,
]
OTHER_ROWS = [
    lambda frame: frame[::-1],
    lambda frame: frame.assign(x=frame["x"] + 1).astype({"ticket": float}),
    lambda frame: pd.concat([frame.assign(ticket=range(100, 106)), frame]),
]


@pytest.mark.parametrize("change", SAME_ROWS + OTHER_ROWS)
@pytest.mark.parametrize("id_column", [None, "ticket"])
def test_labels_follow_their_rows_or_are_refused(path, change, id_column):
    labels, changed = labeled_tickets(path, id_column=id_column), change(TICKETS)
    if id_column is None and change in OTHER_ROWS:
        with pytest.raises(ValueError, match="other data.*an id_column"):
            labeling_widget(changed, ["a", "b"], path)
    else:
        widget = labeling_widget(changed, ["a", "b"], path)  # the file knows its id column
        assert by_ticket(changed, widget.column) == by_ticket(TICKETS, labels)


def test_an_id_column_can_be_named_later_and_absent_rows_keep_their_answers(path):
    labels = labeled_tickets(path)
    labeling_widget(TICKETS, ["a", "b"], path, id_column="ticket")
    rest = labeling_widget(TICKETS[labels.isna()], ["a", "b"], path)
    assert "keeps 3 answers for other rows" in rest.screen["html"]
    rest.answer("b")
    everything = labeling_widget(TICKETS, ["a", "b"], path).column
    assert everything.tolist() == labels.fillna(rest.column).tolist() and everything.count() == 4


def test_labels_put_back_into_the_table_are_no_feature(blobs, path):
    frame = pd.DataFrame(blobs[0])
    plain = labeling_widget(frame, ["a", "b"], path)
    for label in "aba":
        plain.answer(label)
    widget = labeling_widget(frame.assign(mine=plain.column), ["a", "b"], path)
    assert "mine: left out" in widget.screen["html"]
    assert widget.predict()["label_probability"].equals(plain.predict()["label_probability"])


def test_the_tables_own_labels_count_and_are_no_feature(blobs, path):
    X, y, _ = blobs
    frame = pd.DataFrame(X).assign(Label=pd.Series(y[:100]))
    widget = labeling_widget(frame, range(3), path, ignore=["Label"])
    assert "100 labeled" in widget.screen["html"] and widget.row >= 100
    assert widget.predict()["Label_probability"].equals(
        predict(frame, "Label")["Label_probability"]
    )
    widget.correct(0, (y[0] + 1) % 3)
    assert "which counts, in row 0." in labeling_widget(frame, range(3), path).screen["html"]
    with pytest.raises(ValueError, match="'Label' holds '2.0': add that to classes"):
        labeling_widget(frame, range(2), path.with_name("other.json"))
    with pytest.raises(ValueError, match="Every row has a label"):
        labeling_widget(frame.assign(Label=y), range(3), path)
    assert len(on_disk(path)) == 100


def test_an_undone_label_neither_returns_from_the_table_nor_makes_a_feature(blobs, path):
    frame = pd.DataFrame(blobs[0]).assign(label=pd.Series([1]))
    widget = labeling_widget(frame, range(3), path)
    for _ in range(12):
        widget.answer(blobs[1][widget.row])
    frame["label"] = widget.column
    widget.undo()
    again = labeling_widget(frame, range(3), path)
    assert again.row == widget.row and again.predict().equals(widget.predict())


def test_corrected_predictions_are_not_overwritten_and_can_be_taken_in(blobs, path):
    frame, out = pd.DataFrame(blobs[0], columns=["a", "b"]), path.with_name("labels-predicted.csv")
    widget = labeling_widget(frame, range(3), path)
    for step in range(3):
        widget.answer(step)
        widget.answer(2 - step)
        click(widget, "predict")
    table = pd.read_csv(out)
    assert table["label"].count() == 6 and ".0," not in out.read_text().replace("given,1.0,", "")
    table.loc[widget.row, "label_filled"] = label = (table["label_filled"][widget.row] + 1) % 3
    table.to_csv(out, index=False)
    click(widget, "predict")
    assert "go on from labels-predicted.csv" in widget.screen["html"]
    pd.testing.assert_frame_equal(pd.read_csv(out), table)
    taken = labeling_widget(pd.read_csv(out), range(3), path).labels
    assert taken.to_dict() == widget.labels.to_dict() | {widget.row: label}


@pytest.mark.parametrize("name", [None, "ticket"])
def test_the_index_names_the_rows(path, name):
    frame = FRAME.set_axis(pd.Index([f"T{i}" for i in range(6)], name=name))
    widget = labeling_widget(frame, [0, 1], path, id_column=name or "index")
    shown = frame.index[widget.row]
    assert f"Which class is row {shown}?" in widget.screen["html"]
    widget.answer(1)
    column = labeling_widget(frame[::-1], [0, 1], path).column
    assert column.dropna().to_dict() == {shown: 1} and column.dtype == "Int64"


def test_keys_added_by_hand_are_kept(widget, path):
    widget.answer("a")
    stored = json.loads(path.read_text()) | {"project": "harvest"}
    stored["answers"][0]["why"] = "stained"
    path.write_text(json.dumps(stored))
    widget.answer("b")
    widget.correct(0, "b")
    stored = json.loads(path.read_text())
    assert stored["project"] == "harvest"
    assert stored["answers"][0] == {"row": 0, "label": "b", "why": "stained"}


def test_correcting_one_answer_leaves_the_others_and_can_be_undone(widget, path):
    for action in "0", "skip", "0", "0":
        click(widget, action)
    click(widget, "revisit", value="1")
    assert widget.row == 1 and "Correcting: row 1 skipped" in widget.screen["html"]
    click(widget, "1")
    assert (on_disk(path), widget.row) == ([(0, "a"), (1, "b"), (2, "a"), (3, "a")], 4)
    assert "Corrected: row 1 is b." in widget.screen["html"]
    widget.answer("b")
    widget.undo()
    widget.undo()
    assert on_disk(path) == [(0, "a"), (1, None), (2, "a"), (3, "a")]
    with pytest.raises(ValueError, match="Row 5 has no answer"):
        widget.correct(5, "a")


def test_after_a_correction_it_asks_what_a_restart_would(blobs, path):
    widget = labeling_widget(blobs[0], range(3), path)
    for _ in range(8):
        widget.answer(blobs[1][widget.row])
    widget.correct(widget.labels.index[2], (widget.labels.iloc[2] + 1) % 3)
    assert widget.row == labeling_widget(blobs[0], range(3), path).row


def test_labels_and_predictions_keep_a_filtered_frames_index(path):
    kinds = np.array(["low", "high"] * 30)
    frame = pd.DataFrame({"x": np.arange(60) / 99 + (kinds == "high"), "site": list("abc") * 20})
    frame, kinds = frame[frame.index % 3 > 0][::-1], kinds[frame.index % 3 > 0][::-1]
    widget = labeling_widget(frame, ["low", "high"], path)
    for _ in range(8):
        widget.answer(kinds[widget.row])
    assigned = frame.assign(label=widget.column).dropna()
    assert len(assigned) == 8 and ((assigned["x"] > 1) == (assigned["label"] == "high")).all()
    with pytest.warns(UserWarning, match="assign widget.column"):
        assert sorted(frame.index[widget.labels.index]) == sorted(assigned.index)

    result = widget.predict()
    pd.testing.assert_frame_equal(result[frame.columns], frame)
    assert result["label_filled"].tolist() == list(kinds)
    assert result.index[result["label_source"] == "given"].equals(assigned.index)
    click(widget, "predict")
    written = pd.read_csv(path.with_name("labels-predicted.csv"), index_col=0)
    assert written["label_filled"].to_dict() == result["label_filled"].to_dict()


def test_takes_the_column_options_that_its_errors_name(path):
    frame = TICKETS.assign(size=["1", "2", "2", "3", "big", "1"])
    assert "taken as missing" in labeling_widget(frame, ["a", "b"], path).screen["html"]
    with pytest.raises(ValueError, match="after free_text= or as_numbers= or as_text="):
        labeling_widget(frame, ["a", "b"], path, ignore=frame.columns)
    screen = labeling_widget(frame, ["a", "b"], path, as_text=["size"], ignore=["n"]).screen["html"]
    assert "n: left out" in screen and "size: left out" not in screen


def test_rows_that_lack_most_values_are_asked_last(blobs, path):
    frame = pd.DataFrame(np.c_[blobs[0], blobs[0] ** 2][:10]).assign(site=["a", "b"] * 5)
    frame.iloc[3, :4] = np.nan
    widget = labeling_widget(frame, ["a", "b"], path)
    for label in "ab" * 5:
        widget.answer(label)
    assert widget.labels.index[-1] == 3


def test_shows_progress_and_offers_the_balanced_learner(blobs, path):
    widget = labeling_widget(blobs[0], ["a", "b"], path)
    for label in "b" + "a" * 10:
        widget.answer(label)
    assert "Labels so far: 'a' (10), 'b' (1)." in unescape(widget.screen["html"])
    assert "use balanced=True" in widget.screen["html"]
    learner = sp.recommended(blobs[0], ["a", "b"], 0, class_weight="balanced")
    learner.teach(widget.labels.index, widget.labels)
    assert labeling_widget(blobs[0], ["a", "b"], path, balanced=True).row == learner.query()


@pytest.mark.parametrize("other", [X + 1e-9, X[::-1], X[:5], X.reshape(4, 3), FRAME])
def test_labels_for_other_data_are_refused(widget, path, other):
    widget.answer("a")
    with pytest.raises(ValueError, match="holds labels for other data"):
        labeling_widget(other, ["a", "b"], path)
    assert on_disk(path) == [(0, "a")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-9], "damaged"),
        (lambda text: "x,y\n1,2\n", "not a label file"),
        (lambda text: "[]", "not a label file"),
        (lambda text: text.replace('"b"', '"b",'), r"damaged.*line \d+ column"),
        (lambda text: text.replace('"row": 1', '"row": 6'), "answer 2 is for row 6, but"),
        (lambda text: text.replace('"row": 1', '"row": 0'), "answer 2 is for row 0, as an earlier"),
        (lambda text: text.replace('"row": 1', '"line": 1'), 'answer 2 needs a "row"'),
        (lambda text: text.replace('version": 2', 'version": "1"'), "format version '1'"),
        (lambda text: text.replace('"answers"', '"replies"'), 'look at its "answers"'),
        (lambda text: text.replace('version": 2', 'version": true'), "format version True"),
        (lambda text: text.replace('version": 2', 'version": 3'), "format version 3"),
        (lambda text: text.replace('"b"', '"c"'), "the label 'c': add it to classes"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_as_it_is(widget, path, change, message):
    widget.answer("a")
    widget.answer("b")
    text = change(path.read_text())
    path.write_text(text)
    with pytest.raises(ValueError, match=message):
        labeling_widget(X, ["a", "b"], path)
    click(widget, "0")
    assert path.read_text() == text and 'role="alert"' in widget.screen["html"]


def test_a_class_can_be_added_later(widget, path):
    widget.answer("b")
    labeling_widget(X, ["c", "b", "a"], path, strategy=InOrder()).answer("c")
    assert on_disk(path) == [(0, "b"), (1, "c")]


def test_a_second_widget_overwrites_no_answer(widget, path):
    second = labeling_widget(X, ["a", "b"], path, strategy=InOrder())
    widget.answer("a")
    with pytest.raises(ValueError, match="Another widget has changed the label file"):
        second.answer("b")
    second.answer("b")
    assert on_disk(path) == [(0, "a"), (1, "b")]


def test_a_click_meant_for_an_earlier_row_is_dropped(widget, path):
    turn = widget.screen["turn"]
    click(widget, "0", turn)
    click(widget, "1", turn)
    assert on_disk(path) == [(0, "a")]


def test_a_full_disk_is_shown_and_loses_nothing(widget, path, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    widget.answer("a")
    monkeypatch.setattr(os, "fsync", full)
    click(widget, "1")
    assert "No space left on device" in widget.screen["html"]
    assert (on_disk(path), widget.row, len(widget.labels)) == ([(0, "a")], 1, 1)


def test_a_failing_image_function_is_shown_and_loses_nothing(path):
    widget = labeling_widget(X, ["a", "b"], path, strategy=InOrder(), image=[np.eye(2)].__getitem__)
    click(widget, "0")
    assert "IndexError" in widget.screen["html"] and on_disk(path) == [(0, "a")]
    click(widget, "undo")
    assert widget.row == 0


def test_the_still_picture_shows_the_image_of_the_row(path):
    images = np.eye(6).reshape(6, 2, 3)
    widget = labeling_widget(X, ["a", "b"], path, image=images.__getitem__)
    still = widget._repr_mimebundle_()[0]["text/html"]
    png = base64.b64decode(re.search('base64,(.*?)"', still)[1])
    np.testing.assert_array_equal(imread(io.BytesIO(png))[..., 0], images[widget.row])
    assert re.findall(r"<button[^>]* disabled>(.*?)<", still)[:4] == ["a", "b", "Skip", "Undo"]


def test_the_users_text_stays_text(path):
    widget = labeling_widget(pd.DataFrame({"<u>x": ["<u>1", "<u>2"] * 3}), ["<u>a", "b"], path)
    widget.answer("<u>a")
    assert "<u>" not in widget.screen["html"]
    assert (
        widget.screen["html"].count("&lt;u&gt;") == 6
    )  # name, cell, button, and the answer thrice


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"classes": "ab"}, "classes must list"),
        ({"classes": ["a"]}, "classes must list"),
        ({"classes": ["a", None]}, "classes must list"),
        ({"classes": [1, 1.0]}, "classes must list"),
        ({"classes": range(101)}, "The limit is 100 classes"),
        ({"X": [[0.0], [np.nan]]}, "NaN"),
        ({"X": np.zeros((0, 2))}, "no rows"),
        ({"X": FRAME, "id_column": "region"}, "a value of its own, but row 1 has ''"),
        ({"id_column": "id"}, "needs X to be a DataFrame"),
        ({"ignore": ["x"]}, "pass X as a DataFrame"),
        ({"image": X.__getitem__}, r"must return the shape \(height, width"),
        ({"path": "no/such/folder/labels.json"}, "There is no folder"),
    ],
)
def test_bad_arguments_are_named(path, arguments, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        labeling_widget(**{"X": X, "classes": ["a", "b"], "path": path} | arguments)


def test_an_unknown_label_changes_nothing(widget, path):
    with pytest.raises(ValueError, match="Unknown label 'c'"):
        widget.answer("c")
    assert widget.row == 0 and not path.exists()


def test_a_label_typed_into_the_table_replaces_a_skip(path):
    widget = labeling_widget(FRAME, ["a", "b"], path)
    row = widget.row
    widget.skip()
    frame = FRAME.assign(label=pd.Series({row: "b"}))
    (widget := labeling_widget(frame, ["a", "b"], path)).answer("a")
    assert widget.column[row] == "b"
    widget.correct(row, None)  # skipped on purpose, with that label in view
    assert "which counts" in labeling_widget(frame, ["a", "b"], path).screen["html"]
    assert on_disk(path)[0] == (row, None)


def test_a_correction_from_the_table_can_be_corrected_again(blobs, path):
    X, y, _ = blobs
    table = predict(pd.DataFrame(X).assign(label=pd.Series(y[:20])), "label")
    table.loc[30, "label_filled"] = label = (table.loc[30, "label_filled"] + 1) % 3
    labeling_widget(table, range(3), path).correct(30, (label + 1) % 3)
    again = labeling_widget(table, range(3), path)
    assert again.labels[30] == (label + 1) % 3 and len(again.labels) == 21
    assert "which counts, in row 30." in again.screen["html"]


def test_a_column_typed_while_labeling_is_no_feature_however_many_rows_were_skipped(blobs, path):
    frame = pd.DataFrame(blobs[0][:60])
    widget = labeling_widget(frame, ["a", "b"], path, strategy=InOrder())
    for step in range(45):
        widget.answer("ab"[step % 2]) if step < 20 else widget.skip()
    frame["reason"] = np.where(widget.column == "b", "spam", "")
    assert "reason: left out: it seems" in labeling_widget(frame, ["a", "b"], path).screen["html"]


def test_a_class_that_the_file_has_corrected_away_may_stay_in_the_table(path):
    widget = labeling_widget(FRAME, ["a", "b", "maybe"], path)
    row = widget.row
    widget.answer("maybe")
    frame = FRAME.assign(label=widget.column)
    widget.correct(row, "a")
    again = labeling_widget(frame, ["a", "b"], path)
    assert again.labels.to_dict() == {row: "a"} and "which counts" in again.screen["html"]
