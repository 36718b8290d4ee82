#include "solvers/dense/lapack.hpp"

#include <dlfcn.h>

#include <cstddef>
#include <mutex>
#include <type_traits>

// Fortran passes everything by address, and each string's length last.
namespace {
using Int = const int*;
using Text = const char*;
template <class T>
using Getrf = void(Int, Int, T*, Int, int*, int*);
template <class T>
using Potrf = void(Text, Int, T*, Int, int*, std::size_t);
template <class T>
using Sytrf = void(Text, Int, T*, Int, int*, T*, Int, int*, std::size_t);
template <class T>
using Potrs = void(Text, Int, Int, const T*, Int, T*, Int, int*, std::size_t);
template <class T>
using PivotedSolve = void(Text, Int, Int, const T*, Int, Int, T*, Int, int*, std::size_t);
}  // namespace

extern "C" {
Getrf<float> sgetrf_;
Getrf<double> dgetrf_;
Potrf<float> spotrf_;
Potrf<double> dpotrf_;
Sytrf<float> ssytrf_;
Sytrf<double> dsytrf_;
Potrs<float> spotrs_;
Potrs<double> dpotrs_;
PivotedSolve<float> sgetrs_, ssytrs_;
PivotedSolve<double> dgetrs_, dsytrs_;
}

namespace turnbuckle::detail {
namespace {

/// A serial OpenBLAS may be built without locks, and then hands two threads the same buffer.
std::unique_lock<std::mutex> take_turn() {
  static std::mutex mutex;
#ifdef TURNBUCKLE_OWN_LAPACK
  return std::unique_lock(mutex);
#else
  static const bool needed = [] {
    const auto is_parallel =
        reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_parallel"));
    return is_parallel == nullptr || is_parallel() == 0;
  }();
  return needed ? std::unique_lock(mutex) : std::unique_lock<std::mutex>();
#endif
}

/// Calls the routine for T. `info` goes between the arguments and the length of any string.
template <class T, bool HasText, class Single, class Double, class... Arguments>
int call(Single* for_float, Double* for_double, Arguments... arguments) {
  const auto turn = take_turn();
  auto* routine = std::get<std::is_same_v<T, float> ? 0 : 1>(std::pair{for_float, for_double});
  int info = 0;
  if constexpr (HasText) {
    routine(arguments..., &info, 1);
  } else {
    routine(arguments..., &info);
  }
  return info;
}

}  // namespace

template <class T>
int Lapack<T>::getrf(int size, T* a, int* pivots) {
  return call<T, false>(sgetrf_, dgetrf_, &size, &size, a, &size, pivots);
}

template <class T>
int Lapack<T>::potrf(int size, T* a) {
  return call<T, true>(spotrf_, dpotrf_, "L", &size, a, &size);
}

template <class T>
int Lapack<T>::sytrf(int size, T* a, int* pivots, std::span<T> work) {
  const auto room = static_cast<int>(work.size());
  return call<T, true>(ssytrf_, dsytrf_, "L", &size, a, &size, pivots, work.data(), &room);
}

template <class T>
void Lapack<T>::getrs(int size, const T* a, const int* pivots, T* x, int count, bool transposed) {
  call<T, true>(sgetrs_, dgetrs_, transposed ? "T" : "N", &size, &count, a, &size, pivots, x,
                &size);
}

template <class T>
void Lapack<T>::potrs(int size, const T* a, T* x, int count) {
  call<T, true>(spotrs_, dpotrs_, "L", &size, &count, a, &size, x, &size);
}

template <class T>
void Lapack<T>::sytrs(int size, const T* a, const int* pivots, T* x, int count) {
  call<T, true>(ssytrs_, dsytrs_, "L", &size, &count, a, &size, pivots, x, &size);
}

template struct Lapack<float>;
template struct Lapack<double>;

}  // namespace turnbuckle::detail
