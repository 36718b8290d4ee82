#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

#include "turnbuckle/core/export.h"
#include "turnbuckle/multibody/integrator.hpp"
#include "turnbuckle/scene/simulation.hpp"

// Later releases may add members at the end of these structs.
namespace turnbuckle {

/// The most steps, and the most rows of output, in one run.
inline constexpr double max_run_length = 1e10;

struct RunOptions {
  /// Gets probes.csv and a recording, and is made if need be. Nothing is written if this is empty.
  std::filesystem::path directory{};
  /// Its `step` is replaced by the scene's, as are `scheme` and `step_error` if the scene has them.
  IntegratorOptions integrator{};
  /// Called after each step with the time reached. Returning false ends the run there.
  std::function<bool(double time)> progress{};
  /// Gets the last good state, however the run ends.
  std::filesystem::path checkpoint{};
  /// A checkpoint to go on from. If probes.csv is there with the same columns, it keeps its rows
  /// from before that time.
  std::filesystem::path resume{};
  /// Gets the last tangent, as a Matrix Market file.
  std::filesystem::path tangent{};
  /// The steps from one frame of the recording to the next. At 0 there is none. By default there
  /// are a hundred in a second, and fewer as the file grows.
  std::optional<std::int64_t> record_every{};
  bool vtk = false;  ///< Whether the run ends with write_vtk().
  std::string title{};
  /// Called before the first step, or after the last, with each reason to distrust the results.
  std::function<void(const std::string& warning)> warn{};
  /// These get the columns of probes.csv after the time, and then each row, even without a
  /// directory.
  std::function<void(const std::vector<std::string>& names)> on_columns{};
  std::function<void(double time, std::span<const double> values)> on_row{};
};

struct StepTimes {
  double median = 0;
  double p999 = 0;
  double max = 0;
};

struct [[nodiscard]] RunSummary {
  Status status = Status::ok;  ///< Of the step after `time`, if that failed.
  double time = 0;
  std::int64_t steps = 0;
  std::int64_t iterations = 0;
  std::int64_t steps_in_double = 0;  ///< Of those with Precision::mixed.
  StepTimes step_us{};          ///< Of the integrator alone, in microseconds; the first two to 1 %.
  double stepping_seconds = 0;  ///< The sum of the steps' times.
  double max_constraint_error = 0;
  double velocity_correction = 0;  ///< See StartResult.
  Analysis analysis{};
  double assembly_shift = 0;    ///< See Model.
  std::int64_t rejections = 0;  ///< See StepResult.
  double start_time = 0;        ///< Of a resumed run.
  Index most_contacts = 0;      ///< Points that pressed in one step.
  PhaseTimes phase_times{};     ///< See IntegratorOptions::times_phases.
  std::int64_t collisions = 0;  ///< Between balls.
  BallTimes ball_times{};
  int substeps = 0;           ///< The most that any deformable takes.
  std::int64_t vertices = 0;  ///< Of the deformables, at the end.
};

/// Runs a scene to its end. The rows of probes.csv fall at time 0, at each multiple of
/// `output_every` and at the end, interpolated where those lie between fixed steps. A run that
/// fails, is stopped or is killed keeps its rows and frames so far. Throws Error sooner than
/// replace a file that it did not write.
TURNBUCKLE_API RunSummary run_scene(const Scene& scene, const RunOptions& options = {});

inline constexpr double usual_vtk_bytes = 250e6;

/// Turns the recording in a run's folder into series.pvd and vtk/*.vtu there. It keeps the first
/// frame, the last, and as many between as fit the size. Returns how many it wrote.
TURNBUCKLE_API std::size_t write_vtk(const std::filesystem::path& directory,
                                     double most_bytes = usual_vtk_bytes);

}  // namespace turnbuckle
