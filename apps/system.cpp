#include "apps/system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/triplets.hpp"
#include "turnbuckle/formats/csr_matrix.hpp"
#include "turnbuckle/formats/matrix_market.hpp"

namespace turnbuckle::app {
namespace {

/// The matrix as its lower triangle if its values are exactly symmetric, or else as it is.
template <class T>
CooMatrix<T> use_symmetry(CooMatrix<T> matrix) {
  if (matrix.part() != Part::whole) return matrix;
  CooMatrix<T> lower(matrix.rows(), matrix.rows(), Part::lower);
  lower.add_range();
  detail::for_each_stored(matrix.view(), [&](Index row, Index column, T value) {
    if (row >= column) lower.add(row, column, value);
  });
  const CsrMatrix<T> whole(matrix);
  const CsrMatrix<T> mirrored(lower);
  // Repeated triplets may have been added in another order in each triangle.
  const auto near = [](T a, T b) {
    return std::abs(a - b) <= 2 * std::numeric_limits<T>::epsilon() * std::abs(a);
  };
  const bool symmetric = std::ranges::equal(whole.row_starts(), mirrored.row_starts()) &&
                         std::ranges::equal(whole.column_indices(), mirrored.column_indices()) &&
                         std::ranges::equal(whole.values(), mirrored.values(), near);
  return symmetric ? std::move(lower) : std::move(matrix);
}

/// A size line may claim far more rows than the file fills. This is found without planning for
/// them.
template <class T>
void check_no_column_is_empty(const MatrixView<T>& matrix) {
  std::vector<bool> used(std::min<std::size_t>(matrix.rows(), 2 * matrix.triplet_count() + 1));
  detail::for_each_triplet(matrix, [&](Index /*row*/, std::size_t column, T /*value*/) {
    if (column < used.size()) used[column] = true;
  });
  const auto empty = std::ranges::find(used, false);
  if (empty == used.end()) return;
  throw Unsolvable{
      FactorResult{Status::singular, -1, static_cast<Index>(empty - used.begin())}.message(1)};
}

/// `largest` is of a row of A or a column of b. Smaller values beside it may round to zero.
template <class T>
void check_range(double largest, const std::string& file, const char* line, Index number) {
  const bool is_huge = !(largest <= std::numeric_limits<T>::max());
  if (!is_huge && (largest == 0 || largest >= 1024 * std::numeric_limits<T>::min())) return;
  constexpr bool is_float = std::is_same_v<T, float>;
  throw Error(ErrorCode::invalid_file, fmt::format("{}: {} {}", file, line, number + 1),
              fmt::format("its largest value, {:.3g}, is too {} for a {}", largest,
                          is_huge ? "large" : "small", is_float ? "float" : "double"),
              is_float ? "Use double precision" : "Scale it to values nearer 1");
}

double largest_of(std::span<const double> values) {
  double largest = 0;
  for (const double value : values)
    largest = std::max(largest, std::isnan(value) ? HUGE_VAL : std::abs(value));
  return largest;
}

template <class T>
CooMatrix<T> in_precision(CooMatrix<double>&& matrix, const std::string& file) {
  const CsrMatrix<double> rows(matrix);
  for (Index row = 0; row < rows.rows(); ++row) {
    const auto starts = rows.row_starts().subspan(row);
    check_range<T>(largest_of(rows.values().subspan(starts[0], starts[1] - starts[0])), file, "row",
                   row);
  }
  if constexpr (std::is_same_v<T, double>) {
    return std::move(matrix);
  } else {
    CooMatrix<T> narrow(matrix.rows(), matrix.rows(), matrix.part());
    detail::for_each_stored(matrix.view(), [&](Index row, Index column, double value) {
      narrow.add(row, column, static_cast<T>(value));
    });
    return narrow;
  }
}

DenseMatrix<double> right_hand_sides(const CooMatrix<double>& matrix, const std::string& file) {
  if (file.empty()) {
    DenseMatrix<double> b(matrix.rows(), 1);
    CsrMatrix<double>(matrix).multiply(std::vector<double>(matrix.rows(), 1), b.values());
    return b;
  }
  const CooMatrix<double> given = read_matrix_market(file);
  if (given.rows() != matrix.rows() || given.columns() == 0) {
    throw Error(ErrorCode::invalid_file, file,
                fmt::format("it is {} x {}", given.rows(), given.columns()),
                fmt::format("Give {} rows, and a column for each right-hand side", matrix.rows()));
  }
  // A size line may claim far more columns than the file fills.
  if (const std::size_t filled = given.view().triplet_count();
      static_cast<std::size_t>(given.columns()) > filled + 1000) {
    throw Error(ErrorCode::invalid_file, file,
                fmt::format("it has {} columns, but only {} entries", given.columns(), filled),
                "Correct the size line, or leave out the columns that are zero");
  }
  return DenseMatrix<double>(given);
}

}  // namespace

template <class T>
System<T> read_system(const Arguments& arguments) {
  CooMatrix<double> matrix = read_matrix_market(arguments.file);
  if (matrix.rows() != matrix.columns()) {
    throw Error(ErrorCode::invalid_file, arguments.file,
                fmt::format("the matrix is rectangular, {} x {}", matrix.rows(), matrix.columns()),
                "Give a square one; there is no least-squares solver");
  }
  const std::size_t triplets = matrix.view().triplet_count();
  check_no_column_is_empty(matrix.view());
  const DenseMatrix<double> b = right_hand_sides(matrix, arguments.rhs);
  System<T> system{use_symmetry(in_precision<T>(std::move(matrix), arguments.file)),
                   DenseMatrix<T>(b.rows(), b.columns()), triplets};
  const auto rows = static_cast<std::size_t>(b.rows());
  for (Index column = 0; column < b.columns(); ++column) {
    check_range<T>(largest_of(b.values().subspan(column * rows, rows)),
                   arguments.rhs.empty() ? arguments.file + " times ones" : arguments.rhs, "column",
                   column);
  }
  std::ranges::transform(b.values(), system.b.values().begin(),
                         [](double v) { return static_cast<T>(v); });
  return system;
}

template <class T>
Solver<T> factor(const CooMatrix<T>& matrix, SolverOptions options) {
  options.kind = matrix.part() == Part::whole ? MatrixKind::general : MatrixKind::positive_definite;
  Solver<T> solver(options);
  FactorResult result = solver.factor(matrix);
  if (result.status == Status::not_positive_definite) {
    options.kind = MatrixKind::symmetric;
    solver = Solver<T>(options);
    result = solver.factor(matrix);
  }
  // A factor that grew may still be refined from, but its condition estimate proves nothing.
  if (result ||
      (result.status == Status::unstable &&
       solver.estimate_condition(matrix).reciprocal >= std::numeric_limits<T>::epsilon())) {
    return solver;
  }
  throw Unsolvable{result.message(1)};
}

template Solver<float> factor(const CooMatrix<float>&, SolverOptions);
template Solver<double> factor(const CooMatrix<double>&, SolverOptions);
template System<float> read_system(const Arguments&);
template System<double> read_system(const Arguments&);

}  // namespace turnbuckle::app
