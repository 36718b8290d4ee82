#pragma once

#include <array>

namespace turnbuckle {

using Vector3 = std::array<double, 3>;
/// w, x, y, z
using Quaternion = std::array<double, 4>;

/// Where a frame is, in world coordinates. A body's has its origin at the mass centre.
struct Pose {
  Vector3 position{};
  std::array<Vector3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< Its x, y and z.
};

/// In world axes, with the torque about the point that its use names. For a tool, its position.
struct Wrench {
  Vector3 force{};
  Vector3 torque{};
};

}  // namespace turnbuckle
