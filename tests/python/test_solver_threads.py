import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse.linalg
from systems import random_vectors, tangent

from turnbuckle import BatchSolver, splu

A = tangent()
B = random_vectors(702)
X = scipy.sparse.linalg.spsolve(A.tocsc(), B)


@pytest.mark.parametrize("name", ["refactor", "values", "solve", "batch"])
def test_the_gil_is_released(name):
    lu, batch, values = splu(A), BatchSolver(A), A.data.copy()
    work = {
        "refactor": lambda: lu.refactor(A),
        "values": lambda: lu.refactor(values),
        "solve": lambda: lu.solve(B),
        "batch": lambda: batch.solve(values[None], B[None]),
    }[name]
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now the other thread runs only if a call lets it.
    try:
        go.set()
        assert any(work() is ran or ran for _ in range(100_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_take_turns_at_one_solver():
    """Each answer belongs wholly to one matrix, though the pattern and the values keep changing."""
    lu, matrices = splu(A), [A, 2 * A.tocsr(), 4 * A.tocsc()]

    def work(matrix):
        for _ in range(60):
            lu.refactor(matrix)
            x = lu.solve(B)
            assert min(np.abs(scale * x - X).max() for scale in (1, 2, 4)) < 1e-8 * np.abs(X).max()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, matrices))


def test_threads_take_turns_at_one_batch():
    batch = BatchSolver(A)

    def work(scale):
        values, b = np.tile(scale * A.data, (8, 1)), np.tile(B, (8, 1))
        for _ in range(50):
            assert np.abs(scale * batch.solve(values, b)[0] - X).max() < 1e-8 * np.abs(X).max()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, [1, 2, 3]))
