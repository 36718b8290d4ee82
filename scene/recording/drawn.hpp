#pragma once

#include "turnbuckle/scene/deformable.hpp"

// How parts look, in a recording and in a snapshot alike.
namespace turnbuckle::detail {

/// In its owner's frame. A plane is a square that reaches this far from its point nearest `centre`.
TriangleMesh placed_surface(const Shape& shape, const Vector3& centre = {}, double reach = 1);

/// For tweezers, one jaw.
Shape shape_of(const ToolKind& kind);
/// How far each jaw of tweezers is from the middle, along x. Other tools have 0.
double jaw_offset(const ToolKind& kind, double opening);

/// Ropes and grains are drawn as beads.
double bead_radius(const Deformable& deformable, const Mesh& mesh);

}  // namespace turnbuckle::detail
