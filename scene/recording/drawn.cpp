#include "scene/recording/drawn.hpp"

#include "multibody/algebra.hpp"
#include "scene/recording/surfaces.hpp"

namespace turnbuckle::detail {
namespace {

TriangleMesh patch_of(const shape::Plane& plane, Vec3 middle, double reach) {
  const Vec3 normal = unit(plane.normal);
  middle -= normal.dot(middle - vec(plane.point)) * normal;
  const Vec3 x = reach * normal.unitOrthogonal();
  const Vec3 y = normal.cross(x);
  return {
      {plain(middle - x - y), plain(middle + x - y), plain(middle + x + y), plain(middle - x + y)},
      {{0, 1, 2}, {0, 2, 3}}};
}

template <class Round>
Shape drawn(const Round& own) {
  return {shape::Capsule{own.radius, own.length}};
}

Shape drawn(const tool::Ellipsoid& own) {
  TriangleMesh mesh = surface_of(shape::Sphere{1});
  for (Vector3& vertex : mesh.vertices) vertex = plain(vec(vertex).cwiseProduct(vec(own.radii)));
  return {mesh};
}

Shape drawn(const tool::Knife& knife) {
  const Vec3 along = vec(knife.ends[1]) - vec(knife.ends[0]);
  const auto q = Eigen::Quaterniond::FromTwoVectors(Vec3::UnitZ(), along);
  return {shape::Capsule{along.norm() / 150, along.norm()},
          plain(vec(knife.ends[0]) + along / 2),
          {q.w(), q.x(), q.y(), q.z()}};
}

}  // namespace

TriangleMesh placed_surface(const Shape& shape, const Vector3& centre, double reach) {
  const Mat3 axes = rotation(shape.orientation);
  const auto* plane = std::get_if<shape::Plane>(&shape.geometry);
  TriangleMesh mesh =
      plane != nullptr
          ? patch_of(*plane, axes.transpose() * (vec(centre) - vec(shape.position)), reach)
          : surface_of(shape.geometry);
  for (Vector3& vertex : mesh.vertices) vertex = plain(vec(shape.position) + axes * vec(vertex));
  return mesh;
}

Shape shape_of(const ToolKind& kind) {
  return std::visit([](const auto& own) { return drawn(own); }, kind);
}

double jaw_offset(const ToolKind& kind, double opening) {
  const auto* tweezers = std::get_if<tool::Tweezers>(&kind);
  return tweezers != nullptr ? tweezers->radius + opening * tweezers->gap / 2 : 0;
}

double bead_radius(const Deformable& deformable, const Mesh& mesh) {
  const auto* pbd = std::get_if<PbdBody>(&deformable.body);
  const double link =
      mesh.lines.empty() ? 0 : survey(mesh).measure / static_cast<double>(mesh.lines.size());
  return std::max(pbd != nullptr ? pbd->radius.value_or(0) : 0, link / 2);
}

}  // namespace turnbuckle::detail
