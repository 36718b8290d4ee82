#pragma once

#if __cplusplus < 202002L
#error "Turnbuckle's C++ headers need C++20. Compile with -std=c++20, or use the C interface."
#endif

#include <cstdint>

namespace turnbuckle {

/// A 0-based row, column or item number.
using Index = std::int32_t;

}  // namespace turnbuckle
