// Faults that users have met in other libraries, and their near relations.
#include "tests/solvers/support.hpp"

namespace turnbuckle::test {
namespace {

class Faults : public OnTarget {
 protected:
  static auto near(const Reals& expected) { return Pointwise(DoubleNear(1e-15), expected); }
  Solver<double> solver() const { return Solver<double>(options()); }
};
INSTANTIATE_TEST_SUITE_P(, Faults, every_target(), name_of);

TEST_P(Faults, StalePivotsAreNotKept) {
  auto s = solver();
  EXPECT_THAT(solved(s, two_by_two(2, 1, 1, 2), {4, 5}), near({1, 2}));
  EXPECT_THAT(solved(s, two_by_two(1e-20, 1, 1, 2), {2, 5}), near({1, 2}));
  EXPECT_THAT(solved(s, two_by_two(2, 1, 1, 1e-20), {4, 1}), near({1, 2}));
  EXPECT_THAT(solved(s, two_by_two(2, 1e-20, 1e-20, 2), {2, 4}), near({1, 2}));
}

TEST_P(Faults, GrowthIsSeenWhenTheLargestEntriesHaveBecomeZero) {
  // Wilkinson's matrix with a multiplier of 10, whose last column grows 11 times at each pivot.
  constexpr Index size = 40;
  const auto matrix = [](double above, double below) {
    CooMatrix<double> all(size, size);
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < size; ++j)
        all.add(i, j,
                i == j || j == size - 1 ? 1 + 0.01 * i
                : i > j                 ? below
                : j == i + 1            ? above
                                        : 0);
    }
    return all;
  };
  Random random(1);
  const Reals b = random_vector(random, size);
  auto s = solver();
  for (const auto& values : {matrix(2, 0), matrix(0, -10)}) {
    Reals x(size);
    static_cast<void>(s.factor(values));
    if (s.solve(b, x) != Status::ok && is_iterative()) continue;
    EXPECT_LT(true_backward_error(values, b, x), 1e-12);
  }
}

TEST_P(Faults, ARegularIndefiniteMatrixIsSolved) {
  Solver<double> s(options(MatrixKind::symmetric));
  EXPECT_THAT(solved(s, coo(2, {{1, 0, 1}}, Part::lower), {2, 1}), near({1, 2}));
  EXPECT_THAT(solved(s, two_by_two(0, 1, 1, 0), {2, 1}), near({1, 2}));
  s = Solver<double>(options(MatrixKind::symmetric));
  EXPECT_THAT(solved(s, two_by_two(1e-20, 1, 1, 1e-20), {2, 1}), near({1, 2}));
}

TEST_P(Faults, ANewPatternWithTheOldCountIsNoticed) {
  // The same arrays, changed in place.
  const std::vector<Index> rows{0, 1, 2, 0};
  std::vector<Index> columns{0, 1, 2, 1};
  const Reals values{2, 2, 2, 1};
  const MatrixView<double> matrix(3, 3, {Layout::coo, rows, columns, values});
  auto s = solver();
  EXPECT_THAT(solved(s, matrix, {4, 4, 6}), near({1, 2, 3}));
  EXPECT_FALSE(s.factor(matrix).analysed);
  columns[3] = 2;
  EXPECT_TRUE(s.factor(matrix).analysed);
  EXPECT_THAT(solved(s, matrix, {5, 4, 6}), near({1, 2, 3}));
}

TEST_P(Faults, DuplicatesAddUp) {
  auto s = solver();
  EXPECT_THAT(solved(s, coo(1, {{0, 0, 1}, {0, 0, 2}}), {3}), near({1}));
}

TEST_P(Faults, EntriesThatCancelStayInThePattern) {
  auto s = solver();
  EXPECT_THAT(solved(s, coo(2, {{0, 0, 2}, {1, 1, 2}, {0, 1, 1}, {0, 1, -1}}), {3, 2}),
              near({1.5, 1}));
  EXPECT_EQ(s.analysis().entries, 3);
  EXPECT_THAT(solved(s, coo(2, {{0, 0, 2}, {1, 1, 2}, {0, 1, 1}, {0, 1, 0}}), {3, 2}),
              near({1, 1}));
  EXPECT_EQ(s.analysis().entries, 3);
}

TEST_P(Faults, NanAndInfinityAreNamedWhereverTheyAre) {
  Random random(2);
  for (const MatrixKind kind :
       {MatrixKind::general, MatrixKind::positive_definite, MatrixKind::symmetric}) {
    Solver<double> s(options(kind));
    EXPECT_THAT(s.factor(coo(1, {{0, 0, std::nan("")}})).message(),
                HasSubstr("row 0, column 0 is not finite"));
    for (const Index block : {1, 3}) {
      auto matrix = block_chain(random, std::vector<Index>(7, block), kind);
      // Rows 0 and 1 alone reach these columns, so no elimination passes over their entries.
      CooMatrix<double> larger(matrix.rows() + 2, matrix.rows() + 2, matrix.part());
      larger.append(matrix);
      for (const Index k : {0, 1}) larger.add(matrix.rows() + k, matrix.rows() + k, 1);
      if (kind == MatrixKind::general) larger.add(matrix.rows(), matrix.rows() + 1, 1);
      const RangeView<double> range = larger.view().range(0);
      detail::for_each_stored(
          detail::shape_of(larger), range, [&](std::size_t k, Index row, Index column) {
            for (const double bad : {std::nan(""), HUGE_VAL, -HUGE_VAL}) {
              const double good = std::exchange(larger.values()[k], bad);
              const FactorResult result = s.factor(larger);
              larger.values()[k] = good;
              ASSERT_EQ(result.status, Status::not_finite);
              ASSERT_EQ(std::minmax(result.row, result.column), std::minmax(row, column));
            }
          });
      EXPECT_TRUE(s.factor(larger));
    }
  }
}

TEST_P(Faults, ANanRightHandSideIsReportedAndForgotten) {
  Random random(3);
  const auto matrix = block_chain(random, {2, 3, 3, 5}, MatrixKind::general);
  auto s = solver();
  const Reals clean = solved(s, matrix, Reals(13, 1));
  Reals x(13, std::nan(""));
  EXPECT_EQ(s.solve(x, x), Status::not_finite);
  EXPECT_EQ(s.solve(Reals(13, 1), x), Status::ok);
  EXPECT_EQ(x, clean);
}

TEST_P(Faults, AnEmptySystemHasAnEmptySolution) {
  for (const MatrixKind kind :
       {MatrixKind::general, MatrixKind::positive_definite, MatrixKind::symmetric}) {
    Solver<double> s(options(kind));
    const auto matrix = coo(0, {});
    EXPECT_THAT(solved(s, matrix, {}), ElementsAre());
    EXPECT_TRUE(s.refine(matrix, {}, {}));
    EXPECT_EQ(s.estimate_condition(matrix).reciprocal, 1);
  }
}

TEST_P(Faults, GrowthWithSmallMultipliersIsNotSuccess) {
  // Wilkinson's matrix doubles its last column at each step of partial pivoting.
  constexpr Index size = 70;
  CooMatrix<double> matrix(size, size);
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < size; ++j) matrix.add(i, j, i == j || j == size - 1 ? 1 : j < i ? -1 : 0);
  }
  Random random(4);
  const Reals b = random_vector(random, size);
  Reals x(size);
  auto s = solver();
  const Status status = s.factor(matrix).status;
  EXPECT_EQ(s.solve(b, x), status);
  EXPECT_EQ(status, true_backward_error(matrix, b, x) < 1e-13 ? Status::ok : Status::unstable);
}

TEST_P(Faults, AHugeEntryHidesNoGrowthElsewhere) {
  // Multipliers of 50 pass one by one, and together multiply the last column by 50^11.
  CooMatrix<double> matrix(13, 13);
  for (Index i = 0; i < 12; ++i) {
    for (Index j = 0; j < 12; ++j) matrix.add(i, j, j == 11 || j == i - 1 ? 1 : j == i ? 0.02 : 0);
  }
  matrix.add(12, 12, 1e20);
  Reals b(13);
  matrix.view().multiply(Reals(13, 0.3), b);
  auto s = solver();
  EXPECT_THAT(solved(s, matrix, b), Pointwise(DoubleNear(1e-13), Reals(13, 0.3)));
}

TEST_P(Faults, UnitsDoNotMakeAMatrixSingular) {
  for (const bool rows_too : {false, true}) {
    const auto unit = [](Index k) { return k == 2 ? 1e21 : 1; };
    CooMatrix<double> matrix(5, 5);
    for (Index i = 0; i < 5; ++i) {
      for (Index j = std::max(i - 1, 0); j <= std::min(i + 1, 4); ++j)
        matrix.add(i, j, (i == j ? 4 : -1) * unit(j) * (rows_too ? unit(i) : 1));
    }
    auto s = solver();
    ASSERT_TRUE(s.factor(matrix));
    // An iteration resolves unknowns down to about epsilon of the largest, and these go further.
    if (is_iterative()) continue;
    // Without the units the diagonal dominates by 2, and the condition is under 6 / 2.
    EXPECT_GT(s.estimate_condition(matrix).reciprocal, 1.0 / 3);
  }
}

TEST_P(Faults, SmallUnknownsKeepTheirDigits) {
  Random random(9);
  for (int trial = 0; trial < 10; ++trial) {
    const auto plain = block_chain(random, std::vector<Index>(40, 1), MatrixKind::general);
    Reals units(40);
    for (double& unit : units) unit = std::exp2(std::round(uniform(random, -20, 20)));
    CooMatrix<double> matrix(40, 40);
    detail::for_each_stored(plain.view(),
                            [&](Index i, Index j, double v) { matrix.add(i, j, v * units[j]); });
    const Reals b = random_vector(random, 40);
    SolverOptions chosen = options();
    chosen.iterative.fill = 1;
    Solver<double> s(chosen);
    Reals x = solved(s, matrix, b);
    std::ranges::transform(x, units, x.begin(), std::multiplies{});
    EXPECT_THAT(x, Pointwise(DoubleNear(1e-12), lapack_solution(plain, b)));
  }
}

TEST_P(Faults, HugeAndTinyMatricesAreSolved) {
  for (const double scale : {1e-290, 1e290}) {
    Random random(5);
    auto matrix = block_chain(random, {2, 3, 3, 5}, MatrixKind::general);
    matrix.set_scale({}, scale);
    auto s = solver();
    const Reals b(13, scale);
    EXPECT_LT(true_backward_error(matrix, b, solved(s, matrix, b)), 1e-15);
    EXPECT_GT(s.estimate_condition(matrix).reciprocal, 0.01);
  }
}

}  // namespace
}  // namespace turnbuckle::test
