#pragma once

#include <cstddef>
#include <cstdint>

namespace turnbuckle::detail::TURNBUCKLE_ISA {

/// Keeps memory busy ahead of a reader that goes straight through an array. A processor's own
/// prefetcher stays within a page and only a few lines ahead. Intel's does best if eight pages are
/// walked at once, and AMD's if each read asks for one line further on.
class ReadAhead {
 public:
  /// The reader takes `lines` cache lines in about `steps` even steps.
  ReadAhead(const void* first, std::size_t lines, std::size_t steps)
      : row_((reinterpret_cast<std::uintptr_t>(first) + lead) / row_bytes),
        due_(row_ << fraction),
        pace_(follows_reads() ? 0 : (lines << fraction) / (pages * steps)) {}

  /// How many bytes beyond a read to call fetch() for.
  static std::size_t distance() { return follows_reads() ? 3 * page : 0; }
  /// An address past the array's end is harmless.
  static void fetch(std::uintptr_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
  }

  void advance() {
    for (due_ += pace_; row_ < due_ >> fraction; ++row_) {
      const std::uintptr_t first = row_ / page_lines * pages * page + row_ % page_lines * line;
      for (std::size_t k = 0; k < pages; ++k) fetch(first + k * page);
    }
  }

 private:
  static bool follows_reads() {
#ifdef __AVX2__
    return __builtin_cpu_is("amd") != 0;
#else
    return false;
#endif
  }

  static constexpr std::size_t line = 64;
  static constexpr std::size_t page = 4096;
  static constexpr std::size_t page_lines = page / line;
  static constexpr std::size_t pages = 8;
  static constexpr std::size_t row_bytes = pages * line;  // A row is one line of each page.
  static constexpr std::size_t lead = 2 * pages * page;
  static constexpr int fraction = 12;  // Bits of due_ and pace_.

  std::uint64_t row_;
  std::uint64_t due_;
  std::uint64_t pace_;
};

}  // namespace turnbuckle::detail::TURNBUCKLE_ISA
