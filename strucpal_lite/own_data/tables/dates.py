"""Dates and times, as the numbers that a label may depend on."""

import re

import pandas as pd

DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?"  # 2024-01-31, 31.01.24
    r"|(\d\d?\.?[ -])?[^\W\d]{3,9}\.?[ -]\d{4}|\d\d?[ -][^\W\d]{3}[ -]\d\d"  # 31 Jan 2024
    r"|(\w+day, |\w{3}, )?[^\W\d]{3,9}\.? \d\d?, \d{4}"  # Friday, March 8, 2024
    r"|(19|20)\d\d[-/](0\d|1[012])|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]|\d\d?:\d\d(:\d\d)?)"
    r"(,?[ T][\d:. ]+([AaPp][Mm])?| ?[AaPp][Mm])?(?P<zone> ?(Z|[A-Z]{3,4}|[-+]\d\d:?(\d\d)?))?"
)
DAY_MONTH = re.compile(r"^(\d\d?)([-/.])(\d\d?)\2")  # in either order


def read_dates(cells: pd.Series) -> tuple[pd.DataFrame, str]:
    """Return the parts of each local time, and words on an order of day and month in doubt."""
    local = {}
    for text in cells.unique():
        if found := DATE.fullmatch(text):
            moment = text.removesuffix(found["zone"] or "")
            local[text] = re.sub("[年月년월] ?", "-", re.sub("[日일]", "", moment))
    pairs = [(int(a), mark, int(b)) for text in local for a, mark, b in DAY_MONTH.findall(text)]
    day_first = any(first > 12 or mark == "." for first, mark, _ in pairs)
    in_doubt = pairs and not day_first and all(second <= 12 for *_, second in pairs)
    year_first = {text: moment for text, moment in local.items() if moment[:4].isdecimal()}
    others = {text: moment for text, moment in local.items() if text not in year_first}
    moments = pd.to_datetime(cells.map(others), "coerce", dayfirst=day_first, format="mixed")
    moments = moments.fillna(pd.to_datetime(cells.map(year_first), "coerce", format="mixed"))
    when = moments.dt
    parts = {
        "date": (moments - pd.Timestamp("1970-01-01")).dt.days,
        "month": when.month,
        "day": when.day,
        "weekday": when.day_of_week,
        "weekend": when.day_of_week // 5,
        "hour": when.hour + when.minute / 60,
    }
    doubt = "; taken as month before day, which no cell shows" if in_doubt else ""
    return pd.DataFrame(parts), doubt
