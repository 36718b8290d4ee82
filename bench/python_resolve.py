"""Refactor and solve from Python, beside SciPy's splu and beside the same calls in C++."""

import argparse
import ctypes
import itertools
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.io import mmread
from scipy.sparse.linalg import splu

import turnbuckle

from .mechanisms import table

ROOT = Path(__file__).resolve().parents[1]
CASE = "python-resolve-702"
ROUNDS = 1001
CALLS, SCIPY_CALLS = 15, 1  # Rounds are so short that few are interrupted on a busy machine.
RATIO_BAR, EXTRA_US_BAR = 10, 3

Numbers = NDArray[np.float64]
Side = Callable[[], float]  # Runs a round, checks the answer, and gives the seconds for each call.


class Problem:
    def __init__(self) -> None:
        self.matrix = mmread(ROOT / "examples/matrices/tangent702.mtx").tocsc()
        self.values = self.matrix.data[:]  # The same memory, but not known as the matrix's own.
        self.b = self.matrix @ np.random.default_rng(1).uniform(1, 2, self.matrix.shape[0])
        self.x = np.linalg.solve(self.matrix.toarray(), self.b)

    def check(self, whose: str, x: Numbers) -> None:
        if not np.allclose(x, self.x, rtol=1e-8, atol=0):
            sys.exit(f"{whose} answer differs from LAPACK's")

    def ours(self, compares_pattern: bool) -> Side:
        lu, b = turnbuckle.splu(self.matrix), self.b
        given = self.matrix if compares_pattern else self.values

        def side() -> float:
            lu.refactor(given)
            lu.solve(b)
            start = time.perf_counter()
            for _ in range(CALLS):
                lu.refactor(given)
                x = lu.solve(b)
            seconds = time.perf_counter() - start
            self.check("Our", x)
            return seconds / CALLS

        return side

    def native(self, library: ctypes.CDLL, compares_pattern: bool) -> Side:
        library.time_resolves.restype = ctypes.c_double

        def side() -> float:
            x = np.zeros_like(self.b)
            arrays = self.matrix.indptr, self.matrix.indices, self.matrix.data, self.b, x
            pointers = (array.ctypes for array in arrays)
            seconds = library.time_resolves(len(x), *pointers, CALLS, compares_pattern)
            self.check("The C++", x)
            return float(seconds) if seconds > 0 else sys.exit("The C++ solver failed")

        return side

    def scipy(self, order: NDArray[np.intp] | None = None, **options: Any) -> Side:
        """With an order, the matrix and b are permuted beforehand, and x afterwards, for free."""
        matrix, b = self.matrix.copy(), self.b
        if order is not None:
            matrix, b = matrix[order][:, order].tocsc(), b[order]

        def side() -> float:
            splu(matrix, **options)
            start = time.perf_counter()
            for _ in range(SCIPY_CALLS):
                x = splu(matrix, **options).solve(b)
            seconds = time.perf_counter() - start
            self.check("SciPy's", x if order is None else x[np.argsort(order)])
            return seconds / SCIPY_CALLS

        return side

    def tuned_scipy(self) -> Iterator[tuple[str, Side]]:
        """Each ordering is found once and kept. The pivot threshold is ours."""
        options = {"SymmetricMode": True, "Equil": False}
        for name, panel in itertools.product(("NATURAL", "MMD_AT_PLUS_A", "COLAMD"), (1, 4, None)):
            order = np.argsort(splu(self.matrix, name, 0.01, options=options).perm_c)
            tuning = {"diag_pivot_thresh": 0.01, "relax": panel, "panel_size": panel}
            side = self.scipy(order, permc_spec="NATURAL", options=options, **tuning)
            yield f"{name} kept, panels of {panel or 'the default size'}", side


def race(*sides: Side, rounds: int = ROUNDS) -> list[float]:
    """The medians, in microseconds."""
    times = [[side() for side in sides] for _ in range(rounds)]
    return [1e6 * statistics.median(column) for column in zip(*times, strict=True)]


def measure(library: ctypes.CDLL) -> Iterator[table.Row]:
    problem = Problem()
    names, sides = zip(*problem.tuned_scipy(), strict=True)
    best = int(np.argmin(race(*sides, rounds=15)))
    ours, tuned, plain = race(problem.ours(False), sides[best], problem.scipy())
    yield table.Row(CASE, "SciPy splu, tuned", ours, tuned, RATIO_BAR, names[best])
    yield table.Row(CASE, "SciPy splu, defaults", ours, plain, RATIO_BAR, "")

    ours, native = race(problem.ours(False), problem.native(library, False))
    verdict = "met" if ours - native <= EXTRA_US_BAR else "MISSED"
    note = f"{ours - native:+.2f} us; the bar is {EXTRA_US_BAR} us: {verdict}"
    yield table.Row(CASE, "the C++ call", ours, native, None, note)
    ours, native = race(problem.ours(True), problem.native(library, True))
    note = f"{ours - native:+.2f} us; both compare the pattern"
    yield table.Row(CASE, "C++, given the whole matrix", ours, native, None, note)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.python_resolve", description=__doc__)
    parser.add_argument("--append", action="store_true", help="continue the table and the file")
    append = parser.parse_args().append
    library = ctypes.CDLL(str(ROOT / "build/release/lib/libturnbuckle_python_peer.so"))
    if not append:
        table.print_heading(turnbuckle.splu([[1]]).analysis().instruction_set)
    rows = list(measure(library))
    for row in rows:
        table.print_row(row)
    table.write_rows(ROOT / "build/bench/ratios.json", rows, append)


if __name__ == "__main__":
    main()
