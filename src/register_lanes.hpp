#pragma once

#include "src/lanes.hpp"
#include "src/simd.hpp"
#include "src/wide_run.hpp"

#if defined(__SSE2__) && !defined(__AVX__)
#include <emmintrin.h>
#endif

namespace turnbuckle::detail::TURNBUCKLE_ISA {

template <class T, int N>
Pack<T, N> operator-(Pack<T, N> a) {
  return {-a.raw};
}

template <class T, int N>
Pack<T, N> root(Pack<T, N> a) {
  constexpr bool is_float = std::is_same_v<T, float>;
#if defined(__AVX512F__)
  if constexpr (is_float) return {_mm512_maskz_sqrt_ps(0xFFFF, a.raw)};
  if constexpr (!is_float) return {_mm512_maskz_sqrt_pd(0xFF, a.raw)};
#elif defined(__AVX2__)
  if constexpr (is_float) return {_mm256_sqrt_ps(a.raw)};
  if constexpr (!is_float) return {_mm256_sqrt_pd(a.raw)};
#elif defined(__SSE2__)
  if constexpr (is_float) return {_mm_sqrt_ps(a.raw)};
  if constexpr (!is_float) return {_mm_sqrt_pd(a.raw)};
#else
  for (int k = 0; k < N; ++k) a.raw[k] = is_float ? __builtin_sqrtf(a[k]) : __builtin_sqrt(a[k]);
  return a;
#endif
}

/// In float, the processor's estimate and one step of Newton's method, which is within two
/// roundings.
template <class T, int N>
Pack<T, N> inverse_root(Pack<T, N> a) {
  using V = Pack<T, N>;
#ifdef __AVX2__
  if constexpr (std::is_same_v<T, float>) {
#ifdef __AVX512F__
    const V guess{_mm512_maskz_rsqrt14_ps(0xFFFF, a.raw)};
#else
    const V guess{_mm256_rsqrt_ps(a.raw)};
#endif
    return guess + V::all(0.5F) * guess * (V::all(1) - a * guess * guess);
  }
#endif
  return V::all(1) / root(a);
}

// In each group of four lanes: one of a, of b, of a and of b; or two of a and two of b.
template <int N, int Odd>
constexpr int by_ones(int k) {
  return k / 2 * 2 + Odd + k % 2 * N;
}
template <int N, int Odd>
constexpr int by_twos(int k) {
  return k / 4 * 4 + 2 * Odd + k % 2 + k / 2 % 2 * N;
}

/// In each group of four lanes: the first or the last two of a and of b, by turns.
template <int N, int Upper>
constexpr int unpacked(int k) {
  return k / 4 * 4 + 2 * Upper + k / 2 % 2 + k % 2 * N;
}

/// Runs from the lower or the upper halves of a and b, by turns.
template <int N, int Run, int Upper>
constexpr int zipped(int k) {
  return Upper * N / 2 + k / (2 * Run) * Run + k % Run + k / Run % 2 * N;
}

/// SingleLane's operations on a whole register.
template <class T>
struct RegisterLanes {
  static constexpr int lanes = register_lanes<T>;
  static constexpr std::size_t width = lanes;
  using Value = Pack<T, lanes>;

  static Value load(DeviceSpan<const T> from, std::size_t i) { return Value::load(&from[i]); }
  static void store(Value value, DeviceSpan<T> to, std::size_t i) { value.store(&to[i]); }

  // Whole points are moved and then transposed, which is several times as fast as the processor's
  // gathers and scatters of single numbers.
  template <class Where>
  static Weighted<Value> gather(DeviceSpan<const Weighted<T>> from, Where where) {
    const auto address = [&](int lane) { return &point_at(from, where(lane)).at.x; };
    if constexpr (lanes == 2) {
      const T *a = address(0), *b = address(1);
      return {
          {pack_of<T, 2>({a[0], b[0]}), pack_of<T, 2>({a[1], b[1]}), pack_of<T, 2>({a[2], b[2]})},
          pack_of<T, 2>({a[3], b[3]})};
    } else {
      return transposed({{row(address, 0), row(address, 1), row(address, 2)}, row(address, 3)});
    }
  }

  template <class Where>
  static void scatter(const Weighted<Value>& points, DeviceSpan<Weighted<T>> to, Where where) {
    if constexpr (lanes == 2) {
      for (int k = 0; k < 2; ++k)
        point_at(to, where(k)) = {{points.at.x[k], points.at.y[k], points.at.z[k]},
                                  points.weight[k]};
    } else {
      const auto address = [&](int lane) { return &point_at(to, where(lane)).at.x; };
      const Weighted<Value> rows = transposed(points);
      put(rows.at.x, address, 0);
      put(rows.at.y, address, 1);
      put(rows.at.z, address, 2);
      put(rows.weight, address, 3);
    }
  }

  static int lowest(unsigned mask) { return __builtin_ctz(mask); }
  static unsigned not_less(Value a, Value b) {
#if defined(__AVX512F__)
    if constexpr (lanes == 16) return _mm512_cmp_ps_mask(a.raw, b.raw, _CMP_NLT_UQ);
    if constexpr (lanes == 8) return _mm512_cmp_pd_mask(a.raw, b.raw, _CMP_NLT_UQ);
#elif defined(__AVX2__)
    if constexpr (lanes == 8) return _mm256_movemask_ps(_mm256_cmp_ps(a.raw, b.raw, _CMP_NLT_UQ));
    if constexpr (lanes == 4) return _mm256_movemask_pd(_mm256_cmp_pd(a.raw, b.raw, _CMP_NLT_UQ));
#else
    unsigned mask = 0;
    for (int k = 0; k < lanes; ++k) mask |= a[k] < b[k] ? 0 : 1U << k;
    return mask;
#endif
  }

  static void store_points(const Weighted<Value>& points, DeviceSpan<Weighted<T>> to,
                           std::size_t first) {
    // Without AVX-512, shuffles across the halves of a register cost more than further stores.
    if constexpr (lanes == 2 || (sizeof(Value) == 32 && std::is_same_v<T, float>)) {
      scatter(points, to, [&](int lane) { return first + lane; });
    } else {
      T* const start = &to[first].at.x;
      const auto put_half = [&]<int Upper>(std::integral_constant<int, Upper>) {
        const Value xy = shuffle<lanes, zipped<lanes, 1, Upper>>(points.at.x, points.at.y);
        const Value zw = shuffle<lanes, zipped<lanes, 1, Upper>>(points.at.z, points.weight);
        shuffle<lanes, zipped<lanes, 2, 0>>(xy, zw).store(start + 2 * Upper * lanes);
        shuffle<lanes, zipped<lanes, 2, 1>>(xy, zw).store(start + (2 * Upper + 1) * lanes);
      };
      put_half(std::integral_constant<int, 0>());
      put_half(std::integral_constant<int, 1>());
    }
  }

  template <class Where>
  static Triple<Value> gather_sum(DeviceSpan<const Weighted<T>> from, std::size_t first,
                                  std::size_t last, Where where) {
    Weighted<Value> sum{};
    for (std::size_t k = first; k < last; ++k) {
      if constexpr (lanes == 2) {
        sum.at = sum.at + gather(from, [&](int lane) { return where(k, lane); }).at;
      } else {
        const auto address = [&](int lane) { return &point_at(from, where(k, lane)).at.x; };
        sum = {sum.at + Triple<Value>{row(address, 0), row(address, 1), row(address, 2)},
               sum.weight + row(address, 3)};
      }
    }
    if constexpr (lanes > 2) sum = transposed(sum);
    return sum.at;
  }

 private:
  /// The points of the lanes `first`, first + 4 and so on, side by side.
  template <class Address>
  static Value row(const Address& address, int first) {
    const auto piece = [&](int k) { return Pack<T, 4>::load(address(first + 4 * k)); };
#if defined(__AVX512F__)
    if constexpr (lanes == 16) {
      __m512 all = _mm512_maskz_broadcast_f32x4(0xFFFF, piece(0).raw);
      all = _mm512_mask_broadcast_f32x4(all, 0x00F0, piece(1).raw);
      all = _mm512_mask_broadcast_f32x4(all, 0x0F00, piece(2).raw);
      return {_mm512_mask_broadcast_f32x4(all, 0xF000, piece(3).raw)};
    } else {
      const __m512d all = _mm512_maskz_broadcast_f64x4(0xFF, piece(0).raw);
      return {_mm512_mask_broadcast_f64x4(all, 0xF0, piece(1).raw)};
    }
#else
    if constexpr (lanes == 4) return piece(0);
#if defined(__AVX2__)
    if constexpr (lanes == 8) return {_mm256_set_m128(piece(1).raw, piece(0).raw)};
#endif
#endif
  }

  template <class Address>
  static void put(Value row, const Address& address, int first) {
    [&]<int... K>(std::integer_sequence<int, K...>) {
      (Pack<T, 4>{__builtin_shufflevector(row.raw, row.raw, 4 * K, 4 * K + 1, 4 * K + 2, 4 * K + 3)}
           .store(address(first + 4 * K)),
       ...);
    }(std::make_integer_sequence<int, lanes / 4>{});
  }

  /// Of each 4 x 4 block. Each precision takes the shuffles that are one instruction for it.
  static Weighted<Value> transposed(const Weighted<Value>& rows) {
    constexpr bool is_float = std::is_same_v<T, float>;
    constexpr auto first = is_float ? unpacked<lanes, 0> : by_ones<lanes, 0>;
    constexpr auto second = is_float ? unpacked<lanes, 1> : by_ones<lanes, 1>;
    const Value first_ab = shuffle<lanes, first>(rows.at.x, rows.at.y);
    const Value second_ab = shuffle<lanes, second>(rows.at.x, rows.at.y);
    const Value first_cd = shuffle<lanes, first>(rows.at.z, rows.weight);
    const Value second_cd = shuffle<lanes, second>(rows.at.z, rows.weight);
    const Value one = shuffle<lanes, by_twos<lanes, 1>>(first_ab, first_cd);
    const Value other = shuffle<lanes, by_twos<lanes, 0>>(second_ab, second_cd);
    return {{shuffle<lanes, by_twos<lanes, 0>>(first_ab, first_cd), is_float ? one : other,
             is_float ? other : one},
            shuffle<lanes, by_twos<lanes, 1>>(second_ab, second_cd)};
  }
};

template <class Kernel>
  requires requires { typename Kernel::Number; }
struct LanesOf<Kernel> {
  using type = RegisterLanes<typename Kernel::Number>;
};

}  // namespace turnbuckle::detail::TURNBUCKLE_ISA
