#include "solvers/supernodal/supernodal.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/sparse/pivoting.hpp"
#include "solvers/sparse/planned_factor.hpp"
#include "solvers/supernodal/checks.hpp"
#include "solvers/supernodal/runner.hpp"

namespace turnbuckle::detail {
namespace {

/// Runs a PanelPlan, and makes a new one when asked to pivot afresh.
template <class T>
class Supernodal final : public PlannedFactor<T> {
 public:
  Supernodal(const Problem& problem, const BlockPattern& blocks, const Fill& fill)
      : PlannedFactor<T>(problem),
        panel_kernels_(panel_kernels_for<T>(problem.options.instruction_set)),
        inverse_pivots_(problem.pattern->size()),
        work_(2 * scales_.values().size()) {
    Supernodes supernodes = find_supernodes(fill, blocks.blocks.sizes);
    gather_rows(blocks.graph, supernodes);
    adopt(blocks, supernodes);
    for (const Index size : blocks.blocks.sizes) ++block_counts_[size];
    if (!has_fixed_pivots()) return;
    usual_column_ = blocks.column_of_row;
    column_order_ = inverse_of(plan().column_places());
  }

  std::unique_ptr<Factorisation<T>> clone() const override {
    return std::make_unique<Supernodal>(*this);
  }

  Outcome factor() override {
    if (const Index pivot = runner_.factor(numbers()); pivot != none) {
      const auto places = plan().column_places();
      return {has_fixed_pivots() ? Status::singular : Status::not_positive_definite,
              static_cast<Index>(std::ranges::find(places, pivot) - places.begin())};
    }
    if (!has_fixed_pivots()) return {};
    const PanelExtremes extremes = panel_kernels_.extremes(numbers());
    return {Status::ok, none, extremes.largest, extremes.multiplier};
  }

  bool multipliers_suit_rows(double limit) override {
    return panel_rows_suit<T>(plan(), numbers(), static_cast<T>(limit), work_);
  }

  // Rows that move break up the blocks, so the new plan is made from single unknowns.
  Repivoting repivot(std::span<const T> entries, const PivotRule& rule) override {
    const Pattern& pattern = *this->problem_.pattern;
    PivotRows rows = choose_pivot_rows(this->problem_, column_order_, usual_column_,
                                       {entries.begin(), entries.end()}, rule);
    if (!rows.was_found()) return {rows.singular_column, rows.too_slow};
    BlockPattern singles{
        .blocks = {identity(pattern.size()), std::vector<Index>(pattern.size(), 1)},
        .column_of_row = std::move(rows.column_of_row)};
    singles.graph =
        graph_of(pattern, pattern.size(), singles.column_of_row, singles.blocks.block_of);
    const Fill fill = count_fill(singles.graph, singles.blocks.sizes, column_order_);
    if (supernodal_nanoseconds(fill, false) > rule.nanoseconds) return {.too_slow = true};
    adopt(singles, find_supernodes(fill, singles.blocks.sizes));
    return {};
  }

  void solve(const T* b, T* x, std::size_t count, bool transposed, T* /*scratch*/) override {
    runner_.solve(numbers(), b, x, count, transposed);
  }
  std::size_t scratch_size() const override { return 0; }
  bool is_concurrent() const override { return false; }

  void describe(Analysis& analysis) const override {
    StoredFactor<T>::describe(analysis);
    analysis.backend = Backend::sparse;
    analysis.blocks = block_counts_;
    analysis.supernodes = static_cast<Index>(plan().panels().size());
    analysis.bytes += runner_.bytes() + bytes_of(inverse_pivots_) + scales_.bytes() +
                      bytes_of(work_) + bytes_of(column_of_row_) + bytes_of(usual_column_) +
                      bytes_of(column_order_);
  }

 private:
  using PlannedFactor<T>::column_of_row_;
  using PlannedFactor<T>::has_fixed_pivots;
  using PlannedFactor<T>::scales_;

  double search_growth(std::span<const T> scales) override {
    const auto places = plan().column_places();
    for (std::size_t k = 0; k < places.size(); ++k) work_[places[k]] = 1 / std::abs(scales[k]);
    return panel_growth<T>(plan(), numbers(), work_);
  }

  const PanelPlan& plan() const { return runner_.plan(); }
  PanelFactor<T> numbers() {
    return plan().factor_in(this->storage_.data(), inverse_pivots_.data());
  }
  void clear() override { runner_.clear(this->storage_); }

  void adopt(const BlockPattern& blocks, const Supernodes& supernodes) {
    const Problem& problem = this->problem_;
    const PanelForm form = !has_fixed_pivots() ? PanelForm::cholesky
                           : blocks.symmetric  ? PanelForm::ldl
                                               : PanelForm::lu;
    const Index lanes = panel_kernels_.lanes;
    problem.check_fits(Backend::sparse, PanelPlan::values_needed(supernodes, form, lanes));
    PanelRunner<T> runner(std::make_shared<const PanelPlan>(blocks.graph, blocks.blocks, supernodes,
                                                            blocks.column_of_row, form, lanes),
                          panel_kernels_, problem.options.threads);
    std::vector<Index> columns = blocks.column_of_row;
    this->set_storage(runner.plan().values(), runner.plan().slots(*problem.pattern));
    if (!has_fixed_pivots()) this->assembler_.forget_entries();
    runner_ = std::move(runner);
    column_of_row_ = std::move(columns);
    scales_.forget();
  }

  const PanelKernels<T>& panel_kernels_;
  PanelRunner<T> runner_;
  std::vector<T> inverse_pivots_;
  std::vector<T> work_;
  // Fresh pivoting starts from the analysis's rows, and keeps its order of columns.
  std::vector<Index> usual_column_;
  std::vector<Index> column_order_;
  std::map<Index, Index> block_counts_;
};

}  // namespace

double supernodal_nanoseconds(const Fill& fill, bool symmetric) {
  return (symmetric ? 1 : 2.4) * (55 * fill.unknowns + 1.7 * fill.entries + 0.02 * fill.flops);
}

template <class T>
std::unique_ptr<Factorisation<T>> make_supernodal(const Problem& problem,
                                                  const BlockPattern& blocks, const Fill& fill) {
  return std::make_unique<Supernodal<T>>(problem, blocks, fill);
}

template std::unique_ptr<Factorisation<float>> make_supernodal(const Problem&, const BlockPattern&,
                                                               const Fill&);
template std::unique_ptr<Factorisation<double>> make_supernodal(const Problem&, const BlockPattern&,
                                                                const Fill&);

}  // namespace turnbuckle::detail
