#include "collision/soft/checks.hpp"
#include "collision/soft/spoiling.hpp"
#include "springs/checks.hpp"
#include "springs/workspace.hpp"

namespace turnbuckle {

using namespace detail::springs;
using detail::soft::change_or_spoil;
using detail::soft::unspoilt;

SpringSystem::SpringSystem(SpringBody body, const SpringOptions& options,
                           const SpringSurroundings& surroundings) {
  detail::check_body(body);
  workspace_ = std::make_unique<Workspace>(std::move(body), options, surroundings);
}
SpringSystem::SpringSystem(SpringSystem&& other) noexcept = default;
SpringSystem& SpringSystem::operator=(SpringSystem&& other) noexcept = default;
SpringSystem::~SpringSystem() = default;

Status SpringSystem::step() {
  return change_or_spoil(workspace_, [](Workspace& own) { return own.step(); });
}
Status SpringSystem::wait() { return unspoilt(workspace_).engine->wait(); }
void SpringSystem::copy_back() { unspoilt(workspace_).engine->copy_back(); }

double SpringSystem::time() const {
  return static_cast<double>(workspace_->steps) * workspace_->organ.options.step;
}
double SpringSystem::stable_step() const { return workspace_->organ.stable_step; }
int SpringSystem::substeps() const { return workspace_->organ.substeps; }
std::size_t SpringSystem::spring_count() const { return workspace_->organ.network.springs.size(); }
std::vector<std::string> SpringSystem::warnings() const { return workspace_->warnings; }

std::span<const Vector3> SpringSystem::positions() const {
  return unspoilt(workspace_).body().positions;
}
std::span<const Vector3> SpringSystem::velocities() const {
  return unspoilt(workspace_).body().velocities;
}
std::span<const double> SpringSystem::masses() const {
  return unspoilt(workspace_).organ.body.masses;
}
const Mesh& SpringSystem::mesh() const { return unspoilt(workspace_).organ.body.mesh; }
std::span<const Index> SpringSystem::parents() const {
  return unspoilt(workspace_).organ.body.parents;
}
std::vector<Vector3> SpringSystem::internal_forces() const {
  return unspoilt(workspace_).engine->internal_forces();
}

double SpringSystem::energy() const {
  const Substance& body = unspoilt(workspace_).body();
  return body.kinetic_energy() + body.potential_energy(to_vec(workspace_->organ.options.gravity)) +
         workspace_->organ.network.energy(body.positions);
}
double SpringSystem::kinetic_energy() const { return unspoilt(workspace_).body().kinetic_energy(); }
Vector3 SpringSystem::momentum() const { return to_array(unspoilt(workspace_).body().momentum()); }
Vector3 SpringSystem::angular_momentum() const {
  return to_array(unspoilt(workspace_).body().angular_momentum());
}

void SpringSystem::set_positions(std::span<const Vector3> positions) {
  check_values("SpringSystem::set_positions", positions, unspoilt(workspace_).body());
  std::vector<Vector3> free(positions.begin(), positions.end());
  workspace_->leave_voxels(free);
  unspoilt(workspace_).body().set_positions(free);
  workspace_->engine->send_state();
}

void SpringSystem::set_velocities(std::span<const Vector3> velocities) {
  check_values("SpringSystem::set_velocities", velocities, unspoilt(workspace_).body());
  unspoilt(workspace_).body().set_velocities(velocities);
  workspace_->engine->send_state();
}

void SpringSystem::set_forces(std::span<const Vector3> forces) {
  check_values("SpringSystem::set_forces", forces, unspoilt(workspace_).organ.body);
  unspoilt(workspace_).organ.body.forces.assign(forces.begin(), forces.end());
  workspace_->engine->send_forces();
}

void SpringSystem::pin(Index vertex, const Vector3& target) {
  Substance& body = unspoilt(workspace_).organ.body;
  check_number("vertex", vertex, body.holds.size());
  check_vector("SpringSystem::pin", target);
  if (body.masses[vertex] == 0) return;
  const bool was_gripped = body.holds[vertex].kind == Hold::Kind::attached;
  body.holds[vertex] = {Hold::Kind::pinned, body.holds[vertex].is_steered, 0, to_vec(target)};
  if (was_gripped) workspace_->engine->note_grips();
  workspace_->engine->note_pin(vertex);
}

void SpringSystem::release(Index vertex) {
  Substance& body = unspoilt(workspace_).organ.body;
  check_number("vertex", vertex, body.holds.size());
  if (body.holds[vertex].kind != Hold::Kind::pinned || body.masses[vertex] == 0) return;
  body.holds[vertex].kind = Hold::Kind::free;
  workspace_->engine->note_pin(vertex);
}

void SpringSystem::move_tool(Index tool, const ToolState& target) {
  check_number("tool", tool, workspace_->organ.kit.tools.size());
  check_state(target);
  workspace_->organ.kit.tools[tool].aim(target);
}

Wrench SpringSystem::tool_load(Index tool) const {
  check_number("tool", tool, workspace_->organ.kit.tools.size());
  const Screw load = unspoilt(workspace_).engine->tool_load(tool);
  return {to_array(load.linear), to_array(load.angular)};
}

}  // namespace turnbuckle
