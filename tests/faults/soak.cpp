// Keeps the excavator at work for as many steps as are asked. It fails on a failed step, a number
// that is not finite, a body that leaves the yard, and memory that grows after the first report.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "tests/support/allocations.hpp"
#include "turnbuckle/scene/simulation.hpp"

namespace {

using namespace turnbuckle;
using Kind = Simulation::Kind;

struct Waypoint {
  double time;
  double x;                          // Of the chassis.
  std::array<double, 5> extensions;  // Of the cylinders below.
};

constexpr std::array<std::array<const char*, 2>, 5> cylinders_and_valves{{{"blade", "blade"},
                                                                          {"slew", "slew"},
                                                                          {"boom_left", "boom"},
                                                                          {"stick", "stick"},
                                                                          {"bucket", "bucket"}}};

// Lifts the load, carries it over the rough ground and through the crates, sets it down, and
// brings it back.
constexpr std::array<Waypoint, 11> round_trip{{{0, 0, {0.24, 0.32, 0.40, 0.35, 0.25}},
                                               {1, 0, {0.24, 0.32, 0.40, 0.35, 0.25}},
                                               {5, 0, {0.04, 0.32, 0.51, 0.37, 0.31}},
                                               {10, 4, {0.04, 0.40, 0.51, 0.37, 0.31}},
                                               {17, 10.4, {0.04, 0.26, 0.50, 0.37, 0.31}},
                                               {20, 10.4, {0.04, 0.40, 0.50, 0.37, 0.31}},
                                               {24, 10.4, {0.04, 0.32, 0.37, 0.35, 0.25}},
                                               {28, 10.4, {0.04, 0.32, 0.53, 0.37, 0.31}},
                                               {40, 0, {0.04, 0.32, 0.51, 0.37, 0.31}},
                                               {44, 0, {0.24, 0.32, 0.38, 0.35, 0.25}},
                                               {45, 0, {0.24, 0.32, 0.40, 0.35, 0.25}}}};

void require(bool holds, const char* fault) {
  if (!holds) throw std::runtime_error(fault);
}

/// Works the wheels and valves by feedback, so that nothing drifts.
class Driver {
 public:
  explicit Driver(Simulation& simulation) : simulation_(simulation) {}

  void drive() {
    const Model& model = simulation_.model();
    const State& state = simulation_.state();
    const double time = std::fmod(state.time(), round_trip.back().time);
    const auto* to = std::ranges::upper_bound(round_trip, time, {}, &Waypoint::time);
    const Waypoint& from = to[-1];
    const double share = (time - from.time) / (to->time - from.time);
    for (std::size_t k = 0; k < cylinders_and_valves.size(); ++k) {
      const auto [cylinder, valve] = cylinders_and_valves[k];
      extend(cylinder, valve, std::lerp(from.extensions[k], to->extensions[k], share));
    }

    const Index chassis = simulation_.find(Kind::body, "chassis");
    const Vector3 centre = model.position(state, chassis, {0, 0, 0});
    const Vector3 ahead = model.position(state, chassis, {1, 0, 0});
    require(model.position(state, chassis, {0, 0, 1})[2] - centre[2] > 0.8, "the machine fell");
    const double lag = std::lerp(from.x, to->x, share) - centre[0];
    for (const char* wheels : {"front_torque", "rear_torque"})
      set(wheels, 3400 * std::clamp(2 * lag, -1.0, 1.0));
    const double heading = std::copysign(1.0, to->x - from.x) * (ahead[1] - centre[1]);
    const double to_the_right = std::clamp(0.25 * centre[1] + 1.2 * heading, -0.3, 0.3);
    extend("steer", "steer", 0.12 + 0.22 * to_the_right);
  }

 private:
  void set(const char* input, double value) {
    simulation_.model().set_input(simulation_.state(), simulation_.find(Kind::input, input), value);
  }
  void extend(const char* cylinder, const char* valve, double target) {
    const ForceReading now =
        simulation_.model().force(simulation_.state(), simulation_.find(Kind::force, cylinder));
    set(valve, std::clamp(15 * (target - now.value), -0.8, 0.8));
  }

  Simulation& simulation_;
};

long resident_kilobytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

void check_state(Simulation& simulation) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  require(std::ranges::all_of(simulation.probe_values(), is_finite), "a probe is not finite");
  require(is_finite(simulation.energy()), "the energy is not finite");
  for (Index body = 0; body < std::ssize(simulation.names(Kind::body)); ++body) {
    const Pose pose = simulation.model().pose(simulation.state(), body);
    require(pose.position[2] > -0.5, "a body left the yard");
  }
}

struct Interval {
  std::size_t allocations = 0;
  double constraint_error = 0;
  int iterations = 0;
  std::size_t fewest_contacts = SIZE_MAX;
  std::size_t most_contacts = 0;
  long contact_changes = 0;
};

Interval work(Simulation& simulation, long steps) {
  Driver driver(simulation);
  Interval seen;
  std::size_t contacts = 0;
  const std::size_t allocations_before = test::allocation_count();
  for (long step = 0; step < steps; ++step) {
    if (step % 10 == 0) driver.drive();
    const StepResult result = simulation.step();
    require(result.status == Status::ok, "a step failed");
    require(result.constraint_error < 1e-4, "a joint came apart");
    if (step % 100 == 99) check_state(simulation);
    const std::size_t now = simulation.model().contacts(simulation.state()).size();
    seen.contact_changes += now != contacts ? 1 : 0;
    contacts = now;
    seen.fewest_contacts = std::min(seen.fewest_contacts, now);
    seen.most_contacts = std::max(seen.most_contacts, now);
    seen.constraint_error = std::max(seen.constraint_error, result.constraint_error);
    seen.iterations = std::max(seen.iterations, result.iterations);
  }
  seen.allocations = test::allocation_count() - allocations_before;
  return seen;
}

void soak(Simulation& simulation, long steps) {
  const long interval = std::min(steps / 10 + 1, 90'000L);
  fmt::print("{:>10} {:>12} {:>12} {:>15} {:>11} {:>10} {:>9} {:>8}\n", "steps", "resident, kB",
             "allocations", "joint error, m", "iterations", "energy, J", "contacts", "changes");
  long settled = 0;
  std::size_t warm_allocations = 0;
  for (long done = 0; done < steps;) {
    const long count = std::min(interval, steps - done);
    const Interval seen = work(simulation, count);
    done += count;
    const long resident = resident_kilobytes();
    fmt::print("{:10} {:12} {:12} {:15.1e} {:11} {:10.0f} {:4} -{:3} {:8}\n", done, resident,
               seen.allocations, seen.constraint_error, seen.iterations, simulation.energy(),
               seen.fewest_contacts, seen.most_contacts, seen.contact_changes);
    require(std::fflush(stdout) == 0, "the report could not be written");
    if (settled == 0) settled = resident;
    // Room that was reserved becomes resident when it is first used.
    require(resident < settled + 2048, "the memory grew");
    if (done > count) warm_allocations += seen.allocations;
  }
  require(warm_allocations == 0, "a warm step allocated");
}

}  // namespace

int main(int argc, char** argv) try {
  const long steps = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 10'000'000;
  require(argc <= 2 && steps > 0, "usage: turnbuckle_soak [STEPS]");
  Simulation simulation(read_scene(TURNBUCKLE_ROOT "/examples/scenes/excavator.json"));
  try {
    soak(simulation, steps);
  } catch (const std::runtime_error&) {
    // A step that fails leaves the state as it was, so this repeats the fault at once.
    const std::vector<std::byte> bytes = simulation.model().save(simulation.state());
    std::ofstream("soak.checkpoint", std::ios::binary)
        .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    fmt::print("The state at {} s is in soak.checkpoint\n", simulation.time());
    throw;
  }
  return 0;
} catch (const std::exception& fault) {
  std::fprintf(stderr, "soak: %s\n", fault.what());
  return 1;
}
