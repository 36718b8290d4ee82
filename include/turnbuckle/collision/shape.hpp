#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "turnbuckle/core/export.h"
#include "turnbuckle/core/geometry.hpp"
#include "turnbuckle/core/index.hpp"
#include "turnbuckle/formats/triangle_mesh.hpp"

// Set the members of these by name. Later releases may add members at the end, and kinds of shape.
namespace turnbuckle {
namespace shape {

/// All that lies behind a plane.
struct Plane {
  Vector3 point{};
  Vector3 normal{0, 0, 1};
};

struct Sphere {
  double radius = 0;
};

/// Along z. The length is between the centres of its caps.
struct Capsule {
  double radius = 0;
  double length = 0;
};

struct Box {
  Vector3 size{};  ///< The whole edges.
};

/// Along z.
struct Cylinder {
  double radius = 0;
  double length = 0;
};

/// The convex hull of the points.
struct Hull {
  std::vector<Vector3> points{};
};

/// A surface that must not move. Either winding serves.
using Mesh = TriangleMesh;

/// Ground that must not move, solid below. Height `row * columns + column` is the z at
/// x = column * spacing[0] and y = row * spacing[1].
struct HeightField {
  Index columns = 0;
  std::array<double, 2> spacing{1, 1};
  std::vector<double> heights{};
};

}  // namespace shape

using Geometry = std::variant<shape::Plane, shape::Sphere, shape::Capsule, shape::Box,
                              shape::Cylinder, shape::Hull, shape::Mesh, shape::HeightField>;

/// A geometry, placed in its body's frame.
struct Shape {
  Geometry geometry{};
  Vector3 position{};
  Quaternion orientation{1, 0, 0, 0};
  /// Two shapes collide if each one's `groups` shares a bit with the other's `collides_with`.
  std::uint32_t groups = 1;
  std::uint32_t collides_with = 0xFFFFFFFF;
  Index material = -1;  ///< Its meaning is the owner's. At -1 it has none.
};

/// Throws Error for a shape that makes no sense. The error's place is the member, as "radius".
TURNBUCKLE_API void check_shape(const Shape& shape, bool is_fixed);

struct MassProperties {
  double mass = 0;
  Vector3 centre{};
  std::array<double, 6> inertia{};  ///< Tensor entries xx, yy, zz, xy, xz, yz about the centre.
};

/// Of solid shapes, in their body's frame. Where they overlap, both count. Throws Error for a plane
/// or a height field.
TURNBUCKLE_API MassProperties mass_properties(std::span<const Shape> shapes, double density);

}  // namespace turnbuckle
