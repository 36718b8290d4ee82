#include "bindings/c/solvers/convert.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <initializer_list>
#include <utility>

namespace turnbuckle::c {
namespace {

template <class Enum>
constexpr bool numbered(std::initializer_list<std::pair<Enum, int>> pairs) {
  return std::ranges::all_of(pairs, [](auto pair) { return Enum{pair.second} == pair.first; });
}
static_assert(
    numbered<Layout>({{Layout::coo, TB_COO}, {Layout::csr, TB_CSR}, {Layout::csc, TB_CSC}}));
static_assert(
    numbered<Part>({{Part::whole, TB_WHOLE}, {Part::lower, TB_LOWER}, {Part::upper, TB_UPPER}}));
static_assert(numbered<Backend>({{Backend::automatic, TB_BACKEND_AUTOMATIC},
                                 {Backend::dense, TB_BACKEND_DENSE},
                                 {Backend::banded, TB_BACKEND_BANDED},
                                 {Backend::sparse, TB_BACKEND_SPARSE},
                                 {Backend::iterative, TB_BACKEND_ITERATIVE}}));
static_assert(numbered<MatrixKind>({{MatrixKind::general, TB_GENERAL},
                                    {MatrixKind::positive_definite, TB_POSITIVE_DEFINITE},
                                    {MatrixKind::symmetric, TB_SYMMETRIC}}));
static_assert(numbered<Precision>({{Precision::full, TB_PRECISION_FULL},
                                   {Precision::mixed, TB_PRECISION_MIXED}}));
static_assert(numbered<Device>({{Device::cpu, TB_CPU}, {Device::cuda, TB_CUDA}}));
static_assert(numbered<Transpose>({{Transpose::no, TB_NO_TRANSPOSE},
                                   {Transpose::yes, TB_TRANSPOSE}}));

constexpr SolverOptions defaults;
constexpr tb_solver_options default_options{
    .size = sizeof(tb_solver_options),
    .backend = static_cast<tb_backend>(defaults.backend),
    .kind = static_cast<tb_matrix_kind>(defaults.kind),
    .precision = static_cast<tb_precision>(defaults.precision),
    .device = static_cast<tb_device>(defaults.device),
    .threads = defaults.threads,
    .fresh_pivoting = defaults.fresh_pivoting,
    .pivot_tolerance = defaults.pivot_tolerance,
    .memory_limit = defaults.memory_limit,
    .iterative_tolerance = defaults.iterative.tolerance,
    .iterative_fill = defaults.iterative.fill,
    .iterative_max_iterations = defaults.iterative.max_iterations};

IndexSpan to_indices(const char* name, const std::int32_t* narrow, const std::int64_t* wide,
                     std::int64_t count) {
  if (wide == nullptr) return to_span(name, narrow, count);
  if (narrow != nullptr) refuse(name, "it is given in 32 and in 64 bits", "Leave one of them NULL");
  return to_span(name, wide, count);
}

/// {0} is the row and {1} the column.
const char* wording_of(const FactorResult& result) {
  switch (result.status) {
    case Status::singular:
      return result.column < 0 ? "the matrix is singular. Look for equations that repeat others."
                               : "the matrix is singular at column {1}. Look for an unknown that "
                                 "nothing determines, or for equations that repeat others.";
    case Status::not_positive_definite:
      return result.column < 0
                 ? "the matrix is not positive definite. Use TB_SYMMETRIC."
                 : "the matrix is not positive definite at column {1}. Use TB_SYMMETRIC.";
    case Status::not_symmetric:
      return "entry ({0}, {1}) differs from its mirror image. Use TB_GENERAL.";
    case Status::not_finite:
      return result.row < 0 ? "a value or a result is not finite. Check b and the matrix's scale."
                            : "entry ({0}, {1}) is not finite. Check what is added to it.";
    case Status::needs_pivoting:
      return "the pivot order is unsafe for these values. Repivot when there is time.";
    case Status::unstable:
      return "the factor grew too much to be trusted. Refine, or try another back end.";
    case Status::no_convergence:
      return "the iteration did not converge. Factor these values with a direct back end.";
    default:
      return tb_status_name(to_c(result.status));
  }
}

}  // namespace

Matrix to_matrix(const char* name, const tb_matrix* given) {
  const tb_matrix a = read_struct(name, not_null(name, given), {});
  if (a.assembly != nullptr) {
    if (a.n != 0 || a.count != 0) refuse(name, "it has an assembly and arrays", "Give only one");
    const tb_assembly& assembly = checked(a.assembly);
    return {assembly.matrix, assembly.base};
  }
  const auto n = static_cast<Index>(in_range("matrix.n", a.n, 0, max_dimension));
  const std::int64_t count = in_range("matrix.count", a.count, 0, max_triplets);
  const Layout layout = to_enum("matrix.layout", a.layout, Layout::csc);
  const auto base = static_cast<int>(in_range("matrix.base", a.base, 0, 1));
  const RangeView<double> range{
      layout, to_indices("matrix.rows", a.rows, a.rows64, layout == Layout::csr ? n + 1 : count),
      to_indices("matrix.columns", a.columns, a.columns64, layout == Layout::csc ? n + 1 : count),
      to_span("matrix.values", a.values, count), base};
  return {{n, n, range, to_enum("matrix.part", a.part, Part::upper)}, base};
}

SolverOptions to_options(const tb_solver_options* given) {
  const tb_solver_options c = read_struct("options", given, default_options);
  return {.backend = to_enum("options.backend", c.backend, Backend::iterative),
          .kind = to_enum("options.kind", c.kind, MatrixKind::symmetric),
          .pivot_tolerance = c.pivot_tolerance,
          .fresh_pivoting = c.fresh_pivoting != 0,
          .threads = c.threads,
          .memory_limit = static_cast<std::size_t>(
              in_range("options.memory_limit", c.memory_limit, 0, PTRDIFF_MAX)),
          .precision = to_enum("options.precision", c.precision, Precision::mixed),
          .device = to_enum("options.device", c.device, Device::cuda),
          .iterative = {c.iterative_tolerance,
                        static_cast<int>(in_range("options.iterative_max_iterations",
                                                  c.iterative_max_iterations, 1, INT_MAX)),
                        c.iterative_fill}};
}

tb_analysis to_c(const Analysis& analysis) {
  return {.size = sizeof(tb_analysis),
          .backend = static_cast<tb_backend>(analysis.backend),
          .supernodes = analysis.supernodes,
          .n = analysis.rows,
          .triplets = static_cast<std::int64_t>(analysis.triplets),
          .entries = static_cast<std::int64_t>(analysis.entries),
          .factor_values = static_cast<std::int64_t>(analysis.factor_values),
          .bytes = static_cast<std::int64_t>(analysis.bytes)};
}

std::int64_t length_of(Index rows, std::int64_t n, std::int64_t count, std::int64_t systems) {
  if (n != rows) {
    refuse("n", fmt::format("the vectors have {} values", n), fmt::format("Give {}", rows));
  }
  const std::int64_t most = max_count / std::max<std::int64_t>(n, 1);
  return n * systems * in_range("count", count, 1, most / std::max<std::int64_t>(systems, 1));
}

tb_status report(const char* function, const FactorResult& result, int base,
                 std::string_view lead) {
  if (result) return TB_OK;
  char text[320];
  const std::size_t start = lead.copy(text, sizeof text);
  const char* end =
      fmt::format_to_n(text + start, sizeof text - start, fmt::runtime(wording_of(result)),
                       result.row + base, result.column + base)
          .out;
  return fail(to_c(result.status), function, {text, end});
}

}  // namespace turnbuckle::c

tb_status tb_solver_options_init(tb_solver_options* options, size_t size) {
  using namespace turnbuckle::c;
  return guard(__func__, [&] { init_struct("options", options, size, default_options); });
}
