#include "scene/run_simulation.hpp"

#include <algorithm>

#include "scene/ball_run.hpp"
#include "scene/probe_columns.hpp"
#include "scene/run_loop.hpp"

namespace turnbuckle::detail {
namespace {

RunSummary run_balls(const Scene& scene, const BallSettings& settings, Simulation& simulation,
                     const RunOptions& options) {
  const Balls& balls = *simulation.balls();
  std::optional<Results> results;
  if (Results::are_wanted(options)) {
    results.emplace(options, scene.time, columns_of(scene, settings.masses, balls),
                    [&](const Heading& heading) { return subject_of(heading, settings, balls); });
  }
  RunSummary summary;
  RunLoop loop(scene.time, options, results, summary);
  loop.with_fixed_steps([&](double /*until*/) { return simulation.step(); });
  loop.finish();
  summary.collisions = balls.collisions();
  summary.ball_times = balls.times();
  return summary;
}

}  // namespace

RunSummary run_simulation(const Scene& scene, Simulation& simulation, const RunOptions& options) {
  if (scene.balls) return run_balls(scene, *scene.balls, simulation, options);
  std::vector<std::string> said;
  const auto warn = [&] {
    for (const std::string& warning : simulation.warnings()) {
      if (options.warn && std::ranges::count(said, warning) == 0)
        options.warn(said.emplace_back(warning));
    }
  };
  warn();
  const Model& model = simulation.model();
  const State& state = simulation.state();
  const bool is_rigid = scene.deformables.empty();
  const IntegratorOptions settings = settings_for(scene.time, options.integrator);
  RunSummary summary{.status = simulation.started().status,
                     .velocity_correction = simulation.started().velocity_correction,
                     .assembly_shift = model.assembly_shift(),
                     .substeps = simulation.substeps()};
  if (is_rigid) summary.analysis = Integrator(model, settings).analysis();

  ProbeColumns probes(scene, model, &simulation);
  std::optional<Results> results;
  if (Results::are_wanted(options)) {
    results.emplace(
        options, scene.time,
        Columns{probes.names(), [&](std::vector<Cell>& row) { probes.sample(state, row); }},
        [&](const Heading& heading) {
          return is_rigid ? subject_of(heading, scene, model, state)
                          : subject_of(heading, scene, simulation);
        });
  }
  const auto step = [&](double until) {
    const StepResult result = simulation.step(until);
    summary.substeps = std::max(summary.substeps, simulation.substeps());
    summary.most_contacts =
        std::max(summary.most_contacts, static_cast<Index>(model.contacts(state).size()));
    return result;
  };
  RunLoop loop(scene.time, options, results, summary);
  if (simulation.started() && is_rigid && settings.step_error > 0) {
    loop.with_controlled_steps(step, state);
  } else if (simulation.started()) {
    loop.with_fixed_steps(step);
  }
  loop.finish();
  warn();
  for (Index k = 0; k < std::ssize(scene.deformables); ++k)
    summary.vertices += std::ssize(simulation.positions(k));
  return summary;
}

}  // namespace turnbuckle::detail
