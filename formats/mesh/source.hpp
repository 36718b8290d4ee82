#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/index.hpp"

namespace turnbuckle::detail {

/// The checks that every reader of meshes makes, and its messages.
class MeshSource {
 public:
  MeshSource() = default;
  MeshSource(const MeshSource&) = delete;
  MeshSource& operator=(const MeshSource&) = delete;
  virtual ~MeshSource() = default;

  [[noreturn]] void fail(std::string problem, std::string remedy,
                         ErrorCode code = ErrorCode::invalid_file) const;

  // An empty field is a number that is missing.
  std::int64_t as_integer(std::string_view field) const;
  double as_real(std::string_view field) const;

  double as_coordinate(double value) const;
  /// Refuses a count below 0 or past the limit.
  Index as_count(std::int64_t count, const char* items) const;
  /// The 0-based index of an item that the file counts from `base`.
  Index as_index(std::int64_t number, Index base, std::size_t count, const char* item) const;

 private:
  /// The file, and the line last read.
  virtual std::string place() const = 0;
  virtual bool is_binary() const { return false; }
  [[noreturn]] void fail_number(std::string_view field, const char* kind) const;
};

}  // namespace turnbuckle::detail
