"""What an engine is: a function from a state to a frame."""

from abc import ABC, abstractmethod
from typing import Any

from strucpal_lite.explorers.controls import Control

State = dict[str, Any]
Frame = dict[str, Any]


class Engine(ABC):
    kind: str  # names the view, and the twin in JavaScript
    title: str
    controls: list[Control]
    defaults: State

    def settle(self, state: State, change: State) -> State:
        """The state after a change, with whatever else has to follow from it."""
        return state | change

    @abstractmethod
    def frame(self, state: State) -> Frame:
        """All that the view draws. `frame["idle"]` names the controls that have no effect now."""

    @abstractmethod
    def page_data(self) -> dict[str, Any] | None:
        """What the twin needs to compute the same frames, or None if only Python can."""
