"""From a file to rows of text, each under the number that a spreadsheet shows beside it."""

import csv
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, time
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from . import limits
from .numerals import NumberFormat, evident_format
from .wording import listed, loosely, quoted

SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xlsm")
OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".json", ".zip", ".gz")
# What unzipping and parsing a broken workbook can raise.
DAMAGED = (
    BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


@dataclass
class Grid:
    """The rows that are not blank, from the header down."""

    rows: dict[int, list[str]] = field(default_factory=dict)
    numbers: NumberFormat = NumberFormat()
    origin: str = ""  # the sheet or the separator, for the summary
    advice: str = ""  # the option to try if the header looks wrong

    def add(self, number: int, cells: list[str]) -> None:
        if any(map(str.strip, cells)):
            limits.check_size(len(self.rows), len(cells))
            self.rows[number] = cells


def read_text(
    path: Path, encoding: str, separator: str | None, span: slice, numbers: NumberFormat | None
) -> Grid:
    """Read the rows in `span` of a CSV or TSV file."""
    if path.suffix.lower() in OTHER_FORMATS:
        raise ValueError(f"Cannot read {path.suffix} files: save the table as CSV or .xlsx.")
    limits.check_limit(path.stat().st_size / 1e6, limits.TEXT_MEGABYTES, "MB for a text file")
    try:
        lines = StringIO(path.read_text(encoding).removeprefix("\ufeff")).readlines()
    except (UnicodeError, LookupError):
        raise ValueError(
            f"{path.name} is not {encoding} text: name its --encoding, such as cp1252 for Excel's "
            "CSV in western Europe and America, or utf-16 for its Unicode Text."
        ) from None
    header = _header_text(lines, span.start)
    if header is None:
        return Grid()
    try:
        dialect = csv.Sniffer().sniff(header[:2000], separator or SEPARATORS)
    except csv.Error:
        raise ValueError(
            f"The header would be {quoted(header)}, which is a single column: if it is a title, "
            "give the header's row with --header-row, or else name the --separator."
        ) from None

    grid = Grid(origin=f"separated by {dialect.delimiter!r}", advice="name the --separator")
    records = csv.reader(
        lines, delimiter=dialect.delimiter, skipinitialspace=dialect.skipinitialspace, strict=True
    )
    # Records, not lines: a quoted line break stays within its row, as in a spreadsheet.
    number = 0
    try:
        for number, cells in enumerate(islice(records, span.stop), start=1):
            if number > span.start:
                grid.add(number, cells)
    except csv.Error as error:
        raise _not_csv(f"Row {number + 1}", error) from None
    if numbers is None and dialect.delimiter != ",":
        texts = [(number, cell) for number, cells in grid.rows.items() for cell in cells]
        numbers = evident_format(texts, expect_commas=dialect.delimiter == ";")
    grid.numbers = numbers or NumberFormat()
    return grid


def _header_text(lines: list[str], skip: int) -> str | None:
    """The first row after `skip` that is not blank, as written. A wrapped cell spans lines."""
    records, start = csv.reader(lines), 0
    try:
        for position, _ in enumerate(records):
            text, start = "".join(lines[start : records.line_num]), records.line_num
            if position >= skip and text.strip():
                return text.strip("\n")
    except csv.Error as error:
        raise _not_csv(f"Line {start + 1}", error) from None
    return None


def _not_csv(place: str, error: csv.Error) -> ValueError:
    return ValueError(f"{place} is not valid CSV ({error}): look for a stray quotation mark.")


def read_workbook(path: Path, sheet: str | None, span: slice, numbers: NumberFormat | None) -> Grid:
    """Read the rows in `span` of one sheet, by default the first that is visible."""
    with closing(_opened(path, read_only=True)) as book:  # loads no cell, so refusals are quick
        chosen = _chosen_sheet(book, sheet)
        last = min(chosen.max_row or 0, span.stop or limits.CELLS)
        where = "in a sheet, formatted empty ones included (--last-row leaves those out)"
        limits.check_limit(last - span.start - 1, limits.ROWS, f"rows {where}")
        limits.check_limit(last * (chosen.max_column or 0), limits.CELLS, f"cells {where}")

    grid = Grid(numbers=numbers or NumberFormat(), origin=f"sheet {quoted(chosen.title)}")
    if others := [name for name in book.sheetnames if name != chosen.title]:
        grid.origin += f" (not {listed(others)})"
        grid.advice = f"choose another --sheet ({listed(others)})"
    texts = []
    for number, values in _values(path, chosen.title, span):
        grid.add(number, [as_text(value, grid.numbers) for value in values])
        texts += [(number, value) for value in values if isinstance(value, str)]
    if numbers is None:
        evident_format(texts, expect_commas=False)  # refuses a doubtful number typed as text
    return grid


def _opened(path: Path, **mode: bool) -> Any:
    from openpyxl import load_workbook  # slow to import

    try:
        with ZipFile(path) as archive, warnings.catch_warnings():
            size = sum(part.file_size for part in archive.infolist()) / 1e6
            if size <= limits.WORKBOOK_MEGABYTES:
                warnings.simplefilter("ignore")  # about styles and extensions, which we do not use
                return load_workbook(path, keep_links=False, **mode)
    except DAMAGED:
        raise ValueError(
            f"{path.name} is not a readable workbook: it is empty, damaged, locked by a password, "
            "or another kind of file under that name."
        ) from None
    raise ValueError(
        f"The limit is {limits.WORKBOOK_MEGABYTES} MB for an unpacked workbook, and {path.name} "
        f"has {size:,.0f} MB: save the sheet as CSV."
    )


def _chosen_sheet(book: Any, name: str | None) -> Any:
    for sheet in book.worksheets:
        if loosely(sheet.title) == loosely(name) if name else sheet.sheet_state == "visible":
            return sheet
    raise ValueError(f"There is no such --sheet: the sheets are {listed(book.sheetnames, 30)}.")


def _values(path: Path, title: str, span: slice) -> Iterator[tuple[int, list[Any]]]:
    """What the sheet shows: a formula's result, and a merged cell's value in all that it covers."""
    sheet = _opened(path)[title]
    last = min(sheet.max_row, span.stop or sheet.max_row)
    limits.check_limit(last * sheet.max_column, limits.CELLS, "cells")  # not all state their size
    corners = {cell: area.start_cell for area in sheet.merged_cells.ranges for cell in area.cells}
    results = None
    for number, row in enumerate(sheet.iter_rows(span.start + 1, last), start=span.start + 1):
        values = []
        for cell in row:
            cell = corners.get((cell.row, cell.column), cell)
            if cell.data_type == "f":
                results = results or _opened(path, data_only=True)[title]
                cell = results[cell.coordinate]
                if cell.value is None and cell.data_type == "n":  # the result "" has another type
                    raise ValueError(
                        f"Cell {cell.coordinate} holds a formula that was never calculated: "
                        "open the workbook in a spreadsheet and save it."
                    )
            values.append(str(cell.value).upper() if isinstance(cell.value, bool) else cell.value)
        yield number, values


def as_text(value: Any, numbers: NumberFormat) -> str:
    """Write a typed value as a CSV file would hold it, so that one path reads all tables."""
    if isinstance(value, float):
        return numbers.write(value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
