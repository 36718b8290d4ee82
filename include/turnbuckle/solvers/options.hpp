#pragma once

#include <cstddef>
#include <string_view>

#include "turnbuckle/core/device.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/core/instruction_set.hpp"

namespace turnbuckle {

/// Later releases may add values.
enum class Backend { automatic, dense, banded, sparse, iterative };

TURNBUCKLE_API std::string_view to_string(Backend backend);

/// What the caller knows of the values. It is checked: a matrix that is not of its kind gets a
/// status, never a wrong answer. Symmetry is checked on every factorisation unless the matrix is
/// given as one triangle, which is therefore faster.
enum class MatrixKind {
  general,
  positive_definite,  ///< Symmetric and positive definite.
  symmetric,          ///< Symmetric, perhaps indefinite.
};

enum class Precision {
  full,   ///< That of the solver's own type.
  mixed,  ///< For double: factors in float and refines in double, or else refactors in double.
};

/// For Backend::iterative. Set these by name.
struct IterativeOptions {
  /// The backward error to stop at, row by row. At 0, as small as rounding allows.
  double tolerance = 0;
  /// For each right-hand side.
  int max_iterations = 5000;
  /// The incomplete factor may have this many times the entries of A + A^T. From 1 to 1000.
  double fill = 4;
};

/// Set these by name. Later releases may add members at the end.
struct SolverOptions {
  Backend backend = Backend::automatic;
  MatrixKind kind = MatrixKind::general;

  /// The sparse back end keeps its pivot order while no multiplier, and no growth of the factor
  /// over the matrix, exceeds 1 / pivot_tolerance, allowing for the scaling of rows. From 1e-6
  /// to 1.
  double pivot_tolerance = 0.01;

  /// When false, an unsafe pivot order gives Status::needs_pivoting in place of the time and the
  /// allocation of a new one. Call Solver::repivot() when there is time.
  bool fresh_pivoting = true;

  /// The most threads, for supernodes, iterations, several right-hand sides or a batch. At 0,
  /// one for each core.
  int threads = 1;

  InstructionSet instruction_set = InstructionSet::automatic;

  /// The most bytes for the factor, and at most 8 GiB. A larger one is refused with an Error.
  std::size_t memory_limit = std::size_t{4} << 30;

  Precision precision = Precision::full;
  Device device = Device::cpu;
  /// A cudaStream_t that outlives the solver. Without one it makes its own, which follows the work
  /// on the default stream. Either way a call returns when its work is done.
  void* stream = nullptr;
  IterativeOptions iterative{};
  /// For a pattern that is factored only once or twice: the analysis tries no order that only many
  /// factorisations could pay for.
  bool quick_analysis = false;
};

}  // namespace turnbuckle
