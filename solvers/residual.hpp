#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "formats/pattern.hpp"

namespace turnbuckle::detail {

/// The power of two that brings `size` near 1, as far as T's range allows.
template <class T>
T scale_to_one(T size) {
  constexpr int most = std::numeric_limits<T>::max_exponent - 4;
  return size > 0 ? std::ldexp(T{1}, -std::clamp(std::ilogb(size), -most, most)) : 1;
}

/// Each is the largest over the rows, and infinite if a residual is not finite.
struct BackwardErrors {
  /// |r_i| / (|row i| |x|), which bounds the usual backward error.
  double by_rows;
  /// |r_i| / (sum of |a_ij x_j| + |b_i|), but no finer than epsilon of the above.
  double by_entries;
  /// |r_i| / (|A| |x|).
  double by_norm;
};

/// Keeps a matrix's entries, and finds b - A x.
class Residual {
 public:
  explicit Residual(std::shared_ptr<const Pattern> pattern);

  void set_matrix(std::span<const double> entries);
  std::span<const double> entries() const { return entries_; }

  BackwardErrors update(std::span<const double> b, std::span<const double> x, bool transposed);
  std::span<double> values() { return values_; }
  std::size_t bytes() const;

 private:
  struct Sums {
    double product = 0;
    double terms = 0;    // Of the products' magnitudes.
    double entries = 0;  // Of the entries' magnitudes.

    void add(double entry, double unknown) {
      product += entry * unknown;
      terms += std::abs(entry * unknown);
      entries += std::abs(entry);
    }
  };

  std::shared_ptr<const Pattern> pattern_;
  std::vector<double> entries_;
  std::vector<double> values_;
  std::vector<Sums> sums_;
};

}  // namespace turnbuckle::detail
