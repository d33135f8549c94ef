"""The lecture's slides: one self-contained HTML file, made of the chapters' own figures."""

from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from string import Template

from nbformat import NotebookNode

TEMPLATE = Path(__file__).with_name("slides.html")


def deck(title: str, chapters: Mapping[str, NotebookNode]) -> str:
    """A title slide with the contents, then each figure whose cell has ``slide`` metadata.

    ``chapters`` maps the address of each chapter's page to its executed notebook, in order.
    """
    contents: list[str] = []
    slides: list[str] = []
    for number, (page, chapter) in enumerate(chapters.items(), start=1):
        heading = chapter.cells[0].source.partition("\n")[0].removeprefix("# ")
        name = escape(f"{number}. {heading}")
        footer = f'<footer><a href="{escape(page)}">{name}</a></footer>'
        figures = list(_figures(chapter))
        if figures:
            contents.append(f'<li><a href="#slide-{len(slides) + 2}">{name}</a></li>')
        for figure in figures:
            slides.append(f'<section id="slide-{len(slides) + 2}">{figure}{footer}</section>')
    template = Template(TEMPLATE.read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(title), contents="\n".join(contents), slides="\n".join(slides)
    )


def _figures(chapter: NotebookNode) -> Iterator[str]:
    for cell in chapter.cells:
        for output in cell.get("outputs", []):
            png = output.get("data", {}).get("image/png")
            if png and "slide" in cell.metadata:
                yield (
                    f"<h2>{escape(cell.metadata.slide)}</h2>"
                    f'<img alt="{escape(cell.metadata.get("alt", ""))}" '
                    f'src="data:image/png;base64,{png.strip()}">'
                )
