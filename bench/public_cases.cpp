// Matrices that the solvers were not designed around, and whether `automatic` chooses well.
#include <fmt/core.h>

#include <cmath>

#include "bench/ours.hpp"
#include "turnbuckle/formats/matrix_market.hpp"

namespace turnbuckle::bench {
namespace {

/// The regular real ones of 400 rows or more. nnc1374 is singular to rounding, and tangent702 has
/// cases of its own.
constexpr const char* public_names[] = {"494_bus",  "gr_30_30", "olm1000",
                                        "sherman1", "orsirr_1", "bcsstk13"};

std::vector<std::pair<std::string, System>> public_systems(std::string_view case_name) {
  const std::filesystem::path folder = (examples() / "../../shared/matrices").lexically_normal();
  std::vector<std::pair<std::string, System>> systems;
  if (!exists(folder)) {
    fmt::print("{} skips the public matrices: {} is not there\n", case_name, folder.string());
    return systems;
  }
  for (const std::string name : public_names) {
    systems.emplace_back(name, general(read_matrix_market(folder / (name + ".mtx"))));
  }
  return systems;
}

std::vector<Row> resolve_public() {
  std::vector<Row> rows;
  Times logs{0, 0};
  for (const auto& [name, system] : public_systems("resolve-public")) {
    Ours ours(system, {});
    Row& row = rows.emplace_back(compare(ours, *klu_refactoring(system), 0.8));
    row.peer += ", " + name;
    const Analysis analysis = ours.analysis();
    row.note = fmt::format("{}{}, {} values", to_string(analysis.backend),
                           analysis.supernodes > 0 ? " by supernodes" : "", analysis.factor_values);
    logs = {logs.ours_us + std::log(row.times.ours_us), logs.peer_us + std::log(row.times.peer_us)};
  }
  if (rows.empty()) return rows;
  const auto mean = [&](double sum) { return std::exp(sum / static_cast<double>(rows.size())); };
  rows.insert(rows.begin(),
              {"KLU refactor", {mean(logs.ours_us), mean(logs.peer_us)}, 1.5, "geometric means"});
  return rows;
}

/// Against whichever back end it does worst against.
Row choice_for(const std::string& name, const System& system) {
  constexpr Index largest_dense = 2106;
  Ours chosen(system, {});
  Row worst{"", {0, 1}};
  for (const Backend backend : {Backend::dense, Backend::banded, Backend::sparse}) {
    if (backend == Backend::dense && system.size > largest_dense) continue;
    Ours fixed(system, {.backend = backend});
    const Times times = race([&] { chosen.solve(); }, [&] { fixed.solve(); }, 15);
    fixed.check();
    if (times.ours_us * worst.times.peer_us <= worst.times.ours_us * times.peer_us) continue;
    worst = {fmt::format("our {}, {}", to_string(backend), name), times, 0.91};
  }
  chosen.check();
  worst.note = fmt::format("it chose {}", to_string(chosen.analysis().backend));
  return worst;
}

std::vector<Row> choice() {
  std::vector<Row> rows;
  for (const Index size : sweep_sizes) {
    rows.push_back(choice_for(fmt::format("n = {}", size), chain(size)));
  }
  for (const auto& [name, system] : public_systems("auto-choice")) {
    rows.push_back(choice_for(name, system));
  }
  return rows;
}

}  // namespace

std::vector<Case> public_cases() {
  return {{"resolve-public", resolve_public}, {"auto-choice", choice}};
}

}  // namespace turnbuckle::bench
