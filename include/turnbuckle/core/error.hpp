#pragma once

#include <stdexcept>
#include <string>

#include "turnbuckle/core/export.h"

namespace turnbuckle {

/// Later releases may add values.
enum class ErrorCode {
  invalid_argument,
  invalid_file,
  file_access,
  limit_exceeded,
  unsupported,
  device,
};

/// What the library throws for bad input. A numerical outcome is a Status instead.
/// what() reads "place: problem. Remedy."
class TURNBUCKLE_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, std::string place, std::string problem, std::string remedy);

  ErrorCode code() const noexcept { return code_; }
  /// A file and line, a path within a document, or the function that was called.
  const std::string& place() const noexcept { return place_; }
  const std::string& problem() const noexcept { return problem_; }
  const std::string& remedy() const noexcept { return remedy_; }

 private:
  ErrorCode code_;
  std::string place_;
  std::string problem_;
  std::string remedy_;
};

}  // namespace turnbuckle
