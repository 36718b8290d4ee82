#include "src/cpu_executor.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <atomic>
#include <exception>

#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {

CpuExecutor::CpuExecutor(int threads, std::size_t grain)
    : threads_(threads == 0 ? omp_get_max_threads() : threads),
      grain_(std::max<std::size_t>(grain, 1)) {
  constexpr int most_threads = 1024;
  if (threads < 0 || threads > most_threads) {
    throw Error(ErrorCode::invalid_argument, "threads", fmt::format("{} is out of range", threads),
                fmt::format("Use 1 to {}, or 0 for one on each core", most_threads));
  }
}

void CpuExecutor::reserve_scratch(std::size_t bytes) {
  if (bytes <= scratch_stride_) return;
  const std::size_t stride = (bytes + cache_line - 1) / cache_line * cache_line;
  scratch_.resize(stride * static_cast<std::size_t>(threads_));
  scratch_stride_ = stride;
}

void CpuExecutor::run_on_threads(std::size_t workers, std::size_t count, Task task,
                                 const void* work) {
  // An exception that left a thread would end the process. Of several, the first is thrown.
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  // Not "omp for", at each of which some builds of LLVM's OpenMP allocate.
#pragma omp parallel num_threads(static_cast<int>(workers))
  for (std::size_t worker = omp_get_thread_num(); worker < workers;
       worker += omp_get_num_threads()) {
    try {
      task(work, worker, count * worker / workers, count * (worker + 1) / workers);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (has_failed) std::rethrow_exception(failure);
}

}  // namespace turnbuckle::detail
