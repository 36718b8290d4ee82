#include "tests/solvers/support.hpp"
#include "tests/support/allocations.hpp"
#include "turnbuckle/formats/matrix_market.hpp"

namespace turnbuckle::test {
namespace {

class Mixed : public OnTarget {
 protected:
  static Solver<double> solver(MatrixKind kind = MatrixKind::general) {
    SolverOptions mixed = options(kind);
    mixed.precision = Precision::mixed;
    return Solver<double>(mixed);
  }

  Random random{31};
};
INSTANTIATE_TEST_SUITE_P(, Mixed, every_target(), name_of);

TEST_P(Mixed, RefinesToDoubleAccuracy) {
  for (const MatrixKind kind : kinds) {
    auto matrix = block_chain(random, {3, 3, 1, 6, 2, 3, 3, 9, 3}, kind);
    for (const double scale : {1.0, 1e-200, 1e200}) {
      matrix.set_scale({}, scale);
      const Reals b = random_vector(random, 33);
      auto s = solver(kind);
      for (const Transpose transpose : {Transpose::no, Transpose::yes}) {
        EXPECT_LT(true_backward_error(matrix, b, solved(s, matrix, b, transpose), transpose),
                  1e-15);
        EXPECT_FALSE(s.last_solve().refactored_in_double);
        EXPECT_THAT(s.last_solve().iterations, AllOf(::testing::Gt(1), ::testing::Lt(6)));
      }
    }
  }
}

TEST_P(Mixed, Tangent702) {
  const auto matrix = read_matrix_market(example("matrices/tangent702.mtx"));
  const Reals b = random_vector(random, 2 * 702);
  auto s = solver();
  EXPECT_THAT(solved(s, matrix, b), Pointwise(DoubleNear(1e-12), lapack_solution(matrix, b)));
  EXPECT_LT(s.last_solve().backward_error, 1e-15);
  EXPECT_FALSE(s.last_solve().refactored_in_double);
}

TEST_P(Mixed, RefactorsInDoubleWhereFloatIsNotEnoughAndSaysSo) {
  // Hilbert's matrix of order 9 has a condition of 5e11.
  CooMatrix<double> matrix(9, 9);
  for (Index k = 0; k < 81; ++k) {
    const Index row = k / 9;
    matrix.add(row, k % 9, 1.0 / (row + k % 9 + 1));
  }
  const Reals b = random_vector(random, 9);
  for (const MatrixKind kind : kinds) {
    auto s = solver(kind);
    EXPECT_LT(true_backward_error(matrix, b, solved(s, matrix, b)), 1e-15);
    EXPECT_TRUE(s.last_solve().refactored_in_double);
    CooMatrix<double> better = matrix;
    for (Index k = 0; k < 9; ++k) better.values()[10 * k] += 1;
    solved(s, better, b);
    EXPECT_FALSE(s.last_solve().refactored_in_double);
  }
}

TEST_P(Mixed, SmallUnknownsAndEntriesKeepTheirDigits) {
  auto s = solver();
  const auto apart = coo(2, {{0, 0, 1}, {1, 1, 3}});
  EXPECT_THAT(solved(s, apart, {1e12, 1}), Pointwise(DoubleNear(1e-15), Reals{1e12, 1.0 / 3}));
  const auto beyond_float = coo(2, {{0, 0, 1e60}, {1, 1, 3}});
  EXPECT_THAT(solved(s, beyond_float, {1e60, 1}), Pointwise(DoubleNear(1e-15), Reals{1, 1.0 / 3}));
  EXPECT_TRUE(s.last_solve().refactored_in_double);
  EXPECT_THAT(solved(s, apart, {0, 0}), ElementsAre(0, 0));
}

TEST_P(Mixed, FaultsAreJudgedInDouble) {
  auto s = solver();
  EXPECT_THAT(s.factor(two_by_two(1, 0, HUGE_VAL, 1)).message(), HasSubstr("row 1, column 0"));
  EXPECT_EQ(s.factor(two_by_two(1, 0, 2, 0)).status, Status::singular);
  // Singular in float only.
  EXPECT_THAT(solved(s, two_by_two(1, 1, 1, 1 + 0x1p-30), {2, 2 + 0x1p-30}),
              Pointwise(DoubleNear(1e-6), Reals{1, 1}));
  Reals x{std::nan(""), 1};
  EXPECT_EQ(s.solve(x, x), Status::not_finite);
}

TEST_P(Mixed, RepivotingPreparesTheFactorInDoubleToo) {
  SolverOptions chosen = options();
  chosen.precision = Precision::mixed;
  chosen.fresh_pivoting = false;
  Solver<double> s(chosen);
  // The corner needs a swap, and the rest has a condition of 1e10.
  const auto matrix = coo(4, {{0, 0, 0},
                              {0, 1, 1},
                              {1, 0, 1},
                              {1, 1, 0},
                              {2, 2, 0.3},
                              {2, 3, 0.7},
                              {3, 2, 0.7},
                              {3, 3, 0.49 / 0.3 + 1e-9}});
  ASSERT_TRUE(s.repivot(matrix));
  const Reals b{1, 2, 3, 4};
  EXPECT_LT(true_backward_error(matrix, b, solved(s, matrix, b)), 1e-15);
  EXPECT_TRUE(s.last_solve().refactored_in_double);
}

TEST_P(Mixed, FallingBackAllocatesNothing) {
  if (is_on_gpu()) GTEST_SKIP() << "a driver may allocate";
  auto s = solver(MatrixKind::positive_definite);
  const auto matrix = two_by_two(1, 1, 1, 1 + 0x1p-30);
  s.analyse(matrix);
  Reals x{1, 2};
  EXPECT_EQ(allocations_in([&] { EXPECT_TRUE(s.factor_and_solve(matrix, x, x)); }), 0);
  EXPECT_TRUE(s.last_solve().refactored_in_double);
}

TEST(MixedPrecision, AFaultWithoutAColumnNamesNone) {
  EXPECT_THAT(FactorResult{Status::singular}.message(1), HasSubstr("singular. Look"));
  EXPECT_THAT(FactorResult{Status::not_positive_definite}.message(), HasSubstr("definite. Factor"));
}

TEST(MixedPrecision, IsForDouble) {
  EXPECT_THAT(error_of([] { return Solver<float>({.precision = Precision::mixed}); }),
              HasSubstr("solver for double"));
}

}  // namespace
}  // namespace turnbuckle::test
