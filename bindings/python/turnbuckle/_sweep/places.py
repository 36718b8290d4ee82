"""Names of places in a scene's data, such as bodies.bob.mass or bodies["arm.left"].position[2]."""

import itertools
import re
from collections.abc import Iterable
from typing import Any

from .messages import refusal, suggest

Place = tuple[str | int, ...]

_STEP = re.compile(r"""\.([^.\[\]]+)|\[(-?\d{1,18})\]|\["(.*?)"\]|\['(.*?)'\]""", re.DOTALL)
_SYNTAX = 'Write it as bodies.bob.mass, gravity[1] or bodies["arm.left"].mass'


def _names(node: Any) -> dict[str, list[str | int]]:
    """Where each name leads: to a key of an object, or to the items of a list with that name."""
    if isinstance(node, dict):
        return {key: [key] for key in node if isinstance(key, str)}
    names: dict[str, list[str | int]] = {}
    for index, item in enumerate(node):
        if isinstance(item, dict) and isinstance(item.get("name"), str):
            names.setdefault(item["name"], []).append(index)
    return names


def _step(path: str, node: Any, step: re.Match[str], reached: str) -> str | int:
    if not isinstance(node, dict | list):
        raise refusal(path, f"{reached} is a single value", "End the name there")
    if step[2] is not None:
        if isinstance(node, dict):
            raise refusal(path, f"{reached} is not a list", suggest("", node, "end the name there"))
        if not -len(node) <= int(step[2]) < len(node):
            raise refusal(path, f"{reached} has {len(node)} items", "Count from 0")
        return int(step[2]) % len(node)

    name = step[1] or step[3] or step[4] or ""
    names = _names(node)
    if name not in names:
        if dotted := [known for known in names if known.startswith(f"{name}.")]:
            remedy = f'Write a name with dots in brackets, as ["{dotted[0]}"]'
        elif isinstance(node, dict):
            remedy = suggest(name, names, "add it to the scene with any value")
        else:
            remedy = suggest(name, names, "give an index, as [0]")
        raise refusal(path, f"{reached} has no {name!r}", remedy)
    if len(names[name]) > 1:
        raise refusal(path, f"{reached} has {name!r} more than once", "Give an index, as [0]")
    return names[name][0]


def _find(data: Any, path: str) -> Place:
    text = path if path.startswith("[") else f".{path}"
    place: list[str | int] = []
    at = 0
    while at < len(text):
        step = _STEP.match(text, at)
        if not step:
            raise refusal(repr(path), "this is not the name of a place", _SYNTAX)
        place.append(_step(path, data, step, text[:at].removeprefix(".") or "the scene"))
        data = data[place[-1]]
        at = step.end()
    return tuple(place)


def find_places(data: Any, paths: Iterable[str]) -> dict[str, Place]:
    """A place must exist already, which is how a misspelling is told from an optional key."""
    return {path: _find(data, path) for path in paths}


def check_apart(places: dict[str, Place], paths: Iterable[str]) -> None:
    for first, second in itertools.combinations(paths, 2):
        if all(a == b for a, b in zip(places[first], places[second], strict=False)):
            raise refusal(second, f"{first} sets this place too", "Leave one of them out")


def value_at(data: Any, place: Place) -> Any:
    for step in place:
        data = data[step]
    return data


def with_value(data: Any, place: Place, value: Any) -> Any:
    """A changed copy, which shares all that is off the way to the place."""
    if not place:
        return value
    changed = data.copy()
    changed[place[0]] = with_value(data[place[0]], place[1:], value)
    return changed
