"""The lecture's slides: one self-contained HTML file, made of the chapters' own figures."""

from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from string import Template

from nbformat import NotebookNode

TEMPLATE = Path(__file__).with_name("slides.html")


def deck(title: str, chapters: Mapping[str, NotebookNode]) -> str:
    """A title slide, then a slide for each figure whose cell has ``slide`` in its metadata.

    ``chapters`` maps the address of each chapter's page to its executed notebook, in order.
    """
    slides = [
        slide
        for number, (page, chapter) in enumerate(chapters.items(), start=1)
        for slide in _slides(number, page, chapter)
    ]
    template = Template(TEMPLATE.read_text(encoding="utf-8"))
    return template.substitute(title=escape(title), slides="\n".join(slides))


def _slides(number: int, page: str, chapter: NotebookNode) -> Iterator[str]:
    for cell in chapter.cells:
        if "slide" not in cell.metadata:
            continue
        name = chapter.cells[0].source.partition("\n")[0].removeprefix("# ")
        for output in cell.get("outputs", []):
            if png := output.get("data", {}).get("image/png"):
                alt = escape(cell.metadata.get("alt", ""))
                yield (
                    f"<section><h2>{escape(cell.metadata.slide)}</h2>"
                    f'<img alt="{alt}" src="data:image/png;base64,{png.strip()}">'
                    f'<footer><a href="{escape(page)}">{number}. {escape(name)}</a></footer>'
                    "</section>"
                )
