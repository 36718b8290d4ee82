#pragma once

#include <memory>

#include "turnbuckle/collision/tool.hpp"
#include "turnbuckle/core/export.h"

namespace turnbuckle {

/// Set these by name. Later releases may add members at the end.
struct HapticOptions {
  double stiffness = 400;  ///< Of the spring between the device and the tool, in N/m.
  double damping = 3;      ///< Beside it, in N s/m.
  /// Of the tool. It must outweigh the masses that the tool touches at once, and is felt.
  double mass = 0.03;
  double max_force = 5;
  double max_torque = 0.1;
  /// The least time in which the force or the torque may go from 0 to its limit.
  double rise_time = 0.02;
};

/// Joins a haptic device's thread to a simulation's by a virtual coupling. Neither side ever waits
/// or allocates. The device feels a spring to where the tool last was, so the force stays smooth
/// and within its limit whatever the simulation does.
class TURNBUCKLE_API HapticChannel {
 public:
  /// The device and the tool both start at `start`.
  explicit HapticChannel(const ToolState& start, const HapticOptions& options = {});
  HapticChannel(HapticChannel&& other) noexcept;
  HapticChannel& operator=(HapticChannel&& other) noexcept;
  ~HapticChannel();

  /// For the device's thread, with the seconds since its last call. Returns what the hand should
  /// feel. A state that is not finite is passed over.
  Wrench exchange(const ToolState& device, double elapsed) noexcept;

  /// For the simulation's thread, with the tool's load in the last step. Returns where to move the
  /// tool in the next, whose length is `step`. Its orientation and opening are the device's.
  ToolState follow(const Wrench& load, double step) noexcept;

 private:
  struct TURNBUCKLE_HIDDEN Sides;
  std::unique_ptr<Sides> sides_;
};

}  // namespace turnbuckle
