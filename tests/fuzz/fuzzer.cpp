// libFuzzer's entry points. The target is named by --target=NAME, which libFuzzer passes over.
#include <cstdint>
#include <cstdio>
#include <span>

#include "tests/fuzz/targets.hpp"
#include "turnbuckle/core/error.hpp"

namespace {
turnbuckle::fuzz::Target target = nullptr;
}

// NOLINTBEGIN(readability-identifier-naming): these names are libFuzzer's.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(const int* count, char*** words) {
  for (const std::string_view word : std::span(*words, *count)) {
    if (word.starts_with("--target=")) target = turnbuckle::fuzz::find_target(word.substr(9));
  }
  if (target != nullptr) return 0;
  std::fputs("Name a reader with --target=NAME.\n", stderr);
  std::_Exit(2);
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  target({reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const turnbuckle::Error&) {
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
  std::mt19937 random(seed);
  if (random() % 2 == 0) return LLVMFuzzerMutate(data, size, room);
  std::string bytes(data, data + size);
  turnbuckle::fuzz::mutate(bytes, random);
  return bytes.copy(reinterpret_cast<char*>(data), room);
}
}
// NOLINTEND(readability-identifier-naming)
