#pragma once

#include <chrono>

#include "apps/running.hpp"
#include "bindings/python/src/binding.hpp"

// What the parts of `turnbuckle._core.scenes` share.
namespace turnbuckle::python {

void bind_simulation(nb::module_& scenes);

/// Runs Python's signal handlers for a thread that has released the GIL.
class SignalCheck {
 public:
  /// Throws what a handler raised. It is cheap enough for every step.
  void operator()();

 private:
  // Another thread may keep the GIL for 5 ms each time.
  static constexpr std::chrono::milliseconds interval{100};
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// A scene and the command's options, from the dict that _requests.py makes.
class Request {
 public:
  /// The dict must outlive this.
  explicit Request(const nb::dict& given);
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  app::Caller caller;
  app::Arguments arguments;
};

using Runner = std::function<RunSummary(const RunOptions& options)>;

/// Gives the `Rows` of _results.py. Both functions are called without the GIL.
nb::tuple run_for_rows(const app::Arguments& arguments, const Scene& scene, const Runner& runner,
                       const std::function<void(double time)>& after_step = {});

[[noreturn]] inline void raise_failure(const app::NumbersFailed& failure) {
  raise_numerical(failure.status(), failure.place(), failure.problem(), failure.remedy());
}

std::string bytes_of(nb::handle bytes);
nb::list to_texts(std::span<const std::string> texts);

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

}  // namespace turnbuckle::python
