#include "turnbuckle/fem/reduction.hpp"

#include <fmt/core.h>

#include <numbers>

#include "collision/soft/checks.hpp"
#include "fem/checks.hpp"
#include "fem/reduction/cubature.hpp"
#include "fem/reduction/inspection.hpp"
#include "fem/reduction/polynomial.hpp"
#include "fem/reduction/poses.hpp"
#include "fem/reduction/structure.hpp"

namespace turnbuckle {
namespace {

using namespace detail::fem::reduction;
using detail::fem::Solid;
using detail::soft::check_range;
using detail::soft::fail;

Solid checked_solid(const FemBody& body) {
  detail::check_body(body);
  if (body.mesh.dimension() != 3) {
    fail("mesh", "it has no tets or hexahedra",
         "Give a volume mesh, or fill the surface with tets");
  }
  return Solid(body);
}

void check_can_move(const Solid& solid) {
  if (solid.free_vertices.empty()) fail("fixed", "it holds every vertex", "Leave some free");
}

void check_mode_count(const char* place, Index count, bool derivatives) {
  check_range(place, count, 1, max_modes);
  if (!derivatives || count <= max_modes_with_derivatives) return;
  fail(place,
       fmt::format("derivatives are found for up to {} modes, and this is {}",
                   max_modes_with_derivatives, count),
       "Ask for fewer modes, or leave out the derivatives", ErrorCode::limit_exceeded);
}

void append_hertz(std::span<const double> eigenvalues, std::vector<double>& frequencies) {
  for (const double value : eigenvalues)
    frequencies.push_back(std::copysign(std::sqrt(std::abs(value)), value) /
                          (2 * std::numbers::pi));
}

void check_polynomial_size(const DenseMatrix<double>& basis) {
  if (basis.columns() <= max_polynomial_size) return;
  fail("basis",
       fmt::format("it has {} columns, and a polynomial has up to {}", basis.columns(),
                   max_polynomial_size),
       "Choose a smaller size", ErrorCode::limit_exceeded);
}

Index static_count(const BasisOptions& options) {
  return 6 * std::max(static_cast<Index>(options.attachments.size()) - 1, 0);
}

/// With its first `count` attachments fixed too.
Solid held_solid(const FemBody& body, const BasisOptions& options, std::size_t count) {
  if (count == 0) return checked_solid(body);
  FemBody held = body;
  std::vector<bool> is_attached(body.mesh.vertices.size());
  for (std::size_t k = 0; k < count; ++k) {
    const std::string place = fmt::format("attachments[{}]", k);
    const std::vector<Index>& set = options.attachments[k];
    if (set.empty()) fail(place, "it has no vertices", "Give some, or leave it out");
    for (const Index vertex : set) {
      detail::soft::check_number(place.c_str(), vertex, is_attached.size());
      if (is_attached[vertex])
        fail(place, fmt::format("vertex {} is held already", vertex), "Attach each vertex once");
    }
    held.fixed.insert(held.fixed.end(), set.begin(), set.end());
    for (const Index vertex : held.fixed) {
      if (vertex >= 0 && vertex < std::ssize(is_attached)) is_attached[vertex] = true;
    }
  }
  Solid solid = checked_solid(held);
  if (solid.free_vertices.empty()) fail("attachments", "they hold every vertex", "Leave some free");
  return solid;
}

void check_available(const Structure& structure, Index count) {
  const Index available = structure.size() - structure.rigid().count();
  if (count <= available) return;
  fail("linear_modes",
       fmt::format("it is {}, and the body has only {} modes that are not rigid", count, available),
       "Ask for fewer, or give a finer mesh");
}

/// Also gives the eigenvalues of the modes that it is made from.
Columns basis_columns(const FemBody& body, const BasisOptions& options, Structure& structure,
                      std::vector<double>& eigenvalues) {
  const Index size = detail::basis_size(options);
  if (static_count(options) == 0) {
    check_available(structure, options.linear_modes);
    const Eigenpairs modes = elastic_modes(structure, options.linear_modes);
    eigenvalues = modes.values;
    return choose_basis(structure, modes,
                        options.derivatives ? modal_derivatives(structure, modes.vectors)
                                            : Columns(structure.size(), 0),
                        size);
  }
  const Solid solid = held_solid(body, options, options.attachments.size());
  Structure held(body.mesh, solid, structure.algebra());
  check_available(held, options.linear_modes);
  JoinedModes modes =
      joined_modes(body.mesh, structure, held, std::span(options.attachments).subspan(1), options);
  eigenvalues = modes.lowest.values;
  return choose_basis(structure, modes.lowest, std::move(modes.derivatives), size, &modes.rest);
}

}  // namespace

LinearModes find_modes(const FemBody& body, const ModeOptions& options, const ReductionWork& work) {
  check_mode_count("count", options.count, options.derivatives);
  const Algebra algebra(work);
  const Solid solid = checked_solid(body);
  check_can_move(solid);
  try {
    Structure structure(body.mesh, solid, algebra);
    const Index count = std::min(options.count, structure.size());
    const Index rigid_count = std::min(count, structure.rigid().count());
    const Eigenpairs elastic = elastic_modes(structure, count - rigid_count);
    Columns shapes = structure.rigid().slice(0, rigid_count);
    shapes.append(elastic.vectors);

    LinearModes modes{.rigid_count = rigid_count,
                      .frequencies = std::vector<double>(rigid_count),
                      .shapes = structure.on_mesh(shapes)};
    append_hertz(elastic.values, modes.frequencies);
    if (options.derivatives)
      modes.derivatives = structure.on_mesh(modal_derivatives(structure, elastic.vectors));
    return modes;
  } catch (const NumbersFailed& failure) {
    return {.status = failure.status};
  }
}

Index detail::basis_size(const BasisOptions& options) {
  const Index count = options.linear_modes;
  check_mode_count("linear_modes", count, options.derivatives);
  const Index statics = static_count(options);
  const Index span = count + statics + (options.derivatives ? count * (count + 1) / 2 : 0);
  if (statics > 0 && options.size > 0 && options.size < count + statics) {
    fail("size",
         fmt::format("it is {}, and a link keeps its {} linear modes and {} static shapes",
                     options.size, count, statics),
         "Ask for a larger size, or for fewer modes");
  }
  if (options.size < 0 || options.size > span) {
    fail("size",
         fmt::format("it is {}, and {} linear modes {} derivatives span from 1 to {}", options.size,
                     count, options.derivatives ? "with" : "without", span),
         "Ask for a smaller size, or for more modes");
  }
  return options.size == 0 ? span : options.size;
}

ModalBasis make_basis(const FemBody& body, const BasisOptions& options, const ReductionWork& work) {
  detail::basis_size(options);
  const Algebra algebra(work);
  const Solid solid = held_solid(body, options, options.attachments.empty() ? 0 : 1);
  check_can_move(solid);
  try {
    Structure structure(body.mesh, solid, algebra);
    std::vector<double> eigenvalues;
    const Eigenpairs within =
        structure.modes_within(basis_columns(body, options, structure, eigenvalues));
    ModalBasis result{.rigid_count = structure.rigid().count(),
                      .basis = structure.on_mesh(within.vectors)};
    append_hertz(eigenvalues, result.mode_frequencies);
    append_hertz(within.values, result.frequencies);
    return result;
  } catch (const NumbersFailed& failure) {
    return {.status = failure.status};
  }
}

CubicForces cubic_forces(const FemBody& body, const DenseMatrix<double>& basis,
                         const ReductionWork& work) {
  check_polynomial_size(basis);
  detail::check_basis("basis", basis, body.mesh.vertices.size());
  return project_forces(checked_solid(body), basis, Algebra(work));
}

std::vector<double> detail::rest_frequencies(const CubicForces& forces) {
  if (forces.size < 0 || std::ssize(forces.linear) != std::int64_t{forces.size} * forces.size)
    fail("forces.linear", "it is not size x size", "Give forces that were made or read whole");
  std::vector<double> frequencies;
  append_hertz(rest_modes(forces).values, frequencies);
  return frequencies;
}

FittedCubature fit_cubature(const FemBody& body, const ReducedModel& model, double tolerance,
                            const ReductionWork& work) {
  check_range("tolerance", tolerance, 1e-6, 1);
  polynomial_of(model);
  check_polynomial_size(model.basis);
  FemBody reduced = body;
  reduced.model = std::make_shared<ReducedModel>(model);
  return choose_cubature(checked_solid(reduced), model, tolerance, Algebra(work));
}

}  // namespace turnbuckle
