#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "turnbuckle/collision/broad_phase.hpp"
#include "turnbuckle/core/device.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/core/geometry.hpp"
#include "turnbuckle/core/index.hpp"
#include "turnbuckle/core/instruction_set.hpp"
#include "turnbuckle/core/status.hpp"

// Later releases may add members at the end of these structs. An Error's place is the name of the
// member at fault, such as "restitution" or "radii[3]".
namespace turnbuckle {

/// Smooth balls in a box. In two dimensions the box's z is ignored, and every other z must be 0.
struct BallSettings {
  int dimensions = 3;
  Vector3 low{0, 0, 0};  ///< The box's corners.
  Vector3 high{1, 1, 1};
  Vector3 gravity{};
  /// From 0 to 1, between balls and at the walls. Below 1, overlaps are also pushed apart.
  double restitution = 1;
  double step = 1e-3;  ///< Short enough that no ball moves further than its radius.

  std::vector<Vector3> positions{};
  std::vector<Vector3> velocities{};  ///< One for each ball, or none for balls at rest.
  std::vector<double> radii{};        ///< One for each ball, or one for all.
  std::vector<double> masses{};       ///< One for each ball, one for all, or none for 1 kg.

  BroadPhase broad_phase = BroadPhase::grid;  ///< Only the grid runs on a GPU.
  int threads = 1;                            ///< 0 is one for each core.
  Device device = Device::cpu;
  InstructionSet instruction_set = InstructionSet::automatic;
  /// Room for pairs of balls that are near each other. At 0 it is enough for a packed box.
  Index max_pairs = 0;
};

struct BallFill {
  Index count = 0;
  double radius = 0.01;
  double largest_radius = 0;  ///< If above `radius`, radii are spread evenly between the two.
  double mass = 1;            ///< Of a ball of `radius`. Larger ones have the same density.
  double speed = 1;           ///< Of every ball, in a random direction.
  std::uint64_t seed = 1;
};

/// Replaces the balls with ones that are spread through the box without touching.
TURNBUCKLE_API void fill_box(BallSettings& settings, const BallFill& fill);

/// Seconds spent in each phase of all the steps so far.
struct BallTimes {
  double broad_phase = 0;
  double narrow_phase = 0;
  double impulses = 0;
  double motion = 0;  ///< Free flight and the walls.
};

/// Elastic spheres. A step allocates nothing, and has the same bits on any number of threads.
class TURNBUCKLE_API Balls {
 public:
  explicit Balls(const BallSettings& settings);
  Balls(Balls&& other) noexcept;
  Balls& operator=(Balls&& other) noexcept;
  ~Balls();

  /// Stops with `too_many_contacts` before a step that needs a larger `max_pairs`.
  Status step(std::int64_t count = 1);

  Index size() const;
  double time() const;
  /// In the order given, and valid until the next step. Not for two threads at once.
  std::span<const Vector3> positions() const;
  std::span<const Vector3> velocities() const;

  /// Kinetic, and potential with its zero at the origin.
  double energy() const;
  Vector3 momentum() const;
  /// Between balls, so far.
  std::int64_t collisions() const;
  const BallTimes& times() const;

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
