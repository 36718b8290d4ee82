// Gives files to a target without libFuzzer, and prints "ok" or the error for each. Then it tries
// some seeded mutations of each.
#include <fmt/core.h>

#include <span>

#include "src/files.hpp"
#include "tests/fuzz/targets.hpp"
#include "turnbuckle/core/error.hpp"

int main(int count, char** words) try {
  using namespace turnbuckle;
  const fuzz::Target target = count > 3 ? fuzz::find_target(words[1]) : nullptr;
  if (target == nullptr) {
    fmt::print(stderr, "usage: fuzz_replay TARGET MUTATIONS FILE...\n");
    return 2;
  }
  const auto outcome = [&](const std::string& bytes) -> std::string {
    try {
      target(bytes);
    } catch (const Error& error) {
      return error.what();
    }
    return "ok";
  };
  for (const char* path : std::span(words, count).subspan(3)) {
    const std::string bytes = detail::read_bytes(path, 1 << 24);
    fmt::print("{}\n", outcome(bytes));
    for (int seed = std::stoi(words[2]); seed > 0; --seed) {
      std::mt19937 random(seed);
      std::string changed = bytes;
      fuzz::mutate(changed, random);
      outcome(changed);
    }
  }
  return 0;
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 1;
}
