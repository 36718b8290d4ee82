#pragma once

#include <string>

#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {

/// Throws Error at `place`, for NaN too.
void check_range(const std::string& place, double value, double least, double most);

/// Puts `owner` and a dot before the place of any Error that the work throws.
template <class Work>
void within(const std::string& owner, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(error.code(), owner + '.' + error.place(), error.problem(), error.remedy());
  }
}

}  // namespace turnbuckle::detail
