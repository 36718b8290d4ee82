#include <cmath>
#include <thread>

#include "tests/c/solver_support.hpp"

namespace turnbuckle::test {
namespace {

using Solvers = SmallSystem;

TEST_F(Solvers, TakeEveryLayoutBaseAndWidth) {
  for (const tb_layout layout : {TB_COO, TB_CSR, TB_CSC}) {
    for (int form = 0; form < 8; ++form) {
      std::vector<int64_t> major(rows.begin(), rows.end());
      std::vector<int64_t> minor(columns.begin(), columns.end());
      if (layout != TB_COO) major = {1, 3, 6, 8};
      if (layout == TB_CSC) major.swap(minor);
      a.layout = layout;
      a.base = form & 1;
      for (int64_t& index : major) index += a.base - 1;
      for (int64_t& index : minor) index += a.base - 1;
      const std::vector<int32_t> narrow_major(major.begin(), major.end());
      const std::vector<int32_t> narrow_minor(minor.begin(), minor.end());
      a.rows = form & 2 ? nullptr : narrow_major.data();
      a.rows64 = form & 2 ? major.data() : nullptr;
      a.columns = form & 4 ? nullptr : narrow_minor.data();
      a.columns64 = form & 4 ? minor.data() : nullptr;
      expect_answer(a, layout == TB_CSC ? transposed_load : load);
    }
  }
}

TEST_F(Solvers, TakeATriangle) {
  rows = {1, 2, 2, 3, 3};
  columns = {1, 1, 2, 2, 3};
  values = {4, 2, 5, 3, 6};
  a.count = 5;
  a.part = TB_LOWER;
  expect_answer(a, {8, 21, 24});
  a.part = TB_UPPER;
  expect_refusal(tb_solver_factor(solver, &a), "(2, 1) is not in the upper triangle");
  EXPECT_THAT(tb_last_message(), HasSubstr("use TB_WHOLE."));
  std::swap(a.rows, a.columns);
  expect_answer(a, {8, 21, 24});
}

TEST_F(Solvers, RefactorAndSolveOnEveryBackEnd) {
  for (tb_backend backend = TB_BACKEND_DENSE; backend <= TB_BACKEND_ITERATIVE; ++backend) {
    remake(options_for(backend));
    EXPECT_OK(tb_solver_analyse(solver, &a));
    auto analysis = sized<tb_analysis>();
    EXPECT_OK(tb_solver_get_analysis(solver, &analysis));
    EXPECT_EQ(analysis.backend, backend);
    EXPECT_EQ(analysis.entries, 7);
    EXPECT_GE(analysis.bytes, 8 * analysis.factor_values);
    const Doubles doubled{8, 2, 4, 10, 2, 6, 12};
    EXPECT_OK(tb_solver_refactor(solver, 7, doubled.data()));
    Doubles both{12, 30, 48, 8, 4, 0};
    EXPECT_OK(tb_solver_solve(solver, TB_NO_TRANSPOSE, 3, 2, both.data(), both.data()));
    expect_near(both, {1, 2, 3, 1, 0, 0});
    EXPECT_OK(solve(transposed_load, TB_TRANSPOSE));
    expect_near(x, {0.5, 1, 1.5});
    EXPECT_EQ(report().iterations > 0, backend == TB_BACKEND_ITERATIVE);
  }
}

TEST_F(Solvers, MixedPrecisionRefinesToDouble) {
  auto options = options_for();
  options.precision = TB_PRECISION_MIXED;
  remake(options);
  values[0] += 1e-9;
  expect_answer(a, {6 + 1e-9, 15, 24});
  EXPECT_GT(report().iterations, 0);
  EXPECT_EQ(report().refactored_in_double, 0);
}

TEST_F(Solvers, PlacesCountFromTheCallersBase) {
  values[4] = values[6] = 0;
  expect_failure(tb_solver_factor(solver, &a), TB_SINGULAR, "singular at column 3");
  EXPECT_EQ(report().column, 3);
  EXPECT_EQ(report().row, -1);
  x = answer;
  expect_failure(solve(load), TB_SINGULAR, "tb_solver_solve: the matrix is singular at column 3");
  EXPECT_EQ(x, answer);
  values[4] = NAN;
  expect_failure(tb_solver_refactor(solver, 7, values.data()), TB_NOT_FINITE, "entry (2, 3)");
  EXPECT_EQ(report().row, 2);

  for (int32_t& index : rows) --index;
  for (int32_t& index : columns) --index;
  expect_refusal(tb_solver_factor(solver, &a), "triplet 1: entry (0, 0) is outside");
  expect_refusal(solve(load), "no matrix. Call tb_solver_factor() first");
  a.base = 0;
  expect_failure(tb_solver_factor(solver, &a), TB_NOT_FINITE, "entry (1, 2)");
  values[4] = 1;
  values[6] = 6;
  expect_answer(a, load);
  EXPECT_EQ(report().column, -1);
  expect_failure(solve({1, INFINITY, 1}), TB_NOT_FINITE, "Check b");
}

TEST_F(Solvers, CheckTheKindAndTheMemoryLimit) {
  auto options = options_for();
  options.kind = TB_POSITIVE_DEFINITE;
  remake(options);
  expect_failure(tb_solver_factor(solver, &a), TB_NOT_SYMMETRIC, "Use TB_GENERAL");
  values = {4, 0, 0, -5, 0, 0, 6};
  expect_failure(tb_solver_factor(solver, &a), TB_NOT_POSITIVE_DEFINITE, "at column 2");
  options.kind = TB_SYMMETRIC;
  remake(options);
  expect_answer(a, {4, -10, 18});
  options.backend = TB_BACKEND_SPARSE;
  options.memory_limit = 8;
  remake(options);
  expect_failure(tb_solver_factor(solver, &a), TB_LIMIT_EXCEEDED, "raise options.memory_limit");
}

TEST_F(Solvers, RepivotOnlyWhenAsked) {
  auto options = options_for(TB_BACKEND_SPARSE);
  options.fresh_pivoting = 0;
  remake(options);
  values = {0, 1, 2, 0, 0, 0, 6};
  expect_failure(tb_solver_factor(solver, &a), TB_NEEDS_PIVOTING, "Repivot");
  EXPECT_OK(tb_solver_repivot(solver, &a));
  EXPECT_EQ(report().repivoted, 1);
  expect_answer(a, {2, 2, 18});
  EXPECT_EQ(report().repivoted, 0);
}

TEST_F(Solvers, RefineWithAnOlderFactor) {
  EXPECT_OK(tb_solver_factor(solver, &a));
  double error = 0;
  x = {2, 4, 6};
  EXPECT_OK(tb_solver_backward_error(solver, &a, 0, 3, 1, load.data(), x.data(), &error));
  EXPECT_DOUBLE_EQ(error, 24.0 / (9 * 6 + 24));
  values[0] = 4.0625;
  const Doubles b{8.0625, 20, 20};
  EXPECT_OK(tb_solver_refine(solver, &a, TB_TRANSPOSE, 3, 1, b.data(), x.data(), &error));
  expect_near(x, answer);
  EXPECT_LT(error, 1e-14);
  values[0] = -400;
  expect_failure(tb_solver_refine(solver, &a, 0, 3, 1, b.data(), x.data(), nullptr),
                 TB_NO_CONVERGENCE, "did not converge");
}

// The block (1, e - 1; e - 1, 1) has the condition 2 / e - 1.
TEST_F(Solvers, EstimateTheCondition) {
  values = {1, 0, 0, 1, -0.99, -0.99, 1};
  EXPECT_OK(tb_solver_factor(solver, &a));
  double reciprocal = 0;
  int64_t column = 0;
  EXPECT_OK(tb_solver_estimate_condition(solver, &a, &reciprocal, &column));
  EXPECT_NEAR(reciprocal, 1.0 / 199, 1e-12);
  EXPECT_THAT(column, ::testing::AnyOf(2, 3));
  values[0] = 0;
  EXPECT_EQ(tb_solver_factor(solver, &a), TB_SINGULAR);
  EXPECT_OK(tb_solver_estimate_condition(solver, &a, &reciprocal, nullptr));
  EXPECT_EQ(reciprocal, 0);
}

TEST_F(Solvers, ClonesWorkOnSeparateThreads) {
  remake(options_for(TB_BACKEND_SPARSE));
  EXPECT_OK(tb_solver_factor(solver, &a));
  std::vector<std::jthread> threads;
  for (int thread = 1; thread <= 4; ++thread) {
    tb_solver* copy = nullptr;
    EXPECT_OK(tb_solver_clone(solver, &copy));
    threads.emplace_back([=, this] {
      const std::string place = "it is " + std::to_string(-thread);
      for (int step = 0; step < 300; ++step) {
        Doubles own(values.begin(), values.end());
        own[0] += thread * step;
        Doubles b{6.0 + thread * step, 15, 24};
        expect_refusal(tb_solver_solve(copy, -thread, 3, 1, b.data(), b.data()), place.c_str());
        EXPECT_OK(tb_solver_refactor(copy, 7, own.data()));
        EXPECT_OK(tb_solver_solve(copy, TB_NO_TRANSPOSE, 3, 1, b.data(), b.data()));
        expect_near(b, answer);
      }
      EXPECT_OK(tb_solver_destroy(copy));
    });
  }
  remake(options_for());
}

}  // namespace
}  // namespace turnbuckle::test
