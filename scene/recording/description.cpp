// Writes what does not change from frame to frame.
#include "multibody/algebra.hpp"
#include "scene/joint_names.hpp"
#include "scene/recording/drawn.hpp"
#include "scene/recording/frame.hpp"
#include "scene/recording/json_text.hpp"
#include "scene/recording/surfaces.hpp"

namespace turnbuckle::detail {
namespace {

using json::List;
using json::Object;

/// Shared between the meshes, so that a page stays small.
constexpr double most_triangles = 60'000;

List corners_of(const std::vector<std::array<Index, 3>>& triangles) {
  List corners;
  for (const auto& [a, b, c] : triangles) corners.add(a).add(b).add(c);
  return corners;
}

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

  List shapes(const std::vector<Shape>& shapes) const {
    List list;
    for (const Shape& shape : shapes) {
      Object one = std::visit([&](const auto& own) { return geometry(own, shape.geometry); },
                              shape.geometry);
      Quaternion turn = shape.orientation;
      Eigen::Vector4d::Map(turn.data()).stableNormalize();
      list.add(one.add("position", shape.position).add("orientation", turn));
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
  Object link(const std::string& name, std::string_view type, const std::array<Index, 2>& bodies,
              const std::array<Vector3, 2>& points) const {
    const std::array ends{local(bodies[0], points[0]), local(bodies[1], points[1])};
    return Object()
        .add("name", name)
        .add("type", std::string(type))
        .add("bodies", bodies)
        .add("points", ends);
  }

 private:
  template <class Kind>
  Object geometry(const Kind& own, const Geometry& any) const {
    Object one;
    if constexpr (std::is_same_v<Kind, shape::Plane>) {
      one.add("type", "plane").add("point", own.point).add("normal", plain(unit(own.normal)));
    } else if constexpr (std::is_same_v<Kind, shape::Sphere>) {
      one.add("type", "sphere").add("radius", own.radius);
    } else if constexpr (std::is_same_v<Kind, shape::Box>) {
      one.add("type", "box").add("size", own.size);
    } else if constexpr (requires { own.length; }) {
      const char* type = std::is_same_v<Kind, shape::Capsule> ? "capsule" : "cylinder";
      one.add("type", type).add("radius", own.radius).add("length", own.length);
    } else {
      const TriangleMesh mesh =
          coarsened(surface_of(any), std::max(share_ * count_triangles(any), 100.0));
      List vertices;
      // A micrometre is as good to look at, and half as long.
      for (const Vector3& vertex : mesh.vertices) {
        for (const double x : vertex) vertices.add(std::round(x * 1e6) / 1e6);
      }
      one.add("type", "mesh").add("smooth", std::is_same_v<Kind, shape::HeightField>);
      one.add("vertices", vertices).add("triangles", corners_of(mesh.triangles));
    }
    return one;
  }

  const Mechanism& mechanism_;
  double share_;
};

struct Parts {
  List bodies, ground, joints, links, marks, meshes;
};

Object outline(const Heading& heading, const Vector3& gravity, const Vector3& origin,
               const Parts& parts) {
  Object all;
  all.add("title", heading.title).add("gravity", gravity).add("origin", origin);
  all.add("columns", heading.columns).add("bodies", parts.bodies).add("ground", parts.ground);
  all.add("joints", parts.joints).add("links", parts.links).add("marks", parts.marks);
  return all.add("meshes", parts.meshes);
}

Object mesh_json(const Surface& surface) {
  Object mesh;
  mesh.add("name", surface.name).add("vertices", surface.vertices).add("field", surface.field);
  return mesh.add("triangles", corners_of(surface.triangles)).add("radii", surface.radii);
}

}  // namespace

std::string describe(const Heading& heading, const Scene& scene, const Vector3& origin,
                     const std::vector<Surface>& surfaces) {
  const Mechanism& mechanism = scene.mechanism;
  const Describer describer(mechanism);
  Parts parts;
  const auto add_body = [&](const std::string& name, const std::vector<Shape>& shapes) {
    parts.bodies.add(Object().add("name", name).add("shapes", describer.shapes(shapes)));
  };
  parts.ground = describer.shapes(mechanism.ground_shapes);
  for (const Body& body : mechanism.bodies) add_body(body.name, body.shapes);
  for (const Tool& tool : scene.tools) {
    for (int jaws = std::holds_alternative<tool::Tweezers>(tool.kind) ? 2 : 1; jaws > 0; --jaws)
      add_body(tool.name.empty() ? "tool" : tool.name, {shape_of(tool.kind)});
  }
  for (const Surface& surface : surfaces) parts.meshes.add(mesh_json(surface));
  for (const Joint& joint : mechanism.joints) {
    Object one =
        describer.link(joint.name, joint_types[static_cast<std::size_t>(joint.type)], joint.bodies,
                       {joint.point, joint.second_point.value_or(joint.point)});
    one.add("axis", describer.turned(joint.bodies[0], unit(joint.axis)));
    if (joint.type == JointType::rolling_disc) {
      one.add("radius", joint.radius);
      one.add("disc_axis", describer.turned(joint.bodies[1], unit(joint.axis)));
      one.add("normal", describer.turned(joint.bodies[0], unit(joint.second_axis)));
    }
    parts.joints.add(one);
  }
  for (const Force& force : mechanism.forces) {
    if (const auto* own = std::get_if<Spring>(&force))
      parts.links.add(describer.link(own->name, "spring", own->bodies, own->points));
    if (const auto* own = std::get_if<Cylinder>(&force))
      parts.links.add(describer.link(own->name, "cylinder", own->bodies, own->points));
  }
  for (const Probe& probe : scene.probes) {
    if (probe.type != ProbeType::position || probe.deformable) continue;
    const Vector3 point = describer.local(probe.body, probe.point);
    parts.marks.add(Object().add("name", probe.name).add("body", probe.body).add("point", point));
  }
  return outline(heading, mechanism.gravity, origin, parts).text();
}

std::string describe(const Heading& heading, const BallSettings& settings, const Vector3& origin) {
  const bool are_alike =
      std::ranges::adjacent_find(settings.radii, std::not_equal_to()) == settings.radii.end();
  Parts parts;
  parts.meshes.add(mesh_json(
      {"balls",
       settings.positions.size(),
       {},
       are_alike && !settings.radii.empty() ? std::vector{settings.radii[0]} : settings.radii}));
  Object box;
  box.add("low", settings.low).add("high", settings.high).add("dimensions", settings.dimensions);
  return outline(heading, settings.gravity, origin, parts).add("box", box).text();
}

}  // namespace turnbuckle::detail
