#include "solvers/device/plain_csr.hpp"
#include "src/cpu_executor.hpp"
#include "src/cuda_loader.hpp"

namespace turnbuckle::detail {
namespace {

/// Shares the items of long vectors between threads, and the chunks of their reductions.
class VectorExecutor : public CpuExecutor {
 public:
  explicit VectorExecutor(int threads) : CpuExecutor(threads, reduction_chunk), teams_(threads) {}

  template <class Kernel>
  void for_each_team(std::size_t problems, std::size_t scratch, const Kernel& kernel) {
    teams_.for_each_team(problems, scratch, kernel);
  }

 private:
  CpuExecutor teams_;
};

template <class T>
class CpuDevice final : public DeviceOn<SolverDevice<T>, VectorExecutor> {
 public:
  using DeviceOn<SolverDevice<T>, VectorExecutor>::DeviceOn;

  std::unique_ptr<CsrOperations<T>> bind(const IncompleteSystem<T>& system) override {
    return std::make_unique<PlainCsr<T, VectorExecutor>>(this->executor_, system);
  }
};

}  // namespace

template <class T>
std::unique_ptr<GpuDevice<T>> open_gpu(const SolverOptions& options) {
  using Entry = GpuDevice<T>* (*)(void* stream);
  const char* name = std::is_same_v<T, float> ? "turnbuckle_cuda_float" : "turnbuckle_cuda_double";
  return std::unique_ptr<GpuDevice<T>>(reinterpret_cast<Entry>(cuda_entry(name))(options.stream));
}

template <class T>
std::unique_ptr<SolverDevice<T>> open_device(const SolverOptions& options) {
  if (options.device == Device::cuda) return open_gpu<T>(options);
  return std::make_unique<CpuDevice<T>>(options.threads);
}

template std::unique_ptr<GpuDevice<float>> open_gpu(const SolverOptions&);
template std::unique_ptr<GpuDevice<double>> open_gpu(const SolverOptions&);
template std::unique_ptr<SolverDevice<float>> open_device(const SolverOptions&);
template std::unique_ptr<SolverDevice<double>> open_device(const SolverOptions&);

}  // namespace turnbuckle::detail
