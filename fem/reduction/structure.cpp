#include "fem/reduction/structure.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <utility>

namespace turnbuckle::detail::fem::reduction {
namespace {

/// As many unknowns as there are motions, such that holding them stops every motion. They are the
/// pivots of an elimination.
std::vector<Index> determinate_supports(Columns motions) {
  std::vector<Index> rows;
  for (Index k = 0; k < motions.count(); ++k) {
    const std::span<const double> pivot = motions[k];
    const auto largest =
        std::ranges::max_element(pivot, {}, [](double value) { return std::abs(value); });
    const auto row = static_cast<Index>(largest - pivot.begin());
    rows.push_back(row);
    for (Index later = k + 1; later < motions.count(); ++later) {
      const std::span<double> motion = motions[later];
      const double factor = motion[row] / *largest;
      for (std::size_t i = 0; i < motion.size(); ++i) motion[i] -= factor * pivot[i];
    }
  }
  return rows;
}

std::vector<double> diagonal_of(const CooMatrix<double>& matrix) {
  const RangeView<double> range = matrix.view().range(0);
  const auto* rows = reinterpret_cast<const Index*>(range.rows.bytes().data());
  const auto* columns = reinterpret_cast<const Index*>(range.columns.bytes().data());
  std::vector<double> diagonal(matrix.rows());
  for (std::size_t k = 0; k < range.values.size(); ++k) {
    if (rows[k] == columns[k]) diagonal[rows[k]] += range.values[k];
  }
  return diagonal;
}

}  // namespace

Structure::Structure(const Mesh& mesh, const Solid& solid, const Algebra& algebra)
    : solid_(solid),
      algebra_(algebra),
      stiffness_(stiffness_at_rest(solid)),
      solver_({.kind = MatrixKind::positive_definite,
               .threads = algebra.executor().threads(),
               .quick_analysis = true}) {
  list_masses();
  algebra.report("factor", 0);
  rigid_ = rigid_motions(mesh, solid);
  if (rigid_.count() > 0) {
    // Springs at determinate supports make K regular, and carry none of a balanced load. So no
    // shift is needed, and the derivatives get the exact inverse.
    rigid_ = orthonormal(orthonormal(rigid_));
    const std::vector<double> diagonal = diagonal_of(stiffness_);
    stiffness_.add_range();
    for (const Index row : determinate_supports(rigid_)) stiffness_.add(row, row, diagonal[row]);
  }
  if (const FactorResult result = solver_.factor(stiffness_); !result)
    throw NumbersFailed{result.status};
}

void Structure::list_masses() {
  const auto for_each_entry = [&](const auto& visit) {
    for (const MassEntry& entry : solid_.mass) {
      const Index a = solid_.free_number[entry.row], b = solid_.free_number[entry.column];
      if (a < 0 || b < 0) continue;
      visit(a, b, entry.mass);
      if (a != b) visit(b, a, entry.mass);
    }
  };
  std::vector<Index> next(solid_.free_vertices.size());
  for_each_entry([&](Index a, Index /*b*/, double /*mass*/) { ++next[a]; });
  for (Index a = 0; a < std::ssize(next); ++a) mass_rows_.push_back({next[a], 3 * a});
  std::ranges::sort(mass_rows_);
  Index total = 0;
  for (const auto [count, row] : mass_rows_) next[row / 3] = std::exchange(total, total + count);
  masses_.resize(total);
  for_each_entry([&](Index a, Index b, double mass) { masses_[next[a]++] = {3 * b, mass}; });
}

void Structure::times_mass(const double* x, double* y) const {
  const Neighbour* neighbour = masses_.data();
  for (const auto [count, row] : mass_rows_) {
    Eigen::Vector2d first_two = Eigen::Vector2d::Zero();
    double third = 0;
    for (const Neighbour* end = neighbour + count; neighbour != end; ++neighbour) {
      first_two += neighbour->mass * Eigen::Vector2d::Map(x + neighbour->row);
      third += neighbour->mass * x[neighbour->row + 2];
    }
    Eigen::Vector2d::Map(y + row) = first_two;
    y[row + 2] = third;
  }
}

Columns Structure::times_mass(const Columns& x) const {
  Columns y(size(), x.count());
  algebra_.executor().for_each(x.count(), [&](std::size_t item) {
    const auto k = static_cast<Index>(item);
    times_mass(x[k].data(), y[k].data());
  });
  return y;
}

void Structure::deflect(const Columns& known, const Columns& mass_known, Columns& loads) {
  if (known.count() > 0) algebra_.add_product(-1, mass_known, algebra_.inner(known, loads), loads);
  const std::size_t rows = size();
  const auto solve = [&](std::span<double> columns) {
    if (const Status status = solver_.solve(columns, columns); status != Status::ok)
      throw NumbersFailed{status};
  };
  if (loads.count() == 1) {
    solve(loads[0]);
  } else {
    std::vector<double> packed(rows * loads.count());
    for (Index k = 0; k < loads.count(); ++k) std::ranges::copy(loads[k], &packed[k * rows]);
    solve(packed);
    for (Index k = 0; k < loads.count(); ++k)
      std::copy_n(&packed[k * rows], rows, loads[k].begin());
  }
  if (known.count() > 0) algebra_.add_product(-1, known, algebra_.inner(mass_known, loads), loads);
}

void Structure::remove(const Columns& known, Columns& x) const {
  const Columns mass_known = times_mass(known);
  // The second pass takes what rounding left of the first.
  for (int pass = 0; pass < 2; ++pass)
    algebra_.add_product(-1, known, algebra_.inner(mass_known, x), x);
}

Columns Structure::orthonormal(const Columns& x) const {
  Columns gram = algebra_.inner(x, times_mass(x));
  std::vector<double> scales(x.count());
  for (Index k = 0; k < x.count(); ++k) scales[k] = 1 / std::sqrt(gram[k][k]);
  for (Index j = 0; j < x.count(); ++j) {
    for (Index i = 0; i < x.count(); ++i) gram[j][i] *= scales[i] * scales[j];
  }
  Eigenpairs pairs = symmetric_eigen(gram);
  for (Index j = 0; j < x.count(); ++j) {
    if (!(pairs.values[j] > 0)) throw NumbersFailed{Status::singular};
    for (Index i = 0; i < x.count(); ++i)
      pairs.vectors[j][i] *= scales[i] / std::sqrt(pairs.values[j]);
  }
  return algebra_.product(x, pairs.vectors);
}

Columns Structure::times_stiffness(const Columns& x) const {
  Columns forces(size(), x.count());
  const MatrixView<double> unsupported = stiffness_.view(RangeId{});
  for (Index k = 0; k < x.count(); ++k) unsupported.multiply(x[k], forces[k]);
  return forces;
}

Eigenpairs Structure::modes_within(const Columns& x) const {
  Eigenpairs pairs = symmetric_eigen(algebra_.inner(x, times_stiffness(x)));
  pairs.vectors = algebra_.product(x, pairs.vectors);
  return pairs;
}

DenseMatrix<double> Structure::on_mesh(const Columns& x) const {
  DenseMatrix<double> fields(3 * solid_.vertex_count(), x.count());
  for (Index k = 0; k < x.count(); ++k) {
    for (Index row = 0; row < size(); ++row)
      fields(3 * solid_.free_vertices[row / 3] + row % 3, k) = x[k][row];
  }
  return fields;
}

}  // namespace turnbuckle::detail::fem::reduction
