#include "tests/solvers/random_systems.hpp"

#include <fmt/core.h>

namespace turnbuckle::test {

RandomSystem::RandomSystem(Random& random, MatrixKind kind, double decades, bool is_large)
    : random_(random), kind_(kind), decades_(decades) {
  shape_ = is_large ? Shape::panels : static_cast<Shape>(below(5));
  draw_pattern();
  number_ = random_order(random_, size_);
  if (below(2) == 0) std::ranges::sort(number_);
  draw_values();
  draw_scales();
}

void RandomSystem::draw_pattern() {
  const bool is_general = kind_ == MatrixKind::general;
  const Index panel = is_general ? 200 : 70;
  const Index block = shape_ == Shape::panels ? panel + below(12) : 1 + below(4);
  const Index blocks = shape_ == Shape::panels ? 4 : 1 + below(60 / block);
  size_ = block * blocks;
  mask_.resize(static_cast<std::size_t>(size_) * size_);
  const bool is_mirrored = !is_general || shape_ == Shape::panels || below(2) == 0;
  const auto join = [&](Index a, Index b) {
    for (Index i = a * block; i < (a + 1) * block; ++i) {
      for (Index j = b * block; j < (b + 1) * block; ++j) {
        mask_[i * size_ + j] = true;
        if (is_mirrored) mask_[j * size_ + i] = true;
      }
    }
  };
  const Index lower = 1 + below(4), upper = below(4);
  const Index multipliers = kind_ == MatrixKind::positive_definite ? 0 : blocks / 3;
  const Index free = shape_ == Shape::saddle ? blocks - multipliers : blocks;
  const std::vector<Index> partner = random_order(random_, blocks);
  const bool lacks_diagonal = is_general && shape_ == Shape::scattered && below(2) == 0;
  for (Index a = 0; a < free; ++a) join(a, lacks_diagonal ? partner[a] : a);
  for (Index a = 0; a < blocks; ++a) {
    if (shape_ == Shape::arrow || shape_ == Shape::growing) {
      join(a, blocks - 1);
      join(blocks - 1, a);
    }
    if (shape_ == Shape::banded || shape_ == Shape::growing) {
      const Index last = shape_ == Shape::banded ? std::min(a + upper, blocks - 1) : a;
      const Index first = shape_ == Shape::growing && lower == 1 ? 0 : std::max(a - lower, 0);
      for (Index b = first; b <= last; ++b) join(a, b);
    } else if (shape_ == Shape::panels) {
      for (Index b = 0; b < a && a > 1; ++b) join(a, b);
    } else if (a >= free) {
      for (const Index b : {a - free, below(free)}) {
        join(a, b);
        join(b, a);
      }
    } else if (shape_ != Shape::arrow) {
      for (Index extra = below(4); extra > 0; --extra) join(a, below(free));
    }
  }
}

void RandomSystem::draw_values() {
  flavour_ = static_cast<Flavour>(below(6));
  values_ = DenseMatrix<double>(size_, size_);
  const double weakness = std::pow(10, -uniform(random_, 0.5, decades_ > 100 ? 17 : 8));
  const double spread = uniform(random_, 1, 6);
  const bool grows = shape_ == Shape::growing && below(2) == 0;
  const double multiplier = below(2) == 0 ? 1 : std::pow(10, uniform(random_, -0.3, 2));
  for (Index i = 0; i < size_; ++i) {
    for (Index j = 0; j < size_; ++j) {
      if (!has_entry(i, j)) continue;
      double& value = values_(i, j) = uniform(random_);
      if (flavour_ == Flavour::spread) value *= std::pow(10, spread * uniform(random_));
      if (flavour_ == Flavour::weak_diagonal && i == j) value *= weakness;
      if (flavour_ == Flavour::whole_numbers) value = std::round(3 * value);
      // Wilkinson's matrix, whose last column doubles at each pivot.
      if (grows && j == size_ - 1) value = uniform(random_, 0.5, 1);
      if (grows && j < size_ - 1) value = i == j ? 1 : i > j ? -multiplier : 0;
    }
  }
}

void RandomSystem::draw_scales() {
  const auto scales = [&] {
    const double decades = below(3) == 0 ? 0 : uniform(random_, 0, std::min(decades_ / 4, 16.0));
    const bool has_penalties = below(3) == 0;
    Reals drawn(size_);
    for (double& scale : drawn)
      scale =
          std::pow(10, decades * (has_penalties ? (below(6) == 5 ? 1.0 : 0.0) : uniform(random_)));
    return drawn;
  };
  row_scales_ = scales();
  column_scales_ = kind_ == MatrixKind::general ? scales() : row_scales_;
  const double room = decades_ - 2 * std::min(decades_ / 4, 16.0) - 6;
  magnitude_ = below(4) == 0 ? std::pow(10, room * uniform(random_)) : 1;
}

/// For the flavours, and the kind, that tie the diagonal to the rest.
void RandomSystem::set_diagonal(DenseMatrix<double>& values) {
  const bool is_definite = kind_ == MatrixKind::positive_definite;
  const bool is_near = flavour_ == Flavour::nearly_singular;
  if (!is_definite && !is_near && flavour_ != Flavour::dominant) return;
  const double margin = is_near ? std::pow(10, -uniform(random_, 3, 18)) : uniform(random_, 0, 1);
  for (Index i = 0; i < size_; ++i) {
    double sum = 0;
    for (Index j = 0; j < size_; ++j) {
      if (j == i) continue;
      // Rows that add up to nothing have a null vector of ones.
      if (is_near && is_definite) values(i, j) = -std::abs(values(i, j));
      sum += is_near ? -values(i, j) : std::abs(values(i, j));
    }
    values(i, i) = sum == 0 ? 1 : sum * (1 + margin * uniform(random_, 0, 1));
  }
}

CooMatrix<double> RandomSystem::next_matrix() {
  const Index change = below(8);
  if (change == 0) draw_values();
  if (change == 1) draw_scales();
  const double drift = change < 4 ? 0 : std::pow(10, uniform(random_, -3, 0.3));
  const bool is_general = kind_ == MatrixKind::general;
  for (Index i = 0; i < size_; ++i) {
    for (Index j = 0; j < size_; ++j) {
      if (has_entry(i, j) && drift > 0) values_(i, j) *= std::pow(10, drift * uniform(random_));
      if (!is_general && j < i) values_(j, i) = values_(i, j);
    }
  }
  DenseMatrix<double> values = values_;
  set_diagonal(values);
  // One pivot of the stored order may all but vanish.
  if (const Index k = below(size_); change == 2) values(k, k) *= std::pow(10, -below(20));

  CooMatrix<double> matrix(size_, size_, is_general ? Part::whole : Part::lower);
  for (Index i = 0; i < size_; ++i) {
    for (Index j = 0; j < size_; ++j) {
      if (!has_entry(i, j) || (!is_general && number_[i] < number_[j])) continue;
      matrix.add(number_[i], number_[j],
                 values(i, j) * row_scales_[i] * column_scales_[j] * magnitude_);
    }
  }
  return matrix;
}

Reals RandomSystem::next_right_side(const CooMatrix<double>& matrix, Transpose transpose) {
  Reals b = random_vector(random_, size_);
  if (below(2) == 0) {
    const double scale = below(2) == 0 ? magnitude_ : std::sqrt(magnitude_);
    for (double& value : b) value *= scale;
    return b;
  }
  // A modest solution leaves a nearly singular matrix's error nowhere to hide.
  const Reals x = b;
  CsrMatrix<double>(matrix).multiply(x, b, transpose);
  return b;
}

std::string RandomSystem::description() const {
  return fmt::format("size {}, kind {}, shape {}, flavour {}, magnitude {:.0e}", size_,
                     static_cast<int>(kind_), static_cast<int>(shape_), static_cast<int>(flavour_),
                     magnitude_);
}

}  // namespace turnbuckle::test
