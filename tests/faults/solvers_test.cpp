// Failed allocations in matrices and solvers.
#include "tests/solvers/lattice.hpp"
#include "tests/support/starve.hpp"
#include "turnbuckle/solvers/batch_solver.hpp"

namespace turnbuckle::test {
namespace {

CooMatrix<double> small(MatrixKind kind, unsigned seed = 1, Index blocks = 7) {
  Random random(seed);
  return block_chain(random, std::vector<Index>(blocks, 3), kind);
}

/// The same pattern, with a diagonal that cannot give the pivots.
CooMatrix<double> weakened(const CooMatrix<double>& matrix) {
  return changed(matrix, [](Index i, Index j, double value) { return i == j ? 1e-7 : value; });
}

Answer entries_of(const MatrixView<double>& matrix) {
  const DenseMatrix<double> dense(matrix);
  return {dense.values().begin(), dense.values().end()};
}

template <class T>
Answer solution(Solver<T>& solver) {
  std::vector<T> x(solver.analysis().rows, 1);
  EXPECT_EQ(solver.solve(x, x), Status::ok);
  return {x.begin(), x.end()};
}

template <class T>
Solver<T> factored(const SolverOptions& options, const CooMatrix<T>& matrix) {
  Solver<T> solver(options);
  EXPECT_TRUE(solver.factor(matrix));
  return solver;
}

TEST(StarvedMatrices, AreMadeWholeOrNotAtAll) {
  const auto matrix = small(MatrixKind::symmetric);
  starve_making([&] { return CooMatrix<double>(matrix.view()); }, entries_of);
  starve_making([&] { return CsrMatrix<double>(matrix); }, entries_of);
  starve_making([&] { return DenseMatrix<double>(matrix); },
                [](const auto& dense) { return Answer{dense(3, 1), dense(1, 3)}; });
}

TEST(StarvedMatrices, ChangeWholeOrNotAtAll) {
  const auto matrix = small(MatrixKind::general), larger = small(MatrixKind::general, 2, 9);
  const auto copy = [&] { return CooMatrix<double>(matrix); };
  starve_changing(copy, [&](auto& coo) { coo.add(1, 20, 5); }, entries_of);
  starve_changing(copy, [&](auto& coo) { coo.append(matrix); }, entries_of);
  const auto compressed = [&] { return CsrMatrix<double>(matrix); };
  starve_changing(compressed, [&](auto& csr) { csr.assemble(larger); }, entries_of);
}

template <class T>
void starve_solver(const SolverOptions& options, const CooMatrix<double>& one,
                   const CooMatrix<double>& other) {
  const auto first = converted<T>(one), second = converted<T>(other);
  const auto make = [&] { return factored(options, first); };
  starve_changing(
      make, [&](Solver<T>& solver) { EXPECT_TRUE(solver.factor(second)); }, solution<T>,
      Leaves::never_the_old);
  const Solver<T> original = factored(options, second);
  starve_making([&] { return Solver<T>(original); }, solution<T>);
  starve_changing(make, [&](Solver<T>& solver) { solver = original; }, solution<T>);
}

class StarvedSolver : public ::testing::TestWithParam<Backend> {};
INSTANTIATE_TEST_SUITE_P(, StarvedSolver,
                         ::testing::Values(Backend::automatic, Backend::dense, Backend::banded,
                                           Backend::sparse, Backend::iterative),
                         [](const auto& test) { return std::string(to_string(test.param)); });

TEST_P(StarvedSolver, NeverAnswersForTheOldPattern) {
  for (const MatrixKind kind : kinds) {
    SolverOptions options{.backend = GetParam(), .kind = kind};
    const auto one = small(kind), other = small(kind, 2, 8);
    starve_solver<float>(options, one, other);
    starve_solver<double>(options, one, other);
    options.precision = Precision::mixed;
    starve_solver<double>(options, one, other);
  }
}

TEST_P(StarvedSolver, MakesABatchOrThrows) {
  for (const Precision precision : {Precision::full, Precision::mixed}) {
    auto matrix = small(MatrixKind::general);
    starve_making(
        [&] {
          return BatchSolver<double>(matrix, {.backend = GetParam(), .precision = precision});
        },
        [&](BatchSolver<double>& batch) {
          Reals x(matrix.rows(), 1);
          Status status{};
          EXPECT_TRUE(batch.solve(matrix.values(), x, x, {&status, 1}));
          return x;
        });
  }
}

void starve_pivoting(const SolverOptions& options, const CooMatrix<double>& matrix) {
  const auto weak = weakened(matrix);
  const Solver<double> usual = factored(options, matrix);
  const Reals ones(matrix.rows(), 1), expected = lapack_solution(weak, ones);
  const auto make = [&] { return Solver<double>(usual); };
  starve_changing(
      make, [&](Solver<double>& solver) { EXPECT_TRUE(solver.factor(weak)); }, solution<double>,
      Leaves::never_the_old);
  // The plan must still serve the values that it had.
  for_each_failure([&](const Starver& fails) {
    Solver<double> solver = make();
    fails([&] { EXPECT_TRUE(solver.factor(weak)); });
    EXPECT_LT(true_backward_error(matrix, ones, solved(solver, matrix, ones)), 1e-13);
    EXPECT_THAT(solved(solver, weak, ones), Pointwise(DoubleNear(1e-7), expected));
  });
}

TEST(StarvedPivoting, LeavesAPlanThatWorks) {
  for (const MatrixKind kind : {MatrixKind::general, MatrixKind::symmetric}) {
    for (const Backend backend : {Backend::sparse, Backend::automatic}) {
      for (const Precision precision : {Precision::full, Precision::mixed}) {
        starve_pivoting({.backend = backend, .kind = kind, .precision = precision},
                        small(kind, 1, 16));
      }
    }
  }
}

TEST(StarvedPivoting, InABatchLeavesAPlanThatWorks) {
  auto matrix = small(MatrixKind::general), weak = weakened(matrix);
  const auto solve = [](BatchSolver<double>& batch, CooMatrix<double>& system) {
    std::array<double, 21> x{1, 2, 3};
    Status status{};
    EXPECT_TRUE(batch.solve(system.values(), x, x, {&status, 1}));
    return x;
  };
  const auto make = [&] { return BatchSolver<double>(matrix, {.backend = Backend::sparse}); };
  const auto ask = [&](auto& batch) {
    return flattened(std::array{solve(batch, matrix), solve(batch, weak)});
  };
  starve_changing(make, [&](auto& batch) { EXPECT_TRUE(batch.repivot(weak.values())); }, ask);
}

TEST(StarvedSupernodes, AreAsSafeAsTiles) {
  // The symmetric one becomes an LU when it pivots.
  for (const MatrixKind kind : {MatrixKind::positive_definite, MatrixKind::symmetric}) {
    Random random(1);
    const auto matrix = lattice(random, 1, {240}, kind);
    const SolverOptions options{.backend = Backend::sparse, .kind = kind};
    ASSERT_GT(factored(options, matrix).analysis().supernodes, 0);
    starve_solver<double>(options, small(kind), matrix);
    if (kind != MatrixKind::positive_definite) starve_pivoting(options, matrix);
  }
}

TEST(StarvedSupernodes, AreDissectedOnSeveralThreads) {
  const auto matrix = laplacian({14, 14, 14});
  const SolverOptions options{
      .backend = Backend::sparse, .kind = MatrixKind::positive_definite, .threads = 2};
  starve_making([&] { return factored(options, matrix); }, solution<double>);
}

}  // namespace
}  // namespace turnbuckle::test
