#pragma once

#include <memory>

#include "multibody/dynamics.hpp"
#include "turnbuckle/multibody/integrator.hpp"

namespace turnbuckle::detail {

/// What the schemes have in common: starting, switching, the penalty and error control. A scheme
/// fills now() from the state before.
class Stepper : public Dynamics {
 public:
  StartResult start(Variables& state);
  StepResult step(Variables& state, double until);
  virtual PhaseTimes phase_times() const { return {}; }
  const Model& model() const { return model_; }

 protected:
  /// `nominal` is the tangent of a step of the options' length.
  Stepper(const Model& model, const IntegratorOptions& options, const TangentScales& nominal);

  /// Gives the other states the room that now() has.
  void make_room_for_contacts() { switched_ = now_; }

  /// Sets from_, step_ and what a step takes over as it is. If a switch has changed, from_ is a
  /// copy of the state in which that has taken effect.
  Status prepare(const Variables& state, double step);
  /// Fills now(), up to the constraints' errors there.
  virtual Status attempt() = 0;
  /// The last attempt's error of position.
  virtual double estimate_error();
  /// The power of the step in that.
  virtual int error_order() const { return 3; }
  /// Makes a good attempt the state.
  void accept(Variables& state);

  /// For a step in which no node moves further than `motion`; 0 if it is not known. `reach` is the
  /// tangent's factor on a stiffness.
  void choose_penalty(double motion, double reach);
  bool raise_penalty();
  /// Past a sixth of a turn in a step, the equations still have solutions, but not the motion's.
  bool turns_too_far() const { return largest_turn(increment_) > 1; }

  /// Factors at now(), and projects its velocities onto the constraints.
  Status mend_velocities();
  /// Notes the constraints' errors at now(), and returns whether some need find_slack().
  bool check_errors(Status& status);
  Status find_slack();

  Model model_;
  IntegratorOptions options_;
  double held_mass_ = 0;
  const Variables* from_ = nullptr;
  double step_ = 0;
  StepResult result_;
  NodeVector momentum_;  // Workspace.

 private:
  /// Gives now() the motion that the joints allow and that is nearest to twists_.
  Status follow_twists();
  Status switch_joints();

  Variables switched_;
  std::vector<Twist> twists_;
  double nominal_reach_;
};

std::unique_ptr<Stepper> make_newmark(const Model& model, const IntegratorOptions& options);
std::unique_ptr<Stepper> make_conserving(const Model& model, const IntegratorOptions& options);
std::unique_ptr<Stepper> make_contact_step(const Model& model, const IntegratorOptions& options);
std::unique_ptr<Stepper> make_runge_kutta(const Model& model, const IntegratorOptions& options);

/// Throws Error for options that are out of range.
IntegratorOptions checked(const IntegratorOptions& options);

}  // namespace turnbuckle::detail
