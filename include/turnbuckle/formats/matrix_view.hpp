#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>

#include "turnbuckle/core/export.h"
#include "turnbuckle/core/index.hpp"

namespace turnbuckle {

/// The most rows or columns, and the most triplets, that a matrix may have.
inline constexpr Index max_dimension = 100'000'000;
inline constexpr Index max_triplets = 1'000'000'000;

enum class Layout { coo, csr, csc };

/// `lower` and `upper` stand for a symmetric matrix of which one triangle is stored.
enum class Part { whole, lower, upper };

enum class Transpose { no, yes };

/// A borrowed array of signed 32- or 64-bit indices.
class IndexSpan {
 public:
  IndexSpan() = default;
  template <std::ranges::contiguous_range Array, class I = std::ranges::range_value_t<Array>>
    requires std::ranges::borrowed_range<Array> && std::signed_integral<I> &&
                 (sizeof(I) == 4 || sizeof(I) == 8)
  IndexSpan(Array&& array)  // NOLINT(bugprone-forwarding-reference-overload): constrained
      : bytes_(std::as_bytes(std::span(array))), wide_(sizeof(I) == 8) {}

  std::size_t size() const { return bytes_.size() / (wide_ ? 8 : 4); }
  bool is_wide() const { return wide_; }
  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::span<const std::byte> bytes_;
  bool wide_ = false;
};

/// One list of entries in the caller's arrays. In `csr`, `rows` holds where each row starts and
/// where the last one ends; in `csc`, `columns` does. Entries may be unsorted and repeated.
template <class T>
struct RangeView {
  Layout layout = Layout::coo;
  IndexSpan rows{};
  IndexSpan columns{};
  std::span<const T> values{};
  int base = 0;  ///< 0, or 1 for Fortran's numbering.
  T scale = 1;   ///< At 0 the values are not read, and the entries stay in the pattern.
};

template <class T>
class TURNBUCKLE_API CooMatrix;

namespace detail {
struct StampReader;
}

/// A sparse matrix as the scaled sum of its ranges; repeated entries add up. It borrows everything,
/// and nothing that takes a view keeps it after the call. T is float or double.
template <class T>
class TURNBUCKLE_API MatrixView {
 public:
  MatrixView(Index rows, Index columns, const RangeView<T>& range, Part part = Part::whole);
  MatrixView(Index rows, Index columns, std::span<const RangeView<T>> ranges,
             Part part = Part::whole);

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }
  Part part() const { return part_; }
  Index range_count() const { return count_; }
  RangeView<T> range(Index index) const;
  std::size_t triplet_count() const;

  /// y = A x or A^T x, straight from the triplets. x and y must not overlap.
  void multiply(std::span<const T> x, std::span<T> y, Transpose transpose = Transpose::no) const;

 private:
  friend class CooMatrix<T>;
  friend struct detail::StampReader;
  MatrixView(const CooMatrix<T>& owner, Index first, Index count);

  Index rows_;
  Index columns_;
  Part part_;
  Index count_;
  Index first_ = 0;
  RangeView<T> single_;
  const RangeView<T>* list_ = nullptr;
  const CooMatrix<T>* owner_ = nullptr;
};

}  // namespace turnbuckle
