"""A scene's data as JSON. Whether it makes sense is for the C++ reader to say."""

import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from turnbuckle._errors import ArgumentError, ArgumentTypeError

DEEPEST = 32
# Any text under these keys, or in lists there, is a path.
PATH_KEYS = {"display", "file", "fixed", "input_file", "mesh", "model", "path", "vertices"}


def plain(value: Any, place: str = "", depth: int = 0) -> Any:
    """A copy made only of what JSON has. A key whose value is None is left out."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "f":
            value = value.astype(float)
        if value.dtype.kind in "biuf" and np.isfinite(value).all():
            return value.tolist()
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        raise ArgumentError(place, f"it is {value}", "Give a finite number, or leave the key out")
    if isinstance(value, os.PathLike):
        value = os.fsdecode(value)
    if isinstance(value, str) and value.encode(errors="ignore").decode() != value:
        raise ArgumentError(place, f"{value!r} is not Unicode text", "Use another name")
    if value is None or isinstance(value, int | float | str):
        return value
    if depth > DEEPEST:
        raise ArgumentError(place, "it is nested too deeply", "Look for a part that holds itself")
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) for key in value):
            raise ArgumentTypeError(place or "data", "a key is not text", "Use strings as keys")
        return {
            key: plain(item, f"{place}.{key}" if place else key, depth + 1)
            for key, item in value.items()
            if item is not None
        }
    if isinstance(value, list | tuple | range):
        # Most of a large scene is such lists.
        if all(type(x) is int or (type(x) is float and math.isfinite(x)) for x in value):
            return list(value)
        return [plain(item, f"{place}[{k}]", depth + 1) for k, item in enumerate(value)]
    if hasattr(value, "__array__") and not isinstance(value, np.generic):
        return plain(np.asarray(value), place, depth + 1)
    raise ArgumentTypeError(
        place or "data",
        f"its type is {type(value).__name__}",
        "Use numbers, text, paths, lists, arrays and dicts",
    )


def to_json(data: Any) -> str:
    return json.dumps(plain(data), separators=(",", ":"))


def to_readable_json(value: Any, indent: str = "") -> str:
    """Of plain data. What is short, and any list of numbers, stays on one line."""
    line = json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    if len(inner) + len(line) <= 100:
        return line
    if isinstance(value, dict):
        items = [f"{json.dumps(k)}: {to_readable_json(v, inner)}" for k, v in value.items()]
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        items = [to_readable_json(item, inner) for item in value]
    else:
        return line
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{line[-1]}"


def with_paths_moved(value: Any, old: Path, new: Path, key: str = "") -> Any:
    """Plain data whose relative paths lead from the folder `new` to where they led from `old`."""
    if isinstance(value, dict):
        return {
            name: with_paths_moved(item, old, new, "file" if key == "packages" else name)
            for name, item in value.items()
        }
    if isinstance(value, list):
        return [with_paths_moved(item, old, new, key) for item in value]
    is_path = key in PATH_KEYS or (key == "$schema" and ":" not in str(value))
    if not is_path or not isinstance(value, str) or not value or os.path.isabs(value):
        return value
    # ".." leads out of a link's target. A linked file stays: its neighbours are sought beside it.
    target = old / value
    return os.path.relpath(target.parent.resolve() / target.name, new.resolve())
