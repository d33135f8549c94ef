"""A run's settings as plain JSON, so that a folder can tell whether a run is its own."""

import dis
import hashlib
import inspect
import sys
from collections.abc import Iterator, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from types import CodeType, MethodType
from typing import Any

import numpy as np
import pandas as pd

from ..checks import Ints
from .design import Design
from .protocol import Protocol


def run_settings(
    data: Mapping[str, tuple[Any, Ints]], designs: Mapping[str, Design], protocol: Protocol
) -> dict[str, Any]:
    return {
        "protocol": {f.name: describe(getattr(protocol, f.name)) for f in fields(protocol)},
        "checkpoints": protocol.checkpoints,
        "learners": [list(learner) for learner in next(iter(designs.values())).learners],
        "datasets": {
            name: {
                "sha256": data_hash(X, y),
                "selectors": describe(designs[name].selectors),
                "consumers": describe(designs[name].consumers),
            }
            for name, (X, y) in data.items()
        },
    }


def data_hash(X: Any, y: Ints) -> str:
    """Hash the values, whatever their layout in memory."""
    if isinstance(X, np.ndarray) and X.dtype.kind in "fiub":
        content = np.asarray(X, dtype="<f8").tobytes()
    else:
        content = pd.DataFrame(X).to_csv(index=False, lineterminator="\n").encode()
    return hashlib.sha256(content + np.asarray(y, dtype="<i8").tobytes()).hexdigest()


def describe(thing: Any, depth: int = 12) -> Any:
    """Describe a strategy, classifier or function by what decides its behaviour."""
    if isinstance(thing, np.generic):
        thing = thing.item()
    if thing is None or isinstance(thing, str | int):
        return thing
    if isinstance(thing, float):
        return thing if np.isfinite(thing) else str(thing)
    if isinstance(thing, CodeType):
        code = hashlib.sha256(thing.co_code).hexdigest()[:16]
        return describe({"code": code, "names": thing.co_names, "constants": thing.co_consts})
    if (
        depth == 0
        or inspect.ismodule(thing)
        or (isinstance(thing, type) and not _is_editable(thing))
    ):
        return getattr(thing, "__name__", type(thing).__name__)
    if isinstance(thing, np.ndarray) and thing.dtype.kind in "fiub":
        return f"array {hashlib.sha256(thing.tobytes()).hexdigest()[:16]}"
    if isinstance(thing, Mapping):
        return {str(key): describe(value, depth - 1) for key, value in thing.items()}
    if isinstance(thing, set | frozenset):
        return sorted(map(str, thing))
    if isinstance(thing, list | tuple | range | np.ndarray | pd.Index | pd.Series):
        return [describe(item, depth - 1) for item in thing]
    return describe(_parts(thing), depth - 1)


def _parts(thing: Any) -> Any:
    if isinstance(thing, type):  # a student's strategy or classifier changes by being edited
        bodies = (vars(base) for base in reversed(thing.__mro__) if _is_editable(base))
        return {
            name: member
            for body in bodies
            for name, member in body.items()
            if inspect.isfunction(member) or not name.startswith("__")
        }
    if isinstance(thing, partial):
        return {"function": thing.func, "arguments": thing.args, **thing.keywords}
    if isinstance(thing, MethodType | staticmethod | classmethod):
        return {"function": thing.__func__, "object": getattr(thing, "__self__", None)}
    if inspect.isfunction(thing):
        if _is_ours(thing):
            return thing.__qualname__
        code, scope = thing.__code__, thing.__globals__
        uses = {name: scope[name] for name in _globals_in(code) if name in scope}
        uses |= inspect.getclosurevars(thing).nonlocals
        return {"body": code, "defaults": [thing.__defaults__, thing.__kwdefaults__], "uses": uses}
    if hasattr(thing, "get_params"):
        return {"type": type(thing), **thing.get_params(deep=False)}
    state = getattr(thing, "__dict__", {})
    if not _is_editable(type(thing)):
        state = {name: value for name, value in state.items() if not name.startswith("_")}
    return {"type": getattr(thing, "__name__", type(thing)), **state}


def _globals_in(code: CodeType) -> Iterator[str]:
    """The global names that code reads, in its comprehensions and inner functions too."""
    yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_in(constant)


def _is_editable(cls: type) -> bool:
    """Whether a class is the user's own, as opposed to Python's or an installed package's."""
    file = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
    installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return not (
        installed or _is_ours(cls) or cls.__module__.split(".")[0] in sys.stdlib_module_names
    )


def _is_ours(thing: Any) -> bool:
    return str(thing.__module__).startswith(("strucpal_lite.", "sklearn.", "numpy", "scipy."))


def differences(stored: Any, wanted: Any, path: str = "") -> Iterator[str]:
    """Name each setting in which two runs differ."""
    if isinstance(stored, dict) and isinstance(wanted, dict) and stored.keys() == wanted.keys():
        for key in stored:
            yield from differences(stored[key], wanted[key], f"{path} {key}".strip())
    elif stored != wanted:
        there, here = (sorted(s) if isinstance(s, dict) else s for s in (stored, wanted))
        yield f"{path} is {there!s:.200} there, {here!s:.200} here"
