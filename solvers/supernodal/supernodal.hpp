#pragma once

#include "solvers/factorisation.hpp"
#include "solvers/ordering/fill.hpp"
#include "solvers/sparse/tiling.hpp"

namespace turnbuckle::detail {

/// A rough time for clearing, factoring and one solve, on one thread.
double supernodal_nanoseconds(const Fill& fill, bool symmetric);

/// Plans for `fill`, an order of the graph's blocks. Throws Error if the factor would not fit.
template <class T>
std::unique_ptr<Factorisation<T>> make_supernodal(const Problem& problem,
                                                  const BlockPattern& blocks, const Fill& fill);

}  // namespace turnbuckle::detail
