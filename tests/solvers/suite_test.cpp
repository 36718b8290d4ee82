// The one suite that every back end passes, in both precisions and for every kind of matrix.
#include "tests/solvers/support.hpp"
#include "tests/support/allocations.hpp"
#include "turnbuckle/formats/matrix_market.hpp"

namespace turnbuckle::test {
namespace {

class Suite : public OnTarget {
 protected:
  template <class T>
  void check_against_lapack(const CooMatrix<T>& matrix, MatrixKind kind, double condition) {
    constexpr double epsilon = std::numeric_limits<T>::epsilon();
    Solver<T> solver(options(kind));
    const auto b = random_vector<T>(random, matrix.rows());
    const auto x = solved(solver, matrix, b);
    const Reals expected = lapack_solution(matrix, b);
    const double scale =
        std::abs(std::ranges::max(expected, {}, [](double v) { return std::abs(v); }));
    EXPECT_THAT(Reals(x.begin(), x.end()),
                Pointwise(DoubleNear(10 * condition * epsilon * scale), expected));
    EXPECT_LT(true_backward_error(matrix, b, x), 20 * epsilon);
    EXPECT_LT(
        true_backward_error(matrix, b, solved(solver, matrix, b, Transpose::yes), Transpose::yes),
        20 * epsilon);
    EXPECT_EQ(solver.analysis().backend, backend());
  }

  void check_both_precisions(const CooMatrix<double>& matrix, MatrixKind kind,
                             double condition = 20) {
    check_against_lapack(matrix, kind, condition);
    check_against_lapack(converted<float>(matrix), kind, condition);
  }

  Random random{1};
};
INSTANTIATE_TEST_SUITE_P(, Suite, every_target(), name_of);

TEST_P(Suite, BlocksOfEverySizeInAnyNumbering) {
  std::vector<Index> mixed(40);
  for (Index& size : mixed) size = static_cast<Index>(1 + random() % 7);
  for (const MatrixKind kind : kinds) {
    for (const auto& sizes : {std::vector<Index>(300, 1), std::vector<Index>(150, 3),
                              std::vector<Index>(20, 6), mixed}) {
      const Index size = std::reduce(sizes.begin(), sizes.end());
      check_both_precisions(block_chain(random, sizes, kind), kind);
      check_both_precisions(block_chain(random, sizes, kind, random_order(random, size)), kind);
    }
  }
}

TEST_P(Suite, FullMatricesAroundEveryRegisterAndListSize) {
  for (const MatrixKind kind : kinds) {
    for (const Index size : {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, 49, 98, 211}) {
      check_both_precisions(block_chain(random, {size}, kind), kind);
    }
  }
}

TEST_P(Suite, Tangent702) {
  check_both_precisions(read_matrix_market(example("matrices/tangent702.mtx")), MatrixKind::general,
                        1e3);
  const auto symmetric = read_matrix_market(example("matrices/tangent702_symmetric.mtx"));
  for (const MatrixKind kind : kinds) check_both_precisions(symmetric, kind, 1e3);
}

TEST_P(Suite, RowsInAnyOrder) {
  const CooMatrix<double> ordered =
      block_chain(random, std::vector<Index>(30, 3), MatrixKind::general);
  const std::vector<Index> row = random_order(random, 90);
  CooMatrix<double> matrix(90, 90);
  detail::for_each_stored(ordered.view(),
                          [&](Index i, Index j, double value) { matrix.add(row[i], j, value); });
  check_both_precisions(matrix, MatrixKind::general);
}

TEST_P(Suite, SaddlePoint) {
  const CooMatrix<double> stiffness =
      block_chain(random, std::vector<Index>(10, 3), MatrixKind::positive_definite);
  for (const bool stored_zeros : {false, true}) {
    CooMatrix<double> matrix(40, 40, Part::lower);
    matrix.append(stiffness);
    for (Index k = 0; k < 10; ++k) {
      matrix.add(30 + k, 3 * k, 9);
      matrix.add(30 + k, (3 * k + 4) % 30, -7);
      if (stored_zeros) matrix.add(30 + k, 30 + k, 0);
    }
    check_both_precisions(matrix, MatrixKind::symmetric);
  }
}

TEST_P(Suite, SeveralRightHandSidesOnAnyNumberOfThreads) {
  const auto matrix = block_chain(random, std::vector<Index>(60, 6), MatrixKind::general);
  const Reals b = random_vector(random, std::size_t{360} * 50);
  Solver<double> solver(options());
  const Reals x = solved(solver, matrix, b);
  EXPECT_THAT(x, Pointwise(DoubleNear(1e-14), lapack_solution(matrix, b)));
  SolverOptions threaded = options();
  threaded.threads = 3;
  solver = Solver<double>(threaded);
  EXPECT_EQ(solved(solver, matrix, b), x);
}

TEST_P(Suite, BackwardErrorIsAsDefined) {
  const auto matrix = two_by_two(1, 2, -3, 4);
  Solver<double> solver(options());
  solver.analyse(matrix);
  // With x = (1, -2): A x = (-3, -11) and |A| = 7; A^T x = (7, -6) and |A^T| = 6.
  EXPECT_DOUBLE_EQ(solver.backward_error(matrix, Reals{-3, -10}, Reals{1, -2}), 1.0 / 24);
  EXPECT_DOUBLE_EQ(
      solver.backward_error(matrix, Reals{7, -6, 7, -4}, Reals{1, -2, 1, -2}, Transpose::yes),
      2.0 / 19);
  EXPECT_TRUE(std::isnan(solver.backward_error(matrix, Reals{1, 1}, Reals{std::nan(""), 1})));
}

TEST_P(Suite, RefinementCorrectsAnOldFactorOrSaysThatItCannot) {
  auto matrix =
      converted<float>(block_chain(random, std::vector<Index>(20, 3), MatrixKind::general));
  const auto b = random_vector<float>(random, 60);
  Solver<float> solver(options());
  for (const Transpose transpose : {Transpose::no, Transpose::yes}) {
    std::vector<float> x = solved(solver, matrix, b, transpose);
    for (float& value : matrix.values()) value *= static_cast<float>(uniform(random, 0.98, 1.02));
    EXPECT_GT(true_backward_error(matrix, b, x, transpose), 1e-4);
    EXPECT_TRUE(solver.refine(matrix, b, x, transpose));
    EXPECT_LT(true_backward_error(matrix, b, x, transpose), 2e-7);
  }
  std::vector<float> x = solved(solver, matrix, b);
  matrix.set_scale({}, -1);
  EXPECT_EQ(solver.refine(matrix, b, x).status, Status::no_convergence);
}

TEST_P(Suite, ConditionEstimateIgnoresScaling) {
  // For the second difference of odd order n, the 1-norm condition is (n + 1)^2 / 2.
  constexpr Index size = 99;
  CooMatrix<double> matrix(size, size);
  for (Index i = 0; i < size; ++i) {
    const double scale = std::pow(10, uniform(random, -6, 6));
    for (Index j = std::max(i - 1, 0); j <= std::min(i + 1, size - 1); ++j)
      matrix.add(i, j, i == j ? 2 * scale : -scale);
  }
  Solver<double> solver(options());
  ASSERT_TRUE(solver.factor(matrix));
  EXPECT_NEAR(1 / solver.estimate_condition(matrix).reciprocal, 5000, 0.01);
}

TEST_P(Suite, ASingularMatrixNamesItsColumn) {
  for (const MatrixKind kind : kinds) {
    for (const Index dead : {0, 17, 35}) {
      const auto regular =
          block_chain(random, std::vector<Index>(12, 3), kind, random_order(random, 36));
      for (const bool stored_zeros : {false, true}) {
        CooMatrix<double> matrix(36, 36, regular.part());
        detail::for_each_stored(regular.view(), [&](Index i, Index j, double value) {
          const bool is_dead = j == dead || (i == dead && kind != MatrixKind::general);
          if (!is_dead || stored_zeros) matrix.add(i, j, is_dead ? 0 : value);
        });
        Solver<double> solver(options(kind));
        const FactorResult result = solver.factor(matrix);
        EXPECT_EQ(result.status, kind == MatrixKind::positive_definite
                                     ? Status::not_positive_definite
                                     : Status::singular);
        EXPECT_EQ(result.column, dead);
        Reals x(36, 5);
        EXPECT_EQ(solver.solve(Reals(36, 1), x), result.status);
        EXPECT_EQ(x, Reals(36, 5));
      }
    }
  }
}

TEST_P(Suite, SingularityThatRoundingHidesIsFound) {
  for (int trial = 0; trial < (is_iterative() ? 3 : 30); ++trial) {
    // Whole numbers, so that column 1 is exactly three times column 4 less seven times column 6.
    CooMatrix<double> matrix(8, 8);
    for (Index i = 0; i < 8; ++i) {
      Reals row = random_vector(random, 8);
      for (double& value : row) value = std::round(1000 * value);
      row[1] = 3 * row[4] - 7 * row[6];
      for (Index j = 0; j < 8; ++j) matrix.add(i, j, row[j]);
    }
    Solver<double> solver(options());
    const FactorResult result = solver.factor(matrix);
    const ConditionEstimate condition = solver.estimate_condition(matrix);
    EXPECT_LT(condition.reciprocal, 1e-25);
    EXPECT_THAT(result ? condition.column : result.column, ::testing::AnyOf(1, 4, 6));
  }
  if (is_iterative()) return;
  // One rounding away from singular is still regular: the reciprocal condition is epsilon / 4.
  const auto close = two_by_two(1, 1, 1, 1 + 0x1p-52);
  Solver<double> solver(options());
  ASSERT_TRUE(solver.factor(close));
  EXPECT_NEAR(solver.estimate_condition(close).reciprocal, 0x1p-54, 0x1p-55);
}

TEST_P(Suite, NoChoiceOfUnitsClearsASingularMatrix) {
  for (int trial = 0; trial < 40; ++trial) {
    // Its last two columns are parallel, and the right-hand side is out of its range.
    const Reals v = random_vector(random, 3);
    const auto whole = [&](int k) { return 1 + std::round(9 * std::abs(v[k])); };
    CooMatrix<double> matrix(3, 3);
    for (Index k = 0; k < 3; ++k) {
      matrix.add(k, k, k == 0 ? whole(0) : 0);
      if (k > 0) matrix.add(0, k, whole(k));
      if (k > 0) matrix.add(k, 0, whole(k));
    }
    Solver<double> solver(options());
    if (!solver.factor(matrix)) continue;
    Reals x(3);
    if (is_iterative()) {
      EXPECT_NE(solver.solve(Reals{1, 1, -3}, x), Status::ok) << trial;
    } else {
      EXPECT_LT(solver.estimate_condition(matrix).reciprocal, 1e-20) << trial;
    }
  }
}

TEST_P(Suite, AMatrixThatIsNotOfItsKindIsRefused) {
  Solver<double> definite(options(MatrixKind::positive_definite));
  EXPECT_EQ(definite.factor(two_by_two(1, 2, 2, 1)).status, Status::not_positive_definite);
  EXPECT_TRUE(definite.factor(two_by_two(2, 1, 1 + 0x1p-52, 2)));
  const FactorResult drifted = definite.factor(two_by_two(2, 1, 1.001, 2));
  EXPECT_EQ(drifted.status, Status::not_symmetric);
  EXPECT_THAT(drifted.message(), HasSubstr("row 0, column 1"));
  EXPECT_EQ(definite.factor(coo(2, {{0, 0, 2}, {1, 0, 1}, {1, 1, 2}})).status,
            Status::not_symmetric);
}

TEST_P(Suite, WarmCallsAllocateNothing) {
  if (is_on_gpu()) GTEST_SKIP() << "a driver may allocate";
  for (const MatrixKind kind : kinds) {
    auto matrix = block_chain(random, std::vector<Index>(50, 3), kind);
    const Reals b = random_vector(random, 300);
    Reals x(300);
    Solver<double> solver(options(kind));
    EXPECT_GT(allocations_in([&] { solved(solver, matrix, b); }), 0);
    EXPECT_EQ(allocations_in([&] {
                matrix.values()[0] *= 0.5;
                EXPECT_FALSE(solver.factor(matrix).repivoted);
                EXPECT_TRUE(solver.refactor(matrix.values()));
                EXPECT_EQ(solver.solve(b, x), Status::ok);
                EXPECT_TRUE(solver.refine(matrix, b, x));
                EXPECT_GT(solver.estimate_condition(matrix).reciprocal, 0.01);
              }),
              0);
  }
}

}  // namespace
}  // namespace turnbuckle::test
