#include "scene/recording/picture.hpp"

#include "multibody/algebra.hpp"
#include "scene/recording/drawn.hpp"

namespace turnbuckle::detail {

Index Picture::add_point(const Vector3& point, Index owner) {
  locals_.push_back(point);
  owners.push_back(owner);
  radii.push_back(0);
  return static_cast<Index>(locals_.size()) - 1;
}

void Picture::add_cell(std::initializer_list<Index> cell) {
  corners.insert(corners.end(), cell);
  ends.push_back(static_cast<Index>(corners.size()));
  types.push_back(
      static_cast<std::uint8_t>(2 * cell.size() - 1));  // A vertex, a line or a triangle.
}

void Picture::add_mesh(const Recording::Mesh& mesh, Index owner) {
  const auto first = static_cast<Index>(locals_.size());
  has_radii = has_radii || !mesh.radii.empty();
  for (std::size_t k = 0; k < mesh.vertices; ++k) {
    const Index point = add_point({}, owner);
    if (!mesh.radii.empty()) radii.back() = static_cast<float>(mesh.radii[k % mesh.radii.size()]);
    if (mesh.triangles.empty()) add_cell({point});
  }
  for (const auto [a, b, c] : mesh.triangles) add_cell({first + a, first + b, first + c});
}

void Picture::add_shape(const Shape& shape, Index owner) {
  // A plane is drawn where it is near the bodies at any time.
  Eigen::AlignedBox3d range(vec(recording_.origin));
  if (std::holds_alternative<shape::Plane>(shape.geometry)) {
    recording_.read([&](const RecordedFrame& frame) {
      for (const auto& pose : frame.poses) range.extend(Vec3::Map(pose.data()));
    });
  }
  const TriangleMesh mesh =
      placed_surface(shape, plain(range.center()), 0.7 * range.diagonal().norm() + 0.5);
  const auto first = static_cast<Index>(locals_.size());
  for (const Vector3& vertex : mesh.vertices) add_point(vertex, owner);
  for (const auto [a, b, c] : mesh.triangles) add_cell({first + a, first + b, first + c});
}

Picture::Picture(const Recording& recording) : recording_(recording) {
  const auto count = static_cast<Index>(recording.bodies.size());
  for (Index body = 0; body < count; ++body) add_cell({add_point({}, body)});
  for (Index k = 0; k < std::ssize(recording.meshes); ++k) add_mesh(recording.meshes[k], -2 - k);
  for (Index body = 0; body < count; ++body) {
    const Recording::Body& own = recording.bodies[body];
    for (const Shape& shape : own.shapes) add_shape(shape, body);
    if (!own.shapes.empty()) continue;
    for (const Vector3& joint : own.joints) add_cell({body, add_point(joint, body)});
  }
  for (const Shape& shape : recording.ground) add_shape(shape, ground);
  points = locals_;
  field.resize(points.size());
}

void Picture::show(const RecordedFrame& frame) {
  Mat3 axes;
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (owners[k] < 0) continue;
    const std::array<double, 7>& pose = frame.poses[owners[k]];
    if (k == 0 || owners[k] != owners[k - 1]) axes = rotation({pose[3], pose[4], pose[5], pose[6]});
    points[k] = plain(Vec3::Map(pose.data()) + axes * vec(locals_[k]));
  }
  std::size_t first = frame.poses.size();
  const float* values = frame.meshes.data();
  for (const Recording::Mesh& mesh : recording_.meshes) {
    for (std::size_t k = 0; k < mesh.vertices; ++k) {
      points[first + k] =
          plain(vec(recording_.origin) + Eigen::Vector3f::Map(values + 3 * k).cast<double>());
      if (!mesh.field.empty()) field[first + k] = values[3 * mesh.vertices + k];
    }
    first += mesh.vertices;
    values += mesh.floats();
  }
}

}  // namespace turnbuckle::detail
