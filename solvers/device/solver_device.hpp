#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "solvers/gpu/band_team.hpp"
#include "solvers/gpu/dense_kernels.hpp"
#include "solvers/gpu/sparse_team.hpp"
#include "solvers/iterative/incomplete_lu.hpp"
#include "solvers/iterative/vector_kernels.hpp"
#include "src/kernel_device.hpp"
#include "turnbuckle/solvers/options.hpp"

// All that the solvers ask of a device. Whatever sizes, copies, launches or decides is written once
// on this side, so that a machine without a GPU runs it too.
namespace turnbuckle::detail {

template <class T>
using ItemKernel =
    std::variant<Clear<T>, GatherEntries<T>, Copy<T>, Combine<T>, Permute<T>, Reweigh<T>>;

template <class T>
using TeamKernel =
    std::variant<SparseTeam<T, 1>, SparseTeam<T, 3>, BandTeam<T>, ColumnSizes<T>, DenseJudge<T>,
                 IncompleteLu<T>, ReduceChunk<Measures, MeasureItem<T>, JoinMeasures>,
                 Reduction<Measures>::Finish<JoinMeasures>>;

/// A CSR matrix and its incomplete factor, whose arrays must outlive this.
template <class T>
class CsrOperations {
 public:
  virtual ~CsrOperations() = default;
  /// Call this after each change of the factor's values.
  virtual void take_factor() = 0;
  virtual void multiply(DeviceSpan<T> x, DeviceSpan<T> y) = 0;
  /// y = inverse(L U) x. The three arrays are distinct.
  virtual void precondition(DeviceSpan<T> x, DeviceSpan<T> spare, DeviceSpan<T> y) = 0;
};

/// An executor for the solvers' kernels.
template <class T>
class SolverDevice : public KernelDevice<ItemKernel<T>, TeamKernel<T>> {
 public:
  virtual std::unique_ptr<CsrOperations<T>> bind(const IncompleteSystem<T>& system) = 0;
};

/// Square matrices, one after another and by columns, with LAPACK's pivots and `info` for each.
template <class T>
struct DenseMatrices {
  int size;
  int count;
  bool is_batch;  // Even of one, so that its parts all get the same routine.
  bool definite;  // Cholesky on the lower triangle, in place of LU.
  DeviceSpan<T> values;
  DeviceSpan<int> pivots;
  DeviceSpan<int> infos;
};

template <class T>
class GpuDevice : public SolverDevice<T> {
 public:
  /// As in formats/sort_keys.hpp.
  virtual std::vector<Index> rank_distinct(std::vector<std::uint64_t>& keys) = 0;
  virtual void factor_dense(const DenseMatrices<T>& matrices) = 0;
  /// In place, with `sides` columns for each matrix.
  virtual void solve_dense(const DenseMatrices<T>& matrices, DeviceSpan<T> x, int sides,
                           bool transposed) = 0;
};

/// Each call makes a new queue, unless the options name a stream.
template <class T>
std::unique_ptr<GpuDevice<T>> open_gpu(const SolverOptions& options);
template <class T>
std::unique_ptr<SolverDevice<T>> open_device(const SolverOptions& options);

}  // namespace turnbuckle::detail
