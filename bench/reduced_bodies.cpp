#include "bench/reduced_bodies.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "bench/harness.hpp"
#include "fem/reduction/inspection.hpp"
#include "turnbuckle/fem/reduction.hpp"

namespace turnbuckle::bench {

ReducedBeams::ReducedBeams(Index size) {
  FemBody body{.mesh = make_block({11, 3, 3}, {1, 0.12, 0.08})};
  body.mesh.materials = {{.density = 1000, .young = 3e6, .poisson = 0.4}};
  for (Index k = 0; k < std::ssize(body.mesh.vertices); k += 11) body.fixed.push_back(k);
  Index modes = 1;
  while (detail::basis_size({.linear_modes = modes}) < size) ++modes;
  const ModalBasis found = make_basis(body, {.linear_modes = modes, .size = size});
  require(found.status == Status::ok && found.basis.columns() == size, "the basis");

  Cubature all{std::vector<Index>(body.mesh.element_count()),
               std::vector<double>(body.mesh.element_count(), 1)};
  std::iota(all.elements.begin(), all.elements.end(), 0);
  by_polynomial = by_cubature = body;
  by_polynomial.model = std::make_shared<ReducedModel>(
      ReducedModel{.basis = found.basis, .polynomial = cubic_forces(body, found.basis)});
  by_cubature.model =
      std::make_shared<ReducedModel>(ReducedModel{.basis = found.basis, .cubature = all});
}

ReducedBatch swinging_beams(const FemBody& body, std::size_t count, ReducedBatchOptions options) {
  options.step = 1e-3;
  ReducedBatch batch(body, count, options);
  const auto last = static_cast<double>(std::max<std::size_t>(count, 2) - 1);
  for (std::size_t k = 0; k < count; ++k)
    batch.set_gravity(k, {0, 0, -9.81 * (1 + static_cast<double>(k) / last)});
  return batch;
}

RandomBasis::RandomBasis(Index vertices, Index size, Index instances)
    : basis(3 * vertices, size),
      rest(make_rope(vertices, 1).vertices),
      z(static_cast<std::size_t>(size) * instances) {
  std::mt19937 random(size);
  const auto draw = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
  std::ranges::generate(basis.values(), draw);
  std::ranges::generate(z, draw);
}

template <class T>
void RandomBasis::check(const std::vector<std::array<T, 3>>& points) const {
  std::vector<double> expected(basis.rows()), found(basis.rows());
  basis.multiply(std::span(z).last(basis.columns()), expected);
  for (std::size_t k = 0; k < expected.size(); ++k) {
    expected[k] += rest[k / 3][k % 3];
    found[k] = std::span(points).last(rest.size())[k / 3][k % 3];
  }
  require(agree(found, expected, 50 * std::numeric_limits<T>::epsilon()), "the reconstruction");
}
template void RandomBasis::check(const std::vector<std::array<float, 3>>&) const;
template void RandomBasis::check(const std::vector<std::array<double, 3>>&) const;

bool agree(std::span<const double> found, std::span<const double> expected, double share) {
  double largest = 0;
  for (const double value : expected) largest = std::max(largest, std::abs(value));
  return std::ranges::equal(found, expected,
                            [&](double a, double b) { return std::abs(a - b) <= share * largest; });
}

}  // namespace turnbuckle::bench
