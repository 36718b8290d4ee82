#pragma once

#include <atomic>

#include "src/aligned_vector.hpp"

namespace turnbuckle::detail {

/// Hands the latest value from one thread to another. Each owns one of three slots, and swaps it
/// for the spare, so neither ever waits.
template <class T>
class Mailbox {
 public:
  explicit Mailbox(const T& first) : slots_{{first}, {first}, {first}} {}

  void post(const T& value) {
    draft() = value;
    post_draft();
  }

  /// To be filled in place of a copy. It holds some older value.
  T& draft() { return slots_[writing_].value; }
  void post_draft() {
    writing_ = spare_.exchange(writing_ | fresh, std::memory_order_acq_rel) & ~fresh;
  }

  const T& latest() {
    if ((spare_.load(std::memory_order_relaxed) & fresh) != 0)
      reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~fresh;
    return slots_[reading_].value;
  }

 private:
  static_assert(std::atomic<unsigned>::is_always_lock_free);
  static constexpr unsigned fresh = 4;
  struct alignas(cache_line) Slot {
    T value;
  };

  Slot slots_[3];
  std::atomic<unsigned> spare_ = 2;
  unsigned writing_ = 0;
  unsigned reading_ = 1;
};

}  // namespace turnbuckle::detail
