#include <algorithm>
#include <cmath>

#include "multibody/dynamics.hpp"
#include "turnbuckle/multibody/equilibrium.hpp"

namespace turnbuckle {
namespace detail {
namespace {

/// Steps from rest by the implicit Euler rule, again and again, with a step that grows while it
/// goes downhill. It ends as Newton's method, and the mass keeps it from a balance that is
/// unstable.
class Descent final : public Dynamics {
 public:
  Descent(const Equations& equations, const SolverOptions& solver, const Variables& state)
      : Dynamics(equations, solver), usual_penalty_(penalty_mass_) {
    now_ = state;
    now_.at_rest = true;
    for (auto* values : {&now_.velocities, &now_.accelerations, &now_.slack})
      std::ranges::fill(*values, 0);
  }

  EquilibriumResult run() {
    constexpr int most_iterations = 5000;
    const double size = equations_.coordinates.largest_size;
    EquilibriumResult result{weigh()};
    const double first = measure(now_.accelerations);
    // The square of the step, at first one that would cover a tenth of a body.
    double reach = std::min(0.1 * size / (first + 1e-300), 1.0);
    while (result && result.iterations < most_iterations) {
      ++result.iterations;
      const Variables before = now_;
      const NodeVector imbalance = now_.loads;
      if (!find_move(reach)) {
        reach /= 4;
        continue;
      }
      const double move = measure(correction_);
      const bool is_last = move <= 1e-9 * size && (reach >= most_reach() || is_balanced());
      const double share = std::min(
          1.0, 0.3 / std::max(largest_turn(increment_), measure(increment_) / (1e3 * size)));
      all(now_.positions) += share * all(increment_);
      equations_.angles.follow(now_);
      // The work of the unbalanced forces, by the trapezoidal rule, is the energy that was lost.
      const bool descends =
          close_after(reach) == Status::ok && weigh() == Status::ok &&
          (move <= 1e-9 * size ||
           (all(now_.positions) - all(before.positions)).dot(all(imbalance) + all(now_.loads)) >=
               0);
      if (descends) {
        if (is_last) return result;
        reach = std::min(4 * reach, most_reach());
        continue;
      }
      now_ = before;
      result.status = weigh();
      reach *= share / 8;
    }
    if (result) result.status = Status::no_convergence;
    return result;
  }

 private:
  /// With the masses alone to decide, a flexible link would stretch by the square of each turn.
  Status close_after(double reach) {
    if (equations_.links.empty()) {
      set_penalty(usual_penalty_);
    } else {
      closing_reach_ = reach;
    }
    const Status status = close();
    closing_reach_ = 0;
    return status;
  }

  Status factor() override {
    if (closing_reach_ > 0) {
      CooMatrix<double>& matrix = tangent_.matrix();
      std::ranges::fill(matrix.values(tangent_.stiffness), 0);
      forces_.links().fill(matrix.values(tangent_.stiffness), matrix.values(tangent_.damping),
                           true);
      matrix.set_scale(tangent_.stiffness, closing_reach_);
    }
    return Dynamics::factor();
  }

  /// The unbalanced forces act on the masses, and reach a link's stiffness through constraints. It
  /// may exceed their penalty, so they need multipliers.
  Status solve_for_move(double reach) {
    std::ranges::fill(rows_, 0);
    all(residual_) = -reach * all(now_.loads);
    Status status = solve();
    for (int pass = 0; pass < 5 && status == Status::ok && !equations_.links.empty(); ++pass) {
      constraints_.add_product(factored_, correction_, rows_);
      set_residual(rows_);
      all(residual_) = penalty_mass_ * all(residual_) - reach * all(now_.loads);
      status = solve();
    }
    return status;
  }

  /// Finds the multipliers at rest, and leaves the unbalanced forces in the loads.
  Status weigh() {
    set_penalty(usual_penalty_);
    std::ranges::fill(now_.multipliers, 0);
    std::ranges::fill(now_.accelerations, 0);
    Status status = factor_here();
    if (status == Status::ok) status = accelerate(now_.memories, 0);
    std::ranges::fill(now_.loads, 0);
    equations_.inertia.add_product(now_.accelerations, now_.loads);
    return status;
  }

  /// Beyond this the masses would be lost in the rounding of the stiffest force, or of the weights.
  double most_reach() const {
    const double mass = equations_.inertia.largest;
    const double springs = 100 * (find_held_mass({0, 0, 1e6}) - mass) / 1e6;
    const double loads =
        constraints_.largest(now_.multipliers) / equations_.coordinates.largest_size;
    return std::min({1e6, 1e9 * mass / (springs + 1e-300), 1e4 * mass / (loads + 1e-300)});
  }

  bool is_balanced() const {
    return measure(now_.accelerations) * most_reach() <= 1e-8 * equations_.coordinates.largest_size;
  }

  /// Into increment_. Fails if the tangent is not positive definite.
  bool find_move(double reach) {
    const TangentScales scales{1, 0, reach};
    const double loads =
        reach * constraints_.largest(now_.multipliers) / equations_.coordinates.largest_size;
    set_penalty(penalty_for(std::max(find_held_mass(scales), loads / 10)));
    fill_tangent(scales);
    // The curvature of a balanced state that is not stable would never let the step grow.
    if (is_balanced() ? factor() != Status::ok : !solver_.factor(tangent_.matrix())) return false;
    if (solve_for_move(reach) != Status::ok) return false;
    std::ranges::fill(residual_, 0);
    equations_.inertia.add_product(correction_, residual_);
    const double share =
        forces_.search_line(correction_, all(correction_).dot(all(residual_)) / reach, {1, 0, 1});
    all(increment_) =
        (measure(correction_) > 1e-9 * equations_.coordinates.largest_size ? std::min(share, 1.0)
                                                                           : 1) *
        all(correction_);
    return true;
  }

  double usual_penalty_;
  double closing_reach_ = 0;
};

}  // namespace
}  // namespace detail

EquilibriumResult find_equilibrium(const Model& model, State& state, const SolverOptions& solver) {
  using detail::Access;
  detail::refuse_contact(model, "the search for an equilibrium", "Run it until it comes to rest");
  detail::Descent descent(Access::of(model).equations, solver, Access::checked(model, state));
  const EquilibriumResult result = descent.run();
  if (result) Access::of(state) = descent.now();
  return result;
}

}  // namespace turnbuckle
