#pragma once

namespace turnbuckle {

/// How the bounding boxes that overlap are found. All find the same pairs. Later releases may add
/// values.
enum class BroadPhase {
  sweep_and_prune,  ///< For mixed sizes, and up to some thousands.
  grid,             ///< For many of about one size.
  brute_force,      ///< Tries every pair, for checking.
};

}  // namespace turnbuckle
