#include "scene/ball_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace turnbuckle::detail {
namespace {

void check_ball_probe(const Probe& probe, std::size_t number, std::ptrdiff_t count) {
  if (probe.type == ProbeType::momentum || probe.type == ProbeType::kinetic_energy) return;
  if (probe.type != ProbeType::position && probe.type != ProbeType::velocity) {
    throw Error(ErrorCode::invalid_argument, fmt::format("probes[{}].type", number),
                "balls have no such probe", "Use position, velocity, momentum or kinetic_energy");
  }
  if (probe.ball < 0 || probe.ball >= count) {
    throw Error(ErrorCode::invalid_argument, fmt::format("probes[{}].ball", number),
                fmt::format("there is no ball {}", probe.ball), "Count the balls from 0");
  }
}

double mass_of(std::size_t ball, const std::vector<double>& masses) {
  return masses.empty() ? 1 : masses[ball % masses.size()];
}

}  // namespace

Momentum momentum_of(const Balls& balls, const std::vector<double>& masses) {
  const std::span<const Vector3> positions = balls.positions();
  const std::span<const Vector3> velocities = balls.velocities();
  Momentum sum{balls.momentum()};
  for (std::size_t k = 0; k < positions.size(); ++k) {
    const auto [x, y, z] = positions[k];
    const auto [u, v, w] = velocities[k];
    const Vector3 moment{y * w - z * v, z * u - x * w, x * v - y * u};
    for (const int axis : {0, 1, 2}) sum.angular[axis] += mass_of(k, masses) * moment[axis];
  }
  return sum;
}

double kinetic_energy_of(const Balls& balls, const std::vector<double>& masses) {
  const std::span<const Vector3> velocities = balls.velocities();
  double sum = 0;
  for (std::size_t k = 0; k < velocities.size(); ++k) {
    const auto [x, y, z] = velocities[k];
    sum += mass_of(k, masses) * (x * x + y * y + z * z);
  }
  return sum / 2;
}

Columns columns_of(const Scene& scene, const std::vector<double>& masses, const Balls& balls) {
  const auto is_position = [](const Probe& probe) { return probe.type == ProbeType::position; };
  std::vector<Probe> probes;
  std::ranges::copy_if(scene.probes, std::back_inserter(probes), is_position);
  const std::ptrdiff_t energy_column = 3 * std::ssize(probes);
  std::ranges::remove_copy_if(scene.probes, std::back_inserter(probes), is_position);
  Columns columns;
  for (const Probe& probe : probes) {
    if (probe.type == ProbeType::kinetic_energy) {
      columns.names.push_back(probe.name + ".value");
      continue;
    }
    const char* letter = probe.type == ProbeType::velocity ? "v" : "p";
    for (const char axis : {'x', 'y', 'z'}) {
      columns.names.push_back(probe.name + '.' + (is_position(probe) ? "" : letter) + axis);
    }
  }
  columns.names.insert(columns.names.begin() + energy_column, "energy");
  columns.sample = [&, probes, energy_column](std::vector<Cell>& row) {
    const auto append = [&](const Vector3& v) { row.insert(row.end(), {{v[0]}, {v[1]}, {v[2]}}); };
    row.clear();
    for (const Probe& probe : probes) {
      if (probe.type == ProbeType::position) append(balls.positions()[probe.ball]);
      if (probe.type == ProbeType::velocity) append(balls.velocities()[probe.ball]);
      if (probe.type == ProbeType::momentum) append(balls.momentum());
      if (probe.type == ProbeType::kinetic_energy)
        row.push_back({kinetic_energy_of(balls, masses)});
    }
    row.insert(row.begin() + energy_column, Cell{balls.energy()});
  };
  return columns;
}

Error placed_in_scene(const Error& error) {
  constexpr std::array<std::string_view, 5> of_fill{"count", "radius", "largest_radius", "mass",
                                                    "speed"};
  const std::string& member = error.place();
  std::string owner = std::ranges::count(of_fill, member) > 0 ? "balls.fill." : "balls.";
  if (member == "step") owner = "time.";
  if (member.starts_with("gravity") || error.code() == ErrorCode::device) owner = "";
  return {error.code(), owner + member, error.problem(), error.remedy()};
}

Balls make_balls(const Scene& scene) {
  if (scene.time.scheme || scene.time.step_error.value_or(0) > 0) {
    throw Error(ErrorCode::unsupported, scene.time.scheme ? "time.scheme" : "time.step_error",
                "balls take fixed steps by a scheme of their own", "Leave it out");
  }
  BallSettings settings = scene.balls.value_or(BallSettings{});
  settings.step = scene.time.step;
  for (std::size_t k = 0; k < scene.probes.size(); ++k) {
    check_ball_probe(scene.probes[k], k, std::ssize(settings.positions));
  }
  try {
    return Balls(settings);
  } catch (const Error& error) {
    throw placed_in_scene(error);
  }
}

}  // namespace turnbuckle::detail
