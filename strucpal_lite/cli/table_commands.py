"""The commands `strucpal compare`, `strucpal suggest` and `strucpal predict`."""

import codecs
import csv
import os
import stat
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..own_data.tables.options import Options

METRICS = ("accuracy", "balanced_accuracy")


def add_commands(commands: Any) -> None:
    parser = _command(commands, "compare", "would active learning help on your labeled table?")
    parser.set_defaults(run=_compare, jobs=-1)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="for the report")
    parser.add_argument("--budget", type=int, metavar="N", help="labels to acquire; default: 60")
    parser.add_argument("--seeds", type=int, metavar="N", help="repeats of 5 folds; default: 5")
    parser.add_argument("--metric", choices=METRICS, help="default: accuracy, unless --balanced")
    parser.add_argument("--jobs", type=int, metavar="N", help="default: all cores")

    parser = _command(commands, "suggest", "which rows of your table to label next, as CSV")
    parser.set_defaults(run=_suggest)
    parser.add_argument("-n", type=int, metavar="N", help="how many rows; default: 10")
    parser.add_argument("--audit", action="store_true", help="at random, to learn the accuracy")
    parser.add_argument("--find", metavar="CLASS", help="the rows most likely to be of this class")

    parser = _command(commands, "predict", "label the rest of your partly labeled table")
    parser.set_defaults(run=_predict)
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="CSV, TSV or xlsx")


def _command(commands: Any, name: str, job: str) -> ArgumentParser:
    # An option that is not given is not passed on, so defaults live in the functions alone.
    parser = commands.add_parser(name, help=job, description=job, argument_default=SUPPRESS)
    parser.add_argument("table", type=Path, metavar="FILE", help="CSV, TSV or a workbook")
    parser.add_argument("--target", required=True, metavar="COLUMN", help="the column of labels")
    if name != "predict":  # which draws nothing
        parser.add_argument("--random-state", type=int, metavar="N", help="default: 0")
    shared = parser.add_argument_group("options of compare, suggest and predict")
    for option in fields(Options):
        shared.add_argument(Options.flag(option.name), **option.metadata)
    return parser


def _options(args: Namespace) -> dict[str, Any]:
    """The arguments as keywords."""
    return {
        name: _items(value) if isinstance(value, list) else value
        for name, value in vars(args).items()
        if name != "run"
    }


def _items(words: list[str]) -> list[str]:
    """A list is read as CSV, so a name with a comma or a line break can be quoted."""
    lines = "\n".join(words).splitlines(keepends=True)
    return [item for row in csv.reader(lines, skipinitialspace=True) for item in row if item]


def _compare(args: Namespace) -> int:
    from ..own_data.comparison.replay import compare
    from ..own_data.comparison.report import REPORT

    print(compare(**_options(args)))
    print(f"The report is {args.out / REPORT}", file=sys.stderr)
    return 0


def _suggest(args: Namespace) -> int:
    from ..own_data.suggesting import suggest
    from ..own_data.tables.writing import suggestions_as_csv

    # Bytes, because a console's own encoding may lack the user's letters.
    content = suggestions_as_csv(suggest(**_options(args)))
    with suppress(OSError):  # not every standard output has a file number
        output = os.fstat(sys.stdout.fileno())
        if stat.S_ISREG(output.st_mode) and output.st_size == 0 and not content.isascii():
            content = codecs.BOM_UTF8 + content  # Excel needs it; a program in a pipe would trip
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()
    return 0


def _predict(args: Namespace) -> int:
    from ..own_data.predicting import predict

    predict(**_options(args))
    print(f"The labeled table is {args.out}", file=sys.stderr)
    return 0
