#pragma once

#include "tests/solvers/support.hpp"

namespace turnbuckle::test {

/// One seeded pattern, and a course of hard values for it. A symmetric kind is a lower triangle.
class RandomSystem {
 public:
  /// Magnitudes stay within about `decades` of 1.
  /// One that `is_large` has enough fill for the sparse back end to take supernodes.
  RandomSystem(Random& random, MatrixKind kind, double decades, bool is_large);

  /// The values drift or jump from each call to the next.
  CooMatrix<double> next_matrix();
  Reals next_right_side(const CooMatrix<double>& matrix, Transpose transpose);
  bool may_grow() const { return shape_ == Shape::growing; }
  std::string description() const;

 private:
  enum class Shape { scattered, arrow, banded, saddle, growing, panels };
  enum class Flavour { plain, dominant, spread, weak_diagonal, nearly_singular, whole_numbers };

  Index below(Index limit) { return static_cast<Index>(random_() % limit); }
  bool has_entry(Index row, Index column) const { return mask_[row * size_ + column]; }
  void draw_pattern();
  void draw_values();
  void draw_scales();
  void set_diagonal(DenseMatrix<double>& values);

  Random& random_;
  MatrixKind kind_;
  double decades_;
  Shape shape_{};
  Flavour flavour_{};
  Index size_ = 0;
  std::vector<bool> mask_;
  std::vector<Index> number_;  // Of each unknown.
  DenseMatrix<double> values_{0, 0};
  Reals row_scales_, column_scales_;
  double magnitude_ = 1;
};

}  // namespace turnbuckle::test
