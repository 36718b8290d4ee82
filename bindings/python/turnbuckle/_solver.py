"""One system, solved again and again."""

import math
import weakref
from typing import Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from turnbuckle._core import solvers
from turnbuckle._errors import ArgumentError, Error, NumericalError
from turnbuckle._matrices import (
    SINGLE,
    Array,
    Matrix,
    as_matrix,
    delivered,
    is_triplets,
    lists_its_values,
    output,
    plain,
    real,
)
from turnbuckle._solver_types import Analysis, SolverOptions, call, first_matrix, reword
from turnbuckle._value_order import ValueOrder

Trans = Literal["N", "T", "H"]


def is_transposed(trans: Trans) -> bool:
    if trans not in ("N", "T", "H"):
        raise ArgumentError("trans", f"it is {trans!r}", 'Use "N", "T" or "H"')
    return trans != "N"


class Solver:
    """The factor of a real square matrix, which keeps its plan for new values.

    `A` is a SciPy sparse matrix, `(values, (rows, columns))` or a dense array. Calls release the
    GIL, and threads that share a solver take turns.
    """

    def __init__(self, A: Any, **options: Unpack[SolverOptions]) -> None:
        self._size, matrix, settings = first_matrix(A, options)
        self._dtype: np.dtype[Any] = matrix[3].dtype
        self._triangle = options.get("triangle")
        self._core = call(solvers.Solver, self._size, self._dtype == SINGLE, settings)
        self._factor(A, matrix)

    @property
    def shape(self) -> tuple[int, int]:
        return self._size, self._size

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of the factor and of every solution: by default float32 if the first matrix was."""
        return self._dtype

    @property
    def nnz(self) -> int:
        """The values in the factor."""
        return self.analysis().factor_values

    def analysis(self) -> Analysis:
        return Analysis(**call(self._core.analysis))

    def refactor(self, A: Any) -> None:
        """Factors another matrix of this shape, and plans again if its pattern is new.

        A 1-D array stands for the last matrix with these values in place of its `data`.
        """
        source: Any = self._source()
        if source is not None and self._takes_values and A is source.data:
            A = source  # Many of SciPy's operations sort a matrix in place, which moves its data.
        is_reordered = self._order is not None and self._order.has_changed()
        try:
            if not is_reordered:
                if self._takes_values and self._core.refactor(A):
                    return
                if source is not None and A is source and self._factor_as_it_is(A):
                    return
        except Error as error:
            reword(error)
            raise
        if hasattr(A, "tocoo") or is_triplets(A) or (A := real(A, "A")).ndim != 1:
            self._factor(A, self._matrix(A))
        elif is_reordered:
            raise ValueOrder.doubt("Give the whole matrix")
        elif self._takes_values:
            call(self._core.refactor, plain(A, self._dtype))
        else:
            problem = "the last matrix was not CSR, CSC, COO or triplets, so they have no order"
            raise ArgumentError("values", problem, "Give the whole matrix")

    def solve(self, rhs: ArrayLike, trans: Trans = "N", *, out: Array | None = None) -> Array:
        """Solves A x = rhs, or A^T x = rhs, for a vector or for each column. `out` may be `rhs`."""
        transpose = trans != "N" and is_transposed(trans)
        try:
            x = np.empty(self._size, self._dtype) if out is None else out
            if self._core.solve(rhs, x, 1, transpose):
                return x
            b = self._columns(rhs, "rhs")
            x = output(out, b.shape, self._dtype, "F")
            columns = math.prod(b.shape[1:])
            is_done = not b.size or self._core.solve(b.ravel("F"), x.ravel("F"), columns, transpose)
            assert is_done
        except Error as error:
            reword(error)
            raise
        return delivered(x, out)

    def refine(self, A: Any, rhs: ArrayLike, x: ArrayLike, trans: Trans = "N") -> Array:
        """Returns an improved `x`. `A` has the factor's pattern, and may have newer values."""
        b, better = self._pair(rhs, x)
        better = better.copy("F")
        vectors = b.ravel("F"), better.ravel("F")
        call(self._core.refine, self._matrix(A), *vectors, is_transposed(trans))
        return better

    def backward_error(self, A: Any, rhs: ArrayLike, x: ArrayLike, trans: Trans = "N") -> float:
        """|rhs - A x| / (|A| |x| + |rhs|) in the infinity norm, the largest over the columns."""
        vectors = (array.ravel("F") for array in self._pair(rhs, x))
        return call(self._core.backward_error, self._matrix(A), *vectors, is_transposed(trans))

    def condition_number(self, A: Any) -> float:
        """The 1-norm condition of the matrix last factored, with its rows and columns scaled."""
        reciprocal = call(self._core.reciprocal_condition, self._matrix(A))
        return 1 / reciprocal if reciprocal else math.inf

    def copy(self) -> Self:
        """A solver with the same factor, which shares the plan and has numbers of its own."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _core=self._core.copy())
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"<turnbuckle.Solver of a {self._size} x {self._size} matrix of {self._dtype}>"

    def _matrix(self, given: Any) -> Matrix:
        return as_matrix(given, self._size, self._dtype, self._triangle)[1]

    def _factor(self, given: Any, matrix: Matrix) -> None:
        self._takes_values = lists_its_values(given)
        self._source = weakref.ref(given) if hasattr(given, "tocoo") else lambda: None
        self._order: ValueOrder | None = None
        # SciPy trusts its index arrays, so it is asked about them only once they have passed here.
        try:
            call(self._core.factor, matrix)
        except NumericalError:
            self._order = ValueOrder.of(given)
            raise
        self._order = ValueOrder.of(given)

    def _factor_as_it_is(self, given: Any) -> bool:
        """Saves a loop over one CSR or CSC matrix the search for what must be converted."""
        form = given.format
        if form not in ("csr", "csc") or given.shape != (self._size, self._size):
            return False
        try:
            if form == "csr":
                self._core.factor((form, given.indptr, given.indices, given.data))
            else:
                self._core.factor((form, given.indices, given.indptr, given.data))
        except TypeError:
            return False
        return True

    def _columns(self, given: ArrayLike, place: str) -> Array:
        array = real(given, place)
        if array.ndim not in (1, 2) or len(array) != self._size:
            remedy = f"Give ({self._size},) or ({self._size}, k)"
            raise ArgumentError(place, f"the shape is {array.shape}", remedy)
        return plain(array, self._dtype, "F")

    def _pair(self, rhs: ArrayLike, x: ArrayLike) -> tuple[Array, Array]:
        b, solution = self._columns(rhs, "rhs"), self._columns(x, "x")
        if b.shape != solution.shape:
            raise ArgumentError("x", f"the shape is {solution.shape}", f"Give {b.shape}")
        return b, solution


def splu(
    A: Any,
    permc_spec: str | None = None,
    diag_pivot_thresh: float | None = None,
    relax: int | None = None,
    panel_size: int | None = None,
    options: dict[str, Any] | None = None,
    **solver_options: Unpack[SolverOptions],
) -> Solver:
    """Stands in for `scipy.sparse.linalg.splu`. The arguments that tune SuperLU are ignored."""
    return Solver(A, **solver_options)
