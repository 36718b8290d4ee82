#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "apps/progress.hpp"
#include "apps/running.hpp"
#include "apps/scene_file.hpp"
#include "scene/recording/vtk.hpp"

namespace turnbuckle::app {
namespace {

volatile std::sig_atomic_t stop_requested = 0;

void request_stop(int /*signal*/) { stop_requested = 1; }

RunSummary run_with_progress(const Scene& scene, RunOptions options) {
  Progress progress;
  std::optional<double> first;  // A resumed run does not start at 0.
  options.progress = [&](double time) {
    const double start = first.value_or(time);
    first = start;
    if (time > start) progress.update(std::min((time - start) / (scene.time.end - start), 1.0));
    return stop_requested == 0;
  };
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  try {
    return run_scene(scene, options);
  } catch (const Error& error) {
    throw with_option_named(error);
  }
}

}  // namespace

ExitStatus run(const Arguments& arguments) {
  const Scene scene = scene_to_run(arguments);
  RunOptions options = run_options(arguments);
  options.directory = results_folder(arguments);
  const RunSummary summary = run_with_progress(scene, options);
  const std::string csv = (options.directory / "probes.csv").string();

  mention_corrections(arguments, summary);
  if (summary.status != Status::ok) {
    say(fmt::format("{} Any rows up to there are in {}.",
                    failure_of(arguments, scene, summary).what(), csv));
    return numbers_failed;
  }
  if (stop_requested != 0) {
    say(fmt::format("stopped at t = {:.9g} s. The rows up to there are in {}.", summary.time, csv));
    if (!arguments.checkpoint.empty()) {
      say(fmt::format("to go on, repeat the command with --resume {}", arguments.checkpoint));
    }
    return interrupted;
  }

  Report report = report_of(arguments, scene, summary);
  report.text("probes", csv);
  if (arguments.vtk) report.text("series", (options.directory / detail::series_name).string());
  report.print(arguments.json);
  return done;
}

}  // namespace turnbuckle::app
