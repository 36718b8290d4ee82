// How long the 702 system would take if only its arithmetic, or only its loads and stores, cost
// anything. This file is compiled for the very processor that runs it.
#include <fmt/core.h>

#include "bench/ours.hpp"
#include "solvers/sparse/tiling.hpp"
#include "src/aligned_vector.hpp"

namespace turnbuckle::bench {
namespace {

#ifdef __AVX512F__
constexpr std::size_t lanes = 8;
#else
constexpr std::size_t lanes = 4;
#endif
using Wide [[gnu::vector_size(lanes * sizeof(double))]] = double;
constexpr int chains = 10;  // Enough to hide an operation's latency.

double total(const Wide (&sums)[chains]) {
  double sum = 0;
  for (const Wide& wide : sums) {
    for (std::size_t lane = 0; lane < lanes; ++lane) sum += wide[lane];
  }
  return sum;
}

/// Of 3 x 3 tiles: each diagonal one's LU, two triangular solves and an update for each edge, two
/// updates for each pair, both substitutions, and the sums of the triplets.
double flops_of(const System& system, const detail::Elimination& plan) {
  return (16.0 + 15) * plan.graph.size() + (45 + 54 + 36) * plan.edges + 108 * plan.pairs +
         static_cast<double>(system.values.size());
}

[[gnu::noinline]] double multiply_and_add(double flops, double start) {
  Wide sums[chains];
  for (int k = 0; k < chains; ++k) sums[k] = Wide{} + start * k;
  for (auto left = static_cast<std::size_t>(flops) / (2 * lanes * chains); left > 0; --left) {
#pragma GCC unroll 10
    for (Wide& sum : sums) sum = sum * 0.5 + 1;
  }
  return total(sums);
}

[[gnu::noinline]] double read_through(const detail::AlignedVector<double>& values) {
  Wide sums[chains]{};
  const auto* wide = reinterpret_cast<const Wide*>(values.data());
  for (std::size_t left = values.size() / (lanes * chains); left > 0; --left) {
#pragma GCC unroll 10
    for (Wide& sum : sums) sum += *wide++;
  }
  return total(sums);
}

std::vector<Row> limits() {
  const System system = tangent702();
  Ours ours(system, {});
  const detail::Elimination plan =
      detail::order_sparse(detail::make_problem(system.view(), detail::checked<double>({})))
          .elimination;
  const double flops = flops_of(system, plan);
  volatile double sink = 1;
  const Times arithmetic =
      race([&] { ours.solve(); }, [&] { sink = multiply_and_add(flops, sink) > 0 ? 1 : 2; });

  // The triplets are summed as a peer does it, and the factor is read once to be factored and twice
  // to solve.
  const CompressedColumns entries(system.size, system.rows, system.columns);
  std::vector<double> sums(entries.values.size());
  detail::AlignedVector<double> factor(ours.analysis().factor_values);
  const Times memory = race([&] { ours.solve(); },
                            [&] {
                              scatter(system.values, entries.slots, sums);
                              for (int pass = 0; pass < 3; ++pass) {
                                factor[pass] = read_through(factor);
                              }
                            });
  ours.check();
  return {{"its arithmetic alone", arithmetic, 0,
           fmt::format("{:.0f} kflop at {:.0f} Gflop/s", flops / 1e3,
                       flops / arithmetic.peer_us / 1e3)},
          {"its loads and stores alone", memory, 0,
           fmt::format("{} triplets, and {} KB three times", system.values.size(),
                       factor.size() * sizeof(double) / 1000)}};
}

}  // namespace

std::vector<Case> limit_cases() { return {{"limits-702", limits}}; }

}  // namespace turnbuckle::bench
