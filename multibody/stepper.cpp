#include "multibody/stepper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace turnbuckle::detail {
namespace {

// Shares of the largest body's size.
constexpr double least_slack = 1e-13;
constexpr double most_slack = 1e-3;

}  // namespace

Stepper::Stepper(const Model& model, const IntegratorOptions& options, const TangentScales& nominal)
    : Dynamics(Access::of(model).equations, options.solver),
      model_(model),
      options_(options),
      momentum_(now_.positions.size()),
      switched_(now_),
      twists_(equations_.solids.size()),
      nominal_reach_(nominal.stiffness > 0 ? nominal.stiffness : options.step * options.step) {
  forces_.evaluate(now_, switched_.memories, 0);
  held_mass_ = find_held_mass(nominal);
}

Status Stepper::prepare(const Variables& state, double step) {
  from_ = &state;
  step_ = step;
  now_ = state;
  now_.step = step;
  now_.at_rest = false;
  now_.contacts.means.clear();
  advance_inputs(equations_.inputs, state.time, step, now_.inputs);
  // A switch changes between steps, at the one nearest to its time.
  for (std::size_t k = 0; k < now_.switches.size(); ++k) {
    now_.switches[k] = equations_.switches[k].held({state.time + step / 2, 0, now_}) > 0.5 ? 1 : 0;
  }
  const bool goes_on = now_.switches == state.switches && !state.at_rest;
  const Status status = goes_on ? Status::ok : switch_joints();
  now_.time = state.time + step;
  return status;
}

void Stepper::accept(Variables& state) {
  equations_.angles.follow(now_);
  for (const GaugeConstraint& one : equations_.gauged) one.move_anchor(now_);
  // A damped motion would decay into subnormal numbers, which are very slow.
  if (!equations_.elements.empty() || !equations_.links.empty() || !now_.contacts.items.empty()) {
    for (auto* values :
         {&now_.positions, &now_.velocities, &now_.accelerations, &now_.loads, &now_.multipliers}) {
      all(*values).array() = (all(*values).array() + 1e-100) - 1e-100;
    }
  }
  result_.refactored_in_double = solver_.last_solve().refactored_in_double;
  std::swap(state, now_);
}

double Stepper::estimate_error() {
  all(correction_) = all(now_.accelerations) - all(from_->accelerations);
  return step_ * step_ / 12 * measure(correction_);
}

StepResult Stepper::step(Variables& state, double until) {
  const double left = until - state.time;
  if (!(left > 0)) {
    throw Error(ErrorCode::invalid_argument, "Integrator::step",
                fmt::format("the time is {}, and `until` is {}", state.time, until),
                "Give a later time");
  }
  const bool is_controlled = options_.step_error > 0;
  double wanted = is_controlled && state.next_step > 0 ? std::min(state.next_step, options_.step)
                                                       : options_.step;
  for (int rejections = 0;; ++rejections) {
    // What is left is shared between two steps, sooner than leave a sliver.
    const bool is_last = left <= wanted * (1 + 1e-6);
    const double length = is_last ? left : is_controlled ? std::min(wanted, left / 2) : wanted;
    result_ = {.rejections = rejections};
    result_.status = prepare(state, length);
    if (result_) result_.status = attempt();
    if (is_last) now_.time = until;
    if (is_controlled) {
      const double ratio = result_ ? estimate_error() / options_.step_error : HUGE_VAL;
      const double factor =
          std::clamp(0.85 * std::pow(ratio + 1e-10, -1.0 / error_order()), 0.25, 2.0);
      if (!(ratio <= 1)) {
        wanted = length * (std::isnan(factor) ? 0.25 : factor);
        if (wanted >= std::max(min_step, 1e-14 * state.time)) continue;
        if (result_) result_.status = Status::no_convergence;
      }
      now_.next_step = factor < 1 ? length * factor : std::max(wanted, length * factor);
    }
    if (result_) accept(state);
    return result_;
  }
}

// Each iteration cuts a constraint's error by about the ratio of the mass that it holds to the
// penalty. Within an angle of the root of that ratio from a singular position, the joints are soft.
// A mechanism must cross that in a few steps, and not land so near the middle that it changes
// branch, so the penalty rises as the motion in a step falls. The lightest inertia must stay above
// the penalty's rounding, which caps it. So does slack, whose change in a step the penalty fights.
void Stepper::choose_penalty(double motion, double reach) {
  if (options_.penalty > 0) return set_penalty(reach * options_.penalty);
  const double turn = motion / equations_.coordinates.largest_size;
  const double misfit = constraints_.largest(from_->slack) / equations_.coordinates.largest_size;
  const double for_slack =
      std::min(1e-8 * turn / (misfit * misfit + 1e-40), 1e-5 / (misfit + 1e-20));
  const double most_ratio = std::clamp(
      std::min(1e12 * equations_.inertia.least / held_mass_, for_slack), least_penalty_ratio, 1e8);
  const double ratio =
      turn > 0 ? std::clamp(2e3 / (turn * std::sqrt(turn)), least_penalty_ratio, most_ratio)
               : least_penalty_ratio;
  set_penalty(penalty_for(held_mass_, ratio));
}

/// A long lever, as of a slider far out on its rail, makes a constraint hold more than any mass.
bool Stepper::raise_penalty() {
  if (options_.penalty > 0 || 32 * penalty_mass_ > 1e13 * equations_.inertia.least) return false;
  set_penalty(32 * penalty_mass_);
  return true;
}

Status Stepper::mend_velocities() {
  ++result_.factorisations;
  if (const Status status = factor_here(); status != Status::ok) return status;
  constraints_.velocity_bias(moment(), rows_);
  return project(now_.velocities);
}

bool Stepper::check_errors(Status& status) {
  constraints_.set_base(now_.positions, moment());
  result_.constraint_error = constraints_.largest(constraints_.errors());
  const double misfit = result_.constraint_error / equations_.coordinates.largest_size;
  std::ranges::fill(now_.slack, 0);
  status = misfit <= most_slack ? Status::ok : Status::no_convergence;
  return status == Status::ok && misfit >= least_slack;
}

// Redundant joints in a drawing with rounded numbers contradict each other a little. Left alone,
// their multipliers would grow until they bent the motion. So the part of the errors that no motion
// can remove is allowed, as clearance would, and the multipliers lose the part that moves nothing.
Status Stepper::find_slack() {
  Status status = Status::ok;
  if (!check_errors(status)) return status;
  rows_ = constraints_.errors();
  if (status = keep_attainable(rows_); status != Status::ok) return status;
  all(now_.slack) = all(constraints_.errors()) - all(rows_);
  return keep_attainable(now_.multipliers);
}

}  // namespace turnbuckle::detail
