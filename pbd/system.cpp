#include <functional>

#include "collision/soft/checks.hpp"
#include "collision/soft/spoiling.hpp"
#include "pbd/workspace.hpp"

namespace turnbuckle {

using namespace detail::pbd;
using detail::soft::change_or_spoil;
using detail::soft::unspoilt;

namespace {

template <class Term>
auto sum_over(Engine& engine, const std::vector<Part>& parts, const Term& term) {
  engine.read();
  std::invoke_result_t<Term, const Part&> sum{};
  for (const Part& part : parts) sum = sum + std::invoke(term, part);
  return sum;
}

}  // namespace

PbdSystem::PbdSystem(std::vector<PbdBody> bodies, const PbdOptions& options,
                     const PbdSurroundings& surroundings)
    : workspace_(std::make_unique<Workspace>(std::move(bodies), options, surroundings)) {}
PbdSystem::PbdSystem(PbdSystem&& other) noexcept = default;
PbdSystem& PbdSystem::operator=(PbdSystem&& other) noexcept = default;
PbdSystem::~PbdSystem() = default;

Status PbdSystem::step() {
  return change_or_spoil(workspace_, [](Workspace& own) { return own.step(); });
}
Status PbdSystem::wait() { return unspoilt(workspace_).engine->wait(); }
void PbdSystem::copy_back() { unspoilt(workspace_).engine->copy_back(); }

double PbdSystem::time() const {
  return static_cast<double>(workspace_->steps) * workspace_->options.step;
}
int PbdSystem::substeps() const { return workspace_->options.substeps; }
std::vector<std::string> PbdSystem::warnings() const { return workspace_->warnings; }

std::span<const Vector3> PbdSystem::positions(Index body) const {
  return unspoilt(workspace_).part(body).positions;
}
std::span<const Vector3> PbdSystem::velocities(Index body) const {
  return unspoilt(workspace_).part(body).velocities;
}
std::span<const double> PbdSystem::masses(Index body) const {
  return unspoilt(workspace_).part(body, false).masses;
}
const Mesh& PbdSystem::mesh(Index body) const {
  return unspoilt(workspace_).part(body, false).mesh;
}
std::span<const Index> PbdSystem::parents(Index body) const {
  return unspoilt(workspace_).part(body, false).parents;
}

double PbdSystem::energy() const {
  const Vec gravity = to_vec(workspace_->options.gravity);
  return kinetic_energy() + unspoilt(workspace_).engine->elastic_energy() +
         sum_over(*unspoilt(workspace_).engine, workspace_->parts,
                  [&](const Part& part) { return part.potential_energy(gravity); });
}

double PbdSystem::kinetic_energy() const {
  return sum_over(*unspoilt(workspace_).engine, workspace_->parts, &Part::kinetic_energy);
}
Vector3 PbdSystem::momentum() const {
  return to_array(sum_over(*unspoilt(workspace_).engine, workspace_->parts, &Part::momentum));
}
Vector3 PbdSystem::angular_momentum() const {
  return to_array(
      sum_over(*unspoilt(workspace_).engine, workspace_->parts, &Part::angular_momentum));
}

void PbdSystem::set_positions(Index body, std::span<const Vector3> positions) {
  Part& part = unspoilt(workspace_).part(body);
  check_values("PbdSystem::set_positions", positions, part);
  change_or_spoil(workspace_, [&](Workspace& own) {
    part.set_positions(positions);
    own.engine->load();
  });
}

void PbdSystem::set_velocities(Index body, std::span<const Vector3> velocities) {
  Part& part = unspoilt(workspace_).part(body);
  check_values("PbdSystem::set_velocities", velocities, part);
  part.set_velocities(velocities);
  workspace_->engine->send_velocities();
}

void PbdSystem::set_forces(Index body, std::span<const Vector3> forces) {
  Part& part = unspoilt(workspace_).part(body, false);
  check_values("PbdSystem::set_forces", forces, part);
  part.forces.assign(forces.begin(), forces.end());
  workspace_->engine->send_forces();
}

void PbdSystem::pin(Index body, Index vertex, const Vector3& target) {
  check_vector("PbdSystem::pin", target);
  unspoilt(workspace_)
      .set_hold(body, vertex, {.kind = Hold::Kind::pinned, .point = to_vec(target)});
}

void PbdSystem::attach(Index body, Index vertex, Index rigid) {
  const Part& part = unspoilt(workspace_).part(body);
  check_number("vertex", vertex, part.holds.size());
  check_number("rigid", rigid, workspace_->rigid_count);
  const Vec anchor = workspace_->paths[rigid + 1].start.to_local(to_vec(part.positions[vertex]));
  unspoilt(workspace_)
      .set_hold(body, vertex, {.kind = Hold::Kind::attached, .rigid = rigid + 1, .point = anchor});
}

void PbdSystem::release(Index body, Index vertex) {
  unspoilt(workspace_).set_hold(body, vertex, {});
}

void PbdSystem::move(Index rigid, const RigidMotion& motion) {
  constexpr const char* place = "PbdSystem::move";
  check_number("rigid", rigid, workspace_->rigid_count);
  check_pose(place, motion.pose);
  const auto screw = [&](const Vector3& linear, const Vector3& angular) {
    check_vector(place, linear);
    check_vector(place, angular);
    return Screw{to_vec(linear), to_vec(angular)};
  };
  RigidPath path{frame_of(motion.pose), screw(motion.velocity, motion.angular_velocity),
                 screw(motion.acceleration, motion.angular_acceleration)};
  for (std::size_t row = 0; row < 6; ++row) {
    const double* m = &motion.mobility[6 * row];
    path.mobility[row] = screw({m[0], m[1], m[2]}, {m[3], m[4], m[5]});
  }
  for (const auto& [point, normal] : motion.supports) {
    if (path.support_count == RigidPath::most_supports) break;
    path.supports[path.support_count++] =
        screw(normal, to_array(cross(to_vec(point) - path.start.origin, to_vec(normal))));
  }
  const Frame told = path.start, last = workspace_->paths[rigid + 1].start;
  if (const Screw& felt = workspace_->impulses[rigid + 1];
      motion.is_correction && felt.times(felt) > 0) {
    const Vec turn = 0.5 * (cross(last.x, told.x) + cross(last.y, told.y) + cross(last.z, told.z));
    path.start = last;
    path.velocity =
        path.velocity.plus(0.2 / workspace_->options.step, {told.origin - last.origin, turn});
  }
  workspace_->lags[rigid + 1] = path.start.origin - told.origin;
  workspace_->paths[rigid + 1] = path;
}

Wrench PbdSystem::load(Index rigid) const {
  check_number("rigid", rigid, workspace_->rigid_count);
  const Screw mean = Screw{}.plus(1 / workspace_->options.step, workspace_->impulses[rigid + 1]);
  return {to_array(mean.linear),
          to_array(mean.angular + cross(workspace_->lags[rigid + 1], mean.linear))};
}

void PbdSystem::move_tool(Index tool, const ToolState& target) {
  check_number("tool", tool, workspace_->tools.size());
  check_state(target);
  workspace_->tools[tool].aim(target);
}

Wrench PbdSystem::tool_load(Index tool) const {
  check_number("tool", tool, workspace_->tools.size());
  const MovingTool& own = workspace_->tools[tool];
  Screw sum{};
  for (Index k = own.rigid(); k < own.rigid() + own.rigid_count(); ++k) {
    const auto [force, torque] = workspace_->impulses[k];
    const Vec arm = workspace_->paths[k].start.origin - to_vec(own.state().position);
    sum = sum.plus(1 / workspace_->options.step, {force, torque + cross(arm, force)});
  }
  return {to_array(sum.linear), to_array(sum.angular)};
}

bool PbdSystem::cut(const Blade& from, const Blade& to) {
  return change_or_spoil(workspace_, [&](Workspace& own) { return own.cut(from, to); });
}

}  // namespace turnbuckle
