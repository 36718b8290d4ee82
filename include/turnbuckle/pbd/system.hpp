#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "turnbuckle/collision/shape.hpp"
#include "turnbuckle/collision/tool.hpp"
#include "turnbuckle/core/device.hpp"
#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/core/instruction_set.hpp"
#include "turnbuckle/core/status.hpp"
#include "turnbuckle/pbd/body.hpp"

// Set the members of these structs by name. Later releases may add members at the end.
namespace turnbuckle {

enum class PbdSolver { gauss_seidel, jacobi };

struct PbdOptions {
  Vector3 gravity{};
  double step = 1.0 / 60;
  int substeps = 0;    ///< At 0, enough for the bodies to be about as stiff as their materials.
  int iterations = 1;  ///< In each substep.
  PbdSolver solver = PbdSolver::gauss_seidel;
  bool single_precision = false;
  int threads = 1;  ///< 0 is one for each core.
  Device device = Device::cpu;
  InstructionSet instruction_set = InstructionSet::automatic;
  int threads_per_block = 256;  ///< On a GPU.
  /// For the choice of substeps: the most force that a cloth or a rope must carry, beyond the
  /// weight of the bodies. It may be infinite.
  double heaviest_load = 0;
};

/// A rigid body that particles touch, or are attached to.
struct PbdRigid {
  std::vector<Shape> shapes{};
  Pose pose{};  ///< At time 0, about its mass centre.
};

/// Particles meet the shapes that collide with group 1.
struct PbdSurroundings {
  std::vector<Shape> ground{};
  std::vector<PbdRigid> rigids{};
  std::vector<PlacedTool> tools{};
};

/// How a rigid body would move if no particle touched it, in world axes.
struct RigidMotion {
  Pose pose{};
  Vector3 velocity{};
  Vector3 angular_velocity{};
  Vector3 acceleration{};
  Vector3 angular_acceleration{};
  /// The inverse of its 6 x 6 mass matrix, with forces before torques. At 0 nothing can push it.
  std::array<double, 36> mobility{};
  /// Points at which something firm holds it up, each with the normal into it. Eight are used.
  std::span<const std::array<Vector3, 2>> supports{};
  /// Whether `pose` corrects the last step's. A body that is being touched then gets there over a
  /// few steps, since a jump would make what sticks to it creep.
  bool is_correction = false;
};

/// Extended position-based dynamics, with one solver for all its bodies. Vertices keep their
/// numbers, and cuts and tears add new ones after them. Results have the same bits on any number of
/// threads. A step allocates only to tear, or to make more room for contacts. It is for one thread
/// at a time, in its queries too.
class TURNBUCKLE_API PbdSystem {
 public:
  /// Throws Error, with a place such as "bodies[2].thickness" or "substeps".
  explicit PbdSystem(std::vector<PbdBody> bodies, const PbdOptions& options = {},
                     const PbdSurroundings& surroundings = {});
  PbdSystem(PbdSystem&& other) noexcept;
  PbdSystem& operator=(PbdSystem&& other) noexcept;
  ~PbdSystem();

  /// On a GPU this may return before the work is done, and a failure then shows in a later call.
  /// After `not_finite` or `too_many_contacts`, set the positions and velocities before going on.
  Status step();
  /// Waits for the steps so far.
  Status wait();
  /// Starts to copy the state back from a GPU, and returns. Queries do so themselves if they must.
  void copy_back();

  double time() const;
  int substeps() const;
  /// Reasons to distrust the results, such as a material that is too stiff for the substeps.
  std::vector<std::string> warnings() const;

  // These stay valid until the next call that is not const.
  std::span<const Vector3> positions(Index body) const;
  std::span<const Vector3> velocities(Index body) const;
  std::span<const double> masses(Index body) const;
  /// At rest, as it is now cut, with tets for hexahedra and without degenerate elements.
  const Mesh& mesh(Index body) const;
  /// For each vertex, the earlier one that it was split from, or else itself.
  std::span<const Index> parents(Index body) const;

  /// Kinetic, elastic, and of gravity with its zero at the origin.
  double energy() const;
  double kinetic_energy() const;
  Vector3 momentum() const;
  Vector3 angular_momentum() const;  ///< About the origin.

  // Each takes one for each vertex. Setting positions takes the pins along, and costs as much as
  // making the system.
  void set_positions(Index body, std::span<const Vector3> positions);
  void set_velocities(Index body, std::span<const Vector3> velocities);
  void set_forces(Index body, std::span<const Vector3> forces);  ///< They stay until replaced.

  /// The vertex arrives at `target` at the end of the next step, and stays.
  void pin(Index body, Index vertex, const Vector3& target);
  /// Ties the vertex to a rigid body, where the two are now.
  void attach(Index body, Index vertex, Index rigid);
  void release(Index body, Index vertex);

  /// From the start of the next step. It goes on so until the next call.
  void move(Index rigid, const RigidMotion& motion);
  /// The mean force on it in the last step, and the torque about its mass centre.
  Wrench load(Index rigid) const;

  /// The tool moves evenly to `target` in the next step.
  void move_tool(Index tool, const ToolState& target);
  /// The mean over the last step.
  Wrench tool_load(Index tool) const;

  /// Parts the elements on the two sides of a blade's path, and returns whether any came apart.
  /// Calls after successive steps allow for how the bodies moved in between.
  bool cut(const Blade& from, const Blade& to);

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
