// Writes what does not change from frame to frame.
#include <nlohmann/json.hpp>

#include "multibody/algebra.hpp"
#include "scene/recording/drawn.hpp"
#include "scene/recording/frame.hpp"
#include "scene/recording/surfaces.hpp"

namespace turnbuckle::detail {
namespace {

using Json = nlohmann::json;

/// Shared between the meshes, so that a page stays small.
constexpr double most_triangles = 60'000;

constexpr std::array joint_types{"revolute", "spherical",   "prismatic", "universal",
                                 "fixed",    "cylindrical", "planar",    "screw",
                                 "distance", "rolling_disc"};
static_assert(joint_types.size() == static_cast<std::size_t>(JointType::rolling_disc) + 1);

class Describer {
 public:
  explicit Describer(const Mechanism& mechanism) : mechanism_(mechanism) {
    double triangles = 1;
    const auto count = [&](const std::vector<Shape>& shapes) {
      for (const Shape& shape : shapes) triangles += count_triangles(shape.geometry);
    };
    count(mechanism.ground_shapes);
    for (const Body& body : mechanism.bodies) count(body.shapes);
    share_ = most_triangles / triangles;
  }

  Json shapes(const std::vector<Shape>& shapes) const {
    Json list = Json::array();
    for (const Shape& shape : shapes) {
      Json one = std::visit([&](const auto& own) { return geometry(own, shape.geometry); },
                            shape.geometry);
      const Eigen::Vector4d turn =
          Eigen::Vector4d::Map(shape.orientation.data()).stableNormalized();
      one["position"] = shape.position;
      one["orientation"] = {turn[0], turn[1], turn[2], turn[3]};
      list.push_back(std::move(one));
    }
    return list;
  }

  Vector3 turned(Index body, const Vec3& direction) const {
    return plain(body == ground
                     ? direction
                     : rotation(mechanism_.bodies[body].orientation).transpose() * direction);
  }
  Vector3 local(Index body, const Vector3& point) const {
    return body == ground ? point
                          : turned(body, vec(point) - vec(mechanism_.bodies[body].position));
  }
  Json link(const std::string& name, const char* type, const std::array<Index, 2>& bodies,
            const std::array<Vector3, 2>& points) const {
    return {{"name", name},
            {"type", type},
            {"bodies", bodies},
            {"points", {local(bodies[0], points[0]), local(bodies[1], points[1])}}};
  }

 private:
  template <class Kind>
  Json geometry(const Kind& own, const Geometry& any) const {
    if constexpr (std::is_same_v<Kind, shape::Plane>) {
      return {{"type", "plane"}, {"point", own.point}, {"normal", plain(unit(own.normal))}};
    } else if constexpr (std::is_same_v<Kind, shape::Sphere>) {
      return {{"type", "sphere"}, {"radius", own.radius}};
    } else if constexpr (std::is_same_v<Kind, shape::Box>) {
      return {{"type", "box"}, {"size", own.size}};
    } else if constexpr (requires { own.length; }) {
      const char* type = std::is_same_v<Kind, shape::Capsule> ? "capsule" : "cylinder";
      return {{"type", type}, {"radius", own.radius}, {"length", own.length}};
    } else {
      const TriangleMesh mesh =
          coarsened(surface_of(any), std::max(share_ * count_triangles(any), 100.0));
      Json one{{"type", "mesh"}, {"smooth", std::is_same_v<Kind, shape::HeightField>}};
      Json& vertices = one["vertices"] = Json::array();
      // A micrometre is as good to look at, and half as long.
      for (const Vector3& vertex : mesh.vertices) {
        for (const double x : vertex) vertices.push_back(std::round(x * 1e6) / 1e6);
      }
      Json& triangles = one["triangles"] = Json::array();
      for (const auto& triangle : mesh.triangles) {
        for (const Index corner : triangle) triangles.push_back(corner);
      }
      return one;
    }
  }

  const Mechanism& mechanism_;
  double share_;
};

Json outline(const Heading& heading, const Vector3& gravity, const Vector3& origin) {
  Json all{{"title", heading.title},
           {"gravity", gravity},
           {"origin", origin},
           {"columns", heading.columns}};
  for (const char* list : {"bodies", "ground", "joints", "links", "marks", "meshes"})
    all[list] = Json::array();
  return all;
}

Json mesh_json(const Surface& surface) {
  Json corners = Json::array();
  for (const auto& triangle : surface.triangles) {
    for (const Index corner : triangle) corners.push_back(corner);
  }
  return {{"name", surface.name},
          {"vertices", surface.vertices},
          {"triangles", std::move(corners)},
          {"radii", surface.radii},
          {"field", surface.field}};
}

std::string text_of(const Json& all) {
  return all.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string describe(const Heading& heading, const Scene& scene, const Vector3& origin,
                     const std::vector<Surface>& surfaces) {
  const Mechanism& mechanism = scene.mechanism;
  const Describer describer(mechanism);
  Json all = outline(heading, mechanism.gravity, origin);
  all["ground"] = describer.shapes(mechanism.ground_shapes);
  for (const Body& body : mechanism.bodies)
    all["bodies"].push_back({{"name", body.name}, {"shapes", describer.shapes(body.shapes)}});
  for (const Tool& tool : scene.tools) {
    const std::vector<Shape> shapes{shape_of(tool.kind)};
    all["bodies"].push_back(
        {{"name", tool.name.empty() ? "tool" : tool.name}, {"shapes", describer.shapes(shapes)}});
    if (std::holds_alternative<tool::Tweezers>(tool.kind))
      all["bodies"].push_back(all["bodies"].back());
  }
  for (const Surface& surface : surfaces) all["meshes"].push_back(mesh_json(surface));
  for (const Joint& joint : mechanism.joints) {
    Json one =
        describer.link(joint.name, joint_types[static_cast<std::size_t>(joint.type)], joint.bodies,
                       {joint.point, joint.second_point.value_or(joint.point)});
    one["axis"] = describer.turned(joint.bodies[0], unit(joint.axis));
    if (joint.type == JointType::rolling_disc) {
      one["radius"] = joint.radius;
      one["disc_axis"] = describer.turned(joint.bodies[1], unit(joint.axis));
      one["normal"] = describer.turned(joint.bodies[0], unit(joint.second_axis));
    }
    all["joints"].push_back(std::move(one));
  }
  for (const Force& force : mechanism.forces) {
    if (const auto* own = std::get_if<Spring>(&force))
      all["links"].push_back(describer.link(own->name, "spring", own->bodies, own->points));
    if (const auto* own = std::get_if<Cylinder>(&force))
      all["links"].push_back(describer.link(own->name, "cylinder", own->bodies, own->points));
  }
  for (const Probe& probe : scene.probes) {
    if (probe.type != ProbeType::position || probe.deformable) continue;
    all["marks"].push_back({{"name", probe.name},
                            {"body", probe.body},
                            {"point", describer.local(probe.body, probe.point)}});
  }
  return text_of(all);
}

std::string describe(const Heading& heading, const BallSettings& settings, const Vector3& origin) {
  Json all = outline(heading, settings.gravity, origin);
  const bool are_alike =
      std::ranges::adjacent_find(settings.radii, std::not_equal_to()) == settings.radii.end();
  all["box"] = {
      {"low", settings.low}, {"high", settings.high}, {"dimensions", settings.dimensions}};
  all["meshes"].push_back(mesh_json(
      {"balls",
       settings.positions.size(),
       {},
       are_alike && !settings.radii.empty() ? std::vector{settings.radii[0]} : settings.radii}));
  return text_of(all);
}

}  // namespace turnbuckle::detail
