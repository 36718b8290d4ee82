#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace turnbuckle::bench {

struct Times {
  double ours_us;
  double peer_us;
};

struct Row {
  std::string peer;
  Times times;
  double bar = 0;  // For the peer's time over ours; 0 if there is none.
  std::string note{};
};

struct Case {
  std::string name;
  std::function<std::vector<Row>()> run;
};

std::vector<Case> solver_cases();
std::vector<Case> public_cases();
std::vector<Case> limit_cases();
std::vector<Case> large_cases();
std::vector<Case> batch_cases();
std::vector<Case> mechanism_cases();
std::vector<Case> machine_cases();
std::vector<Case> sphere_cases();
std::vector<Case> spring_cases();
std::vector<Case> reduced_cases();

template <class Work>
double microseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

double median(std::vector<double> values);

/// The median time of a call to each, from warm batches that take turns, so that both sides meet
/// the same state of the machine.
Times race(const std::function<void()>& ours, const std::function<void()>& peer, int rounds = 101);

std::string processor();

/// Throws if a call that must succeed did not.
void require(bool succeeded, const char* what);

}  // namespace turnbuckle::bench
