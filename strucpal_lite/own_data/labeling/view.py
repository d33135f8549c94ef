"""The labeling widget's HTML, for JupyterLab and for a static page alike."""

import base64
import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Template
from matplotlib.image import imsave
from numpy.typing import ArrayLike

from ...explorers.assets import link

SCRIPT = link("js/kernel.js") + Path(__file__).with_name("view.js").read_text(encoding="utf-8")
STYLE = Path(__file__).with_name("view.css").read_text(encoding="utf-8")
PAGE = Template(Path(__file__).with_name("view.html").read_text(encoding="utf-8"), autoescape=True)
LONG = 40  # characters that give a cell the whole width


def picture(pixels: ArrayLike) -> dict[str, Any]:
    pixels = np.asarray(pixels)
    if not (pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (3, 4))):
        raise ValueError(f"image must return the shape (height, width[, 3]), not {pixels.shape}.")
    png = io.BytesIO()
    imsave(png, pixels, cmap="gray", format="png")
    return {"png": base64.b64encode(png.getvalue()).decode(), "coarse": max(pixels.shape) < 128}


def fields(row: pd.DataFrame) -> dict[str, Any]:
    """The cells of a table of one row. Long texts come first, as they are there to be read."""
    values = row.astype(object).where(row.notna(), "").iloc[0]
    texts = [f"{value:.10g}" if isinstance(value, float) else str(value) for value in values]
    cells = [(name, text, len(text) > LONG) for name, text in zip(row, texts, strict=True)]
    return {"fields": sorted(cells, key=lambda cell: not cell[2])}


def height(frame: pd.DataFrame) -> str:
    """One height for all rows, so that the buttons below stay still. A longer row scrolls."""
    sample = frame.iloc[:: len(frame) // 200 + 1].select_dtypes(exclude="number")
    longest = [max(len(str(value)) for value in cells) for _, cells in sample.items()]
    long = [length for length in longest if length > LONG]
    lines = 2.3 * -((len(long) - frame.shape[1]) // 3) + sum(2.3 + n // 70 for n in long)
    return f"{min(1.4 * lines + 1.5, 26 if long else 16):.1f}em"


def choices(classes: list[Any]) -> list[tuple[str, str]]:
    """A class that is a digit has that key. The others share out the rest, from 1."""
    names = [str(c) for c in classes]
    free = (key for key in "1234567890" if key not in names)
    return [(name, name if name in list("1234567890") else next(free, "")) for name in names]
