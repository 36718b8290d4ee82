#pragma once

#include "multibody/equations.hpp"
#include "multibody/links/link.hpp"
#include "turnbuckle/formats/coo_matrix.hpp"

namespace turnbuckle::detail {

/// The elastic and damping forces of the flexible links.
class LinkForces {
 public:
  explicit LinkForces(const Equations& equations);

  /// Adds their entries at the ends of a tangent's two ranges.
  static void plan(const Equations& equations, CooMatrix<double>& matrix, RangeId stiffness,
                   RangeId damping);

  void evaluate(const Variables& now);
  /// The means over a step, which do exactly the work that the energy loses.
  void evaluate_mean(const Variables& from, const Variables& to);
  /// residual -= the forces, if there are links.
  void subtract_from(NodeVector& residual) const;

  /// Writes the ends of those ranges: as last evaluated, or `unstrained`, which is never
  /// indefinite.
  void fill(std::span<double> stiffness, std::span<double> damping, bool unstrained) const;
  /// x' (slope K + lead C) x, without the drag.
  double resistance(const NodeVector& x, double slope, double lead) const;
  /// The most that a joint may have to hold of slope K + lead C, over its share.
  double held(double slope, double lead) const;

 private:
  struct Own {
    std::unique_ptr<Elasticity> elasticity;  // Null if the link has no elastic coordinates.
    Eigen::MatrixXd unstrained;
    Eigen::MatrixXd stiffness;
    // At one point of the step.
    Eigen::VectorXd z;
    Eigen::VectorXd rate;
    Eigen::VectorXd force;
    Eigen::MatrixXd slope;
  };
  /// A share of the way through a step, with the weights of its force and of its stiffness.
  struct Point {
    double share;
    double weight;
    double slope_weight;
  };
  void evaluate(const Variables& from, const Variables& to, double rate_share,
                std::span<const Point> points);

  const Equations& equations_;
  std::vector<Own> links_;
  NodeVector resistances_;  // Only if there are links.
};

}  // namespace turnbuckle::detail
