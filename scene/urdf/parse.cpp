#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>

#include "scene/urdf/urdf.hpp"
#include "src/encoding.hpp"
#include "src/files.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail::urdf {
namespace {

using Node = pugi::xml_node;

constexpr std::size_t largest_file = std::size_t{32} << 20;
constexpr std::size_t most_parts = 100'000;
constexpr int deepest = 64;
constexpr const char* expand_xacro = "Expand the file with xacro first";

std::string text_of(const std::filesystem::path& path) {
  std::string text = to_utf8(read_bytes(path, largest_file));
  // Some exporters write a C string's terminator too.
  text.erase(text.find_last_not_of(std::string_view("\0 \t\r\n", 5)) + 1);
  if (looks_binary(text)) {
    throw Error(ErrorCode::invalid_file, path.string(), "this is not a text file",
                "Unpack it if it is compressed, or save it as UTF-8");
  }
  return text;
}

class Parser : pugi::xml_tree_walker {
 public:
  Parser(const std::filesystem::path& path, const UrdfOptions& options)
      : options_(options), robot_{path.string()}, text_(text_of(path)) {
    Lines lines(text_);
    while (const auto line = lines.next()) {
      line_starts_.push_back(static_cast<int>(line->data() - text_.data()));
    }
  }

  Description parse() {
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!result) {
      throw Error(ErrorCode::invalid_file, place(result.offset),
                  "this is not valid XML: " + lower_case(result.description()),
                  "Look for an unclosed tag, a missing or curly quote, or a file cut short");
    }
    document.traverse(*this);
    const Node root = document.document_element();
    if (std::string_view(root.name()) != "robot") {
      fail(root, fmt::format("the top element is {}, not \"robot\"", in_quotes(root.name())),
           lower_case(root.name()) == "robot"
               ? "Write the names of elements and attributes in lower case"
               : "Give a URDF file; SDF and MJCF are not read");
    }
    for (const Node node : root.children("link")) robot_.links.push_back(link(node));
    for (const Node node : root.children("joint")) robot_.joints.push_back(joint(node));
    part_.clear();
    if (robot_.links.empty()) fail(root, "the robot has no links", "Add a <link>");
    return std::move(robot_);
  }

 private:
  bool for_each(Node& node) override {
    if (depth() >= deepest) {
      fail(node, fmt::format("elements nest more than {} deep", deepest),
           "Check that this is a URDF file", ErrorCode::limit_exceeded);
    }
    const std::string_view name = node.name();
    if (depth() == 1 && (name == "link" || name == "joint") && ++parts_ > most_parts) {
      fail(node, fmt::format("there are more than {} links and joints", most_parts),
           "Build a mechanism of this size in code", ErrorCode::limit_exceeded);
    }
    // Skipping a macro would silently lose the parts that it makes.
    if (name.starts_with("xacro:")) {
      fail(node, fmt::format("{} is a macro", in_quotes(name)), expand_xacro);
    }
    return true;
  }

  std::string place(std::ptrdiff_t offset) const {
    const auto line = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
    return fmt::format("{}:{}{}", robot_.file, std::max<std::ptrdiff_t>(line, 1), part_);
  }

  [[noreturn]] void fail(Node node, std::string problem, std::string remedy,
                         ErrorCode code = ErrorCode::invalid_file) const {
    throw Error(code, place(node.offset_debug()), std::move(problem), std::move(remedy));
  }

  void warn(Node node, std::string_view message) {
    robot_.warnings.push_back(fmt::format("{}: {}", place(node.offset_debug()), message));
  }

  /// Tools add elements of their own, so only one that looks like a slip is worth a word.
  void watch_spelling(Node node, std::initializer_list<std::string_view> known) {
    for (const Node child : node.children()) {
      if (child.type() != pugi::node_element || robot_.warnings.size() > 100) continue;
      if (std::ranges::find(known, std::string_view(child.name())) != known.end()) continue;
      const std::string remedy = suggest(child.name(), known);
      if (remedy.ends_with('?')) {
        warn(child, fmt::format("the element {} is ignored. {}", in_quotes(child.name()), remedy));
      }
    }
  }

  Node required(Node node, const char* name) const {
    if (const Node child = node.child(name)) return child;
    fail(node, fmt::format("<{}> has no <{}>", node.name(), name), "Add it");
  }

  std::string word(Node node, const char* attribute) const {
    std::string value = node.attribute(attribute).value();
    if (value.empty()) fail(node, fmt::format("<{}> has no {}", node.name(), attribute), "Add it");
    return value;
  }

  /// Leaves `values` alone if the node or the attribute is absent.
  void read(Node node, const char* attribute, std::span<double> values) const {
    if (!node.attribute(attribute)) return;
    const std::string_view whole = node.attribute(attribute).value();
    std::string_view rest = whole;
    bool good = true;
    for (double& value : values) {
      value = parse_real(take_field(rest)).value_or(HUGE_VAL);
      good = good && std::abs(value) <= 1e30;
    }
    if (good && take_field(rest).empty()) return;
    fail(node,
         fmt::format("<{}> has {}={}, which is not {}", node.name(), attribute, in_quotes(whole),
                     values.size() == 1 ? "a number" : "three numbers"),
         whole.find('$') != std::string_view::npos
             ? expand_xacro
             : "Use finite numbers with decimal points, no units, and blanks between");
  }

  double number(Node node, const char* attribute, std::optional<double> fallback = {}) const {
    if (!fallback) word(node, attribute);
    double value = fallback.value_or(0);
    read(node, attribute, {&value, 1});
    return value;
  }

  double amount(Node node, const char* attribute, std::optional<double> fallback = {}) const {
    const double value = number(node, attribute, fallback);
    if (value < 0) {
      fail(node, fmt::format("<{}> has the negative {} {}", node.name(), attribute, value),
           "Use zero or more");
    }
    return value;
  }

  Origin origin(Node parent) const {
    Origin result;
    read(parent.child("origin"), "xyz", result.xyz);
    read(parent.child("origin"), "rpy", result.rpy);
    return result;
  }

  Element enter(Node node) {
    part_.clear();
    std::string name = word(node, "name");
    part_ = fmt::format(": {} {}", node.name(), in_quotes(name));
    return {std::move(name), place(node.offset_debug())};
  }

  Collision collision(Node node) const {
    Collision result{place(node.offset_debug()), origin(node)};
    const Node form = required(node, "geometry").find_child([](Node child) {
      return child.type() == pugi::node_element;
    });
    const std::string_view type = form.name();
    if (type == "box") {
      read(form, "size", result.geometry.emplace<shape::Box>().size);
    } else if (type == "sphere") {
      result.geometry = shape::Sphere{number(form, "radius")};
    } else if (type == "cylinder") {
      result.geometry = shape::Cylinder{number(form, "radius"), number(form, "length")};
    } else if (type == "capsule") {
      result.geometry = shape::Capsule{number(form, "radius"), number(form, "length")};
    } else if (type == "mesh") {
      result.mesh = word(form, "filename");
      if (const auto all = parse_real(form.attribute("scale").value())) {
        result.scale.fill(*all);
      } else {
        read(form, "scale", result.scale);
      }
    } else {
      fail(node, fmt::format("the geometry {} is unknown", in_quotes(type)),
           "Use a box, sphere, cylinder, capsule or mesh");
    }
    return result;
  }

  /// The robot can move without its shapes, so their faults do not stop it.
  void read_collisions(Node node, Link& link) {
    for (const Node child : node.children("collision")) {
      try {
        link.collisions.push_back(collision(child));
      } catch (const Error& error) {
        if (robot_.warnings.size() > 100) continue;
        warn(child, fmt::format("the shape is left out: {}. {}.", error.problem(), error.remedy()));
      }
    }
  }

  Link link(Node node) {
    Link result{enter(node)};
    watch_spelling(node, {"inertial", "visual", "collision"});
    if (!options_.ignore_shapes) read_collisions(node, result);
    const Node inertial = node.child("inertial");
    if (!inertial) return result;
    watch_spelling(inertial, {"origin", "mass", "inertia"});
    result.inertial = origin(inertial);
    result.mass = amount(required(inertial, "mass"), "value");
    if (const Node tensor = inertial.child("inertia")) {
      result.inertia = {number(tensor, "ixx"),    number(tensor, "iyy"),
                        number(tensor, "izz"),    number(tensor, "ixy", 0),
                        number(tensor, "ixz", 0), number(tensor, "iyz", 0)};
    }
    return result;
  }

  Type type_of(Node node) const {
    constexpr std::array<std::string_view, 7> types{"revolute", "continuous", "prismatic", "fixed",
                                                    "planar",   "spherical",  "floating"};
    const std::string type = word(node, "type");
    const auto found = std::ranges::find(types, type);
    if (found == types.end()) {
      fail(node, fmt::format("the type {} is unknown", in_quotes(type)), suggest(type, types));
    }
    return static_cast<Type>(found - types.begin());
  }

  Limit limit(Node node) {
    if (!node.attribute("lower") && !node.attribute("upper")) return {};
    const Limit result{number(node, "lower", 0), number(node, "upper", 0)};
    // Exporters write 0 to 0 for limits that were not filled in, and Bullet reverses them for none.
    if (result.lower <= result.upper && (result.lower != 0 || result.upper != 0)) return result;
    warn(node, fmt::format("the limits {} to {} leave no room to move, and are ignored.",
                           result.lower, result.upper));
    return {};
  }

  Edge joint(Node node) {
    Edge result{enter(node), type_of(node)};
    watch_spelling(node, {"parent", "child", "origin", "axis", "limit", "dynamics", "mimic"});
    result.link_names = {word(required(node, "parent"), "link"),
                         word(required(node, "child"), "link")};
    result.origin = origin(node);
    if (result.type == Type::fixed) return result;

    const Node dynamics = node.child("dynamics");
    if (!options_.ignore_damping) result.damping = amount(dynamics, "damping", 0);
    if (!options_.ignore_friction) result.friction = amount(dynamics, "friction", 0);
    if (result.type == Type::spherical || result.type == Type::floating) {
      if (result.damping > 0 || result.friction > 0) {
        warn(dynamics, "damping and friction are ignored on this type of joint.");
      }
    } else {
      read(node.child("axis"), "xyz", result.axis);
      if (std::hypot(result.axis[0], result.axis[1], result.axis[2]) < 1e-30) {
        fail(node.child("axis"), "the axis is zero", "Give a direction, of any length");
      }
    }
    if ((result.type == Type::revolute || result.type == Type::prismatic) &&
        !options_.ignore_limits) {
      result.limit = limit(node.child("limit"));
    }
    if (const Node mimic = node.child("mimic"); mimic && !options_.ignore_mimic) {
      result.mimic = {word(mimic, "joint"), number(mimic, "multiplier", 1),
                      number(mimic, "offset", 0)};
    }
    return result;
  }

  const UrdfOptions& options_;
  Description robot_;
  std::string text_;
  std::vector<int> line_starts_;
  std::string part_;  // The link or joint being read, for messages.
  std::size_t parts_ = 0;
};

}  // namespace

Description parse(const std::filesystem::path& path, const UrdfOptions& options) {
  return Parser(path, options).parse();
}

}  // namespace turnbuckle::detail::urdf
