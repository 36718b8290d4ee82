#include <algorithm>
#include <cmath>
#include <utility>

#include "multibody/contact/contact_solver.hpp"
#include "multibody/contact/means.hpp"
#include "multibody/schemes/implicit.hpp"

// The midpoint rule of conserving.cpp, with the contacts' mean forces over the step. It carries no
// force from one step to the next, so an impact is not applied twice. The velocities are then
// projected onto the joints.
namespace turnbuckle::detail {
namespace {

class ContactStep final : public ImplicitStepper {
 public:
  ContactStep(const Model& model, const IntegratorOptions& options)
      : ImplicitStepper(model, options, midpoint_scales(options.step)),
        clock_(options.times_phases),
        contacts_(Access::of(model), options.step, options.solver.threads),
        contact_solver_(contacts_, tangent_.matrix(), clock_, options) {
    now_.contacts.reserve(contacts_.capacity());
    make_room_for_contacts();
    between_ = now_;
  }

  const CooMatrix<double>& tangent() const override {
    return has_contacts_ ? contact_solver_.whole() : tangent_.matrix();
  }
  Analysis analysis() const override { return contact_solver_.analysis(Dynamics::analysis()); }
  PhaseTimes phase_times() const override { return clock_.times(); }

 private:
  Status factor() override {
    has_contacts_ = false;
    return Dynamics::factor();
  }

  Status solve() override {
    if (!has_contacts_) return Dynamics::solve();
    all(correction_) = -all(residual_);
    return contact_solver_.solve(correction_);
  }

  double search_line() override {
    return forces_.has_kinks() ? search_forces(inertial_work() + contacts_.resistance()) : 1;
  }

  void evaluate(bool is_secant) {
    if (is_secant) constraints_.evaluate_secant(increment_, moment());
    if (!is_secant) constraints_.evaluate(increment_, moment());
    all(correction_) = all(increment_) / step_;
    constraints_.add_rate_errors(correction_, step_, {now_.time - step_ / 2, 0, now_});
    forces_.evaluate_mean(*from_, now_, step_);
  }

  /// Whether rest, with the last multipliers, solves the step as it stands.
  bool is_balanced() {
    constraints_.set_base(from_->positions, moment());
    constraints_.allow(from_->slack);
    evaluate(true);
    const double error = constraints_.largest(constraints_.errors());
    if (!(error <= negligible_ * step_ * step_ / 2)) return false;
    std::ranges::fill(residual_, 0);
    constraints_.add_transposed(constraints_.jacobian(), now_.multipliers, residual_);
    forces_.subtract_from(residual_);
    contacts_.subtract_exact_loads(now_.velocities, residual_);
    const Coordinates& coordinates = equations_.coordinates;
    for (Index node = 0; node < coordinates.count(); ++node) {
      const double mass =
          equations_.inertia.least * coordinates.shares[node] * coordinates.levers[node];
      if (!(at(residual_, node).lpNorm<1>() <= negligible_ * mass)) return false;
    }
    contacts_.keep_exact_loads();
    result_.constraint_error = error + constraints_.largest(from_->slack);
    return true;
  }

  /// Mostly the last step's accelerations. Returns whether the guess is that everything rests.
  bool guess() {
    if (measure(now_.accelerations) < negligible_ / 10 &&
        measure(from_->velocities) < step_ * negligible_ / 10) {
      all(now_.accelerations) = -all(from_->velocities) / step_;
      return true;
    }
    for (Index node = 0; node < equations_.coordinates.count(); ++node) {
      const double size =
          equations_.coordinates.levers[node] * at(now_.accelerations, node).lpNorm<1>();
      if (size > 15 * least_acceleration) at(now_.accelerations, node).setZero();  // An impact's.
    }
    return false;
  }

  Status solve_with_contacts(bool factors, double tolerance) {
    has_contacts_ = true;
    if (const Status status = factors ? contact_solver_.factor() : Status::ok; status != Status::ok)
      return status;
    all(correction_) = -all(residual_);
    return contact_solver_.correct(now_.velocities, correction_, tolerance,
                                   std::max(least_acceleration, measure(now_.accelerations)));
  }

  Status iterate() {
    const double tolerance = 100 * options_.tolerance;
    bool is_secant = true;
    begin_newton(step_ * step_ / 2, 1);
    while (true) {
      evaluate(is_secant);
      set_loads(midpoint_scales(step_));
      equations_.inertia.add_product(now_.accelerations, residual_);
      Status status = solve_with_contacts(wants_factor_, 10 * tolerance);
      if (status == Status::not_positive_definite) {
        tangent_.matrix().set_enabled(tangent_.curvature, false);
        status = solve_with_contacts(true, 10 * tolerance);
      }
      if (status != Status::ok) return status;
      all(residual_) -= all(contact_solver_.loads());
      const Progress progress = correct(tolerance, least_acceleration);
      place_midpoint();
      if (progress == Progress::converged || progress == Progress::settled) break;
      if (progress == Progress::failed) return Status::no_convergence;
      // Past a singular position the mean gradients lead away, and those at the end do not.
      if (progress == Progress::growing) {
        is_secant = false;
        renew_tangent();
      }
    }
    evaluate_here();
    result_.constraint_error = constraints_.largest(constraints_.errors());
    return Status::ok;
  }

  Status solve_step() {
    return contact_solver_.begin_step(now_.velocities) ? iterate() : Status::too_many_contacts;
  }

  // The step's factor has the gradients of its middle. Projecting along those feeds a fast spin's
  // wobble, while a projection that is orthogonal in the mass can only take energy away.
  Status project_velocities() {
    constraints_.velocity_bias(moment(), rows_);
    begin_projection(now_.velocities);
    if (constraints_.largest(rows_) <= step_ * negligible_ / 100) return Status::ok;
    if (largest_turn(increment_) > fast_turn) return mend_velocities();
    const Status status = solve();
    end_projection(now_.velocities);
    return status;
  }

  Status take_part() {
    clock_.lap(nullptr);
    contacts_.begin_step();
    if (!contacts_.find(*from_, step_)) return Status::too_many_contacts;
    clock_.lap(&PhaseTimes::collision);
    const bool may_rest = guess();
    place_midpoint();
    if (may_rest && is_balanced()) {
      contacts_.record(now_.contacts.items);
      clock_.lap(&PhaseTimes::assembly);
      return Status::ok;
    }
    // From further out than this, the iteration may find a root where the spin has reversed.
    if (step_ * largest_turn(from_->velocities) > 1.2) return Status::no_convergence;
    Status status = solve_step();
    // A body that this very step has set off may reach shapes that were not looked for.
    for (int pass = 0; pass < 3 && status == Status::ok; ++pass) {
      const bool is_outrun =
          contacts_.is_outrun(now_.positions, now_.velocities, measure(now_.accelerations));
      if (!contacts_.rebounds_too_much() && !is_outrun) break;
      if (!contacts_.find(*from_, step_)) return Status::too_many_contacts;
      clock_.lap(&PhaseTimes::collision);
      now_.multipliers = from_->multipliers;
      std::ranges::fill(now_.accelerations, 0);
      place_midpoint();
      iterations_before_ += std::exchange(result_.iterations, 0);
      status = solve_step();
    }
    // The tolerance is relative, so a hard blow may leave the joints more open than they need be.
    if (status == Status::ok &&
        result_.constraint_error > options_.tolerance / 10 + 2 * constraints_.largest(from_->slack))
      status = iterate();
    if (status != Status::ok) return status;
    if (turns_too_far()) return Status::no_convergence;
    contacts_.record(now_.contacts.items);
    forces_.evaluate_mean(*from_, now_, step_);
    if (status = project_velocities(); status != Status::ok) return status;

    // The iteration leaves errors that look like slack, and small slack is slow to do harm.
    if (result_.constraint_error > 1e-8 * equations_.coordinates.largest_size ||
        std::fmod(now_.time / step_ + 0.5, 16) < 1) {
      status = find_slack();
    }
    clock_.lap(&PhaseTimes::assembly);
    return status;
  }

  Status take_parts(const Variables& start, double end, int count) {
    between_ = start;
    between_.inputs = now_.inputs;
    between_.switches = now_.switches;
    between_.at_rest = false;
    between_.contacts.means.clear();
    between_.step = step_ = (end - start.time) / count;
    for (int left = count - 1;; --left) {
      from_ = left == count - 1 ? &start : &between_;
      now_ = between_;
      now_.time = end - left * step_;
      iterations_before_ += std::exchange(result_.iterations, 0);
      if (const Status status = take_part(); status != Status::ok) return status;
      add_part(now_.contacts.items, 1.0 / count, now_.contacts.means);
      if (left == 0) return Status::ok;
      accept(between_);
    }
  }

  // A blow can spin a small body too fast for the step, or jam the iteration.
  Status attempt() override {
    const Variables& start = *from_;
    const double end = now_.time;
    const double whole = step_;
    iterations_before_ = 0;
    Status status = take_part();
    for (const int count : {4, 16}) {
      if (status == Status::ok || status == Status::too_many_contacts) break;
      status = take_parts(start, end, count);
      ++result_.rejections;
    }
    result_.iterations += iterations_before_;
    from_ = &start;
    step_ = whole;
    return status;
  }

  static constexpr double least_acceleration = 10;  // The tolerance is a share of at least this.
  static constexpr double fast_turn = 0.1;          // In a step. Gains below it are 1e-9 a step.

  // An acceleration that is lost beside gravity.
  double negligible_ = options_.tolerance * vec(model_.mechanism().gravity).norm();
  PhaseClock clock_;
  ContactSet contacts_;
  ContactSolver contact_solver_;
  Variables between_;
  int iterations_before_ = 0;  // In the step's earlier parts.
  bool has_contacts_ = false;  // In the factor.
};

}  // namespace

std::unique_ptr<Stepper> make_contact_step(const Model& model, const IntegratorOptions& options) {
  return std::make_unique<ContactStep>(model, options);
}

}  // namespace turnbuckle::detail
