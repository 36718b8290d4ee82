"""Many systems of one pattern."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from turnbuckle._core import solvers
from turnbuckle._errors import ArgumentError, ArgumentTypeError
from turnbuckle._matrices import Array, delivered, lists_its_values, output, plain, real
from turnbuckle._solver_types import Analysis, SolverOptions, call, first_matrix
from turnbuckle._value_order import ValueOrder


class BatchSolver:
    """Solves many systems with the pattern and the dtype of `A`, whose values are not used.

    Calls release the GIL, and threads that share a batch solver take turns.
    """

    def __init__(self, A: Any, **options: Unpack[SolverOptions]) -> None:
        if not lists_its_values(A):
            remedy = "Give a CSR, CSC or COO matrix, or (values, (rows, columns))"
            raise ArgumentTypeError("A", "its values have no order", remedy)
        self._size, pattern, settings = first_matrix(A, options)
        self._dtype: np.dtype[Any] = pattern[3].dtype
        self._count = len(pattern[3])
        self._core = call(solvers.BatchSolver, self._size, pattern, settings)
        self._order = ValueOrder.of(A)

    @property
    def shape(self) -> tuple[int, int]:
        """That of one system."""
        return self._size, self._size

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    def analysis(self) -> Analysis:
        return Analysis(**self._core.analysis())

    def solve(
        self, values: ArrayLike, rhs: ArrayLike, *, out: Array | None = None
    ) -> tuple[Array, Array]:
        """Returns the solutions, and each system's status: "ok", "singular" and so on.

        Each system is a row of `values`, in the order that `A.data` had, of `rhs`, and of the
        solutions. One that fails gets NaN there, and raises nothing. `out` may be `rhs`.
        """
        if self._order is not None and self._order.has_changed():
            raise ValueOrder.doubt("Make another BatchSolver")
        numbers, b = real(values, "values"), real(rhs, "rhs")
        if numbers.shape[1:] != (self._count,):
            remedy = f"Give (systems, {self._count})"
            raise ArgumentError("values", f"the shape is {numbers.shape}", remedy)
        shape = (len(numbers), self._size)
        if b.shape != shape:
            raise ArgumentError("rhs", f"the shape is {b.shape}", f"Give {shape}")
        x = output(out, shape, self._dtype, "C")
        flat = (plain(array, self._dtype).ravel() for array in (numbers, b, x))
        status = np.full(len(numbers), "ok", dtype=object)
        for system, failure in call(self._core.solve, *flat, len(numbers)).items():
            status[system] = failure
        return delivered(x, out), status
