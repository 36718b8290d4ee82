#include "fem/supports.hpp"

#include <numeric>

#include "collision/soft/checks.hpp"
#include "fem/reduction/structure.hpp"
#include "turnbuckle/fem/reduced_model.hpp"

namespace turnbuckle::detail::fem {
namespace {

/// Gram and Schmidt's method. Returns false, and adds nothing, if `x` is within their span.
bool extend(std::vector<std::vector<double>>& orthonormal, std::vector<double> x) {
  const auto inner = [&](const std::vector<double>& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  const double whole = std::sqrt(inner(x));
  for (const std::vector<double>& known : orthonormal) {
    const double share = inner(known);
    for (std::size_t k = 0; k < x.size(); ++k) x[k] -= share * known[k];
  }
  const double left = std::sqrt(inner(x));
  if (left <= 1e-6 * whole) return false;
  for (double& value : x) value /= left;
  orthonormal.push_back(std::move(x));
  return true;
}

bool spans_any(const DenseMatrix<double>& basis, const Solid& solid,
               const reduction::Columns& motions) {
  std::vector<std::vector<double>> orthonormal;
  std::vector<double> column(motions.rows());
  for (Index k = 0; k < basis.columns(); ++k) {
    for (Index row = 0; row < motions.rows(); ++row)
      column[row] = basis(3 * solid.free_vertices[row / 3] + row % 3, k);
    extend(orthonormal, column);
  }
  for (Index k = 0; k < motions.count(); ++k) {
    if (!extend(orthonormal, {motions[k].begin(), motions[k].end()})) return true;
  }
  return false;
}

}  // namespace

int whole_motions(const Mesh& mesh, std::span<const Index> fixed) {
  std::vector<bool> is_used(mesh.vertices.size());
  const auto exists = [&](Index vertex) { return vertex >= 0 && vertex < std::ssize(is_used); };
  const auto mark = [&](const auto& elements) {
    for (const auto& corners : elements) {
      for (const Index vertex : corners) {
        if (exists(vertex)) is_used[vertex] = true;
      }
    }
  };
  mark(mesh.tets);
  mark(mesh.hexahedra);
  std::vector<Vec> points;
  for (const Index vertex : fixed) {
    if (exists(vertex) && is_used[vertex]) points.push_back(to_vec(mesh.vertices[vertex]));
  }
  if (points.empty()) return 6;

  const auto from_first = [&](const Vec& point) { return length(point - points[0]); };
  double size = 0;
  for (std::size_t k = 0; k < is_used.size(); ++k) {
    if (is_used[k]) size = std::max(size, from_first(to_vec(mesh.vertices[k])));
  }
  const double least = 1e-6 * size;  // As for the modes.
  const Vec axis = std::ranges::max(points, {}, from_first) - points[0];
  if (length(axis) <= least) return 3;
  const auto is_on_axis = [&](const Vec& point) {
    return length(cross(point - points[0], axis)) <= least * length(axis);
  };
  return std::ranges::all_of(points, is_on_axis) ? 1 : 0;
}

Index strainless_motions(const FemBody& body) {
  return reduction::rigid_motions(body.mesh, Solid(body)).count();
}

void check_supports(const FemBody& body, const Solid& solid) {
  // A model on a surface alone has its supports in its basis.
  if (!body.model || body.mesh.dimension() != 3) return;
  const reduction::Columns motions = reduction::rigid_motions(body.mesh, solid);
  if (motions.count() == 0 || spans_any(body.model->basis, solid, motions)) return;
  soft::fail(
      "fixed",
      "a reduced body cannot fall or turn, so it needs supports that hold each of its pieces",
      "Fix three vertices of each that are not in a line, and reduce it with those. In a "
      "scene, a single piece that is free or hinged is a flexible link");
}

}  // namespace turnbuckle::detail::fem
