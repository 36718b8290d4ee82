#pragma once

#include <utility>

#include "fem/solid.hpp"
#include "fem/strain.hpp"
#include "turnbuckle/core/status.hpp"
#include "turnbuckle/solvers/options.hpp"

namespace turnbuckle::detail::fem {

/// A move d from q meets the resistance inertia M d + f(q + elastic d) + viscous K d, if f is
/// linear. If not, f is a mean along the move, whose work at 1/2 is exactly the change of energy.
/// The mean of the two ends would not do: with it, a body that swings far gains energy without end.
struct Weights {
  double inertia = 0, elastic = 1, viscous = 0;
  bool operator==(const Weights&) const = default;
};

/// A vertex, or a point of a triangle whose corners rise.
struct Spot {
  int count;
  std::array<Index, 3> vertices;
  Vector3 weights;
};

/// The coordinates q that a body moves in, with its forces and their tangent: those of all its
/// vertices, or of a basis. Only project() allocates.
class Space {
 public:
  using In = std::span<const double>;
  using Out = std::span<double>;

  virtual ~Space() = default;
  virtual Index size() const = 0;

  virtual Vec displacement(Index vertex, In q) const = 0;
  /// For each vertex.
  virtual void expand(In q, std::span<Vector3> displacements) = 0;
  /// The nearest coordinates to those.
  virtual void project(std::span<const Vector3> displacements, Out q) const = 0;
  /// No vertex is displaced further than this.
  virtual double reach(In q) const = 0;
  virtual void add_force(Index vertex, const Vec& force, Out forces) const = 0;
  virtual void add_weight(const Vec& gravity, Out forces) const = 0;
  virtual void times_mass(In q, Out product) const = 0;
  virtual double elastic_energy(In q) = 0;

  /// Whether nothing but a prescribed move can shift it.
  virtual bool is_held(Index vertex) const = 0;
  /// It does nothing if the coordinates cannot hold or free one vertex alone.
  virtual void hold(Index vertex, bool held) = 0;
  /// Clears the entries of held vertices.
  virtual void keep_free(Out forces) const = 0;
  /// Of a spring that is stiff beside the body at that vertex.
  virtual double stiff_spring(Index vertex) const = 0;

  /// Sets the q of the calls below, and writes f(q) if there is room for it.
  virtual void begin(In q, const Weights& weights, Out force) = 0;
  virtual void resist(In move, Out resistance) = 0;
  /// The same, and starts a tangent. With each degree of caution it is further from the true one,
  /// and more surely positive definite.
  virtual void linearise(In move, Out resistance, int caution) = 0;
  virtual void add_spring(const Spot& spot, const Symmetric<double>& stiffness) = 0;
  virtual Status factor() = 0;
  virtual Status solve(In b, Out x) = 0;
  /// About how many iterations cost as much as a new factor.
  virtual int factor_cost() const = 0;
};

/// Springs may act on the faces. `usual` are the weights of a whole step. The solid must outlive
/// it.
std::unique_ptr<Space> make_full_space(const Solid& solid,
                                       std::span<const std::array<Index, 3>> faces,
                                       const Weights& usual, SolverOptions options);
std::unique_ptr<Space> make_reduced_space(const Solid& solid, const ReducedModel& model,
                                          const Weights& usual, SolverOptions options);

inline Vec displacement(const Space& space, const Spot& spot, Space::In q) {
  Vec sum{};
  for (int k = 0; k < spot.count; ++k)
    sum = sum + spot.weights[k] * space.displacement(spot.vertices[k], q);
  return sum;
}

inline std::array<Vector3, 3> rows_of(const Symmetric<double>& a) {
  return {{{a.xx, a.xy, a.xz}, {a.xy, a.yy, a.yz}, {a.xz, a.yz, a.zz}}};
}

inline double inner(Space::In a, Space::In b) {
  double sums[4]{};
  std::size_t k = 0;
  for (; k + 4 <= a.size(); k += 4) {
    for (std::size_t lane = 0; lane < 4; ++lane) sums[lane] += a[k + lane] * b[k + lane];
  }
  for (; k < a.size(); ++k) sums[0] += a[k] * b[k];
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

inline void add_scaled(double scale, Space::In a, Space::Out sum) {
  for (std::size_t k = 0; k < a.size(); ++k) sum[k] += scale * a[k];
}

inline Space::In flat(std::span<const Vector3> points) {
  return {reinterpret_cast<const double*>(points.data()), 3 * points.size()};
}

}  // namespace turnbuckle::detail::fem
