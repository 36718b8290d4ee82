#pragma once

#include <variant>

#include "turnbuckle/collision/shape.hpp"

// Tools work on every kind of deformable body. Set the members of these by name. Later releases may
// add members at the end, and kinds of tool.
namespace turnbuckle {

/// The ends of a straight cutting edge.
using Blade = std::array<Vector3, 2>;

namespace tool {

using shape::Capsule;

struct Ellipsoid {
  Vector3 radii{};
};

/// Two capsules along z, which part along x. While open they only probe. As the opening falls below
/// a half they take hold of the vertices that were between them, and as it rises they let go.
struct Tweezers {
  double radius = 0;
  double length = 0;
  double gap = 0;  ///< Between the jaws when they are wide open.
};

/// Cuts whatever it passes through, and feels nothing.
struct Knife {
  Blade ends{};  ///< In the tool's frame.
};

}  // namespace tool

using ToolKind = std::variant<tool::Capsule, tool::Ellipsoid, tool::Tweezers, tool::Knife>;

struct ToolState {
  Vector3 position{};
  Quaternion orientation{1, 0, 0, 0};
  double opening = 1;  ///< Of tweezers, from 0 to 1.
};

struct PlacedTool {
  ToolKind kind{};
  ToolState state{};      ///< At time 0.
  double friction = 0.3;  ///< The lesser of this and the body's holds.
};

}  // namespace turnbuckle
