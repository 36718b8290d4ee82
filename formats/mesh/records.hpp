#pragma once

#include <deque>
#include <filesystem>
#include <vector>

#include "formats/mesh/source.hpp"
#include "src/text.hpp"
#include "turnbuckle/core/geometry.hpp"

namespace turnbuckle::detail {

/// Walks the lines of Vega's and TetGen's files, past blank ones and remarks, and into those that
/// *INCLUDE names. Blanks, commas and semicolons part the fields.
class Records : public MeshSource {
 public:
  enum class Includes { no, yes };

  explicit Records(const std::filesystem::path& path, Includes includes = Includes::no);

  /// False at the end.
  bool next();
  /// Moves to a line that must be there, and must not open a section.
  void require(std::string_view what);
  /// The same for one of a counted list.
  void require(Index done, Index count, const char* items);
  bool opens_section() const { return line_.starts_with('*'); }

  std::string_view line() const { return line_; }
  bool has_field() const { return taken_ < fields_.size(); }
  /// Empty if the line has no more.
  std::string_view field() { return has_field() ? fields_[taken_++] : std::string_view(); }
  std::int64_t integer() { return as_integer(field()); }
  Vector3 point(Index dimensions = 3);
  /// Passes over the numbers that are left, of which the header announced `expected`.
  void skip_numbers(std::int64_t expected);

 private:
  struct File {
    std::filesystem::path path;
    std::string text;
    Lines lines{""};
  };

  std::string place() const override;
  void open(const std::filesystem::path& path);
  void include(std::string_view name);

  Includes includes_;
  std::deque<File> files_;
  std::size_t opened_ = 0;
  std::size_t bytes_ = 0;
  std::string_view line_;
  std::vector<std::string_view> fields_;
  std::size_t taken_ = 0;
};

}  // namespace turnbuckle::detail
