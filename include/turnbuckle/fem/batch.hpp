#pragma once

#include <memory>
#include <span>

#include "turnbuckle/core/device.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/core/instruction_set.hpp"
#include "turnbuckle/core/status.hpp"
#include "turnbuckle/fem/body.hpp"

// Set the members of these structs by name. Later releases may add members at the end.
namespace turnbuckle {

struct ReducedBatchOptions {
  Vector3 gravity{};  ///< Each instance starts with it.
  double step = 1e-3;
  int threads = 1;  ///< 0 is one for each core.
  Device device = Device::cpu;
  InstructionSet instruction_set = InstructionSet::automatic;
};

struct VertexForce {
  Index vertex = 0;
  Vector3 force{};
};

/// Many instances of one reduced body, which touch nothing. Each takes the step that a FemSystem
/// would, under its own loads.
///
/// An instance's bits depend neither on the others nor on the number of threads. Only the
/// constructor allocates. A batch serves one thread at a time, in its queries too.
class TURNBUCKLE_API ReducedBatch {
 public:
  /// The body needs a model. Throws Error, with a place such as "damping".
  ReducedBatch(const FemBody& body, std::size_t count, const ReducedBatchOptions& options = {});
  /// One that was moved from may only be assigned to or destroyed.
  ReducedBatch(ReducedBatch&& other) noexcept;
  ReducedBatch& operator=(ReducedBatch&& other) noexcept;
  ~ReducedBatch();

  std::size_t count() const;
  Index size() const;  ///< The coordinates of one instance.

  /// Returns how many instances failed. One whose tangent is not positive definite, or that does
  /// not converge, tries again with up to 64 substeps. If that fails too, it is left as it was.
  [[nodiscard]] std::size_t step();

  // These stay valid until the next call that is not const. The first two are of the last step.
  std::span<const Status> statuses() const;
  std::span<const int> substeps() const;  ///< 0 for an instance that failed.
  /// One instance after another, as a Reconstruction takes them.
  std::span<const double> coordinates() const;
  std::span<const double> rates() const;  ///< Of the coordinates.
  // For Device::cuda, without a copy to the host.
  GpuSpan<const double> coordinates_on_gpu() const;
  GpuSpan<const double> rates_on_gpu() const;

  void set_state(std::size_t instance, std::span<const double> coordinates,
                 std::span<const double> rates);
  /// They take the place of all the forces that the instance had, and stay until replaced.
  void set_forces(std::size_t instance, std::span<const VertexForce> forces);
  void set_gravity(std::size_t instance, const Vector3& gravity);

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
