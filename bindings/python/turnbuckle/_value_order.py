"""Notices when SciPy sorts a matrix in place, as many of its operations do unasked.

Values that then come alone may be in the old order or the new, and a guess would be silently wrong.
"""

import weakref
from typing import Any, Self

import numpy as np

from turnbuckle._errors import ArgumentError

SORTED = {"csr": "has_sorted_indices", "csc": "has_sorted_indices", "coo": "has_canonical_format"}


class ValueOrder:
    def __init__(self, matrix: Any) -> None:
        self._matrix = weakref.ref(matrix)
        # A COO matrix may be in order without knowing it. Sorting gives it new index arrays.
        self._places = (matrix.row, matrix.col) if matrix.format == "coo" else None
        self._has_changed = False

    @classmethod
    def of(cls, given: Any) -> Self | None:
        """None if sorting cannot move its values."""
        flag = SORTED.get(getattr(given, "format", ""))
        return None if flag is None or getattr(given, flag, True) else cls(given)

    def has_changed(self) -> bool:
        matrix = self._matrix()
        if matrix is not None and not self._has_changed and getattr(matrix, SORTED[matrix.format]):
            old, new = self._places, self._places and (matrix.row, matrix.col)
            self._has_changed = not (old and new and all(map(np.array_equal, old, new)))
        return self._has_changed

    @staticmethod
    def doubt(remedy: str) -> ArgumentError:
        problem = "SciPy has sorted the matrix since it was given, so their order is in doubt"
        return ArgumentError("values", problem, f"{remedy}, or start from A.copy() to keep the old")
