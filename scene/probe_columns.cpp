#include "scene/probe_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "scene/soft/checks.hpp"

namespace turnbuckle::detail {
namespace {

using Kind = Cell::Kind;

bool needs_solve(const Probe& probe) {
  return probe.type == ProbeType::acceleration || probe.type == ProbeType::reaction ||
         probe.type == ProbeType::effort;
}

void append(std::vector<Cell>& row, std::span<const double> values) {
  for (const double value : values) row.push_back({value});
}

void append(std::vector<Cell>& row, bool flag) { row.push_back({flag ? 1.0 : 0.0, Kind::flag}); }

/// A CoordinateReading or a ForceReading.
template <class Reading>
void append_reading(std::vector<Cell>& row, const Reading& reading) {
  row.insert(row.end(),
             {{reading.value, Kind::with_rate, reading.rate}, {reading.rate}, {reading.force}});
}

void append_contact(std::vector<Cell>& row, const Probe& probe, const Model& model,
                    const State& state) {
  Wrench sum;
  double points = 0;
  double depth = 0;
  for (const Contact& contact : model.contacts(state)) {
    const bool is_second = contact.bodies[1] == probe.body;
    if (!is_second && contact.bodies[0] != probe.body) continue;
    if (probe.with && contact.bodies[is_second ? 0 : 1] != *probe.with) continue;
    const double sign = is_second ? 1 : -1;
    const Vector3& arm = contact.arms[is_second ? 1 : 0];
    for (std::size_t k = 0; k < 3; ++k) {
      const std::size_t next = (k + 1) % 3;
      const std::size_t last = (k + 2) % 3;
      sum.force[k] += sign * contact.force[k];
      sum.torque[k] += sign * (arm[next] * contact.force[last] - arm[last] * contact.force[next]);
    }
    ++points;
    depth = std::max(depth, contact.depth);
  }
  append(row, sum.force);
  append(row, sum.torque);
  row.insert(row.end(), {{points, Kind::flag}, {depth}});
}

void check_probe(const Probe& probe, const Scene& scene, std::size_t number) {
  const Mechanism& mechanism = scene.mechanism;
  const auto fail = [&](const char* member, std::string problem, const char* remedy) {
    throw Error(ErrorCode::invalid_argument, fmt::format("probes[{}].{}", number, member),
                std::move(problem), remedy);
  };
  const auto check_index = [&](const char* member, Index index, const auto& parts) {
    if (index >= 0 && index < std::ssize(parts)) return;
    fail(member, fmt::format("there is no part {}", index),
         "Use an index into the mechanism's list");
  };
  if (probe.type < ProbeType::position || probe.type > ProbeType::tool) {
    fail("type", "it is unknown", "Use a value of ProbeType");
  }
  if (probe.type == ProbeType::tool) check_index("tool", probe.tool, scene.tools);
  if (probe.deformable) {
    check_index("deformable", *probe.deformable, scene.deformables);
    const std::size_t count = mesh_of(scene.deformables[*probe.deformable]).vertices.size();
    if (probe.vertex < 0 || static_cast<std::size_t>(probe.vertex) >= count)
      fail("vertex", fmt::format("there is no vertex {} among {}", probe.vertex, count),
           "Count from 0");
    if (probe.type != ProbeType::position && probe.type != ProbeType::velocity)
      fail("type", "a vertex has no such probe", "Use position or velocity");
  }
  if (probe.body != ground) check_index("body", probe.body, mechanism.bodies);
  if (probe.with && *probe.with != ground) check_index("with", *probe.with, mechanism.bodies);
  if (probe.with == probe.body) fail("with", "a body does not touch itself", "Name another");
  if (!std::ranges::all_of(probe.point, [](double x) { return std::abs(x) <= 1e30; })) {
    fail("point", "it is out of range", "Use numbers of at most 1e30");
  }
  if (probe.type == ProbeType::reaction) check_index("joint", probe.joint, mechanism.joints);
  if (probe.type == ProbeType::effort) {
    check_index("constraint", probe.constraint, mechanism.constraints);
  }
  if (probe.type == ProbeType::coordinate) {
    const auto [joint, index] = probe.coordinate;
    check_index("coordinate", joint, mechanism.joints);
    const int count = coordinate_count(mechanism.joints[joint].type);
    if (index < 0 || index >= count) {
      fail("coordinate", fmt::format("the joint has no coordinate {}", index),
           count == 0 ? "Probe the pose of its body" : "Count its coordinates from 0");
    }
  }
  if (probe.type == ProbeType::force) {
    check_index("force", probe.force, mechanism.forces);
    const Force& force = mechanism.forces[probe.force];
    if (!std::holds_alternative<Spring>(force) && !std::holds_alternative<Motor>(force) &&
        !std::holds_alternative<Cylinder>(force)) {
      fail("force", "this kind of force has no reading", "Name a spring, a motor or a cylinder");
    }
  }
}

}  // namespace

void check_probes(const Scene& scene) {
  for (std::size_t k = 0; k < scene.probes.size(); ++k) {
    check_probe(scene.probes[k], scene, k);
  }
}

ProbeColumns::ProbeColumns(const Scene& scene, Model model, const Simulation* simulation)
    : model_(std::move(model)), simulation_(simulation) {
  check_probes(scene);
  for (const Probe& probe : scene.probes) {
    (probe.type == ProbeType::position ? positions_ : others_).push_back(probe);
  }
  if (std::ranges::any_of(others_, needs_solve)) reactions_.emplace(model_);
}

std::vector<const char*> ProbeColumns::suffixes(const Probe& probe) const {
  switch (probe.type) {
    case ProbeType::position:
      return {"x", "y", "z"};
    case ProbeType::pose:
      return {"x", "y", "z", "qw", "qx", "qy", "qz"};
    case ProbeType::velocity:
      if (probe.deformable) return {"vx", "vy", "vz"};
      return {"vx", "vy", "vz", "wx", "wy", "wz"};
    case ProbeType::acceleration:
      return {"ax", "ay", "az", "alpha_x", "alpha_y", "alpha_z"};
    case ProbeType::force:
      if (std::holds_alternative<Cylinder>(model_.mechanism().forces[probe.force])) {
        return {"value", "rate", "force", "cap_pressure", "rod_pressure"};
      }
      [[fallthrough]];
    case ProbeType::coordinate:
      return {"value", "rate", "force"};
    case ProbeType::reaction:
      return {"fx",        "fy",        "fz",        "tx",        "ty",        "tz",
              "fx_unique", "fy_unique", "fz_unique", "tx_unique", "ty_unique", "tz_unique"};
    case ProbeType::effort:
      return {"value", "unique"};
    case ProbeType::momentum:
      return {"px", "py", "pz", "lx", "ly", "lz"};
    case ProbeType::contact:
      return {"fx", "fy", "fz", "tx", "ty", "tz", "points", "depth"};
    case ProbeType::tool:
      return {"fx", "fy", "fz", "tx", "ty", "tz"};
    case ProbeType::kinetic_energy:
      break;
  }
  return {"value"};
}

std::vector<std::string> ProbeColumns::names() const {
  std::vector<std::string> result;
  const auto add_names = [&](const Probe& probe) {
    for (const char* suffix : suffixes(probe)) result.push_back(probe.name + '.' + suffix);
  };
  std::ranges::for_each(positions_, add_names);
  result.emplace_back("energy");
  std::ranges::for_each(others_, add_names);
  return result;
}

void ProbeColumns::sample(const State& state, std::vector<Cell>& row) {
  row.clear();
  for (const Probe& probe : positions_) add(probe, state, row);
  row.push_back({simulation_ != nullptr ? simulation_->energy() : model_.energy(state)});
  const Reactions* solved =
      reactions_ && reactions_->update(state) == Status::ok ? &*reactions_ : nullptr;
  for (const Probe& probe : others_) {
    if (!needs_solve(probe)) {
      add(probe, state, row);
    } else if (solved != nullptr) {
      add_solved(probe, *solved, row);
    } else {
      row.insert(row.end(), suffixes(probe).size(), {std::numeric_limits<double>::quiet_NaN()});
    }
  }
}

void ProbeColumns::add(const Probe& probe, const State& state, std::vector<Cell>& row) const {
  if (probe.deformable) {
    append(row, (probe.type == ProbeType::position
                     ? simulation_->positions(*probe.deformable)
                     : simulation_->velocities(*probe.deformable))[probe.vertex]);
  } else if (probe.type == ProbeType::position || probe.type == ProbeType::pose) {
    const Vector3 position = model_.position(state, probe.body, probe.point);
    const Vector3 velocity = model_.velocity(state, probe.body, probe.point);
    for (std::size_t k = 0; k < 3; ++k) row.push_back({position[k], Kind::with_rate, velocity[k]});
    if (probe.type == ProbeType::position) return;
    append(row, model_.orientation(state, probe.body));
    row[row.size() - 4].kind = Kind::quaternion;
  } else if (probe.type == ProbeType::velocity) {
    append(row, model_.velocity(state, probe.body, probe.point));
    append(row, model_.twist(state, probe.body).angular_velocity);
  } else if (probe.type == ProbeType::coordinate) {
    append_reading(row, model_.coordinate(state, probe.coordinate));
  } else if (probe.type == ProbeType::force) {
    const ForceReading reading = model_.force(state, probe.force);
    append_reading(row, reading);
    if (std::holds_alternative<Cylinder>(model_.mechanism().forces[probe.force])) {
      append(row, reading.pressures);
    }
  } else if (probe.type == ProbeType::momentum) {
    const Momentum momentum =
        simulation_ != nullptr ? simulation_->momentum() : model_.momentum(state);
    append(row, momentum.linear);
    append(row, momentum.angular);
  } else if (probe.type == ProbeType::tool) {
    const Wrench load = simulation_->tool_load(probe.tool);
    append(row, load.force);
    append(row, load.torque);
  } else if (probe.type == ProbeType::contact) {
    append_contact(row, probe, model_, state);
  } else {
    row.push_back(
        {simulation_ != nullptr ? simulation_->kinetic_energy() : model_.kinetic_energy(state)});
  }
}

void ProbeColumns::add_solved(const Probe& probe, const Reactions& reactions,
                              std::vector<Cell>& row) const {
  if (probe.type == ProbeType::acceleration) {
    append(row, reactions.acceleration(probe.body, probe.point));
    append(row, reactions.angular_acceleration(probe.body));
  } else if (probe.type == ProbeType::reaction) {
    const Reaction reaction = reactions.joint(probe.joint);
    append(row, reaction.wrench.force);
    append(row, reaction.wrench.torque);
    for (const bool unique : reaction.force_is_unique) append(row, unique);
    for (const bool unique : reaction.torque_is_unique) append(row, unique);
  } else {
    const Effort effort = reactions.constraint(probe.constraint);
    row.push_back({effort.value});
    append(row, effort.is_unique);
  }
}

}  // namespace turnbuckle::detail
