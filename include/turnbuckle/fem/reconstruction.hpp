#pragma once

#include <memory>
#include <span>

#include "turnbuckle/core/device.hpp"
#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/core/instruction_set.hpp"
#include "turnbuckle/formats/dense_matrix.hpp"
#include "turnbuckle/formats/mesh.hpp"

// Set the members of these structs by name. Later releases may add members at the end.
namespace turnbuckle {

struct ReconstructionOptions {
  int threads = 1;  ///< 0 is one for each core.
  Device device = Device::cpu;
  InstructionSet instruction_set = InstructionSet::automatic;
};

/// Turns reduced coordinates z into points, for one instance of a body or many. T is float or
/// double, for the results and for its own copy of the basis.
///
/// A call takes size() coordinates for each instance, one instance after another, and gives
/// point_count() points for each. It allocates only if it has more instances than any call before.
/// Results have the same bits on any number of threads. It serves one thread at a time.
template <class T>
class TURNBUCKLE_API Reconstruction {
 public:
  using Point = std::array<T, 3>;

  /// Of all the vertices. The basis U has three rows for each of `rest`. Throws Error.
  Reconstruction(const DenseMatrix<double>& basis, std::span<const Vector3> rest,
                 const ReconstructionOptions& options = {});
  /// Of some, in the order given.
  static Reconstruction of_vertices(const DenseMatrix<double>& basis, std::span<const Vector3> rest,
                                    std::span<const Index> vertices,
                                    const ReconstructionOptions& options = {});
  /// Of points that are tied to the mesh, such as those of a display surface.
  static Reconstruction of_embedded(const DenseMatrix<double>& basis, std::span<const Vector3> rest,
                                    const Embedding& embedding,
                                    const ReconstructionOptions& options = {});
  /// One that was moved from may only be assigned to or destroyed.
  Reconstruction(Reconstruction&& other) noexcept;
  Reconstruction& operator=(Reconstruction&& other) noexcept;
  ~Reconstruction();

  Index size() const;
  std::size_t point_count() const;

  /// rest + U z.
  void positions(std::span<const double> z, std::span<Point> points);
  /// U z. The rates of the coordinates give velocities.
  void displacements(std::span<const double> z, std::span<Point> points);

  // For Device::cuda, with results that stay on the GPU. They are there when the call returns.
  void positions(std::span<const double> z, GpuSpan<Point> points);
  void positions(GpuSpan<const double> z, GpuSpan<Point> points);
  void displacements(std::span<const double> z, GpuSpan<Point> points);
  void displacements(GpuSpan<const double> z, GpuSpan<Point> points);

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
