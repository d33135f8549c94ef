"""The report of a comparison: one HTML file that needs no other."""

import io
import re
import shlex
from pathlib import Path

import matplotlib
from jinja2 import Template
from matplotlib.figure import Figure

from ...experiment.statistics import along_curve
from ...files import write_atomically
from ..tables.table import FILE_OPTIONS, Table
from ..tables.target import UNLABELED
from .statement import Comparison

REPORT = "report.html"


def write_report(comparison: Comparison, table: Table, out: Path, most: int) -> None:
    """`most` is the largest budget that the table allows."""
    active, random = comparison.scores("recommended"), comparison.scores("random")
    means = active.mean(axis=(0, 1)), random.mean(axis=(0, 1))
    template = Template(Path(__file__).with_name(REPORT).read_text("utf-8"), autoescape=True)
    page = template.render(
        comparison.results.settings["protocol"],
        table=table,
        statement=repr(comparison).splitlines(),
        step=_next_step(comparison, table, out, most),
        metric=comparison.metric.replace("_", " "),
        figure=_svg(comparison),
        scores=zip(comparison.results.labels, *means, *along_curve(active - random), strict=True),
    )
    write_atomically(out / REPORT, page.encode(errors="replace"))


def _next_step(comparison: Comparison, table: Table, out: Path, most: int) -> tuple[str, str]:
    """What to do next, and the command for it, with the options that the table was read with."""
    budget, options = int(comparison.results.labels[-1]), table.options.given()
    if not comparison.beats_guessing and budget < most:
        budget = min(3 * budget, most)
        words, job = "See whether more labels get further.", "compare"
        options |= {"budget": budget, "out": f"{out}-{budget}"}
    else:
        words, job = "Ask which rows to label first.", "suggest"
        options["classes"] = table.target.classes
        if comparison.verdict == "hurt":
            words, options["audit"] = "Draw the rows to label at random.", True
    command = ["strucpal", job, str(table.path)]
    if table.path is None or (job == "suggest" and UNLABELED not in table.target.y):
        what = "your table" if job == "compare" else "the table that is still to be labeled"
        command[-1], words = "new.csv", f"{words} Save {what} as new.csv, and run:"
        options = {name: value for name, value in options.items() if name not in FILE_OPTIONS}
    for name, value in {"target": table.target.name, **options}.items():
        flag = table.options.flag(name)
        if isinstance(value, list | tuple):
            command += [flag, *map(_as_item, value)]
        else:
            command += [flag] if value is True else [flag, str(value)]
    return words, shlex.join(command)


def _as_item(value: object) -> str:
    """The command reads each item of a list as CSV. A leading dash would start an option."""
    text = str(value)
    return '"{}"'.format(text.replace('"', '""')) if re.search('[,"\n]|^-', text) else text


def _svg(comparison: Comparison) -> str:
    text = io.StringIO()
    # Text stays text, so that the page can colour it. The salt makes the file reproducible.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "report"}):
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure = comparison.plot(Figure())  # not pyplot's, so that no window opens
        figure.savefig(text, format="svg", transparent=True, metadata=no_metadata)
    return text.getvalue()[text.getvalue().index("<svg") :]
