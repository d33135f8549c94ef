"""`strucpal compare` and `strucpal suggest` with default settings, start-up included."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

import strucpal_lite as sp

from .measuring import Rows, best_time


def mixed_table(n_rows: int) -> pd.DataFrame:
    """Three classes; an identifier, 16 columns of numbers with gaps, and 4 of text."""
    X, y = make_classification(n_rows, n_informative=6, n_classes=3, random_state=0)
    table = pd.DataFrame(X.round(4)).add_prefix("x")
    for name in table.columns[:4]:
        table[name] = pd.qcut(table[name], 5, labels=list("abcde"))
    gaps = np.random.default_rng(0).random(X.shape) < 0.02
    return table.mask(gaps).assign(id=range(n_rows), label=y)


def seconds(command: str, table: pd.DataFrame, status: int = 0) -> str:
    with TemporaryDirectory() as folder:
        table.to_csv(Path(folder) / "table.csv", index=False)
        words = [sys.executable, "-m", "strucpal_lite", command, f"{folder}/table.csv"]
        words += ["--target", "label", *(["--out", f"{folder}/out"] * (command == "compare"))]
        time, done = best_time(lambda: subprocess.run(words, capture_output=True), repeats=1)
    if done.returncode != status:
        raise RuntimeError(done.stderr.decode())
    return f"{time:.1f} s"


def run() -> Rows:
    data = sp.load_dataset("digits")
    digits = pd.DataFrame(data.X).add_prefix("pixel").assign(label=data.y)[:1_000]
    small, large = mixed_table(1_000), mixed_table(200_001)
    large["label"] = large["label"].where(large.index < 30)
    return [
        ("`compare`, 1,000 x 20 mixed, 3 classes", "under 60 s", seconds("compare", small)),
        ("`compare`, 1,000 x 64 digits, 10 classes", "under 60 s", seconds("compare", digits)),
        ("`suggest`, 1,000 x 20 mixed", "", seconds("suggest", large[:1_000])),
        ("`suggest`, 200,000 x 20 mixed", "", seconds("suggest", large[:200_000])),
        ("refusing 200,001 rows", "", seconds("suggest", large, status=1)),
    ]
