#include "scene/soft/checks.hpp"

#include "collision/soft/checks.hpp"
#include "fem/checks.hpp"
#include "multibody/item_checks.hpp"
#include "pbd/checks.hpp"
#include "scene/links/links.hpp"
#include "springs/checks.hpp"

namespace turnbuckle::detail {
namespace {

void check_own(const std::string& place, const Deformable& own) {
  try {
    std::visit([](const auto& body) { check_body(body); }, own.body);
  } catch (const Error& error) {
    std::string member = error.place();
    if (member.starts_with("mesh.materials")) {
      const std::size_t end = member.find(']');
      member = "material" + (end == std::string::npos ? "" : member.substr(end + 1));
    } else if (member.starts_with("constraints")) {
      const bool is_classic =
          std::get<PbdBody>(own.body).constraints.value_or(PbdConstraints{}).classic;
      member.replace(0, member.find('.'), is_classic ? "stiffness" : "compliance");
    }
    throw Error(error.code(), place + member, error.problem(), error.remedy());
  }
}

void check_deformable(const Scene& scene, std::size_t number) {
  const Deformable& own = scene.deformables[number];
  const std::string place = fmt::format("deformables[{}].", number);
  check_own(place, own);
  const auto* pbd = std::get_if<PbdBody>(&own.body);
  const Mesh& mesh = mesh_of(own);
  const Item item(scene.mechanism, place);
  // A system would find this too, but only once the file's lines are forgotten.
  if (mesh.dimension() > 0 && survey(mesh).degenerate.size() == mesh.element_count())
    item.fail("mesh", "all its elements are flat", "Check its coordinates and its scale");
  const auto check_list = [&](const char* list, const auto& entries, const auto& check_more) {
    for (std::size_t k = 0; k < entries.size(); ++k) {
      const std::string member = fmt::format("{}[{}].", list, k);
      for (const Index vertex : entries[k].vertices) {
        if (vertex >= 0 && vertex < std::ssize(mesh.vertices)) continue;
        item.fail(member + "vertices", fmt::format("there is no vertex {}", vertex),
                  "Count from 0");
      }
      check_more(member, entries[k]);
    }
  };
  const bool joins = is_link(own);
  std::vector<bool> is_held(mesh.vertices.size());
  for (const Index vertex : pbd != nullptr ? pbd->fixed : std::vector<Index>())
    is_held[vertex] = true;
  const auto check_is_free = [&](const std::string& member, Index vertex) {
    if (!is_held[vertex]) return;
    item.fail(member + "vertices", fmt::format("vertex {} is held already", vertex),
              "Fix, move or attach each vertex once");
  };
  // A pin would silently take the place of an attachment.
  const auto pin = [&](const std::vector<Index>& vertices) {
    for (const Index vertex : vertices) {
      if (vertex >= 0 && vertex < std::ssize(is_held)) is_held[vertex] = true;
    }
  };
  for (const auto& entry : own.moving) pin(entry.vertices);
  for (const auto& entry : own.attachments) {
    if (entry.body == ground) pin(entry.vertices);
  }
  check_list("attachments", own.attachments, [&](const std::string& member, const auto& entry) {
    if (entry.body < ground || entry.body >= std::ssize(scene.mechanism.bodies))
      item.fail(member + "body", fmt::format("there is no body {}", entry.body), "Count from 0");
    if (entry.body == ground || joins) return;
    if (std::holds_alternative<FemBody>(own.body))
      item.fail(member + "body", "full finite elements cannot pull on a body",
                R"(Use the method "reduced", which makes it a flexible link)");
    if (pbd == nullptr)
      item.fail(member + "body", "springs cannot pull on a body", R"(Use the method "pbd")");
    for (const Index vertex : entry.vertices) {
      check_is_free(member, vertex);
      is_held[vertex] = true;
    }
  });
  is_held.assign(is_held.size(), false);  // One that is fixed may be moved.
  for (const auto& entry : own.attachments) pin(entry.vertices);
  check_list("moving", own.moving, [&](const std::string& member, const auto& entry) {
    for (const Index vertex : entry.vertices) check_is_free(member, vertex);
    pin(entry.vertices);
    for (int k = 0; k < 3; ++k)
      item.signal(fmt::format("{}offset[{}]", member, k), entry.offset[k]);
  });
  check_list("loads", own.loads, [&](const std::string& member, const auto& entry) {
    item.finite(member + "force", entry.force);
  });
  if (joins) check_link(scene, number);
  if (!own.display) return;
  if (mesh.dimension() != 3) item.fail("display", "only a solid can carry one", "Leave it out");
  for (const auto& corners : own.display->triangles) {
    for (const Index corner : corners) {
      if (corner < 0 || corner >= std::ssize(own.display->vertices))
        item.fail("display", fmt::format("it has no vertex {}", corner), "Count from 0");
    }
  }
  const auto cuts = [](const Tool& one) { return std::holds_alternative<tool::Knife>(one.kind); };
  if (std::ranges::any_of(scene.tools, cuts) || (pbd != nullptr && pbd->tear_strain < HUGE_VAL))
    item.fail("display", "it cannot follow a cut or a tear", "Leave it out");
}

void check_path(const Scene& scene, std::size_t number) {
  const Tool& tool = scene.tools[number];
  const Item item(scene.mechanism, fmt::format("tools[{}].", number));
  const auto check = [&](const std::string& member, const ToolState& state) {
    try {
      soft::check_tool({tool.kind, state, tool.friction});
    } catch (const Error& error) {
      item.fail(member + error.place(), error.problem(), error.remedy().c_str());
    }
  };
  check("", {});
  if (tool.path.empty()) item.fail("path", "it is empty", "Give at least one point");
  for (std::size_t k = 0; k < tool.path.size(); ++k) {
    const auto& [time, state] = tool.path[k];
    const std::string member = fmt::format("path[{}]", k);
    item.finite(member, {&time, 1});
    check(member + '.', state);
    if (k > 0 && time <= tool.path[k - 1].time)
      item.fail(member, "its time does not rise", "Sort the path by time");
  }
}

}  // namespace

bool is_terrain(const Shape& own) {
  return std::holds_alternative<shape::Plane>(own.geometry) ||
         std::holds_alternative<shape::Mesh>(own.geometry) ||
         std::holds_alternative<shape::HeightField>(own.geometry);
}

void check_deformables(const Scene& scene) {
  for (std::size_t k = 0; k < scene.deformables.size(); ++k) check_deformable(scene, k);
  for (std::size_t k = 0; k < scene.tools.size(); ++k) check_path(scene, k);
  if (scene.deformables.empty() || scene.balls) {
    if (scene.tools.empty() && scene.deformables.empty()) return;
    throw Error(
        ErrorCode::invalid_argument, scene.balls ? "balls" : "tools",
        scene.balls ? "they do not mix with deformables" : "there is nothing for them to work on",
        scene.balls ? "Use a deformable of loose grains" : "Add a deformable");
  }
  soft::check_step("time.step", scene.time.step);
  if (scene.time.step_error.value_or(0) > 0) {
    throw Error(ErrorCode::unsupported, "time.step_error", "deformables take fixed steps",
                "Leave it out");
  }
}

void rethrow_for(Index deformable, const Error& error) {
  std::string place = error.place();
  if (error.code() != ErrorCode::device)
    place = place == "step" ? "time.step" : fmt::format("deformables[{}].{}", deformable, place);
  throw Error(error.code(), place, error.problem(), error.remedy());
}

Mechanism with_a_body(const Scene& scene) {
  Mechanism mechanism = scene.mechanism;
  add_links(scene, mechanism);
  if (!mechanism.bodies.empty() || scene.deformables.empty()) return mechanism;
  mechanism.bodies.push_back({.mass = 1, .inertia = {1, 1, 1, 0, 0, 0}});
  mechanism.joints.push_back({.type = JointType::fixed, .bodies = {ground, 0}});
  return mechanism;
}

ToolState tool_at(const Tool& tool, double time) {
  const auto next = std::ranges::upper_bound(tool.path, time, {}, &Waypoint::time);
  const Waypoint& a = next == tool.path.begin() ? *next : *(next - 1);
  const Waypoint& b = next == tool.path.end() ? a : *next;
  const double share = b.time > a.time ? (time - a.time) / (b.time - a.time) : 0;
  const auto turn = [](const Quaternion& q) {
    return Eigen::Quaterniond(q[0], q[1], q[2], q[3]).normalized();
  };
  const ToolState &from = a.state, &to = b.state;
  const Eigen::Quaterniond q = turn(from.orientation).slerp(share, turn(to.orientation));
  return {plain(vec(from.position) + share * (vec(to.position) - vec(from.position))),
          {q.w(), q.x(), q.y(), q.z()},
          std::lerp(from.opening, to.opening, share)};
}

std::vector<PlacedTool> tools_at_start(const Scene& scene) {
  std::vector<PlacedTool> tools;
  tools.reserve(scene.tools.size());
  for (const Tool& tool : scene.tools)
    tools.push_back({tool.kind, tool_at(tool, 0), tool.friction});
  return tools;
}

}  // namespace turnbuckle::detail
