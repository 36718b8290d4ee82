#pragma once

#include "fem/reduction/algebra.hpp"
#include "fem/solid.hpp"
#include "turnbuckle/solvers/solver.hpp"

namespace turnbuckle::detail::fem::reduction {

/// Carries a numerical outcome up to the public function, which returns it.
struct NumbersFailed {
  Status status;
};

/// Spans the null space of the stiffness, over the free vertices.
Columns rigid_motions(const Mesh& mesh, const Solid& solid);

/// A solid's matrices at rest, with the stiffness factored. Vectors have three numbers for each
/// free vertex. The solid and the algebra must outlive it, and it may throw NumbersFailed.
class Structure {
 public:
  Structure(const Mesh& mesh, const Solid& solid, const Algebra& algebra);

  const Solid& solid() const { return solid_; }
  const Algebra& algebra() const { return algebra_; }
  Index size() const { return stiffness_.rows(); }
  const Columns& rigid() const { return rigid_; }  ///< Orthonormal in the mass.

  void times_mass(const double* x, double* y) const;
  Columns times_mass(const Columns& x) const;
  Columns times_stiffness(const Columns& x) const;

  /// Turns loads into displacements, both without their parts along `known`, which are orthonormal
  /// in the mass and include the rigid modes. `mass_known` is the mass times them.
  void deflect(const Columns& known, const Columns& mass_known, Columns& loads);
  /// Takes out of x its parts along `known`, which are orthonormal in the mass.
  void remove(const Columns& known, Columns& x) const;
  /// The same span, orthonormal in the mass. The columns must be far from dependent.
  Columns orthonormal(const Columns& x) const;
  /// The modes within the span of orthonormal columns, and their squared angular frequencies.
  Eigenpairs modes_within(const Columns& x) const;

  /// With rows for all the mesh's vertices.
  DenseMatrix<double> on_mesh(const Columns& x) const;

 private:
  struct Neighbour {
    Index row;
    double mass;
  };
  void list_masses();

  const Solid& solid_;
  const Algebra& algebra_;
  CooMatrix<double> stiffness_;
  /// Each vertex's count of neighbours and its first row. Equal counts come together, so that the
  /// processor foresees where a sum ends.
  std::vector<std::array<Index, 2>> mass_rows_;
  std::vector<Neighbour> masses_;
  Columns rigid_;
  Solver<double> solver_;
};

/// The lowest modes that are not rigid, with their squared angular frequencies. There must be that
/// many.
Eigenpairs elastic_modes(Structure& structure, Index count);

/// The lowest `count` of the modes that are not `known`, as far as one Krylov space holds them.
Eigenpairs lanczos(Structure& structure, const Columns& known, Index count, double tolerance,
                   unsigned seed);
Index lanczos_vectors(Index count);

/// For i <= j, with j running fastest.
Columns modal_derivatives(Structure& structure, const Columns& modes);

/// The modes of a body in which sets of vertices are rigid.
struct JoinedModes {
  Eigenpairs lowest;
  Columns rest;  ///< With those, they span the static shapes of the sets.
  Columns derivatives;
};

/// `inner` is `outer` with the sets held too.
JoinedModes joined_modes(const Mesh& mesh, Structure& outer, Structure& inner,
                         std::span<const std::vector<Index>> sets, const BasisOptions& options);

/// Orthonormal in the mass, with at most `size` columns. There may be no derivatives. If there are
/// `further` modes, it keeps those and all the modes.
Columns choose_basis(const Structure& structure, const Eigenpairs& modes, Columns derivatives,
                     Index size, const Columns* further = nullptr);

}  // namespace turnbuckle::detail::fem::reduction
