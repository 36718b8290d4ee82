#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "turnbuckle/core/status.hpp"

// What every part of the extension shares. A turnbuckle::Error that leaves a bound function becomes
// the exception in _errors.py for its code.
namespace turnbuckle::python {

namespace nb = nanobind;

void bind_errors();
/// Each adds a submodule, whose stub is in turnbuckle/_core/.
void bind_solvers(nb::module_& core);
void bind_scenes(nb::module_& core);

/// Bytes that are not UTF-8, as a file's name or contents may hold, become escapes.
nb::str to_text(std::string_view text);

/// Raises turnbuckle.NumericalError. The caller holds the GIL.
[[noreturn]] void raise_numerical(Status status, std::string_view place, std::string_view problem,
                                  std::string_view remedy);

/// An argument that is read. nanobind converts one of another type or order.
template <class T, class... Constraints>
using InArray = nb::ndarray<const T, nb::c_contig, nb::device::cpu, Constraints...>;

template <class T>
using NumpyArray = nb::ndarray<nb::numpy, T>;

/// An array in C's order that owns the values.
template <class T>
NumpyArray<T> to_numpy(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(owned.get(),
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  return NumpyArray<T>(owned.release()->data(), shape, owner);
}

}  // namespace turnbuckle::python
