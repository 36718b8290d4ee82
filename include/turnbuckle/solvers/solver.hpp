#pragma once

#include <memory>
#include <span>

#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/formats/coo_matrix.hpp"
#include "turnbuckle/solvers/results.hpp"

namespace turnbuckle {

/// Solves A x = b again and again for one pattern: analyse once, then factor and solve.
///
/// Misuse throws Error; a numerical outcome is a status. After the analysis nothing here allocates,
/// except a factorisation that reports `analysed` or `repivoted`, or a mixed solve that must pivot.
/// No matrix is kept after a call. Results repeat bit for bit on one instruction set. A solver
/// serves one thread at a time; a copy shares the plan, has its own numbers, and may go to another
/// thread. T is float or double.
template <class T>
class TURNBUCKLE_API Solver {
 public:
  explicit Solver(const SolverOptions& options = {});
  Solver(const Solver& other);
  /// A solver that was moved from has its options and no pattern.
  Solver(Solver&& other) noexcept;
  Solver& operator=(const Solver& other);
  Solver& operator=(Solver&& other) noexcept;
  ~Solver();

  /// Plans for the pattern of a square matrix, without reading its values.
  void analyse(const MatrixView<T>& matrix);
  Analysis analysis() const;

  /// Assembles and factors, after analysing if the pattern is not the one last analysed.
  FactorResult factor(const MatrixView<T>& matrix);
  /// For an analysed matrix of one range: new values in the same order, taken unscaled. This saves
  /// the comparison of borrowed index arrays.
  FactorResult refactor(std::span<const T> values);
  /// As factor(), but pivots afresh if it must, whatever SolverOptions::fresh_pivoting says.
  FactorResult repivot(const MatrixView<T>& matrix);

  /// `b` holds one or more right-hand sides, one after another, and may be the same array as `x`.
  /// If the last factorisation failed, returns its status and leaves `x` alone; after `unstable`
  /// it also writes `x`, as a start for refine(). After `no_convergence`, `x` is the last iterate.
  Status solve(std::span<const T> b, std::span<T> x, Transpose transpose = Transpose::no);
  SolveReport last_solve() const;

  /// factor(), then solve(), with the status of whichever failed. On a GPU it is one round trip.
  FactorResult factor_and_solve(const MatrixView<T>& matrix, std::span<const T> b, std::span<T> x);

  // For Device::cuda, with arrays that are on the GPU already. `values` is as for refactor().

  FactorResult refactor(GpuSpan<const T> values);
  Status solve(GpuSpan<const T> b, GpuSpan<T> x, Transpose transpose = Transpose::no);
  FactorResult factor_and_solve(GpuSpan<const T> values, GpuSpan<const T> b, GpuSpan<T> x);

  // These take a matrix of the analysed pattern, and compute residuals in double.

  /// Improves `x` until its backward error stops falling. The factor may be of older values.
  RefineResult refine(const MatrixView<T>& matrix, std::span<const T> b, std::span<T> x,
                      Transpose transpose = Transpose::no);
  /// |b - A x| / (|A| |x| + |b|) in the infinity norm, the largest over the right-hand sides.
  double backward_error(const MatrixView<T>& matrix, std::span<const T> b, std::span<const T> x,
                        Transpose transpose = Transpose::no);
  /// For the matrix last factored, at the cost of about five solves. 0 if that failed.
  ConditionEstimate estimate_condition(const MatrixView<T>& matrix);

 private:
  class TURNBUCKLE_HIDDEN Session;
  Session& session(const char* caller) const;
  bool analyse_if_new(const MatrixView<T>& matrix);
  FactorResult factor(const MatrixView<T>& matrix, bool may_pivot);

  SolverOptions options_;
  std::unique_ptr<Session> session_;
};

}  // namespace turnbuckle
