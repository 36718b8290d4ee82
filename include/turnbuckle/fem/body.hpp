#pragma once

#include <memory>

#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/formats/coo_matrix.hpp"
#include "turnbuckle/formats/mesh.hpp"

// Set the members of these structs by name. Later releases may add members at the end.
namespace turnbuckle {

struct ReducedModel;

/// A lumped mass has each row's sum on its diagonal.
enum class MassMatrix { consistent, lumped };

enum class FemScheme {
  newmark,  ///< With beta 1/4 and gamma 1/2. It is of second order, and damps nothing.
  euler,    ///< Implicit. It damps what the step cannot resolve.
};

/// A St. Venant-Kirchhoff solid of linear tets and trilinear hexahedra.
struct FemBody {
  Mesh mesh{};  ///< At rest, where it starts.
  std::vector<Index> fixed{};
  Vector3 velocity{};  ///< Of the mass centre.
  Vector3 angular_velocity{};
  /// Rayleigh's damping is `damping` times the mass, in 1 / s, plus `relaxation` times the
  /// stiffness, in s.
  double damping = 0;
  double relaxation = 0;
  double friction = 0.5;
  MassMatrix mass_matrix = MassMatrix::consistent;
  FemScheme scheme = FemScheme::newmark;
  /// Newton's method stops when its error is this share of what the forces add to the step's move.
  /// At 0 a step that touches nothing takes one iteration with a fresh tangent, and is not checked.
  double tolerance = 1e-3;
  /// With one, the body moves only within the model's basis.
  std::shared_ptr<const ReducedModel> model{};
};

/// The vertices that can move, rising: those that are in an element and not fixed.
TURNBUCKLE_API std::vector<Index> free_vertices(const FemBody& body);

// Lower triangles at rest, of the whole mesh. Row 3 k + c is component c of free vertex k.
TURNBUCKLE_API CooMatrix<double> stiffness_matrix(const FemBody& body);
TURNBUCKLE_API CooMatrix<double> mass_matrix(const FemBody& body);

}  // namespace turnbuckle
