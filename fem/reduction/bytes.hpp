#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "src/bytes.hpp"

namespace turnbuckle::detail::fem::reduction {

static_assert(std::endian::native == std::endian::little, "The model files are little-endian.");

/// Fills `values` from the front of `bytes`, which must have enough.
template <class Values>
void take_bytes(std::string_view& bytes, Values&& values) {
  const auto into = std::as_writable_bytes(std::span(values));
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(into.data()), into.size()));
}

/// Notices accidents, and is no defence against forgery. Stored files depend on it.
inline std::uint64_t digest(std::string_view bytes, std::uint64_t state = 0) {
  state ^= bytes.size();
  while (!bytes.empty()) {
    std::uint64_t word = 0;
    take_bytes(bytes, std::span(&word, 1));
    state = (state ^ word) * 0x9E3779B97F4A7C15 + 1;
    state ^= state >> 29;
  }
  return state;
}

}  // namespace turnbuckle::detail::fem::reduction
