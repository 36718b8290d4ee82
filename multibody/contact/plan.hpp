#pragma once

#include <vector>

#include "turnbuckle/multibody/mechanism.hpp"

namespace turnbuckle::detail {

/// The shapes that can collide, numbered as Contact::shapes is. It is empty if none can.
struct ContactPlan {
  std::vector<Collider> colliders;
  std::vector<Index> bodies;  // The mechanism's, for each collider.
  std::vector<std::array<Index, 2>> excluded;
  Index capacity = 0;  // Of points.

  bool is_empty() const { return colliders.empty(); }
};

/// A body's shape as one of the ground's.
Shape in_world(Shape shape, const Body& body);

/// Throws Error for shapes or settings that make no sense.
ContactPlan plan_contact(const Mechanism& mechanism);

}  // namespace turnbuckle::detail
