#pragma once

#include "bindings/python/src/buffer.hpp"
#include "turnbuckle/formats/matrix_view.hpp"
#include "turnbuckle/solvers/results.hpp"

namespace turnbuckle::python {

/// What is fixed for the life of a solver.
struct SolverSettings {
  /// `given` holds the keys of SolverOptions in _solver_types.py.
  SolverSettings(Index rows, const nb::dict& given);

  Index size;
  Part part = Part::whole;
  SolverOptions options;
};

/// Borrows the arrays of a Matrix of _matrices.py.
class BorrowedMatrix {
 public:
  explicit BorrowedMatrix(const nb::tuple& matrix);

  template <class T>
  bool holds() const {
    return values_.holds<T>();
  }

  template <class T>
  MatrixView<T> view(const SolverSettings& settings) const {
    return {settings.size, settings.size,
            RangeView<T>{layout_, indices(rows_), indices(columns_), values_.span<const T>()},
            settings.part};
  }

 private:
  static IndexSpan indices(const Buffer& buffer);

  Layout layout_;
  Buffer rows_;
  Buffer columns_;
  Buffer values_;
};

nb::dict to_dict(const Analysis& analysis);

}  // namespace turnbuckle::python
