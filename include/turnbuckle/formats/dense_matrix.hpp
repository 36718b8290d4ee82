#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "turnbuckle/core/export.h"
#include "turnbuckle/formats/coo_matrix.hpp"

namespace turnbuckle {

/// The most values that a dense or band matrix may store.
inline constexpr std::size_t max_stored_values = std::size_t{1} << 30;

/// Stored by columns, as LAPACK and Solver::solve take it.
template <class T>
class TURNBUCKLE_API DenseMatrix {
 public:
  /// All zeros.
  DenseMatrix(Index rows, Index columns);
  explicit DenseMatrix(const MatrixView<T>& matrix);

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }
  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }

  /// The indices are not checked.
  T& operator()(Index row, Index column) { return values_[offset(row, column)]; }
  T operator()(Index row, Index column) const { return values_[offset(row, column)]; }

  void multiply(std::span<const T> x, std::span<T> y, Transpose transpose = Transpose::no) const;
  /// The entries that are not zero.
  CooMatrix<T> to_coo() const;

 private:
  std::size_t offset(Index row, Index column) const {
    return static_cast<std::size_t>(column) * rows_ + row;
  }

  Index rows_;
  Index columns_;
  std::vector<T> values_;
};

}  // namespace turnbuckle
