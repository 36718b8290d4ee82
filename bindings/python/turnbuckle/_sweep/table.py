"""What a sweep returns."""

import contextlib
import csv
import html
import importlib
import io
import json
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .messages import refusal, suggest
from .store import SIGNATURE

_SHOWN = 20


def _array(values: list[Any]) -> NDArray[Any]:
    kinds = set(map(type, values))
    if kinds == {bool}:
        return np.array(values)
    if kinds == {int} and all(abs(value) < 2**63 for value in values):
        return np.array(values, dtype=np.int64)
    exact = all(abs(value) <= 2**53 for value in values if type(value) is int)
    if kinds <= {bool, int, float, type(None)} and exact:
        return np.array(values, dtype=np.float64)
    return np.fromiter(values, dtype=object, count=len(values))


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, default=str, ensure_ascii=False, skipkeys=True)
    return "" if value is None else str(value)


def _csv_cell(value: Any) -> Any:
    if type(value) in (bool, int, float):
        return value
    # A spreadsheet would run text that starts like a formula.
    text = _text(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _is_saved_sweep(path: Path) -> bool:
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as old:
                return old.read(len(SIGNATURE)) == SIGNATURE
    return False


class Table:
    """A row for each case of a sweep: its parameters, its values, `status` and `reason`.

    `table["name"]` is a column and `table[3]` a row. Only `sweep` makes one.
    """

    def __init__(self, columns: dict[str, list[Any]], reused: int) -> None:
        self._columns = columns
        self._arrays: dict[str, NDArray[Any]] = {}
        self._reused = reused

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self._columns)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A value that a case lacks is None here, and nan in a column of numbers."""
        return list(self)

    @property
    def reused(self) -> int:
        """How many rows came from the saved file."""
        return self._reused

    def __len__(self) -> int:
        return len(self._columns["status"])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[number] for number in range(len(self)))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._columns

    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, key: int) -> dict[str, Any]: ...
    def __getitem__(self, key: str | int) -> NDArray[Any] | dict[str, Any]:
        if not isinstance(key, str):
            return {name: values[key] for name, values in self._columns.items()}
        if key not in self._columns:
            remedy = suggest(key, self._columns, "see whether every case failed")
            raise KeyError(f"there is no column {key!r}. {remedy}.")
        if key not in self._arrays:
            self._arrays[key] = _array(self._columns[key])
            self._arrays[key].flags.writeable = False
        return self._arrays[key]

    def __eq__(self, other: object) -> bool:
        """Whether all names and values are the same, with nan equal to nan."""
        if not isinstance(other, Table):
            return NotImplemented
        return (self.columns, len(self)) == (other.columns, len(other)) and all(
            a == b or (a != a and b != b)
            for name, values in self._columns.items()
            for a, b in zip(values, other._columns[name], strict=True)
        )

    def to_pandas(self) -> Any:
        """A pandas.DataFrame, for which pandas must be installed."""
        pandas = importlib.import_module("pandas")
        return pandas.DataFrame({name: self[name] for name in self._columns})

    @overload
    def to_csv(self, path: None = None) -> str: ...
    @overload
    def to_csv(self, path: str | os.PathLike[str]) -> None: ...
    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """Writes a file in UTF-8, or returns the text. Numbers read back exactly, and text that
        a spreadsheet would take for a formula gets an apostrophe in front."""
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(map(_csv_cell, self._columns))
        writer.writerows(map(_csv_cell, row) for row in zip(*self._columns.values(), strict=True))
        if path is None:
            return text.getvalue()
        if _is_saved_sweep(Path(path)):
            raise refusal(path, "this file is a saved sweep", "Give the CSV file another name")
        _core.scenes.write_file(os.fsencode(path), text.getvalue().encode(errors="replace"))
        return None

    def _view(self) -> tuple[list[list[str]], str]:
        """The heading with the first and last rows, and a line that counts them all."""

        def row(number: int) -> list[str]:
            values = self[number].values()
            return [f"{value:.6g}" if type(value) is float else _text(value) for value in values]

        if len(self) <= _SHOWN:
            rows = list(map(row, range(len(self))))
        else:
            gap = ["..."] * len(self._columns)
            rows = [*map(row, range(_SHOWN // 2)), gap, *map(row, range(-_SHOWN // 2, 0))]
        counts = [f"{count} {name}" for name, count in Counter(self._columns["status"]).items()]
        return [list(self._columns), *rows], ", ".join([f"Cases: {len(self)}", *counts])

    def __repr__(self) -> str:
        rows, total = self._view()
        rows = [["".join(c if c.isprintable() else " " for c in cell) for cell in r] for r in rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*lines, total])

    def _repr_html_(self) -> str:
        def line(tag: str, cells: list[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

        (heading, *rows), total = self._view()
        body = "".join(line("td", row) for row in rows)
        # The classes keep a notebook from typesetting text between dollar signs.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><thead>{line("th", heading)}</thead>'
            f"<tbody>{body}</tbody></table><p>{total}</p>"
        )
