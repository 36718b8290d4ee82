#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "turnbuckle/formats/mesh.hpp"

// Set the members of these by name. Later releases may add members at the end.
namespace turnbuckle {

/// The compliance of every constraint of a kind; 0 is rigid. A kind that has none is left out.
struct PbdConstraints {
  std::optional<double> distance{};  ///< Of each edge, in m / N.
  std::optional<double> bending{};   ///< Of a sheet's dihedral angles, in rad / (N m).
  std::optional<double> area{};      ///< Of a sheet's triangles, in m^3 / N.
  std::optional<double> volume{};    ///< Of a solid's tets, in m^5 / N.
  /// The numbers are classic PBD's stiffnesses in their place: the share of an error, from 0 to 1,
  /// that a substep removes.
  bool classic = false;
};

/// A solid, a cloth, a rope or loose grains, as the mesh's elements say.
struct PbdBody {
  /// At rest, where it starts. It needs a material, unless there are `masses` and `constraints`.
  Mesh mesh{};
  std::vector<Index> fixed{};
  Vector3 velocity{};  ///< Of the mass centre.
  Vector3 angular_velocity{};
  double damping = 0;       ///< Of velocity, in 1 / s.
  double thickness = 1e-3;  ///< Of a cloth, or a rope's diameter.
  /// How far its vertices keep from shapes. Grains need it. By default a solid's is 0, and a
  /// cloth's or a rope's is half its thickness, or 0.15 of a mean edge if that is more.
  std::optional<double> radius{};
  double friction = 0.5;  ///< Between two bodies, the lesser holds.
  bool self_collision = true;
  /// It tears where an edge has stretched by this share of its length.
  double tear_strain = std::numeric_limits<double>::infinity();
  std::vector<double> masses{};  ///< One for each vertex or one for all, in place of the density.
  std::optional<PbdConstraints> constraints{};  ///< In place of the material's elasticity.
};

}  // namespace turnbuckle
