#include "turnbuckle/solvers/eigen.hpp"

#include <gtest/gtest.h>

#include <Eigen/OrderingMethods>
#include <thread>

#include "tests/support/allocations.hpp"

namespace turnbuckle::test {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// With `reach` = 1 and `above` = -1, a chain of springs.
Sparse chain(int size, double above = -1, int reach = 1) {
  Sparse matrix(size, size);
  for (int k = 0; k < size; ++k) {
    matrix.insert(k, k) = 4;
    if (k < reach) continue;
    matrix.insert(k, k - reach) = -1;
    matrix.insert(k - reach, k) = above;
  }
  return matrix;
}

const VectorXd known = VectorXd::LinSpaced(40, -1, 2);

TEST(EigenAdaptor, TakesMatricesInEveryForm) {
  Sparse a = chain(40, -2);
  const VectorXd b = a * known;
  ASSERT_FALSE(a.isCompressed());
  SparseLU<Sparse, Eigen::COLAMDOrdering<int>> lu(a);
  EXPECT_EQ(lu.info(), Eigen::Success);
  EXPECT_TRUE(lu.solve(b).isApprox(known));
  a.makeCompressed();
  EXPECT_TRUE(lu.compute(a).solve(b).isApprox(known));
  EXPECT_TRUE(lu.compute(a + a).solve(b).isApprox(known / 2));

  Sparse wide(40, 80);
  wide.leftCols(40) = chain(40, 1, 2);
  wide.rightCols(40) = a;
  wide.makeCompressed();
  EXPECT_TRUE(lu.compute(wide.rightCols(40)).solve(b).isApprox(known));
  EXPECT_THROW(lu.compute(wide), Error);
  EXPECT_THROW(VectorXd(lu.solve(b)), Error);

  using ByRows = Eigen::SparseMatrix<float, Eigen::RowMajor, std::int64_t>;
  const SparseLU<ByRows> single(ByRows(a.cast<float>()), {.backend = Backend::banded});
  EXPECT_TRUE(single.solve(b.cast<float>()).isApprox(known.cast<float>()));
}

TEST(EigenAdaptor, TakesRightHandSidesInEveryForm) {
  const Sparse a = chain(40, -2);
  const SparseLU<Sparse> lu(a);
  const MatrixXd many = known * Eigen::RowVector3d(1, -2, 3);
  Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> x = a * many;
  x = lu.solve(x);
  EXPECT_TRUE(x.isApprox(many));
  x.col(1) = lu.solve(lu.solve(a * (a * known)));
  EXPECT_TRUE(x.col(1).isApprox(known));
  EXPECT_TRUE(VectorXd(lu.transpose().solve(a.transpose() * known)).isApprox(known));
  EXPECT_TRUE(MatrixXd(Sparse(lu.solve(a))).isIdentity(1e-14));
}

// No result is evaluated, so the check comes before Eigen's assertions in any build.
TEST(EigenAdaptor, MisuseThrowsAtTheCall) {
  SparseLU<Sparse> lu;
  EXPECT_THROW(lu.solve(known), Error);
  lu.compute(chain(39));
  EXPECT_THROW(lu.solve(known), Error);
  EXPECT_THROW(lu.solve(chain(40)), Error);
  EXPECT_THROW(lu.transpose().solve(known), Error);
}

TEST(EigenAdaptor, NoticesANewPatternOfTheSameSize) {
  Sparse a = chain(40, -2);
  SparseLU<Sparse> lu;
  lu.analyzePattern(a);
  EXPECT_EQ(lu.info(), Eigen::Success);
  a = a.twistedBy(Eigen::PermutationMatrix<Eigen::Dynamic>(Eigen::VectorXi::NullaryExpr(
      40, [](Eigen::Index k) { return static_cast<int>(k * 7 % 40); })));
  lu.factorize(a);
  EXPECT_TRUE(lu.solve(a * known).isApprox(known));
}

TEST(EigenAdaptor, ReadsOneTriangleAlone) {
  const Sparse lopsided = chain(40, -2);
  const VectorXd of_lower = lopsided.selfadjointView<Eigen::Lower>() * known;
  const VectorXd of_upper = lopsided.selfadjointView<Eigen::Upper>() * known;
  EXPECT_TRUE(SimplicialLDLT<Sparse>(lopsided).solve(of_lower).isApprox(known));
  using ByRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;
  const SimplicialLLT<ByRows, Eigen::Upper> llt(lopsided);
  EXPECT_TRUE(llt.solve(of_upper).isApprox(known, 1e-11));
}

TEST(EigenAdaptor, TakesViewsAndMaps) {
  Sparse a = chain(40, -2);
  a.makeCompressed();
  const VectorXd of_lower = a.selfadjointView<Eigen::Lower>() * known;
  SparseLU<Sparse> lu(a.selfadjointView<Eigen::Lower>());
  EXPECT_TRUE(lu.solve(of_lower).isApprox(known));
  SimplicialLDLT<Sparse, Eigen::Upper> ldlt;
  ldlt.analyzePattern(a.selfadjointView<Eigen::Lower>());
  EXPECT_TRUE(ldlt.compute(a.selfadjointView<Eigen::Lower>()).solve(of_lower).isApprox(known));
  const Eigen::Map<const Sparse> map(40, 40, a.nonZeros(), a.outerIndexPtr(), a.innerIndexPtr(),
                                     a.valuePtr());
  EXPECT_TRUE(lu.compute(map).solve(a * known).isApprox(known));
  EXPECT_TRUE(lu.compute(a.transpose()).solve(a.transpose() * known).isApprox(known));
}

TEST(EigenAdaptor, PivotsAnIndefiniteMatrixAndReportsFailures) {
  const Sparse swap = Eigen::Matrix2d{{0, 1}, {1, 0}}.sparseView();
  const Eigen::Vector2d b(3, 5);
  SimplicialLDLT<Sparse> ldlt(swap);
  EXPECT_EQ(VectorXd(ldlt.solve(b)), Eigen::Vector2d(5, 3));
  EXPECT_EQ(SimplicialLLT<Sparse>(swap).info(), Eigen::NumericalIssue);

  EXPECT_TRUE(VectorXd(ldlt.solve(b / 0.0)).hasNaN());
  EXPECT_EQ(ldlt.info(), Eigen::NumericalIssue);
  EXPECT_FALSE(VectorXd(ldlt.solve(b)).hasNaN());
  EXPECT_EQ(ldlt.info(), Eigen::Success);

  ldlt.compute(Eigen::Matrix2d::Ones().sparseView());
  EXPECT_EQ(ldlt.info(), Eigen::NumericalIssue);
  EXPECT_NE(ldlt.lastErrorMessage().find("singular"), std::string::npos);
  EXPECT_TRUE(VectorXd(ldlt.solve(b)).array().isNaN().all());
}

TEST(EigenAdaptor, OneBadColumnAmongManySparseOnesIsAFailure) {
  const SparseLU<Sparse> lu(chain(9));
  Sparse b = chain(9);
  EXPECT_TRUE(MatrixXd(Sparse(lu.solve(b))).isIdentity(1e-12));
  EXPECT_EQ(lu.info(), Eigen::Success);
  b.coeffRef(0, 0) = HUGE_VAL;
  EXPECT_TRUE(MatrixXd(Sparse(lu.solve(b))).hasNaN());
  EXPECT_EQ(lu.info(), Eigen::NumericalIssue);
}

TEST(EigenAdaptor, AllocatesNothingOnceWarm) {
  Sparse a = chain(40);
  a.makeCompressed();
  const VectorXd b = a * known;
  SparseLU<Sparse> lu(a);
  SimplicialLDLT<Sparse> ldlt(a);
  VectorXd x = lu.solve(b) + ldlt.solve(b);
  EXPECT_EQ(allocations_in([&] {
              x = lu.compute(a).solve(b);
              x = ldlt.compute(a).solve(b);
            }),
            0);
  EXPECT_TRUE(x.isApprox(known));
}

TEST(EigenAdaptor, ThreadsMayShareAConstSolver) {
  const Sparse a = chain(40, -2);
  const SparseLU<Sparse> lu(a);
  const auto work = [&](double scale) {
    const VectorXd b = a * known * scale;
    for (int k = 0; k < 2000; ++k) ASSERT_TRUE(lu.solve(b).isApprox(known * scale));
  };
  const std::jthread other(work, 3.0);
  work(-1);
}

}  // namespace
}  // namespace turnbuckle::test
