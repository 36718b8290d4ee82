#include <fmt/core.h>

#include <utility>

#include "bindings/c/solvers/convert.hpp"
#include "formats/checks.hpp"
#include "turnbuckle/formats/matrix_market.hpp"

using namespace turnbuckle;
using namespace turnbuckle::c;

namespace {

int to_base(std::int32_t base) { return static_cast<int>(in_range("base", base, 0, 1)); }

RangeId to_range(const CooMatrix<double>& matrix, std::int32_t range) {
  return RangeId{static_cast<Index>(in_range("range", range, 0, matrix.range_count() - 1))};
}

tb_assembly* new_assembly(CooMatrix<double> matrix, int base) {
  if (matrix.range_count() == 0) matrix.add_range();
  return new tb_assembly{{}, std::move(matrix), base};
}

template <class Change>
tb_status change_range(const char* function, tb_assembly* assembly, std::int32_t range,
                       const Change& change) {
  return guard(function, [&] {
    CooMatrix<double>& matrix = checked(assembly).matrix;
    change(matrix, to_range(matrix, range));
  });
}

}  // namespace

tb_status tb_assembly_create(int64_t n, tb_matrix_part part, int32_t base, tb_assembly** assembly) {
  return guard(__func__, [&] {
    tb_assembly*& made = cleared("assembly", assembly);
    const auto rows = static_cast<Index>(in_range("n", n, 0, max_dimension));
    made = new_assembly({rows, rows, to_enum("part", part, Part::upper)}, to_base(base));
  });
}

tb_status tb_assembly_read(const char* path, int32_t base, tb_assembly** assembly) {
  return guard(__func__, [&] {
    tb_assembly*& made = cleared("assembly", assembly);
    CooMatrix<double> matrix = read_matrix_market(not_null("path", path));
    if (matrix.rows() != matrix.columns()) {
      throw Error(ErrorCode::unsupported, path,
                  fmt::format("the matrix is {} x {}", matrix.rows(), matrix.columns()),
                  "Give a square one");
    }
    made = new_assembly(std::move(matrix), to_base(base));
  });
}

tb_status tb_assembly_destroy(tb_assembly* assembly) { return destroy(__func__, assembly); }

tb_status tb_assembly_add_range(tb_assembly* assembly, int32_t constant, int32_t* range) {
  return guard(__func__, [&] {
    CooMatrix<double>& matrix = checked(assembly).matrix;
    not_null("range", range);
    *range = static_cast<Index>(matrix.add_range(constant ? Values::constant : Values::changing));
  });
}

tb_status tb_assembly_add(tb_assembly* assembly, int32_t range, int64_t row, int64_t column,
                          double value) {
  return change_range(__func__, assembly, range, [&](CooMatrix<double>& matrix, RangeId id) {
    const int base = assembly->base;
    const detail::Shape shape{matrix.rows(), matrix.columns(), matrix.part()};
    if (row < base || column < base || !shape.holds(row - base, column - base)) {
      detail::refuse_entry("CooMatrix::add", shape, row, column, base);
    }
    matrix.add(id, static_cast<Index>(row - base), static_cast<Index>(column - base), value);
  });
}

tb_status tb_assembly_clear(tb_assembly* assembly, int32_t range) {
  return change_range(__func__, assembly, range,
                      [](CooMatrix<double>& matrix, RangeId id) { matrix.clear(id); });
}

tb_status tb_assembly_set_values(tb_assembly* assembly, int32_t range, int64_t count,
                                 const double* values) {
  return change_range(__func__, assembly, range, [&](CooMatrix<double>& matrix, RangeId id) {
    matrix.set_values(id, to_span("values", values, count));
  });
}

tb_status tb_assembly_set_scale(tb_assembly* assembly, int32_t range, double scale) {
  return change_range(__func__, assembly, range,
                      [&](CooMatrix<double>& matrix, RangeId id) { matrix.set_scale(id, scale); });
}

tb_status tb_assembly_set_enabled(tb_assembly* assembly, int32_t range, int32_t enabled) {
  return change_range(__func__, assembly, range, [&](CooMatrix<double>& matrix, RangeId id) {
    matrix.set_enabled(id, enabled != 0);
  });
}

tb_status tb_assembly_get_range(const tb_assembly* assembly, int32_t range, tb_matrix* triplets) {
  return guard(__func__, [&] {
    const CooMatrix<double>& matrix = checked(assembly).matrix;
    const RangeView<double> view = matrix.view(to_range(matrix, range)).range(0);
    tb_matrix result{};
    result.n = matrix.rows();
    result.count = std::ssize(view.values);
    result.part = static_cast<tb_matrix_part>(matrix.part());
    result.rows = reinterpret_cast<const Index*>(view.rows.bytes().data());
    result.columns = reinterpret_cast<const Index*>(view.columns.bytes().data());
    result.values = view.values.data();
    write_struct("triplets", triplets, result);
  });
}
