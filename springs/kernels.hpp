#pragma once

#include "collision/narrow/vec.hpp"
#include "src/atomics.hpp"
#include "src/lanes.hpp"

// A substep's forces and motion. Each item writes only its own results, so there are no atomics.
namespace turnbuckle::detail::springs {

/// A list for each item. Those of a block of items lie side by side, a row at a time.
template <class T>
struct Rows {
  DeviceSpan<const unsigned> starts;  ///< Each block's first row, and then the end.
  DeviceSpan<const Pointer<T>> indices;
  DeviceSpan<const T> values;  ///< Two rows for each of those.

  TURNBUCKLE_PORTABLE std::size_t first(std::size_t item) const {
    return starts[item / lane_block];
  }
  TURNBUCKLE_PORTABLE std::size_t last(std::size_t item) const {
    return starts[item / lane_block + 1];
  }
  template <class Lanes>
  TURNBUCKLE_PORTABLE auto gather(DeviceSpan<const Weighted<T>> from, std::size_t item,
                                  std::size_t row) const {
    const std::size_t start = row * lane_block + item % lane_block;
    return Lanes::gather(from, [&](int lane) { return indices[start + lane]; }).at;
  }
  template <class Lanes>
  TURNBUCKLE_PORTABLE auto value(std::size_t item, std::size_t row, int which) const {
    return Lanes::load(values, (2 * row + which) * lane_block + item % lane_block);
  }
};

/// The masses, as separate arrays. The three levels of position take turns in the first columns.
template <class T>
struct Masses : Table<T> {
  /// `load` is the acceleration by gravity and the caller's forces. A pin has an inverse mass of 0.
  enum Column { load = 9, inverse_masses = 12, columns };
  int previous = 0, current = 3, next = 6;

  TURNBUCKLE_PORTABLE narrow::Vec point(int level, Index i) const {
    return {this->at(level, i), this->at(level + 1, i), this->at(level + 2, i)};
  }
  TURNBUCKLE_PORTABLE narrow::Vec before(Index i) const { return point(current, i); }
  TURNBUCKLE_PORTABLE narrow::Vec now(Index i) const { return point(next, i); }
  TURNBUCKLE_PORTABLE void put(int level, Index i, const narrow::Vec& p) const {
    this->set(level, i, {static_cast<T>(p.x), static_cast<T>(p.y), static_cast<T>(p.z)});
  }
  TURNBUCKLE_PORTABLE void place(Index i, const narrow::Vec& p) const { put(next, i, p); }
  TURNBUCKLE_PORTABLE double inverse_mass(Index i) const { return this->at(inverse_masses, i); }
};

/// Forces are taken at x + relaxation v, which is f(x) less relaxation K v: every spring and tet is
/// damped, and no velocity has to be fetched.
template <class T>
struct LookAhead {
  using Number = T;
  Masses<T> masses;
  T substeps;  ///< In the relaxation time.
  DeviceSpan<Weighted<T>> points;

  TURNBUCKLE_PORTABLE void operator()(std::size_t i) const { run<SingleLane<T>>(i, i + 1); }

  template <class Lanes>
  TURNBUCKLE_PORTABLE void run(std::size_t first, std::size_t last) const {
    using V = typename Lanes::Value;
    for (std::size_t i = first; i < last; i += Lanes::width) {
      const Triple<V> x = masses.template three<Lanes>(masses.current, i);
      const Triple<V> move = x - masses.template three<Lanes>(masses.previous, i);
      Lanes::store_points({x + in_all<V>(substeps) * move, in_all<V>(0)}, points, i);
    }
  }
};

/// With the edge e and the spokes u from its first end, tet k has the triple product
/// (e x u_k) . u_k+1, and its pressure acts along that product's gradients.
template <class T>
struct PressFans {
  using Number = T;
  static constexpr std::size_t weight = 8;
  Rows<T> fans;
  DeviceSpan<const Weighted<T>> points;
  DeviceSpan<Weighted<T>> pulls;

  TURNBUCKLE_PORTABLE void operator()(std::size_t i) const { run<SingleLane<T>>(i, i + 1); }

  template <class Lanes>
  TURNBUCKLE_PORTABLE void run(std::size_t first, std::size_t last) const {
    using V = typename Lanes::Value;
    for (std::size_t i = first; i < last; i += Lanes::width) {
      const std::size_t start = fans.first(i), end = fans.last(i);
      const auto fetch = [&](std::size_t row) {
        return fans.template gather<Lanes>(points, i, row);
      };
      const auto write = [&](std::size_t row, const Triple<V>& force) {
        Lanes::store_points({force, force.x}, pulls, row * lane_block + i % lane_block);
      };
      const Triple<V> base = fetch(start), edge = fetch(start + 1) - base;
      Triple<V> spoke = fetch(start + 2) - base, normal = cross(edge, spoke);
      Triple<V> on_spoke{}, on_edge{}, on_rim{};
      for (std::size_t row = start + 3; row < end; ++row) {
        const Triple<V> next = fetch(row) - base, next_normal = cross(edge, next);
        const V pressure = fans.template value<Lanes>(i, row, 0) *
                           (fans.template value<Lanes>(i, row, 1) - dot(normal, next));
        on_spoke = on_spoke - pressure * next_normal;
        write(row - 1, on_spoke);
        on_rim = on_rim + on_spoke;
        on_edge = on_edge + pressure * cross(spoke, next);
        on_spoke = pressure * normal;
        spoke = next;
        normal = next_normal;
      }
      write(end - 1, on_spoke);
      write(start + 1, on_edge);
      write(start, -(on_edge + on_rim + on_spoke));
    }
  }
};

/// next = x + kept (x - previous) + h^2 (f / m + load)
template <class T>
struct MoveMasses {
  using Number = T;
  static constexpr std::size_t weight = 12;
  Masses<T> masses;
  Rows<T> springs;
  Rows<T> slots;
  DeviceSpan<const Weighted<T>> points;
  DeviceSpan<const Weighted<T>> pulls;
  T kept;
  T step_squared;
  bool measures;  ///< Then `next` gets f.
  /// Level k gets the stamp if a spring is 2 (3 / 2)^k times as long as at rest.
  DeviceSpan<Ticket> stretch_levels;
  Ticket stamp;

  TURNBUCKLE_PORTABLE void operator()(std::size_t i) const { run<SingleLane<T>>(i, i + 1); }

  template <class Lanes>
  TURNBUCKLE_PORTABLE void run(std::size_t first, std::size_t last) const {
    using V = typename Lanes::Value;
    const V zero = in_all<V>(0), one = in_all<V>(1);
    for (std::size_t i = first; i < last; i += Lanes::width) {
      const Triple<V> own = Lanes::gather(points, [&](int lane) { return i + lane; }).at;
      Triple<V> force{};
      V tautest = one;
      for (std::size_t row = springs.first(i), end = springs.last(i); row < end; ++row) {
        const Triple<V> along = springs.template gather<Lanes>(points, i, row) - own;
        // The chain of operations is the limit, so each sum is fused with a product.
        const V square =
            in_all<V>(1e-30) + along.x * along.x + along.y * along.y + along.z * along.z;
        const V slack = springs.template value<Lanes>(i, row, 1) * inverse_root(square);
        const V stiffness = springs.template value<Lanes>(i, row, 0);
        tautest = smaller(slack, tautest);
        force = force + (stiffness - stiffness * slack) * along;
      }
      V limit = in_all<V>(0.5);
      for (std::size_t level = 0;
           level < stretch_levels.size() && Lanes::not_less(limit, tautest) != 0; ++level) {
        shared_store(stretch_levels[level], stamp);
        limit = limit * in_all<V>(2.0 / 3);
      }
      force = force + Lanes::gather_sum(
                          pulls, slots.first(i), slots.last(i), [&](std::size_t row, int lane) {
                            return slots.indices[row * lane_block + i % lane_block + lane];
                          });

      const auto three = [&](int column) { return masses.template three<Lanes>(column, i); };
      const V w = masses.template one<Lanes>(masses.inverse_masses, i);
      const Triple<V> x = three(masses.current);
      const Triple<V> move =
          if_less(zero, w, in_all<V>(kept), one) * (x - three(masses.previous)) +
          if_less(zero, w, in_all<V>(step_squared), zero) * (w * force + three(masses.load));
      masses.template set<Lanes>(masses.next, i, measures ? force : x + move);
    }
  }
};

}  // namespace turnbuckle::detail::springs
