#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "multibody/equations.hpp"
#include "multibody/inertia_tensor.hpp"
#include "multibody/item_checks.hpp"
#include "multibody/links/link.hpp"

namespace turnbuckle::detail {
namespace {

void check(const Item& item, const Body& body) {
  item.not_negative("mass", body.mass);
  item.finite("position", body.position);
  item.finite("inertia", body.inertia);
  item.quaternion("orientation", body.orientation);
  item.finite("velocity", body.velocity);
  item.finite("angular_velocity", body.angular_velocity);
  // The rounded tensor of a slanted rod has a moment just below zero.
  const Vec3 moments = principal_inertia(body).moments;
  if (moments[0] < -1e-3 * moments[2]) {
    item.fail("inertia", fmt::format("a principal moment is negative, {:.3g}", moments[0]),
              "Give the tensor's entries in the order xx, yy, zz, xy, xz, yz");
  }
}

void check_coordinates(const Item& item, const Joint& joint, const JointKind& kind) {
  for (std::size_t k = 0; k <= joint.further.size(); ++k) {
    const FurtherCoordinate own = settings_of(joint, k);
    const std::string at = k == 0 ? "" : fmt::format("further[{}].", k - 1);
    item.gains(at + "spring.", own.spring.stiffness, own.spring.damping);
    item.finite(at + "spring.rest", {&own.spring.rest, 1});
    item.table(at + "spring.curve", own.spring.curve);
    item.gains(at + "limit.", own.limit.stiffness, own.limit.damping);
    if (!(own.limit.lower <= own.limit.upper && own.limit.lower < HUGE_VAL &&
          own.limit.upper > -HUGE_VAL)) {
      item.fail(at + "limit", "the lower limit is not below the upper", "Swap them");
    }
    item.not_negative(at + "friction", own.friction);
    item.finite(at + "drawn", {&own.drawn, 1});
    if (static_cast<int>(k) < kind.coordinates) continue;
    const char* used = k > 0              ? "further"
                       : has_spring(own)  ? "spring"
                       : has_limit(own)   ? "limit"
                       : own.friction > 0 ? "friction"
                                          : nullptr;
    if (used == nullptr) continue;
    item.fail(used,
              kind.coordinates == 0
                  ? fmt::format("a {} joint has no single coordinate", kind.name)
                  : fmt::format("a {} joint has only {} coordinates", kind.name, kind.coordinates),
              "Use a spring between two points, or a bushing");
  }
}

void check(const Item& item, const Joint& joint) {
  if (static_cast<std::size_t>(joint.type) >= joint_kinds().size()) {
    item.fail("type", "it is unknown", "Use a value of JointType");
  }
  const JointKind& kind = kind_of(joint.type);
  item.two_bodies(joint.bodies);
  item.finite("point", joint.point);
  const Vector3 other = joint.second_point.value_or(joint.point);
  item.finite("points", other);
  item.finite("axis", joint.axis);
  item.finite("axes", joint.second_axis);
  if (kind.axes > 0 || joint.second_axis != Vector3{})
    item.direction(kind.axes == 2 ? "axes" : "axis", joint.axis);
  if (kind.axes > 1) item.direction("axes", joint.second_axis);
  if (kind.axes > 1 && unit(joint.axis).cross(unit(joint.second_axis)).norm() < 0.01) {
    item.fail("axes", "the two axes are parallel",
              joint.type == JointType::universal ? "Give the two arms of the joint's cross"
                                                 : "Stand the disc on its rim");
  }
  if (kind.axes < 2 && vec(joint.axis).dot(vec(joint.second_axis)) < 0) {
    item.fail("axes", "the two axes point apart", "Turn the second one round");
  }
  item.finite("pitch", {&joint.pitch, 1});
  item.finite("across", joint.across);
  if (joint.across != Vector3{} && unit(joint.across).cross(unit(joint.axis)).norm() < 0.01) {
    item.fail("across", "it lies along the axis", "Give a direction in the plane");
  }
  item.not_negative("radius", joint.radius);
  if (joint.type == JointType::rolling_disc) item.positive("radius", joint.radius);
  if (joint.type == JointType::distance) {
    if (other == joint.point)
      item.fail("points", "the two ends are at one point",
                "Give two points, or use a spherical joint");
    item.positive("length", joint.length.value_or(1));
  }
  item.enabled(joint.enabled);
  check_coordinates(item, joint, kind);
}

void check(const Item& item, const Spring& spring) {
  item.two_bodies(spring.bodies);
  for (const Vector3& point : spring.points) item.finite("points", point);
  item.gains("", spring.stiffness, spring.damping);
  item.not_negative("length", spring.length);
  item.table("curve", spring.curve);
}

void check(const Item& item, const Torque& torque) {
  item.body("body", torque.body);
  item.finite("value", torque.value);
  item.signal("scale", torque.scale);
}

void check(const Item& item, const PointForce& force) {
  item.finite("point", force.point);
  check(item, Torque{force.body, force.value, force.scale});
}

void check(const Item& item, const Bushing& bushing) {
  item.two_bodies(bushing.bodies);
  item.finite("point", bushing.point);
  item.quaternion("orientation", bushing.orientation);
  for (int k = 0; k < 3; ++k) {
    item.gains("", bushing.stiffness[k], bushing.damping[k]);
    item.gains("angular_", bushing.angular_stiffness[k], bushing.angular_damping[k]);
  }
}

void check(const Item& item, const Motor& motor) {
  item.coordinate("coordinate", motor.coordinate);
  item.signal("command", motor.command);
  if (motor.max_force != HUGE_VAL) item.not_negative("max_force", motor.max_force);
  item.gains("", motor.stiffness, motor.damping);
}

void check(const Item& item, const Cylinder& cylinder) {
  item.two_bodies(cylinder.bodies);
  for (const Vector3& point : cylinder.points) item.finite("points", point);
  item.positive("bore", cylinder.bore);
  item.not_negative("rod", cylinder.rod);
  if (cylinder.rod >= cylinder.bore)
    item.fail("rod", "it is as thick as the bore", "Give both as diameters");
  item.positive("stroke", cylinder.stroke);
  item.not_negative("extension", cylinder.extension);
  if (cylinder.extension > cylinder.stroke)
    item.fail("extension", "it is beyond the stroke", "Use 0 to the stroke");
  if ((vec(cylinder.points[1]) - vec(cylinder.points[0])).norm() <= cylinder.extension) {
    item.fail("points", "they would meet before the cylinder is drawn in",
              "Set them further apart than the extension");
  }
  for (const double pressure : cylinder.pressures) item.not_negative("pressures", pressure);
  item.positive("bulk_modulus", cylinder.bulk_modulus);
  item.positive("dead_volume", cylinder.dead_volume.value_or(1));
  item.not_negative("damping", cylinder.damping);
  item.not_negative("friction", cylinder.friction);
  item.signal("valve.spool", cylinder.valve.spool);
  item.not_negative("valve.flow", cylinder.valve.flow);
  item.not_negative("valve.supply_pressure", cylinder.valve.supply_pressure);
  item.not_negative("valve.tank_pressure", cylinder.valve.tank_pressure);
  item.not_negative("relief.pressure", cylinder.relief.pressure);
  item.not_negative("relief.flow", cylinder.relief.flow);
}

void check(const Item& item, const UserForce& force) {
  item.two_bodies(force.bodies);
  if (!force.loads) item.fail("loads", "there is no function", "Give one");
}

void check(const Item& item, const Gear& gear) {
  const auto [first, second] = gear.coordinates;
  for (const Coordinate coordinate : gear.coordinates) item.coordinate("coordinates", coordinate);
  if (first.joint == second.joint && first.index == second.index) {
    item.fail("coordinates", "they are the same", "Name two different coordinates");
  }
  item.finite("ratio", {&gear.ratio, 1});
  item.finite("offset", std::array{gear.offset.value_or(0)});
  item.enabled(gear.enabled);
}

void check(const Item& item, const Driver& driver) {
  item.coordinate("coordinate", driver.coordinate);
  item.signal("value", driver.value);
  item.enabled(driver.enabled);
}

void check(const Item& item, const UserConstraint& constraint) {
  item.two_bodies(constraint.bodies);
  if (!constraint.equation) item.fail("equation", "there is no function", "Give one");
  item.signal("value", constraint.value);
  item.enabled(constraint.enabled);
}

void check(const Item& item, const Input& input) {
  if (std::holds_alternative<FromInput>(input.value)) {
    item.fail("value", "an input follows an input", "Use the other input in its place");
  }
  item.signal("value", input.value);
}

void check(const Item& item, const std::shared_ptr<const FlexibleLink>& link) {
  if (!link) item.fail("frame", "the link is empty", "Leave links to a Simulation");
  item.body("frame", link->frame);
  for (const LinkWeld& weld : link->welds) item.body("welds", weld.body);
}

template <class... Kinds>
void check(const Item& item, const std::variant<Kinds...>& part) {
  std::visit([&](const auto& one) { check(item, one); }, part);
}

}  // namespace

void validate(const Mechanism& mechanism) {
  const Item whole(mechanism, "");
  whole.finite("gravity", mechanism.gravity);
  const auto check_all = [&](const char* name, const auto& items) {
    for (std::size_t k = 0; k < items.size(); ++k)
      check(Item(mechanism, fmt::format("{}[{}].", name, k)), items[k]);
  };
  check_all("bodies", mechanism.bodies);
  check_all("joints", mechanism.joints);
  check_all("forces", mechanism.forces);
  check_all("constraints", mechanism.constraints);
  check_all("inputs", mechanism.inputs);
  check_all("links", mechanism.links);
  std::set<std::string_view> names;
  for (std::size_t k = 0; k < mechanism.inputs.size(); ++k) {
    const std::string& name = mechanism.inputs[k].name;
    if (name.empty() || names.insert(name).second) continue;
    whole.fail(fmt::format("inputs[{}].name", k), "the name is taken", "Give each input its own");
  }
  if (std::ranges::none_of(mechanism.bodies, [](const Body& body) { return body.mass > 0; })) {
    whole.fail("bodies", "no body has mass", "Give at least one body a mass");
  }
}

}  // namespace turnbuckle::detail
