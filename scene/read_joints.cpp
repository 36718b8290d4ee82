#include <fmt/core.h>

#include "scene/joint_names.hpp"
#include "scene/reader.hpp"

namespace turnbuckle::detail {
namespace {

struct JointForm {
  JointType type;
  int axes;                    // That must be given. A drawing often has more, which do no harm.
  std::string_view own_key{};  // That no other type has.
};

constexpr std::array<JointForm, 10> joint_forms{{{JointType::revolute, 1},
                                                 {JointType::spherical, 0},
                                                 {JointType::prismatic, 1},
                                                 {JointType::universal, 2},
                                                 {JointType::fixed, 0},
                                                 {JointType::cylindrical, 1},
                                                 {JointType::planar, 1, "across"},
                                                 {JointType::screw, 1, "pitch"},
                                                 {JointType::distance, 0, "length"},
                                                 {JointType::rolling_disc, 2, "radius"}}};

/// Into a Joint or a FurtherCoordinate.
template <class Target>
void read_coordinate(const JsonValue& item, Target& target) {
  if (const auto spring = item.find("spring")) {
    spring->allow_keys({"stiffness", "damping", "rest", "curve"});
    spring->read("stiffness", target.spring.stiffness);
    spring->read("damping", target.spring.damping);
    spring->read("rest", target.spring.rest);
    target.spring.curve = curve_of(*spring);
  }
  if (const auto limit = item.find("limit")) {
    limit->allow_keys({"lower", "upper", "stiffness", "damping"});
    limit->read("lower", target.limit.lower);
    limit->read("upper", target.limit.upper);
    limit->read("stiffness", target.limit.stiffness);
    limit->read("damping", target.limit.damping);
  }
  item.read("friction", target.friction);
  item.read("drawn", target.drawn);
}

/// The first `needed` of two values, and the rest if they are there. They may come as one list
/// under `both`, or under `one` and "second_" + `one`.
std::vector<JsonValue> pair_of(const JsonValue& item, const std::string& one,
                               const std::string& both, int needed) {
  const std::string second = "second_" + one;
  const bool apart = item.find(one) || item.find(second);
  if (item.find(both) && apart) {
    item[both].fail(fmt::format(R"("{}" or "{}" is given as well)", one, second),
                    "Keep one of the two forms");
  }
  if (item.find(both) || (needed == 2 && !apart)) return item[both].items(2);
  std::vector<JsonValue> values;
  if (needed > 0 || apart) values.push_back(item[one]);
  if (needed > 1 || item.find(second)) values.push_back(item[second]);
  return values;
}

/// A Joint takes zero for "none" in some of its axes, which a file says by leaving the key out.
Vector3 axis_of(const JsonValue& value, const Reader& reader) {
  const Vector3 axis = reader.direction(value);
  if (axis == Vector3{}) value.fail("the axis is zero", "Give a direction, of any length");
  return axis;
}

}  // namespace

Joint read_joint(const JsonValue& item, Index index, Reader& reader) {
  const JointForm& form = joint_forms[type_of(item, joint_types)];
  std::vector<std::string_view> keys{
      "type",  "name",    "bodies",  "point",  "axis", "spring",       "limit",      "friction",
      "drawn", "further", "enabled", "points", "axes", "second_point", "second_axis"};
  if (!form.own_key.empty()) keys.push_back(form.own_key);
  item.allow_keys(keys);

  Joint joint{form.type, reader.two_bodies(item)};
  joint.name = reader.joints.declare_if_named(item, index);
  const auto points = pair_of(item, "point", "points", form.type == JointType::distance ? 2 : 1);
  joint.point = reader.point(points[0]);
  if (points.size() > 1) joint.second_point = reader.point(points[1]);
  const auto axes = pair_of(item, "axis", "axes", form.axes);
  if (!axes.empty()) joint.axis = axis_of(axes[0], reader);
  if (axes.size() > 1) joint.second_axis = axis_of(axes[1], reader);

  read_coordinate(item, joint);
  for (const JsonValue& further : item.items_of("further")) {
    further.allow_keys({"spring", "limit", "friction", "drawn"});
    read_coordinate(further, joint.further.emplace_back());
  }
  item.read("length", joint.length);
  if (form.type == JointType::screw) joint.pitch = item["pitch"].number();
  if (form.type == JointType::rolling_disc) joint.radius = item["radius"].number();
  if (const auto across = item.find("across")) joint.across = axis_of(*across, reader);
  joint.enabled = reader.enabled(item);
  return joint;
}

Constraint read_constraint(const JsonValue& item, Index index, Reader& reader) {
  constexpr std::array<std::string_view, 2> types{"gear", "driver"};
  if (types[type_of(item, types)] == "gear") {
    item.allow_keys({"type", "name", "coordinates", "ratio", "offset", "enabled"});
    const std::vector<JsonValue> coordinates = item["coordinates"].items(2);
    Gear gear{.name = reader.constraints.declare_if_named(item, index),
              .coordinates = {reader.coordinate(coordinates[0]), reader.coordinate(coordinates[1])},
              .ratio = item["ratio"].number(),
              .enabled = reader.enabled(item)};
    item.read("offset", gear.offset);
    return gear;
  }
  item.allow_keys({"type", "name", "coordinate", "level", "value", "enabled"});
  Driver driver{.name = reader.constraints.declare_if_named(item, index),
                .coordinate = reader.coordinate(item["coordinate"]),
                .value = reader.signal(item["value"]),
                .enabled = reader.enabled(item)};
  constexpr std::array<std::string_view, 2> levels{"position", "velocity"};
  if (const auto level = item.find("level")) {
    driver.level = static_cast<Level>(level->choice("level", levels));
  }
  return driver;
}

}  // namespace turnbuckle::detail
