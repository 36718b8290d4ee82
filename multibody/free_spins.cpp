#include <Eigen/Eigenvalues>
#include <algorithm>
#include <random>

#include "multibody/inertia_tensor.hpp"
#include "multibody/tangent.hpp"
#include "turnbuckle/solvers/solver.hpp"

// A rod between two ball joints may spin about its own axis, and has no inertia to decide how. Any
// spin gives the same motion, but an arbitrary one drifts until the step cannot follow it. So such
// motions are found, by loading the weak nodes at random, and given a trace of inertia.
namespace turnbuckle::detail {
namespace {

constexpr double trace = 1e-7;  // Of the mass that the body may have to hold.
constexpr int trials = 6;

/// Accelerations under random unit loads on the weak nodes; none if the tangent is singular.
std::vector<NodeVector> responses(const Equations& equations) {
  const Coordinates& coordinates = equations.coordinates;
  Variables loose = equations.start;  // A joint that is on now may let go.
  std::ranges::fill(loose.switches, 0);
  Constraints constraints(equations);
  constraints.evaluate_at(coordinates.start, {0, 0, loose});
  Tangent tangent(equations);
  tangent.fill_penalty(constraints.jacobian());
  tangent.set_penalty(least_penalty_ratio * equations.inertia.largest);
  Solver<double> solver({.kind = MatrixKind::positive_definite});
  if (!solver.factor(tangent.matrix())) return {};

  std::minstd_rand random(1);
  std::vector<NodeVector> all_trials(trials, NodeVector(coordinates.start.size(), 0));
  for (NodeVector& x : all_trials) {
    for (std::size_t k = 0; k < x.size(); ++k) {
      const double load = static_cast<double>(random() % 2001) / 1000 - 1;
      if (equations.inertia.is_weak[k / 3])
        x[k] = load * coordinates.levers[k / 3] * coordinates.shares[k / 3];
    }
    if (solver.solve(x, x) != Status::ok) return {};
  }
  return all_trials;
}

}  // namespace

bool steady_free_spins(const Equations& equations, std::vector<Body>& solids) {
  if (std::ranges::count(equations.inertia.is_weak, true) == 0) return false;
  const std::vector<NodeVector> rates = responses(equations);
  const double is_free =
      10 * trials /
      std::pow(trace * equations.inertia.largest, 2);  // Of a sum of squared accelerations.
  bool changed = false;
  for (std::size_t b = 0; b < solids.size(); ++b) {
    Body& body = solids[b];
    const Frame& frame = equations.coordinates.frames[b];
    const double mass = trace * frame.share * equations.inertia.largest;
    const Mat3 to_body = rotation(body.orientation).transpose();
    Mat3 spins = Mat3::Zero();
    double shifts = 0;
    for (const NodeVector& rate : rates) {
      const Twist twist = frame.twist(frame.values(equations.coordinates.start), frame.rates(rate),
                                      vec(body.position) - equations.coordinates.origin);
      const Vec3 spin = frame.size * (to_body * vec(twist.angular_velocity));
      spins += spin * spin.transpose();
      shifts += vec(twist.velocity).squaredNorm();
    }

    const Mat3 given = inertia_tensor(body);
    const Eigen::SelfAdjointEigenSolver<Mat3> axes(spins);
    for (int k = 0; k < 3; ++k) {
      const Vec3 axis = axes.eigenvectors().col(k);
      const double moment = mass * frame.size * frame.burden.size;
      // A moment that is small, yet no rounding error of the tensor, is meant.
      const bool is_meant = axis.dot(given * axis) > std::max(1e-5 * given.trace(), 1e-3 * moment);
      if (axes.eigenvalues()[k] < is_free || is_meant) continue;
      const Vec3 a = axis * std::sqrt(moment);
      const std::array added{a.x() * a.x(), a.y() * a.y(), a.z() * a.z(),
                             a.x() * a.y(), a.x() * a.z(), a.y() * a.z()};
      std::ranges::transform(body.inertia, added, body.inertia.begin(), std::plus{});
      changed = true;
    }
    if (shifts > is_free && body.mass == 0) {
      body.mass = mass;
      changed = true;
    }
  }
  return changed;
}

}  // namespace turnbuckle::detail
