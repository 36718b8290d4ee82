#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "bindings/python/src/binding.hpp"

namespace turnbuckle::python {

/// Borrows the memory of a 1-D array, in a fraction of nb::ndarray's time. It never converts.
/// Make and destroy it with the GIL held.
class Buffer {
 public:
  enum Access { read = 0, write = PyBUF_WRITABLE };

  explicit Buffer(nb::handle object, Access access = read) {
    if (PyObject_CheckBuffer(object.ptr()) == 0) return;
    held_ = PyObject_GetBuffer(object.ptr(), &view_, PyBUF_ND | PyBUF_FORMAT | access) == 0;
    if (!held_) PyErr_Clear();
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    if (held_) PyBuffer_Release(&view_);
  }

  /// Whether it is contiguous, aligned, and of this type in the processor's byte order.
  template <class T>
  bool holds() const {
    if (!held_ || view_.ndim != 1 || view_.itemsize != sizeof(T)) return false;
    if (view_.len > 0 && reinterpret_cast<std::uintptr_t>(view_.buf) % alignof(T) != 0)
      return false;
    const char* format = view_.format;
    if (*format == '@' || *format == '=') ++format;
    const char code = *format;
    return std::is_integral_v<T> ? code == 'i' || code == 'l' || code == 'q'
                                 : code == 'f' || code == 'd';
  }

  template <class T>
  std::span<T> span() const {
    if (!holds<T>()) throw nb::type_error("an array is not of the type and order that is needed");
    return {static_cast<T*>(view_.buf), view_.len / sizeof(T)};
  }

 private:
  Py_buffer view_{};
  bool held_ = false;
};

}  // namespace turnbuckle::python
