#pragma once

#include "scene/recording/recording.hpp"

namespace turnbuckle::detail {

/// A recorded scene as one grid of VTK's cells. Its points are the mass centres, the meshes'
/// vertices, and then the shapes and sticks.
class Picture {
 public:
  explicit Picture(const Recording& recording);

  /// Moves the points.
  void show(const RecordedFrame& frame);

  std::vector<Vector3> points;
  std::vector<Index> owners;  // A body, -1 for the ground, or -2 less a mesh's number.
  std::vector<float> radii;
  bool has_radii = false;
  std::vector<float> field;

  std::vector<Index> corners;
  std::vector<Index> ends;  // Of each cell's corners.
  std::vector<std::uint8_t> types;

 private:
  Index add_point(const Vector3& point, Index owner);
  void add_cell(std::initializer_list<Index> cell);
  void add_mesh(const Recording::Mesh& mesh, Index owner);
  void add_shape(const Shape& shape, Index owner);

  const Recording& recording_;
  std::vector<Vector3> locals_;
};

}  // namespace turnbuckle::detail
