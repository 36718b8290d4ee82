#include "turnbuckle/formats/coo_matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "formats/stamps.hpp"
#include "formats/triplets.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle {

template <class T>
CooMatrix<T>::CooMatrix(Index rows, Index columns, Part part)
    : rows_(rows), columns_(columns), part_(part) {
  detail::check_shape({rows, columns, part});
}

template <class T>
CooMatrix<T>::CooMatrix(const MatrixView<T>& matrix)
    : CooMatrix(matrix.rows(), matrix.columns(), matrix.part()) {
  append(matrix);
}

template <class T>
typename CooMatrix<T>::Range& CooMatrix<T>::at(RangeId range) {
  const auto index = static_cast<Index>(range);
  if (index < 0 || index >= range_count()) {
    throw Error(ErrorCode::invalid_argument, "CooMatrix",
                fmt::format("there is no range {}", index),
                "Use a range that this matrix's add_range() or append() returned");
  }
  return ranges_[index];
}

template <class T>
RangeId CooMatrix<T>::add_range(Values values) {
  ranges_.emplace_back().constant = values == Values::constant;
  return RangeId{range_count() - 1};
}

template <class T>
void CooMatrix<T>::add(Index row, Index column, T value) {
  if (ranges_.empty()) add_range();
  add(RangeId{range_count() - 1}, row, column, value);
}

template <class T>
void CooMatrix<T>::add(RangeId range, Index row, Index column, T value) {
  const detail::Shape shape = detail::shape_of(*this);
  if (!shape.holds(row, column)) detail::refuse_entry("CooMatrix::add", shape, row, column, 0);
  Range& to = at(range);
  // Grow all three first, so that a failed allocation cannot leave them unequal.
  if (to.values.size() == to.values.capacity()) {
    const std::size_t capacity = std::max<std::size_t>(16, 2 * to.values.size());
    to.rows.reserve(capacity);
    to.columns.reserve(capacity);
    to.values.reserve(capacity);
  }
  to.rows.push_back(row);
  to.columns.push_back(column);
  to.values.push_back(value);
}

template <class T>
RangeId CooMatrix<T>::append(const MatrixView<T>& matrix, Index row, Index column) {
  if (row < 0 || column < 0 || row > rows_ - matrix.rows() ||
      column > columns_ - matrix.columns()) {
    throw Error(ErrorCode::invalid_argument, "CooMatrix::append",
                fmt::format("{} x {} at ({}, {}) does not fit in {} x {}", matrix.rows(),
                            matrix.columns(), row, column, rows_, columns_),
                "Make this matrix larger, or move the corner");
  }
  const bool mirrored = matrix.part() != Part::whole;
  const bool stays_triangle = mirrored && part_ != Part::whole && row == column;

  // Build apart: `matrix` may be a view of this one, and an error must change nothing.
  CooMatrix added(rows_, columns_, part_);
  for (Index r = 0; r < matrix.range_count(); ++r) {
    const RangeView<T> range = matrix.range(r);
    const bool constant = detail::StampReader::read(matrix, r).is_constant();
    Range& copy = added.at(added.add_range(constant ? Values::constant : Values::changing));
    copy.scale = range.scale;
    if (matrix.owner_ != nullptr) {
      copy.scale = matrix.owner_->ranges_[matrix.first_ + r].scale;
      copy.enabled = matrix.owner_->ranges_[matrix.first_ + r].enabled;
    }
    detail::for_each_stored(detail::shape_of(matrix), range, [&](std::size_t k, Index i, Index j) {
      if (stays_triangle && matrix.part() != part_) std::swap(i, j);
      added.add(row + i, column + j, range.values[k]);
      if (mirrored && !stays_triangle && i != j) added.add(row + j, column + i, range.values[k]);
    });
  }
  const RangeId first{range_count()};
  ranges_.insert(ranges_.end(), std::make_move_iterator(added.ranges_.begin()),
                 std::make_move_iterator(added.ranges_.end()));
  return first;
}

template <class T>
void CooMatrix<T>::clear() {
  for (Index r = 0; r < range_count(); ++r) clear(RangeId{r});
}

template <class T>
void CooMatrix<T>::clear(RangeId range) {
  Range& cleared = at(range);
  cleared.rows.clear();
  cleared.columns.clear();
  cleared.values.clear();
  cleared.pattern_stamp.renew();
  cleared.value_stamp.renew();
}

template <class T>
std::span<T> CooMatrix<T>::values(RangeId range) {
  if (at(range).constant) {
    throw Error(ErrorCode::invalid_argument, "CooMatrix::values",
                "a solver would not see writes to a constant range",
                "Write it with set_values(), or read it through view()");
  }
  return at(range).values;
}

template <class T>
void CooMatrix<T>::set_values(RangeId range, std::span<const T> values) {
  Range& to = at(range);
  detail::check_size("CooMatrix::set_values", values.size(), to.values.size());
  if (values.data() != to.values.data()) std::ranges::copy(values, to.values.begin());
  to.value_stamp.renew();
}

template <class T>
void CooMatrix<T>::set_scale(RangeId range, T scale) {
  at(range).scale = scale;
}

template <class T>
void CooMatrix<T>::set_enabled(RangeId range, bool enabled) {
  at(range).enabled = enabled;
}

template <class T>
MatrixView<T> CooMatrix<T>::view(RangeId first, Index count) const {
  const auto index = static_cast<Index>(first);
  if (index < 0 || count < 0 || index > range_count() - count) {
    throw Error(ErrorCode::invalid_argument, "CooMatrix::view",
                fmt::format("there are not {} ranges from range {} on", count, index),
                fmt::format("Select among the {} that there are", range_count()));
  }
  return {*this, index, count};
}

template class CooMatrix<float>;
template class CooMatrix<double>;

}  // namespace turnbuckle
