#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scene/cell.hpp"
#include "src/files.hpp"

namespace turnbuckle::detail {

/// Those after the time.
struct Columns {
  std::vector<std::string> names;
  /// Replaces the row with one of the present state.
  std::function<void(std::vector<Cell>& row)> sample;
};

/// Makes the rows as a run goes on, and writes them to probes.csv if there is a directory.
class ProbeLog {
 public:
  /// A file there with the same columns keeps its rows from before the time `keep_until`.
  ProbeLog(const std::filesystem::path& directory, Columns columns, double keep_until = 0);
  ProbeLog(const ProbeLog&) = delete;
  ProbeLog& operator=(const ProbeLog&) = delete;
  ~ProbeLog() {
    if (file_) file_->try_append(pending_, true);
  }

  /// Reads the probes, which may take as long as many steps.
  void sample();
  /// Of the last sample.
  void write_row(double time);
  /// At `fraction` of the step between the last two samples.
  void write_row(double time, double step, double fraction);
  /// An older file stays until the first call.
  void flush() {
    if (file_) file_->append(pending_, true);
  }
  void commit() {
    flush();
    if (file_) file_->commit();
  }

  std::function<void(double time, const std::vector<Cell>& row)> on_row;

 private:
  void write(double time, const std::vector<Cell>& row);

  Columns columns_;
  std::optional<OutputFile> file_;
  std::vector<Cell> before_;
  std::vector<Cell> after_;
  std::vector<Cell> between_;
  std::string pending_;
};

}  // namespace turnbuckle::detail
