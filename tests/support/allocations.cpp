#include "tests/support/allocations.hpp"

#include <atomic>
#include <cerrno>

#include "tests/support/refusals.hpp"

namespace {

std::atomic<std::size_t> count = 0;
std::atomic<std::ptrdiff_t> live = 0;
std::atomic<std::size_t> requests = 0;
std::atomic<std::size_t> first_refused = 0;
std::atomic<std::size_t> most_refused = 0;

bool is_refused() {
  const std::size_t request = requests++;
  return request >= first_refused && request - first_refused < most_refused;
}

}  // namespace

std::size_t turnbuckle::test::allocation_count() { return count; }
std::ptrdiff_t turnbuckle::test::live_blocks() { return live; }

std::size_t turnbuckle::test::refuse_allocations(std::size_t after, std::size_t most) {
  first_refused = after;
  most_refused = most;
  return requests.exchange(0);
}

// NOLINTBEGIN(bugprone-reserved-identifier): these names are glibc's and the sanitizers'.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define TURNBUCKLE_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define TURNBUCKLE_SANITIZED
#endif
#endif

#ifdef TURNBUCKLE_SANITIZED
bool turnbuckle::test::refuses_new() { return is_refused(); }

extern "C" void __sanitizer_malloc_hook(const volatile void* /*block*/, std::size_t /*size*/) {
  ++count;
}
#else
bool turnbuckle::test::refuses_new() { return false; }

namespace {

template <class Take>
void* watched(const Take& take) {
  if (is_refused()) {
    errno = ENOMEM;
    return nullptr;
  }
  ++count;
  void* block = take();
  if (block != nullptr) ++live;
  return block;
}

}  // namespace

extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);

void* malloc(std::size_t size) noexcept {
  return watched([=] { return __libc_malloc(size); });
}
void* calloc(std::size_t nmemb, std::size_t size) noexcept {
  return watched([=] { return __libc_calloc(nmemb, size); });
}
void* realloc(void* ptr, std::size_t size) noexcept {
  return watched([=] {
    if (ptr != nullptr) --live;
    return __libc_realloc(ptr, size);
  });
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return watched([=] { return __libc_memalign(alignment, size); });
}
void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return aligned_alloc(alignment, size);
}
int posix_memalign(void** memptr, std::size_t alignment, std::size_t size) noexcept {
  *memptr = aligned_alloc(alignment, size);
  return *memptr != nullptr ? 0 : ENOMEM;
}
void free(void* ptr) noexcept {
  if (ptr != nullptr) --live;
  __libc_free(ptr);
}
}
#endif
// NOLINTEND(bugprone-reserved-identifier)
