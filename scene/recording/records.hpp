#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

#include "src/bytes.hpp"

// The container of a recording. docs/viewing.md has the format.
namespace turnbuckle::detail {

static_assert(std::endian::native == std::endian::little);

inline constexpr const char* recording_name = "frames.tbr";
inline constexpr std::string_view recording_magic = "TBFRAMES";

enum class RecordKind : std::uint32_t {
  description = 1,
  frame = 2,
  row = 3,
  ending = 4,
  split = 5
};

/// What comes before the first record.
std::string recording_start();
/// The payload is the parts, one after another.
void append_record(std::string& bytes, RecordKind kind,
                   std::initializer_list<std::string_view> parts);

class RecordReader {
 public:
  /// Throws Error for a file that is missing, of another kind or of a later version.
  explicit RecordReader(const std::filesystem::path& path);

  /// False at the end, and at the first record that is cut short or damaged.
  bool next();
  RecordKind kind() const { return kind_; }
  std::string_view payload() const { return payload_; }
  /// Of a frame or a row.
  double time() const;

 private:
  std::ifstream file_;
  std::uintmax_t left_ = 0;
  RecordKind kind_{};
  std::string payload_;
};

}  // namespace turnbuckle::detail
