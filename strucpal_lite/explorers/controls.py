"""An explorer's controls, described once: built as ipywidgets here, or as HTML in the page."""

import math
from dataclasses import dataclass
from typing import Any

import ipywidgets
import traitlets

from strucpal_lite.checks import check_range

# Room for the longest label, and a width at which the controls wrap into tidy columns.
LOOK = {"style": {"description_width": "110px"}, "layout": {"width": "300px", "max_width": "100%"}}


class RoundingSlider(ipywidgets.SelectionSlider):
    """Colab's widget manager sends the index as a float, such as 28.999999999999996."""

    index = traitlets.Int().tag(sync=True, from_json=lambda index, widget: round(index))


@dataclass(frozen=True)
class Choice:
    """One of several options, given as {value: caption}."""

    name: str
    label: str
    options: dict[Any, str]
    widget_class = ipywidgets.Dropdown

    def check(self, value: Any) -> None:
        if value not in list(self.options):
            raise ValueError(f"{self.name} must be one of {list(self.options)}, not {value!r}.")

    def widget(self, value: Any, **look: Any) -> ipywidgets.ValueWidget:
        pairs = [(caption, option) for option, caption in self.options.items()]
        return self.widget_class(options=pairs, value=value, description=self.label, **LOOK | look)


class Stops(Choice):
    """A choice among ordered options, made with a slider."""

    widget_class = RoundingSlider


class Several(Choice):
    """Any number of the options."""

    widget_class = ipywidgets.SelectMultiple

    def check(self, values: Any) -> None:
        for value in values:
            super().check(value)

    def widget(self, value: Any, **look: Any) -> ipywidgets.ValueWidget:
        rows, wide = min(len(self.options), 13), LOOK["layout"] | {"width": "604px"}
        tooltip = "Hold Ctrl or ⌘ to choose several."
        return super().widget(value, rows=rows, layout=wide, tooltip=tooltip, **look)


@dataclass(frozen=True)
class Slider:
    """A number from `low` to `high`. On a logarithmic slider, `step` counts doublings."""

    name: str
    label: str
    low: float
    high: float
    step: float = 1
    logarithmic: bool = False

    def check(self, value: Any) -> None:
        check_range(value, self.name, self.low, self.high, whole=self.step == 1)

    def widget(self, value: float) -> ipywidgets.ValueWidget:
        shared = {"value": value, "step": self.step, "description": self.label, **LOOK}
        if self.logarithmic:
            low, high = math.log2(self.low), math.log2(self.high)
            return ipywidgets.FloatLogSlider(base=2, min=low, max=high, **shared)
        if self.step == 1:
            return ipywidgets.IntSlider(min=self.low, max=self.high, **shared)
        return ipywidgets.FloatSlider(min=self.low, max=self.high, readout_format=".1f", **shared)


Control = Choice | Slider


def describe(control: Control) -> dict[str, Any]:
    """The control as plain data for the page. Options become pairs: JSON keys are only strings."""
    options = {"options": list(control.options.items())} if isinstance(control, Choice) else {}
    return vars(control) | options | {"type": type(control).__name__.lower()}
