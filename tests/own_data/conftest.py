import csv
import io
from typing import NamedTuple

import numpy as np
import openpyxl
import pytest

from strucpal_lite.cli import main


@pytest.fixture
def rows():
    """A header and 30 labeled rows, as typed values. rows[i] is spreadsheet row i + 1."""
    rng = np.random.default_rng(0)
    grades, regions = ["good", "médiocre", "poor"], ["Süd", "North, far"]
    body = [
        [
            101 + i,
            round(rng.normal(1500 + 900 * (i % 3), 200), 2),
            round(rng.normal(i % 3 - 1), 1),
            regions[rng.integers(2)],
            grades[i % 3],
        ]
        for i in range(30)
    ]
    return [["id", "weight", "temp", "region", "grade"], *body]


@pytest.fixture
def partly(rows):
    """The same with only the first six labels."""
    return rows[:7] + [[*row[:-1], None] for row in rows[7:]]


@pytest.fixture
def save(tmp_path):
    """Write rows as a spreadsheet would, in the format that the name says."""

    def save(rows, name="table.csv", encoding="utf-8", decimal=".", **dialect):
        path = tmp_path / name
        if path.suffix == ".xlsx":
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
            return path
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(
                [str(x).replace(".", decimal) if isinstance(x, float) else x for x in row]
                for row in rows
            )
        return path

    return save


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return list(csv.reader(io.StringIO(self.out)))


@pytest.fixture
def strucpal(capsys):
    return lambda *words: Outcome(main([str(word) for word in words]), *capsys.readouterr())
