#include "collision/points/obstacles.hpp"

#include <numbers>

#include "collision/placed_shape.hpp"

namespace turnbuckle::detail::narrow {
namespace {

template <class Items>
Index count_of(const Items& items) {
  return static_cast<Index>(items.size());
}

}  // namespace

void Obstacles::add(const Shape& shape, Index body, double friction) {
  Obstacle own{};
  own.friction = friction;
  own.body = body;
  own.frame = frame_of(shape.position, shape.orientation);
  const Bounds bounds = PlacedShape(shape).bounds(0);
  own.box = {to_vec(bounds.low), to_vec(bounds.high)};
  own.rods.first = count_of(rods_);
  std::visit([&](const auto& geometry) { prepare(own, geometry); }, shape.geometry);
  obstacles_.push_back(own);
}

void Obstacles::add_ellipsoid(const Vec& radii, Index body, double friction) {
  const double least = std::min({radii.x, radii.y, radii.z});
  Obstacle own{Obstacle::Kind::ellipsoid, body, {}, {-radii, radii}, radii, least / 2};
  own.friction = friction;
  own.rods.first = count_of(rods_);
  add_rod(own, {}, {}, least);
  for (const Vec& axis : {Vec{radii.x, 0, 0}, Vec{0, radii.y, 0}, Vec{0, 0, radii.z}}) {
    // As sharp as the tip of that axis.
    const double half = length(axis), radius = least * least / half;
    if (half > least) add_rod(own, (radius / half - 1) * axis, (1 - radius / half) * axis, radius);
  }
  obstacles_.push_back(own);
}

void Obstacles::add_rod(Obstacle& own, const Vec& from, const Vec& to, double radius) {
  // A surface dips a twentieth of an edge into something as blunt as this.
  if (radius > 3 * coarsest_ || coarsest_ == 0) return;
  rods_.push_back({own.frame.to_world(from), own.frame.to_world(to), radius});
  ++own.rods.count;
}

void Obstacles::prepare(Obstacle& own, const shape::Plane& plane) {
  own.kind = Obstacle::Kind::plane;
  const Vec normal = unit(own.frame.turn(to_vec(plane.normal))), x = perpendicular(normal);
  own.frame = {own.frame.to_world(to_vec(plane.point)), x, cross(normal, x), normal};
}

void Obstacles::prepare(Obstacle& own, const shape::Sphere& sphere) {
  prepare(own, shape::Capsule{sphere.radius, 0});
}

void Obstacles::prepare(Obstacle& own, const shape::Capsule& capsule) {
  own.kind = Obstacle::Kind::capsule;
  own.size = {capsule.radius, 0, capsule.length / 2};
  own.thinness = capsule.radius / 2;
  add_rod(own, {0, 0, -own.size.z}, {0, 0, own.size.z}, capsule.radius);
}

void Obstacles::prepare(Obstacle& own, const shape::Box& box) {
  own.kind = Obstacle::Kind::box;
  own.size = 0.5 * to_vec(box.size);
  own.thinness = std::ranges::min(box.size) / 2;
  const double r = rounding(own);
  const auto [x, y, z] = own.size - Vec{r, r, r};
  for (const double a : {-1, 1}) {
    for (const double b : {-1, 1}) {
      add_rod(own, {-x, a * y, b * z}, {x, a * y, b * z}, r);
      add_rod(own, {a * x, -y, b * z}, {a * x, y, b * z}, r);
      add_rod(own, {a * x, b * y, -z}, {a * x, b * y, z}, r);
    }
  }
}

void Obstacles::prepare(Obstacle& own, const shape::Cylinder& cylinder) {
  own.kind = Obstacle::Kind::cylinder;
  own.size = {cylinder.radius, 0, cylinder.length / 2};
  own.thinness = std::min(cylinder.radius / 2, own.size.z);
  const double axis = own.size.z - cylinder.radius;
  if (axis > 0) add_rod(own, {0, 0, -axis}, {0, 0, axis}, cylinder.radius);
  constexpr int sides = 24;
  const double r = rounding(own);
  const auto rim = [&](int k, double end) {
    const double angle = 2 * std::numbers::pi * k / sides, out = cylinder.radius - r;
    return Vec{out * std::cos(angle), out * std::sin(angle), end * (own.size.z - r)};
  };
  for (int k = 0; k < sides; ++k) {
    for (const double end : {-1, 1}) add_rod(own, rim(k, end), rim(k + 1, end), r);
  }
}

void Obstacles::prepare(Obstacle& own, const shape::Hull& shape) {
  own.kind = Obstacle::Kind::hull;
  const Hull hull = make_hull(shape.points);
  Vec centre{};
  for (const Vec& vertex : hull.vertices)
    centre = centre + (1.0 / count_of(hull.vertices)) * vertex;
  own.parts = {count_of(planes_), count_of(hull.faces)};
  for (std::size_t k = 0; k < hull.faces.size(); ++k) {
    const Vec& normal = hull.normals[k];
    planes_.push_back({normal, dot(normal, hull.vertices[hull.corners[hull.faces[k].first]])});
    own.thinness = std::min(own.thinness, (planes_.back().offset - dot(normal, centre)) / 2);
  }
  // Shrinking towards the centre keeps the rods inside, but must not blunt a long, thin hull.
  const double reach = length(own.box.high - own.box.low) / 2;
  const double share = std::min(0.25 * finest_ / reach, 0.25);
  const auto inside = [&](int k) { return hull.vertices[k] - share * (hull.vertices[k] - centre); };
  for (const Edge& edge : hull.edges)
    add_rod(own, inside(edge.from), inside(edge.to), 2 * share * own.thinness);
}

void Obstacles::prepare(Obstacle& own, const shape::Mesh& mesh) {
  own.kind = Obstacle::Kind::mesh;
  std::vector<Vec> vertices;
  vertices.reserve(mesh.vertices.size());
  for (const Vector3& vertex : mesh.vertices)
    vertices.push_back(own.frame.to_world(to_vec(vertex)));
  std::vector<std::array<Index, 3>> triangles = mesh.triangles;
  std::erase_if(triangles, [&](const auto& t) {
    const auto at = [&](int k) { return to_vec(mesh.vertices[t[k]]); };
    return !has_normal(at(0), at(1), at(2));
  });
  const std::vector<TreeNode> nodes = make_box_tree(vertices, triangles);
  own.parts = {count_of(nodes_), count_of(nodes)};
  own.triangles = {count_of(facets_), count_of(triangles)};
  nodes_.insert(nodes_.end(), nodes.begin(), nodes.end());
  for (const auto& [a, b, c] : triangles)
    facets_.push_back({{vertices[a], vertices[b], vertices[c]}});
}

void Obstacles::prepare(Obstacle& own, const shape::HeightField& field) {
  own.kind = Obstacle::Kind::height_field;
  own.size = {field.spacing[0], field.spacing[1], 0};
  own.parts = {count_of(heights_), count_of(field.heights)};
  own.triangles.count = field.columns;
  heights_.insert(heights_.end(), field.heights.begin(), field.heights.end());
}

}  // namespace turnbuckle::detail::narrow
