#include "apps/solid_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "apps/mode_files.hpp"
#include "apps/report.hpp"
#include "src/text.hpp"
#include "turnbuckle/fem/reduction.hpp"
#include "turnbuckle/formats/matrix_market.hpp"

namespace turnbuckle::app {
namespace {

/// Gives out the shapes, over the vertices that are not fixed.
void give_shapes(const Arguments& arguments, const FemBody& body, const LinearModes& modes) {
  const std::vector<Index> vertices = free_vertices(body);
  DenseMatrix<double> shapes(static_cast<Index>(3 * vertices.size()), modes.shapes.columns());
  std::vector<std::string> rows;
  for (Index row = 0; row < shapes.rows(); ++row) {
    rows.push_back(fmt::format("{}.{}", vertices[row / 3], "xyz"[row % 3]));
    for (Index k = 0; k < shapes.columns(); ++k)
      shapes(row, k) = modes.shapes(3 * vertices[row / 3] + row % 3, k);
  }
  if (arguments.caller != nullptr) arguments.caller->on_shapes(shapes, rows);
  if (arguments.out.empty()) return;
  write_mode_files(arguments.out, rows, [&](const std::filesystem::path& place) {
    write_matrix_market(place / "M.mtx", mass_matrix(body));
    write_matrix_market(place / "K.mtx", stiffness_matrix(body));
    write_matrix_market(place / "shapes.mtx", shapes);
  });
}

}  // namespace

detail::SceneSolid chosen_solid(const Arguments& arguments, detail::SceneSolids found) {
  std::vector<detail::SceneSolid>& solids = found.solids;
  std::vector<std::string_view> names;
  names.reserve(solids.size());
  for (const detail::SceneSolid& solid : solids) names.emplace_back(solid.name);
  if (solids.empty()) {
    throw Error(ErrorCode::unsupported, arguments.file, "it has no deformable of tets or hexahedra",
                "Give one a volume mesh, or fill its surface with tets");
  }
  if (arguments.deformable.empty() && solids.size() > 1) {
    throw Error(ErrorCode::invalid_argument, arguments.file,
                fmt::format("it has {} solids", solids.size()),
                fmt::format("Name one with --deformable: {}", fmt::join(names, ", ")));
  }
  const std::size_t place = arguments.deformable.empty()
                                ? 0
                                : std::ranges::find(names, arguments.deformable) - names.begin();
  if (place == names.size()) {
    throw Error(ErrorCode::invalid_argument, "--deformable",
                fmt::format("there is no solid {}", detail::in_quotes(arguments.deformable)),
                detail::suggest(arguments.deformable, names));
  }
  const SolverOptions& solver = arguments.solver;
  if (solver.backend != Backend::automatic || solver.device != Device::cpu ||
      arguments.digits != Digits::wide)
    warn(arguments,
         "--backend, --device and --precision do not apply to a solid's modes, and are ignored.");
  if (!arguments.inputs.empty() || arguments.floating_base || arguments.repair_inertia)
    warn(arguments,
         "--inputs, --floating-base and --repair-inertia are for mechanisms, and are ignored.");
  for (const std::string& warning : found.warnings) warn(arguments, warning);
  return std::move(solids[place]);
}

void mention_other_holds(const Arguments& arguments, const detail::SceneSolid& solid) {
  if (!solid.has_other_holds) return;
  warn(arguments,
       fmt::format("{}: {} is not held here by its moving pins or its attachments to bodies.",
                   arguments.file, detail::in_quotes(solid.name)));
}

NumbersFailed explain_failure(const Arguments& arguments, Status status) {
  return {arguments, status, "the modes were not found",
          "Look for nearly flat elements, supports that are nearly in line, or stiffnesses that "
          "differ by many orders"};
}

Error in_users_terms(const Error& error, const Arguments& arguments,
                     const detail::SceneSolid& solid) {
  std::string place = error.place();
  if (place == "count" || place == "linear_modes" || place == "size") {
    std::ranges::replace(place, '_', '-');
    place.insert(0, "--");
  } else {
    // The library counts the fixed vertices as the first attachment.
    constexpr std::string_view list = "attachments[";
    if (place.starts_with(list) && !solid.body.fixed.empty())
      place = fmt::format("{}{}]", list, std::stoi(place.substr(list.size())) - 1);
    place = fmt::format("{}: {}: {}", arguments.file, detail::in_quotes(solid.name), place);
  }
  return {error.code(), place, error.problem(), error.remedy()};
}

Report solid_modes(const Arguments& arguments, const detail::SceneSolid& solid) {
  mention_other_holds(arguments, solid);
  FemBody body = solid.body;
  if (!solid.is_reduced) {
    body.fixed.insert(body.fixed.end(), solid.grounded.begin(), solid.grounded.end());
  } else if (!solid.grounded.empty()) {
    warn(arguments,
         fmt::format("{}: {} is a flexible link, and these modes are without its attachments.",
                     arguments.file, detail::in_quotes(solid.name)));
  }
  const std::size_t count = arguments.count.value_or(10);
  if (std::cmp_greater(count, max_modes)) {
    throw Error(
        ErrorCode::limit_exceeded, "--count",
        fmt::format("it is {}, and up to {} of a solid's modes are found", count, max_modes),
        "Ask for fewer");
  }
  const auto start = std::chrono::steady_clock::now();
  ReductionWork work{.threads = arguments.solver.threads};
  if (arguments.caller != nullptr) work.progress = arguments.caller->progress;
  LinearModes modes;
  try {
    modes = find_modes(body, {.count = static_cast<Index>(count)}, work);
  } catch (const Error& error) {
    throw in_users_terms(error, arguments, solid);
  }
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  if (modes.status != Status::ok) throw explain_failure(arguments, modes.status);
  if (!arguments.out.empty() || arguments.caller != nullptr) give_shapes(arguments, body, modes);

  Report report;
  report.text("deformable", solid.name);
  report.count("rigid_modes", modes.rigid_count);
  report.numbers("frequencies_hz", modes.frequencies);
  report.number("seconds", time.count());
  if (!arguments.out.empty()) report.text("matrices", arguments.out);
  return report;
}

}  // namespace turnbuckle::app
