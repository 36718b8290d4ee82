#pragma once

#include <limits>
#include <memory>
#include <span>

#include "turnbuckle/core/export.h"
#include "turnbuckle/multibody/model.hpp"
#include "turnbuckle/solvers/solver.hpp"

namespace turnbuckle {

namespace detail {
class Stepper;
}

/// The range of a time step, in s.
inline constexpr double min_step = 1e-12;
inline constexpr double max_step = 1e9;

/// Later releases may add values.
enum class Scheme {
  trapezoidal,        ///< Implicit, of second order.
  generalized_alpha,  ///< The same, but it damps vibrations that are too fast for the step.
  conserving,         ///< Implicit, of second order, and keeps energy and momentum.
  runge_kutta,        ///< Explicit, of fifth order. It splits a step that a force is too stiff for.
};

/// Set these by name. Later releases may add members at the end.
struct IntegratorOptions {
  double step = 1e-3;
  Scheme scheme = Scheme::trapezoidal;
  /// Generalized-alpha: how much of a very fast vibration is left after a step, from 0 to 1.
  double spectral_radius = 0.8;
  /// In N/m. At 0 it is chosen from the masses, the springs and the step.
  double penalty = 0;
  /// Newton's iteration ends when its error is this share of the largest acceleration. The
  /// conserving scheme goes on to rounding.
  double tolerance = 1e-6;
  int max_iterations = 50;
  /// For the tangent. Its `kind` is set by the integrator.
  SolverOptions solver{};
  /// Above 0, each step is as long as keeps its estimated error of position under this many metres,
  /// and at most `step`.
  double step_error = 0;
  /// Whether steps with contact add to Integrator::phase_times().
  bool times_phases = false;
};

/// In seconds, since the integrator was made.
struct PhaseTimes {
  double collision = 0;
  double analysis = 0;  ///< Of a pattern that contacts have changed.
  double assembly = 0;  ///< Of forces, constraints and the tangent.
  double factor = 0;
  double solve = 0;
};

struct [[nodiscard]] StartResult {
  Status status = Status::ok;
  /// The largest change, in m/s, that made the given velocities agree with the joints.
  double velocity_correction = 0;

  explicit operator bool() const { return status == Status::ok; }
};

struct [[nodiscard]] StepResult {
  Status status = Status::ok;
  int iterations = 0;
  int factorisations = 0;
  /// The largest error, in m, of a joint or of a body's rigidity after the step.
  double constraint_error = 0;
  /// With Precision::mixed: the step's last tangent needed a factor in double.
  bool refactored_in_double = false;
  int rejections = 0;  ///< Longer steps that were tried first.

  explicit operator bool() const { return status == Status::ok; }
};

/// The augmented Lagrangian method. Redundant joints and singular positions need no care. An
/// integrator holds workspace only, so it can step many states of its model, on one thread at a
/// time.
class TURNBUCKLE_API Integrator {
 public:
  explicit Integrator(const Model& model, const IntegratorOptions& options = {});
  Integrator(Integrator&& other) noexcept;
  Integrator& operator=(Integrator&& other) noexcept;
  ~Integrator();

  /// Puts `state` at time 0. Velocities that break the joints are corrected as by an impulse.
  StartResult start(State& state);
  /// Advances by one step, without allocating. One that would pass the time `until` ends exactly
  /// there. A step that fails leaves `state` as it was.
  StepResult step(State& state, double until = std::numeric_limits<double>::infinity());

  /// The matrix last factored; valid until the next step. Without contact it is a lower triangle.
  MatrixView<double> tangent() const;
  Analysis analysis() const;
  PhaseTimes phase_times() const;

 private:
  std::unique_ptr<detail::Stepper> stepper_;
};

/// Steps many states of one model together, with each linear solve going through a BatchSolver. The
/// scheme is trapezoidal or generalized-alpha, and the step is fixed. Shapes must not be able to
/// collide, and the functions of a UserForce or a UserConstraint must not throw.
class TURNBUCKLE_API BatchIntegrator {
 public:
  /// For at most `count` states at a time. The options' `solver.threads` share all the work.
  BatchIntegrator(const Model& model, std::size_t count, const IntegratorOptions& options = {});
  BatchIntegrator(BatchIntegrator&& other) noexcept;
  BatchIntegrator& operator=(BatchIntegrator&& other) noexcept;
  ~BatchIntegrator();

  /// Of states that an Integrator has started. One that fails stays as it was and spoils no other.
  /// Returns how many failed.
  std::size_t step(std::span<State> states, std::span<StepResult> results);

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
