#include "formats/mesh/records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/mesh/mesh_file.hpp"
#include "src/files.hpp"
#include "src/foreign_files.hpp"

namespace turnbuckle::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t deepest = 16;
constexpr std::size_t most_files = 1000;

std::string_view trimmed(std::string_view text, const char* ends = " \t") {
  text.remove_prefix(std::min(text.find_first_not_of(ends), text.size()));
  return text.substr(0, text.find_last_not_of(ends) + 1);
}

/// A name or a path may hold a #, so a remark starts only at the start of a word.
std::string_view without_remark(std::string_view line) {
  for (std::size_t at = line.find('#'); at != std::string_view::npos; at = line.find('#', at + 1)) {
    if (at == 0 || std::string_view(" \t,").find(line[at - 1]) != std::string_view::npos) {
      return line.substr(0, at);
    }
  }
  return line;
}

void split(std::string_view line, std::vector<std::string_view>& fields) {
  fields.clear();
  for (auto word = take_field(line); !word.empty(); word = take_field(line)) {
    for (std::size_t first = 0, end = 0; end <= word.size(); ++end) {
      if (end < word.size() && word[end] != ',' && word[end] != ';') continue;
      if (end > first) fields.push_back(word.substr(first, end - first));
      first = end + 1;
    }
  }
}

}  // namespace

Records::Records(const fs::path& path, Includes includes) : includes_(includes) { open(path); }

std::string Records::place() const {
  const File& file = files_.back();
  return fmt::format("{}:{}", file.path.string(), std::max<std::size_t>(file.lines.number(), 1));
}

void Records::open(const fs::path& path) {
  File& file = files_.emplace_back(File{path, read_text_file(path, largest_mesh_file)});
  file.lines = Lines(file.text);
  bytes_ += file.text.size();
  ++opened_;
}

void Records::include(std::string_view name) {
  std::string typed(trimmed(name, " \t\""));
  std::ranges::replace(typed, '\\', '/');
  // Vega starts from the top file's folder at every depth.
  const fs::path path = in_any_case(files_.front().path.parent_path() / typed);
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) {
    fail(fmt::format("there is no file {} to include", in_quotes(typed)),
         fmt::format("Give its path from the folder of {}", files_.front().path.string()),
         ErrorCode::file_access);
  }
  for (const File& file : files_) {
    if (!equivalent(file.path, path, ignored)) continue;
    fail(fmt::format("{} includes itself", in_quotes(typed)), "Remove this *INCLUDE");
  }
  if (files_.size() > deepest || opened_ > most_files ||
      bytes_ + file_size(path, ignored) > largest_mesh_file) {
    fail(fmt::format("the includes are past the limit of {} levels, {} files or {} MiB", deepest,
                     most_files, largest_mesh_file >> 20),
         "Put them in fewer files", ErrorCode::limit_exceeded);
  }
  open(path);
}

bool Records::next() {
  taken_ = 0;
  while (true) {
    const auto line = files_.back().lines.next();
    line_ = trimmed(without_remark(line.value_or("")));
    split(line_, fields_);
    if (!line) {
      if (files_.size() == 1) return false;
      files_.pop_back();
    } else if (includes_ == Includes::yes && opens_section() &&
               lower_case(fields_[0]) == "*include") {
      include(line_.substr(fields_[0].size()));
    } else if (!fields_.empty()) {
      return true;
    }
  }
}

void Records::require(std::string_view what) {
  if (next() && !opens_section()) return;
  fail(fmt::format("{} is missing", what), "Add it, or export the mesh again");
}

void Records::require(Index done, Index count, const char* items) {
  if (next() && !opens_section()) return;
  fail(fmt::format("the {} end after {} of {}", items, done, count),
       "Correct the count, or copy the whole file again");
}

Vector3 Records::point(Index dimensions) {
  Vector3 point{};
  for (Index k = 0; k < dimensions; ++k) point[k] = as_coordinate(as_real(field()));
  return point;
}

void Records::skip_numbers(std::int64_t expected) {
  // Decimal commas would pass for further fields.
  if (std::ssize(fields_) - static_cast<std::int64_t>(taken_) > expected &&
      line_.find(',') != std::string_view::npos) {
    fail("the line has more numbers than its header gives", "Use decimal points, not commas");
  }
  while (has_field()) {
    const std::string_view more = field();
    if (parse_real(more)) continue;
    fail(fmt::format("{} follows the numbers", in_quotes(more)), "Start a remark with #");
  }
}

}  // namespace turnbuckle::detail
