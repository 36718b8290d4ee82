#include <algorithm>
#include <array>
#include <cmath>

#include "multibody/stepper.hpp"

// An explicit method of fifth order, on the accelerations that obey the constraints. Each step ends
// by putting the positions and velocities back on them, and its last acceleration starts the next.
// A step that is too long for a force is taken in parts.
namespace turnbuckle::detail {
namespace {

constexpr int stages = 6;
using Weights = std::array<double, stages + 1>;

// Tsitouras, "Runge-Kutta pairs of order 5(4) satisfying only the first column simplifying
// assumption", 2011. Row k leads to stage k + 1, and the last to the end of the step.
constexpr std::array<double, stages> times{0.161, 0.327, 0.9, 0.9800255409045097, 1, 1};
constexpr std::array<Weights, stages> tableau{{
    {0.161},
    {-0.008480655492356989, 0.335480655492357},
    {2.8971530571054935, -6.359448489975075, 4.3622954328695815},
    {5.325864828439257, -11.748883564062828, 7.4955393428898365, -0.09249506636175525},
    {5.86145544294642, -12.92096931784711, 8.159367898576159, -0.071584973281401,
     -0.028269050394068383},
    {0.09646076681806523, 0.01, 0.4798896504144996, 1.379008574103742, -3.290069515436081,
     2.324710524099774},
}};
// The difference from the method of fourth order.
constexpr Weights error_weights{-0.001780011052225777,
                                -0.0008164344596567469,
                                0.007880878010261995,
                                -0.1447110071732629,
                                0.5823571654525552,
                                -0.458082105929187,
                                1.0 / 66};

/// A part times the pace of its forces is at most this.
constexpr double most_phase = 2.5;
double pace_of(double stiffness, double damping) {
  return std::max(2 * std::sqrt(std::max(stiffness, 0.0)), damping);
}

class RungeKutta final : public Stepper {
 public:
  RungeKutta(const Model& model, const IntegratorOptions& options)
      : Stepper(model, options, {}),
        rates_(2 * std::ssize(increment_), stages + 1),
        change_(rates_.rows()),
        between_(now_) {
    if (equations_.elements.empty() || factor_here() != Status::ok) return;
    least_pace_ =
        pace_of(largest_over_mass(&Response::stiffness), largest_over_mass(&Response::damping));
  }

 private:
  int error_order() const override { return 5; }
  double estimate_error() override { return error_; }

  /// The largest eigenvalue of K or C over M, by the power method.
  double largest_over_mass(double Response::* gain) {
    for (std::size_t k = 0; k < correction_.size(); ++k)
      correction_[k] = std::sin(static_cast<double>((k + 1) * (k + 1)));
    double growth = 0;
    for (int pass = 0; pass < 12; ++pass) {
      std::ranges::fill(residual_, 0);
      for (std::size_t k = 0; k < equations_.elements.size(); ++k) {
        const Row& row = equations_.elements[k].row;
        const Vec3* gradient = forces_.jacobian().data() + equations_.elements[k].first;
        row.add_to(residual_, forces_.responses()[k].*gain * row.times(gradient, correction_),
                   gradient);
      }
      growth = solve() == Status::ok ? measure(correction_) : 0;
      if (growth == 0) break;
      all(correction_) /= growth;
    }
    return growth;
  }

  /// Keeps the velocities and the accelerations as those of a stage.
  void keep_rates(int stage) { rates_.col(stage) << all(now_.velocities), all(now_.accelerations); }

  void combine(const Weights& weights, int count, double length) {
    change_ = length * weights[0] * rates_.col(0);
    for (int k = 1; k < count; ++k) change_ += length * weights[k] * rates_.col(k);
  }

  Status find_accelerations(const Variables& from) {
    constexpr int most_iterations = 4;
    ++result_.iterations;
    const Status status =
        accelerate(from.memories, now_.time - from.time, tolerance_, most_iterations);
    for (std::size_t k = 0; k < equations_.elements.size(); ++k) {
      const double inertia = equations_.elements[k].inertia;
      const Response& response = forces_.responses()[k];
      if (inertia > 0)
        pace_ = std::max(pace_, pace_of(response.stiffness / inertia, response.damping / inertia));
    }
    return status;
  }

  Status evaluate(const Variables& from) {
    ++result_.factorisations;
    const Status status = factor_here();
    return status == Status::ok ? find_accelerations(from) : status;
  }

  /// With the last stage's factor, which is near enough.
  Status return_to_constraints() {
    const double size = equations_.coordinates.largest_size;
    for (int iteration = 0; iteration < 5; ++iteration) {
      constraints_.set_base(now_.positions, moment());
      all(rows_) = all(constraints_.errors()) - all(from_->slack);
      if (constraints_.largest(rows_) <= 1e-14 * size) break;
      set_residual(rows_);
      if (const Status status = solve(); status != Status::ok) return status;
      end_projection(now_.positions);
    }
    return mend_velocities();
  }

  bool has_new_inputs() const {
    for (std::size_t k = InputState::stage; k < now_.inputs.size(); k += InputState::fields) {
      if (now_.inputs[k] != double{InputState::never_set}) return true;
    }
    return false;
  }

  /// From a state whose rates are the first stage's. It is `unstable` if it meets a force that is
  /// too fast for it.
  Status take_part(const Variables& from, double length) {
    const auto size = std::ssize(increment_);
    pace_ = least_pace_;
    for (int stage = 1; stage <= stages; ++stage) {
      combine(tableau[stage - 1], stage, length);
      now_.time = from.time + times[stage - 1] * length;
      all(now_.positions) = all(from.positions) + change_.head(size);
      all(now_.velocities) = all(from.velocities) + change_.tail(size);
      Status status = stage < stages ? evaluate(from) : return_to_constraints();
      if (stage == stages && status == Status::ok) status = find_accelerations(from);
      if (status != Status::ok) return status;
      if (length * pace_ > most_phase) return Status::unstable;
      keep_rates(stage);
    }
    all(increment_) = change_.head(size);
    return Status::ok;
  }

  struct Verdict {
    double error = HUGE_VAL;
    double excess = HUGE_VAL;  // The error over the most that a smooth motion would have.
    double turn = 0;
    bool has_blown_up = true;
  };

  // A stage that falls near a singular position, or across a jump in a force, spoils a part.
  Verdict judge_part(double length) {
    const auto size = std::ssize(increment_);
    const double turn = largest_turn(increment_);
    const double motion = measure(increment_) * step_ / length + step_ * measure(now_.velocities);
    combine(error_weights, stages + 1, length);
    all(correction_) = change_.head(size).cwiseAbs() + step_ * change_.tail(size).cwiseAbs();
    const double error = measure(correction_);
    const double phase = std::max(turn * step_ / length, 0.5 * std::min(step_ * least_pace_, 1.0));
    const double share = std::max(1e-6, 3e-3 * phase * phase * phase * phase);
    const double floor = 1e-12 * equations_.coordinates.largest_size;
    return {error, error / (share * motion + floor), turn, !(error <= motion + 1e6 * floor)};
  }

  Status take_parts(const Variables* from, double end) {
    constexpr int parts_for_an_iteration = 20;
    constexpr double most_splits = 1000;  // For the error's sake.
    double wanted = most_phase / least_pace_;
    double turn = 0;
    for (int tries = 0; tries < parts_for_an_iteration * options_.max_iterations; ++tries) {
      const double left = from->time == from_->time ? step_ : end - from->time;
      const double parts = std::max(std::ceil(left / wanted), 1.0);
      const double length = left / parts;
      const Status status = take_part(*from, length);
      const Verdict verdict = status == Status::ok ? judge_part(length) : Verdict{};
      if (status == Status::unstable || (!(verdict.excess <= 1) && length * most_splits > step_)) {
        wanted = std::clamp(0.8 * most_phase / pace_, length / 8, 0.6 * length);
        now_.multipliers = from->multipliers;
        all(now_.accelerations) = rates_.col(0).tail(std::ssize(increment_));
        continue;
      }
      if (status != Status::ok) return status;
      error_ += verdict.error;
      turn += verdict.turn;
      if (verdict.has_blown_up || turn > 1) return Status::no_convergence;
      if (parts == 1) return Status::ok;
      wanted = std::min(3 * length, 0.99 * most_phase / pace_);
      equations_.angles.follow(now_);
      between_ = now_;
      from = &between_;
      keep_rates(0);
    }
    return Status::no_convergence;
  }

  Status attempt() override {
    const double end = now_.time;
    error_ = 0;
    // A stage has no iteration to spare, so it takes the penalty that suits the shortest step.
    choose_penalty(1e-6 * equations_.coordinates.largest_size, step_ * step_);
    now_.time = from_->time;
    Status status = Status::ok;
    if (has_new_inputs()) {
      status = mend_velocities();
      if (status == Status::ok) status = find_accelerations(*from_);
      between_ = now_;
    }
    keep_rates(0);
    if (status == Status::ok) status = take_parts(has_new_inputs() ? &between_ : from_, end);
    now_.time = end;
    return status == Status::ok ? find_slack() : status;
  }

  Eigen::MatrixXd rates_;  // A column for each stage.
  Eigen::VectorXd change_;
  Variables between_;
  // The estimate of the error cannot see what the solves leave.
  double tolerance_ = options_.step_error > 0
                          ? std::min(options_.tolerance, 0.01 * options_.step_error /
                                                             equations_.coordinates.largest_size)
                          : options_.tolerance;
  double least_pace_ = 0;  // Of the forces at time 0, in 1 / s.
  double pace_ = 0;        // Of the part's stops, friction and motors too.
  double error_ = 0;
};

}  // namespace

std::unique_ptr<Stepper> make_runge_kutta(const Model& model, const IntegratorOptions& options) {
  return std::make_unique<RungeKutta>(model, options);
}

}  // namespace turnbuckle::detail
