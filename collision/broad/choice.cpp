#include "collision/broad/finders.hpp"

namespace turnbuckle::detail {

std::unique_ptr<PairFinder> make_pair_finder(BroadPhase kind, const std::vector<bool>& is_fixed,
                                             std::size_t most_pairs, const DeviceChoice& choice) {
  if (kind == BroadPhase::grid) return make_grid_finder(is_fixed, most_pairs, choice);
  if (kind == BroadPhase::brute_force) return make_brute_force(is_fixed, most_pairs, choice);
  return make_sweep_and_prune(is_fixed, most_pairs, choice);
}

}  // namespace turnbuckle::detail
