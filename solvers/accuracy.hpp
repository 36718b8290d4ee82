#pragma once

#include <span>
#include <vector>

#include "solvers/method.hpp"
#include "src/aligned_vector.hpp"

namespace turnbuckle::detail {

/// Below this reciprocal condition estimate, only rounding has kept a pivot from zero.
inline constexpr double singular_below = 1e-20;

/// Residuals, refinement and the condition estimate, all in double. Holds only workspace.
template <class T>
class Accuracy {
 public:
  explicit Accuracy(Index size);

  double backward_error(const Pattern& pattern, std::span<const T> entries, std::span<const T> b,
                        std::span<const T> x, bool transposed);
  RefineResult refine(Method<T>& factor, std::span<const T> entries, std::span<const T> b,
                      std::span<T> x, bool transposed);
  ConditionEstimate estimate_condition(Method<T>& factor, std::span<const T> entries);

  std::size_t bytes() const { return 5 * bytes_of(vector_) + bytes_of(narrow_); }

 private:
  long double norm(const Pattern& pattern, std::span<const T> entries, bool transposed);
  double residual(const Pattern& pattern, std::span<const T> entries, long double norm, const T* b,
                  const T* x, bool transposed);
  bool solve_vector(Method<T>& factor, bool transposed);
  double equilibrate(const Pattern& pattern, std::span<const T> entries);
  bool solves_scaled(Method<T>& factor, std::span<const T> entries);
  ConditionEstimate estimate_scaled(Method<T>& factor, std::span<const T> entries);
  double apply_scaled_inverse(Method<T>& factor, bool transposed);
  bool scale_by_solutions(Method<T>& factor, std::span<const T> entries);
  double seek_null_vector(Method<T>& factor, std::span<const T> entries, Index& column);

  std::vector<double> vector_;
  std::vector<double> row_sizes_;
  std::vector<double> column_sizes_;
  std::vector<double> high_;  // With low_, a vector of twice the precision.
  std::vector<double> low_;
  std::vector<T> narrow_;
};

}  // namespace turnbuckle::detail
