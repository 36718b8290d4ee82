#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "turnbuckle/core/export.h"
#include "turnbuckle/core/status.hpp"
#include "turnbuckle/formats/band_matrix.hpp"
#include "turnbuckle/solvers/options.hpp"

// Later releases may add members at the end of these structs.
namespace turnbuckle {

/// What the analysis of a pattern found and chose.
struct Analysis {
  Backend backend = Backend::automatic;
  std::string reason;  ///< Why that back end, in words.
  InstructionSet instruction_set = InstructionSet::automatic;
  Index rows = 0;
  std::size_t triplets = 0;
  std::size_t entries = 0;        ///< Distinct positions in the whole matrix.
  Bandwidth bandwidth;            ///< In the caller's numbering.
  Bandwidth ordered_bandwidth;    ///< Banded only: in the numbering that it factors in.
  std::map<Index, Index> blocks;  ///< Sparse only: how many blocks of each size it found.
  std::size_t factor_values = 0;  ///< With fill and padding.
  std::size_t bytes = 0;          ///< Plan and workspace together.
  std::string device;             ///< "cpu", or the GPU's name.
  Index supernodes = 0;           ///< Sparse only: how many it factors by, or 0 if it uses tiles.
};

struct [[nodiscard]] FactorResult {
  Status status = Status::ok;
  Index row = -1;          ///< With `column`, the entry that is not finite or not symmetric.
  Index column = -1;       ///< The column that failed, 0-based, in the caller's numbering.
  bool analysed = false;   ///< The pattern was new, so this call analysed it, and allocated.
  bool repivoted = false;  ///< This call looked for a new pivot order, and allocated.

  explicit operator bool() const { return status == Status::ok; }
  /// The status in words, with its place counted from `base`, and a remedy.
  TURNBUCKLE_API std::string message(int base = 0) const;
};

/// What the last solve took, at most over its right-hand sides. All zero for a plain direct solve.
struct SolveReport {
  int iterations = 0;         ///< Of the iterative back end, or of mixed precision's refinement.
  double backward_error = 0;  ///< Where they ended, row by row, which bounds the usual one.
  /// Mixed precision gave up on float for these values, in factor() or in solve().
  bool refactored_in_double = false;
};

struct [[nodiscard]] RefineResult {
  Status status = Status::ok;  ///< `no_convergence` if the error stays above 256 epsilon.
  double backward_error = 0;   ///< The largest over the right-hand sides.
  int iterations = 0;

  explicit operator bool() const { return status == Status::ok; }
};

struct ConditionEstimate {
  /// Of 1 / (|B| |inverse B|) in the 1-norm, B being the matrix with its rows and its columns
  /// scaled to a largest entry of 1. It may be too high, seldom by more than ten times.
  double reciprocal = 1;
  /// The column that weighs most in the direction that the matrix nearly sends to zero.
  Index column = -1;
};

}  // namespace turnbuckle
