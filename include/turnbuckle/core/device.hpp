#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "turnbuckle/core/export.h"

namespace turnbuckle {

/// Where the numbers are worked on. `cuda` is the calling thread's current GPU; without one it is
/// an Error, and never a silent change to the CPU.
enum class Device { cpu, cuda };

TURNBUCKLE_API std::string_view to_string(Device device);

/// An array that the caller has in GPU memory. Make one with on_gpu().
template <class T>
class GpuSpan {
 public:
  template <class Writable>
    requires std::is_same_v<const Writable, T>
  GpuSpan(GpuSpan<Writable> other) : data_(other.data()), size_(other.size()) {}

  T* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  template <class U>
  friend GpuSpan<U> on_gpu(U* data, std::size_t size);
  GpuSpan(Device /*where*/, T* data, std::size_t size) : data_(data), size_(size) {}

  T* data_;
  std::size_t size_;
};

template <class T>
GpuSpan<T> on_gpu(T* data, std::size_t size) {
  return GpuSpan<T>(Device::cuda, data, size);
}

}  // namespace turnbuckle
