#pragma once

#include <memory>
#include <span>
#include <vector>

#include "turnbuckle/core/export.h"
#include "turnbuckle/formats/matrix_view.hpp"

namespace turnbuckle {

namespace detail {
class Pattern;
}

/// Compressed rows: whole, 0-based, sorted and without repeats. Entries that cancel are kept.
/// One that was moved from may only be assigned to.
template <class T>
class TURNBUCKLE_API CsrMatrix {
 public:
  explicit CsrMatrix(const MatrixView<T>& matrix);

  /// Takes new values, without sorting or allocating if the pattern is the one last seen.
  /// Returns whether the pattern had changed.
  bool assemble(const MatrixView<T>& matrix);

  Index rows() const;
  Index columns() const;
  std::span<const Index> row_starts() const;
  std::span<const Index> column_indices() const;
  std::span<const T> values() const { return values_; }
  std::span<T> values() { return values_; }

  /// y = A x or A^T x. A x is shared between up to `threads` threads (0: one for each core) when
  /// the matrix is large enough, and has the same bits on any number.
  void multiply(std::span<const T> x, std::span<T> y, Transpose transpose = Transpose::no,
                int threads = 1) const;

  MatrixView<T> view() const;
  operator MatrixView<T>() const { return view(); }

 private:
  std::shared_ptr<const detail::Pattern> pattern_;
  std::vector<T> values_;
};

}  // namespace turnbuckle
