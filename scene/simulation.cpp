#include "turnbuckle/scene/simulation.hpp"

#include "collision/soft/checks.hpp"
#include "scene/ball_run.hpp"
#include "scene/names.hpp"
#include "scene/probe_columns.hpp"
#include "scene/soft/checks.hpp"
#include "scene/soft/soft_scene.hpp"
#include "scene/time_settings.hpp"
#include "turnbuckle/multibody/equilibrium.hpp"

namespace turnbuckle {

using namespace detail;

namespace {

struct LoneMechanism {
  LoneMechanism(const Mechanism& mechanism, const IntegratorOptions& options)
      : model(mechanism),
        integrator(model, options),
        started(integrator.start(state)),
        solver(options.solver),
        is_controlled(options.step_error > 0) {}

  Model model;
  Integrator integrator;
  State state;
  StartResult started;
  SolverOptions solver;
  bool is_controlled;
};

[[noreturn]] void refuse_for_balls(const char* what) {
  throw Error(ErrorCode::unsupported, "balls", fmt::format("these have no {}", what),
              "Step them, and read the balls or the probes");
}

}  // namespace

class Simulation::Workspace {
 public:
  Workspace(const Scene& scene, const IntegratorOptions& options) : step(scene.time.step) {
    check_time(scene.time);
    check_deformables(scene);
    if (scene.balls) {
      balls = std::make_unique<Balls>(make_balls(scene));
      ball_masses = scene.balls->masses;
      ball_columns = columns_of(scene, ball_masses, *balls);
    } else if (scene.deformables.empty()) {
      lone = std::make_unique<LoneMechanism>(scene.mechanism, settings_for(scene.time, options));
    } else {
      soft = std::make_unique<SoftScene>(scene, options);
    }
    if (!balls) probes = std::make_unique<ProbeColumns>(scene, model());
    names = SceneNames(scene, balls ? ball_columns.names : probes->names());
  }

  const Model& model() const {
    if (balls) refuse_for_balls("mechanism");
    return lone ? lone->model : soft->coupling.model();
  }
  State& state() const {
    if (balls) refuse_for_balls("mechanism");
    return lone ? lone->state : soft->coupling.state();
  }
  std::span<const std::unique_ptr<SoftMethod>> methods() const {
    if (!soft) return {};
    return soft->methods;
  }
  const SoftScene::Seat& seat(Index deformable) const {
    check_index("deformable", deformable, soft ? soft->seats.size() : 0);
    return soft->seats[deformable];
  }
  SoftScene::HeldTool& tool(Index number) const {
    check_index("tool", number, soft ? soft->tools.size() : 0);
    return soft->tools[number];
  }

  double step;
  // There is just one of these three.
  std::unique_ptr<LoneMechanism> lone;
  std::unique_ptr<SoftScene> soft;
  std::unique_ptr<Balls> balls;

  std::vector<double> ball_masses;
  Columns ball_columns;
  std::unique_ptr<ProbeColumns> probes;
  std::vector<Cell> row;
  std::vector<double> values;
  SceneNames names;
};

Simulation::Simulation(const Scene& scene, const IntegratorOptions& options)
    : workspace_(std::make_unique<Workspace>(scene, options)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

StartResult Simulation::started() const {
  const Workspace& own = *workspace_;
  if (own.balls) return {};
  return own.lone ? own.lone->started : own.soft->coupling.started();
}

std::vector<std::string> Simulation::warnings() const {
  if (!workspace_->soft) return {};
  std::vector<std::string> all = workspace_->soft->warnings;
  for (const auto& method : workspace_->methods())
    std::ranges::move(method->warnings(), std::back_inserter(all));
  return all;
}

StepResult Simulation::step(double until) {
  const Workspace& own = *workspace_;
  if (own.balls) return {own.balls->step()};
  if (own.soft) return own.soft->step();
  if (!own.lone->started) return {own.lone->started.status};
  return own.lone->integrator.step(own.lone->state, until);
}

Status Simulation::advance(double until) {
  const Workspace& own = *workspace_;
  if (!((until - time()) / own.step <= max_run_length)) {
    throw Error(ErrorCode::invalid_argument, "until", fmt::format("{} is out of range", until),
                fmt::format("Give a time that is at most {:g} steps away", max_run_length));
  }
  const bool lands = own.lone && own.lone->is_controlled;
  // A mechanism's time is a sum, and gathers rounding.
  const double tolerance = lands ? std::max(min_step, 1e-14 * until) : own.step / 1000;
  Status status = started().status;
  while (status == Status::ok && time() < until - tolerance)
    status = step(lands ? until : HUGE_VAL).status;
  return status;
}

Status Simulation::settle() {
  const Workspace& own = *workspace_;
  if (own.balls) refuse_for_balls("statics");
  if (own.soft) return own.soft->settle();
  if (!own.lone->started) return own.lone->started.status;
  return find_equilibrium(own.lone->model, own.lone->state, own.lone->solver).status;
}

double Simulation::time() const {
  const Workspace& own = *workspace_;
  if (own.balls) return own.balls->time();
  return own.lone ? own.lone->state.time() : own.soft->time();
}

std::span<const std::string> Simulation::names(Kind kind) const {
  return workspace_->names.of(kind);
}

Index Simulation::find(Kind kind, std::string_view name) const {
  return workspace_->names.find(kind, name);
}

std::span<const double> Simulation::probe_values() {
  Workspace& own = *workspace_;
  if (own.balls) {
    own.ball_columns.sample(own.row);
  } else {
    own.probes->sample(*this, own.row);
  }
  own.values.resize(own.row.size());
  std::ranges::transform(own.row, own.values.begin(), &Cell::value);
  return own.values;
}

const Balls* Simulation::balls() const { return workspace_->balls.get(); }
const Model& Simulation::model() const { return workspace_->model(); }
const State& Simulation::state() const { return workspace_->state(); }
State& Simulation::state() { return workspace_->state(); }

int Simulation::substeps() const {
  int most = 0;
  for (const auto& method : workspace_->methods()) most = std::max(most, method->substeps());
  return most;
}

std::span<const Vector3> Simulation::positions(Index deformable) const {
  const auto [method, body] = workspace_->seat(deformable);
  return method->positions(body);
}

std::span<const Vector3> Simulation::velocities(Index deformable) const {
  const auto [method, body] = workspace_->seat(deformable);
  return method->velocities(body);
}

std::span<const double> Simulation::stresses(Index deformable) const {
  const auto [method, body] = workspace_->seat(deformable);
  return method->stresses(body);
}

std::span<const double> Simulation::masses(Index deformable) const {
  const auto [method, body] = workspace_->seat(deformable);
  return method->masses(body);
}

std::span<const Index> Simulation::parents(Index deformable) const {
  const auto [method, body] = workspace_->seat(deformable);
  return method->parents(body);
}

const Mesh& Simulation::mesh(Index deformable) const {
  const auto [method, body] = workspace_->seat(deformable);
  return method->mesh(body);
}

void Simulation::move_tool(Index tool, const ToolState& target) {
  SoftScene::HeldTool& own = workspace_->tool(tool);
  detail::soft::check_tool({own.tool.kind, target});
  own.tool.path.clear();
  own.target = target;
}

ToolState Simulation::tool_state(Index tool) const { return workspace_->tool(tool).state; }

Wrench Simulation::tool_load(Index tool) const {
  workspace_->tool(tool);
  Wrench sum;
  for (const auto& method : workspace_->methods()) {
    const auto [force, torque] = method->tool_load(tool);
    sum = {plain(vec(sum.force) + vec(force)), plain(vec(sum.torque) + vec(torque))};
  }
  return sum;
}

double Simulation::energy() const {
  if (balls() != nullptr) return balls()->energy();
  double sum = model().energy(state());
  for (const auto& method : workspace_->methods()) sum += method->energy();
  return sum;
}

double Simulation::kinetic_energy() const {
  if (balls() != nullptr) return kinetic_energy_of(*balls(), workspace_->ball_masses);
  double sum = model().kinetic_energy(state());
  for (const auto& method : workspace_->methods()) sum += method->kinetic_energy();
  return sum;
}

Momentum Simulation::momentum() const {
  if (balls() != nullptr) return momentum_of(*balls(), workspace_->ball_masses);
  Momentum sum = model().momentum(state());
  for (const auto& method : workspace_->methods()) {
    const auto [linear, angular] = method->momentum();
    sum = {plain(vec(sum.linear) + vec(linear)), plain(vec(sum.angular) + vec(angular))};
  }
  return sum;
}

}  // namespace turnbuckle
