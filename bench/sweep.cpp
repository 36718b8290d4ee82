// Times assembly, factor and solve apart, for every back end, precision and size.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <map>

#include "bench/harness.hpp"
#include "bench/systems.hpp"
#include "solvers/factorisation.hpp"
#include "turnbuckle/solvers/solver.hpp"

namespace turnbuckle::bench {
namespace {

constexpr Index largest_dense = 2106;

const System& chain_of(Index size) {
  static std::map<Index, System> made;
  const auto found = made.find(size);
  return found != made.end() ? found->second : made.emplace(size, chain(size)).first->second;
}

/// Runs the named phases in turn, and reports the median time of each.
template <class T>
void time_each(benchmark::State& state, const System& system, const std::vector<T>& x,
               const std::vector<std::pair<const char*, std::function<void()>>>& phases) {
  std::vector<std::vector<double>> times(phases.size());
  while (state.KeepRunning()) {
    for (std::size_t k = 0; k < phases.size(); ++k)
      times[k].push_back(microseconds(phases[k].second));
  }
  system.check("the sweep", std::vector<double>(x.begin(), x.end()),
               100 * std::numeric_limits<T>::epsilon());
  for (std::size_t k = 0; k < phases.size(); ++k)
    state.counters[phases[k].first] = median(times[k]);
}

template <class T>
void time_phases(benchmark::State& state, const SolverOptions& options, Index size) {
  const System& system = chain_of(size);
  const std::vector<T> values(system.values.begin(), system.values.end());
  const std::vector<T> b(system.b.begin(), system.b.end());
  const MatrixView<T> matrix(size, size, {Layout::coo, system.rows, system.columns, values});
  std::vector<T> x(size);
  if (options.backend == Backend::iterative || options.precision == Precision::mixed) {
    Solver<T> solver(options);
    solver.analyse(matrix);
    return time_each(
        state, system, x,
        {{"factor_us", [&] { require(static_cast<bool>(solver.refactor(values)), "factor"); }},
         {"solve_us", [&] { require(solver.solve(b, x) == Status::ok, "solve"); }}});
  }

  // The public factor() assembles too, so a direct back end is timed one level below it.
  std::string reason;
  const auto solver = detail::plan_factorisation<T>(
      detail::make_problem(matrix, detail::checked<T>(options)), reason);
  detail::AlignedVector<T> scratch(solver->scratch_size());
  time_each(state, system, x,
            {{"assembly_us", [&] { solver->assemble(matrix); }},
             {"factor_us", [&] { require(solver->factor().status == Status::ok, "factor"); }},
             {"solve_us", [&] { solver->solve(b.data(), x.data(), 1, false, scratch.data()); }}});
}

template <class T>
void add_cases(const char* label, Precision precision) {
  for (const Backend backend :
       {Backend::dense, Backend::banded, Backend::sparse, Backend::iterative}) {
    for (const Index size : sweep_sizes) {
      if (backend == Backend::dense && size > largest_dense) continue;
      const std::string name = fmt::format("{}/{}/{}", to_string(backend), label, size);
      benchmark::RegisterBenchmark(name.c_str(), time_phases<T>,
                                   SolverOptions{.backend = backend, .precision = precision}, size)
          ->Unit(benchmark::kMicrosecond);
    }
  }
}

}  // namespace
}  // namespace turnbuckle::bench

int main(int count, char** arguments) {
  turnbuckle::bench::add_cases<double>("double", turnbuckle::Precision::full);
  turnbuckle::bench::add_cases<float>("float", turnbuckle::Precision::full);
  turnbuckle::bench::add_cases<double>("mixed", turnbuckle::Precision::mixed);
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
