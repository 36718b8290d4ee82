#include "turnbuckle/solvers/batch_solver.hpp"

#include <fmt/core.h>

#include <limits>

#include "formats/triplets.hpp"
#include "solvers/accuracy.hpp"
#include "solvers/arguments.hpp"
#include "solvers/batch/engine.hpp"
#include "solvers/device/host_copy.hpp"

namespace turnbuckle {
namespace {

constexpr const char* caller = "BatchSolver::solve";

/// The same triplets as one changing range.
template <class T>
detail::Problem flatten(const MatrixView<T>& matrix, SolverOptions options) {
  std::vector<Index> rows;
  std::vector<Index> columns;
  for (Index r = 0; r < matrix.range_count(); ++r) {
    detail::for_each_stored(detail::shape_of(matrix), matrix.range(r),
                            [&](std::size_t /*position*/, Index row, Index column) {
                              rows.push_back(row);
                              columns.push_back(column);
                            });
  }
  if (matrix.part() == Part::whole) options.kind = MatrixKind::general;
  const std::vector<T> values(rows.size());
  return detail::make_problem(MatrixView<T>(matrix.rows(), matrix.columns(),
                                            {Layout::coo, rows, columns, values}, matrix.part()),
                              options);
}

template <class T>
std::unique_ptr<detail::BatchEngine<T>> make_engine(const detail::Problem& problem) {
  const SolverOptions& options = problem.options;
  if (options.precision == Precision::full && options.backend != Backend::iterative) {
    if (options.device == Device::cuda) return detail::make_gpu_engine<T>(problem);
    if (options.backend == Backend::automatic || options.backend == Backend::sparse) {
      if (auto lanes = detail::make_lane_engine<T>(problem)) return lanes;
    }
  }
  return detail::make_loop_engine<T>(problem);
}

detail::Problem on_one_thread(detail::Problem problem) {
  problem.options.threads = 1;
  return problem;
}

}  // namespace

/// The fast pass, and a single solver that takes a second look at what the pass could not clear.
template <class T>
class BatchSolver<T>::Session {
 public:
  explicit Session(detail::Problem problem)
      : problem_(std::move(problem)),
        single_(detail::make_method<T>(on_one_thread(problem_))),
        engine_(make_engine<T>(problem_)),
        accuracy_(problem_.pattern->size()),
        values_(problem_.pattern->triplet_count()),
        host_copy_(problem_) {}

  Device device() const { return problem_.options.device; }

  std::vector<std::uint32_t> ranks() const { return engine_->ranks(values_.size()); }

  Analysis analysis() const {
    Analysis analysis = single_->analysis();
    engine_->describe(analysis);
    return analysis;
  }

  /// Checks the sizes, and returns how many values of b each system has.
  template <class Values, class B, class X>
  std::size_t check(Values values, std::size_t expected, B b, X x, std::size_t systems) const {
    detail::check_size("BatchSolver::solve, values", values.size(), expected);
    detail::check_size("BatchSolver::solve, x", x.size(), b.size());
    detail::check_same_or_apart(caller, b, x);
    detail::check_apart(caller, std::as_bytes(std::span(values.data(), values.size())),
                        std::as_bytes(std::span(x.data(), x.size())));
    const std::size_t one_each = systems * problem_.pattern->size();
    if (one_each == 0 ? b.size() == 0 : b.size() > 0 && b.size() % one_each == 0) {
      return one_each == 0 ? 0 : b.size() / systems;
    }
    throw Error(ErrorCode::invalid_argument, caller,
                fmt::format("b has {} values, and there are {} statuses", b.size(), systems),
                fmt::format("Give one status for each system, and {} values for each of its "
                            "right-hand sides",
                            problem_.pattern->size()));
  }

  BatchResult solve(const detail::Batch<T>& batch) {
    const bool has_pass = batch.unknowns > 0 && (!batch.on_gpu || engine_->takes_gpu_arrays());
    std::ranges::fill(batch.statuses, batch.unknowns > 0 ? Status::needs_pivoting : Status::ok);
    if (has_pass) engine_->run(batch);

    BatchResult result;
    std::size_t typical = 0;
    for (std::size_t system = 0; system < batch.systems(); ++system) {
      Status& status = batch.statuses[system];
      if (status == Status::needs_pivoting) {
        status = solve_alone(batch, system, has_pass);
        if (has_pass && status == Status::ok) {
          ++result.repaired;
          typical = system;
        }
      }
      if (status == Status::ok) continue;
      ++result.failed;
      write_nan(batch, system);
    }
    if (2 * result.repaired > batch.systems() && problem_.options.fresh_pivoting && may_pivot()) {
      result.repivoted = engine_->repivot(values_of(batch, typical));
    }
    return result;
  }

  FactorResult repivot(std::span<const T> values) {
    detail::check_size("BatchSolver::repivot", values.size(), values_.size());
    FactorResult result = single_->factor(detail::with_values(*problem_.pattern, values), true);
    result.repivoted = result && may_pivot() && engine_->repivot(values);
    return result;
  }

 private:
  bool may_pivot() const { return problem_.options.kind != MatrixKind::positive_definite; }

  static detail::DeviceSpan<T> x_of(const detail::Batch<T>& batch, std::size_t system) {
    return detail::DeviceSpan<T>(batch.x + system * batch.unknowns, batch.unknowns);
  }

  std::span<const T> values_of(const detail::Batch<T>& batch, std::size_t system) {
    std::span<const T> group = batch.group_of(system);
    if (batch.on_gpu) {
      group = host_copy_.fetch(detail::DeviceSpan<const T>(group.data(), group.size()));
    }
    return batch.pick(group, system, values_);
  }

  /// `is_suspect` if the fast pass has refused it.
  Status solve_alone(const detail::Batch<T>& batch, std::size_t system, bool is_suspect) {
    const MatrixView<T> matrix = detail::with_values(*problem_.pattern, values_of(batch, system));
    const FactorResult factored = single_->factor(matrix, problem_.options.fresh_pivoting);
    if (!factored) return factored.status;
    if (is_suspect &&
        accuracy_.estimate_condition(*single_, single_->sum_entries(matrix)).reciprocal <
            detail::singular_below) {
      return Status::singular;
    }
    const T* b = batch.b + system * batch.unknowns;
    const detail::DeviceSpan<T> x = x_of(batch, system);
    if (!batch.on_gpu) return single_->solve({b, x.size()}, {x.data(), x.size()}, false);
    const std::span<T> on_host = host_copy_.fetch(detail::DeviceSpan<const T>(b, x.size()));
    const Status status = single_->solve(on_host, on_host, false);
    host_copy_.send(on_host, x);
    return status;
  }

  void write_nan(const detail::Batch<T>& batch, std::size_t system) {
    constexpr T nan = std::numeric_limits<T>::quiet_NaN();
    const detail::DeviceSpan<T> x = x_of(batch, system);
    if (batch.on_gpu) return host_copy_.send(std::vector<T>(x.size(), nan), x);
    std::fill_n(x.data(), x.size(), nan);
  }

  detail::Problem problem_;
  detail::Cloned<detail::Method<T>> single_;
  std::unique_ptr<detail::BatchEngine<T>> engine_;
  detail::Accuracy<T> accuracy_;
  std::vector<T> values_;
  detail::HostCopy<T> host_copy_;
};

template <class T>
BatchSolver<T>::BatchSolver(const MatrixView<T>& pattern, const SolverOptions& options)
    : session_(std::make_unique<Session>(flatten(pattern, detail::checked<T>(options)))),
      ranks_(session_->ranks()) {}

template <class T>
BatchSolver<T>::BatchSolver(BatchSolver&& other) noexcept = default;
template <class T>
BatchSolver<T>& BatchSolver<T>::operator=(BatchSolver&& other) noexcept = default;
template <class T>
BatchSolver<T>::~BatchSolver() = default;

template <class T>
Analysis BatchSolver<T>::analysis() const {
  return session_->analysis();
}

template <class T>
BatchResult BatchSolver<T>::solve(std::span<const T> values, std::span<const T> b, std::span<T> x,
                                  std::span<Status> statuses, BatchLayout layout) {
  const std::size_t unknowns =
      session_->check(values, value_count(statuses.size(), layout), b, x, statuses.size());
  return session_->solve({values.data(), b.data(), x.data(), statuses, ranks_, ranks_.size(),
                          layout == BatchLayout::interleaved ? lanes : 1, unknowns, false});
}

template <class T>
BatchResult BatchSolver<T>::solve(GpuSpan<const T> values, GpuSpan<const T> b, GpuSpan<T> x,
                                  std::span<Status> statuses, BatchLayout layout) {
  const std::size_t unknowns =
      session_->check(values, value_count(statuses.size(), layout), b, x, statuses.size());
  const auto accept = [&](auto items) {
    return detail::accept(caller, session_->device(), items).data();
  };
  return session_->solve({accept(values), accept(b), accept(x), statuses, ranks_, ranks_.size(),
                          layout == BatchLayout::interleaved ? lanes : 1, unknowns, true});
}

template <class T>
FactorResult BatchSolver<T>::repivot(std::span<const T> values) {
  return session_->repivot(values);
}

template class BatchSolver<float>;
template class BatchSolver<double>;

}  // namespace turnbuckle
