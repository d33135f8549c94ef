"""The lecture's slides: one self-contained HTML file, made of the chapters' own figures."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from string import Template

from nbformat import NotebookNode

TEMPLATE = Path(__file__).with_name("slides.html")


def deck(title: str, chapters: list[tuple[NotebookNode, NotebookNode]]) -> str:
    """A title slide, then a slide for each figure whose cell has ``slide`` in its metadata.

    Each chapter is a pair: its source, and the same notebook executed. The text comes from the
    source, because the execution cache keeps the metadata of an earlier run.
    """
    slides = [slide for source, executed in chapters for slide in _slides(source, executed)]
    template = Template(TEMPLATE.read_text(encoding="utf-8"))
    return template.substitute(title=escape(title), slides="\n".join(slides))


def _slides(source: NotebookNode, executed: NotebookNode) -> Iterator[str]:
    for cell, result in zip(_code_cells(source), _code_cells(executed), strict=True):
        if "slide" not in cell.metadata:
            continue
        chapter = re.sub(r"^#\s*", "", source.cells[0].source.splitlines()[0])
        for output in result.outputs:
            if png := output.get("data", {}).get("image/png"):
                alt = escape(cell.metadata.get("alt", ""))
                yield (
                    f"<section><h2>{escape(cell.metadata.slide)}</h2>"
                    f'<img alt="{alt}" src="data:image/png;base64,{png.strip()}">'
                    f"<footer>{escape(chapter)}</footer></section>"
                )


def _code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]
