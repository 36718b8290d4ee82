#pragma once

#include <functional>
#include <string_view>

#include "turnbuckle/core/export.h"
#include "turnbuckle/core/status.hpp"
#include "turnbuckle/fem/reduced_model.hpp"

// From a solid to a reduced model. Bad input throws Error, and a body's own model plays no part.
// Set the members of these structs by name. Later releases may add members at the end.
namespace turnbuckle {

inline constexpr Index max_modes = 500;
inline constexpr Index max_modes_with_derivatives = 50;
/// The polynomial's memory, and the time to find it, grow as the fourth power of its size.
inline constexpr Index max_polynomial_size = 100;

struct ReductionWork {
  int threads = 1;  ///< 0 is one for each core. Results have the same bits on any number.
  /// Gets a stage's name, and the share of it that is done, on the calling thread. It may throw.
  std::function<void(std::string_view stage, double share)> progress{};
};

struct ModeOptions {
  Index count = 10;  ///< With the rigid modes. A body that has fewer gives all that it has.
  bool derivatives = false;
};

/// Fields have a column each, in which row 3 v + c is component c of vertex v.
struct [[nodiscard]] LinearModes {
  Status status = Status::ok;
  /// The motions without strain that the supports and the mesh allow. They come first, at 0 Hz.
  Index rigid_count = 0;
  std::vector<double> frequencies{};  ///< In Hz, rising.
  DenseMatrix<double> shapes{0, 0};   ///< Orthonormal in the mass.
  /// psi_ij = -K^-1 (dK/du phi_i) phi_j, for modes i <= j that are not rigid, with j running
  /// fastest. They are orthogonal in the mass to the rigid modes.
  DenseMatrix<double> derivatives{0, 0};
};

/// The lowest modes at rest.
TURNBUCKLE_API LinearModes find_modes(const FemBody& body, const ModeOptions& options = {},
                                      const ReductionWork& work = {});

struct BasisOptions {
  Index linear_modes = 10;  ///< Not counting rigid ones.
  /// At 0, all that the modes and their derivatives span. It is less if they span less.
  Index size = 0;
  bool derivatives = true;
  /// For a flexible link: sets of vertices that each move only as a whole. The basis holds the
  /// first still with the fixed vertices, and has up to six static shapes for each of the others.
  std::vector<std::vector<Index>> attachments{};
};

struct [[nodiscard]] ModalBasis {
  Status status = Status::ok;
  Index rigid_count = 0;
  std::vector<double> mode_frequencies{};  ///< Of the linear modes that are not rigid, in Hz.
  /// U' M U = I, and U' K U is diagonal and rises. It is orthogonal in the mass to the rigid modes.
  DenseMatrix<double> basis{0, 0};
  std::vector<double> frequencies{};  ///< Of its columns.
};

TURNBUCKLE_API ModalBasis make_basis(const FemBody& body, const BasisOptions& options,
                                     const ReductionWork& work = {});

/// The exact reduced force in any basis.
TURNBUCKLE_API CubicForces cubic_forces(const FemBody& body, const DenseMatrix<double>& basis,
                                        const ReductionWork& work = {});

struct [[nodiscard]] FittedCubature {
  Status status = Status::ok;  ///< If the tolerance is missed, the cubature is the best found.
  Cubature cubature{};
  // Of the force, relative to the exact one, on 200 poses that played no part in the fit.
  double error = 0;  ///< The root mean square.
  double worst_error = 0;
};

/// Chooses few elements, such that `error` is within the tolerance. The model needs a polynomial.
TURNBUCKLE_API FittedCubature fit_cubature(const FemBody& body, const ReducedModel& model,
                                           double tolerance = 0.02, const ReductionWork& work = {});

}  // namespace turnbuckle
