#pragma once

#include "src/simd.hpp"

namespace turnbuckle::detail::TURNBUCKLE_ISA {

/// Tracks the largest magnitude, and whether everything was finite: 0 * x is NaN otherwise.
template <class T, int N = register_lanes<T>>
struct Magnitude {
  using P = Pack<T, N>;
  P most = P::all(0);
  P poison = P::all(0);

  void see(P values) {
    most = larger_magnitude(most, values);
    poison = poison + values * P::all(0);
  }
  T largest_or_nan() const { return largest_lane(most) + lane_sum(poison); }
};

template <class T>
T largest_magnitude(const T* values, std::size_t count) {
  constexpr std::size_t lanes = 2 * register_lanes<T>;
  Magnitude<T, lanes> body;
  Magnitude<T, 1> tail;
  std::size_t k = 0;
  for (; k + lanes <= count; k += lanes) body.see(Pack<T, lanes>::load(values + k));
  for (; k < count; ++k) tail.see({values[k]});
  tail.see({body.largest_or_nan()});
  return tail.largest_or_nan();
}

template <class T>
T least_magnitude(const T* values, std::size_t count) {
  using P = Pack<T, 2 * register_lanes<T>>;
  P body = P::all(__builtin_inff());
  std::size_t k = 0;
  for (; k + 2 * register_lanes<T> <= count; k += 2 * register_lanes<T>) {
    body = smaller(magnitude(P::load(values + k)), body);
  }
  // Not a negation: a zero would become -0, and a ratio to it less than any limit.
  Pack<T, 1> least = magnitude(Pack<T, 1>{largest_lane(P::all(0) - body)});
  for (; k < count; ++k) least = smaller(magnitude(Pack<T, 1>{values[k]}), least);
  return least[0];
}

}  // namespace turnbuckle::detail::TURNBUCKLE_ISA
