#include "turnbuckle/multibody/integrator.hpp"

#include <fmt/core.h>

#include "multibody/stepper.hpp"
#include "src/checks.hpp"

namespace turnbuckle {

IntegratorOptions detail::checked(const IntegratorOptions& options) {
  const auto check = [](const char* name, double value, double least, double most) {
    check_range(fmt::format("IntegratorOptions::{}", name), value, least, most);
  };
  check("step", options.step, min_step, max_step);
  check("spectral_radius", options.spectral_radius, 0, 1);
  check("penalty", options.penalty, 0, 1e60);
  check("tolerance", options.tolerance, 1e-14, 0.1);
  check("max_iterations", options.max_iterations, 1, 10000);
  check("step_error", options.step_error, 0, 1e30);
  check("scheme", static_cast<int>(options.scheme), 0, static_cast<int>(Scheme::runge_kutta));
  return options;
}

namespace {

std::unique_ptr<detail::Stepper> make_stepper(const Model& model,
                                              const IntegratorOptions& options) {
  if (options.scheme == Scheme::runge_kutta && !model.mechanism().links.empty()) {
    throw Error(ErrorCode::unsupported, "time.scheme",
                "the Runge-Kutta scheme does not take flexible links", "Use an implicit scheme");
  }
  if (options.scheme == Scheme::runge_kutta)
    detail::refuse_contact(model, "the Runge-Kutta scheme", "Use an implicit scheme");
  if (options.step_error > 0)
    detail::refuse_contact(model, "control of the step's error", "Use a fixed step");
  if (!detail::Access::of(model).contact.is_empty())
    return detail::make_contact_step(model, options);
  if (options.scheme == Scheme::conserving) return detail::make_conserving(model, options);
  if (options.scheme == Scheme::runge_kutta) return detail::make_runge_kutta(model, options);
  return detail::make_newmark(model, options);
}

}  // namespace

Integrator::Integrator(const Model& model, const IntegratorOptions& options)
    : stepper_(make_stepper(model, detail::checked(options))) {}
Integrator::Integrator(Integrator&& other) noexcept = default;
Integrator& Integrator::operator=(Integrator&& other) noexcept = default;
Integrator::~Integrator() = default;

StartResult Integrator::start(State& state) { return stepper_->start(detail::Access::of(state)); }

StepResult Integrator::step(State& state, double until) {
  detail::Access::checked(stepper_->model(), state);
  return stepper_->step(detail::Access::of(state), until);
}

MatrixView<double> Integrator::tangent() const { return stepper_->tangent(); }
Analysis Integrator::analysis() const { return stepper_->analysis(); }
PhaseTimes Integrator::phase_times() const { return stepper_->phase_times(); }

}  // namespace turnbuckle
