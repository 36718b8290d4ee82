#pragma once

#include <string_view>

#include "turnbuckle/core/export.h"

namespace turnbuckle {

/// The outcome of a numerical operation. Later releases may add values.
// clang-format off
enum class [[nodiscard]] Status {
  ok,
  singular,               ///< A column depends on the others.
  not_positive_definite,  ///< The matrix was declared positive definite and is not.
  not_symmetric,          ///< The matrix was declared symmetric and is not.
  not_finite,             ///< The input holds a NaN or an infinity, or the result overflowed.
  needs_pivoting,         ///< The stored pivot order is unsafe, and a new one was not allowed.
  unstable,               ///< The factor grew so much that an unrefined solution is not trusted.
  no_convergence,         ///< An iteration reached its limit.
  too_many_contacts,      ///< There are more than room was made for.
};
// clang-format on

TURNBUCKLE_API std::string_view to_string(Status status);

}  // namespace turnbuckle
