#pragma once

#include "turnbuckle/scene/snapshot.hpp"

// Makes the meshes of a snapshot. Those that only move a mesh do not allocate once it is warm.
namespace turnbuckle::detail {

/// Moves a mesh, and finds the normals of any triangles.
void set_positions(DisplayMesh& mesh, std::span<const Vector3> positions);
/// Gives it the outer faces of a solid or a sheet, or else beads.
void set_elements(DisplayMesh& mesh, const Mesh& elements, double bead_radius);

/// Shapes with flat faces, in their owner's frame. Planes reach well beyond the points.
DisplayMesh display_of(std::span<const Shape> shapes, std::span<const Vector3> points = {});

/// A tool's surface in the world. Tweezers have both jaws.
class ToolDisplay {
 public:
  explicit ToolDisplay(const ToolKind& kind);
  void show(const ToolState& state, DisplayMesh& mesh);

 private:
  ToolKind kind_;
  std::size_t jaws_;
  TriangleMesh jaw_;
  std::vector<Vector3> placed_;
};

}  // namespace turnbuckle::detail
