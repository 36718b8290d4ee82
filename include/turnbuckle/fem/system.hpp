#pragma once

#include <span>
#include <string>

#include "turnbuckle/collision/shape.hpp"
#include "turnbuckle/collision/tool.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/core/status.hpp"
#include "turnbuckle/fem/body.hpp"
#include "turnbuckle/solvers/options.hpp"

// Set the members of these structs by name. Later releases may add members at the end.
namespace turnbuckle {

struct FemOptions {
  Vector3 gravity{};
  double step = 1e-3;
  /// Its `kind` is replaced. Its threads and instruction set serve the elements too.
  SolverOptions solver{};
};

struct FemSurroundings {
  std::vector<Shape> shapes{};  ///< Fixed in the world.
  std::vector<PlacedTool> tools{};
  /// The most that each touch of a tool may have, in N/m. A reduced body answers a touch with much
  /// of its mass, so for a HapticChannel keep this under a sixth of its `mass` / step^2.
  double tool_stiffness = 1e30;
};

/// Counts since the system was made.
struct FemEffort {
  std::int64_t iterations = 0;
  std::int64_t factorisations = 0;
};

/// One body of finite elements, full or reduced, with implicit steps. Results have the same bits on
/// any number of threads, and a step allocates nothing. It is for one thread at a time, in its
/// queries too.
class TURNBUCKLE_API FemSystem {
 public:
  /// Throws Error, with a place such as "damping" or "tools[0].radius".
  explicit FemSystem(FemBody body, const FemOptions& options = {},
                     const FemSurroundings& surroundings = {});
  FemSystem(FemSystem&& other) noexcept;
  FemSystem& operator=(FemSystem&& other) noexcept;
  ~FemSystem();

  /// A step that does not converge is split. If that fails too, the body is left as it was.
  Status step();
  /// Brings it to rest under its loads, which are raised in stages, as are the moves of pins and
  /// tools. There is no friction. If it fails, the body is left as it was.
  Status settle();

  double time() const;
  int substeps() const;  ///< In the last step, or the stages of settle().
  FemEffort effort() const;
  std::vector<std::string> warnings() const;
  const Mesh& mesh() const;
  std::span<const double> masses() const;  ///< The sums of the mass matrix's rows.

  // These stay valid until the next call that is not const. A reduced body works them out when it
  // is asked.
  std::span<const Vector3> positions() const;
  std::span<const Vector3> velocities() const;
  /// Von Mises's measure of the Cauchy stress, as a mean by volume around each vertex.
  std::span<const double> stresses() const;
  /// A reduced body's z, or else three displacements for each vertex.
  std::span<const double> coordinates() const;
  /// Of one vertex, without the work for the rest.
  Vector3 position(Index vertex) const;
  Vector3 velocity(Index vertex) const;
  /// Of the elements on each vertex. A support bears this and the vertex's weight.
  std::vector<Vector3> internal_forces() const;

  /// Kinetic, elastic, and of gravity with its zero at the origin.
  double energy() const;
  double kinetic_energy() const;
  double elastic_energy() const;
  Vector3 momentum() const;
  Vector3 angular_momentum() const;  ///< About the origin.

  // Each takes one for each vertex. A reduced body takes the nearest that its basis has.
  void set_positions(std::span<const Vector3> positions);
  void set_velocities(std::span<const Vector3> velocities);
  void set_forces(std::span<const Vector3> forces);  ///< They stay until replaced.
  void set_force(Index vertex, const Vector3& force);

  /// The vertex arrives at `target` at the end of the next step, and stays. A reduced body is
  /// pulled there by a stiff spring, and throws Error for a vertex that its basis holds still.
  void pin(Index vertex, const Vector3& target);
  void release(Index vertex);

  /// The tool moves evenly to `target` in the next step.
  void move_tool(Index tool, const ToolState& target);
  Wrench tool_load(Index tool) const;  ///< The mean over the last step.

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
