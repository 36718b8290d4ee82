#include "scene/reader.hpp"

#include <fmt/core.h>

#include "src/foreign_files.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail {
namespace {

using Kind = JsonNode::Kind;

Table table_of(const JsonValue& item) {
  Table table;
  for (const JsonValue& point : item["points"].items()) table.points.push_back(point.numbers<2>());
  item.read("smooth", table.smooth);
  return table;
}

}  // namespace

std::string Names::declare(const JsonValue& item, Index index) {
  const JsonValue value = item["name"];
  const std::string& name = value.text();
  if (name.empty()) value.fail("the name is empty", "Give it some text");
  if (!add(name, index)) {
    value.fail(fmt::format("the name {} is taken", in_quotes(name)),
               indices_[name] == ground ? "Leave \"ground\" to the fixed world"
                                        : fmt::format("Give each {} its own", kind_));
  }
  return name;
}

std::string Names::declare_if_named(const JsonValue& item, Index index) {
  return item.find("name") ? declare(item, index) : "";
}

Index Names::find_or_add(const JsonValue& name) {
  return indices_.emplace(name.text(), static_cast<Index>(indices_.size())).first->second;
}

Index Names::operator[](const JsonValue& name) const {
  if (const auto found = indices_.find(name.text()); found != indices_.end()) return found->second;
  std::vector<std::string_view> names;
  names.reserve(indices_.size());
  for (const auto& known : indices_) names.push_back(known.first);
  const std::string if_none = remedy_ != nullptr
                                  ? remedy_
                                  : fmt::format("Give the {} that \"name\" in its own list", kind_);
  name.fail(fmt::format("there is no {} {}", kind_, in_quotes(name.text())),
            names.empty() ? if_none : suggest(name.text(), names));
}

Pose Reader::frame(Index body) const {
  return body == ground ? Pose{{}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}} : frames[body];
}

Vector3 Reader::direction(const JsonValue& value) const {
  if (value.kind() != Kind::object) return value.numbers<3>();
  value.allow_keys({"frame", "xyz"});
  const Pose pose = frame(bodies[value["frame"]]);
  const Vector3 local = value["xyz"].numbers<3>();
  Vector3 world{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t k = 0; k < 3; ++k) world[k] += local[axis] * pose.axes[axis][k];
  }
  return world;
}

Vector3 Reader::point(const JsonValue& value) const {
  Vector3 world = direction(value);
  if (value.kind() != Kind::object) return world;
  const Vector3 origin = frame(bodies[value["frame"]]).position;
  for (std::size_t k = 0; k < 3; ++k) world[k] += origin[k];
  return world;
}

std::array<Index, 2> Reader::two_bodies(const JsonValue& item) const {
  const std::vector<JsonValue> names = item["bodies"].items(2);
  return {bodies[names[0]], bodies[names[1]]};
}

std::array<Vector3, 2> Reader::two_points(const JsonValue& item) const {
  const std::vector<JsonValue> points = item["points"].items(2);
  return {point(points[0]), point(points[1])};
}

Coordinate Reader::coordinate(const JsonValue& value) const {
  if (value.kind() != Kind::object) return {joints[value], 0};
  value.allow_keys({"joint", "index"});
  const auto index = value.find("index");
  return {joints[value["joint"]], index ? index->whole(0, 2) : 0};
}

Signal Reader::signal(const JsonValue& value) const {
  if (value.kind() == Kind::number) return value.number();
  if (value.kind() != Kind::object) {
    value.fail("this is not a signal",
               R"(Give a number, or an object such as {"type": "input", "input": "NAME"})");
  }
  constexpr std::array<std::string_view, 4> types{"ramp", "sine", "table", "input"};
  const std::string_view type = types[type_of(value, types)];
  if (type == "ramp") {
    value.allow_keys({"type", "from", "to", "start", "end"});
    Ramp ramp{.to = value["to"].number(), .end = value["end"].number()};
    value.read("from", ramp.from);
    value.read("start", ramp.start);
    return ramp;
  }
  if (type == "sine") {
    value.allow_keys({"type", "amplitude", "frequency", "phase", "offset"});
    Sine sine{value["amplitude"].number(), value["frequency"].number()};
    value.read("phase", sine.phase);
    value.read("offset", sine.offset);
    return sine;
  }
  if (type == "table") {
    value.allow_keys({"type", "points", "smooth"});
    return table_of(value);
  }
  value.allow_keys({"type", "input"});
  return FromInput{inputs[value["input"]]};
}

std::optional<Signal> Reader::enabled(const JsonValue& item) const {
  const auto value = item.find("enabled");
  if (!value) return std::nullopt;
  if (value->kind() == Kind::flag) return Signal(value->flag() ? 1.0 : 0.0);
  return signal(*value);
}

std::filesystem::path Reader::file(const JsonValue& value) const {
  const std::filesystem::path path = folder / value.text();
  std::error_code ignored;
  if (value.text().empty() || !std::filesystem::exists(path, ignored)) {
    const std::filesystem::path other = in_any_case(path);
    value.fail(fmt::format("there is no file {}", in_quotes(value.text())),
               other != path ? fmt::format("Did you mean {}?",
                                           in_quotes(other.lexically_proximate(folder).string()))
                             : "Give its path from the scene file's folder, with forward slashes",
               ErrorCode::file_access);
  }
  return path;
}

std::size_t type_of(const JsonValue& item, std::span<const std::string_view> types) {
  if (!item.find("type")) {
    // The other keys cannot be judged without the type, but a misspelt "type" can.
    constexpr std::array<std::string_view, 1> type{"type"};
    for (const JsonValue& member : item.members()) {
      const std::string remedy = suggest(member.key(), type);
      if (remedy.ends_with('?')) {
        item.fail(fmt::format("the key {} is unknown", in_quotes(member.key())), remedy);
      }
    }
  }
  return item["type"].choice("type", types);
}

Table curve_of(const JsonValue& item) {
  const auto curve = item.find("curve");
  if (!curve) return {};
  curve->allow_keys({"points", "smooth"});
  return table_of(*curve);
}

}  // namespace turnbuckle::detail
