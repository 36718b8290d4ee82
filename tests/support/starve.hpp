#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tests/support/helpers.hpp"

// Fails the allocations of some work in turn: first each alone, and then each with all after it.
// Where there are many it takes a seeded sample, whose size TURNBUCKLE_STARVE may raise.
namespace turnbuckle::test {

using Answer = std::vector<double>;

/// Runs some work while allocations fail, and says whether it threw std::bad_alloc or an Error.
using Starver = std::function<bool(const std::function<void()>& work)>;

/// Calls `trial` for each way to fail, and expects it to leak nothing. It must call its Starver
/// once. The first calls fail nothing.
void for_each_failure(const std::function<void(const Starver& fails)>& trial);

void expect_same(const Answer& actual, const Answer& expected);
bool is_same(const Answer& actual, const Answer& expected);

/// `make` must throw, or else give a thing with the usual answer.
template <class Make, class Ask>
void starve_making(const Make& make, const Ask& ask) {
  auto usual = make();
  const Answer expected = ask(usual);
  ASSERT_FALSE(expected.empty());
  for_each_failure([&](const Starver& fails) {
    std::optional<decltype(make())> made;
    if (!fails([&] { made.emplace(make()); })) expect_same(ask(made.value()), expected);
  });
}

/// What a change that fails may leave.
enum class Leaves {
  old_or_new,
  never_the_old,
  spoilt,  ///< It need not allow a second try.
};

/// After `change` has failed, the thing must answer as before or after it, or throw Error. A second
/// try must then succeed.
template <class Make, class Change, class Ask>
void starve_changing(const Make& make, const Change& change, const Ask& ask,
                     Leaves leaves = Leaves::old_or_new) {
  auto changed = make();
  change(changed);
  const Answer after = ask(changed);
  auto unchanged = make();
  const Answer before = leaves != Leaves::never_the_old ? ask(unchanged) : after;
  ASSERT_FALSE(after.empty());
  for (const bool tries_again : {false, true}) {
    if (tries_again && leaves == Leaves::spoilt) break;
    for_each_failure([&](const Starver& fails) {
      auto thing = make();
      const bool failed = fails([&] { change(thing); });
      if (failed && tries_again) change(thing);
      if (!failed || tries_again) return expect_same(ask(thing), after);
      try {
        if (const Answer answer = ask(thing); !is_same(answer, before)) expect_same(answer, after);
      } catch (const Error& refusal) {
        EXPECT_FALSE(refusal.remedy().empty());
      }
    });
  }
}

template <class Vectors>
Answer flattened(const Vectors& vectors) {
  Answer all;
  for (const auto& vector : vectors) all.insert(all.end(), vector.begin(), vector.end());
  return all;
}

}  // namespace turnbuckle::test
