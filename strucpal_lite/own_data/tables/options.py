"""The options that the commands, the functions and the widget share."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable)


def _option(help: str, metavar: str, default: Any = None, **for_argparse: Any) -> Any:
    return field(default=default, metadata={"help": help, "metavar": metavar, **for_argparse})


_list = partial(_option, metavar="a,b", default=(), nargs="+", action="extend")
BALANCED = {"help": "every class counts the same, however rare it is", "action": "store_true"}


@dataclass(kw_only=True)
class Options:
    balanced: bool = field(default=False, metadata=BALANCED)
    classes: Sequence[Any] = _list("classes that no row has yet")
    unlabeled: Sequence[Any] = _list("words such as NA that mean the same as an empty cell")
    skip: Sequence[Any] = _list("marks such as ? on rows that are not to be asked again")
    ignore: Sequence[str] = _list("columns to leave out")
    as_text: Sequence[str] = _list("columns to use as categories, whatever they look like")
    as_numbers: Sequence[str] = _list("columns to use as numbers, even if they look like IDs")
    free_text: Sequence[str] = _list("columns to use as free text, whatever they look like")
    text_model: str = _option("for free text: tfidf (the default) or sentence", "NAME", "tfidf")
    decimal: str | None = _option("',' if 1,500 is one and a half", "CHAR")
    thousands: str | None = _option("'.' if 1.500 is fifteen hundred", "CHAR")
    sheet: str | None = _option("default: the first that names the target", "NAME")
    encoding: str | None = _option("default: recognised from the file", "NAME")
    separator: str | None = _option("a character or 'tab'; default: as in the header", "CHAR")
    header_row: int | None = _option("default: the row that names the target", "N", type=int)
    last_row: int | None = _option("where the table ends", "N", type=int)

    def __post_init__(self) -> None:
        from ...checks import check_count  # here, so that --help loads no numpy

        for name in (option.name for option in fields(self) if option.default == ()):
            items = getattr(self, name)
            setattr(self, name, (items,) if isinstance(items, str) else tuple(items))
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"--decimal must be '.' or ',', not {self.decimal!r}.")
        if self.thousands and (self.thousands not in ",. '" or self.thousands == self.decimal):
            raise ValueError(
                "--thousands must be a comma, a point, a space or an apostrophe, and differ from "
                f"the decimal mark, not {self.thousands!r}."
            )
        self.decimal = self.decimal or {".": ",", ",": "."}.get(self.thousands or "")
        self.separator = "\t" if self.separator in ("tab", r"\t") else self.separator
        if self.separator is not None and len(self.separator) != 1:
            raise ValueError(f"--separator must be one character, or 'tab': {self.separator!r}.")
        if self.header_row is not None:
            check_count(self.header_row, "--header-row")
        if self.last_row is not None:
            check_count(self.last_row, "--last-row", (self.header_row or 1) + 1)

    @staticmethod
    def flag(*names: str) -> str:
        """An option, or a choice of them, as a message spells it."""
        return " or ".join(f"--{name.replace('_', '-')}" for name in names)

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {o.name: v for o in fields(self) if (v := getattr(self, o.name)) != o.default}


class Keywords(Options):
    """The same for the widget, which has no command line."""

    @staticmethod
    def flag(*names: str) -> str:
        return " or ".join(f"{name}=True" if name == "balanced" else f"{name}=" for name in names)


def with_options(function: F) -> F:
    """List the options at the end of a function's docstring."""
    lines = [f"{option.name}\n    {option.metadata['help']}" for option in fields(Options)]
    heading = "\nOther Parameters\n----------------"
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", heading, *lines])
    return function
