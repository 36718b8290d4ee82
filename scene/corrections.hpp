#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

namespace turnbuckle::detail {

/// Warnings for a start that is not the drawing's. The shift is in m, and the correction in m/s.
inline std::vector<std::string> corrections(double assembly_shift, double velocity_correction) {
  std::vector<std::string> all;
  if (assembly_shift > 1e-6) {
    all.push_back(fmt::format(
        "the drawing broke its joints or drivers, so parts were moved by up to {:.3g} m.",
        assembly_shift));
  }
  if (velocity_correction > 1e-6) {
    all.push_back(fmt::format(
        "the velocities at time 0 broke the joints, and were corrected by up to {:.3g} m/s.",
        velocity_correction));
  }
  return all;
}

}  // namespace turnbuckle::detail
