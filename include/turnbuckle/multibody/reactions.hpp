#pragma once

#include <memory>

#include "turnbuckle/core/export.h"
#include "turnbuckle/core/status.hpp"
#include "turnbuckle/multibody/model.hpp"

namespace turnbuckle {

/// What a joint's first body does to its second, without the joint's spring, limit and friction.
struct Reaction {
  Wrench wrench{};  ///< About the joint's point on the second body.
  /// Where redundant joints share a load, rigid bodies cannot tell how. Such a component is marked
  /// here, and has the value that makes the shares least.
  std::array<bool, 3> force_is_unique{true, true, true};
  std::array<bool, 3> torque_is_unique{true, true, true};
};

/// The force or torque that a driver needs, or that a gear puts on its second coordinate.
struct Effort {
  double value = 0;
  bool is_unique = true;
};

/// The accelerations and the constraint forces of a state. They are solved for afresh from its
/// positions and velocities, so they are as accurate as those. Nothing here allocates after the
/// constructor. It serves one thread at a time.
class TURNBUCKLE_API Reactions {
 public:
  explicit Reactions(const Model& model);
  Reactions(Reactions&& other) noexcept;
  Reactions& operator=(Reactions&& other) noexcept;
  ~Reactions();

  /// Takes about as long as ten steps. The queries answer for the last state, if this succeeded.
  Status update(const State& state);

  /// Of the point of `body` that is drawn at `point`.
  Vector3 acceleration(Index body, const Vector3& point) const;
  Vector3 angular_acceleration(Index body) const;
  Reaction joint(Index joint) const;
  Effort constraint(Index constraint) const;

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
