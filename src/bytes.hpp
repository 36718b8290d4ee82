#pragma once

#include <span>
#include <string_view>

namespace turnbuckle::detail {

/// The values as they lie in memory. They must outlive the result.
template <class Values>
std::string_view bytes_in(const Values& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace turnbuckle::detail
