#include "multibody/null_space.hpp"

#include <Eigen/QR>
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <random>

namespace turnbuckle {
namespace detail {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
constexpr double least_square = 1e-12;
constexpr int passes = 8;

Eigen::MatrixXd irregular(Eigen::Index rows, Eigen::Index columns) {
  std::minstd_rand random(1);
  Eigen::MatrixXd values(rows, columns);
  for (double& value : values.reshaped()) value = static_cast<double>(random() % 20001) / 10000 - 1;
  return values;
}

}  // namespace

struct NullSpace::Factor {
  Sparse jacobian;
  Eigen::VectorXd levers;
  Eigen::VectorXd row_sizes;  // 0 if it is off.
  Eigen::VectorXd row_scales;
  Eigen::SimplicialLDLT<Sparse> normal;

  void keep_unattainable(Eigen::MatrixXd& rows) const {
    for (int pass = 0; pass < passes; ++pass) {
      const Eigen::MatrixXd motion = normal.solve(jacobian.transpose() * rows);
      rows -= jacobian * motion;
    }
  }
};

// By Sylvester's law, J^T J less a shift has a negative pivot for each eigenvalue below the shift.
NullSpace::NullSpace(const Equations& equations, const Variables& state)
    : factor_(std::make_unique<Factor>()) {
  Constraints constraints(equations);
  constraints.evaluate_at(state.positions, {state.time, 0, state});

  auto& [jacobian, levers, row_sizes, row_scales, normal] = *factor_;
  levers = all(equations.coordinates.levers).transpose().replicate(3, 1).reshaped();
  row_sizes.setZero(std::ssize(equations.constraints));
  std::vector<Eigen::Triplet<double>> triplets;
  for (std::size_t k = 0; k < equations.gradients.size(); ++k) {
    const Gradient& gradient = equations.gradients[k];
    // In metres for a metre, so that a row which a singular position has emptied stays empty.
    const Vec3 row = equations.metres[gradient.constraint] /
                     equations.coordinates.levers[gradient.node] * constraints.jacobian()[k];
    row_sizes[gradient.constraint] += row.squaredNorm();
    for (int i = 0; i < 3; ++i)
      triplets.emplace_back(gradient.constraint, 3 * gradient.node + i, row[i]);
  }
  for (auto& triplet : triplets) {
    triplet = {triplet.row(), triplet.col(),
               triplet.value() / std::sqrt(std::max(row_sizes[triplet.row()], 1.0))};
  }
  jacobian.resize(row_sizes.size(), levers.size());
  jacobian.setFromTriplets(triplets.begin(), triplets.end());
  row_scales = all(equations.metres).cwiseQuotient(row_sizes.cwiseMax(1).cwiseSqrt());
  row_sizes.setOnes();
  for (const GaugeConstraint& gauged : equations.gauged)
    row_sizes[gauged.number] = gauged.is_on(state) ? 1 : 0;

  Sparse identity(levers.size(), levers.size());
  identity.setIdentity();
  const Sparse product = jacobian.transpose() * jacobian;
  normal.compute(product - least_square * identity);
  freedoms_ = static_cast<Index>((normal.vectorD().array() < 0).count());
  redundant_ = static_cast<Index>(row_sizes.sum()) - static_cast<Index>(levers.size() - freedoms_);
  normal.factorize(product + least_square * identity);
}

NullSpace::~NullSpace() = default;

Eigen::MatrixXd NullSpace::motions() const {
  const auto& [jacobian, levers, row_sizes, row_scales, normal] = *factor_;
  Eigen::MatrixXd x = irregular(levers.size(), freedoms_);
  for (int pass = 0; pass < passes; ++pass) {
    const Eigen::MatrixXd pull = jacobian.transpose() * (jacobian * x);
    x -= normal.solve(pull);
  }
  const Eigen::MatrixXd basis =
      x.householderQr().householderQ() * Eigen::MatrixXd::Identity(x.rows(), x.cols());
  return levers.cwiseInverse().asDiagonal() * basis;
}

void NullSpace::keep_unattainable(std::vector<double>& rows) const {
  Eigen::MatrixXd scaled = all(rows).cwiseProduct(factor_->row_scales);
  factor_->keep_unattainable(scaled);
  all(rows) = scaled.col(0).cwiseQuotient(factor_->row_scales);
}

std::vector<bool> NullSpace::redundant_rows() const {
  Eigen::MatrixXd rows = factor_->row_sizes.asDiagonal() * irregular(factor_->row_sizes.size(), 2);
  factor_->keep_unattainable(rows);
  std::vector<bool> found(rows.rows());
  for (Eigen::Index k = 0; k < rows.rows(); ++k)
    found[k] = redundant_ > 0 && rows.row(k).norm() > 1e-5;
  return found;
}

}  // namespace detail

Mobility Model::mobility() const {
  const detail::Equations equations = compiled_->unshared();
  const detail::NullSpace space(equations, equations.start);
  Mobility mobility{space.freedoms(), space.redundant()};
  const std::vector<bool> rows = space.redundant_rows();
  const std::vector<Index>& firsts = equations.first_constraints;
  const auto joints = static_cast<Index>(mechanism().joints.size());
  for (Index part = 0; part + 1 < std::ssize(firsts); ++part) {
    if (std::count(rows.begin() + firsts[part], rows.begin() + firsts[part + 1], true) == 0)
      continue;
    if (part < joints) mobility.redundant_joints.push_back(part);
    if (part >= joints) mobility.redundant_constraints.push_back(part - joints);
  }
  return mobility;
}

}  // namespace turnbuckle
