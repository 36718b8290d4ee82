#include "solvers/residual.hpp"

#include "src/aligned_vector.hpp"

namespace turnbuckle::detail {

Residual::Residual(std::shared_ptr<const Pattern> pattern)
    : pattern_(std::move(pattern)),
      entries_(pattern_->entry_count()),
      values_(pattern_->size()),
      sums_(pattern_->size()) {}

void Residual::set_matrix(std::span<const double> entries) {
  std::ranges::copy(entries, entries_.begin());
}

BackwardErrors Residual::update(std::span<const double> b, std::span<const double> x,
                                bool transposed) {
  if (transposed) {
    std::ranges::fill(sums_, Sums{});
    pattern_->for_each_entry(
        [&](Index entry, Index row, Index column) { sums_[column].add(entries_[entry], x[row]); });
  } else {
    const std::span<const Index> starts = pattern_->row_starts();
    const std::span<const Index> columns = pattern_->columns();
    for (std::size_t row = 0; row < sums_.size(); ++row) {
      Sums sums;
      for (Index k = starts[row]; k < starts[row + 1]; ++k) sums.add(entries_[k], x[columns[k]]);
      sums_[row] = sums;
    }
  }

  using Limits = std::numeric_limits<double>;
  double size = 0;
  for (const double value : x) size = std::max(size, std::abs(value));
  BackwardErrors errors{0, 0, 0};
  double largest_miss = 0, largest_whole = Limits::min();
  bool finite = true;
  for (std::size_t row = 0; row < sums_.size(); ++row) {
    values_[row] = b[row] - sums_[row].product;
    const double miss = std::abs(values_[row]);
    finite &= miss <= Limits::max();
    // Kept within range, so that overflow cannot make an error zero, nor an empty row make it NaN.
    const double whole = std::clamp(sums_[row].entries * size, Limits::min(), Limits::max());
    const double own = sums_[row].terms + std::abs(b[row]) + Limits::epsilon() * whole;
    errors.by_rows = std::max(errors.by_rows, miss / whole);
    errors.by_entries = std::max(errors.by_entries, miss / own);
    largest_miss = std::max(largest_miss, miss);
    largest_whole = std::max(largest_whole, whole);
  }
  errors.by_norm = largest_miss / largest_whole;
  constexpr double infinity = Limits::infinity();
  return finite ? errors : BackwardErrors{infinity, infinity, infinity};
}

std::size_t Residual::bytes() const {
  return bytes_of(entries_) + bytes_of(values_) + bytes_of(sums_);
}

}  // namespace turnbuckle::detail
