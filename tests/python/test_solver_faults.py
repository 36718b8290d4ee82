import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from systems import assert_solves, random_matrix, random_vectors

import turnbuckle
from turnbuckle import ArgumentError, NumericalError, splu

A = random_matrix()
B = random_vectors(40)
READ_ONLY = np.frombuffer(bytes(320))
SHARED = np.ones(41)


def broken(name, position, value):
    matrix = A.copy()
    getattr(matrix, name)[position] = value
    return matrix


def assert_speaks_python(error):
    assert error.place and error.problem and error.remedy and "::" not in str(error)


@pytest.mark.parametrize(
    "given, options, kind, words",
    [
        (A.astype(complex), {}, TypeError, "complex"),
        ("A.mtx", {}, TypeError, "type str"),
        (None, {}, TypeError, "type NoneType"),
        ([[1, 2], [3]], {}, ValueError, "differ in length"),
        (A[:, :5], {}, ValueError, "square"),
        (B, {}, ValueError, "square"),
        (sp.coo_array(B), {}, ValueError, "square"),
        (([1, 2], ([0, 1], [0])), {}, ValueError, "as many"),
        (([1], ([0.5], [0])), {}, TypeError, "integers"),
        (([1, 1], ([0, -1], [0, 0])), {}, ValueError, "outside"),
        (([1], ([2**32], [0])), {"shape": (1, 1)}, ValueError, "outside"),
        (([1], ([2**32], [0])), {}, turnbuckle.LimitError, "at most"),
        (broken("indices", 3, 40), {}, ValueError, "outside"),
        (broken("indptr", 3, 10**6), {}, ValueError, "column starts"),
        (A, {"shape": (3, 3)}, ValueError, "40 rows"),
        (A, {"shape": 40}, ValueError, "^shape"),
        (A, {"backnd": "dense"}, TypeError, "no such option"),
        (A, {"backend": "klu"}, ValueError, '"banded"'),
        (A, {"precision": "half"}, ValueError, '"double", "single"'),
        (A, {"threads": "2"}, ValueError, "^threads"),
        (A, {"threads": -1}, ValueError, "threads"),
        (A, {"pivot_tolerance": np.nan}, ValueError, "^pivot_tolerance"),
        (A, {"fill": 0}, ValueError, "^fill"),
        (A, {"triangle": "lower"}, ValueError, "not in the lower triangle"),
        (A, {"memory_limit": 8, "backend": "sparse"}, turnbuckle.LimitError, "memory_limit"),
        (A.astype("f4"), {"precision": "mixed"}, ValueError, "float64"),
    ],
)
def test_bad_matrices_and_options(given, options, kind, words):
    with pytest.raises(kind, match=words) as caught:
        splu(given, **options)
    assert_speaks_python(caught.value)


@pytest.mark.parametrize(
    "misuse, words",
    [
        (lambda lu: lu.solve(B[:39]), r"\(39,\)"),
        (lambda lu: lu.solve(np.ones(80)), r"\(80,\)"),
        (lambda lu: lu.solve(np.ones(80), out=np.ones(80)), r"\(80,\)"),
        (lambda lu: lu.solve(np.ones((2, 40))), r"\(2, 40\)"),
        (lambda lu: lu.solve(1.0), "shape"),
        (lambda lu: lu.solve(None), "NoneType"),
        (lambda lu: lu.solve(1j * B), "complex"),
        (lambda lu: lu.solve(B.astype(np.complex64)), "complex"),
        (lambda lu: lu.solve(B, "X"), "^trans"),
        (lambda lu: lu.solve(B, out=np.ones(40, int)), "^out"),
        (lambda lu: lu.solve(B, out=[0] * 40), "^out"),
        (lambda lu: lu.solve(B, out=READ_ONLY), "read-only"),
        (lambda lu: lu.solve(SHARED[1:], out=SHARED[:-1]), "overlap"),
        (lambda lu: lu.refactor(A.data[1:]), f"^values.*Give {A.nnz}"),
        (lambda lu: lu.refactor(1j * A.data), "complex"),
        (lambda lu: lu.refactor(None), "NoneType"),
        (lambda lu: lu.refactor(random_matrix(8)), "8 rows"),
        (lambda lu: lu.refine(A, B, np.ones((40, 2))), "^x"),
        (lambda lu: lu.condition_number(A.T), "pattern"),
    ],
)
def test_misuse_leaves_the_factor(misuse, words):
    lu = splu(A)
    with pytest.raises(ArgumentError, match=words) as caught:
        misuse(lu)
    assert_speaks_python(caught.value)
    assert_solves(A, B, lu.solve(B))


@pytest.mark.parametrize("given", [A.tolil(), A.todia(), A.toarray()])
def test_values_need_an_order(given):
    with pytest.raises(ArgumentError, match="no order"):
        splu(given).refactor(A.data)


def test_no_answer_for_the_matrix_before_a_bad_one():
    lu = splu(A)
    with pytest.raises(ArgumentError):
        lu.refactor(broken("indices", 3, -1))
    with pytest.raises(ArgumentError, match="refactor"):
        lu.solve(B)
    lu.refactor(A)
    assert_solves(A, B, lu.solve(B))


@pytest.mark.parametrize(
    "given, options, status, words",
    [
        (sp.csc_array([[1.0, 0], [1, 0]]), {}, "singular", "column 1"),
        ([[1, np.nan], [0, 1]], {}, "not finite", "row 0, column 1"),
        ([[1, 2], [3, 1]], {"kind": "symmetric"}, "not symmetric", 'kind="general"'),
        ([[1, 2], [2, 1]], {"kind": "positive_definite"}, "not positive definite", "column"),
    ],
)
def test_numerical_failures(given, options, status, words):
    with pytest.raises(NumericalError, match=words) as caught:
        splu(given, **options)
    assert caught.value.status == status
    assert isinstance(caught.value, RuntimeError) and isinstance(
        caught.value, np.linalg.LinAlgError
    )
    assert_speaks_python(caught.value)


def test_a_failure_lasts_until_the_next_factor():
    lu = splu(A)
    for failing in lambda: lu.refactor(0 * A.data), lambda: lu.solve(B):
        with pytest.raises(NumericalError, match=r"singular at column \d"):
            failing()
    assert lu.condition_number(A) == np.inf
    lu.refactor(A)
    with pytest.raises(NumericalError, match="not finite"):
        lu.solve(np.full(40, np.nan))
    assert_solves(A, B, lu.solve(B))


def test_the_gpu_is_used_or_refused():
    try:
        assert splu(A, device="cuda").analysis().device != "cpu"
    except turnbuckle.DeviceError as error:
        assert "no GPU" in error.problem


@pytest.mark.parametrize("name", [name for name in turnbuckle.__all__ if name.endswith("Error")])
def test_errors_survive_pickling(name):
    extra = ["singular"] if name == "NumericalError" else []
    error = getattr(turnbuckle, name)("a.json:3", "it is bad", "Mend it", *extra)
    twin = pickle.loads(pickle.dumps(error))
    assert type(twin) is type(error) and vars(twin) == vars(error)
    assert str(twin) == "a.json:3: it is bad. Mend it."
