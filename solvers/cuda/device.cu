#include "formats/cuda/sort_keys.cuh"
#include "solvers/cuda/vendor.cuh"
#include "src/cuda_loader.hpp"

namespace turnbuckle::detail {
namespace {

template <class T>
class CudaDevice final : public DeviceOn<GpuDevice<T>, CudaExecutor> {
 public:
  using DeviceOn<GpuDevice<T>, CudaExecutor>::DeviceOn;

  std::unique_ptr<CsrOperations<T>> bind(const IncompleteSystem<T>& system) override {
    return make_vendor_csr(this->executor_, system);
  }
  std::vector<Index> rank_distinct(std::vector<std::uint64_t>& keys) override {
    return detail::rank_distinct(this->executor_, keys);
  }
  void factor_dense(const DenseMatrices<T>& matrices) override { dense().factor(matrices); }
  void solve_dense(const DenseMatrices<T>& matrices, DeviceSpan<T> x, int sides,
                   bool transposed) override {
    dense().solve(matrices, x, sides, transposed);
  }

 private:
  // Its handles take a long time and much memory to make.
  VendorDense<T>& dense() {
    if (!dense_) dense_ = make_vendor_dense<T>(this->executor_);
    return *dense_;
  }

  std::unique_ptr<VendorDense<T>> dense_;
};

}  // namespace

TURNBUCKLE_ENTRY GpuDevice<float>* turnbuckle_cuda_float(void* stream) {
  return new CudaDevice<float>(stream);
}

TURNBUCKLE_ENTRY GpuDevice<double>* turnbuckle_cuda_double(void* stream) {
  return new CudaDevice<double>(stream);
}

}  // namespace turnbuckle::detail
