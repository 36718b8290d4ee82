#include "turnbuckle/solvers/results.hpp"

#include <fmt/core.h>

namespace turnbuckle {

std::string_view to_string(Backend backend) {
  switch (backend) {
    case Backend::automatic:
      return "auto";
    case Backend::dense:
      return "dense";
    case Backend::banded:
      return "banded";
    case Backend::sparse:
      return "sparse";
    case Backend::iterative:
      return "iterative";
  }
  return "unknown";
}

std::string FactorResult::message(int base) const {
  const std::string entry =
      fmt::format("the entry in row {}, column {}", row + base, column + base);
  // A fault that only a solve finds, as in mixed precision, has no column.
  const std::string at = column < 0 ? "" : fmt::format(" at column {}", column + base);
  switch (status) {
    case Status::singular:
      return "the matrix is singular" + at +
             ". Look for an unknown that nothing determines, or for equations that repeat each "
             "other.";
    case Status::not_positive_definite:
      return "the matrix is not positive definite" + at + ". Factor it as MatrixKind::symmetric.";
    case Status::not_symmetric:
      return entry + " differs from its mirror image. Factor the matrix as MatrixKind::general.";
    case Status::not_finite:
      return row < 0 ? "the factor or the solution is not finite. Check b, and scale the matrix "
                       "to values nearer 1."
                     : entry + " is not finite. Check the values that are added to it.";
    case Status::needs_pivoting:
      return "the stored pivot order is unsafe for these values. Call repivot().";
    case Status::unstable:
      return "the factor grew too much to be trusted. Try another back end, or more precision.";
    case Status::no_convergence:
      return "the iteration did not converge. The matrix may be singular; try a direct back end.";
    default:
      return std::string(to_string(status));
  }
}

}  // namespace turnbuckle
