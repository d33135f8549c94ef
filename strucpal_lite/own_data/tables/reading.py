"""From a file to rows of text, each under the number that a spreadsheet shows beside it."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from statistics import median_high
from typing import Any

import chardet

from . import limits
from .numerals import decimal_mark
from .options import Options
from .wording import loosely

HEAD = 200  # rows within which the header must stand
OTHER_FORMATS = (".numbers", ".parquet", ".json", ".jsonl", ".ris", ".bib", ".xml", ".zip", ".gz")
NO_TABLE = re.compile(r'\s*(\[?\{\s*"[^"]*"\s*:|TY  - |PMID- )')  # JSON, RIS, PubMed
# What spreadsheets write. Among all encodings, a few words would be too little to choose by.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp932", "cp949"]
ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254"]


@dataclass(frozen=True)
class Dialect:
    """How a file was written. By default, as Excel needs it: with a byte-order mark."""

    encoding: str = "utf-8-sig"
    separator: str = ","
    line_end: str = "\r\n"
    decimal: str | None = "."  # None if nothing shows it
    suffix: str = ""


@dataclass
class Grid:
    rows: dict[int, list[str]]  # those that are not blank
    dialect: Dialect
    origin: str  # what was assumed, for the summary
    advice: str = ""  # on other sheets, for when the header is not found


def numbered(records: Iterable[list[str]], options: Options) -> dict[int, list[str]]:
    rows = islice(enumerate(records, start=1), (options.header_row or 1) - 1, options.last_row)
    return {number: cells for number, cells in rows if any(map(str.strip, cells))}


def has_cell(row: Iterable[Any], name: str) -> bool:
    return loosely(name) in (loosely(str(cell)) for cell in row)


def read_text(path: Path, target: str, options: Options) -> Grid:
    """Read a CSV or TSV file, whose header has a cell `target`."""
    no_table = ValueError(f"{path.name} is no table of rows and columns: save it as CSV or .xlsx.")
    if path.suffix.lower() in OTHER_FORMATS:
        raise no_table
    if options.sheet is not None:
        raise ValueError(f"--sheet is for workbooks, and {path.name} is not one.")
    limits.check_limit(path.stat().st_size / 1e6, limits.TEXT_MEGABYTES, "MB for a text file")
    encoding = options.encoding or _encoding(path.read_bytes())
    try:
        with path.open(encoding=encoding, newline="") as file:
            lines = [file.readline().removeprefix("\ufeff"), *islice(file, limits.CELLS)]
    except (ValueError, LookupError):
        raise ValueError(f"{path.name} is not {encoding} text: name its --encoding.") from None
    if NO_TABLE.match("".join(lines[:3])):
        raise no_table
    limits.check_limit(len(lines), limits.CELLS, "lines, blank ones included")
    csv.field_size_limit(max(csv.field_size_limit(), path.stat().st_size))
    separator = options.separator or _separator(lines, (options.header_row or 1) - 1, target)
    # Records, not lines: a quoted line break stays within its row, as in a spreadsheet.
    records, remark = _records(lines, separator, options.last_row, target)
    rows = numbered(records, options)

    decimal = options.decimal or decimal_mark(chain.from_iterable(rows.values()), 20_000)
    decimal = decimal or ("." if separator == "," else None)
    line_end = "\r\n" if lines[0].endswith("\r\n") else "\n"
    origin = f"separated by {separator!r}" + remark
    origin += "" if encoding.startswith("utf-8") else f", encoded as {encoding}"
    return Grid(rows, Dialect(encoding, separator, line_end, decimal, path.suffix.lower()), origin)


def _encoding(content: bytes) -> str:
    found = chardet.detect(
        content, max_bytes=len(content) + 1, compat_names=False, include_encodings=ENCODINGS
    )
    return "utf-8" if content.isascii() else (found["encoding"] or "utf-8").lower()


def _separator(lines: list[str], skip: int, target: str) -> str:
    """The one that makes `target` a cell, and gives its row and the later ones most cells."""

    def fit(separator: str) -> tuple[int, int]:
        records = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = [row for row in islice(records, skip, skip + HEAD) if row] or [[]]
        header = next((row for row in rows if len(row) > 1 and has_cell(row, target)), [])
        usual = median_high(map(len, rows[len(rows) // 2 :]))
        return min(len(header), usual), usual

    best = max(",;\t|", key=fit)
    if fit(best)[0] < 2:  # spaces, as R writes by default, under a header that is one cell short
        named, usual = fit(" ")
        if named >= max(2, usual - 1):
            return " "
        return "\t" if "\t" in lines[0] else best
    return best


def _records(
    lines: list[str], separator: str, stop: int | None, target: str
) -> tuple[list[list[str]], str]:
    """Split the lines into cells, with words on any quotation mark that looks stray."""
    head = [line.rstrip(f"{separator} \r\n") for line in lines[:HEAD]]
    spaced = all(line.count(separator) == line.count(f"{separator} ") for line in head)
    style: dict[str, Any] = {"delimiter": separator, "skipinitialspace": spaced}
    reader = csv.reader(lines, strict=True, **style)
    records, filled, unbroken, problem = [], 0, 0, None
    try:
        for record in islice(reader, stop):
            records.append(record)
            unbroken += reader.line_num == len(records)
            filled += any(map(str.strip, record))
            limits.check_size(filled - 1, len(record))
    except csv.Error as error:
        problem = error
    if problem or unbroken < len(records):
        # A quoted line break leaves two part rows. Stray marks stand in rows that are whole.
        plain = list(csv.reader(lines[:stop], quoting=csv.QUOTE_NONE, **style))
        header = next((row for row in plain[:HEAD] if has_cell(row, target)), plain[0])
        whole = all(len(row) == len(header) for row in plain if '"' in "".join(row))
        whole = whole and (len(header) > 2 or separator == "\t")  # or one comma feigns a whole row
        if whole and (problem or separator == "\t"):  # TSV is mostly written without quoting
            limits.check_size(sum(map(any, plain)) - 1, len(header))
            return plain, ", quotation marks kept as text"
        if whole:
            doubt = "a quoted cell has lines that look like rows"
            return records, f" (check row {unbroken + 1}: {doubt})"
    if problem:
        raise ValueError(
            f"Row {len(records) + 1} is not valid CSV ({problem}): look for a stray quotation mark."
        )
    return records, ""
