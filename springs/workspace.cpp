#include "springs/workspace.hpp"

#include <fmt/core.h>

#include "collision/soft/checks.hpp"
#include "springs/checks.hpp"

namespace turnbuckle {

using namespace detail::springs;

namespace {

constexpr double most_substeps = 1e6;

/// The nearest point of a voxel within two of its own that is free.
std::optional<Vec> way_out(const VoxelGrid& voxels, const Vec& point) {
  const double s = voxels.spacing(), inset = 1e-3 * s;
  const Vec corner{s * std::floor(point.x / s), s * std::floor(point.y / s),
                   s * std::floor(point.z / s)};
  std::optional<Vec> best;
  for (int k = 0; k < 125; ++k) {
    const std::array place{k % 5 - 2, k / 5 % 5 - 2, k / 25 - 2};
    const Vec low = corner + Vec{s * place[0], s * place[1], s * place[2]};
    const auto [least, most] = detail::narrow::Extents{low, low + Vec{s, s, s}}.grown(-inset);
    const Vec nearest = lower(upper(point, least), most);
    if (!voxels.is_occupied(to_array(nearest)) &&
        (!best || squared(nearest - point) < squared(*best - point)))
      best = nearest;
  }
  return best;
}

}  // namespace

SpringSystem::Workspace::Workspace(SpringBody body, const SpringOptions& options,
                                   const SpringSurroundings& surroundings)
    : organ{Substance(std::move(body.mesh), makeup_of(body)), std::move(body), options,
            surroundings.voxels} {
  check_run(options);
  if (organ.body.dimension >= 2) organ.kit.obstacles = {organ.body.size, organ.body.size};
  for (const PlacedTool& tool : surroundings.tools) {
    within(fmt::format("tools[{}]", organ.kit.tools.size()), [&] { check_tool(tool); });
    organ.kit.tools.emplace_back(tool, organ.kit.obstacles, organ.kit.paths);
  }
  leave_voxels(organ.body.positions);
  choose_substeps();
  organ.body.add_warnings("the body", warnings);
  if (options.single_precision)
    warn_of_rounding(organ.body, to_vec(options.gravity), organ.substep(), warnings);
  engine = make_engine(organ);
  engine->load();
}

void SpringSystem::Workspace::leave_voxels(std::vector<Vector3>& positions) const {
  if (!organ.voxels) return;
  for (Index k = 0; k < organ.body.count(); ++k) {
    // Single precision may round a point that is on a face into the voxel.
    const auto [x, y, z] = positions[k];
    const Vector3 rounded{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    if (organ.body.inverse_mass(k) == 0 ||
        !organ.voxels->is_occupied(organ.options.single_precision ? rounded : positions[k]))
      continue;
    const std::optional<Vec> free = way_out(*organ.voxels, to_vec(positions[k]));
    if (!free)
      fail("mesh", fmt::format("vertex {} is deep inside the surroundings", k),
           "Move the body out, or fix that vertex");
    positions[k] = to_array(*free);
  }
}

// Verlet's rule is stable for h omega < 2 (sqrt(1 + z^2) - z), with the damping ratio z.
void SpringSystem::Workspace::choose_substeps() {
  constexpr double margin = 0.75;
  const double omega = std::max(organ.network.highest_frequency(organ.body), 1e-12);
  if (steps == 0) organ.relaxation = organ.settings.relaxation.value_or(0.2 / omega);
  const double ratio = organ.relaxation * omega / 2;
  organ.stable_step = margin * 2 / omega / (std::hypot(1, ratio) + ratio);
  const double substeps = std::ceil(organ.options.step / organ.stable_step);
  if (!(substeps <= most_substeps) && steps == 0) {
    fail("step",
         fmt::format("the stable step is {:.3g} s, so it would take over {:g} substeps",
                     organ.stable_step, most_substeps),
         "Use a shorter step, a softer material, or a mesh without slivers",
         ErrorCode::limit_exceeded);
  }
  usual_substeps_ = static_cast<int>(std::clamp(substeps, 1.0, 100 * most_substeps));
  organ.substeps = haste_ * usual_substeps_;
}

// Tets stiffen as they are stretched, and a fast tool stretches them before that can be seen.
void SpringSystem::Workspace::hasten() {
  int wanted = 1 << engine->stretch_level();
  for (const MovingTool& tool : organ.kit.tools) {
    if (tool.thinness() == HUGE_VAL) continue;
    while (wanted < 16 && tool.travel() > 0.1 * organ.body.size * wanted * usual_substeps_)
      wanted *= 2;
  }
  const double time = static_cast<double>(steps) * organ.options.step;
  if (wanted >= haste_) hastened_until_ = time + 200 * organ.stable_step;
  if (wanted <= haste_ && (wanted == haste_ || time <= hastened_until_)) return;
  engine->read();
  haste_ = wanted;
  organ.substeps = haste_ * usual_substeps_;
  engine->send_state();
}

Status SpringSystem::Workspace::step() {
  hasten();
  for (MovingTool& tool : organ.kit.tools) {
    if (tool.changes_grip()) {
      tool.change_grip(body(), [](Index /*vertex*/) {});
      engine->note_grips();
    }
    tool.begin_step(organ.kit.paths, organ.options.step);
  }
  if (const Status status = engine->step(); status != Status::ok) return status;
  ++steps;
  bool has_split = false;
  for (MovingTool& tool : organ.kit.tools) {
    if (const auto blade = tool.end_step(); blade && wound_.cut(body(), *blade, steps))
      has_split = true;
  }
  if (!has_split) return Status::ok;
  organ.network = Network(organ.body, organ.settings.stiffness);
  choose_substeps();
  engine->load();
  return Status::ok;
}

void detail::check_body(const SpringBody& body) {
  check_makeup(body.mesh, makeup_of(body), !body.stiffness);
  if (body.mesh.dimension() == 0)
    fail("mesh", "it has no elements", "Give it tets, triangles or lines");
  if (body.relaxation) check_range("relaxation", *body.relaxation, 0, 1e6);
  if (body.stiffness) check_range("stiffness", *body.stiffness, 1e-12, 1e15);
}

}  // namespace turnbuckle
