"""Still pictures of a frame, for print and for pages without JavaScript."""

import io

from matplotlib.figure import Figure

from strucpal_lite.explorers.engines.base import Frame


def draw(kind: str, frame: Frame) -> bytes:
    figure = Figure(figsize=(4, 3))
    ax = figure.subplots()
    if "scene" in frame:
        ax.scatter(*frame["scene"]["points"].T, c=frame["scene"]["y"], s=6)
    picture = io.BytesIO()
    figure.savefig(picture, format="webp")
    return picture.getvalue()


def alt_text(kind: str, frame: Frame) -> str:
    return f"A still picture of the {kind} explorer."
