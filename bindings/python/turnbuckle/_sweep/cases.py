"""Lists of cases: grids, samples, and whatever the caller wrote."""

import itertools
import math
import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import PurePath
from typing import Any, Literal

import numpy as np

from .._errors import LimitError
from .messages import refusal, suggest

Case = dict[str, Any]

MOST_CASES = 1_000_000


def unwrapped(value: Any) -> Any:
    """What the table holds for a value: Python's numbers, lists and text in place of their kin."""
    if isinstance(value, np.ndarray | np.generic):
        listed = value.tolist()
        return float(listed) if isinstance(listed, np.floating) else listed
    if isinstance(value, list | tuple):
        return [unwrapped(item) for item in value]
    if isinstance(value, dict):
        return {key: unwrapped(item) for key, item in value.items()}
    return str(value) if isinstance(value, PurePath) else value


def detached(value: Any) -> Any:
    """With its own arrays, lists and dicts, which the table and other cases would else share."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if type(value) in (list, tuple):
        return type(value)(map(detached, value))
    if type(value) is dict:
        return {key: detached(item) for key, item in value.items()}
    return value


def _check_count(place: str, count: int) -> None:
    if count > MOST_CASES:
        raise refusal(
            place,
            f"there are more than {MOST_CASES:,} cases",
            "Use fewer values, or a sample",
            LimitError,
        )


def _bounded(place: str, items: Iterable[Any]) -> list[Any]:
    listed = list(itertools.islice(items, MOST_CASES + 1))
    _check_count(place, len(listed))
    return listed


def _check_names(place: str, named: object) -> None:
    if not isinstance(named, Mapping) or not all(isinstance(name, str) for name in named):
        raise refusal(
            place, f"{named!r:.80} is not a dict of parameters", "Key it by the parameters' names"
        )


def grid(values: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    """Every combination of the parameters' values, with the last parameter running fastest."""
    _check_names("grid", values)
    axes = []
    for name, axis in values.items():
        place = f"grid: {name}"
        try:
            if isinstance(axis, str | bytes | Mapping | set | frozenset):
                raise TypeError
            items = iter(axis)
        except TypeError:
            raise refusal(
                place, f"{axis!r:.80} is not a list of values", "Give a list, even of one value"
            ) from None
        axes.append(_bounded(place, items))
        if not axes[-1]:
            raise refusal(place, "there are no values", "Give at least one")
        _check_count("grid", math.prod(map(len, axes)))
    combinations = itertools.product(*axes)
    return [dict(zip(values, combination, strict=True)) for combination in combinations]


def _ends(name: str, ends: Any, log: bool) -> tuple[float, float]:
    try:
        low, high = map(float, ends)
    except (TypeError, ValueError):
        low = high = math.nan
    if not 0 <= high - low < math.inf:
        raise refusal(
            f"sample: {name}", f"{ends!r:.80} is not a range", "Give (low, high), both finite"
        )
    if log and low <= 0:
        raise refusal(f"sample: {name}", "a logarithmic range reaches 0", "Raise its low end")
    return low, high


def sample(
    ranges: Mapping[str, Sequence[float]],
    count: int,
    *,
    seed: int = 0,
    log: Collection[str] = (),
    method: Literal["random", "latin"] = "random",
) -> list[dict[str, Any]]:
    """Draws each parameter evenly from its (low, high), or by its logarithm if named in `log`.

    A larger "random" sample starts with the smaller one of the same seed. A "latin" hypercube
    has one value in each of `count` equal parts of every range.
    """
    _check_names("sample", ranges)
    if not isinstance(count, Integral) or count < 0 or not isinstance(seed, Integral):
        raise refusal(
            "sample", f"the count is {count!r} and the seed {seed!r}", "Give whole numbers from 0"
        )
    _check_count("sample", count)
    if method not in ("random", "latin"):
        raise refusal("sample", f"there is no method {method!r}", "Use 'random' or 'latin'")
    log = [log] if isinstance(log, str) else list(log)
    for name in log:
        if name not in ranges:
            raise refusal("sample: log", f"{name!r} has no range", suggest(name, ranges, "add one"))

    cases: list[Case] = [{} for _ in range(count)]
    for name, ends in ranges.items():
        low, high = _ends(name, ends, name in log)
        # Python keeps this stream the same in every version. One for each name lets a parameter
        # be added without moving the others.
        draw = random.Random(f"{seed}:{name}").random
        shares = [draw() for _ in cases]
        if method == "latin":
            parts = sorted(range(count), key=shares.__getitem__)
            shares = [(part + draw()) / count for part in parts]
        for case, share in zip(cases, shares, strict=True):
            value = low ** (1 - share) * high**share if name in log else low + share * (high - low)
            case[name] = min(max(value, low), high)
    return cases


def list_cases(cases: Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]]) -> list[Case]:
    if isinstance(cases, Mapping):
        return grid(cases)
    if not isinstance(cases, Iterable):
        raise refusal("sweep", f"{cases!r:.80} is not a list of cases", "Give a list of dicts")
    listed = _bounded("sweep", cases)
    for number, case in enumerate(listed):
        _check_names(f"sweep: cases[{number}]", case)
    return [dict(case) for case in listed]
