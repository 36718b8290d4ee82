#include "turnbuckle/multibody/equilibrium.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "apps/mode_files.hpp"
#include "apps/report.hpp"
#include "apps/scene_file.hpp"
#include "apps/solid_choice.hpp"
#include "scene/run_simulation.hpp"
#include "turnbuckle/formats/matrix_market.hpp"
#include "turnbuckle/scene/run.hpp"

namespace turnbuckle::app {
namespace {

/// Returns the count of iterations.
int settle(const Arguments& arguments, const Scene& scene, const Model& model, State& state) {
  mention_start(arguments, model.assembly_shift());
  Integrator integrator(model, {.step = scene.time.step, .solver = arguments.solver});
  EquilibriumResult result{integrator.start(state).status};
  if (result) result = find_equilibrium(model, state, arguments.solver);
  if (result) return result.iterations;
  throw NumbersFailed(arguments, result.status, "no equilibrium was found",
                      "Look for a part that can fall or turn for ever, and hold it with a joint, a "
                      "spring or a limit");
}

void settle(const Arguments& arguments, Simulation& simulation) {
  const Status status = simulation.settle();
  for (const std::string& warning : simulation.warnings()) warn(arguments, warning);
  if (status == Status::ok) return;
  throw NumbersFailed(
      arguments, status, "no equilibrium was found",
      R"(Look for a part that can fall or turn, and give it three or more "fixed" vertices that are not in a line; or for a load that buckles or crushes it)");
}

Report statics_of_deformables(const Arguments& arguments, Scene& scene) {
  set_solver(arguments, scene);
  Simulation simulation(scene, {.solver = arguments.solver});
  settle(arguments, simulation);
  const std::filesystem::path folder = results_folder(arguments);
  detail::write_probes(folder, scene, simulation);
  if (arguments.vtk) write_vtk(folder);

  double stress = 0;
  for (Index k = 0; k < std::ssize(scene.deformables); ++k) {
    for (const double own : simulation.stresses(k)) stress = std::max(stress, own);
  }
  Report report;
  report.count("deformables", std::ssize(scene.deformables));
  report.count("stages", simulation.substeps());
  report.number("energy", simulation.energy());
  report.number("max_stress", stress);
  report.text("probes", (folder / "probes.csv").string());
  return report;
}

void write_matrices(const std::filesystem::path& folder, const Linearisation& linear) {
  write_mode_files(folder, linear.coordinates, [&](const std::filesystem::path& place) {
    write_matrix_market(place / "M.mtx", linear.mass);
    write_matrix_market(place / "C.mtx", linear.damping);
    write_matrix_market(place / "K.mtx", linear.stiffness);
    write_matrix_market(place / "shapes.mtx", linear.shapes);
  });
}

/// A free motion's frequency is zero but for rounding, which may give it either sign.
std::ptrdiff_t count_unstable(const std::vector<double>& frequencies) {
  if (frequencies.empty()) return 0;
  const double rounding = 1e-5 + 1e-7 * std::abs(frequencies.back());
  return std::ranges::count_if(frequencies, [&](double hz) { return hz < -rounding; });
}

Report report_modes(const Arguments& arguments, const Model& model, const State& state) {
  const Linearisation linear = linearise(model, state);
  std::vector<double> frequencies = linear.frequencies_hz;
  const std::ptrdiff_t unstable = count_unstable(frequencies);
  if (unstable > 0) {
    warn(arguments, fmt::format("{}: the equilibrium is unstable in {} of {} modes, which have "
                                "negative frequencies. The "
                                "fastest grows by a factor e in {:.3g} s. Draw the mechanism off "
                                "balance to find a stable "
                                "one.",
                                arguments.file, unstable, frequencies.size(),
                                -0.5 / std::numbers::pi / frequencies[0]));
  }
  if (!arguments.out.empty()) write_matrices(arguments.out, linear);
  if (arguments.caller != nullptr) arguments.caller->on_shapes(linear.shapes, linear.coordinates);

  Report report;
  report.count("freedoms", std::ssize(frequencies));
  report.count("unstable", unstable);
  frequencies.resize(std::min(frequencies.size(), arguments.count.value_or(frequencies.size())));
  report.numbers("frequencies_hz", std::move(frequencies));
  if (!arguments.out.empty()) report.text("matrices", arguments.out);
  return report;
}

bool has_only_joined_links(const detail::SceneSolids& found) {
  return found.solids.size() == found.deformables &&
         std::ranges::all_of(found.solids, [](const detail::SceneSolid& solid) {
           return solid.is_reduced && !solid.joined.empty();
         });
}

Report modes_with_links(const Arguments& arguments, Scene& scene) {
  set_solver(arguments, scene);
  Simulation simulation(scene, {.solver = arguments.solver});
  settle(arguments, simulation);
  return report_modes(arguments, simulation.model(), simulation.state());
}

}  // namespace

Report statics(const Arguments& arguments) {
  Scene scene = load_mechanism(arguments);
  if (!scene.deformables.empty()) return statics_of_deformables(arguments, scene);
  const Model model(scene.mechanism);
  State state;
  const int iterations = settle(arguments, scene, model, state);
  const std::filesystem::path folder = results_folder(arguments);
  detail::write_probes(folder, scene, model, state);
  if (arguments.vtk) write_vtk(folder);

  Report report;
  report.count("bodies", std::ssize(scene.mechanism.bodies));
  report.count("iterations", iterations);
  report.number("energy", model.energy(state));
  report.text("probes", (folder / "probes.csv").string());
  return report;
}

Report modes(const Arguments& arguments) {
  if (kind_of(arguments) != FileKind::urdf) {
    detail::SceneSolids found = load_solids(arguments);
    if (!has_only_joined_links(found) || !arguments.deformable.empty())
      return solid_modes(arguments, chosen_solid(arguments, std::move(found)));
  }
  Scene scene = load_mechanism(arguments);
  if (!scene.deformables.empty()) return modes_with_links(arguments, scene);
  const Model model(scene.mechanism);
  State state;
  settle(arguments, scene, model, state);
  return report_modes(arguments, model, state);
}

}  // namespace turnbuckle::app
