#include "scene/recording/recorder.hpp"

#include <algorithm>
#include <cmath>

#include "scene/recording/records.hpp"

namespace turnbuckle::detail {
namespace {

constexpr std::size_t most_pending = 1 << 18;
constexpr std::size_t bytes_between_doublings = 64'000'000;

/// A hundred frames in a second, and at least five hundred in all.
double usual_interval(const TimeSettings& time) {
  const double wanted = std::min(0.01, time.end / 500);
  return wanted > time.step ? std::floor(wanted / time.step + 1e-9) * time.step : wanted;
}

}  // namespace

void check_recording_is_ours(const std::filesystem::path& directory) {
  check_is_ours(directory / recording_name,
                [](std::string_view start) { return start.starts_with(recording_magic); });
}

Recorder::Recorder(const std::filesystem::path& directory, Subject subject,
                   const TimeSettings& time, double interval, double keep_until)
    : subject_(std::move(subject)),
      file_(directory / recording_name),
      interval_(interval > 0 ? interval : std::max(usual_interval(time), 1e-12)),
      adapts_(interval == 0),
      slack_(1e-6 * std::min(interval_, time.step)) {
  std::string start = recording_start();
  append_record(start, RecordKind::description, {subject_.description});
  file_.write(start);
  if (keep_until > 0) keep_old(directory / recording_name, keep_until);
}

void Recorder::keep_old(const std::filesystem::path& path, double until) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored) || is_empty(path, ignored)) return;
  RecordReader old(path);
  if (!old.next() || old.payload() != subject_.description) return;
  for (std::string bytes; old.next(); bytes.clear()) {
    if (old.kind() == RecordKind::ending || old.time() >= until) continue;
    append_record(bytes, old.kind(), {old.payload()});
    file_.write(bytes);
  }
}

void Recorder::note_step(double constraint_error, double microseconds) {
  frame_.constraint_error = std::max(frame_.constraint_error, constraint_error);
  frame_.step_us = std::max(frame_.step_us, microseconds);
}

void Recorder::add_frame(double time) {
  subject_.sample(frame_);
  const std::array figures{time, frame_.energy, frame_.constraint_error, frame_.step_us};
  const std::size_t before = pending_.size();
  for (const auto& [mesh, parents, triangles] : frame_.splits) {
    const std::array counts{mesh, static_cast<Index>(parents.size())};
    append_record(pending_, RecordKind::split,
                  {bytes_in(counts), bytes_in(parents), bytes_in(triangles)});
  }
  append_record(pending_, RecordKind::frame,
                {bytes_in(figures), bytes_in(frame_.poses), bytes_in(frame_.meshes),
                 bytes_in(frame_.arrows)});
  since_doubling_ += pending_.size() - before;
  frame_.constraint_error = frame_.step_us = 0;
  last_frame_ = time;
  if (pending_.size() > most_pending) flush();
}

void Recorder::reach(double time) {
  if (time < next_frame_ - slack_) return;
  add_frame(time);
  if (adapts_ && since_doubling_ > bytes_between_doublings) {
    since_doubling_ = 0;
    row_interval_ = interval_ *= 2;
  }
  next_frame_ = (std::floor((time + slack_) / interval_) + 1) * interval_;
}

void Recorder::add_row(double time, const std::vector<Cell>& row) {
  if (time < next_row_ - slack_) return;
  next_row_ = time + row_interval_;
  row_.assign(1, time);
  for (const Cell& cell : row) row_.push_back(cell.value);
  append_record(pending_, RecordKind::row, {bytes_in(row_)});
  since_doubling_ += bytes_in(row_).size();
  if (pending_.size() > most_pending) flush();
}

void Recorder::flush() { file_.append(pending_); }

void Recorder::finish(double time, std::string_view fault) {
  if (time > last_frame_) add_frame(time);
  append_record(pending_, RecordKind::ending, {fault});
  flush();
  file_.commit();
}

}  // namespace turnbuckle::detail
