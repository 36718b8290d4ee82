#include "apps/commands.hpp"
#include "src/device_memory.hpp"

namespace turnbuckle::app {

Choices<Backend> backend_choices() {
  return {{"auto", Backend::automatic},
          {"dense", Backend::dense},
          {"banded", Backend::banded},
          {"sparse", Backend::sparse},
          {"iterative", Backend::iterative}};
}

Choices<Device> device_choices() { return {{"cpu", Device::cpu}, {"cuda", Device::cuda}}; }

Choices<Digits> precision_choices() {
  return {{"double", Digits::wide}, {"single", Digits::narrow}, {"mixed", Digits::mixed}};
}

Choices<Scheme> scheme_choices() {
  return {{"trapezoidal", Scheme::trapezoidal},
          {"generalized-alpha", Scheme::generalized_alpha},
          {"conserving", Scheme::conserving},
          {"runge-kutta", Scheme::runge_kutta}};
}

void complete(Arguments& arguments) {
  if (arguments.digits == Digits::mixed) arguments.solver.precision = Precision::mixed;
  if (arguments.solver.device == Device::cuda) detail::cuda_memory();
}

}  // namespace turnbuckle::app
