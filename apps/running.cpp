#include "apps/running.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "apps/scene_file.hpp"
#include "scene/links/links.hpp"

namespace turnbuckle::app {
namespace {

std::string advice(const Scene& scene, const RunSummary& summary) {
  const bool is_crowded = summary.status == Status::too_many_contacts;
  if (scene.balls) {
    return is_crowded ? R"(Raise "max_pairs" in "balls", or try a shorter --step)"
                      : "Look for a speed, a mass or a gravity that is far too large";
  }
  if (!scene.deformables.empty()) {
    return "Try a shorter --step, and look for a load that is far too large, or for "
           "parts that are drawn inside each other";
  }
  if (!is_crowded) {
    return "Try a shorter --step, and look for a force on something without mass, or for a "
           "mechanism that locks, as one with rounded lengths does at a singular position";
  }
  return R"(Raise "max_contacts" in "contact", which counts points about to touch too, use a )"
         R"(coarser ground mesh, or list bodies that overlap by design as "excluded")";
}

void mention_idle_options(const Arguments& arguments, const Scene& scene) {
  if (scene.deformables.empty()) return;
  if (arguments.phases)
    warn(arguments, "--phases: a scene with deformables is not timed by phase.");
  if (!arguments.scheme || !scene.mechanism.bodies.empty() ||
      std::ranges::any_of(scene.deformables, detail::is_link))
    return;
  warn(
      arguments,
      fmt::format(
          R"({}: --scheme is for bodies and flexible links, and is ignored, as there are none. Finite elements take "newmark" or "euler" as the deformable's own "scheme".)",
          arguments.file));
}

void report_times(const RunSummary& summary, Report& report) {
  report.number("stepping_seconds", summary.stepping_seconds);
  report.number("step_us.median", summary.step_us.median);
  report.number("step_us.p999", summary.step_us.p999);
  report.number("step_us.max", summary.step_us.max);
}

/// As means for a step, which with the rest add up to the whole.
void report_phases(std::initializer_list<std::pair<const char*, double>> phases,
                   const RunSummary& summary, Report& report) {
  const double scale = 1e6 / static_cast<double>(std::max<std::int64_t>(summary.steps, 1));
  double rest = summary.stepping_seconds;
  for (const auto& [name, seconds] : phases) {
    report.number(std::string("phase_us.") + name, scale * seconds);
    rest -= seconds;
  }
  report.number("phase_us.other", scale * std::max(rest, 0.0));
}

void report_balls(const Arguments& arguments, const BallSettings& balls, const RunSummary& summary,
                  Report& report) {
  report.count("balls", std::ssize(balls.positions));
  report.text("device", balls.device == Device::cuda ? "cuda" : "cpu");
  report.count("steps", summary.steps);
  report.count("collisions", summary.collisions);
  report_times(summary, report);
  report.number("max_constraint_error", 0);  // Scripts expect this of every run.
  if (!arguments.phases) return;
  const BallTimes& times = summary.ball_times;
  report_phases({{"broad", times.broad_phase},
                 {"narrow", times.narrow_phase},
                 {"impulses", times.impulses},
                 {"motion", times.motion}},
                summary, report);
}

void report_deformables(const Scene& scene, const RunSummary& summary, Report& report) {
  report.count("bodies", std::ssize(scene.mechanism.bodies));
  report.count("deformables", std::ssize(scene.deformables));
  report.count("vertices", summary.vertices);
  report.text("device", std::string(to_string(scene.pbd.device)));
  report.count("steps", summary.steps);
  report.count("substeps", summary.substeps);
  report_times(summary, report);
  report.number("max_constraint_error", summary.max_constraint_error);
}

void report_mechanism(const Arguments& arguments, const Scene& scene, const RunSummary& summary,
                      Report& report) {
  report.count("bodies", std::ssize(scene.mechanism.bodies));
  report.count("unknowns", summary.analysis.rows);
  report.backend(summary.analysis);
  report.count("steps", summary.steps);
  if (scene.time.step_error > 0) report.count("rejections", summary.rejections);
  if (!arguments.resume.empty()) report.number("resumed_at", summary.start_time);
  report.count("iterations", summary.iterations);
  if (arguments.digits == Digits::mixed) report.count("steps_in_double", summary.steps_in_double);
  report_times(summary, report);
  if (arguments.phases) {
    const PhaseTimes& times = summary.phase_times;
    if (times.collision == 0)
      warn(arguments, "--phases: only steps with contact are timed by phase.");
    report_phases({{"collision", times.collision},
                   {"analysis", times.analysis},
                   {"assembly", times.assembly},
                   {"factor", times.factor},
                   {"solve", times.solve}},
                  summary, report);
  }
  report.number("max_constraint_error", summary.max_constraint_error);
  report.count("most_contacts", summary.most_contacts);
}

}  // namespace

Scene scene_to_run(const Arguments& arguments) {
  Scene scene = load_scene(arguments, arguments.self_collision);
  scene.time.step = arguments.step.value_or(scene.time.step);
  scene.time.end = arguments.end.value_or(scene.time.end);
  if (arguments.scheme) scene.time.scheme = arguments.scheme;
  if (arguments.step_error) scene.time.step_error = arguments.step_error;
  scene.pbd.single_precision = scene.springs.single_precision = arguments.digits == Digits::narrow;
  set_solver(arguments, scene);
  mention_idle_options(arguments, scene);
  return scene;
}

RunOptions run_options(const Arguments& arguments) {
  return {.integrator = {.solver = arguments.solver, .times_phases = arguments.phases},
          .checkpoint = arguments.checkpoint,
          .resume = arguments.resume,
          .tangent = arguments.tangent,
          .record_every = arguments.record_every,
          .vtk = arguments.vtk,
          .title = std::filesystem::path(arguments.file).stem().string(),
          .warn = [&](const std::string& warning) { warn(arguments, warning); }};
}

Error with_option_named(const Error& error) {
  // The file's own times were checked when it was read.
  constexpr std::array<std::array<const char*, 2>, 6> options{{{"record_every", "--record-every"},
                                                               {"time.step", "--step"},
                                                               {"time.end", "--end"},
                                                               {"time.output_every", "--end"},
                                                               {"time.step_error", "--step-error"},
                                                               {"time.scheme", "--scheme"}}};
  for (const auto& [place, option] : options) {
    if (error.place() == place) return {error.code(), option, error.problem(), error.remedy()};
  }
  return error;
}

void mention_corrections(const Arguments& arguments, const RunSummary& summary) {
  mention_start(arguments, summary.assembly_shift, summary.velocity_correction);
  if (summary.steps_in_double > 0) {
    warn(arguments, fmt::format("{}: single precision was not enough in {} of {} steps, which were "
                                "refactored in double.",
                                arguments.file, summary.steps_in_double, summary.steps));
  }
}

NumbersFailed failure_of(const Arguments& arguments, const Scene& scene,
                         const RunSummary& summary) {
  return {arguments, summary.status,
          fmt::format("the motion could not be followed past t = {:.9g} s", summary.time),
          advice(scene, summary)};
}

Report report_of(const Arguments& arguments, const Scene& scene, const RunSummary& summary) {
  Report report;
  if (scene.balls) {
    report_balls(arguments, *scene.balls, summary, report);
  } else if (!scene.deformables.empty()) {
    report_deformables(scene, summary, report);
  } else {
    report_mechanism(arguments, scene, summary, report);
  }
  return report;
}

}  // namespace turnbuckle::app
