#pragma once

#include <cstddef>

// The rest of allocations.cpp, for starve.hpp.
namespace turnbuckle::test {

/// Taken and not yet freed. Under a sanitizer it stays 0, and LeakSanitizer looks instead.
std::ptrdiff_t live_blocks();

/// Lets `after` allocations succeed, and then fails `most` of them. Returns how many were asked for
/// since the last call.
std::size_t refuse_allocations(std::size_t after, std::size_t most);

/// A sanitizer keeps malloc to itself, so there only operator new fails, and must ask this.
bool refuses_new();

}  // namespace turnbuckle::test
