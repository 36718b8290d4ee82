#include "scene/results.hpp"

#include "scene/recording/records.hpp"
#include "scene/recording/vtk.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {

Results::Results(const RunOptions& options, const TimeSettings& time, const Columns& columns,
                 const std::function<Subject(const Heading& heading)>& make_subject,
                 double keep_until)
    : directory_(options.directory) {
  const std::int64_t every = options.record_every.value_or(0);
  const bool records = options.record_every != 0 && !directory_.empty();
  if (every < 0 || (options.vtk && options.record_every == 0)) {
    throw Error(ErrorCode::invalid_argument, "record_every",
                every < 0 ? "it is negative" : "a VTK series needs frames",
                "Give 1 or more, or leave it out");
  }
  if (!directory_.empty()) make_folder(directory_);
  if (records) check_recording_is_ours(directory_);
  if (options.vtk && records) check_series_is_ours(directory_);
  log_ = std::make_unique<ProbeLog>(directory_, columns, keep_until);
  if (options.on_columns) options.on_columns(columns.names);
  if (records) {
    recorder_.emplace(directory_, make_subject({options.title, columns.names}), time,
                      static_cast<double>(every) * time.step, keep_until);
  }
  log_->on_row = [this, tell = options.on_row, values = std::vector<double>()](
                     double at, const std::vector<Cell>& row) mutable {
    if (recorder_) recorder_->add_row(at, row);
    if (!tell) return;
    values.clear();
    for (const Cell& cell : row) values.push_back(cell.value);
    tell(at, values);
  };
}

void Results::flush() {
  log_->flush();
  if (recorder_) recorder_->flush();
}

void Results::finish(double time, std::string_view fault) {
  log_->commit();
  if (recorder_) return recorder_->finish(time, fault);
  if (directory_.empty()) return;
  // An older run's frames would pass for this one's.
  std::error_code ignored;
  if (start_of(directory_ / recording_name).starts_with(recording_magic))
    remove(directory_ / recording_name, ignored);
}

}  // namespace turnbuckle::detail
