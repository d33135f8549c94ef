import sys

import numpy as np
import pandas as pd
import pytest

from strucpal_lite.own_data import labeling_widget, predict, suggest
from strucpal_lite.own_data.tables import columns
from strucpal_lite.own_data.tables.table import read_table

TOPICS = {
    "food": ["bread", "cheese", "soup", "dinner", "baking", "kitchen"],
    "sport": ["football", "referee", "goal", "league", "stadium", "keeper"],
}
FILLER = ["the", "about", "really", "today", "some", "with", "again", "that"]


@pytest.fixture
def messages():
    rng, topics = np.random.default_rng(0), list(TOPICS) * 30
    words = [[*rng.choice(TOPICS[topic], 4), *rng.choice(FILLER, 3)] for topic in topics]
    return pd.DataFrame({"text": [" ".join(rng.permutation(w)) for w in words], "topic": topics})


def test_a_file_of_texts_and_nothing_else_is_labeled_to_the_end(messages, tmp_path):
    path, table = tmp_path / "messages.csv", messages.assign(topic="")
    table.to_csv(path, index=False)
    asked = suggest(path, "topic", 12, classes=TOPICS).index - 2
    table.loc[asked, "topic"] = messages.loc[asked, "topic"]
    table.to_csv(path, index=False)
    assert np.mean(predict(path, "topic")["topic_filled"].to_numpy() == messages["topic"]) > 0.9


@pytest.mark.parametrize("form", ["short", "sparse", "chinese"])
def test_short_sparse_and_unspaced_texts_are_learned_from(messages, form):
    rng, food = np.random.default_rng(0), messages["topic"] == "food"
    ends = [
        "送得很快",
        "包装完好",
        "下次再买",
        "有点贵",
        "朋友推荐的",
        "等了很久",
        "还可以",
        "一般般",
    ]
    texts = {
        "short": [" ".join(rng.choice(TOPICS[topic], 3)) for topic in messages["topic"]],
        "sparse": messages["text"].where(messages.index < 24),
        "chinese": [
            "，".join(["味道不错" if f else "比赛精彩", *rng.choice(ends, 2)]) for f in food
        ],
    }[form]
    table = messages.assign(text=texts, x=rng.normal(size=60), topic=messages["topic"][:14])
    assert "name it after --ignore" in read_table(table, "topic").notes["text"]
    right = predict(table, "topic")["topic_filled"].to_numpy() == messages["topic"]
    assert right[14:24].mean() >= 0.9


@pytest.mark.parametrize("texts", [["a", "b"], ["?", "!!", "東京"], ["a b", "b c"]])
def test_the_least_text_will_do(texts):
    table = read_table(pd.DataFrame({"text": texts, "y": "a"}), "y", free_text=["text"])
    assert len(table.X) == len(texts) and np.isfinite(table.X).all()


def test_the_sentence_encoder_reads_each_text_once(messages, monkeypatch):
    def embed_texts(texts, progress):
        assert len(set(texts)) == len(texts)
        return np.array([[len(text), text.count("e")] for text in texts], float)

    monkeypatch.setattr(columns, "embed_texts", embed_texts)
    twice = pd.concat([messages, messages])
    X = read_table(twice, "topic", text_model="sentence").X
    assert X[:, 0].tolist() == twice["text"].str.len().tolist()


def test_without_the_extra_the_command_says_how_to_get_it(
    messages, tmp_path, strucpal, monkeypatch
):
    monkeypatch.setitem(sys.modules, "fastembed", None)
    messages.to_csv(tmp_path / "a.csv", index=False)
    result = strucpal(
        "suggest", tmp_path / "a.csv", "--target", "topic", "--text-model", "sentence"
    )
    assert result.status == 1 and "strucpal-lite[text]" in result.err


def test_the_widget_shows_and_uses_the_text(messages, tmp_path):
    widget = labeling_widget(messages[["text"]], TOPICS, tmp_path / "labels.json")
    assert messages["text"][widget.row] in widget.screen["html"]
    assert "text: free text" in widget.screen["html"]
