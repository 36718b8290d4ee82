import copy
import tracemalloc
import weakref

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg
from systems import assert_solves, random_matrix, random_vectors, tangent

import turnbuckle
from turnbuckle import splu

A = random_matrix()
B = random_vectors(40)


def with_indices(matrix, dtype):
    if matrix.format == "coo":
        matrix.coords = tuple(array.astype(dtype) for array in matrix.coords)
    else:
        matrix.indices, matrix.indptr = matrix.indices.astype(dtype), matrix.indptr.astype(dtype)
    return matrix


def strided(array):
    return np.repeat(array, 2, axis=0)[::2]


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1)


@pytest.mark.parametrize("trans", "NTH")
@pytest.mark.parametrize("backend", ["auto", "dense", "banded", "sparse", "iterative"])
def test_the_tangent_matches_superlu(backend, trans):
    matrix, b = tangent(), random_vectors(702, 3)
    lu = splu(matrix, backend=backend)
    expected = scipy.sparse.linalg.splu(matrix.tocsc()).solve(b, trans)
    np.testing.assert_allclose(lu.solve(b, trans), expected, atol=1e-8 * np.abs(expected).max())
    analysis = lu.analysis()
    assert backend in ("auto", analysis.backend)
    assert (analysis.triplets, analysis.entries, analysis.bandwidth) == (13571, 8124, (17, 27))
    assert lu.shape == (702, 702) and lu.nnz >= 8124


@pytest.mark.parametrize("family", ["array", "matrix"])
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"])
def test_every_format(form, family):
    make = getattr(sp, f"{form}_{family}")
    lu = splu(make(A))
    assert_solves(A, B, lu.solve(B))
    lu.refactor(make(A.T))
    assert_solves(A.T, B, lu.solve(B))


@pytest.mark.parametrize("index", [np.int32, np.int64])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "triplets"])
def test_nothing_is_copied(form, dtype, index):
    size = 50_000
    matrix = sp.diags_array([-1, 4, -2], offsets=[-1, 0, 1], shape=(size, size), dtype=dtype)
    matrix = with_indices(matrix.asformat("coo" if form == "triplets" else form), index)
    given = (matrix.data, matrix.coords) if form == "triplets" else matrix
    values, b = 2 * matrix.data, np.ones((size, 2), dtype, order="F")
    x = np.empty_like(b)
    tracemalloc.start()  # It sees NumPy's arrays, and not the solver's own memory.
    lu = splu(given)
    lu.refactor(given)
    lu.refactor(values)
    assert lu.solve(b, out=x) is x
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size
    np.testing.assert_allclose(2 * matrix @ x, b, atol=100 * np.finfo(dtype).eps)


@pytest.mark.parametrize("order", "CF")
def test_a_dense_array_is_not_copied(order):
    dense = random_matrix(300).toarray(order)
    lu = splu(dense)
    tracemalloc.start()
    lu.refactor(dense)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < dense.nbytes / 20
    assert_solves(dense, np.ones(300), lu.solve(np.ones(300)))


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("change", [strided, np.asmatrix, np.ndarray.tolist])
def test_other_dense_arrays(change):
    assert_solves(A, B, splu(change(A.toarray())).solve(B))


@pytest.mark.parametrize(
    "change", [strided, unaligned, list, lambda array: array.astype(array.dtype.newbyteorder())]
)
def test_awkward_arrays_are_converted(change):
    coo = A.tocoo()
    lu = splu((change(coo.data), (change(coo.row), change(coo.col))))
    lu.refactor(change(3 * coo.data))
    assert_solves(3 * A, B, lu.solve(change(B)))


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint32, np.int64, np.longdouble])
def test_other_real_types(dtype):
    matrix = np.array([[1, 1], [0, 1]], dtype)
    for given in matrix, sp.csr_array(matrix), ([1, 1, 1], np.array([[0, 0, 1], [0, 1, 1]], "u2")):
        lu = splu(given)
        x = lu.solve(np.array([0, 1], dtype))
        assert x.dtype == lu.dtype == np.float64 and x.tolist() == [-1, 1]
    assert splu(((1, 1), (0, 1))).solve([0, 1]).tolist() == [-1, 1]


def test_a_solver_keeps_its_dtype():
    lu = splu(A.astype(np.float32))
    lu.refactor(2 * A.data)
    assert lu.solve(B).dtype == np.float32
    assert_solves(2 * A, B, lu.solve(B), 1e-5)


@pytest.mark.parametrize("shape", [(40,), (40, 1), (40, 5), (40, 40)])
@pytest.mark.parametrize("lay_out", [np.ascontiguousarray, np.asfortranarray, strided])
def test_right_hand_sides_and_out(lay_out, shape):
    lu, original = splu(A), random_vectors(*shape)
    b, out = lay_out(original.copy()), lay_out(np.zeros(shape))
    assert_solves(A, original, lu.solve(b))
    assert lu.solve(b, "T", out=out) is out
    assert_solves(A.T, original, out)
    assert (b == original).all()
    assert lu.solve(rhs=b, out=b) is b
    assert_solves(A, original, b)


def test_empty_systems():
    assert splu(A).solve(np.empty((40, 0))).shape == (40, 0)
    assert splu(sp.csc_array((0, 0))).solve(np.empty(0)).shape == (0,)


def test_superlus_arguments_are_accepted():
    lu = splu(A, "MMD_AT_PLUS_A", 0.1, relax=1, panel_size=2, options={"SymmetricMode": True})
    assert_solves(A, B, lu.solve(B))


def test_a_new_pattern_of_the_same_count_is_noticed():
    matrix = sp.csr_array([[2.0, 1, 0], [0, 3, 0], [0, 0, 4]])
    lu = splu(matrix)
    matrix.indices[1] = 2
    lu.refactor(matrix)
    assert_solves(matrix, B[:3], lu.solve(B[:3]))
    lu.refactor(matrix.T)  # The very same arrays.
    assert_solves(matrix.T, B[:3], lu.solve(B[:3]))


@pytest.mark.parametrize("form", ["csr", "coo"])
def test_data_that_scipy_has_sorted_is_noticed(form):
    matrix = sp.csr_array(([1.0, 2, 3, 5], [1, 0, 1, 0], [0, 2, 4])).asformat(form)
    lu = splu(matrix)
    assert matrix.data.tolist() == [1, 2, 3, 5]
    matrix.sum_duplicates()
    lu.refactor(matrix.data)
    assert_solves(matrix, B[:2], lu.solve(B[:2]))


@pytest.mark.parametrize("form", ["csr", "coo"])
def test_values_alone_are_refused_once_their_order_is_in_doubt(form):
    matrix = sp.csr_array(([1.0, 2, 3, 5], [1, 0, 1, 0], [0, 2, 4])).asformat(form)
    lu, batch = splu(matrix), turnbuckle.BatchSolver(matrix)
    lu.refactor(2 * matrix.data)
    assert_solves(2 * matrix.toarray(), B[:2], lu.solve(B[:2]))
    matrix.sum_duplicates()
    with pytest.raises(turnbuckle.ArgumentError, match="sorted the matrix"):
        lu.refactor(2 * matrix.data)
    with pytest.raises(turnbuckle.ArgumentError, match="sorted the matrix"):
        batch.solve([matrix.data], [B[:2]])
    lu.refactor(matrix)
    lu.refactor(3 * matrix.data)
    assert_solves(3 * matrix, B[:2], lu.solve(B[:2]))


def test_sorting_that_moves_nothing_raises_no_doubt():
    matrix = sp.coo_array(([1.0, 2, 3], ([0, 0, 1], [0, 1, 1])))
    lu = splu(matrix)
    matrix.sum_duplicates()
    lu.refactor(2 * matrix.data)
    assert_solves(2 * matrix, B[:2], lu.solve(B[:2]))


@pytest.mark.parametrize(
    "given, precision, dtype, tolerance",
    [("f4", "full", "f4", 1e-5), ("f4", "double", "f8", 1e-12), ("f8", "single", "f4", 1e-5)],
)
def test_precision_takes_the_words_of_a_scene(given, precision, dtype, tolerance):
    matrix = A.astype(given)
    x = splu(matrix, precision=precision).solve(B)
    rows, _ = turnbuckle.BatchSolver(matrix, precision=precision).solve([matrix.data], [B])
    for found in x, rows[0]:
        assert found.dtype == dtype
        assert_solves(matrix.astype("f8"), B, found, tolerance)


def test_a_matrix_whose_arrays_were_replaced():
    matrix = A.copy()
    lu = splu(matrix)
    matrix.data = strided(2 * matrix.data)
    lu.refactor(matrix)
    assert_solves(2 * A, B, lu.solve(B))


def test_the_matrix_is_not_kept():
    matrix = A.copy()
    lu, data = splu(matrix), weakref.ref(matrix.data)
    matrix.data[:] = np.nan
    del matrix
    assert data() is None
    assert_solves(A, B, lu.solve(B))


def test_values_that_need_other_pivots():
    matrix = sp.csr_array([[4.0, 1], [1, 3]])
    lu = splu(matrix, backend="sparse")
    lu.refactor([1e-18, 1, 1, 1e-18])
    assert_solves([[1e-18, 1], [1, 1e-18]], B[:2], lu.solve(B[:2]))


@pytest.mark.parametrize("kind", [{}, {"kind": "symmetric"}, {"kind": "positive_definite"}])
@pytest.mark.parametrize("triangle", ["lower", "upper", None])
def test_symmetric_matrices(triangle, kind):
    whole = A + A.T
    part = {"lower": sp.tril(whole), "upper": sp.triu(whole), None: whole}[triangle]
    for given in part, part.toarray(), whole.toarray():
        assert_solves(whole, B, splu(given, triangle=triangle, **kind).solve(B))


@pytest.mark.parametrize("options", [{"precision": "mixed"}, {"threads": np.int64(2)}])
def test_options_keep_the_answer(options):
    b = random_vectors(40, 64)
    assert_solves(A, b, splu(A, **options).solve(b))


def test_refinement_with_an_older_factor():
    lu, newer, b = splu(A), A.copy(), random_vectors(40, 2)
    newer.data *= 1 + 1e-3 * random_vectors(A.nnz)
    rough = lu.solve(b, "T")
    dense = newer.toarray().T
    size = np.abs(dense).sum(1).max() * np.abs(rough).max(0) + np.abs(b).max(0)
    expected = (np.abs(b - dense @ rough).max(0) / size).max()
    assert_solves(dense, b, lu.refine(newer, b, rough, "T"), 1e-13)
    assert lu.backward_error(newer, b, rough, "T") == pytest.approx(expected)


def test_condition():
    matrix = np.array([[1, 1], [1, 1 - 1e-6]])
    assert splu(matrix).condition_number(matrix) == pytest.approx(np.linalg.cond(matrix, 1), 0.01)


@pytest.mark.parametrize("duplicate", [turnbuckle.Solver.copy, copy.copy, copy.deepcopy])
def test_a_copy_has_its_own_numbers(duplicate):
    lu = splu(A)
    twin = duplicate(lu)
    lu.refactor(2 * A.data)
    assert_solves(A, B, twin.solve(B))
    assert_solves(2 * A, B, lu.solve(B))


def test_repeated_truths_are_one_as_in_scipy():
    matrix = sp.coo_array(([True, True, False, True], ([0, 0, 1, 1], [0, 0, 1, 1])))
    assert list(splu(matrix).solve([3.0, 4.0])) == [3, 4]
