#pragma once

#include "solvers/batch/lane_job.hpp"
#include "solvers/batch/read_ahead.hpp"
#include "src/simd.hpp"

namespace turnbuckle::detail::TURNBUCKLE_ISA {

/// A value for each system of a group.
template <class T>
using Lanes = Pack<T, group_lanes<T>>;

/// A tile must fit in the registers, so a group is worked on in parts that are one register wide.
/// The parts take turns pivot by pivot, and so share what comes into the first-level cache.
template <class T>
using Part = Pack<T, register_lanes<T>>;
template <class T>
inline constexpr int parts = group_lanes<T> / register_lanes<T>;

/// With a value at every parts<T> items.
template <class T, int N>
DeviceSpan<Part<T>> part_of(DeviceSpan<Pack<T, N>> whole, int part) {
  return DeviceSpan<Part<T>>(reinterpret_cast<Part<T>*>(whole.data()) + part,
                             whole.size() * parts<T> - part);
}

/// Sums tiles from a group's interleaved values. Each part must ask for each tile once, in order.
template <class T, int S>
class LaneAssembly {
  using V = Part<T>;
  static constexpr int lanes = group_lanes<T>;

 public:
  LaneAssembly(const LaneProgram& program, const T* values)
      : starts_(program.run_starts),
        runs_(program.runs),
        values_(values),
        ahead_(values, program.triplets, parts<T> * program.crout.owner.size()) {}

  void sum(V (&sums)[S][S], std::uint32_t tile, int part) {
    TURNBUCKLE_UNROLL
    for (int k = 0; k < S * S; ++k) sums[k / S][k % S] = V::all(0);
    const T* const own = values_ + part * register_lanes<T>;
    const std::uint32_t end = starts_[tile + 1];
    for (std::uint32_t k = starts_[tile]; k < end; ++k) {
      add_run(sums, own + std::size_t{runs_[k].first} * lanes, runs_[k].shape);
    }
    ahead_.advance();
  }

 private:
  void add_run(V (&sums)[S][S], const T* first, std::uint32_t shape) const {
    const std::uintptr_t further = reinterpret_cast<std::uintptr_t>(first) + distance_;
    const auto read = [&](int k) {
      ReadAhead::fetch(further + k * sizeof(Lanes<T>));
      return V::load(first + k * lanes);
    };
    const auto add = [&](V& sum, int k) { sum = sum + read(k); };
    if (S == 1 || shape == ValueRun::by_rows) {
      TURNBUCKLE_UNROLL
      for (int k = 0; k < S * S; ++k) add(sums[k / S][k % S], k);
    } else if (shape == ValueRun::diagonal) {
      TURNBUCKLE_UNROLL
      for (int k = 0; k < S; ++k) add(sums[k][k], k);
    } else if (shape == ValueRun::by_columns) {
      TURNBUCKLE_UNROLL
      for (int k = 0; k < S * S; ++k) add(sums[k % S][k / S], k);
    } else {
      // Registers cannot be indexed, so every entry gets the value times 0 or 1.
      static constexpr T impulse[] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0};
      const T* weights = &impulse[8 - shape];
      const V value = read(0);
      TURNBUCKLE_UNROLL
      for (int k = 0; k < S * S; ++k) {
        sums[k / S][k % S] = sums[k / S][k % S] + value * V::all(weights[k]);
      }
    }
  }

  DeviceSpan<const std::uint32_t> starts_;
  DeviceSpan<const ValueRun> runs_;
  const T* values_;
  ReadAhead ahead_;
  std::size_t distance_ = ReadAhead::distance();
};

/// r -= A x, and terms += |A| |x|.
template <class T, int S>
[[gnu::noinline, gnu::flatten]] void subtract_product(const LaneProgram& program, const T* values,
                                                      const Lanes<T>* x, Lanes<T>* r,
                                                      Lanes<T>* terms) {
  using V = Part<T>;
  const CroutProgram& crout = program.crout;
  LaneAssembly<T, S> assembly(program, values);
  for (std::uint32_t tile = 0; tile < crout.owner.size(); ++tile) {
    const std::size_t owner = crout.owner[tile];
    const bool is_lower = (tile - crout.first_tile[owner]) % 2 == 1;
    const std::size_t row = S * (is_lower ? crout.neighbour[tile] : owner);
    const std::size_t column = S * (is_lower ? owner : crout.neighbour[tile]);
    for (int part = 0; part < parts<T>; ++part) {
      V a[S][S];
      assembly.sum(a, tile, part);
      if (program.run_starts[tile] == program.run_starts[tile + 1]) continue;
      TURNBUCKLE_UNROLL
      for (int i = 0; i < S; ++i) {
        V& to_rest = reinterpret_cast<V*>(r + row + i)[part];
        V& to_size = reinterpret_cast<V*>(terms + row + i)[part];
        V rest = to_rest;
        V size = to_size;
        TURNBUCKLE_UNROLL
        for (int j = 0; j < S; ++j) {
          const V term = a[i][j] * reinterpret_cast<const V*>(x + column + j)[part];
          rest = rest - term;
          size = size + magnitude(term);
        }
        to_rest = rest;
        to_size = size;
      }
    }
  }
}

}  // namespace turnbuckle::detail::TURNBUCKLE_ISA
