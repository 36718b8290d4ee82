#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/formats/coo_matrix.hpp"
#include "turnbuckle/solvers/results.hpp"

namespace turnbuckle {

/// How the values of many systems lie in one array.
enum class BatchLayout {
  /// One system after another, each in the order of the triplets. The faster on a GPU.
  per_system,
  /// Groups of systems with each triplet's values side by side, and the triplets in the order that
  /// the solver reads them. Ask BatchSolver::position(). The faster on a CPU.
  interleaved,
};

/// Later releases may add members at the end.
struct [[nodiscard]] BatchResult {
  std::size_t failed = 0;  ///< Systems whose status is not `ok`.
  /// Systems that the shared pivot order did not suit, and that were then solved one by one.
  std::size_t repaired = 0;
  bool repivoted = false;  ///< Most were, so later calls use another order.

  explicit operator bool() const { return failed == 0; }
};

/// Solves many systems that share a pattern: one in each SIMD lane, or one in each GPU thread
/// block.
///
/// Every system is checked as a Solver would check it, and has its own status. No factor is kept.
/// Results do not depend on the layout or on the number of threads. On the CPU a call allocates
/// only if it repairs a system, or is the first in mixed precision with `x` as `b`. A batch solver
/// serves one thread at a time. T is float or double.
template <class T>
class TURNBUCKLE_API BatchSolver {
 public:
  /// The systems in a group of BatchLayout::interleaved, on every machine.
  static constexpr std::size_t lanes = 64 / sizeof(T);

  /// Plans for the pattern, without reading its values. A system's values are those of all its
  /// ranges, one after another and unscaled. A whole matrix is solved as MatrixKind::general.
  explicit BatchSolver(const MatrixView<T>& pattern, const SolverOptions& options = {});
  /// One that was moved from may only be assigned to or destroyed.
  BatchSolver(BatchSolver&& other) noexcept;
  BatchSolver& operator=(BatchSolver&& other) noexcept;
  ~BatchSolver();

  Analysis analysis() const;

  /// The size of the values' array. An interleaved one has whole groups; spare lanes may hold
  /// anything.
  std::size_t value_count(std::size_t systems, BatchLayout layout) const {
    const std::size_t group = layout == BatchLayout::interleaved ? lanes : 1;
    return (systems + group - 1) / group * group * ranks_.size();
  }
  /// Where a value goes. It never changes for this solver, but may differ for another.
  std::size_t position(std::size_t system, std::size_t triplet, BatchLayout layout) const {
    if (layout == BatchLayout::per_system) return system * ranks_.size() + triplet;
    return (system / lanes * ranks_.size() + ranks_[triplet]) * lanes + system % lanes;
  }

  /// Solves as many systems as there are statuses. In either layout `b` holds the first system's
  /// right-hand sides, then as many of the second's, and so on. `x` may be `b`. A system that fails
  /// gets NaN in all of its `x`.
  BatchResult solve(std::span<const T> values, std::span<const T> b, std::span<T> x,
                    std::span<Status> statuses, BatchLayout layout = BatchLayout::per_system);
  /// For Device::cuda, with arrays that are on the GPU already.
  BatchResult solve(GpuSpan<const T> values, GpuSpan<const T> b, GpuSpan<T> x,
                    std::span<Status> statuses, BatchLayout layout = BatchLayout::per_system);

  /// Chooses the shared pivot order from one typical system's values, if the present one does not
  /// suit them. This is the remedy for `needs_pivoting` when fresh_pivoting is off.
  FactorResult repivot(std::span<const T> values);

 private:
  class TURNBUCKLE_HIDDEN Session;
  std::unique_ptr<Session> session_;
  std::vector<std::uint32_t> ranks_;  // Of the triplets in the interleaved layout.
};

}  // namespace turnbuckle
