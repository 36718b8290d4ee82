#include <fmt/core.h>

#include "collision/soft/checks.hpp"
#include "fem/checks.hpp"
#include "fem/solid.hpp"
#include "turnbuckle/fem/reduced_model.hpp"

namespace turnbuckle {
namespace {

using namespace detail::soft;

void check_finite(const char* place, std::span<const double> values, std::size_t count) {
  if (values.size() != count) {
    fail(place, fmt::format("it has {} numbers, where {} are needed", values.size(), count),
         "Give the forces that were made with this basis");
  }
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
    fail(place, "it has a number that is not finite", "Make the model again");
}

void check_model(const ReducedModel& model, const Mesh& mesh) {
  const std::size_t size = model.basis.columns();
  detail::check_basis("model.basis", model.basis, mesh.vertices.size());
  if (const auto& forces = model.polynomial) {
    if (std::cmp_not_equal(forces->size, size)) {
      fail("model.polynomial",
           fmt::format("it has {} coordinates, and the basis has {}", forces->size, size),
           "Give the forces that were made with this basis");
    }
    const std::size_t pairs = size * (size + 1) / 2;
    check_finite("model.polynomial.linear", forces->linear, size * size);
    check_finite("model.polynomial.quadratic", forces->quadratic, size * pairs);
    check_finite("model.polynomial.cubic", forces->cubic, size * pairs * (size + 2) / 3);
  } else if (const auto& cubature = model.cubature; cubature && !cubature->elements.empty()) {
    check_finite("model.cubature.weights", cubature->weights, cubature->elements.size());
    for (const double weight : cubature->weights)
      check_range("model.cubature.weights", weight, 0, 1e30);
    for (const Index element : cubature->elements)
      check_number("model.cubature.elements", element, mesh.element_count());
  } else {
    fail("model", "it has no forces", "Give it a polynomial or a cubature");
  }
}

detail::fem::Solid checked_solid(const FemBody& body) {
  detail::check_body(body);
  return detail::fem::Solid(body);
}

}  // namespace

void detail::check_basis(const char* place, const DenseMatrix<double>& basis,
                         std::size_t vertices) {
  if (basis.columns() == 0 || std::cmp_not_equal(basis.rows(), 3 * vertices)) {
    fail(place,
         fmt::format("it is {} x {}, and the mesh has {} vertices", basis.rows(), basis.columns(),
                     vertices),
         "Give the mesh that it was made for: a basis has three rows for each vertex");
  }
  check_finite(place, basis.values(), basis.values().size());
}

void detail::check_body(const FemBody& body) {
  const Mesh& mesh = body.mesh;
  const bool is_solid = mesh.dimension() == 3;
  if (!is_solid && !(body.model && body.model->polynomial)) {
    fail("mesh", "it has no tets or hexahedra",
         "Give a volume mesh, or fill the surface with tets");
  }
  const double any_mass = 1;
  check_makeup(mesh,
               {body.fixed, std::span(&any_mass, is_solid ? 0 : 1), body.velocity,
                body.angular_velocity, body.damping, body.friction, 1},
               is_solid);
  check_range("relaxation", body.relaxation, 0, 1e6);
  check_range("tolerance", body.tolerance, 0, 0.1);
  for (Index k = 0; k < std::ssize(mesh.materials) && is_solid; ++k) {
    const bool is_used =
        mesh.material_of.empty() ? k == 0 : std::ranges::count(mesh.material_of, k) > 0;
    if (is_used && mesh.materials[k].poisson >= 0.5) {
      fail(fmt::format("mesh.materials[{}].poisson", k), "these elements cannot be incompressible",
           "Use less than 0.5, such as 0.45");
    }
  }
  if (body.model) check_model(*body.model, mesh);
}

std::vector<Index> free_vertices(const FemBody& body) { return checked_solid(body).free_vertices; }

CooMatrix<double> stiffness_matrix(const FemBody& body) {
  return stiffness_at_rest(checked_solid(body));
}

CooMatrix<double> mass_matrix(const FemBody& body) { return mass_of_free(checked_solid(body)); }

}  // namespace turnbuckle
