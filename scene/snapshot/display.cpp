#include "scene/snapshot/display.hpp"

#include "multibody/algebra.hpp"
#include "scene/recording/drawn.hpp"

namespace turnbuckle::detail {
namespace {

std::array<float, 3> floats_of(const Vector3& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

}  // namespace

void set_positions(DisplayMesh& mesh, std::span<const Vector3> positions) {
  mesh.positions.resize(positions.size());
  std::ranges::transform(positions, mesh.positions.begin(), floats_of);
  if (mesh.triangles.empty()) return;
  mesh.normals.assign(positions.size(), {});
  // Each face counts by its area. Its edges come from the doubles, which keep their digits far out.
  for (const auto& corners : mesh.triangles) {
    const Vec3 first = vec(positions[corners[0]]);
    const Eigen::Vector3f area = (vec(positions[corners[1]]) - first)
                                     .cross(vec(positions[corners[2]]) - first)
                                     .cast<float>();
    for (const Index corner : corners) Eigen::Vector3f::Map(mesh.normals[corner].data()) += area;
  }
  for (std::array<float, 3>& normal : mesh.normals) {
    const Vec3 sum(normal[0], normal[1], normal[2]);
    const double length = sum.norm();
    normal = floats_of(std::isnormal(length) ? plain(sum / length) : Vector3{0, 0, 1});
  }
}

void set_elements(DisplayMesh& mesh, const Mesh& elements, double bead_radius) {
  if (elements.dimension() >= 2) {
    mesh.triangles = outer_surface(elements).triangles;
    return;
  }
  mesh.lines = elements.lines;
  mesh.radii.assign(elements.vertices.size(), static_cast<float>(bead_radius));
}

DisplayMesh display_of(std::span<const Shape> shapes, std::span<const Vector3> points) {
  Eigen::AlignedBox3d range(points.empty() ? Vec3::Zero().eval() : Vec3(vec(points[0])));
  for (const Vector3& point : points) range.extend(vec(point));
  DisplayMesh mesh;
  std::vector<Vector3> corners;
  for (const Shape& shape : shapes) {
    const TriangleMesh placed =
        placed_surface(shape, plain(range.center()), 10 * (range.diagonal().norm() + 1));
    for (const auto& triangle : placed.triangles) {
      const auto first = static_cast<Index>(corners.size());
      mesh.triangles.push_back({first, first + 1, first + 2});
      for (const Index corner : triangle) corners.push_back(placed.vertices[corner]);
    }
  }
  set_positions(mesh, corners);
  return mesh;
}

ToolDisplay::ToolDisplay(const ToolKind& kind)
    : kind_(kind),
      jaws_(std::holds_alternative<tool::Tweezers>(kind) ? 2 : 1),
      jaw_(placed_surface(shape_of(kind))) {}

void ToolDisplay::show(const ToolState& state, DisplayMesh& mesh) {
  const Mat3 axes = rotation(state.orientation);
  Vec3 aside = jaw_offset(kind_, state.opening) * Vec3::UnitX();
  placed_.clear();
  mesh.triangles.clear();
  for (std::size_t jaw = 0; jaw < jaws_; ++jaw, aside = -aside) {
    const auto first = static_cast<Index>(placed_.size());
    for (const Vector3& vertex : jaw_.vertices)
      placed_.push_back(plain(vec(state.position) + axes * (vec(vertex) + aside)));
    for (const auto [a, b, c] : jaw_.triangles)
      mesh.triangles.push_back({first + a, first + b, first + c});
  }
  set_positions(mesh, placed_);
}

}  // namespace turnbuckle::detail
