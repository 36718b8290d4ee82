#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bench/harness.hpp"
#include "bench/peers/peers.hpp"
#include "src/files.hpp"
#include "turnbuckle/core/instruction_set.hpp"

namespace turnbuckle::bench {
namespace {

/// Prints dgbsv's time in nanoseconds, after checking that this BLAS gives right answers.
int time_blas() {
  const System system = tangent702();
  const Peer band = lapack_dgbsv(system);
  for (const Peer& peer : {lapack_dgesv(system), lapack_dgbsv(system)}) {
    peer->solve();
    peer->check();
  }
  std::vector<double> times(500);
  for (double& time : times) time = microseconds([&] { band->solve(); });
  fmt::print("{:.0f}\n", 1000 * median(times));
  return 0;
}

void print_row(const std::string& name, const Row& row) {
  const double ratio = row.times.peer_us / row.times.ours_us;
  const std::string verdict =
      row.bar == 0 ? "" : fmt::format("{:>4} {}", row.bar, ratio >= row.bar ? "met" : "MISSED");
  const auto time = [](double us) { return fmt::format("{:.{}f}", us, us < 1e5 ? 2 : 0); };
  fmt::print("{:<22} {:<32} {:>9} {:>9} {:>6.2f} {:<11} {}\n", name, row.peer,
             time(row.times.ours_us), time(row.times.peer_us), ratio, verdict, row.note);
  std::fflush(stdout);
}

int run(const std::string& output, const std::string& wanted) {
  std::vector<Case> cases;
  for (const auto list :
       {solver_cases, public_cases, limit_cases, large_cases, batch_cases, mechanism_cases,
        machine_cases, sphere_cases, spring_cases, reduced_cases}) {
    std::ranges::move(list(), std::back_inserter(cases));
  }
  if (!wanted.empty() && std::ranges::count(cases, wanted, &Case::name) == 0) {
    if (wanted != "list") fmt::print(stderr, "There is no case \"{}\". The cases are:\n", wanted);
    for (const Case& known : cases) fmt::print("{}\n", known.name);
    return wanted == "list" ? 0 : 2;
  }

  fmt::print("{}; instruction set {}; OpenBLAS kernel {}\n", processor(), to_string(resolve()),
             blas_kernel());
  fmt::print("{:<22} {:<32} {:>9} {:>9} {:>6} {:>4}\n", "case", "peer", "ours us", "peer us",
             "ratio", "bar");
  auto rows = nlohmann::ordered_json::array();
  for (const Case& one : cases) {
    if (!wanted.empty() && one.name != wanted) continue;
    for (const Row& row : one.run()) {
      print_row(one.name, row);
      rows.push_back({{"case", one.name},
                      {"peer", row.peer},
                      {"ours_us", row.times.ours_us},
                      {"peer_us", row.times.peer_us}});
    }
  }
  detail::OutputFile file(output);
  file.write(rows.dump(2) + "\n");
  file.commit();
  return 0;
}

}  // namespace
}  // namespace turnbuckle::bench

int main(int count, char** arguments) try {
  if (count < 2 || count > 3) {
    std::fputs("usage: ./dev bench [CASE]\n", stderr);
    return 2;
  }
  if (std::string_view(arguments[1]) == "--time-blas") return turnbuckle::bench::time_blas();
  return turnbuckle::bench::run(arguments[1], count > 2 ? arguments[2] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
