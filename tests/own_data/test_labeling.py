"""The labeling widget, without a browser."""

import base64
import io
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

import strucpal_lite as sp
from strucpal_lite.explorers import labeling_widget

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


def click(widget, action, turn=None):
    content = {"action": action, "turn": turn or widget.screen["turn"]}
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
def test_format_version_1_is_read_and_written(path, name, data):
    """These files stand for those that users hold. Never rewrite them."""
    fixture = Path(__file__).with_name(f"labels-v1-{name}.json")
    shutil.copy(fixture, path)
    widget = labeling_widget(data, ["médiocre", 7], path)
    assert list(widget.labels.items()) == [(4, "médiocre"), (2, 7)]
    assert widget.row in (1, 3, 5)
    widget.skip()
    widget.undo()
    assert json.loads(path.read_text()) == json.loads(fixture.read_text())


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
        (lambda text: text.replace('"row": 1', '"row": 6'), "damaged"),
        (lambda text: text.replace('"row": 1', '"row": 0'), "damaged"),
        (lambda text: text.replace('version": 1', 'version": 2'), "format version 2"),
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
    assert re.findall(r"<button[^>]* disabled>(.*?)<", still) == ["a", "b", "Skip", "Undo"]


def test_the_users_text_stays_text(path):
    widget = labeling_widget(pd.DataFrame({"<u>x": ["<u>1", "<u>2"] * 3}), ["<u>a", "b"], path)
    widget.answer("<u>a")
    assert "<u>" not in widget.screen["html"]
    assert widget.screen["html"].count("&lt;u&gt;") == 4  # name, cell, button and last answer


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
        ({"image": X.__getitem__}, r"must return pixels of shape \(height, width\)"),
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
