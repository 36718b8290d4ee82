// Takes the place of the CUDA library: the same kernels on CPU teams, and LAPACK for cuSOLVER.
#include <algorithm>
#include <cmath>

#include "formats/sort_keys.hpp"
#include "solvers/dense/lapack.hpp"
#include "solvers/device/plain_csr.hpp"
#include "src/cuda_loader.hpp"
#include "tests/stand_in/executor.hpp"

namespace turnbuckle::test {
namespace {

using detail::DenseMatrices;
using detail::DeviceSpan;

template <class T>
class StandIn final : public detail::DeviceOn<detail::GpuDevice<T>, StandInExecutor> {
  using Lapack = detail::Lapack<T>;

 public:
  using detail::DeviceOn<detail::GpuDevice<T>, StandInExecutor>::DeviceOn;

  std::unique_ptr<detail::CsrOperations<T>> bind(
      const detail::IncompleteSystem<T>& system) override {
    return std::make_unique<detail::PlainCsr<T, StandInExecutor>>(this->executor_, system);
  }

  std::vector<Index> rank_distinct(std::vector<std::uint64_t>& keys) override {
    ++counts().sorts;
    return detail::rank_distinct(keys);
  }

  void factor_dense(const DenseMatrices<T>& m) override {
    for_each_matrix(m, [m](std::size_t k, T* a, int* pivots) {
      m.infos[k] = m.definite ? Lapack::potrf(m.size, a) : Lapack::getrf(m.size, a, pivots);
      // As cuSOLVER may.
      for (int j = 1; m.definite && j < m.size; ++j) std::fill_n(a + j * m.size, j, NAN);
    });
  }

  void solve_dense(const DenseMatrices<T>& m, DeviceSpan<T> x, int sides,
                   bool transposed) override {
    for_each_matrix(m, [=](std::size_t k, T* a, int* pivots) {
      T* const own = x.subspan(k * m.size * sides, m.size * sides).data();
      m.definite ? Lapack::potrs(m.size, a, own, sides)
                 : Lapack::getrs(m.size, a, pivots, own, sides, transposed);
    });
  }

 private:
  template <class Work>
  void for_each_matrix(const DenseMatrices<T>& m, const Work& work) {
    this->executor_.launch([m, work] {
      const std::size_t size = m.size;
      for (std::size_t k = 0; k < static_cast<std::size_t>(m.count); ++k) {
        work(k, m.values.subspan(k * size * size, size * size).data(),
             m.pivots.subspan(k * size, size).data());
      }
    });
  }
};

}  // namespace

TURNBUCKLE_ENTRY detail::GpuDevice<float>* turnbuckle_cuda_float(void* stream) {
  return new StandIn<float>(stream);
}

TURNBUCKLE_ENTRY detail::GpuDevice<double>* turnbuckle_cuda_double(void* stream) {
  return new StandIn<double>(stream);
}

}  // namespace turnbuckle::test
