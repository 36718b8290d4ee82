#pragma once

#include <array>
#include <string>
#include <vector>

#include "turnbuckle/collision/shape.hpp"

namespace turnbuckle {

/// Stands for the fixed world wherever a body's index is wanted.
inline constexpr Index ground = -1;

struct Body {
  std::string name{};
  double mass = 0;
  Vector3 position{};  ///< Of the mass centre.
  /// Tensor entries xx, yy, zz, xy, xz, yz about the mass centre, in body axes. May be singular.
  std::array<double, 6> inertia{};
  Quaternion orientation{1, 0, 0, 0};  ///< Of the body axes.
  Vector3 velocity{};
  Vector3 angular_velocity{};
  std::vector<Shape> shapes{};  ///< In body axes, from the mass centre.
};

struct Twist {
  Vector3 velocity{};  ///< Of the mass centre.
  Vector3 angular_velocity{};
};

}  // namespace turnbuckle
