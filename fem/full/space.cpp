// Three coordinates for each vertex. A held one keeps its rows, with nothing but a diagonal, so
// that pins come and go without a new pattern.
#include "fem/step/space.hpp"

#include "fem/full/element_set.hpp"
#include "fem/stress.hpp"
#include "turnbuckle/solvers/solver.hpp"

namespace turnbuckle::detail::fem {
namespace {

class FullSpace final : public Space {
 public:
  FullSpace(const Solid& solid, std::span<const std::array<Index, 3>> faces, const Weights& usual,
            const SolverOptions& options)
      : solid_(solid),
        usual_(usual),
        executor_(options.threads, options.instruction_set, 20 * solid.volumes.size()),
        matrix_(size(), size(), Part::lower),
        tets_(solid, matrix_),
        hexahedra_(solid, matrix_),
        solver_(options),
        now_(solid.vertex_count()),
        before_(solid.vertex_count()),
        stiffnesses_(solid.vertex_count()),
        mass_values_(3 * solid.mass.size()) {
    for (Index vertex = 0; vertex < solid.vertex_count(); ++vertex)
      now_[vertex].weight = solid.free_number[vertex] < 0 ? 0 : 1;
    find_stiffnesses();
    add_ranges(faces);
    solver_.analyse(matrix_);
  }

  Index size() const override { return 3 * solid_.vertex_count(); }
  Vec displacement(Index vertex, In q) const override {
    return {q[3 * vertex], q[3 * vertex + 1], q[3 * vertex + 2]};
  }
  void expand(In q, std::span<Vector3> displacements) override {
    for (Index k = 0; k < solid_.vertex_count(); ++k)
      displacements[k] = to_array(displacement(k, q));
  }
  void project(std::span<const Vector3> displacements, Out q) const override {
    std::ranges::copy(flat(displacements), q.begin());
  }
  double reach(In q) const override {
    double most = 0;
    for (Index k = 0; k < solid_.vertex_count(); ++k)
      most = std::max(most, squared(displacement(k, q)));
    return std::sqrt(most);
  }
  void add_force(Index vertex, const Vec& force, Out forces) const override {
    add_scaled(1, to_array(force), forces.subspan(3 * vertex));
  }
  void add_weight(const Vec& gravity, Out forces) const override {
    for (Index k = 0; k < solid_.vertex_count(); ++k)
      add_force(k, solid_.masses[k] * gravity, forces);
  }
  void times_mass(In q, Out product) const override { solid_.times_mass(q, product); }
  double elastic_energy(In q) override {
    return fem::elastic_energy(solid_, {reinterpret_cast<const Vector3*>(q.data()), q.size() / 3});
  }

  bool is_held(Index vertex) const override { return now_[vertex].weight == 0; }
  void hold(Index vertex, bool held) override {
    const double weight = held || solid_.masses[vertex] == 0 ? 0 : 1;
    has_new_holds_ |= std::exchange(now_[vertex].weight, weight) != weight;
  }
  void keep_free(Out forces) const override {
    for (std::size_t k = 0; k < now_.size(); ++k) {
      if (now_[k].weight == 0) std::ranges::fill(forces.subspan(3 * k, 3), 0);
    }
  }
  double stiff_spring(Index vertex) const override {
    return 100 * (usual_.inertia * solid_.masses[vertex] +
                  (usual_.elastic + usual_.viscous) * stiffnesses_[vertex]);
  }

  void begin(In q, const Weights& weights, Out force) override {
    weights_ = weights;
    for (Index k = 0; k < solid_.vertex_count(); ++k)
      before_[k].at = {q[3 * k], q[3 * k + 1], q[3 * k + 2]};
    if (force.empty()) return;
    std::ranges::fill(force, 0);
    tets_.evaluate(executor_, before_, before_, {1, 0, 1, 0}, force, nullptr);
    hexahedra_.evaluate(executor_, before_, before_, {1, 0, 1, 0}, force, nullptr);
  }
  void resist(In move, Out resistance) override { evaluate(move, resistance, nullptr, 0); }

  /// The first degree of caution leaves out the stress's term, and the next add to the diagonal.
  void linearise(In move, Out resistance, int caution) override {
    evaluate(move, resistance, &matrix_, caution == 0 ? 1 : 0);
    if (std::exchange(has_new_holds_, false)) mask_mass();
    matrix_.set_scale(mass_, weights_.inertia);
    const double shift = caution < 2 ? 0 : std::pow(100, caution - 6);
    const Out diagonal = matrix_.values(diagonal_);
    for (Index k = 0; k < size(); ++k)
      diagonal[k] = (is_held(k / 3) ? 1 : shift) * stiffnesses_[k / 3];
    if (std::exchange(has_springs_, false)) std::ranges::fill(matrix_.values(springs_), 0);
  }

  void add_spring(const Spot& spot, const Symmetric<double>& stiffness) override {
    has_springs_ = true;
    const std::array<Vector3, 3> rows = rows_of(stiffness);
    for (int a = 0; a < spot.count; ++a) {
      for (int b = 0; b <= a; ++b) {
        const Index row = spot.vertices[a], column = spot.vertices[b];
        if (is_held(row) || is_held(column)) continue;
        double* value = &matrix_.values(springs_)[first_of_block(row, column)];
        for (int k = 0; k < 9; ++k) {
          if (a != b || k % 3 <= k / 3)
            *value++ += spot.weights[a] * spot.weights[b] * rows[k / 3][k % 3];
        }
      }
    }
  }

  Status factor() override {
    matrix_.set_enabled(springs_, has_springs_);
    return solver_.factor(matrix_).status;
  }
  Status solve(In b, Out x) override { return solver_.solve(b, x); }
  int factor_cost() const override { return 7; }

 private:
  /// The mean of each vertex's three diagonal entries at rest.
  void find_stiffnesses() {
    for (const Element& element : solid_.elements) {
      for (int point = 0; point < element.point_count(); ++point) {
        const double scale = solid_.volume(element, point) * (element.lambda + 4 * element.mu) / 3;
        for (int a = 0; a < element.corner_count; ++a)
          stiffnesses_[element.corners[a]] +=
              scale * squared(solid_.nodes_of(element, point)[a].gradient);
      }
    }
    std::ranges::replace(stiffnesses_, 0.0, std::ranges::max(stiffnesses_));
  }

  void add_ranges(std::span<const std::array<Index, 3>> faces) {
    mass_ = matrix_.add_range(Values::constant);
    for (const MassEntry& entry : solid_.mass) {
      for (int c = 0; c < 3; ++c) matrix_.add(3 * entry.row + c, 3 * entry.column + c, 0);
    }
    diagonal_ = matrix_.add_range();
    for (Index k = 0; k < size(); ++k) matrix_.add(k, k, 0);

    springs_ = matrix_.add_range();
    for (Index k = 0; k < solid_.vertex_count(); ++k) add_block(matrix_, k, k);
    for (const auto& face : faces) {
      for (int k = 0; k < 3; ++k) {
        const auto [low, high] = std::minmax(face[k], face[(k + 1) % 3]);
        if (low < high) edges_.emplace_back(high, low);
      }
    }
    std::ranges::sort(edges_);
    edges_.erase(std::ranges::unique(edges_).begin(), edges_.end());
    for (const auto& [row, column] : edges_) add_block(matrix_, row, column);
  }

  std::ptrdiff_t first_of_block(Index row, Index column) const {
    if (row == column) return 6 * row;
    return 2 * size() +
           9 * (std::ranges::lower_bound(edges_, std::pair{row, column}) - edges_.begin());
  }

  void mask_mass() {
    for (std::size_t k = 0; k < mass_values_.size(); ++k) {
      const auto [row, column, mass] = solid_.mass[k / 3];
      mass_values_[k] = now_[row].weight * now_[column].weight * mass;
    }
    matrix_.set_values(mass_, mass_values_);
  }

  /// The viscous stress is that of the change in Green's strain, so a rigid turn feels none.
  void evaluate(In move, Out resistance, CooMatrix<double>* matrix, double geometric) {
    for (Index k = 0; k < solid_.vertex_count(); ++k)
      now_[k].at = before_[k].at + Triple<double>{move[3 * k], move[3 * k + 1], move[3 * k + 2]};
    solid_.times_mass(move, resistance);
    for (double& value : resistance) value *= weights_.inertia;
    const double theta = weights_.elastic, of_now = theta + weights_.viscous;
    const StrainWeights strain{of_now, weights_.viscous + (theta - 1), theta, theta * geometric};
    tets_.evaluate(executor_, now_, before_, strain, resistance, matrix);
    hexahedra_.evaluate(executor_, now_, before_, strain, resistance, matrix);
  }

  const Solid& solid_;
  Weights usual_;
  Weights weights_;
  RangeExecutor executor_;
  CooMatrix<double> matrix_;
  ElementSet<4> tets_;
  ElementSet<8> hexahedra_;
  RangeId mass_{}, diagonal_{}, springs_{};
  Solver<double> solver_;
  AlignedVector<Weighted<double>> now_, before_;
  std::vector<double> stiffnesses_;
  std::vector<double> mass_values_;
  std::vector<std::pair<Index, Index>> edges_;
  bool has_new_holds_ = true;
  bool has_springs_ = false;
};

}  // namespace

std::unique_ptr<Space> make_full_space(const Solid& solid,
                                       std::span<const std::array<Index, 3>> faces,
                                       const Weights& usual, SolverOptions options) {
  options.kind = MatrixKind::positive_definite;
  return std::make_unique<FullSpace>(solid, faces, usual, options);
}

}  // namespace turnbuckle::detail::fem
