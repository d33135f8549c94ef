"""The stored answers of a language model, and the script that makes them."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

from strucpal_lite.data import DatasetUnavailable, extracts, load_routing, read_banking77

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "accuracy" / "routing.py"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(SCRIPT))


@pytest.fixture(scope="module")
def texts():
    try:
        return read_banking77(download=False)["text"].iloc[load_routing().rows]
    except DatasetUnavailable:
        pytest.skip("the data folder lacks Banking77")


def test_it_loads_from_any_folder_without_a_data_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STRUCPAL_DATA", str(tmp_path / "none"))
    bank = load_routing()
    assert np.bincount(bank.y).tolist() == [144] * 8
    assert bank.log_p.shape == (1152, 8) and bank.embeddings.shape == (1152, 64)
    assert len(bank.words) == len(bank.intents) == len(set(bank.rows)) == 1152
    assert np.exp(bank.log_p).sum(axis=1).max() <= 1 + 1e-5
    assert 0.5 < np.linalg.norm(bank.embeddings, axis=1).mean() < 1  # parts of unit vectors
    assert not list(tmp_path.iterdir())


def test_the_prompt_was_chosen_on_other_rows():
    bank = load_routing()
    tried = bank.about["trial_accuracy"]
    assert tried[bank.about["prompt"]] == max(tried.values())
    assert len(bank.about["trial_rows"]) == 128 and set(bank.rows).isdisjoint(
        bank.about["trial_rows"]
    )


def test_the_file_has_the_scripts_settings(script):
    bank = load_routing()
    for name in "model", "revision", "credit", "encoder":
        assert bank.about[name] == script[name.upper()]
    assert list(bank.about["trial_accuracy"]) == script["PROMPTS"]
    assert list(bank.about["examples"]) == script["EXAMPLES"]
    assert bank.desks.tolist() == list(script["DESKS"])
    assert bank.y.tolist() == [script["DESK_OF"][intent] for intent in bank.intents]


def test_another_format_is_refused(tmp_path, monkeypatch):
    np.savez(tmp_path / "routing.npz", about=json.dumps({"format_version": 2}))
    monkeypatch.setattr(extracts, "FOLDER", tmp_path)
    with pytest.raises(ValueError, match="not of format 1"):
        load_routing()


def test_the_rows_and_words_are_banking77s(script, texts):
    bank = load_routing()
    assert read_banking77()["category"].iloc[bank.rows].tolist() == bank.intents.tolist()
    assert np.array_equal(script["word_table"](texts), bank.words)
