"""Writing tables: over no typed work, and so that a spreadsheet runs none of their cells."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from ...files import write_atomically
from .memo import memo
from .reading import Dialect
from .wording import as_text, as_texts, counted

FORMULA_START = re.compile(r"[-=+@＝＋－＠]")
SIGNED_NUMBER = re.compile(r"[-+][.,]?\d[\d.,' \u00a0\u202f]*([eE][-+]?\d+)?%?")
# Narrower, for cells that should come back unchanged: "@anna" and "+44 20" can do no harm.
# Within a cell, only a call needs more than quotation marks: a spreadsheet that expects another
# separator may cut the line there.
CALL = r"[-=+@＝＋－＠].{0,200}(?:\w\(|[|!][\w'])"
FORMULA = re.compile(rf"^(?= *[=＝])|(?:^|(?<=[;\t\r\n]))(?= *{CALL})")
TOO_LONG = -2  # what XlsxWriter returns for a text of more than 32,767 characters


def suggestions_as_csv(rows: pd.DataFrame) -> bytes:
    def inert(cell: str) -> str:
        starts = FORMULA_START.match(cell) and not SIGNED_NUMBER.fullmatch(cell)
        return FORMULA.sub("'", "'" * bool(starts) + re.sub(r"\r\n?", "\n", cell))

    header = ["row (yours)" if name == "row" else inert(name) for name in rows.columns]
    body = ([str(number), *map(inert, cells)] for number, *cells in rows.itertuples())
    return _csv([["row", *header], *body], ",", "\n").encode()


def check_out(out: Path, source: Path | None) -> None:
    if out.suffix.lower() not in (".csv", ".tsv", ".txt", ".xlsx") or out.is_dir():
        raise ValueError(f"--out must name a .csv, .tsv or .xlsx file, not {out}.")
    if not out.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {out.parent} to write {out.name} into.")
    if source is not None and source.exists() and out.exists() and out.samefile(source):
        raise ValueError(f"--out would overwrite your table, {source}: name another file.")


def write_output(
    table: pd.DataFrame, out: Path, dialect: Dialect, labels: int, parent: str = ""
) -> list[str]:
    """Write over no typed work, and return any notes. A `parent` is the output it came from."""
    content, changed = _as_file(table, out.suffix.lower(), dialect)
    old = out.read_bytes() if out.exists() else b""
    with memo(out) as facts:
        untouched = sha256(old).hexdigest() == facts.get("sha256")
        repeated = facts.get("made_from") == parent and labels >= facts.get("labels", 0)
        only_copy = facts.get("made_from") and not repeated  # of its own parent's corrections
        if old not in (b"", content) and (only_copy or not untouched):
            raise ValueError(
                f"{out} may hold labels or other work of yours, and is left as it is: go on from "
                f"{out.name} as your table, with any newer labels copied into it, and write to "
                "another file; or else move it away."
            )
        write_atomically(out, content)
        facts.update(sha256=sha256(content).hexdigest(), labels=labels, made_from=parent)
    note = "Put an apostrophe into {} that a spreadsheet would run. An .xlsx file needs none."
    return [note.format(counted(changed, "cell"))] if changed else []


def _as_file(table: pd.DataFrame, suffix: str, dialect: Dialect) -> tuple[bytes, int]:
    """Return the file's content, and how many cells had to change."""
    if table.index.names != [None] or not table.index.equals(pd.RangeIndex(len(table))):
        table = table.reset_index(allow_duplicates=True)
    decimal, separator = dialect.decimal or ".", dialect.separator
    columns = [[str(name), *as_texts(cells, decimal)] for name, cells in table.items()]
    if suffix == ".xlsx":
        return _workbook(columns, decimal), 0
    if changed := sum(bool(FORMULA.search(cell)) for cells in columns for cell in cells):
        columns = [[FORMULA.sub("'", cell) for cell in cells] for cells in columns]
    if suffix == ".tsv" and dialect.suffix != ".tsv":
        separator = "\t"
    elif suffix == ".csv" and dialect.suffix != ".csv" and separator in "\t ":
        separator = ";" if decimal == "," else ","
    text = _csv(zip(*columns, strict=True), separator, dialect.line_end)
    return text.encode(dialect.encoding), changed


def _csv(rows: Iterable[Iterable[str]], separator: str, line_end: str) -> str:
    special = re.compile(rf'["\r\n{re.escape(separator)}]|[,;\t] *{FORMULA_START.pattern}')

    def written(cell: str) -> str:
        return '"{}"'.format(cell.replace('"', '""')) if special.search(cell) else cell

    return "".join(separator.join(map(written, row)) + line_end for row in rows)


def _workbook(columns: list[list[str]], decimal: str) -> bytes:
    from xlsxwriter import Workbook  # here, so that only a workbook waits for it

    content, dates = io.BytesIO(), "yyyy-mm-dd h:mm:ss"
    with Workbook(content, {"in_memory": True, "default_date_format": dates}) as book:
        sheet = book.add_worksheet()
        for column, texts in enumerate(columns):
            typed = {text: _typed(text, decimal) for text in texts}
            if len(set(map(repr, typed.values()))) < len(typed):  # codes such as 1.1 and 1.10
                typed = {text: text or None for text in texts}
            for row, value in enumerate(map(typed.get, texts)):
                write = sheet.write_string if isinstance(value, str) else sheet.write  # no formula
                if write(row, column, value) == TOO_LONG:
                    raise ValueError(f"Row {row + 1} has a cell too long for .xlsx: write a .csv.")
    return content.getvalue()


def _typed(text: str, decimal: str) -> Any:
    """The number or date that `text` spells, or else the text. A code such as 007 stays text."""
    # A spreadsheet keeps 15 digits, and its calendar is right only after 1900.
    if re.fullmatch(rf"-?(0|[1-9]\d{{0,14}})([{decimal}]\d+)?([eE][-+]\d\d)?", text):
        return float(text.replace(",", "."))
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
        if moment.tzinfo is None and as_text(moment) == text and moment.year > 1900:
            return moment
    return {"": None, "TRUE": True, "FALSE": False}.get(text, text)
