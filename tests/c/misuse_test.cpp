#include <cmath>

#include "tests/c/solver_support.hpp"

namespace turnbuckle::test {
namespace {

class Misuse : public SmallSystem {
 protected:
  Misuse() {
    EXPECT_OK(tb_solver_factor(solver, &a));
    EXPECT_OK(tb_batch_create(&a, nullptr, &batch));
    EXPECT_OK(tb_assembly_create(3, TB_WHOLE, 0, &assembly));
  }

  const double* v = values.data();
  const double* b = load.data();
  double* out = x.data();
  double number = 0;
  std::array<int64_t, 7> integers{};
};

template <class Handle, class... Arguments>
void expect_handle_check(tb_status (*function)(Handle*, Arguments...), void* other) {
  expect_refusal(function(nullptr, Arguments{}...), "the handle is NULL");
  expect_refusal(function(static_cast<Handle*>(other), Arguments{}...), "of another kind");
}

TEST_F(Misuse, NullAndWrongHandles) {
  const auto each = [](void* other, auto... functions) {
    (expect_handle_check(functions, other), ...);
  };
  each(batch, tb_solver_analyse, tb_solver_factor, tb_solver_refactor, tb_solver_repivot,
       tb_solver_solve, tb_solver_refine, tb_solver_backward_error, tb_solver_estimate_condition,
       tb_solver_get_analysis, tb_solver_get_report);
  each(assembly, tb_batch_get_value_count, tb_batch_get_positions, tb_batch_solve, tb_batch_repivot,
       tb_batch_get_analysis, tb_batch_get_report);
  each(solver, tb_assembly_add_range, tb_assembly_add, tb_assembly_clear, tb_assembly_set_values,
       tb_assembly_set_scale, tb_assembly_set_enabled, tb_assembly_get_range);

  tb_solver* copy = solver;
  expect_refusal(tb_solver_clone(nullptr, &copy), "tb_solver: the handle is NULL");
  EXPECT_EQ(copy, nullptr);
  expect_refusal(tb_solver_destroy(reinterpret_cast<tb_solver*>(batch)), "another kind");
  expect_refusal(tb_batch_destroy(reinterpret_cast<tb_batch*>(assembly)), "another kind");
  expect_refusal(tb_assembly_destroy(reinterpret_cast<tb_assembly*>(solver)), "another kind");
  const tb_matrix wrong = matrix_of(reinterpret_cast<tb_assembly*>(batch));
  expect_refusal(tb_solver_factor(solver, &wrong), "tb_assembly: the handle is of another kind");
}

TEST_F(Misuse, NullPointers) {
  tb_batch* made = nullptr;
  tb_assembly* read = nullptr;
  const auto expect_null = [](tb_status status, const std::string& name) {
    expect_refusal(status, (": " + name + ": it is NULL").c_str());
  };
  expect_null(tb_solver_options_init(nullptr, sizeof(tb_solver_options)), "options");
  expect_null(tb_solver_create(nullptr, nullptr), "solver");
  expect_null(tb_solver_clone(solver, nullptr), "copy");
  expect_null(tb_solver_analyse(solver, nullptr), "matrix");
  expect_null(tb_solver_factor(solver, nullptr), "matrix");
  expect_null(tb_solver_repivot(solver, nullptr), "matrix");
  expect_null(tb_solver_refactor(solver, 7, nullptr), "values");
  expect_null(tb_solver_solve(solver, 0, 3, 1, nullptr, out), "b");
  expect_null(tb_solver_solve(solver, 0, 3, 1, b, nullptr), "x");
  expect_null(tb_solver_refine(solver, nullptr, 0, 3, 1, b, out, nullptr), "matrix");
  expect_null(tb_solver_backward_error(solver, &a, 0, 3, 1, b, out, nullptr), "error");
  expect_null(tb_solver_estimate_condition(solver, &a, nullptr, nullptr), "reciprocal");
  expect_null(tb_solver_get_analysis(solver, nullptr), "analysis");
  expect_null(tb_solver_get_report(solver, nullptr), "report");
  expect_null(tb_batch_create(nullptr, nullptr, &made), "pattern");
  expect_null(tb_batch_create(&a, nullptr, nullptr), "batch");
  expect_null(tb_batch_get_value_count(batch, 0, 1, nullptr), "value_count");
  expect_null(tb_batch_get_positions(batch, 0, 1, 7, nullptr), "positions");
  expect_null(tb_batch_solve(batch, 0, 1, 7, nullptr, 3, 1, b, out, nullptr), "values");
  expect_null(tb_batch_solve(batch, 0, 1, 7, v, 3, 1, b, nullptr, nullptr), "x");
  expect_null(tb_batch_repivot(batch, 7, nullptr), "values");
  expect_null(tb_batch_get_analysis(batch, nullptr), "analysis");
  expect_null(tb_batch_get_report(batch, nullptr), "report");
  expect_null(tb_assembly_create(1, 0, 0, nullptr), "assembly");
  expect_null(tb_assembly_read(nullptr, 0, &read), "path");
  expect_null(tb_assembly_add_range(assembly, 0, nullptr), "range");
  expect_null(tb_assembly_set_values(assembly, 0, 1, nullptr), "values");
  expect_null(tb_assembly_get_range(assembly, 0, nullptr), "triplets");
  EXPECT_OK(solve(load));
  expect_near(x, answer);
}

TEST_F(Misuse, NegativeAndHugeSizes) {
  tb_assembly* made = nullptr;
  for (const int64_t bad : {int64_t{-1}, INT64_MIN, INT64_MAX, (int64_t{1} << 61) + 1}) {
    expect_refusal(tb_assembly_create(bad, 0, 0, &made), "n: it is");
    expect_refusal(tb_assembly_set_values(assembly, 0, bad, v), "values: its length is");
    expect_refusal(tb_solver_refactor(solver, bad, v), "values: its length is");
    expect_refusal(tb_solver_solve(solver, 0, bad, 1, b, out), "n: the vectors have");
    expect_refusal(tb_solver_solve(solver, 0, 3, bad, b, out), "count: it is");
    expect_refusal(tb_solver_refine(solver, &a, 0, 3, bad, b, out, nullptr), "count: it is");
    expect_refusal(tb_solver_backward_error(solver, &a, 0, 3, bad, b, out, &number), "count");
    expect_refusal(tb_batch_get_value_count(batch, 0, bad, integers.data()), "systems: it is");
    expect_refusal(tb_batch_get_positions(batch, 0, bad, 7, integers.data()), "system: it is");
    expect_refusal(tb_batch_solve(batch, 0, bad, 7, v, 3, 1, b, out, nullptr), "systems: it is");
    expect_refusal(tb_batch_solve(batch, 0, 1, bad, v, 3, 1, b, out, nullptr), "values: its");
    expect_refusal(tb_batch_solve(batch, 0, 1, 7, v, 3, bad, b, out, nullptr), "count: it is");
    expect_refusal(tb_batch_repivot(batch, bad, v), "values: its length is");
  }
  expect_refusal(tb_solver_solve(solver, 0, 3, 0, b, out), "count: it is 0");
  expect_refusal(tb_solver_refactor(solver, 6, v), "refactor: the array has 6 items. Give 7.");
  expect_refusal(tb_batch_solve(batch, 0, 1 << 30, 7, v, 3, 1, b, out, nullptr), "has 7 items");
  expect_refusal(tb_batch_get_positions(batch, 0, 1, 6, integers.data()), "Give 7");
  expect_refusal(tb_assembly_set_values(assembly, 0, 7, v), "Give 0");
}

TEST_F(Misuse, BadEnumsAndRanges) {
  tb_assembly* made = nullptr;
  for (const int32_t bad : {-1, 3}) {
    expect_refusal(tb_assembly_create(1, bad, 0, &made), "part: it is");
    expect_refusal(tb_assembly_create(1, 0, bad, &made), "base: it is");
    expect_refusal(tb_assembly_set_scale(assembly, bad, 1), "range: it is");
    expect_refusal(tb_assembly_get_range(assembly, bad, &a), "range: it is");
    expect_refusal(solve(load, bad), "transpose: it is");
    expect_refusal(tb_batch_solve(batch, bad, 1, 7, v, 3, 1, b, out, nullptr), "layout: it is");
  }
}

template <class Struct, class Member, class Value>
Struct with(Struct changed, Member Struct::* member, Value value) {
  changed.*member = value;
  return changed;
}

TEST_F(Misuse, BadMatrices) {
  const std::pair<tb_matrix, const char*> cases[] = {
      {with(a, &tb_matrix::n, -1), "matrix.n: it is -1"},
      {with(a, &tb_matrix::n, (int64_t{1} << 32) + 3), "matrix.n"},
      {with(a, &tb_matrix::n, 2), "is outside the 2 x 2 matrix"},
      {with(a, &tb_matrix::count, -1), "matrix.count"},
      {with(a, &tb_matrix::count, INT64_MAX), "matrix.count"},
      {with(a, &tb_matrix::layout, 3), "matrix.layout"},
      {with(a, &tb_matrix::layout, TB_CSR), "row starts"},
      {with(a, &tb_matrix::part, 3), "matrix.part"},
      {with(a, &tb_matrix::base, 2), "matrix.base"},
      {with(a, &tb_matrix::rows, nullptr), "matrix.rows: it is NULL"},
      {with(a, &tb_matrix::columns, nullptr), "matrix.columns: it is NULL"},
      {with(a, &tb_matrix::values, nullptr), "matrix.values: it is NULL"},
      {with(a, &tb_matrix::rows64, integers.data()), "in 32 and in 64 bits"},
      {with(a, &tb_matrix::assembly, assembly), "an assembly and arrays"}};
  for (const auto& [matrix, text] : cases) {
    tb_batch* made = batch;
    expect_refusal(tb_solver_factor(solver, &matrix), text);
    expect_refusal(tb_batch_create(&matrix, nullptr, &made), text);
    EXPECT_EQ(made, nullptr);
  }
}

TEST_F(Misuse, BadOptions) {
  using Options = tb_solver_options;
  const Options good = options_for();
  const std::pair<Options, const char*> cases[] = {
      {with(good, &Options::backend, 5), "options.backend: it is 5. Use 0 to 4."},
      {with(good, &Options::kind, -1), "options.kind"},
      {with(good, &Options::precision, 2), "options.precision"},
      {with(good, &Options::device, 2), "options.device"},
      {with(good, &Options::threads, -1), "threads"},
      {with(good, &Options::pivot_tolerance, NAN), "options.pivot_tolerance"},
      {with(good, &Options::memory_limit, -1), "options.memory_limit"},
      {with(good, &Options::iterative_tolerance, 1), "options.iterative_tolerance"},
      {with(good, &Options::iterative_fill, 0), "options.iterative_fill"},
      {with(good, &Options::iterative_max_iterations, INT64_MAX), "options.iterative_max_it"}};
  for (const auto& [options, text] : cases) {
    tb_solver* made = solver;
    expect_refusal(tb_solver_create(&options, &made), text);
    EXPECT_EQ(made, nullptr);
  }
}

TEST_F(Misuse, CallsOutOfOrderAndOverlaps) {
  Doubles room(4, 1);
  expect_refusal(tb_solver_solve(solver, 0, 3, 1, room.data(), &room[1]), "overlap");
  expect_refusal(tb_solver_refine(solver, &a, 0, 3, 1, out, out, nullptr), "overlap");
  const tb_matrix other = matrix_of(assembly);
  expect_refusal(tb_solver_estimate_condition(solver, &other, &number, nullptr), "the pattern");
  remake(options_for());
  expect_refusal(solve(load), "no matrix");
  expect_refusal(tb_solver_refactor(solver, 7, v), "no matrix");
  EXPECT_OK(tb_solver_analyse(solver, &a));
  expect_refusal(solve(load), "nothing has been factored. Call tb_solver_factor() first");
}

}  // namespace
}  // namespace turnbuckle::test
