#pragma once

#include <cstdint>

#include "turnbuckle/core/export.h"
#include "turnbuckle/scene/simulation.hpp"

namespace turnbuckle {

/// A body's mass centre and axes.
struct Placement {
  Vector3 position{};
  Quaternion orientation{1, 0, 0, 0};
};

/// A surface, or else beads: balls, grains or a rope. Later releases may add members at the end.
struct DisplayMesh {
  std::vector<std::array<float, 3>> positions{};

  // Of a surface.
  /// Of unit length, one for each position. A vertex that no face gives one has +z.
  std::vector<std::array<float, 3>> normals{};
  std::vector<std::array<Index, 3>> triangles{};

  // Of beads.
  std::vector<float> radii{};                 ///< One for each position.
  std::vector<std::array<Index, 2>> lines{};  ///< Of a rope.

  /// It starts at 0, and rises just when a cut or a tear has changed the number of positions, the
  /// triangles or the lines.
  std::uint64_t topology = 0;
};

/// A scene at one time, in world coordinates. Later releases may add members at the end.
struct Snapshot {
  double time = 0;
  std::vector<Placement> bodies{};
  /// Each one's `display` surface, or else its outer surface or beads, with all its own vertices.
  std::vector<DisplayMesh> deformables{};
  std::vector<DisplayMesh> tools{};
  DisplayMesh balls{};
};

/// Hands snapshots from the thread that steps to one that draws. Neither ever waits for the other,
/// and neither allocates, except after a cut. It may outlive the scene and the simulation.
class TURNBUCKLE_API SnapshotChannel {
 public:
  /// For a simulation of this scene, whose present state is the first snapshot.
  SnapshotChannel(const Scene& scene, const Simulation& simulation);
  SnapshotChannel(SnapshotChannel&& other) noexcept;
  SnapshotChannel& operator=(SnapshotChannel&& other) noexcept;
  ~SnapshotChannel();

  /// For the stepping thread, as often as it likes. It copies poses and vertices, and leaves the
  /// rest to the reader. Throws Error for a simulation whose parts are not the scene's.
  void post(const Simulation& simulation);

  /// For the drawing thread: the last that was posted. It stays as it is until the next call.
  const Snapshot& latest();

  /// For any thread: the shapes of a body, or of the `ground`, in its own frame and with flat
  /// faces. A plane is a square well beyond all that the scene has at first.
  const DisplayMesh& shape(Index body) const;

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
