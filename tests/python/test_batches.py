import numpy as np
import pytest
import scipy.sparse as sp
from systems import assert_solves, random_matrix, random_vectors

from turnbuckle import ArgumentError, BatchSolver

A = random_matrix()
VALUES = A.data * (1 + 0.2 * random_vectors(19, A.nnz))
B = random_vectors(19, 40)


def system(values):
    return sp.csc_array((values, A.indices, A.indptr))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype, tolerance", [(np.float64, 1e-12), (np.float32, 1e-5)])
@pytest.mark.parametrize("options", [{}, {"threads": 2}, {"backend": "banded"}])
def test_each_system_has_its_answer_or_its_status(options, dtype, tolerance, order):
    values = np.array(VALUES, order=order)
    values[3], values[17, 5] = 0, np.inf
    x, status = BatchSolver(A.astype(dtype), **options).solve(values, np.array(B, order=order))
    assert x.dtype == dtype
    assert status[[3, 17]].tolist() == ["singular", "not finite"] and np.isnan(x[[3, 17]]).all()
    assert (status == "ok").sum() == 17
    for k in np.flatnonzero(status == "ok"):
        assert_solves(system(values[k]), B[k], x[k], tolerance)


@pytest.mark.parametrize("order", "CF")
def test_in_place_from_a_triangle(order):
    whole, b = A + A.T, np.array(B, order=order)
    lower = sp.tril(whole)
    batch = BatchSolver((lower.data, lower.coords), triangle="lower", kind="positive_definite")
    assert batch.solve(np.outer(np.arange(1, 20), lower.data), b, out=b)[0] is b
    assert_solves(19 * whole, B[-1], b[-1])
    assert batch.shape == (40, 40) and batch.analysis().entries == whole.nnz


def test_no_systems():
    x, status = BatchSolver(A).solve(VALUES[:0], B[:0])
    assert x.shape == (0, 40) and status.shape == (0,)


@pytest.mark.parametrize(
    "values, b, out, words",
    [
        (VALUES.T, B, None, "^values"),
        (VALUES[0], B[0], None, "^values"),
        (VALUES, B.T, None, "^rhs"),
        (VALUES, B[1:], None, "^rhs"),
        (1j * VALUES, B, None, "complex"),
        (VALUES, B, np.empty((40, 19)), "^out"),
    ],
)
def test_misuse(values, b, out, words):
    with pytest.raises(ArgumentError, match=words):
        BatchSolver(A).solve(values, b, out=out)


def test_a_pattern_must_list_its_values():
    with pytest.raises(TypeError, match="no order"):
        BatchSolver(A.tolil())
