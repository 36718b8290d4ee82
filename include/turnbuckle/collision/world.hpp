#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "turnbuckle/collision/broad_phase.hpp"
#include "turnbuckle/collision/shape.hpp"
#include "turnbuckle/core/export.h"

// Later releases may add members at the end of these structs.
namespace turnbuckle {

struct Collider {
  Shape shape{};
  /// Colliders of one body do not collide. Below 0 it is fixed, and its frame is the world's.
  Index body = -1;
};

struct CollisionOptions {
  BroadPhase broad_phase = BroadPhase::sweep_and_prune;
  int threads = 1;  ///< For the broad phase; 0 is one for each core.
  /// The most points that detect() may find. At 0, 32 for each collider that moves, and 256 more.
  Index max_contacts = 0;
};

struct ContactPoint {
  std::array<Index, 2> colliders{};  ///< From detect(), the lower number first.
  Vector3 point{};                   ///< Midway between the two surfaces.
  Vector3 normal{};                  ///< A unit vector, from the first towards the second.
  double depth = 0;                  ///< Below 0 for a gap.
};

struct RayHit {
  Index collider = 0;
  double distance = 0;
  Vector3 point{};
  Vector3 normal{};
};

/// Finds where shapes touch. After it is made, nothing here allocates, and no result depends on
/// earlier calls or on the number of threads.
class TURNBUCKLE_API CollisionWorld {
 public:
  /// No shapes collide between the pairs of bodies that are `excluded`.
  explicit CollisionWorld(std::span<const Collider> colliders,
                          std::span<const std::array<Index, 2>> excluded = {},
                          const CollisionOptions& options = {});
  CollisionWorld(CollisionWorld&& other) noexcept;
  CollisionWorld& operator=(CollisionWorld&& other) noexcept;
  ~CollisionWorld();

  Index max_contacts() const;
  /// How far any point of a collider that moves is from its body's origin.
  double reach(Index collider) const;

  /// Gaps of up to the sum of two colliders' margins are reported too. A fixed one has none.
  void place(Index collider, const Pose& of_body, double margin = 0);
  /// False if there are more than max_contacts() points.
  [[nodiscard]] bool detect();
  /// Sorted by their colliders. Two convex shapes have at most four.
  std::span<const ContactPoint> contacts() const;

  /// The nearest surface along a direction of any length, among colliders in these groups.
  std::optional<RayHit> cast_ray(const Vector3& origin, const Vector3& direction,
                                 double most_distance = std::numeric_limits<double>::infinity(),
                                 std::uint32_t groups = 0xFFFFFFFF) const;
  /// The deepest point, or else the nearest, whatever the filters. The normal is from `first`.
  ContactPoint distance(Index first, Index second) const;
  /// What detect() would find for these two, whatever the filters, with the normals from `first`.
  /// Valid until the next call.
  std::span<const ContactPoint> contacts_between(Index first, Index second);

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
