#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "turnbuckle/collision/tool.hpp"
#include "turnbuckle/collision/voxel_grid.hpp"
#include "turnbuckle/core/device.hpp"
#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/core/instruction_set.hpp"
#include "turnbuckle/core/status.hpp"
#include "turnbuckle/formats/mesh.hpp"

// Set the members of these structs by name. Later releases may add members at the end.
namespace turnbuckle {

/// A mass at each vertex, a spring along each edge, and a pressure in each tet.
struct SpringBody {
  /// At rest, where it starts. It needs a material, unless there are `masses` and a `stiffness`.
  Mesh mesh{};
  std::vector<Index> fixed{};
  Vector3 velocity{};  ///< Of the mass centre.
  Vector3 angular_velocity{};
  double damping = 0;       ///< Of velocity, in 1 / s.
  double thickness = 1e-3;  ///< Of a sheet, or a rope's diameter.
  double friction = 0.5;
  /// Each spring's and tet's damping over its stiffness, in s. By default it gives the fastest
  /// vibration a tenth of critical damping. More makes the stable step shorter.
  std::optional<double> relaxation{};
  std::vector<double> masses{};  ///< One for each vertex or one for all, in place of the density.
  /// Of every spring, in N/m, in place of the material's elasticity. Tets then have no pressure.
  std::optional<double> stiffness{};
};

struct SpringOptions {
  Vector3 gravity{};
  double step = 1e-3;  ///< It is split into as many substeps as are stable.
  bool single_precision = false;
  int threads = 1;  ///< 0 is one for each core.
  Device device = Device::cpu;
  InstructionSet instruction_set = InstructionSet::automatic;
  int threads_per_block = 256;   ///< On a GPU.
  bool sorts_by_valence = true;  ///< This changes only the speed and the rounding.
};

struct SpringSurroundings {
  std::optional<VoxelGrid> voxels{};  ///< Which no free mass can enter.
  std::vector<PlacedTool> tools{};
};

/// One body of masses and springs, stepped by Verlet's rule. Vertices keep their numbers, and cuts
/// add new ones after them. Results have the same bits on any number of threads, and a step
/// allocates only to cut. It is for one thread at a time, in its queries too.
class TURNBUCKLE_API SpringSystem {
 public:
  /// Throws Error, with a place such as "damping" or "tools[0].radius".
  explicit SpringSystem(SpringBody body, const SpringOptions& options = {},
                        const SpringSurroundings& surroundings = {});
  SpringSystem(SpringSystem&& other) noexcept;
  SpringSystem& operator=(SpringSystem&& other) noexcept;
  ~SpringSystem();

  /// On a GPU this may return before the work is done, and a failure then shows in a later call.
  Status step();
  /// Waits for the steps so far.
  Status wait();
  /// Starts to copy the state back from a GPU, and returns. Queries do so themselves if they must.
  void copy_back();

  double time() const;
  /// The longest substep that it takes, which leaves room for the stiffening of a deep press.
  double stable_step() const;
  /// In the last step. There are more while it is much stretched, or a tool is fast.
  int substeps() const;
  std::size_t spring_count() const;
  std::vector<std::string> warnings() const;

  // These stay valid until the next call that is not const.
  std::span<const Vector3> positions() const;
  std::span<const Vector3> velocities() const;  ///< The mean over the last substep.
  std::span<const double> masses() const;
  /// At rest, as it is now cut, with tets for hexahedra and without degenerate elements.
  const Mesh& mesh() const;
  /// For each vertex, the earlier one that it was split from, or else itself.
  std::span<const Index> parents() const;
  /// Of the springs and tets on each vertex. A support bears this and the vertex's weight.
  std::vector<Vector3> internal_forces() const;

  /// Kinetic, elastic, and of gravity with its zero at the origin.
  double energy() const;
  double kinetic_energy() const;
  Vector3 momentum() const;
  Vector3 angular_momentum() const;  ///< About the origin.

  // Each takes one for each vertex.
  void set_positions(std::span<const Vector3> positions);
  void set_velocities(std::span<const Vector3> velocities);
  void set_forces(std::span<const Vector3> forces);  ///< They stay until replaced.

  /// The vertex arrives at `target` at the end of the next step, and stays.
  void pin(Index vertex, const Vector3& target);
  void release(Index vertex);

  /// The tool moves evenly to `target` in the next step.
  void move_tool(Index tool, const ToolState& target);
  /// The mean over the last step. A GPU sends it back as the step ends, and this waits for it.
  Wrench tool_load(Index tool) const;

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
