#pragma once

#include <optional>

#include "solvers/ordering/fill.hpp"
#include "solvers/sparse/tiling.hpp"

namespace turnbuckle::detail {

/// The sparse back end's order and its method, tiles or supernodes, before either is planned.
struct SparseStrategy {
  BlockPattern blocks{};
  Fill fill{};                         // Not counted for a GPU.
  std::optional<SparseOrder> tiles{};  // Empty for supernodes.

  /// A rough time for clearing, factoring and one solve, and the factor's size.
  double nanoseconds() const;
  double values() const;
};

/// Takes whichever is estimated to be faster. A GPU always gets tiles.
SparseStrategy choose_sparse_strategy(const Problem& problem);

}  // namespace turnbuckle::detail
