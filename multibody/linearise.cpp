#include <fmt/core.h>

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <cmath>
#include <numbers>

#include "multibody/applied_forces.hpp"
#include "multibody/links/link.hpp"
#include "multibody/null_space.hpp"
#include "turnbuckle/multibody/equilibrium.hpp"

namespace turnbuckle {
namespace detail {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

NodeVector column_of(const MatrixXd& matrix, Eigen::Index k) {
  return {matrix.col(k).begin(), matrix.col(k).end()};
}

/// The combinations of the motions that move nothing which friction or a velocity motor holds.
MatrixXd without_stuck(const Equations& equations, const Variables& state,
                       const MatrixXd& motions) {
  std::vector<const Element*> stuck;
  for (const Element& element : equations.elements) {
    if (element.is_on(state) && std::ranges::any_of(element.laws, &Law::sticks))
      stuck.push_back(&element);
  }
  if (stuck.empty()) return motions;
  MatrixXd rates(std::ssize(stuck), motions.cols());
  for (Eigen::Index k = 0; k < motions.cols(); ++k) {
    const NodeVector x = column_of(motions, k);
    for (Eigen::Index i = 0; i < rates.rows(); ++i) {
      rates(i, k) =
          stuck[i]->lever * stuck[i]->row.sample(state.positions, x, {state.time, 0, state}).rate;
    }
  }
  const Eigen::SelfAdjointEigenSolver<MatrixXd> split(rates.transpose() * rates);
  return motions * split.eigenvectors().leftCols((split.eigenvalues().array() < 1e-13).count());
}

/// Picks coordinates that tell the motions apart, and returns the motion for a unit of each.
MatrixXd name_motions(const Compiled& compiled, const Variables& state, const MatrixXd& motions,
                      std::vector<std::string>& names) {
  const Equations& equations = compiled.equations;
  const Eigen::Index count = motions.cols();
  std::vector<NodeVector> columns(count);
  for (Eigen::Index k = 0; k < count; ++k) columns[k] = column_of(motions, k);
  MatrixXd chosen(count, count);
  MatrixXd spanned(count, count);  // Its columns are an orthonormal basis of the rows chosen.
  double least_novelty = 0;
  const auto offer = [&](const std::string& name, double lever, const auto& rate_of) {
    const auto taken = std::ssize(names);
    if (taken == count) return;
    VectorXd row(count);
    for (Eigen::Index k = 0; k < count; ++k) row[k] = rate_of(columns[k]);
    VectorXd rest = row;
    for (int pass = 0; pass < 2; ++pass)
      rest -= spanned.leftCols(taken) * (spanned.leftCols(taken).transpose() * rest);
    if (rest.norm() <= std::max(least_novelty * row.norm(), 1e-7 / lever)) return;
    chosen.row(taken) = row;
    spanned.col(taken) = rest.normalized();
    names.push_back(name);
  };
  const auto label = [](const std::string& name, std::size_t k) {
    return name.empty() ? std::to_string(k) : name;
  };

  for (const double novelty : {0.01, 0.0}) {
    least_novelty = novelty;
    // These come first, so that the others strain nothing and a slow mode keeps its digits.
    for (const LinkEquations& one : equations.links) {
      const std::string name =
          label(compiled.mechanism.bodies[one.link->frame].name, one.link->frame);
      for (Index k = 0; k < one.link->size; ++k) {
        offer(fmt::format("link {}[{}]", name, k), 1,
              [&](const NodeVector& x) { return x[3 * one.first + k]; });
      }
    }
    for (std::size_t j = 0; j < equations.joint_coordinates.size(); ++j) {
      for (std::size_t k = 0; k < equations.joint_coordinates[j].size(); ++k) {
        const JointCoordinate& own = equations.joint_coordinates[j][k];
        offer(fmt::format("joint {}[{}]", label(compiled.mechanism.joints[j].name, j), k),
              own.lever, [&](const NodeVector& x) {
                return own.row.sample(state.positions, x, {state.time, 0, state}).rate;
              });
      }
    }
    for (std::size_t b = 0; b < compiled.mechanism.bodies.size(); ++b) {
      for (int k = 0; k < 6; ++k) {
        offer(fmt::format("body {}.{}{}", label(compiled.mechanism.bodies[b].name, b),
                          k < 3 ? "" : "r", "xyz"[k % 3]),
              k < 3 ? 1 : equations.coordinates.largest_size, [&](const NodeVector& x) {
                const Twist twist = equations.bodies[b].twist(state.positions, x);
                return k < 3 ? twist.velocity[k] : twist.angular_velocity[k - 3];
              });
      }
    }
  }
  return motions * chosen.inverse();
}

/// Derivatives of minus the loads. Each law gives its own; those of the gradients, with the forces
/// and the multipliers held, and of the user's loads, are central differences.
class Derivatives {
 public:
  Derivatives(const Equations& equations, const Variables& state)
      : equations_(equations),
        state_(state),
        moved_(state),
        constraints_(equations),
        forces_(equations) {
    forces_.evaluate(moved_, state.memories, 0);
    held_ = responses_ = forces_.responses();
    for (std::size_t k = 0; k < held_.size(); ++k) {
      if (equations.elements[k].row.gauge().is_length()) held_[k].force = 0;
    }
    jacobian_ = forces_.jacobian();
  }

  /// K x or C x.
  VectorXd times(const NodeVector& x, bool is_damping) {
    double turn = 0;
    for (Index node = 0; node < equations_.coordinates.count(); ++node) {
      turn = std::max(turn, equations_.coordinates.levers[node] * at(x, node).norm());
    }
    const double length = 1e-5 * equations_.coordinates.largest_size / turn;
    NodeVector y = difference(x, length, is_damping);
    // A link's force is a cubic, whose third derivative is large if it is slender. This cancels it.
    if (!equations_.links.empty() && !is_damping)
      all(y) = (4 * all(y) - all(difference(x, 2 * length, false))) / 3;
    for (std::size_t k = 0; k < responses_.size(); ++k) {
      const Element& element = equations_.elements[k];
      if (element.row.gauge().is_length()) {
        add_length(element.row.gauge().forms()[0], responses_[k], x, is_damping, y);
        continue;
      }
      const Vec3* row = jacobian_.data() + element.first;
      element.row.add_to(y,
                         (is_damping ? responses_[k].damping : responses_[k].stiffness) *
                             element.row.times(row, x),
                         row);
    }
    return all(y);
  }

 private:
  /// A difference would straddle the point where the ends meet. There every direction is along it.
  void add_length(const Form& gap, const Response& response, const NodeVector& x, bool is_damping,
                  NodeVector& y) const {
    const Vec3 apart = gap.value(state_.positions);
    const Vec3 move = gap.sum(x);
    const double length = apart.norm();
    const double gain = is_damping ? response.damping : response.stiffness;
    const double least = 1e-9 * equations_.coordinates.largest_size;
    // One that is loaded there is at the tip of a cone of energy.
    const bool is_loaded = !is_damping && std::abs(response.force) > 2 * least * std::abs(gain);
    Vec3 force = (is_loaded ? response.force / least : gain) * move;
    if (length > least) {
      const Vec3 along = apart * apart.dot(move) / (length * length);
      force = gain * along + (is_damping ? 0 : response.force / length) * (move - along);
    }
    for (const Term& term : gap.terms) at(y, term.node) += term.weight * force;
  }

  NodeVector difference(const NodeVector& x, double length, bool is_velocity) {
    NodeVector y = loads_at(x, length, is_velocity);
    all(y) = (all(y) - all(loads_at(x, -length, is_velocity))) / (2 * length);
    return y;
  }

  NodeVector loads_at(const NodeVector& x, double length, bool is_velocity) {
    moved_ = state_;
    all(is_velocity ? moved_.velocities : moved_.positions) += length * all(x);
    NodeVector loads(x.size(), 0);
    constraints_.evaluate_at(moved_.positions, {moved_.time, 0, moved_});
    constraints_.add_transposed(constraints_.jacobian(), state_.multipliers, loads);
    forces_.evaluate(moved_, state_.memories, 0);
    forces_.responses() = held_;
    forces_.subtract_from(loads);
    return loads;
  }

  const Equations& equations_;
  const Variables& state_;
  Variables moved_;
  Constraints constraints_;
  AppliedForces forces_;
  std::vector<Response> responses_;
  std::vector<Response> held_;  // In the differences.
  Jacobian jacobian_;
};

DenseMatrix<double> published(const MatrixXd& matrix) {
  DenseMatrix<double> result(static_cast<Index>(matrix.rows()), static_cast<Index>(matrix.cols()));
  std::ranges::copy(matrix.reshaped(), result.values().begin());
  return result;
}

}  // namespace
}  // namespace detail

Linearisation linearise(const Model& model, const State& state) {
  using namespace detail;
  refuse_contact(model, "linearisation", "Put joints or springs in place of the contacts");
  const Variables& now = Access::checked(model, state);
  if (!now.at_rest && !all(now.velocities).isZero(1e-12)) {
    throw Error(ErrorCode::invalid_argument, "linearise", "the state is moving",
                "Give one that find_equilibrium() has brought to rest");
  }
  const Compiled& compiled = Access::of(model);
  const NullSpace space(compiled.equations, now);
  if (space.freedoms() > max_linearised_freedoms) {
    throw Error(ErrorCode::limit_exceeded, "linearise",
                fmt::format("there are {} degrees of freedom", space.freedoms()),
                fmt::format("Use at most {}", max_linearised_freedoms));
  }
  Linearisation result;
  if (space.freedoms() == 0) return result;
  const MatrixXd loose = without_stuck(compiled.equations, now, space.motions());
  if (loose.cols() == 0) return result;
  const MatrixXd motions = name_motions(compiled, now, loose, result.coordinates);

  Derivatives derivatives(compiled.equations, now);
  std::array<MatrixXd, 3> matrices;  // M, C and K.
  matrices.fill(motions);
  for (Eigen::Index k = 0; k < motions.cols(); ++k) {
    const NodeVector x = column_of(motions, k);
    NodeVector y(x.size(), 0);
    compiled.equations.inertia.add_product(x, y);
    matrices[0].col(k) = all(y);
    matrices[1].col(k) = derivatives.times(x, true);
    matrices[2].col(k) = derivatives.times(x, false);
  }
  // Moved in: Eigen frees a matrix twice if memory runs out as it changes size.
  for (MatrixXd& matrix : matrices) matrix = MatrixXd(motions.transpose() * matrix);
  result.mass = published(matrices[0]);
  result.damping = published(matrices[1]);
  result.stiffness = published(matrices[2]);

  const Eigen::GeneralizedSelfAdjointEigenSolver<MatrixXd> modes(
      (matrices[2] + matrices[2].transpose()) / 2, matrices[0]);
  result.shapes = published(modes.eigenvectors());
  for (Eigen::Index k = 0; k < motions.cols(); ++k) {
    // A mode's stiffness that is lost in the rounding of the matrix's is none.
    const double rounding =
        1e-10 * matrices[2].diagonal().cwiseAbs().dot(modes.eigenvectors().col(k).cwiseAbs2());
    const double square =
        std::abs(modes.eigenvalues()[k]) <= std::max(rounding, 1e-9) ? 0 : modes.eigenvalues()[k];
    result.frequencies_hz.push_back(std::copysign(std::sqrt(std::abs(square)), square) /
                                    (2 * std::numbers::pi));
  }
  return result;
}

}  // namespace turnbuckle
