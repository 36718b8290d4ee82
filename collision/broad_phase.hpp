#pragma once

#include <memory>
#include <span>
#include <vector>

#include "collision/broad/bounds.hpp"
#include "collision/device/choice.hpp"
#include "turnbuckle/collision/broad_phase.hpp"

namespace turnbuckle::detail {

/// Finds the pairs of boxes that overlap, without allocating.
class PairFinder {
 public:
  virtual ~PairFinder() = default;
  /// Pairs of two fixed boxes are left out. False if there are more than it has room for.
  virtual bool find(std::span<const Bounds> boxes) = 0;
  /// Sorted, each with its lower number first.
  virtual std::span<const BoxPair> pairs() const = 0;
};

/// For as many boxes as `is_fixed` has items.
std::unique_ptr<PairFinder> make_pair_finder(BroadPhase kind, const std::vector<bool>& is_fixed,
                                             std::size_t most_pairs, const DeviceChoice& choice);

}  // namespace turnbuckle::detail
