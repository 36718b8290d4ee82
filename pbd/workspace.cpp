#include "pbd/workspace.hpp"

#include <fmt/core.h>

#include "collision/soft/checks.hpp"
#include "pbd/checks.hpp"
#include "pbd/substeps.hpp"

namespace turnbuckle {

using namespace detail::pbd;

PbdSystem::Workspace::Workspace(std::vector<PbdBody> bodies, const PbdOptions& given,
                                const PbdSurroundings& surroundings)
    : options(given), rigid_count(surroundings.rigids.size()), wounds_(bodies.size()) {
  check_run(options);
  check_range("substeps", options.substeps, 0, 100'000);
  check_range("iterations", options.iterations, 1, 100'000);
  check_range("heaviest_load", options.heaviest_load, 0, HUGE_VAL);
  check_range("solver", static_cast<int>(options.solver), 0, 1);
  std::size_t count = 0;
  for (const PbdBody& body : bodies) count += body.mesh.vertices.size();
  if (bodies.empty() || count > most_particles) {
    throw Error(bodies.empty() ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded, "bodies",
                fmt::format("they have {} vertices", count),
                fmt::format("Give 1 to {}", most_particles));
  }
  parts.reserve(bodies.size());
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    within(fmt::format("bodies[{}]", k), [&] {
      detail::check_body(bodies[k]);
      parts.emplace_back(std::move(bodies[k]));
    });
    parts[k].add_warnings(fmt::format("body {}", k), warnings);
  }
  add_surroundings(surroundings);
  options.substeps = choose_substeps(parts, options, warnings);
  engine = make_engine(parts, options, obstacles_, paths.size());
  engine->load();
}

void PbdSystem::Workspace::add_surroundings(const PbdSurroundings& surroundings) {
  double finest = HUGE_VAL;
  double coarsest = 0;
  for (const Part& part : parts) {
    if (part.dimension < 2) continue;
    finest = std::min(finest, part.size);
    coarsest = std::max(coarsest, part.size);
  }
  obstacles_ = {finest, coarsest};
  const auto add = [&](const std::string& owner, const std::vector<Shape>& shapes,
                       const Frame& frame) {
    for (std::size_t k = 0; k < shapes.size(); ++k) {
      within(fmt::format("{}[{}]", owner, k), [&] { check_shape(shapes[k], paths.empty()); });
      if (meets_soft_bodies(shapes[k])) obstacles_.add(shapes[k], static_cast<Index>(paths.size()));
    }
    paths.push_back({frame});
  };
  add("ground", surroundings.ground, {});
  for (const PbdRigid& rigid : surroundings.rigids) {
    const std::string place = fmt::format("rigids[{}]", paths.size() - 1);
    within(place, [&] { check_pose("pose", rigid.pose); });
    add(place + ".shapes", rigid.shapes, frame_of(rigid.pose));
  }
  for (const PlacedTool& tool : surroundings.tools) {
    within(fmt::format("tools[{}]", tools.size()), [&] { check_tool(tool); });
    tools.emplace_back(tool, obstacles_, paths);
  }
  impulses.resize(paths.size());
  lags.resize(paths.size());
}

Part& PbdSystem::Workspace::part(Index body, bool reads) {
  check_number("body", body, parts.size());
  if (reads) engine->read();
  return parts[body];
}

void PbdSystem::Workspace::begin_tools() {
  for (MovingTool& tool : tools) {
    for (Index body = 0; tool.changes_grip() && body < std::ssize(parts); ++body) {
      Part& own = part(body);
      tool.change_grip(own, [&](Index vertex) {
        engine->note_hold(own.first + vertex, own.holds[vertex], true);
      });
    }
    tool.begin_step(paths, options.step);
  }
}

Status PbdSystem::Workspace::step() {
  begin_tools();
  if (const Status status = engine->step(paths); status != Status::ok) return status;
  ++steps;
  for (Index k = 1; k < std::ssize(paths); ++k) {
    const RigidState& state = engine->rigid_state(k);
    impulses[k] = state.total;
    RigidPath& path = paths[k];
    const Screw kick = path.response(impulses[k]);
    path.start = path.at(options.step, state.offset);
    path.velocity = path.velocity.plus(options.step, path.acceleration).plus(1, kick);
  }
  bool has_split = false;
  for (MovingTool& tool : tools) {
    if (const auto blade = tool.end_step(); blade && cut_parts(*blade)) has_split = true;
  }
  if (engine->is_overstretched()) {
    engine->read();
    for (std::size_t k = 0; k < parts.size(); ++k) {
      Part& own = parts[k];
      if (own.can_tear() && wounds_[k].seams(own).tear(own.body.tear_strain)) has_split = true;
    }
  }
  if (has_split) engine->load();
  return Status::ok;
}

bool PbdSystem::Workspace::cut_parts(const detail::narrow::Sweep& blade) {
  engine->read();
  bool has_split = false;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (wounds_[k].cut(parts[k], blade, steps)) has_split = true;
  }
  return has_split;
}

bool PbdSystem::Workspace::cut(const Blade& from, const Blade& to) {
  for (const Vector3& end : {from[0], from[1], to[0], to[1]}) check_vector("PbdSystem::cut", end);
  const detail::narrow::Sweep blade{{to_vec(from[0]), to_vec(from[1])},
                                    {to_vec(to[0]), to_vec(to[1])}};
  const bool has_split = cut_parts(blade);
  if (has_split) engine->load();
  return has_split;
}

void PbdSystem::Workspace::set_hold(Index body, Index vertex, const Hold& hold) {
  Part& own = part(body, false);
  check_number("vertex", vertex, own.holds.size());
  if (own.masses[vertex] == 0) return;
  Hold& old = own.holds[vertex];
  const bool touches_attachment =
      old.kind == Hold::Kind::attached || hold.kind == Hold::Kind::attached;
  old = {hold.kind, old.is_steered, hold.rigid, hold.point};
  engine->note_hold(own.first + vertex, old, touches_attachment);
}

}  // namespace turnbuckle
