"""Feedback on the course's code exercises."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

__all__ = ["check", "expect"]


@contextmanager
def check() -> Iterator[None]:
    """Run the ``expect`` calls and assertions of a ``with`` block, and print one verdict.

    A failure is printed, not raised, so "Run All" gets past an unsolved exercise.
    """
    try:
        yield
    except NotImplementedError:
        print("○ Not started: replace each ... in the cell above, run it, then run this check.")
    except AssertionError as error:
        print(f"✗ Not yet. {error}")
    except Exception as error:
        line = _last_own_line(error)
        print(f"! The code raised {type(error).__name__}: {error}\n  in the line: {line}")
    else:
        print("✓ Correct.")


def expect(value: Any, expected: Any, hint: str, *, tolerance: float = 1e-6) -> None:
    """Inside ``check``, compare a student's value with the expected one.

    Parameters
    ----------
    value, expected
        Numbers, strings or arrays of them. ``None`` and ``...`` count as not started.
    hint
        Shown on a mismatch: what was asked, and the likely cause.
    tolerance
        The largest absolute difference at which two numbers count as equal.
    """
    parts = value if isinstance(value, tuple | list) else [value]
    if value is None or any(part is ... for part in parts):
        raise NotImplementedError
    value, expected = np.asarray(value), np.asarray(expected)
    if value.shape != expected.shape:
        raise AssertionError(f"Expected shape {expected.shape}, got {value.shape}.\n{hint}")
    if value.dtype.kind in "iuf" and expected.dtype.kind in "iuf":
        equal = np.allclose(value, expected, rtol=0, atol=tolerance, equal_nan=True)
    else:
        equal = np.array_equal(value, expected)
    if not equal:
        raise AssertionError(f"Expected {_show(expected)}, got {_show(value)}.\n{hint}")


def _last_own_line(error: Exception) -> str | None:
    """The deepest line that is the student's: a line deep inside numpy would not help."""
    frames = traceback.extract_tb(error.__traceback__)
    libraries = ("site-packages", "dist-packages", str(Path(__file__).parent))
    own = [frame for frame in frames if not any(name in frame.filename for name in libraries)]
    return (own or frames)[-1].line


def _show(values: np.ndarray) -> str:
    return np.array2string(values, precision=6, threshold=12, separator=", ")
