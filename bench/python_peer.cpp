// The C++ side of python_resolve.py, which loads it into the process that it times Python in.
#include <chrono>

#include "turnbuckle/solvers/solver.hpp"

using namespace turnbuckle;

/// Seconds for each factorisation and solve of a CSC matrix, or -1 if one failed. The solver stays
/// from one call to the next.
extern "C" double time_resolves(Index size, const Index* starts, const Index* rows,
                                const double* values, const double* b, double* x, int calls,
                                bool compares_pattern) {
  static Solver<double> solver;
  const std::size_t n = size;
  const std::span numbers(values, starts[size]);
  const MatrixView<double> matrix(
      size, size,
      {Layout::csc, std::span(rows, numbers.size()), std::span(starts, n + 1), numbers});
  if (!solver.factor_and_solve(matrix, {b, n}, {x, n})) return -1;
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) {
    const FactorResult result = compares_pattern ? solver.factor(matrix) : solver.refactor(numbers);
    if (!result || solver.solve({b, n}, {x, n}) != Status::ok) return -1;
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}
