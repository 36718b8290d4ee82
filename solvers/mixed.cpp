#include "solvers/mixed.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "solvers/factorisation.hpp"
#include "solvers/residual.hpp"

namespace turnbuckle::detail {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

class Mixed final : public Method<double> {
 public:
  explicit Mixed(const Problem& problem)
      : Method(problem),
        kernels_(kernels_for<double>(problem.options.instruction_set)),
        residual_(problem.pattern),
        x_(pattern().size()),
        narrow_x_(x_.size()) {
    // The two factors take summed entries, since the caller's triplets are gone when a solve
    // stalls.
    const bool whole = problem.options.kind == MatrixKind::general;
    std::vector<Index> rows;
    std::vector<Index> columns;
    pattern().for_each_entry([&](Index entry, Index row, Index column) {
      if (!whole && row < column) return;
      stored_.push_back(entry);
      rows.push_back(row);
      columns.push_back(column);
    });
    wide_values_.resize(stored_.size());
    narrow_values_.resize(stored_.size());
    SolverOptions options = problem.options;
    options.precision = Precision::full;
    options.threads = 1;
    Problem inner = make_problem(MatrixView<double>(pattern().size(), pattern().size(),
                                                    {Layout::coo, rows, columns, wide_values_},
                                                    whole ? Part::whole : Part::lower),
                                 options);
    wide_ = make_method<double>(inner);
    inner.value_bytes = sizeof(float);
    narrow_ = make_method<float>(inner);
  }

  std::unique_ptr<Method> clone() const override { return std::make_unique<Mixed>(*this); }

  Status solve(std::span<const double> b, std::span<double> x, bool transposed) override {
    report_ = {.refactored_in_double = report_.refactored_in_double};
    if (!can_solve()) return status();
    Status worst = Status::ok;
    for (std::size_t first = 0; first < b.size(); first += x_.size()) {
      const Status solved = solve_one(b.subspan(first, x_.size()), transposed);
      if (!can_solve()) return status();
      std::ranges::copy(x_, &x[first]);
      if (solved != Status::ok) worst = solved;
    }
    return worst;
  }

 private:
  FactorResult judge(const MatrixView<double>& matrix, bool may_pivot) override {
    may_pivot_ = may_pivot;
    if (!must_check_symmetry()) sum_entries(matrix);
    const double largest = kernels_.largest_magnitude(entries_.data(), entries_.size());
    if (std::isnan(largest)) return find_bad_entry();
    residual_.set_matrix(entries_);
    scale_ = scale_to_one(largest);
    for (std::size_t k = 0; k < stored_.size(); ++k) {
      narrow_values_[k] = static_cast<float>(scale_ * entries_[stored_[k]]);
    }
    const FactorResult narrow =
        narrow_->factor(with_values<float>(narrow_->pattern(), narrow_values_), may_pivot);
    // The factor in double must be ready to stand in, so it gets its new pivots now.
    const bool repivots = narrow.repivoted || (may_pivot && !problem_.options.fresh_pivoting);
    FactorResult result = narrow && !repivots ? narrow : factor_in_double();
    if (narrow && result) report_.refactored_in_double = false;
    result.repivoted |= narrow.repivoted;
    return result;
  }

  FactorResult factor_in_double() {
    report_.refactored_in_double = true;
    const std::span<const double> entries = residual_.entries();
    for (std::size_t k = 0; k < stored_.size(); ++k) wide_values_[k] = entries[stored_[k]];
    const FactorResult result =
        wide_->factor(with_values<double>(wide_->pattern(), wide_values_), may_pivot_);
    set_status(result.status);
    return result;
  }

  Status solve_one(std::span<const double> b, bool transposed) {
    const double largest = kernels_.largest_magnitude(b.data(), b.size());
    std::ranges::fill(x_, largest == 0 ? 0 : std::numeric_limits<double>::quiet_NaN());
    if (!(largest > 0)) return largest == 0 ? Status::ok : Status::not_finite;
    double error = refine(b, transposed);
    if (!(error <= 256 * epsilon) && !report_.refactored_in_double) {
      static_cast<void>(factor_in_double());
      if (!can_solve()) return status();
      error = refine(b, transposed);
    }
    report_.backward_error = std::max(error, report_.backward_error);
    if (error <= 256 * epsilon) return Status::ok;
    return std::isnan(kernels_.largest_magnitude(x_.data(), x_.size())) ? Status::not_finite
                                                                        : Status::no_convergence;
  }

  /// Refines x_ from zero for as long as that pays, and returns its backward error row by row. The
  /// error entry by entry is pursued too, or small unknowns would keep only a float's digits.
  double refine(std::span<const double> b, bool transposed) {
    constexpr int most_steps = 30;
    std::ranges::fill(x_, 0);
    std::ranges::copy(b, residual_.values().begin());
    BackwardErrors errors{1, 1, 1};
    for (int step = 1; step <= most_steps; ++step) {
      correct(residual_.values(), transposed);
      report_.iterations = std::max(report_.iterations, step);
      const BackwardErrors before = std::exchange(errors, residual_.update(b, x_, transposed));
      const bool gains = (errors.by_rows < before.by_rows / 2 && before.by_rows > epsilon) ||
                         errors.by_entries < before.by_entries / 2;
      if (!gains || errors.by_entries <= 4 * epsilon) break;
    }
    // A factor in double is held to no more than it would be without mixed precision.
    const bool falls_short = report_.refactored_in_double && errors.by_rows > 256 * epsilon;
    return falls_short ? errors.by_norm : errors.by_rows;
  }

  /// x_ += inverse(A) r. A solve that fails shows in the next residual.
  void correct(std::span<double> r, bool transposed) {
    if (report_.refactored_in_double) {
      static_cast<void>(wide_->solve(r, r, transposed));
      for (std::size_t i = 0; i < r.size(); ++i) x_[i] += r[i];
      return;
    }
    const double scale = scale_to_one(kernels_.largest_magnitude(r.data(), r.size()));
    for (std::size_t i = 0; i < r.size(); ++i) narrow_x_[i] = static_cast<float>(scale * r[i]);
    static_cast<void>(narrow_->solve(narrow_x_, narrow_x_, transposed));
    const double back = scale_ / scale;
    for (std::size_t i = 0; i < r.size(); ++i) x_[i] += back * narrow_x_[i];
  }

  void describe(Analysis& analysis) const override {
    const Analysis own = analysis;
    analysis = narrow_->analysis();
    analysis.triplets = own.triplets;
    analysis.entries = own.entries;
    analysis.bandwidth = own.bandwidth;
    analysis.bytes += own.bytes + wide_->analysis().bytes + residual_.bytes() + bytes_of(stored_) +
                      bytes_of(wide_values_) + bytes_of(narrow_values_);
  }

  const Kernels<double>& kernels_;
  Residual residual_;
  std::vector<Index> stored_;  // The entries that the factors take.
  std::vector<double> wide_values_;
  std::vector<float> narrow_values_;
  double scale_ = 1;  // Of narrow_values_.
  Cloned<Method<float>> narrow_;
  Cloned<Method<double>> wide_;
  std::vector<double> x_;
  std::vector<float> narrow_x_;
  bool may_pivot_ = true;
};

}  // namespace

Cloned<Method<double>> make_mixed(const Problem& problem) {
  return {std::make_unique<Mixed>(problem)};
}

}  // namespace turnbuckle::detail
