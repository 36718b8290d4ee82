// Coordinates z in a basis, with u = U z.
#include <numbers>

#include "collision/soft/checks.hpp"
#include "fem/projection.hpp"
#include "fem/reduced/forces.hpp"
#include "fem/reduced/mean_force.hpp"
#include "fem/step/space.hpp"
#include "turnbuckle/fem/reconstruction.hpp"
#include "turnbuckle/solvers/solver.hpp"

namespace turnbuckle::detail::fem {
namespace {

/// By columns, so that a square array's column j from row j on is one run.
CooMatrix<double> lower_triangle(Index size) {
  CooMatrix<double> matrix(size, size, Part::lower);
  for (Index column = 0; column < size; ++column) {
    for (Index row = column; row < size; ++row) matrix.add(row, column, 0);
  }
  return matrix;
}

class ReducedSpace final : public Space {
 public:
  ReducedSpace(const Solid& solid, const ReducedModel& model, const Weights& usual,
               const SolverOptions& options)
      : solid_(solid),
        basis_(model.basis),
        size_(basis_.columns()),
        projection_(solid, model),
        forces_(make_reduced_forces(solid, model, options.instruction_set)),
        reconstruction_(basis_, std::vector<Vector3>(solid.vertex_count()),
                        {.threads = options.threads, .instruction_set = options.instruction_set}),
        solver_(options),
        rows_(basis_.values().size()),
        reaches_(size_),
        is_still_(solid.vertex_count(), true),
        has_dear_stiffness_(!model.polynomial),
        constant_(size_),
        start_(size_),
        z_(size_),
        force_(size_),
        stiffness_(size_ * size_),
        linear_(size_ * size_),
        tangent_(size_ * (size_ + 1) / 2),
        at_rest_(size_),
        spot_rows_(6 * size_) {
    solver_.analyse(lower_triangle(size_));
    forces_->force_and_stiffness(z_, force_, stiffness_);
    double compliance = 0;
    for (Index k = 0; k < size_; ++k) {
      at_rest_[k] = usual.inertia * projection_.mass(k, k) +
                    (usual.elastic + usual.viscous) * std::abs(stiffness_[k * size_ + k]);
      if (!(at_rest_[k] > 0))
        soft::fail("model.basis", "it has a column of zeros", "Make it again");
      for (Index vertex = 0; vertex < solid.vertex_count(); ++vertex) {
        double square = 0;
        for (Index row = 3 * vertex; row < 3 * vertex + 3; ++row) {
          rows_[static_cast<std::size_t>(row) * size_ + k] = basis_(row, k);
          square += basis_(row, k) * basis_(row, k);
        }
        if (square > 0) is_still_[vertex] = false;
        reaches_[k] = std::max(reaches_[k], std::sqrt(square));
        compliance += square / at_rest_[k] / basis_.rows();
      }
    }
    stiff_spring_ = 10 / compliance;
  }

  Index size() const override { return size_; }
  Vec displacement(Index vertex, In q) const override {
    return {inner(row(vertex, 0), q), inner(row(vertex, 1), q), inner(row(vertex, 2), q)};
  }
  void expand(In q, std::span<Vector3> displacements) override {
    reconstruction_.displacements(q, displacements);
  }

  /// By least squares, in the mass's norm if there is one.
  void project(std::span<const Vector3> displacements, Out q) const override {
    CooMatrix<double> gram(size_, size_, Part::lower);
    std::vector<double> weighted(basis_.rows());
    const auto column = [&](Index k) {
      return basis_.values().subspan(k * weighted.size(), weighted.size());
    };
    for (Index j = 0; j < size_; ++j) {
      std::ranges::copy(column(j), weighted.begin());
      if (!solid_.elements.empty()) solid_.times_mass(column(j), weighted);
      q[j] = inner(weighted, flat(displacements));
      for (Index i = j; i < size_; ++i) gram.add(i, j, inner(weighted, column(i)));
    }
    Solver<double> solver({.backend = Backend::dense, .kind = MatrixKind::positive_definite});
    if (!solver.factor_and_solve(gram, q, q))
      soft::fail("model.basis", "its columns depend on each other", "Make a smaller model");
  }

  double reach(In q) const override {
    double sum = 0;
    for (Index k = 0; k < size_; ++k) sum += reaches_[k] * std::abs(q[k]);
    return sum;
  }
  void add_force(Index vertex, const Vec& force, Out forces) const override {
    for (int c = 0; c < 3; ++c) add_scaled(to_array(force)[c], row(vertex, c), forces);
  }
  void add_weight(const Vec& gravity, Out forces) const override {
    for (int c = 0; c < 3; ++c)
      add_scaled(to_array(gravity)[c], projection_.weight.values().subspan(c * size_, size_),
                 forces);
  }
  void times_mass(In q, Out product) const override {
    for (Index k = 0; k < size_; ++k)
      product[k] = inner(column_of(projection_.mass.values(), k), q);
  }
  double elastic_energy(In q) override { return forces_->energy(q); }

  bool is_held(Index vertex) const override { return is_still_[vertex]; }
  void hold(Index /*vertex*/, bool /*held*/) override {}
  void keep_free(Out /*forces*/) const override {}
  double stiff_spring(Index /*vertex*/) const override { return stiff_spring_; }

  void begin(In q, const Weights& weights, Out force) override {
    std::ranges::copy(q, start_.begin());
    if (!force.empty()) forces_->force(q, force);
    const double theta = weights.elastic;
    MeanForce rule = mean_force(theta);
    samples_.assign(1, {rule.weight, rule.reach});
    if (theta < 1 && weights.viscous == 0 && has_dear_stiffness_) {
      rule = {};
      constexpr double gauss = std::numbers::inv_sqrt3;
      samples_.assign({{0.5, theta * (1 - gauss)}, {0.5, theta * (1 + gauss)}});
    }
    const double of_stiffness = weights.viscous + rule.slope;
    if (of_stiffness > 0) forces_->force_and_stiffness(q, force_, stiffness_);
    for (Index k = 0; k < size_; ++k) constant_[k] = rule.start > 0 ? rule.start * force_[k] : 0;
    const In mass = projection_.mass.values();
    for (std::size_t k = 0; k < linear_.size(); ++k)
      linear_[k] =
          weights.inertia * mass[k] + (of_stiffness > 0 ? of_stiffness * stiffness_[k] : 0);
  }

  void resist(In move, Out resistance) override {
    start_sum(move, resistance);
    for (const auto& [weight, reach] : samples_) {
      forces_->force(moved(reach, move), force_);
      add_scaled(weight, force_, resistance);
    }
  }

  void linearise(In move, Out resistance, int caution) override {
    start_sum(move, resistance);
    std::ranges::fill(tangent_, 0);
    add_to_tangent(1, linear_);
    for (const auto& [weight, reach] : samples_) {
      forces_->force_and_stiffness(moved(reach, move), force_, stiffness_);
      add_scaled(weight, force_, resistance);
      add_to_tangent(weight * reach, stiffness_);
    }
    for (Index j = 0, next = 0; j < size_ && caution > 0; next += size_ - j++)
      tangent_[next] += std::pow(10, caution - 4) * at_rest_[j];
  }

  /// J' S J, where J is the spot's three rows of the basis.
  void add_spring(const Spot& spot, const Symmetric<double>& stiffness) override {
    std::ranges::fill(spot_rows_, 0);
    const auto own = [&](int k) { return std::span(spot_rows_).subspan(k * size_, size_); };
    const std::array<Vector3, 3> entries = rows_of(stiffness);
    for (int c = 0; c < 3; ++c) {
      for (int k = 0; k < spot.count; ++k)
        add_scaled(spot.weights[k], row(spot.vertices[k], c), own(c));
      for (int k = 0; k < 3; ++k) add_scaled(entries[k][c], own(c), own(3 + k));
    }
    Out rest = tangent_;
    for (Index j = 0; j < size_; rest = rest.subspan(size_ - j++)) {
      for (int c = 0; c < 3; ++c) add_scaled(own(3 + c)[j], own(c).subspan(j), rest);
    }
  }

  Status factor() override { return solver_.refactor(tangent_).status; }
  Status solve(In b, Out x) override { return solver_.solve(b, x); }
  int factor_cost() const override { return 3; }

 private:
  In row(Index vertex, int axis) const {
    return {&rows_[static_cast<std::size_t>(3 * vertex + axis) * size_], z_.size()};
  }
  In column_of(In square, Index k) const { return square.subspan(k * size_, size_); }
  In moved(double share, In move) {
    for (Index k = 0; k < size_; ++k) z_[k] = start_[k] + share * move[k];
    return z_;
  }
  void start_sum(In move, Out resistance) const {
    for (Index k = 0; k < size_; ++k)
      resistance[k] = constant_[k] + inner(column_of(linear_, k), move);
  }
  void add_to_tangent(double scale, In square) {
    Out rest = tangent_;
    for (Index j = 0; j < size_; rest = rest.subspan(size_ - j++))
      add_scaled(scale, column_of(square, j).subspan(j), rest);
  }

  struct Sample {
    double weight, reach;
  };

  const Solid& solid_;
  const DenseMatrix<double>& basis_;
  Index size_;
  Projection projection_;
  std::unique_ptr<ReducedForces> forces_;
  Reconstruction<double> reconstruction_;
  Solver<double> solver_;
  std::vector<double> rows_;     // The basis by rows.
  std::vector<double> reaches_;  // Each column's largest displacement.
  std::vector<bool> is_still_;
  bool has_dear_stiffness_;
  std::vector<Sample> samples_ = std::vector<Sample>(2);
  std::vector<double> constant_, start_, z_, force_, stiffness_;
  std::vector<double> linear_;  // The terms that are linear in the move.
  std::vector<double> tangent_;
  std::vector<double> at_rest_;  // The diagonal of a usual step's tangent.
  std::vector<double> spot_rows_;
  double stiff_spring_;
};

}  // namespace

std::unique_ptr<Space> make_reduced_space(const Solid& solid, const ReducedModel& model,
                                          const Weights& usual, SolverOptions options) {
  options.kind = MatrixKind::positive_definite;
  if (options.backend == Backend::automatic) options.backend = Backend::dense;
  return std::make_unique<ReducedSpace>(solid, model, usual, options);
}

}  // namespace turnbuckle::detail::fem
