#include <algorithm>

#include "multibody/schemes/implicit.hpp"

// The midpoint rule with discrete gradients (Gonzalez; Betsch and Steinmann). With a the step's
// mean acceleration,
//
//   q = q0 + h v0 + h^2 a / 2,   v = v0 + h a,   M a = mean Q - (mean J)^T lambda,   Phi(q) = 0
//
// The mean gradients times q - q0 are exactly the changes of Phi and of the energies. So the joints
// do no work, and each spring does what its energy loses.
namespace turnbuckle::detail {
namespace {

class Conserving final : public ImplicitStepper {
 public:
  Conserving(const Model& model, const IntegratorOptions& options)
      : ImplicitStepper(model, options, midpoint_scales(options.step)) {}

 private:
  /// With `spare_load`, the multipliers act through the gradients at the end, beside that load.
  Status iterate(const NodeVector* spare_load, int most_iterations, Progress& progress) {
    place_midpoint();
    begin_newton(step_ * step_ / 2, 1);
    bool doubted = false;
    for (progress = Progress::going_on;
         progress == Progress::going_on && result_.iterations < most_iterations;) {
      if (spare_load == nullptr) {
        constraints_.evaluate_secant(increment_, moment());
      } else {
        constraints_.evaluate(increment_, moment());
      }
      all(correction_) = all(increment_) / step_;
      constraints_.add_rate_errors(correction_, step_, {now_.time - step_ / 2, 0, now_});
      forces_.evaluate_mean(*from_, now_, step_);
      set_loads(midpoint_scales(step_));
      if (spare_load != nullptr) all(residual_) += all(*spare_load);
      equations_.inertia.add_product(now_.accelerations, residual_);
      Status status = wants_factor_ ? factor() : Status::ok;
      if (status == Status::ok) status = solve();
      if (status != Status::ok) return status;
      // A slow iteration need not reach rounding, since keep_energy() follows.
      progress = correct(result_.iterations <= 12 ? 1e-13 : options_.tolerance);
      place_midpoint();
      // Past a singular position, the mean gradients lead away to a root where the motion bounces.
      const bool may_grow = spare_load != nullptr;
      if (progress == Progress::growing && may_grow) progress = Progress::going_on;
      // A link's stiffness changes as it bends, so an old tangent is as slow as a singular
      // position.
      if (progress == Progress::settled && has_links_ && spare_load == nullptr) {
        renew_tangent();
        progress = Progress::going_on;
      }
      // For a body that turns fast, only every other correction is slow.
      const bool doubts = progress == Progress::settled && !doubted && spare_load == nullptr;
      if (doubts) progress = Progress::going_on;
      doubted = doubts;
    }
    return Status::ok;
  }

  // Where the midpoint is near a singular position, the mean gradients cannot push the end back
  // onto the joints. Then the last multipliers are kept, and the end's gradients do the rest.
  Status cross_singularity() {
    now_.accelerations = from_->accelerations;
    place_midpoint();
    constraints_.evaluate_secant(increment_, moment());
    std::ranges::fill(load_, 0);
    constraints_.add_transposed(constraints_.jacobian(), from_->multipliers, load_);
    std::ranges::fill(now_.multipliers, 0);
    Progress progress{};
    if (const Status status = iterate(&load_, options_.max_iterations, progress);
        status != Status::ok)
      return status;
    now_.multipliers = from_->multipliers;
    return progress == Progress::converged || progress == Progress::settled
               ? Status::ok
               : Status::no_convergence;
  }

  double kinetic_energy(const NodeVector& velocities) {
    std::ranges::fill(load_, 0);
    equations_.inertia.add_product(velocities, load_);
    return all(load_).dot(all(velocities)) / 2;
  }

  /// Scales the velocities to the energy that the applied forces alone would have left. If that is
  /// far off, the step has failed, unless it `may_lose` what an impact took.
  Status keep_energy(bool may_lose) {
    std::ranges::fill(load_, 0);
    forces_.subtract_from(load_);
    const double work = -all(load_).dot(all(increment_));
    const double before = kinetic_energy(from_->velocities);
    const double after = kinetic_energy(now_.velocities);
    const double gain = after - before - work;
    const bool is_near = std::abs(gain) < 0.1 * after;
    if (std::abs(gain) > 1e-13 * after && is_near)
      all(now_.velocities) *= std::sqrt(1 - gain / after);
    const double rounding = 1e-18 * equations_.inertia.largest *
                            std::pow(equations_.coordinates.largest_size / step_, 2);
    // A step with links is split if it fails, so it need not leave any error behind.
    const double share = has_links_ && !is_near ? 1e-9 : 0.1;
    const double most = share * (before + std::abs(work)) + rounding;
    return gain > most || (gain < -most && !may_lose) ? Status::no_convergence : Status::ok;
  }

  /// The velocities keep to the joints only in the mean over a step, so a jolt leaves them ringing.
  bool rings() {
    constraints_.evaluate(increment_, moment());
    constraints_.velocity_bias(moment(), rows_);
    constraints_.add_product(constraints_.jacobian(), now_.velocities, rows_);
    const double speed = measure(now_.velocities);
    const double turn = largest_turn(increment_);
    return constraints_.largest(rows_) > speed * std::max(0.01, 4 * turn * turn);
  }

  Status attempt() override {
    Progress progress{};
    Status status = iterate(nullptr, (options_.max_iterations + 1) / 2, progress);
    const bool is_regular = status == Status::ok && progress == Progress::converged;
    // A crossing feeds a link's stiff modes, which makes the next step fail too. So it is only for
    // what splitting the step has not cured.
    if (!is_regular && has_links_ && step_ > options_.step / 200) return Status::no_convergence;
    if (!is_regular) status = cross_singularity();
    if (status != Status::ok) return status;
    if (turns_too_far()) return Status::no_convergence;
    forces_.evaluate_mean(*from_, now_, step_);
    if (!is_regular || is_driven_ || rings()) status = mend_velocities();
    if (status == Status::ok && !is_driven_)
      status = keep_energy((is_regular && !has_links_) || forces_.has_kinks());
    return status == Status::ok ? find_slack() : status;
  }

  static bool does_work(const GaugeConstraint& one) {
    return !one.target.is_constant() ||
           (one.level == Level::velocity && one.target.played(0).value != 0);
  }

  bool is_driven_ = std::ranges::any_of(equations_.gauged, does_work);
  bool has_links_ = !equations_.links.empty();
  NodeVector load_ = increment_;
};

}  // namespace

std::unique_ptr<Stepper> make_conserving(const Model& model, const IntegratorOptions& options) {
  return std::make_unique<Conserving>(model, options);
}

}  // namespace turnbuckle::detail
