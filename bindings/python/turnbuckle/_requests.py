"""Puts arguments into the form that the command's code takes, and its messages into Python's."""

import contextlib
import math
import numbers
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from types import FrameType
from typing import Any, Literal, TypeAlias

import numpy as np

from turnbuckle._errors import ArgumentError, ArgumentTypeError, Error

StrPath: TypeAlias = str | os.PathLike[str]
Request: TypeAlias = dict[str, Any]
Scheme: TypeAlias = Literal["trapezoidal", "generalized-alpha", "conserving", "runge-kutta"]
Backend: TypeAlias = Literal["auto", "dense", "banded", "sparse", "iterative"]
Device: TypeAlias = Literal["cpu", "cuda"]
Precision: TypeAlias = Literal["full", "double", "single", "mixed"]

WORDS = ("scheme", "backend", "device", "precision", "deformable")
# The library has the rest of their limits.
REALS = {
    "step": (0, 1e30),
    "end": (0, 1e30),
    "step_error": (0, 1e30),
    "cubature_tolerance": (1e-6, 1),
    "max_size": (0.001, 1e6),
}
WHOLES = {"threads": (0, 1024), "count": (1, 10**9), "linear_modes": (0, 10**9), "size": (1, 10**9)}
OPTION = re.compile(
    r"(?<![^ ])--({})(?![\w-])".format("|".join([*WORDS, *REALS, *WHOLES, "out"]).replace("_", "-"))
)


class SceneWarning(UserWarning):
    """A reason to distrust a scene's results, or something in it that is ignored."""


_collected: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


def scalar(value: Any) -> Any:
    """NumPy's comparisons and SciPy's interpolators give what Python does not count as numbers."""
    is_wrapped = isinstance(value, np.ndarray | np.bool_) and value.shape == ()
    return value.item() if is_wrapped and not np.ma.is_masked(value) else value


def real(place: str, value: Any, least: float = -math.inf, most: float = math.inf) -> float:
    if not isinstance(value := scalar(value), numbers.Real):
        raise ArgumentTypeError(place, f"its type is {type(value).__name__}", "Give a number")
    # An int may be too large for a float.
    number = value if isinstance(value, int) else float(value)
    if not (abs(number) <= sys.float_info.max and least <= number <= most):
        bounds = f"{least:g} to {most:g}" if math.isfinite(most) else "a finite number"
        raise ArgumentError(place, f"{value} is out of range", f"Use {bounds}")
    return float(value)


def whole(place: str, value: Any, least: int, most: int) -> int:
    if not isinstance(value := scalar(value), numbers.Integral):
        raise ArgumentTypeError(place, f"its type is {type(value).__name__}", "Give a whole number")
    if not least <= int(value) <= most:
        raise ArgumentError(place, f"{value} is out of range", f"Use {least} to {most}")
    return int(value)


def word(place: str, value: Any) -> bytes:
    if not isinstance(value, str):
        raise ArgumentTypeError(place, f"its type is {type(value).__name__}", "Give a string")
    return value.encode(errors="backslashreplace")


def path_bytes(place: str, value: Any) -> bytes:
    if not isinstance(value, str | os.PathLike):
        raise ArgumentTypeError(place, f"its type is {type(value).__name__}", "Give a path")
    path = os.fsencode(value)
    if not path or b"\0" in path:
        raise ArgumentError(place, f"{value!r} is not a path", "Name a file or a folder")
    return path


def options(**given: Any) -> Request:
    """Checks those that are not None."""
    request: Request = {"warn": warn}
    for name, value in given.items():
        if value is None:
            continue
        if name == "precision" and word(name, value) == b"full":
            request[name] = b"double"
        elif name in WORDS:
            request[name] = word(name, value)
        elif name in REALS:
            request[name] = real(name, value, *REALS[name])
        elif name in WHOLES:
            request[name] = whole(name, value, *WHOLES[name])
        else:
            request[name] = path_bytes(name, value)
    return request


def reworded(text: str, quote: str = "`") -> str:
    return OPTION.sub(lambda found: quote + found[1].replace("-", "_") + quote, text)


@contextlib.contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Takes this thread's SceneWarnings, whatever the process's filters say."""
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def warn(message: str) -> None:
    """At the line that called the package."""
    if (messages := _collected.get()) is not None:
        messages.append(reworded(message))
        return
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(reworded(message), SceneWarning, level)


def reword(error: Error) -> None:
    place = reworded(error.place, "")
    Error.__init__(error, place, reworded(error.problem), reworded(error.remedy))


@contextlib.contextmanager
def python_terms(request: Request) -> Iterator[None]:
    """An Error from within names arguments in place of the command's options."""
    try:
        yield
    except Error as error:
        # A simulation knows its deformables' numbers, but not their file.
        if "name" in request and error.place.startswith("deformables["):
            error.place = f"{os.fsdecode(request['name'])}: {error.place}"
        reword(error)
        raise
