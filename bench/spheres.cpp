// How a step of the balls scales with their number, the search and the threads, as Markdown.
#include <fmt/core.h>

#include <algorithm>

#include "bench/gas.hpp"
#include "bench/harness.hpp"

namespace turnbuckle::bench {
namespace {

struct Search {
  const char* name;
  BroadPhase kind;
  Index most_balls;
};

struct Measurement {
  const char* search;
  Index count;
  StepTimes one;
  StepTimes two;
};

/// One thread and two take turns, in batches long enough to hold several searches.
Measurement measure(const Search& search, int dimensions, Index count) {
  BallSettings settings = gas(dimensions, count);
  settings.broad_phase = search.kind;
  TimedGas one(settings);
  settings.threads = 2;
  TimedGas two(settings);
  constexpr double budget_us = 3e6;
  const int steps = std::max(100'000 / count, 24);
  double spent_us = 0;
  for (int round = 0; round < 15 && spent_us < budget_us; ++round) {
    spent_us += microseconds([&] {
      one.run(steps);
      two.run(steps);
    });
  }
  require(std::ranges::equal(one.balls().positions(), two.balls().positions()),
          "the comparison of one thread with two");
  return {search.name, count, one.fastest(), two.fastest()};
}

void print_phases(const Measurement& row) {
  const double scale = 1000.0 / row.count;
  fmt::print("| {} | {} | {:.1f} | {:.1f} |", row.search, row.count, row.one.total, row.two.total);
  for (const auto phase : {&BallTimes::broad_phase, &BallTimes::narrow_phase, &BallTimes::impulses,
                           &BallTimes::motion}) {
    fmt::print(" {:.1f} / {:.1f} |", scale * row.one.phases.*phase, scale * row.two.phases.*phase);
  }
  fmt::print(" {:.1f} / {:.1f} |\n", scale * row.one.total, scale * row.two.total);
  std::fflush(stdout);
}

void print_estimates(const Measurement& row) {
  constexpr double cores = 16;
  const double speed_up = row.one.total / row.two.total;
  // Amdahl's serial share is of the time on one thread, and Gustafson's of that on several.
  const double serial = std::clamp(2 / speed_up - 1, 0.0, 1.0);
  const double serial_on_two = 2 * serial / (1 + serial);
  fmt::print("| {} | {} | {:.2f} | {:.0f}% | {:.0f}% | {:.1f} | {:.1f} |\n", row.search, row.count,
             speed_up, 50 * speed_up, 100 * serial, 1 / (serial + (1 - serial) / cores),
             cores - (cores - 1) * serial_on_two);
}

void report(int dimensions) {
  fmt::print("{}; instruction set {}; {} dimensions\n\n", processor(), to_string(resolve()),
             dimensions);
  fmt::print(
      "A step in us, and then its phases in ns for each ball, on one thread / two.\n\n"
      "| Search | Balls | One thread | Two | Broad | Narrow | Impulses | Motion | All |\n"
      "|---|---:|---:|---:|---:|---:|---:|---:|---:|\n");
  const Search searches[] = {
      {"brute force", BroadPhase::brute_force, 10'000},
      {"sweep and prune", BroadPhase::sweep_and_prune, dimensions == 2 ? 1'000'000 : 100'000},
      {"grid", BroadPhase::grid, 1'000'000}};
  std::vector<Measurement> rows;
  for (const Search& search : searches) {
    for (Index count = 100; count <= search.most_balls; count *= 10) {
      print_phases(rows.emplace_back(measure(search, dimensions, count)));
    }
  }
  fmt::print(
      "\nTwo threads against one, and the speed-up that each law then expects of 16.\n\n"
      "| Search | Balls | Speed-up | Efficiency | Serial share | Amdahl | Gustafson |\n"
      "|---|---:|---:|---:|---:|---:|---:|\n");
  for (const Measurement& row : rows) print_estimates(row);
}

}  // namespace
}  // namespace turnbuckle::bench

int main(int count, char** arguments) try {
  const std::string_view dimensions = count > 1 ? arguments[1] : "2";
  if (count > 2 || (dimensions != "2" && dimensions != "3")) {
    std::fputs("usage: ./dev spheres [2|3]\n", stderr);
    return 2;
  }
  turnbuckle::bench::report(dimensions == "2" ? 2 : 3);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
