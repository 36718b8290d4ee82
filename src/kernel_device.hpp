#pragma once

#include <variant>

#include "src/device_queue.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {

/// An executor for the kernels in two variants. The CPU, the CUDA library and the tests' stand-in
/// each implement it, so all the code that launches them is shared.
template <class Items, class Teams>
class KernelDevice {
 public:
  using ItemKernel = Items;
  using TeamKernel = Teams;

  virtual ~KernelDevice() = default;
  virtual Queue& queue() = 0;
  virtual void for_each(std::size_t count, const Items& kernel) = 0;
  virtual void for_each_team(std::size_t problems, std::size_t scratch, const Teams& kernel) = 0;

  DeviceMemory& memory() { return queue().memory(); }
  void wait() { queue().wait(); }
  /// For a destructor.
  void finish() noexcept {
    try {
      wait();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a device that has failed is idle.
    }
  }
};

/// Implements a KernelDevice's launches with an executor.
template <class Device, class Executor>
class DeviceOn : public Device {
 public:
  template <class... Arguments>
  explicit DeviceOn(const Arguments&... arguments) : executor_(arguments...) {}

  Queue& queue() override { return executor_; }
  void for_each(std::size_t count, const typename Device::ItemKernel& kernel) override {
    std::visit([&](const auto& chosen) { executor_.for_each(count, chosen); }, kernel);
  }
  void for_each_team(std::size_t problems, std::size_t scratch,
                     const typename Device::TeamKernel& kernel) override {
    std::visit([&](const auto& chosen) { executor_.for_each_team(problems, scratch, chosen); },
               kernel);
  }

 protected:
  Executor executor_;
};

/// For the library that stands for a GPU. The result is a DeviceOf<float> or a DeviceOf<double>.
template <template <class> class DeviceOf, class Executor, class... Arguments>
void* new_device(bool is_single, const Arguments&... arguments) {
  if (is_single)
    return static_cast<DeviceOf<float>*>(new DeviceOn<DeviceOf<float>, Executor>(arguments...));
  return static_cast<DeviceOf<double>*>(new DeviceOn<DeviceOf<double>, Executor>(arguments...));
}

}  // namespace turnbuckle::detail
