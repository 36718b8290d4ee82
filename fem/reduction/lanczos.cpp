#include <Spectra/SymGEigsShiftSolver.h>

#include <random>

#include "fem/reduction/structure.hpp"

// Spectra has absolute thresholds, so both operators are scaled to about one.
namespace turnbuckle::detail::fem::reduction {
namespace {

/// Spectra asks for a vector's product once for its norm, and again to orthogonalise it.
struct Mass {
  void perform_op(const double* x, double* y) const {
    if (!std::equal(last.begin(), last.end(), x)) {
      std::copy_n(x, last.size(), last.begin());
      structure.times_mass(x, product.data());
    }
    std::ranges::transform(product, y, [&](double value) { return scale * value; });
  }

  const Structure& structure;
  double scale;
  mutable std::vector<double> last = std::vector<double>(structure.size());
  mutable std::vector<double> product = last;
};

struct Compliance {
  using Scalar = double;

  Eigen::Index rows() const { return structure.size(); }
  void set_shift(double /*zero*/) {}
  void perform_op(const double* x, double* y) {
    std::copy_n(x, structure.size(), load[0].begin());
    structure.deflect(known, mass_known, load);
    std::ranges::transform(load[0], y, [&](double value) { return scale * value; });
    structure.algebra().report("modes", std::min(++solves / expected_solves, 1.0));
  }

  Structure& structure;
  const Columns& known;
  double expected_solves;
  Columns mass_known = structure.times_mass(known);
  Columns load = Columns(structure.size(), 1);
  double scale = 1;
  int solves = 0;
};

}  // namespace

Index lanczos_vectors(Index count) { return 2 * count + 12; }

Eigenpairs lanczos(Structure& structure, const Columns& known, Index count, double tolerance,
                   unsigned seed) {
  const Index size = structure.size();
  double free_mass = 0;
  for (const Index vertex : structure.solid().free_vertices)
    free_mass += structure.solid().masses[vertex];
  Mass mass{structure, size / (3 * free_mass)};
  Compliance compliance{structure, known, 1.5 * lanczos_vectors(count)};

  std::mt19937 random(seed);
  std::vector<double> start(size);
  for (double& value : start) value = std::ldexp(static_cast<double>(random()), -31) - 1;
  compliance.perform_op(start.data(), start.data());
  compliance.scale = 1 / std::sqrt(dot(start, start));
  for (double& value : start) value *= compliance.scale;

  Spectra::SymGEigsShiftSolver<Compliance, Mass, Spectra::GEigsMode::ShiftInvert> solver(
      compliance, mass, count, lanczos_vectors(count), 0);
  solver.init(start.data());
  constexpr int most_restarts = 300;
  solver.compute(Spectra::SortRule::LargestAlge, most_restarts, tolerance,
                 Spectra::SortRule::SmallestAlge);
  if (solver.info() != Spectra::CompInfo::Successful) throw NumbersFailed{Status::no_convergence};

  const Eigen::VectorXd values = solver.eigenvalues();
  const Eigen::MatrixXd vectors = solver.eigenvectors();
  Eigenpairs pairs{std::vector<double>(count), Columns(size, count)};
  for (Index k = 0; k < count; ++k) {
    pairs.values[k] = values[k] * mass.scale * compliance.scale;
    std::copy_n(vectors.col(k).data(), size, pairs.vectors[k].begin());
    pairs.vectors.scale(k, std::sqrt(mass.scale));
  }
  return pairs;
}

}  // namespace turnbuckle::detail::fem::reduction
