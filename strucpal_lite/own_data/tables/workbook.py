"""One sheet of a workbook, as a spreadsheet shows it."""

import re
import zlib
from itertools import chain, product
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from . import limits
from .numerals import decimal_mark
from .options import Options
from .reading import HEAD, Dialect, Grid, has_cell, numbered
from .wording import as_text, listed, loosely, quoted

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_workbook(path: Path, target: str, options: Options) -> Grid:
    """Read the sheet that `options` names, or the first visible one that names the `target`."""
    try:
        _check_archive(path)
        with CalamineWorkbook.from_path(path) as book:
            sheet = _chosen_sheet(book, target, options.sheet)
            others = [name for name in book.sheet_names if name != sheet.name]
    except (CalamineError, BadZipFile, zlib.error, RuntimeError):
        raise ValueError(
            f"{path.name} is not a readable workbook: it is damaged, too large, locked "
            "by a password, or another kind of file under that name."
        ) from None
    values: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    merged = [
        (range(top, min(low + 1, len(values))), range(left, min(right + 1, len(values[0]))))
        for (top, left), (low, right) in (sheet.merged_cell_ranges or [] if values else [])
    ]
    limits.check_limit(sum(len(a) * len(b) for a, b in merged), limits.CELLS, "merged cells")
    for down, across in merged:
        for row, column in product(down, across):
            values[row][column] = values[down[0]][across[0]]

    decimal = options.decimal
    if any(isinstance(x, float) and not x.is_integer() for x in chain.from_iterable(values)):
        decimal = decimal or "."
    rows = numbered(([_shown(x, decimal or ".") for x in row] for row in values), options)
    limits.check_size(len(rows) - 1, sheet.width)
    decimal = decimal or decimal_mark(chain.from_iterable(rows.values()), 20_000)
    origin = f"sheet {quoted(sheet.name)}" + (f" (not {listed(others)})" if others else "")
    advice = f" Or choose another --sheet ({listed(others)})." if others else ""
    return Grid(rows, Dialect(decimal=decimal), origin, advice)


def _check_archive(path: Path) -> None:
    """Refuse what calamine would run out of memory on, or read wrongly."""
    what = "MB for an unpacked workbook"
    if not is_zipfile(path):
        return limits.check_limit(path.stat().st_size / 1e6, limits.WORKBOOK_MEGABYTES, what)
    with ZipFile(path) as archive:
        size = sum(part.file_size for part in archive.infolist())
        limits.check_limit(size / 1e6, limits.WORKBOOK_MEGABYTES, what)
        xml = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
    # A text is stored once, but read anew for each cell that refers to it.
    lengths = dict(enumerate(map(len, re.findall(rb"(?s)<si\b.*?(?:</si>|(?=<si\b)|$)", xml))))
    size = sum(lengths.get(int(i), 0) for i in re.findall(rb't="s"[^<>]*>\s*<v>(\d{1,9})<', xml))
    limits.check_limit(size / 1e6, limits.TEXT_MEGABYTES, "MB for the text in a workbook's cells")
    if re.search(rb'table:number-rows-spanned="(?!1")', xml):
        raise ValueError(
            f"{path.name} merges cells across rows: save it as .xlsx to have them read."
        )


def _chosen_sheet(book: CalamineWorkbook, target: str, name: str | None) -> CalamineSheet:
    names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    if name is not None:
        names = [known for known in book.sheet_names if loosely(known) == loosely(name)]
    if not names:
        raise ValueError(f"No such --sheet: the sheets are {listed(book.sheet_names, 30)}.")

    def rows_below_target(sheet: CalamineSheet) -> int:
        rows, columns = sheet.end or (0, 0)
        limits.check_limit(rows * columns, limits.CELLS, "cells in a sheet, empty ones included")
        head = enumerate(sheet.to_python(nrows=HEAD))
        return next((sheet.height - i for i, row in head if has_cell(row, target)), 0)

    # A cover sheet may name the target too, but with only a few rows below it.
    return max(map(book.get_sheet_by_name, names), key=lambda s: min(rows_below_target(s), 20))


def _shown(value: Any, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e16
    return as_text(int(value) if whole else value, decimal)
