#include "tests/support/allocations.hpp"

extern "C" std::size_t allocation_count() { return turnbuckle::test::allocation_count(); }
