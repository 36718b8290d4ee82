"""Turns a caller's matrices and vectors into arrays that the extension can read where they lie."""

import operator
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from turnbuckle._errors import ArgumentError, ArgumentTypeError, LimitError

Array = NDArray[Any]
# The format, rows or their starts, columns or their starts, and values.
Matrix = tuple[str, Array, Array, Array]

SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)
INDICES = (np.dtype(np.int32), np.dtype(np.int64))
SPARSE_FORMATS = ("csc", "csr", "coo")
MAX_ROWS, MAX_VALUES = 100_000_000, 1_000_000_000  # As in matrix_view.hpp.


def as_array(given: Any, place: str) -> Array:
    try:
        return np.asarray(given)
    except ValueError:
        raise ArgumentError(place, "its rows differ in length", "Give an array") from None


def real(given: Any, place: str) -> Array:
    array = as_array(given, place)
    if array.dtype.kind in "fiub":
        return array
    if array.dtype.kind == "c":
        remedy = "Solve the real system [[re, -im], [im, re]], or each part of a complex b alone"
        raise ArgumentTypeError(place, "complex numbers are not supported", remedy)
    found = array.dtype if array.ndim else type(given).__name__
    raise ArgumentTypeError(place, f"it is of the type {found}", "Give an array of real numbers")


def is_plain(array: Array, dtype: np.dtype[Any], order: Literal["C", "F"] = "C") -> bool:
    flags = array.flags
    is_contiguous = flags.c_contiguous if order == "C" else flags.f_contiguous
    return is_contiguous and flags.aligned and array.dtype == dtype


def plain(array: Array, dtype: np.dtype[Any], order: Literal["C", "F"] = "C") -> Array:
    return array if is_plain(array, dtype, order) else np.array(array, dtype, order=order)


def output(
    out: Array | None, shape: tuple[int, ...], dtype: np.dtype[Any], order: Literal["C", "F"]
) -> Array:
    """`out` if the extension can write there, and otherwise a new array."""
    if out is None:
        return np.empty(shape, dtype, order)
    remedy = f"Give a writable array of {dtype} with the shape {shape}"
    if not isinstance(out, np.ndarray):
        raise ArgumentTypeError("out", f"it is of the type {type(out).__name__}", remedy)
    if out.shape != shape or out.dtype != dtype:
        raise ArgumentError("out", f"it is of {out.dtype} with the shape {out.shape}", remedy)
    if not out.flags.writeable:
        raise ArgumentError("out", "it is read-only", remedy)
    return np.asarray(out) if is_plain(out, dtype, order) else np.empty(shape, dtype, order)


def delivered(x: Array, out: Array | None) -> Array:
    if out is None:
        return x
    if not np.may_share_memory(x, out):
        out[...] = x
    return out


def one_dimensional(array: Array, place: str) -> Array:
    if array.ndim != 1:
        raise ArgumentError(place, f"the shape is {array.shape}", "Give a 1-D array")
    return array


def indices(given: Any, place: str) -> Array:
    array = one_dimensional(as_array(given, place), place)
    if array.dtype in INDICES:
        return plain(array, array.dtype)
    if array.dtype.kind not in "iu" and array.size:
        raise ArgumentTypeError(place, f"they are of the type {array.dtype}", "Give integers")
    return array.astype(np.int64)


def square_size(shape: Any, place: str = "A") -> int:
    try:
        rows, columns = map(operator.index, shape)
    except (TypeError, ValueError):
        rows, columns = -1, -1
    if rows != columns or rows < 0:
        raise ArgumentError(place, f"the shape is {shape}", "Give a square matrix")
    if rows > MAX_ROWS:
        raise LimitError(place, f"it has {rows} rows", f"Use at most {MAX_ROWS}")
    return rows


def is_triplets(given: Any) -> bool:
    """Whether it reads as (values, (rows, columns)), and not as two rows of numbers."""
    if not isinstance(given, tuple) or len(given) != 2:
        return False
    pair = given[1]
    if not isinstance(pair, tuple | list) and getattr(pair, "ndim", 0) != 2:
        return False
    return len(pair) == 2 and hasattr(pair[0], "__len__")


def lists_its_values(given: Any) -> bool:
    """Whether the caller knows the order of its values, and so may give new ones alone."""
    return getattr(given, "format", None) in SPARSE_FORMATS or is_triplets(given)


@lru_cache(maxsize=1)
def full_pattern(size: int) -> tuple[Array, Array]:
    line = np.arange(size, dtype=np.int32)
    return size * np.arange(size + 1, dtype=np.int32), np.tile(line, size)


def from_dense(array: Array, triangle: str | None) -> tuple[int, Matrix]:
    size = square_size(array.shape)
    if array.size > MAX_VALUES:
        raise LimitError("A", f"it is dense, with {size} rows", "Give a sparse matrix")
    if triangle:
        rows, columns = np.tril_indices(size) if triangle == "lower" else np.triu_indices(size)
        return size, ("coo", rows, columns, array[rows, columns])
    # Only a small pattern stays in memory between calls.
    starts, lines = full_pattern(size) if size <= 1024 else full_pattern.__wrapped__(size)
    if array.flags.f_contiguous:
        return size, ("csc", lines, starts, array.ravel("F"))
    return size, ("csr", starts, lines, array.ravel())


def take_apart(given: Any, triangle: str | None) -> tuple[int | None, Matrix]:
    """The size, which triplets lack, and the arrays as they are."""
    form = getattr(given, "format", None)
    if form == "csc" and hasattr(given, "indptr"):
        return square_size(given.shape), (form, given.indices, given.indptr, given.data)
    if form == "csr" and hasattr(given, "indptr"):
        return square_size(given.shape), (form, given.indptr, given.indices, given.data)
    if is_triplets(given):
        values, (rows, columns) = given
        return None, ("coo", rows, columns, values)
    if hasattr(given, "tocoo"):
        size, coo = square_size(given.shape), given.tocoo(copy=False)
        values = coo.data
        if values.dtype == bool:  # In SciPy, True + True is True.
            true = np.flatnonzero(values)
            first = np.unique(np.c_[coo.row, coo.col][true], axis=0, return_index=True)[1]
            values = np.zeros(len(values))
            values[true[first]] = 1
        return size, ("coo", coo.row, coo.col, values)
    return from_dense(real(given, "A"), triangle)


def as_matrix(
    given: Any, size: int | None, dtype: np.dtype[Any] | None, triangle: str | None
) -> tuple[int, Matrix]:
    """Copies only an array that the extension cannot read. None leaves a choice to the matrix."""
    found, (form, rows, columns, values) = take_apart(given, triangle)
    rows, columns = indices(rows, "A's rows"), indices(columns, "A's columns")
    values = one_dimensional(real(values, "A"), "A's values")
    if found is None:
        if not len(rows) == len(columns) == len(values):
            problem = f"it has {len(values)} values, {len(rows)} rows and {len(columns)} columns"
            raise ArgumentError("A", problem, "Give as many of each")
        found = size
    if found is None:
        found = square_size(2 * [1 + int(max(rows.max(initial=-1), columns.max(initial=-1)))])
    if size is not None and found != size:
        raise ArgumentError("A", f"it has {found} rows", f"Give {size}, or make another solver")
    if dtype is None:
        dtype = SINGLE if values.dtype.kind == "f" and values.itemsize <= 4 else DOUBLE
    return found, (form, rows, columns, plain(values, dtype))
