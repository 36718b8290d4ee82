#include "solvers/accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "src/reduction.hpp"

namespace turnbuckle::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Keeps a NaN.
template <class T>
double largest_of(const T* values, std::size_t count) {
  double most = 0;
  for (std::size_t k = 0; k < count; ++k) most = Largest{}(most, double{std::abs(values[k])});
  return most;
}

Index place_of_largest(const std::vector<double>& values) {
  return static_cast<Index>(
      std::ranges::max_element(values, {}, [](double v) { return std::abs(v); }) - values.begin());
}

/// high + low += value, with the rounding error kept in `low` (Knuth's two-sum).
void add_exactly(double& high, double& low, double value) {
  const double sum = high + value;
  const double taken = sum - high;
  low += (high - (sum - taken)) + (value - taken);
  high = sum;
}

}  // namespace

template <class T>
Accuracy<T>::Accuracy(Index size)
    : vector_(size),
      row_sizes_(size),
      column_sizes_(size),
      high_(size),
      low_(size),
      narrow_(size) {}

template <class T>
long double Accuracy<T>::norm(const Pattern& pattern, std::span<const T> entries, bool transposed) {
  // Scaled, so that a row of huge entries cannot make the norm infinite and the error zero.
  constexpr double shrink = 0x1p-32;
  const double scale = largest_of(entries.data(), entries.size()) > 1e200 ? shrink : 1;
  std::ranges::fill(vector_, 0);
  pattern.for_each_entry([&](Index entry, Index row, Index column) {
    vector_[transposed ? column : row] += scale * std::abs(entries[entry]);
  });
  return static_cast<long double>(largest_of(vector_.data(), vector_.size())) / scale;
}

/// Leaves b - A x in vector_, and returns the backward error.
template <class T>
double Accuracy<T>::residual(const Pattern& pattern, std::span<const T> entries, long double norm,
                             const T* b, const T* x, bool transposed) {
  const std::size_t size = vector_.size();
  std::copy_n(b, size, vector_.begin());
  pattern.for_each_entry([&](Index entry, Index row, Index column) {
    if (transposed) std::swap(row, column);
    vector_[row] -= double{entries[entry]} * x[column];
  });
  const double miss = largest_of(vector_.data(), size);
  if (miss == 0) return 0;
  return static_cast<double>(miss / (norm * largest_of(x, size) + largest_of(b, size)));
}

template <class T>
double Accuracy<T>::backward_error(const Pattern& pattern, std::span<const T> entries,
                                   std::span<const T> b, std::span<const T> x, bool transposed) {
  const long double matrix_norm = norm(pattern, entries, transposed);
  double worst = 0;
  for (std::size_t k = 0; k < b.size(); k += vector_.size()) {
    worst = Largest{}(worst, residual(pattern, entries, matrix_norm, &b[k], &x[k], transposed));
  }
  return worst;
}

/// Solves for vector_ in place. For a float factor it is first scaled by a power of two into range.
template <class T>
bool Accuracy<T>::solve_vector(Method<T>& factor, bool transposed) {
  if constexpr (std::is_same_v<T, double>) {
    return factor.solve(vector_, vector_, transposed) == Status::ok;
  } else {
    int exponent = 0;
    std::frexp(largest_of(vector_.data(), vector_.size()), &exponent);
    const double scale = std::ldexp(1.0, exponent);
    std::ranges::transform(vector_, narrow_.begin(),
                           [=](double v) { return static_cast<T>(v / scale); });
    const bool finite = factor.solve(narrow_, narrow_, transposed) == Status::ok;
    std::ranges::transform(narrow_, vector_.begin(), [=](T v) { return v * scale; });
    return finite;
  }
}

template <class T>
RefineResult Accuracy<T>::refine(Method<T>& factor, std::span<const T> entries,
                                 std::span<const T> b, std::span<T> x, bool transposed) {
  constexpr int most_iterations = 40;
  constexpr double epsilon = std::numeric_limits<T>::epsilon();
  const Pattern& pattern = factor.pattern();
  const long double matrix_norm = norm(pattern, entries, transposed);
  RefineResult result;
  for (std::size_t k = 0; k < b.size(); k += vector_.size()) {
    double error = residual(pattern, entries, matrix_norm, &b[k], &x[k], transposed);
    for (int step = 1; step <= most_iterations && error > epsilon; ++step) {
      if (!solve_vector(factor, transposed)) break;
      for (std::size_t i = 0; i < vector_.size(); ++i)
        narrow_[i] = static_cast<T>(x[k + i] + vector_[i]);
      const double next =
          residual(pattern, entries, matrix_norm, &b[k], narrow_.data(), transposed);
      if (!(next < error)) break;
      std::ranges::copy(narrow_, &x[k]);
      result.iterations = std::max(result.iterations, step);
      if (next > std::exchange(error, next) / 2) break;
    }
    result.backward_error = Largest{}(result.backward_error, error);
  }
  if (!(result.backward_error <= 256 * epsilon)) {
    result.status =
        std::isfinite(result.backward_error) ? Status::no_convergence : Status::not_finite;
  }
  return result;
}

/// Finds the sizes that scale the matrix to B = inverse(R) A inverse(C), and returns B's 1-norm.
/// The columns' sizes start from a guess.
template <class T>
double Accuracy<T>::equilibrate(const Pattern& pattern, std::span<const T> entries) {
  std::ranges::fill(row_sizes_, 0);
  pattern.for_each_entry([&](Index entry, Index row, Index column) {
    row_sizes_[row] = std::max(row_sizes_[row], std::abs(entries[entry]) / column_sizes_[column]);
  });
  for (auto* sizes : {&column_sizes_, &vector_}) std::ranges::fill(*sizes, 0);
  pattern.for_each_entry([&](Index entry, Index row, Index column) {
    const double scaled = std::abs(entries[entry]) / row_sizes_[row];
    column_sizes_[column] = std::max(column_sizes_[column], scaled);
    vector_[column] += scaled;
  });
  std::ranges::transform(vector_, column_sizes_, vector_.begin(), std::divides{});
  return largest_of(vector_.data(), vector_.size());
}

/// Multiplies vector_ by inverse(B) = C inverse(A) R or its transpose, and returns its 1-norm.
template <class T>
double Accuracy<T>::apply_scaled_inverse(Method<T>& factor, bool transposed) {
  std::ranges::transform(vector_, transposed ? column_sizes_ : row_sizes_, vector_.begin(),
                         std::multiplies{});
  if (!solve_vector(factor, transposed)) return infinity;
  std::ranges::transform(vector_, transposed ? row_sizes_ : column_sizes_, vector_.begin(),
                         std::multiplies{});
  double sum = 0;
  for (const double value : vector_) sum += std::abs(value);
  return sum;
}

// A factor is only that of a matrix within rounding of A, so it cannot show a condition beyond
// 1 / epsilon. But v <- v - solve(A v), with v and A v in twice the precision, converges to A's own
// null vector if it has one. Returns the least |B v| / |v| met, which bounds 1 / |inverse(B)|.
template <class T>
double Accuracy<T>::seek_null_vector(Method<T>& factor, std::span<const T> entries, Index& column) {
  const Pattern& pattern = factor.pattern();
  for (std::size_t i = 0; i < vector_.size(); ++i) {
    vector_[i] = row_sizes_[i] * std::sin(static_cast<double>(i + 1));
  }
  std::ranges::fill(high_, 0);
  std::ranges::fill(low_, 0);
  double least = infinity;
  for (int step = 0; step < 12 && solve_vector(factor, false); ++step) {
    for (std::size_t j = 0; j < vector_.size(); ++j) {
      add_exactly(high_[j], low_[j], -vector_[j]);
      add_exactly(high_[j], low_[j], std::exchange(low_[j], 0));
      vector_[j] = high_[j] * column_sizes_[j];
    }
    const Index heaviest = place_of_largest(vector_);
    double length = 0;
    for (const double value : vector_) length += std::abs(value);

    double image = 0;
    for (Index row = 0; row < pattern.size(); ++row) {
      double sum = 0;
      double lost = 0;
      for (Index k = pattern.row_starts()[row]; k < pattern.row_starts()[row + 1]; ++k) {
        const Index j = pattern.columns()[k];
        const double product = entries[k] * high_[j];
        add_exactly(sum, lost, product);
        lost += std::fma(double{entries[k]}, high_[j], -product) + entries[k] * low_[j];
      }
      vector_[row] = sum + lost;
      image += std::abs(vector_[row]) / row_sizes_[row];
    }
    if (!(image / length < least)) continue;
    least = image / length;
    column = heaviest;
  }
  return least;
}

// Hager's ascent to the largest column of the inverse, with Higham's alternating vector as a last
// try.
template <class T>
ConditionEstimate Accuracy<T>::estimate_scaled(Method<T>& factor, std::span<const T> entries) {
  const auto size = static_cast<double>(vector_.size());
  const double matrix_norm = equilibrate(factor.pattern(), entries);
  ConditionEstimate estimate;
  double inverse_norm = 0;
  const auto improves = [&] {
    const double length = apply_scaled_inverse(factor, false);
    if (!(length > inverse_norm)) return false;
    inverse_norm = length;
    estimate.column = place_of_largest(vector_);
    return true;
  };

  std::ranges::fill(vector_, 1 / size);
  for (int step = 0; step < 5 && improves(); ++step) {
    for (double& value : vector_) value = std::copysign(1.0, value);
    if (apply_scaled_inverse(factor, true) == infinity) inverse_norm = infinity;
    const Index steepest = place_of_largest(vector_);
    std::ranges::fill(vector_, 0);
    vector_[steepest] = 1;
  }
  for (std::size_t i = 0; i < vector_.size(); ++i) {
    const double ramp = 1 + static_cast<double>(i) / std::max(size - 1, 1.0);
    vector_[i] = (i % 2 == 0 ? ramp : -ramp) / (1.5 * size);
  }
  improves();
  if (matrix_norm * inverse_norm * std::numeric_limits<T>::epsilon() > 1e-3) {
    Index column = none;
    if (const double bound = 1 / seek_null_vector(factor, entries, column); bound > inverse_norm) {
      inverse_norm = bound;
      estimate.column = column;
    }
  }
  const double reciprocal = 1 / (matrix_norm * inverse_norm);
  estimate.reciprocal = std::isfinite(reciprocal) ? reciprocal : 0;
  return estimate;
}

// The best units for the unknowns are the leading eigenvector of |inverse(A)| |A| (Bauer). A few
// solves with irregular signs come near enough. A singular matrix stays so in any units.
template <class T>
bool Accuracy<T>::scale_by_solutions(Method<T>& factor, std::span<const T> entries) {
  std::ranges::fill(column_sizes_, 1);
  for (int step = 0; step < 4; ++step) {
    std::ranges::fill(vector_, 0);
    factor.pattern().for_each_entry([&](Index entry, Index row, Index column) {
      vector_[row] += std::abs(entries[entry]) / column_sizes_[column] * std::sin(1.0 + row + step);
    });
    if (!solve_vector(factor, false)) return false;
    for (std::size_t j = 0; j < vector_.size(); ++j) {
      column_sizes_[j] = 1 / (std::abs(vector_[j]) + 1 / column_sizes_[j]);
    }
  }
  return true;
}

/// Whether a few refinements solve B x = b for an irregular b. In some units a singular matrix's
/// rounded factor looks well conditioned, but no x can meet such a b.
template <class T>
bool Accuracy<T>::solves_scaled(Method<T>& factor, std::span<const T> entries) {
  const Pattern& pattern = factor.pattern();
  std::ranges::fill(high_, 0);
  for (int step = 0; step < 5; ++step) {
    double miss = 0;
    for (Index row = 0; row < pattern.size(); ++row) {
      long double rest = row_sizes_[row] * std::sin(1.0 + row);
      for (Index k = pattern.row_starts()[row]; k < pattern.row_starts()[row + 1]; ++k)
        rest -= static_cast<long double>(entries[k]) * high_[pattern.columns()[k]];
      vector_[row] = static_cast<double>(rest);
      miss = Largest{}(miss, std::abs(vector_[row]) / row_sizes_[row]);
    }
    if (miss < 1e-3) return true;
    if (!solve_vector(factor, false)) return false;
    std::ranges::transform(high_, vector_, high_.begin(), std::plus{});
  }
  return false;
}

// Scaling the rows first undoes the units of the equations, but not those of the unknowns. So a bad
// estimate is tried again with the columns first, and then with both alike.
template <class T>
ConditionEstimate Accuracy<T>::estimate_condition(Method<T>& factor, std::span<const T> entries) {
  if (vector_.empty()) return {};
  std::ranges::fill(column_sizes_, 1);
  ConditionEstimate best = estimate_scaled(factor, entries);
  constexpr double good = 1e3 * std::numeric_limits<T>::epsilon();
  const auto try_again = [&] {
    const ConditionEstimate other = estimate_scaled(factor, entries);
    const bool is_suspect = best.reciprocal < singular_below && other.reciprocal > good;
    if (other.reciprocal > best.reciprocal && (!is_suspect || solves_scaled(factor, entries)))
      best = other;
  };
  for (const bool by_diagonal : {false, true}) {
    if (best.reciprocal > good) break;
    std::ranges::fill(column_sizes_, 0);
    factor.pattern().for_each_entry([&](Index entry, Index row, Index column) {
      const double size = std::abs(entries[entry]);
      if (by_diagonal && row == column) column_sizes_[column] = std::sqrt(size);
      if (!by_diagonal) column_sizes_[column] = std::max(column_sizes_[column], size);
    });
    std::ranges::replace(column_sizes_, 0, 1);
    try_again();
  }
  if (best.reciprocal < singular_below && scale_by_solutions(factor, entries)) try_again();
  return best;
}

template class Accuracy<float>;
template class Accuracy<double>;

}  // namespace turnbuckle::detail
