"""Matrices for the solvers' tests."""

from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

ROOT = Path(__file__).resolve().parents[2]


def tangent():
    """COO, with unordered and repeated entries."""
    return scipy.io.mmread(ROOT / "examples/matrices/tangent702.mtx")


def random_matrix(size=40, seed=1):
    """Unsymmetric, in canonical CSC, and well conditioned."""
    rng = np.random.default_rng(seed)
    dense = rng.uniform(-1, 1, (size, size)) * (rng.random((size, size)) < 4 / size)
    return scipy.sparse.csc_array(dense + 8 * np.eye(size))


def random_vectors(*shape):
    return np.random.default_rng(2).uniform(-1, 1, shape)


def assert_solves(matrix, b, x, tolerance=1e-11):
    """Beside LAPACK."""
    dense = matrix.toarray() if scipy.sparse.issparse(matrix) else np.asarray(matrix)
    expected = np.linalg.solve(dense.astype(float), b)
    assert x.shape == expected.shape
    np.testing.assert_allclose(x, expected, rtol=0, atol=tolerance * np.abs(expected).max())
