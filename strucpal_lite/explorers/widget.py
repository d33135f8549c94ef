"""The widget that every explorer function returns."""

import base64
import html
import json
import linecache
import os
import re
from collections.abc import Callable
from traceback import walk_tb
from typing import Any

import anywidget
import ipywidgets
import numpy as np
import traitlets
from IPython.display import HTML, display

from strucpal_lite.explorers import assets, stills
from strucpal_lite.explorers.controls import Choice, describe
from strucpal_lite.explorers.engines import Engine, Frame, State

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class View(anywidget.AnyWidget):
    """Draws the frames it is sent, and reports the reader's clicks as changes of the state."""

    _esm = f'{assets.link("js/notebook.js")}\nexport default modules["js/notebook.js"];\n'
    _css = assets.source("explorers.css")
    kind = traitlets.Unicode().tag(sync=True)
    title = traitlets.Unicode().tag(sync=True)
    reply = traitlets.Dict().tag(sync=True)


class Explorer(ipywidgets.VBox):
    """Controls above a view. Leave it as the last expression of a cell to show it.

    Attributes
    ----------
    controls : dict
        The ipywidgets controls by name.
    state : dict
        The value of every control, and what the reader has clicked.
    frame : dict
        The numbers that the view is showing.
    """

    _ipython_display_ = None  # that of ipywidgets 7, as on Colab, would hide _repr_mimebundle_

    def __init__(self, engine: Engine, **settings: Any) -> None:
        self.engine, self.state = engine, engine.defaults
        given = {k: v for k, v in settings.items() if v is not None or k not in engine.defaults}
        self.state = self._next_state(given)
        self.frame: Frame = {}
        problem = ""
        try:
            self.frame = engine.frame(self.state)
        except Exception as error:
            if not getattr(engine, "own", None):  # only a student's strategy gets the box
                raise
            problem = explain(error)
        # A menu with a single entry, such as "Your data", would only be in the way.
        self._offered = [c for c in engine.controls if type(c) is not Choice or len(c.options) > 1]
        self.controls = {c.name: c.widget(self.state[c.name]) for c in self._offered}
        self.view = View(kind=engine.kind, title=engine.title)
        self._showing = False
        self._show(problem)

        self.view.on_msg(lambda view, change, buffers: self._answer(change))
        for name, widget in self.controls.items():
            widget.observe(lambda event, name=name: self._answer({name: event.new}), "value")
        bar = ipywidgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([bar, self.view])

    def update(self, **change: Any) -> None:
        """Change the state as the reader would, for instance ``explorer.update(step=10)``."""
        if unknown := change.keys() - self.state.keys():
            raise ValueError(f"This explorer has {list(self.state)}, but no {sorted(unknown)}.")
        state = self._next_state(change)
        self.state, self.frame = state, self.engine.frame(state)
        self._show()

    def _next_state(self, change: State) -> State:
        for control in self.engine.controls:
            control.check((self.state | change)[control.name])
        return self.engine.next_state(self.state, change)

    def _answer(self, change: State) -> None:
        if self._showing:
            return
        try:
            self.update(**change)
        except Exception as error:
            # Jupyter hides errors raised in callbacks, and a student's strategy may well raise one.
            self._show(error=explain(error))

    def _show(self, error: str = "") -> None:
        self._showing = True  # moving a control here is not a new input
        try:
            for name, widget in self.controls.items():
                widget.value = self.state[name]
                widget.disabled = name in self.frame.get("disabled", [])
        finally:
            self._showing = False
        self.view.reply = {
            # The view waits for an answer to each change, even if the frame stays the same.
            "number": self.view.reply.get("number", 0) + 1,
            "frame": encode(self.frame, pack=bytes),
            "error": error,
        }

    def to_html(self) -> str:
        """The explorer for a static page: a still picture, and the data for the page's engine."""
        if not self.frame:
            return f"<pre>{html.escape(self.view.reply['error'])}</pre>"
        source, description = stills.draw(self.engine.kind, self.frame)
        still = f'<img class="sx-still" alt="{html.escape(description)}" src="{source}">'
        data = self.engine.page_data()
        if data is None:
            note = "This explorer runs Python code, so it moves only in a running notebook."
            return f'<div class="strucpal-explorer">{still}<p class="sx-note">{note}</p></div>'
        setup = {
            "kind": self.engine.kind,
            "title": self.engine.title,
            "controls": [describe(control) for control in self._offered],
            "state": self.state,
            "data": data,
        }
        packed = encode(setup, pack=lambda raw: base64.b64encode(raw).decode())
        text = json.dumps(packed, allow_nan=False, separators=(",", ":")).replace("<", r"\u003c")
        script = f'<script type="application/json">{text}</script>'
        return f'<div class="strucpal-explorer">{still}{script}</div>'

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # The view's metadata asks Colab for the widget manager that can show it.
        data, metadata = self.view._repr_mimebundle_(**kwargs) or ({}, {})
        page = self.to_html()
        keep_for_reopening("".join(re.findall("<img[^>]*>", page)))
        return {
            WIDGET_VIEW: data[WIDGET_VIEW] | {"model_id": self.model_id},
            "text/plain": f"<{self.engine.title}>",
            "text/html": page,
        }, metadata


def keep_for_reopening(still: str) -> None:
    """JupyterLab saves a widget's output, but not its state. This then shows in its place."""
    if "JPY_SESSION_NAME" in os.environ:
        display(HTML(assets.source("reopened.html").replace("{still}", still)))


def explain(error: Exception) -> str:
    """The error and, if a strategy raised it, that strategy's name and its line that failed."""
    message = f"{type(error).__name__}: {error}"
    calls = list(walk_tb(error.__traceback__))
    scoring = [call for call, _ in calls if call.f_code.co_name == "score"]
    if not scoring:
        return message
    # The deepest line in the strategy's own module: below it lies numpy, or this package.
    call, line = [(c, line) for c, line in calls if c.f_globals is scoring[0].f_globals][-1]
    source = linecache.getline(call.f_code.co_filename, line).strip()
    name = type(scoring[0].f_locals.get("self")).__name__
    return f"{name} failed in {call.f_code.co_name}, at line {line}:\n    {source}\n{message}"


def encode(value: Any, pack: Callable[[bytes], Any]) -> Any:
    """Make `value` fit for JSON. Arrays of floats travel flat, as their exact bytes."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        raw = value.astype(f"<f{value.itemsize}").tobytes()
        return {"floats": pack(raw), "size": value.itemsize}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {key: encode(item, pack) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encode(item, pack) for item in value]
    return value
