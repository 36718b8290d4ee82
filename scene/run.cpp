#include "turnbuckle/scene/run.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "scene/probe_columns.hpp"
#include "scene/recording/records.hpp"
#include "scene/run_loop.hpp"
#include "scene/run_simulation.hpp"
#include "scene/soft/checks.hpp"
#include "src/files.hpp"
#include "turnbuckle/formats/matrix_market.hpp"

namespace turnbuckle {
namespace {

State load_checkpoint(const std::filesystem::path& path, const Model& model,
                      const TimeSettings& time, double tolerance) {
  const std::string bytes = detail::read_bytes(path, std::size_t{1} << 30);
  State state;
  try {
    state = model.load(std::as_bytes(std::span(bytes)));
  } catch (const Error& error) {
    throw Error(error.code(), path.string(), error.problem(), error.remedy());
  }
  if (state.time() > time.end + tolerance) {
    throw Error(ErrorCode::invalid_argument, path.string(),
                fmt::format("it was saved at t = {:.9g} s, after the end at {:.9g} s", state.time(),
                            time.end),
                "Give a later end");
  }
  return state;
}

detail::Columns columns_of(detail::ProbeColumns& probes, const State& state) {
  return {probes.names(), [&](std::vector<detail::Cell>& row) { probes.sample(state, row); }};
}

auto subject_maker(const Scene& scene, const Model& model, const State& state) {
  return [&](const detail::Heading& heading) {
    return detail::subject_of(heading, scene, model, state);
  };
}

void write_one_row(detail::Results& results, double time) {
  results.log().sample();
  results.log().write_row(time);
  results.finish(time, "");
}

void check_files_differ(const RunOptions& options) {
  std::vector files{options.checkpoint, options.tangent};
  if (!options.directory.empty()) {
    files.push_back(options.directory / "probes.csv");
    files.push_back(options.directory / detail::recording_name);
  }
  std::set<std::filesystem::path> taken;
  for (const std::filesystem::path& file : files) {
    std::error_code fault;
    if (file.empty() || is_other(file, fault)) continue;
    const std::filesystem::path place = weakly_canonical(absolute(file, fault), fault);
    if (fault || taken.insert(place).second) continue;
    throw Error(ErrorCode::invalid_argument, file.string(), "two results would be written to it",
                "Give the checkpoint and the tangent names of their own");
  }
}

RunSummary run_mechanism(const Scene& scene, const RunOptions& options) {
  detail::check_deformables(scene);  // Tools need some.
  const Model model(scene.mechanism);
  const IntegratorOptions settings = detail::settings_for(scene.time, options.integrator);
  Integrator integrator(model, settings);
  const bool controlled = settings.step_error > 0;
  const double tolerance = detail::RowClock(scene.time, controlled, 0).tolerance();
  State state;
  const StartResult start = integrator.start(state);
  RunSummary summary{.status = start.status, .analysis = integrator.analysis()};
  if (options.resume.empty()) {
    summary.velocity_correction = start.velocity_correction;
    summary.assembly_shift = model.assembly_shift();
  } else {
    state = load_checkpoint(options.resume, model, scene.time, tolerance);
    summary.time = summary.start_time = state.time();
  }

  check_files_differ(options);
  // The files are opened now, so that a bad path does not cost a whole run.
  std::optional<detail::OutputFile> checkpoint;
  detail::check_is_ours(options.checkpoint,
                        [](std::string_view text) { return text.starts_with("TBSTATE"); });
  detail::check_is_ours(options.tangent,
                        [](std::string_view text) { return text.starts_with("%%MatrixMarket"); });
  std::optional<detail::ProbeColumns> probes;
  std::optional<detail::Results> results;
  if (detail::Results::are_wanted(options)) {
    results.emplace(options, scene.time, columns_of(probes.emplace(scene, model), state),
                    subject_maker(scene, model, state), state.time() - tolerance);
  }
  if (!options.checkpoint.empty()) checkpoint.emplace(options.checkpoint);
  if (std::error_code ignored; !options.tangent.empty() && !is_other(options.tangent, ignored)) {
    const detail::OutputFile trial(options.tangent);
  }

  detail::RunLoop loop(scene.time, options, results, summary);
  if (start) {
    const auto step = [&](double until) {
      const StepResult result = integrator.step(state, until);
      summary.most_contacts =
          std::max(summary.most_contacts, static_cast<Index>(model.contacts(state).size()));
      return result;
    };
    if (controlled) {
      loop.with_controlled_steps(step, state);
    } else {
      loop.with_fixed_steps(step);
    }
    summary.phase_times = integrator.phase_times();
  }
  loop.finish();
  if (checkpoint && start) {
    const std::vector<std::byte> bytes = model.save(state);
    checkpoint->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    checkpoint->commit();
  }
  if (!options.tangent.empty() && start) write_matrix_market(options.tangent, integrator.tangent());
  return summary;
}

RunSummary run_without_state(const Scene& scene, const RunOptions& options) {
  if (!options.checkpoint.empty() || !options.resume.empty() || !options.tangent.empty()) {
    throw Error(ErrorCode::unsupported, scene.deformables.empty() ? "balls" : "deformables",
                "these have neither checkpoints nor a tangent", "Leave those options out");
  }
  Simulation simulation(scene, options.integrator);
  return detail::run_simulation(scene, simulation, options);
}

}  // namespace

RunSummary run_scene(const Scene& scene, const RunOptions& options) {
  detail::check_time(scene.time);
  RunSummary summary = scene.balls || !scene.deformables.empty() ? run_without_state(scene, options)
                                                                 : run_mechanism(scene, options);
  if (options.vtk && !options.directory.empty()) write_vtk(options.directory);
  return summary;
}

void detail::write_probes(const std::filesystem::path& directory, const Scene& scene,
                          const Model& model, const State& state) {
  detail::ProbeColumns probes(scene, model);
  detail::Results results({.directory = directory, .title = "At rest"}, scene.time,
                          columns_of(probes, state), subject_maker(scene, model, state));
  write_one_row(results, state.time());
}

void detail::write_probes(const std::filesystem::path& directory, const Scene& scene,
                          const Simulation& simulation) {
  detail::ProbeColumns probes(scene, simulation.model(), &simulation);
  detail::Results results(
      {.directory = directory, .title = "At rest"}, scene.time,
      columns_of(probes, simulation.state()),
      [&](const detail::Heading& heading) { return subject_of(heading, scene, simulation); });
  write_one_row(results, simulation.time());
}

}  // namespace turnbuckle
