#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "turnbuckle/core/export.h"
#include "turnbuckle/formats/matrix_view.hpp"

namespace turnbuckle {

/// Names a range of one CooMatrix. Ranges are numbered from 0 in the order that they were added.
enum class RangeId : Index {};

/// A solver sums a `constant` range once, and again only after it is changed or rescaled.
enum class Values { changing, constant };

namespace detail {

/// A number that no other object or earlier state has had. A copy gets a new one.
class TURNBUCKLE_API Stamp {
 public:
  Stamp() noexcept { renew(); }
  Stamp(const Stamp& /*other*/) noexcept { renew(); }
  Stamp& operator=(const Stamp& /*other*/) noexcept { return renew(); }
  Stamp& renew() noexcept;
  std::uint64_t number() const { return number_; }

 private:
  std::uint64_t number_ = 0;
};

}  // namespace detail

/// Triplets (row, column, value) in any order, with repeats, in ranges that can be updated, scaled
/// or switched off alone. Changing values is cheap for a solver; changing indices is noticed.
template <class T>
class TURNBUCKLE_API CooMatrix {
 public:
  CooMatrix(Index rows, Index columns, Part part = Part::whole);
  /// Copies the ranges of a matrix in any layout.
  explicit CooMatrix(const MatrixView<T>& matrix);

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }
  Part part() const { return part_; }
  Index range_count() const { return static_cast<Index>(ranges_.size()); }

  RangeId add_range(Values values = Values::changing);
  /// Adds to the last range, which is made if there is none.
  void add(Index row, Index column, T value);
  void add(RangeId range, Index row, Index column, T value);

  /// Adds a copy of each range of `matrix`, with its corner at the given row and column, and
  /// returns the first new range. A triangle is mirrored where this matrix needs it.
  RangeId append(const MatrixView<T>& matrix, Index row = 0, Index column = 0);

  /// Removes triplets, and keeps the ranges and their memory.
  void clear();
  void clear(RangeId range);

  /// The values in the order that they were added, to write in place. The span lasts until the
  /// range is added to. A constant range is written with set_values() only.
  std::span<T> values(RangeId range = {});
  void set_values(RangeId range, std::span<const T> values);
  void set_scale(RangeId range, T scale);
  /// A range that is off stays in the pattern, so switching costs no analysis.
  void set_enabled(RangeId range, bool enabled);

  /// All the ranges there are now, or `count` of them from `first` on.
  MatrixView<T> view() const { return {*this, 0, range_count()}; }
  MatrixView<T> view(RangeId first, Index count = 1) const;
  operator MatrixView<T>() const { return view(); }

 private:
  friend class MatrixView<T>;
  friend struct detail::StampReader;

  // Triplets are only appended between renewals, so a stamp and a size identify the contents.
  struct Range {
    std::vector<Index> rows;
    std::vector<Index> columns;
    std::vector<T> values;
    T scale = 1;
    bool enabled = true;
    bool constant = false;
    detail::Stamp pattern_stamp;
    detail::Stamp value_stamp;
  };
  Range& at(RangeId range);

  Index rows_;
  Index columns_;
  Part part_;
  std::vector<Range> ranges_;
};

}  // namespace turnbuckle
