#pragma once

#include <optional>

#include "scene/probe_log.hpp"
#include "scene/recording/recorder.hpp"
#include "turnbuckle/scene/run.hpp"

namespace turnbuckle::detail {

/// The files of a run's folder, and the rows that its caller asked for.
class Results {
 public:
  static bool are_wanted(const RunOptions& options) {
    return !options.directory.empty() || options.on_columns || options.on_row;
  }

  /// Throws Error, and changes nothing, if a file that is not ours is in the way. The files keep
  /// what they have from before the time `keep_until`.
  Results(const RunOptions& options, const TimeSettings& time, const Columns& columns,
          const std::function<Subject(const Heading& heading)>& make_subject,
          double keep_until = 0);

  ProbeLog& log() { return *log_; }
  /// It is null if nothing is recorded.
  Recorder* recorder() { return recorder_ ? &*recorder_ : nullptr; }

  void flush();
  /// At the present state. `fault` is why the run ended early, if it did.
  void finish(double time, std::string_view fault);

 private:
  std::filesystem::path directory_;
  std::optional<Recorder> recorder_;
  std::unique_ptr<ProbeLog> log_;
};

}  // namespace turnbuckle::detail
