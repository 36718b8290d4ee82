#include "turnbuckle/fem/system.hpp"

#include <fmt/core.h>

#include "collision/soft/checks.hpp"
#include "fem/checks.hpp"
#include "fem/step/stepper.hpp"
#include "fem/stress.hpp"

namespace turnbuckle {

using namespace detail::fem;
using namespace detail::soft;

namespace {

FemBody checked(FemBody body, const FemOptions& options) {
  detail::check_body(body);
  check_vector("gravity", options.gravity);
  check_step("step", options.step);
  return body;
}

}  // namespace

class FemSystem::Workspace : public Stepper {
 public:
  Workspace(FemBody given, const FemOptions& options, const FemSurroundings& around)
      : Stepper(checked(std::move(given), options), options, around),
        gravity(to_vec(options.gravity)),
        step_length(options.step),
        forces(count()),
        displacements_(count()),
        positions_(count()),
        velocities_(count()),
        stresses_(count()),
        product_(std::max(3 * count(), space->size())) {
    if (solid.left_out > 0)
      warnings.push_back(
          fmt::format("the body has {} flat elements, which are left out.", solid.left_out));
    if (solid.elements.empty() && squared(gravity) > 0)
      warnings.emplace_back(
          "a reduced body on a mere surface has no weight. Give it its volume mesh and its .U "
          "file.");
    if (std::ranges::any_of(around.tools, [](const PlacedTool& one) {
          return std::holds_alternative<tool::Knife>(one.kind);
        }))
      warnings.emplace_back("finite elements cannot be cut, so a knife passes through them.");
    for (Index k = 0; k < count(); ++k) moment = moment + solid.masses[k] * substance.rest(k);
  }

  Index count() const { return solid.vertex_count(); }
  void changed() { has_ = {}; }

  std::span<const Vector3> displacements() {
    if (!std::exchange(has_.displacements, true)) space->expand(q, displacements_);
    return displacements_;
  }
  std::span<const Vector3> positions() {
    if (std::exchange(has_.positions, true)) return positions_;
    const std::span<const Vector3> moved = displacements();
    for (Index k = 0; k < count(); ++k)
      positions_[k] = to_array(substance.rest(k) + to_vec(moved[k]));
    return positions_;
  }
  std::span<const Vector3> velocities() {
    if (!std::exchange(has_.velocities, true)) space->expand(v, velocities_);
    return velocities_;
  }
  std::span<const double> stresses() {
    if (!std::exchange(has_.stresses, true)) von_mises(solid, displacements(), stresses_);
    return stresses_;
  }

  double kinetic_energy() {
    const Space::Out product = std::span(product_).first(v.size());
    space->times_mass(v, product);
    return inner(v, product) / 2;
  }
  Vec angular_momentum() {
    solid.times_mass(flat(velocities()), product_);
    Vec sum{};
    for (Index k = 0; k < count(); ++k)
      sum = sum + cross(to_vec(positions()[k]),
                        {product_[3 * k], product_[3 * k + 1], product_[3 * k + 2]});
    return sum;
  }
  void look_for_crushing() {
    is_crushed = is_crushed || least_volume(solid, displacements()) < 0.2;
  }

  Vec gravity;
  double step_length;
  std::int64_t steps = 0;
  Vec moment{};  // Of the mass at rest.
  std::vector<Vector3> forces;
  std::vector<std::string> warnings;
  bool is_crushed = false;

 private:
  struct {
    bool displacements, positions, velocities, stresses;
  } has_{};
  std::vector<Vector3> displacements_, positions_, velocities_;
  std::vector<double> stresses_, product_;
};

FemSystem::FemSystem(FemBody body, const FemOptions& options, const FemSurroundings& surroundings)
    : workspace_(std::make_unique<Workspace>(std::move(body), options, surroundings)) {}
FemSystem::FemSystem(FemSystem&& other) noexcept = default;
FemSystem& FemSystem::operator=(FemSystem&& other) noexcept = default;
FemSystem::~FemSystem() = default;

Status FemSystem::step() {
  Workspace& own = *workspace_;
  const Status status = own.step();
  own.changed();
  if (status != Status::ok) return status;
  if (++own.steps % 16 == 0 && !own.body.model) own.look_for_crushing();
  return status;
}

Status FemSystem::settle() {
  workspace_->changed();
  return workspace_->settle();
}

std::vector<std::string> FemSystem::warnings() const {
  workspace_->look_for_crushing();
  std::vector<std::string> all = workspace_->warnings;
  if (workspace_->is_crushed) {
    all.emplace_back(
        "an element was crushed to under a fifth of its volume, where this material gives way. "
        "Lessen the load, or spread it.");
  }
  return all;
}

double FemSystem::time() const {
  return static_cast<double>(workspace_->steps) * workspace_->step_length;
}
int FemSystem::substeps() const { return workspace_->substeps; }
FemEffort FemSystem::effort() const { return workspace_->effort(); }
const Mesh& FemSystem::mesh() const { return workspace_->body.mesh; }
std::span<const double> FemSystem::masses() const { return workspace_->solid.masses; }
std::span<const Vector3> FemSystem::positions() const { return workspace_->positions(); }
std::span<const Vector3> FemSystem::velocities() const { return workspace_->velocities(); }
std::span<const double> FemSystem::stresses() const { return workspace_->stresses(); }
std::span<const double> FemSystem::coordinates() const { return workspace_->q; }

Vector3 FemSystem::position(Index vertex) const {
  const Workspace& own = *workspace_;
  check_number("vertex", vertex, own.count());
  return to_array(own.substance.rest(vertex) + own.space->displacement(vertex, own.q));
}

Vector3 FemSystem::velocity(Index vertex) const {
  check_number("vertex", vertex, workspace_->count());
  return to_array(workspace_->space->displacement(vertex, workspace_->v));
}

std::vector<Vector3> FemSystem::internal_forces() const {
  return elastic_forces(workspace_->solid, workspace_->displacements());
}

double FemSystem::energy() const {
  const Workspace& own = *workspace_;
  return kinetic_energy() + elastic_energy() - inner(own.weight, own.q) -
         dot(own.gravity, own.moment);
}

double FemSystem::kinetic_energy() const { return workspace_->kinetic_energy(); }
double FemSystem::elastic_energy() const {
  return workspace_->space->elastic_energy(workspace_->q);
}
Vector3 FemSystem::angular_momentum() const { return to_array(workspace_->angular_momentum()); }

Vector3 FemSystem::momentum() const {
  Vec sum{};
  for (Index k = 0; k < workspace_->count(); ++k) sum = sum + masses()[k] * to_vec(velocities()[k]);
  return to_array(sum);
}

void FemSystem::set_positions(std::span<const Vector3> positions) {
  Workspace& own = *workspace_;
  check_values("positions", positions, own.substance);
  std::vector<Vector3> displacements(own.count());
  for (Index k = 0; k < own.count(); ++k)
    displacements[k] = to_array(to_vec(positions[k]) - own.substance.rest(k));
  own.space->project(displacements, own.q);
  own.substance.set_positions(positions);
  own.surroundings.kept.clear();
  own.changed();
}

void FemSystem::set_velocities(std::span<const Vector3> velocities) {
  Workspace& own = *workspace_;
  check_values("velocities", velocities, own.substance);
  own.substance.set_velocities(velocities);
  own.space->project(own.substance.velocities, own.v);
  own.changed();
}

void FemSystem::set_forces(std::span<const Vector3> forces) {
  Workspace& own = *workspace_;
  check_values("forces", forces, own.substance);
  std::ranges::copy(forces, own.forces.begin());
  std::ranges::fill(own.applied, 0);
  for (Index k = 0; k < own.count(); ++k) {
    if (forces[k] != Vector3{}) own.space->add_force(k, to_vec(forces[k]), own.applied);
  }
}

void FemSystem::set_force(Index vertex, const Vector3& force) {
  Workspace& own = *workspace_;
  check_number("vertex", vertex, own.count());
  check_vector("force", force);
  own.space->add_force(vertex, to_vec(force) - to_vec(std::exchange(own.forces[vertex], force)),
                       own.applied);
}

void FemSystem::pin(Index vertex, const Vector3& target) {
  Workspace& own = *workspace_;
  check_number("vertex", vertex, own.count());
  check_vector("target", target);
  if (own.body.model && own.space->is_held(vertex) && target != mesh().vertices[vertex]) {
    fail("vertex", fmt::format("the basis holds vertex {} still", vertex),
         "Reduce the body without fixing the vertices that must move");
  }
  Hold& hold = own.substance.holds[vertex];
  hold.point = to_vec(target);
  if (std::exchange(hold.kind, Hold::Kind::pinned) != Hold::Kind::pinned) own.hold_changed(vertex);
}

void FemSystem::release(Index vertex) {
  Workspace& own = *workspace_;
  check_number("vertex", vertex, own.count());
  if (own.body.model && own.space->is_held(vertex))
    fail("vertex", fmt::format("the basis holds vertex {} still", vertex),
         "Reduce the body without fixing it");
  own.substance.holds[vertex].kind = Hold::Kind::free;
  own.hold_changed(vertex);
}

void FemSystem::move_tool(Index tool, const ToolState& target) {
  check_number("tool", tool, workspace_->surroundings.tools.size());
  check_state(target);
  workspace_->surroundings.tools[tool].aim(target);
}

Wrench FemSystem::tool_load(Index tool) const {
  check_number("tool", tool, workspace_->surroundings.tools.size());
  return workspace_->surroundings.loads[tool];
}

}  // namespace turnbuckle
