#pragma once

#include <string>
#include <vector>

#include "turnbuckle/core/export.h"
#include "turnbuckle/core/status.hpp"
#include "turnbuckle/formats/dense_matrix.hpp"
#include "turnbuckle/multibody/model.hpp"
#include "turnbuckle/solvers/options.hpp"

// Later releases may add members at the end of these structs.
namespace turnbuckle {

struct [[nodiscard]] EquilibriumResult {
  Status status = Status::ok;  ///< `no_convergence` if something falls or turns for ever.
  int iterations = 0;

  explicit operator bool() const { return status == Status::ok; }
};

/// Moves a started state downhill to rest, with signals as at its time, spool valves shut, and
/// whatever is driven by velocity held still. A state that is balanced already stays, stable or
/// not. If this fails, the state is as it was.
TURNBUCKLE_API EquilibriumResult find_equilibrium(const Model& model, State& state,
                                                  const SolverOptions& solver = {});

/// The most degrees of freedom that linearise() takes.
inline constexpr Index max_linearised_freedoms = 2000;

/// M x'' + C x' + K x = 0, for small motions x about a state at rest.
struct Linearisation {
  /// What each x is: "joint NAME[index]" and "link NAME[index]" where those suffice, and else
  /// "body NAME.x" to ".rz", in world axes. A part without a name has its number.
  std::vector<std::string> coordinates{};
  DenseMatrix<double> mass{0, 0};
  DenseMatrix<double> damping{0, 0};
  DenseMatrix<double> stiffness{0, 0};
  /// Undamped and ascending, from the symmetric part of K. An unstable mode has minus its rate of
  /// growth over 2 pi.
  std::vector<double> frequencies_hz{};
  /// A column of x for each frequency, of unit modal mass.
  DenseMatrix<double> shapes{0, 0};
};

/// For a state that find_equilibrium() gave; one that moves is refused. Friction and velocity
/// motors count as stuck, and each takes a freedom away.
TURNBUCKLE_API Linearisation linearise(const Model& model, const State& state);

}  // namespace turnbuckle
