#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <vector>

#include "tests/fuzz/targets.hpp"

namespace turnbuckle::fuzz {
namespace {

struct Stretch {
  std::size_t start, size;
};

/// The runs of these letters that have one of `needed`.
std::vector<Stretch> runs_of(std::string_view text, std::string_view letters,
                             std::string_view needed) {
  std::vector<Stretch> runs;
  for (std::size_t at = text.find_first_of(letters); at < text.size();) {
    const std::string_view run = text.substr(at, text.find_first_not_of(letters, at) - at);
    if (run.find_first_of(needed) < run.size()) runs.push_back({at, run.size()});
    at = text.find_first_of(letters, at + run.size());
  }
  return runs;
}

template <class List>
auto any_of(const List& list, std::mt19937& random) {
  return list[random() % list.size()];
}

template <class T>
void overwrite(std::string& bytes, std::mt19937& random) {
  using Limits = std::numeric_limits<T>;
  const T value = any_of(std::array<T, 10>{0, 1, -1, 2, 1000, 1 << 29, Limits::max(), Limits::min(),
                                           Limits::lowest(), Limits::quiet_NaN()},
                         random);
  if (bytes.size() < sizeof value) return;
  std::size_t at = random() % (bytes.size() - sizeof value + 1);
  if (random() % 2 == 0) at -= at % sizeof value;
  std::memcpy(&bytes[at], &value, sizeof value);
}

void change_line(std::string& bytes, std::mt19937& random) {
  const auto any_start = [&] { return bytes.rfind('\n', random() % bytes.size()) + 1; };
  const std::size_t start = any_start();
  const std::string line = bytes.substr(start, bytes.find('\n', start) - start) + '\n';
  random() % 2 == 0 ? bytes.erase(start, line.size()) : bytes.insert(any_start(), line);
}

}  // namespace

void mutate(std::string& bytes, std::mt19937& random) {
  if (bytes.empty()) return;
  constexpr std::array extremes{
      "0",     "0",      "1",      "-1",     "2",          "3",          "7",
      "0.5",   "1e-9",   "1e9",    "1e-30",  "1e30",       "1e-160",     "1e160",
      "1e308", "-1e308", "5e-324", "999999", "2147483647", "4294967296", "9223372036854775807"};
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const bool is_binary = bytes.find('\0') != std::string::npos;
  const unsigned choice = random() % (is_binary ? 16 : 8);
  if (choice < 5) {
    const auto numbers = runs_of(bytes, "0123456789.e-+", digits);
    if (numbers.empty()) return;
    const Stretch number = any_of(numbers, random);
    bytes.replace(number.start, number.size, any_of(extremes, random));
  } else if (choice < 6) {
    const auto words = runs_of(bytes, letters, letters);
    if (words.empty()) return;
    const Stretch from = any_of(words, random);
    const Stretch to = any_of(words, random);
    bytes.replace(to.start, to.size, bytes.substr(from.start, from.size));
  } else if (choice < 8) {
    change_line(bytes, random);
  } else {
    constexpr std::array kinds{overwrite<double>, overwrite<float>, overwrite<int>,
                               overwrite<long>};
    any_of(kinds, random)(bytes, random);
  }
}

}  // namespace turnbuckle::fuzz
