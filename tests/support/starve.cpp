#include "tests/support/starve.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <numeric>
#include <random>

#include "tests/support/refusals.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for operator new.
extern "C" {
void* __real__Znwm(std::size_t);
void* __real__ZnwmSt11align_val_t(std::size_t, std::align_val_t);
void* __wrap__Znwm(std::size_t size) {
  if (turnbuckle::test::refuses_new()) throw std::bad_alloc();
  return __real__Znwm(size);
}
void* __wrap__ZnwmSt11align_val_t(std::size_t size, std::align_val_t alignment) {
  if (turnbuckle::test::refuses_new()) throw std::bad_alloc();
  return __real__ZnwmSt11align_val_t(size, alignment);
}
}
// NOLINTEND(bugprone-reserved-identifier)

namespace turnbuckle::test {
namespace {

struct Outcome {
  std::size_t requests = 0;
  bool threw = false;
  std::ptrdiff_t leaked = 0;
};

Outcome run(const std::function<void(const Starver&)>& trial, std::size_t after, std::size_t most) {
  Outcome outcome;
  const Starver fails = [&](const std::function<void()>& work) {
    refuse_allocations(after, most);
    try {
      work();
      outcome.requests = refuse_allocations(0, 0);
    } catch (const std::exception& failure) {
      refuse_allocations(0, 0);
      outcome.threw = true;
      const bool is_clear = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ||
                            std::string_view(failure.what()).find(" memory") != std::string::npos;
      EXPECT_TRUE(is_clear) << failure.what();
    }
    return outcome.threw;
  };
  const std::ptrdiff_t before = live_blocks();
  trial(fails);
  outcome.leaked = live_blocks() - before;
  return outcome;
}

std::vector<std::size_t> sample_of(std::size_t count) {
  const char* asked = secure_getenv("TURNBUCKLE_STARVE");
  std::vector<std::size_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::shuffle(all, std::mt19937(count));
  all.resize(std::min<std::size_t>(count, asked != nullptr ? std::stoul(asked) : 40));
  std::ranges::sort(all);
  return all;
}

}  // namespace

void for_each_failure(const std::function<void(const Starver& fails)>& trial) {
  // The first run also makes what the runtimes keep for good.
  ASSERT_FALSE(run(trial, 0, 0).threw);
  const std::size_t count = run(trial, 0, 0).requests;
  ASSERT_GT(count, 0);
  std::size_t failures = 0;
  for (const std::size_t most : {std::size_t{1}, SIZE_MAX}) {
    for (const std::size_t after : sample_of(count)) {
      SCOPED_TRACE(::testing::Message()
                   << "allocation " << after << " of " << count << (most > 1 ? " on" : " alone"));
      Outcome outcome = run(trial, after, most);
      if (::testing::Test::HasFailure()) return;
      // A real leak repeats.
      if (outcome.leaked > 0) outcome = run(trial, after, most);
      ASSERT_LE(outcome.leaked, 0);
      failures += outcome.threw ? 1 : 0;
    }
  }
  EXPECT_GT(failures, 0);
}

bool is_same(const Answer& actual, const Answer& expected) {
  return std::ranges::equal(actual, expected, [](double a, double b) {
    return std::abs(a - b) <= 1e-9 * (1 + std::abs(b));
  });
}

void expect_same(const Answer& actual, const Answer& expected) {
  EXPECT_PRED2(is_same, actual, expected);
}

}  // namespace turnbuckle::test
