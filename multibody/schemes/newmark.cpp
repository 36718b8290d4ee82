#include "multibody/schemes/newmark.hpp"

#include <utility>

namespace turnbuckle::detail {
namespace {

// Chung and Hulbert's choice: second order, and the least damping of slow motion.
Newmark::Coefficients coefficients_of(const IntegratorOptions& options) {
  if (options.scheme == Scheme::trapezoidal) return {};
  const double radius = options.spectral_radius;
  const double old_mass = (2 * radius - 1) / (radius + 1);
  const double old_load = radius / (radius + 1);
  const double gamma = 0.5 - old_mass + old_load;
  return {old_mass, old_load, gamma, (gamma + 0.5) * (gamma + 0.5) / 4};
}

}  // namespace

Newmark::Newmark(const Model& model, const IntegratorOptions& options)
    : ImplicitStepper(model, options, coefficients_of(options).scales(options.step)),
      usual_(coefficients_of(options)) {
  refuse_contact(model, "a batch", "Step each state with an Integrator");
}

void Newmark::place() {
  const double h = step_;
  const auto old = (is_euler_ ? 0.0 : 1.0) * all(from_->accelerations);
  const auto change = all(now_.accelerations) - old;
  all(increment_) = h * (all(from_->velocities) + h * (old / 2 + scheme_.beta * change));
  all(now_.positions) = all(from_->positions) + all(increment_);
  all(now_.velocities) = all(from_->velocities) + h * (old + scheme_.gamma * change);
}

void Newmark::ask_newton() {
  constraints_.evaluate(increment_, moment());
  constraints_.add_rate_errors(now_.velocities, scheme_.beta * step_ / scheme_.gamma, moment());
  forces_.evaluate(now_, from_->memories, step_);
  has_curvature_ |= wants_factor_;
  set_loads(scheme_.scales(step_));
  all(residual_) -= scheme_.old_load * all(from_->loads);
  all(correction_) = (1 - scheme_.old_mass) * all(now_.accelerations) +
                     scheme_.old_mass * all(from_->accelerations);
  equations_.inertia.add_product(correction_, residual_);
}

// A stop that is too stiff for the step must turn the motion round within it, and the next step
// would apply that force again and throw the body off with more energy than it had. So such a step
// is done again by the implicit Euler rule, and its force is not carried over.
bool Newmark::meets_a_shock() const { return !is_euler_ && forces_.is_struck(*from_, step_); }

void Newmark::begin_attempt(bool is_euler) {
  is_euler_ = is_euler;
  scheme_ = is_euler ? Coefficients{.gamma = 1, .beta = 1} : usual_;
  place();
  begin_newton(scheme_.beta * step_ * step_, 1 - scheme_.old_load);
  ask_newton();
  phase_ = Phase::newton;
}

Newmark::Phase Newmark::after_newton() {
  const Progress progress = correct(options_.tolerance);
  place();
  if (progress == Progress::going_on || progress == Progress::growing) {
    ask_newton();
    return Phase::newton;
  }
  if (forces_.has_kinks()) forces_.evaluate(now_, from_->memories, step_);
  if (meets_a_shock()) {
    now_.accelerations = from_->accelerations;
    now_.multipliers = from_->multipliers;
    begin_attempt(true);
    return Phase::newton;
  }
  wants_factor_ = false;
  if (progress == Progress::failed || turns_too_far()) {
    result_.status = Status::no_convergence;
    return Phase::done;
  }

  // The new load is what balances the equation of motion.
  const double share = 1 - scheme_.old_load;
  all(now_.loads) = -scheme_.old_load / share * all(from_->loads);
  all(correction_) = ((1 - scheme_.old_mass) * all(now_.accelerations) +
                      scheme_.old_mass * all(from_->accelerations)) /
                     share;
  equations_.inertia.add_product(correction_, now_.loads);
  if (is_euler_) {
    now_.accelerations = from_->accelerations;
    now_.loads = from_->loads;
  }
  constraints_.velocity_bias(moment(), rows_);
  begin_projection(now_.velocities);
  return Phase::velocity;
}

// The last two phases are find_slack().
Newmark::Phase Newmark::next_phase() {
  switch (phase_) {
    case Phase::newton:
      return after_newton();
    case Phase::velocity:
      end_projection(now_.velocities);
      constraints_.acceleration_bias(now_.positions, now_.velocities, moment(), rows_);
      begin_projection(now_.accelerations);
      return Phase::acceleration;
    case Phase::acceleration:
      end_projection(now_.accelerations);
      if (!check_errors(result_.status)) return Phase::done;
      set_residual(constraints_.errors());
      return Phase::slack;
    case Phase::slack:
      take_attainable(rows_);
      all(now_.slack) = all(constraints_.errors()) - all(rows_);
      set_residual(now_.multipliers);
      return Phase::multipliers;
    default:
      take_attainable(now_.multipliers);
      return Phase::done;
  }
}

void Newmark::resume(Status solved) {
  wants_factor_ = solved == Status::not_positive_definite && std::exchange(has_curvature_, false);
  if (wants_factor_) return tangent_.matrix().set_enabled(tangent_.curvature, false);
  result_.status = solved;
  phase_ = solved == Status::ok ? next_phase() : Phase::done;
}

Status Newmark::attempt() {
  for (begin_attempt(); !is_done();) {
    const Status factored = wants_factor_ ? factor() : Status::ok;
    resume(factored == Status::ok ? solve() : factored);
  }
  return result_.status;
}

void Newmark::begin(const Variables& state) {
  result_ = {};
  result_.status = prepare(state, options_.step);
  phase_ = Phase::done;
  if (result_) begin_attempt();
}

StepResult Newmark::end(Variables& state) {
  if (result_) accept(state);
  return result_;
}

std::unique_ptr<Stepper> make_newmark(const Model& model, const IntegratorOptions& options) {
  return std::make_unique<Newmark>(model, options);
}

}  // namespace turnbuckle::detail
