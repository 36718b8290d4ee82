#include "multibody/links/link_forces.hpp"

#include <algorithm>
#include <numbers>

namespace turnbuckle::detail {
namespace {

auto z_of(const LinkEquations& one, const NodeVector& nodes) {
  return all(nodes).segment(Eigen::Index{3} * one.first, one.link->size);
}

std::size_t triangle(const LinkEquations& one) {
  const std::size_t size = one.link->size;
  return size * (size + 1) / 2;
}

std::size_t damped_entries(const LinkEquations& one) {
  return (one.link->relaxation > 0 ? triangle(one) : 0) +
         (one.link->damping > 0 ? 3 * one.mass.size() : 0);
}

}  // namespace

LinkForces::LinkForces(const Equations& equations)
    : equations_(equations),
      resistances_(equations.links.empty() ? 0 : equations.start.positions.size()) {
  for (const LinkEquations& one : equations.links) {
    Own& own = links_.emplace_back();
    own.z = own.rate = own.force = Eigen::VectorXd::Zero(one.link->size);
    own.slope.setZero(one.link->size, one.link->size);
    if (one.link->size > 0) {
      own.elasticity = one.link->elasticity->clone();
      own.elasticity->respond(own.z, own.force, own.slope);
    }
    own.unstrained = own.stiffness = own.slope;
  }
}

void LinkForces::plan(const Equations& equations, CooMatrix<double>& matrix, RangeId stiffness,
                      RangeId damping) {
  for (const LinkEquations& one : equations.links) {
    const Index first = 3 * one.first;
    for (Index i = 0; i < one.link->size; ++i) {
      for (Index j = 0; j <= i; ++j) {
        matrix.add(stiffness, first + i, first + j, 0);
        if (one.link->relaxation > 0) matrix.add(damping, first + i, first + j, 0);
      }
    }
    if (one.link->damping == 0) continue;
    for (const MassEntry& entry : one.mass) {
      for (int k = 0; k < 3; ++k) matrix.add(damping, 3 * entry.row + k, 3 * entry.column + k, 0);
    }
  }
}

void LinkForces::fill(std::span<double> stiffness, std::span<double> damping,
                      bool unstrained) const {
  auto stiff = stiffness.end();
  auto damped = damping.end();
  for (const LinkEquations& one : equations_.links) {
    stiff -= static_cast<std::ptrdiff_t>(triangle(one));
    damped -= static_cast<std::ptrdiff_t>(damped_entries(one));
  }
  for (std::size_t k = 0; k < links_.size(); ++k) {
    const FlexibleLink& link = *equations_.links[k].link;
    const Eigen::MatrixXd& matrix = unstrained ? links_[k].unstrained : links_[k].stiffness;
    for (Index i = 0; i < link.size; ++i) {
      for (Index j = 0; j <= i; ++j) {
        *stiff++ = matrix(j, i);
        if (link.relaxation > 0) *damped++ = link.relaxation * matrix(j, i);
      }
    }
    if (link.damping == 0) continue;
    for (const MassEntry& entry : equations_.links[k].mass)
      damped = std::fill_n(damped, 3, link.damping * entry.value);
  }
}

void LinkForces::evaluate(const Variables& from, const Variables& to, double rate_share,
                          std::span<const Point> points) {
  std::ranges::fill(resistances_, 0);
  const auto velocity = [&](Index node) -> Vec3 {
    return (1 - rate_share) * at(from.velocities, node) + rate_share * at(to.velocities, node);
  };
  for (std::size_t k = 0; k < links_.size(); ++k) {
    const LinkEquations& one = equations_.links[k];
    const FlexibleLink& link = *one.link;
    if (link.size == 0) continue;
    Own& own = links_[k];
    own.rate =
        (1 - rate_share) * z_of(one, from.velocities) + rate_share * z_of(one, to.velocities);
    own.stiffness.setZero();
    for (const auto [share, weight, slope_weight] : points) {
      own.z = (1 - share) * z_of(one, from.positions) + share * z_of(one, to.positions);
      own.elasticity->respond(own.z, own.force, own.slope);
      if (link.relaxation > 0) own.force += link.relaxation * own.slope.lazyProduct(own.rate);
      all(resistances_).segment(Eigen::Index{3} * one.first, link.size) += weight * own.force;
      own.stiffness += slope_weight * own.slope;
    }
    if (link.damping == 0) continue;
    for (const auto& [row, column, mass] : one.mass) {
      at(resistances_, row) += link.damping * mass * velocity(column);
      if (row != column) at(resistances_, column) += link.damping * mass * velocity(row);
    }
  }
}

void LinkForces::evaluate(const Variables& now) {
  constexpr Point end{1, 1, 1};
  evaluate(now, now, 1, {&end, 1});
}

// The force is a cubic, so Gauss's two points give its mean. The tangent is twice the mean's slope,
// as a linear spring's is.
void LinkForces::evaluate_mean(const Variables& from, const Variables& to) {
  constexpr double early = (1 - std::numbers::inv_sqrt3) / 2;
  constexpr std::array<Point, 2> points{{{early, 0.5, early}, {1 - early, 0.5, 1 - early}}};
  evaluate(from, to, 0.5, points);
}

void LinkForces::subtract_from(NodeVector& residual) const { all(residual) += all(resistances_); }

double LinkForces::resistance(const NodeVector& x, double slope, double lead) const {
  double sum = 0;
  for (std::size_t k = 0; k < links_.size(); ++k) {
    const LinkEquations& one = equations_.links[k];
    const auto z = z_of(one, x);
    sum += (slope + lead * one.link->relaxation) *
           std::max(z.dot(links_[k].stiffness.lazyProduct(z)), 0.0);
  }
  return sum;
}

// A link that is welded once can give way as a whole.
double LinkForces::held(double slope, double lead) const {
  double most = 0;
  for (std::size_t k = 0; k < links_.size(); ++k) {
    const LinkEquations& one = equations_.links[k];
    if (one.link->size == 0 || one.link->welds.size() < 2) continue;
    most = std::max(most, (slope + lead * one.link->relaxation) *
                              links_[k].unstrained.diagonal().maxCoeff() /
                              equations_.coordinates.shares[one.first]);
  }
  return most;
}

}  // namespace turnbuckle::detail
