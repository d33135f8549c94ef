"""Numbers as people write them: 1.250,50 €, $(410.00), 7.25%, 18.2 kmpl, 700-704."""

import math
import re
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from ...checks import Floats
from .wording import plain, quoted

MISSING = {"", "na", "n/a", "nan", "null", "none", "?"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}

# For each decimal mark, digits in one piece or in groups. India groups by two above a thousand.
NUMBER = {
    decimal: re.compile(
        rf"(\d*|[1-9]\d?\d?([{group} ']\d\d\d?)*[{group} ']\d{{3}})([{decimal}]\d*)?([eE].+)?"
    )
    for decimal, group in (".,", ",.")
}
# A file with no other letter beyond ASCII does not show whether it means £ or, in cp1250, Ł.
CURRENCY = r"[A-Z]{0,2}[$¢-¥Ł\u20a0-\u20bf]|USD|EUR|GBP|CHF|INR|JPY|CNY|AUD|CAD|R[spM]\.?|kr\.?"
DIGITS = r"(?:\d(?:[\d.,' ]*\d)?|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
AMOUNT = re.compile(
    rf"(?P<before>(?:[-+(<>~≤≥ ]|{CURRENCY})*)(?P<digits>{DIGITS})"
    rf"(?: ?(?:-|to) ?(?:{CURRENCY})?{DIGITS})?"  # of a range, the start counts
    r"(?P<after>(?:\D{1,20}[23]?)?)"
)
MULTIPLES = {"k": 1e3, "m": 1e6, "b": 1e9, "bn": 1e9}
DURATION = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?")
ACCOUNTING_ZERO = re.compile(rf"({CURRENCY}) *-|- *({CURRENCY})")
DOUBTFUL = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def _digits(text: str) -> str:
    found = len(text) < 60 and AMOUNT.fullmatch(plain(text))
    return found["digits"] if found else ""


def amount(text: str, decimal: str) -> tuple[float, str]:
    """Return a cell's number and its unit; or NaN and the cell. `decimal` settles 1,500."""
    text = plain(text)
    if zero := ACCOUNTING_ZERO.fullmatch(text):
        return 0.0, (zero[1] or zero[2]).casefold()
    if clock := DURATION.fullmatch(text):
        return int(clock[1]) + int(clock[2]) / 60 + int(clock[3] or 0) / 3600, ""
    if parts := len(text) < 60 and AMOUNT.fullmatch(text):
        before, digits, after = parts.group("before", "digits", "after")
        for mark in decimal + ".,":
            if NUMBER[mark].fullmatch(digits):
                value = float(re.sub(rf"[^-\deE{mark}]", "", digits).replace(",", "."))
                negative = "-" in before or "(" in before or after.strip() == "-"
                # Without a currency, 5 m is a length and 12B a seat.
                size = re.match(r"(?i) ?(k|m|bn?)\b", after)
                if size and (re.search(CURRENCY, text) or after in ("k", "K", "M")):
                    value, after = value * MULTIPLES[size[1].lower()], after[size.end() :]
                unit = re.sub(r"[-+(). ]", "", before + after).casefold()
                if math.isfinite(value):
                    return -value if negative else value, unit
    return math.nan, "" if text.casefold() in MISSING or not text.strip("-\u2014.") else text


def is_amount(text: str) -> bool:
    return not math.isnan(amount(text, ".")[0])


def read_amounts(cells: pd.Series, decimal: str) -> tuple[Floats, pd.Series]:
    """Return `amount` for each cell: all the numbers, and all the units."""
    foreign = "_" if decimal == "." else "."  # `float` takes 1_000

    def quickly(text: str) -> float:
        try:  # twenty times as fast as `amount`, and enough for most cells
            return float("" if foreign in text else text.replace(decimal, "."))
        except ValueError:
            return math.nan

    codes, texts = pd.factorize(cells.to_numpy())  # each distinct text is read once
    values, units = np.fromiter(map(quickly, texts), float), np.full(len(texts), "", object)
    for i in np.flatnonzero(~np.isfinite(values)):
        values[i], units[i] = amount(texts[i], decimal)
    return values[codes], pd.Series(units[codes], cells.index, object)


def decimal_mark(texts: Iterable[str], most: int) -> str | None:
    """The mark that the first texts show: 1.5 or 1,5 does, and 1.500 does not. A point wins."""
    found = None
    for digits in map(_digits, islice((t for t in texts if "." in t or "," in t), most)):
        marks = [mark for mark in NUMBER if NUMBER[mark].fullmatch(digits)]
        if marks == ["."]:
            return "."
        found = "," if marks == [","] else found
    return found


def settle_decimal_mark(cells: pd.Series) -> str:
    """For a column in a file that shows no decimal mark, and so has at most the likes of 1.500."""
    digits = cells.drop_duplicates().map(_digits)
    doubtful = digits[[bool(DOUBTFUL.fullmatch(text)) for text in digits]]
    whole = [text for text in digits if text.isdecimal()]
    if doubtful.empty or not whole:
        return "."  # if all are alike, their scale makes no difference to a learner
    if max(map(len, whole)) >= 3:  # 1.029 beside 987
        return "," if "." in doubtful.iloc[0] else "."
    raise ValueError(
        f"Row {doubtful.index[0]} holds {quoted(doubtful.iloc[0])}, whose mark may be for decimals "
        'or for thousands: pass --decimal "." or --decimal "," to say how decimals are written.'
    )
