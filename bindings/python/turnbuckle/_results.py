"""What a scene's commands give."""

import contextlib
import difflib
import importlib
import json
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from turnbuckle._errors import NumericalError, UnsupportedError
from turnbuckle._replay import RECORDING, Replay, page_of
from turnbuckle._requests import Request, python_terms

Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = tuple[list[str], Floats, str, NumericalError | None]


def places_of(columns: Sequence[str]) -> dict[str, int | slice]:
    """Where each column is, and each probe, whose columns are neighbours."""
    spans: dict[str, slice] = {}
    for k, column in enumerate(columns):
        if probe := column.rpartition(".")[0]:
            spans[probe] = slice(spans[probe].start if probe in spans else k, k + 1)
    return {**spans, **{column: k for k, column in enumerate(columns)}}


def place_of(name: str, places: dict[str, int | slice]) -> int | slice:
    if name in places:
        return places[name]
    near = difflib.get_close_matches(str(name), places, 1, cutoff=0)
    raise KeyError(f"There is no probe or column {name!r}. The nearest is {near[0]!r}.")


class Results:
    """The rows of probes.csv. `results["P.x"]` is a column, and `results["P"]` all of a probe's."""

    def __init__(
        self,
        columns: Sequence[str],
        values: Floats,
        summary: dict[str, Any],
        recording: bytes | None = None,
    ) -> None:
        self.columns = tuple(columns)
        """The first is "time"."""
        self.values = values
        """A row for each time."""
        self.summary = summary
        """What the command prints with --json."""
        self._recording = recording
        self._places = places_of(columns)

    @property
    def time(self) -> Floats:
        return self.values[:, 0]

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, place_of(name, self._places)]

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def to_pandas(self) -> Any:
        """A DataFrame with the same columns. It needs pandas."""
        pandas = importlib.import_module("pandas")
        return pandas.DataFrame(self.values, columns=list(self.columns), copy=True)

    def show(self, *, height: int = 560, max_size: float = 8) -> Replay:
        """The replay, `height` pixels high and thinned to `max_size` MB."""
        if self._recording is None:
            raise UnsupportedError("show", "no frame was recorded", "Run with record=True")
        return Replay(page_of(self._recording, max_size), height)

    def __repr__(self) -> str:
        names = ", ".join(self.columns[:8]) + (", ..." if len(self.columns) > 8 else "")
        return f"<Results: {len(self.values)} rows of {names}>"

    def _repr_html_(self) -> str | None:
        return None if self._recording is None else self.show()._repr_html_()


@dataclass(frozen=True, eq=False, kw_only=True)
class Modes:
    frequencies_hz: Floats
    """Undamped and ascending. That of an unstable mode is negative."""
    shapes: Floats
    """A column of unit modal mass for each frequency, and a row for each coordinate."""
    coordinates: tuple[str, ...]
    summary: dict[str, Any]


def results_of(command: Callable[[Request], Rows], request: Request, record: bool) -> Results:
    """The recording is read into memory, so that no file has to outlive the call."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(python_terms(request))
        is_kept = "out" in request
        if record and not is_kept:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="turnbuckle-"))
            request["out"] = os.fsencode(folder)
        if not record:
            request["record_every"] = 0
        columns, values, report, failure = command(request)
        summary = json.loads(report)
        out = Path(os.fsdecode(request.get("out", b"")))
        summary.pop("probes", None)
        if is_kept:
            summary["probes"] = str(out / "probes.csv")
        recording = (out / RECORDING).read_bytes() if record and len(values) else None
        results = Results(columns, values, summary, recording)
        if failure is not None:
            failure.results = results
            raise failure
        return results
