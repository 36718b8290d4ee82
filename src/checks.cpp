#include "src/checks.hpp"

#include <fmt/core.h>

namespace turnbuckle::detail {

void check_range(const std::string& place, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw Error(ErrorCode::invalid_argument, place, fmt::format("{} is out of range", value),
              fmt::format("Use {:g} to {:g}", least, most));
}

}  // namespace turnbuckle::detail
