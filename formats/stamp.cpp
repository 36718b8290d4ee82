#include <atomic>

#include "turnbuckle/formats/coo_matrix.hpp"

namespace turnbuckle::detail {

// This has a file to itself so that no other module's shared library copies the counter.
Stamp& Stamp::renew() noexcept {
  static std::atomic<std::uint64_t> last = 0;
  number_ = last.fetch_add(1, std::memory_order_relaxed) + 1;
  return *this;
}

}  // namespace turnbuckle::detail
