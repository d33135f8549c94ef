"""Writing, comparing and quoting the user's own cells."""

import unicodedata
from collections.abc import Callable, Collection, Iterable
from datetime import datetime, time, timedelta
from typing import Any

import pandas as pd

LOOK_ALIKES = str.maketrans("\u2212\u2013\u2019", "--'")


def as_text(value: Any, decimal: str = ".") -> str:
    """Write a typed value as a CSV file would hold it, so that one path reads all tables."""
    if isinstance(value, float):
        return str(value).replace(".", decimal)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, timedelta) and value.days >= 0:
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return "" if value is None else str(value)


def as_texts(values: Iterable[Any], decimal: str = ".") -> list[str]:
    column = pd.Series(list(values), dtype=object)
    return [as_text(value, decimal) for value in column.where(column.notna(), None).tolist()]


def column_texts(cells: pd.DataFrame, name: str) -> pd.Series:
    """A column's cells as text, which are all empty if the table lacks it."""
    return pd.Series(as_texts(cells[name]) if name in cells else "", cells.index, object, name)


def tidy(text: str) -> str:
    """Drop what nobody can see: outer spaces, NULs, and the two ways of storing an accent."""
    return unicodedata.normalize("NFC", text).replace("\0", "").strip()


def plain(text: str) -> str:
    """With full-width letters, typographic signs and special spaces as ordinary ones."""
    return unicodedata.normalize("NFKC", text).translate(LOOK_ALIKES).strip()


def loosely(text: str) -> str:
    """What remains of a name when case and spaces do not count either."""
    return "".join(plain(text).casefold().split())


def quoted(text: object) -> str:
    """A cell in a message: short, on one line, and with no control character."""
    text = str(text)
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


def listed(texts: Iterable[object], most: int = 8, spell: Callable = quoted) -> str:
    texts = list(texts)
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(spell, texts[:most])) + more


def tallied(names: Iterable[object], counts: Iterable[int]) -> str:
    return ", ".join(f"{quoted(name)} ({n:,})" for name, n in zip(names, counts, strict=True))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rows_named(rows: Collection[object]) -> str:
    return f"row{'s' * (len(rows) > 1)} {listed(rows, spell=str)}"
