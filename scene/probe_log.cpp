#include "scene/probe_log.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <iterator>

#include "src/text.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {
namespace {

std::filesystem::path file_in(const std::filesystem::path& directory) {
  // Ours has the energy first, or after some positions.
  check_is_ours(directory / "probes.csv", [](std::string_view start) {
    const auto has = [&](const char* text) { return start.find(text) != std::string_view::npos; };
    return start.starts_with("time,energy\n") || start.starts_with("time,energy,") ||
           (start.starts_with("time,") && (has(".z,energy") || has(".z\",energy")));
  });
  return directory / "probes.csv";
}

/// A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
std::string csv_text(std::string text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos &&
      std::string_view("=+-@").find(text[first]) != std::string_view::npos) {
    text.insert(0, 1, '\'');
  }
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string field = "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

void copy_rows(const std::filesystem::path& path, const std::string& heading, double until,
               OutputFile& file) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return;
  std::ifstream old(path, std::ios::binary);
  // Rows that could not be read must not pass for the end of the file.
  const auto check_reading = [&] {
    if (old.is_open() && !old.bad()) return;
    throw Error(ErrorCode::file_access, path.string(),
                "its rows cannot be kept: " + std::generic_category().message(errno),
                "Check its permissions, or choose another folder for the results");
  };
  check_reading();
  std::string line(heading.size(), '\0');
  if (!old.read(line.data(), std::ssize(line)) || line != heading) return;
  // A run that was killed may have left its last line unfinished.
  while (std::getline(old, line) && !old.eof()) {
    const auto time = parse_real(std::string_view(line).substr(0, line.find(',')));
    if (!time || *time >= until) return;
    file.write(line += '\n');
  }
  check_reading();
}

}  // namespace

ProbeLog::ProbeLog(const std::filesystem::path& directory, Columns columns, double keep_until)
    : columns_(std::move(columns)) {
  if (directory.empty()) return;
  OutputFile& file = file_.emplace(file_in(directory));
  std::string heading = "time";
  for (const std::string& name : columns_.names) heading += ',' + csv_text(name);
  file.write(heading += '\n');
  if (keep_until > 0) copy_rows(file_in(directory), heading, keep_until, file);
}

void ProbeLog::sample() {
  std::swap(before_, after_);
  columns_.sample(after_);
}

void ProbeLog::write_row(double time) { write(time, after_); }

void ProbeLog::write_row(double time, double step, double fraction) {
  interpolate(before_, after_, step, fraction, between_);
  write(time, between_);
}

void ProbeLog::write(double time, const std::vector<Cell>& row) {
  if (on_row) on_row(time, row);
  if (!file_) return;
  const auto out = std::back_inserter(pending_);
  fmt::format_to(out, "{:.15g}", time);
  // Adding zero turns -0 into 0.
  for (const Cell& cell : row) fmt::format_to(out, ",{}", cell.value + 0.0);
  pending_ += '\n';
  if (pending_.size() > 1 << 18) flush();
}

}  // namespace turnbuckle::detail
