#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bindings/python/src/scene_request.hpp"
#include "scene/run_simulation.hpp"
#include "scene/time_settings.hpp"
#include "src/text.hpp"
#include "turnbuckle/multibody/reactions.hpp"

// A scene that Python steps. Every array is a copy, so none can dangle.
namespace turnbuckle::python {

using Kind = Simulation::Kind;

inline constexpr std::array<std::string_view, 8> kinds{
    "body", "joint", "force", "constraint", "input", "deformable", "tool", "probe_column"};

template <class Range>
auto flat(const Range& values) {
  return to_numpy(std::vector(values.begin(), values.end()), {values.size()});
}

template <class Range>
auto table(const Range& rows) {
  using Row = Range::value_type;
  std::vector<typename Row::value_type> values;
  values.reserve(rows.size() * Row{}.size());
  for (const Row& row : rows) values.insert(values.end(), row.begin(), row.end());
  return to_numpy(std::move(values), {rows.size(), Row{}.size()});
}

template <class... Ranges>
nb::tuple arrays(const Ranges&... ranges) {
  return nb::make_tuple(flat(ranges)...);
}

inline Kind kind_of(const nb::bytes& kind) {
  const std::string_view word(kind.c_str(), kind.size());
  const auto* found = std::ranges::find(kinds, word);
  if (found != kinds.end()) return static_cast<Kind>(found - kinds.begin());
  throw Error(ErrorCode::invalid_argument, "kind",
              fmt::format("{} is unknown", detail::in_quotes(word)),
              detail::suggest(word, std::span(kinds).first(kinds.size() - 1)));
}

/// turnbuckle.Simulation lets one thread at a time call this.
class Stepped {
 public:
  explicit Stepped(nb::dict given)
      : given_(std::move(given)),
        request_(given_),
        scene_(without_gil([&] { return app::scene_to_run(request_.arguments); })),
        simulation(without_gil([&] {
          try {
            return Simulation(scene_, {.solver = request_.arguments.solver});
          } catch (const Error& error) {
            throw app::with_option_named(error);
          }
        })) {}

  /// Says what a run would say of its start.
  void check_start() {
    RunSummary summary{.velocity_correction = simulation.started().velocity_correction};
    if (!scene_.balls) summary.assembly_shift = model().assembly_shift();
    app::mention_corrections(request_.arguments, summary);
    conclude(simulation.started().status);
  }

  nb::tuple run(const nb::callable& control) {
    // It is called for each state from which a step follows.
    const auto reach = [&](double time) {
      are_solved = false;
      if (time >= scene_.time.end - detail::same_time * scene_.time.step) return;
      const nb::gil_scoped_acquire held;
      control();
    };
    const auto runner = [&](const RunOptions& options) {
      if (simulation.started()) reach(0);
      return detail::run_simulation(scene_, simulation, options);
    };
    return run_for_rows(request_.arguments, scene_, runner, reach);
  }

  void step(std::int64_t count) {
    take_steps([&] { return count-- > 0; }, HUGE_VAL);
  }

  void advance(double until) {
    const double step = scene_.time.step;
    const bool lands = scene_.time.step_error > 0 && scene_.deformables.empty();
    // Simulation::advance() cannot be interrupted, so it gets only the last step, or a refusal.
    const bool is_near = (until - simulation.time()) / step <= max_run_length;
    take_steps([&] { return is_near && simulation.time() + step < until; },
               lands ? until : HUGE_VAL);
    conclude(without_gil([&] { return simulation.advance(until); }));
  }

  void settle() {
    const Status status = without_gil([&] { return simulation.settle(); });
    mention_news();
    if (status == Status::ok) return;
    raise_numerical(status, request_.arguments.file,
                    fmt::format("no equilibrium was found: {}", to_string(status)),
                    "Look for a part that can fall or turn for ever, and hold it with a joint, a "
                    "spring, or three fixed vertices that are not in a line");
  }

  Index find(const nb::bytes& kind, const nb::bytes& name) const {
    const std::string text = bytes_of(name);
    if (kind_of(kind) == Kind::body && text == "ground") return ground;
    return simulation.find(kind_of(kind), text);
  }

  /// The model has parts of its own after the scene's.
  Index check(const nb::bytes& kind, Index number) const {
    const std::ptrdiff_t count = std::ssize(simulation.names(kind_of(kind)));
    if (number < count) return number;
    throw Error(ErrorCode::invalid_argument, bytes_of(kind),
                fmt::format("there is no number {} among {}", number, count), "Count from 0");
  }

  const Model& model() const { return simulation.model(); }
  const State& state() const { return simulation.state(); }

  const Reactions& reactions() {
    Reactions& own = reactions_ ? *reactions_ : reactions_.emplace(model());
    if (are_solved) return own;
    const Status status = without_gil([&] { return own.update(state()); });
    are_solved = status == Status::ok;
    if (are_solved) return own;
    raise_numerical(status, request_.arguments.file,
                    fmt::format("the reactions were not found: {}", to_string(status)),
                    "Look for a part without mass that nothing holds");
  }

  nb::tuple balls() const {
    const Balls* own = simulation.balls();
    if (own == nullptr || !scene_.balls) {
      throw Error(ErrorCode::unsupported, "balls", "the scene has none",
                  "Read a body's pose or a deformable's vertices");
    }
    std::vector<double> radii = scene_.balls->radii;
    if (radii.size() == 1) radii.resize(own->size(), double{radii[0]});
    return nb::make_tuple(table(own->positions()), table(own->velocities()), flat(radii));
  }

 private:
  template <class Condition>
  void take_steps(const Condition& goes_on, double until) {
    conclude(without_gil([&] {
      SignalCheck check_signals;
      while (goes_on()) {
        are_solved = false;
        if (const StepResult result = simulation.step(until); !result) return result.status;
        check_signals();
      }
      return Status::ok;
    }));
  }

  void mention_news() {
    are_solved = false;
    for (const std::string& warning : simulation.warnings()) {
      if (std::ranges::count(said_, warning) == 0)
        request_.caller.warn(said_.emplace_back(warning));
    }
  }

  void conclude(Status status) {
    mention_news();
    if (status == Status::ok) return;
    raise_failure(
        app::failure_of(request_.arguments, scene_, {.status = status, .time = simulation.time()}));
  }

  nb::dict given_;
  Request request_;
  Scene scene_;
  std::optional<Reactions> reactions_;
  std::vector<std::string> said_;

 public:
  Simulation simulation;
  bool are_solved = false;  ///< The reactions, for the present state.
};

}  // namespace turnbuckle::python
