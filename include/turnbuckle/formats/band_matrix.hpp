#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "turnbuckle/core/export.h"
#include "turnbuckle/formats/dense_matrix.hpp"

namespace turnbuckle {

/// How many diagonals lie below and above the main one: LAPACK's kl and ku.
struct Bandwidth {
  Index lower = 0;
  Index upper = 0;
};

/// The band that holds every triplet, whatever its value.
TURNBUCKLE_API Bandwidth bandwidth_of(const MatrixView<double>& matrix);
TURNBUCKLE_API Bandwidth bandwidth_of(const MatrixView<float>& matrix);

/// Stored as LAPACK's gbsv takes it: by columns of 2 kl + ku + 1 values, the first kl being room
/// for the fill of pivoting.
template <class T>
class TURNBUCKLE_API BandMatrix {
 public:
  /// All zeros.
  BandMatrix(Index rows, Index columns, Bandwidth bandwidth);
  explicit BandMatrix(const MatrixView<T>& matrix);

  Index rows() const { return rows_; }
  Index columns() const { return storage_.columns(); }
  Bandwidth bandwidth() const { return bandwidth_; }
  Index leading_dimension() const { return storage_.rows(); }
  std::span<T> values() { return storage_.values(); }
  std::span<const T> values() const { return storage_.values(); }

  /// The entry must lie within the band; that is not checked.
  T& operator()(Index row, Index column) { return storage_(diagonal() + row - column, column); }
  T operator()(Index row, Index column) const {
    return storage_(diagonal() + row - column, column);
  }

  void multiply(std::span<const T> x, std::span<T> y, Transpose transpose = Transpose::no) const;
  /// The entries that are not zero.
  CooMatrix<T> to_coo() const;

 private:
  Index diagonal() const { return bandwidth_.lower + bandwidth_.upper; }

  Index rows_;
  Bandwidth bandwidth_;
  DenseMatrix<T> storage_;
};

}  // namespace turnbuckle
