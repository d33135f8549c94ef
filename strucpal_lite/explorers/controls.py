"""An explorer's controls, described once: built as ipywidgets here, or as HTML in the page."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import ipywidgets

# Room for the longest label, and a width at which the controls wrap into tidy columns.
LOOK = {"style": {"description_width": "110px"}, "layout": {"width": "300px", "max_width": "100%"}}


@dataclass(frozen=True)
class Choice:
    """One of several options, given as {value: caption}."""

    name: str
    label: str
    options: dict[Any, str]
    type: str = field(default="choice", init=False)

    def check(self, value: Any) -> None:
        if value not in list(self.options):
            raise ValueError(f"{self.name} must be one of {list(self.options)}, not {value!r}.")

    def widget(self, value: Any) -> ipywidgets.ValueWidget:
        options = [(caption, option) for option, caption in self.options.items()]
        return ipywidgets.Dropdown(options=options, value=value, description=self.label, **LOOK)


@dataclass(frozen=True)
class Stops(Choice):
    """A choice among ordered options, made with a slider."""

    type: str = field(default="stops", init=False)

    def widget(self, value: Any) -> ipywidgets.ValueWidget:
        options = [(caption, option) for option, caption in self.options.items()]
        return ipywidgets.SelectionSlider(
            options=options, value=value, description=self.label, **LOOK
        )


@dataclass(frozen=True)
class Several:
    """Any number of several options, given as {value: caption}."""

    name: str
    label: str
    options: dict[Any, str]
    type: str = field(default="several", init=False)

    def check(self, values: Any) -> None:
        for value in values:
            Choice(self.name, self.label, self.options).check(value)

    def widget(self, value: Any) -> ipywidgets.ValueWidget:
        return ipywidgets.SelectMultiple(
            options=[(caption, option) for option, caption in self.options.items()],
            value=value,
            description=self.label,
            rows=min(len(self.options), 13),
            tooltip="Hold Ctrl or ⌘ to choose several.",
            style=LOOK["style"],
            layout={"width": "604px", "max_width": "100%"},
        )


@dataclass(frozen=True)
class Slider:
    """A number from `low` to `high`. On a logarithmic slider, `step` counts doublings."""

    name: str
    label: str
    low: float
    high: float
    step: float = 1
    logarithmic: bool = False
    type: str = field(default="slider", init=False)

    def check(self, value: Any) -> None:
        whole = self.step == 1
        is_number = isinstance(value, Integral if whole else Real)
        if not (is_number and self.low <= value <= self.high):
            kind = "a whole number" if whole else "a number"
            raise ValueError(
                f"{self.name} must be {kind} from {self.low:g} to {self.high:g}, not {value!r}."
            )

    def widget(self, value: float) -> ipywidgets.ValueWidget:
        shared = {"value": value, "step": self.step, "description": self.label, **LOOK}
        if self.logarithmic:
            return ipywidgets.FloatLogSlider(
                base=2, min=math.log2(self.low), max=math.log2(self.high), **shared
            )
        if self.step == 1:
            return ipywidgets.IntSlider(min=self.low, max=self.high, **shared)
        return ipywidgets.FloatSlider(min=self.low, max=self.high, readout_format=".1f", **shared)


Control = Choice | Several | Slider


def describe(control: Control) -> dict[str, Any]:
    """The control as plain data for the page. Options become pairs: JSON keys are only strings."""
    if isinstance(control, Slider):
        return dict(vars(control), type=control.type)
    return dict(vars(control), type=control.type, options=list(control.options.items()))
