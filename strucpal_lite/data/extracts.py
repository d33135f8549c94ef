"""Real data and runs that ship with the package. book/datasets.md says how each is made."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

FOLDER = Path(__file__).parent
FORMAT_VERSION = 1


def load_routing() -> Bunch:
    """Return 1,152 questions of Banking77, each meant for one of 8 desks. Needs no download.

    Banking77 is by PolyAI (Casanueva et al., 2020), under CC BY 4.0.

    Returns
    -------
    desks : (8,)
        The names of the classes.
    y, intents : (questions,)
        The right desk as 0, 1, ..., and Banking77's own label, from which the desk follows.
    log_p : (questions, 8)
        Model-labelled: the log probability that flan-t5-base starts its reply like each name.
    embeddings : (questions, 64)
        The main directions of the questions' `embed_texts`.
    words : (questions, words)
        Whether the question has the word.
    rows : (questions,)
        Where `read_banking77` has the texts.
    about : dict
        The ``model``, its ``revision``, the ``prompt``, how that was chosen, and the ``credit``.
    """
    data = _read("routing.npz")
    data.embeddings = data.embeddings / 127  # stored as one byte each
    return data


def load_fashion_runs() -> Bunch:
    """Return stored runs on Fashion-MNIST (by Zalando Research, MIT licence). Needs no PyTorch."""
    return _read("fashion.npz")


def load_reactions() -> pd.DataFrame:
    """Return 3,955 Buchwald-Hartwig reactions, one to a row. Needs no download.

    The columns ``ligand``, ``additive``, ``base`` and ``halide`` number the ingredients from 0, in
    an order that means nothing. ``yield`` is in percent. Measured by Ahneman, Estrada, Lin, Dreher
    and Doyle (Science, 2018), and taken from the package gauche, under the MIT licence.
    """
    return pd.read_csv(FOLDER / "reactions.csv")


def _read(name: str) -> Bunch:
    """Arrays, and an `about` that says how they were made."""
    with np.load(FOLDER / name) as file:
        data = Bunch(**file)
    data.about = json.loads(data.about.item())
    if data.about["format_version"] != FORMAT_VERSION:
        raise ValueError(f"{name} is not of format {FORMAT_VERSION}. Reinstall the package.")
    return data
