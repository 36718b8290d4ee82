#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "turnbuckle/collision/balls.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/multibody/integrator.hpp"
#include "turnbuckle/multibody/mechanism.hpp"
#include "turnbuckle/scene/deformable.hpp"

// Later releases may add members at the end of these structs.
namespace turnbuckle {

/// Each with the members of Probe that it reads. Later releases may add values.
enum class ProbeType {
  position,      ///< `body` and `point`.
  pose,          ///< The same.
  velocity,      ///< The same.
  acceleration,  ///< The same.
  coordinate,    ///< `coordinate`.
  reaction,      ///< `joint`.
  effort,        ///< `constraint`.
  force,         ///< `force`: a spring, a motor or a cylinder.
  momentum,
  kinetic_energy,
  contact,  ///< `body` and `with`.
  tool,     ///< `tool`.
};

/// Some columns of probes.csv.
struct Probe {
  std::string name{};
  Index body = ground;
  Vector3 point{};  ///< As drawn.
  ProbeType type = ProbeType::position;
  Coordinate coordinate{};
  Index joint = 0;
  Index constraint = 0;
  Index force = 0;
  std::optional<Index> with{};  ///< The other body; by default, any.
  Index ball = 0;               ///< In a scene of balls, for a position or a velocity.
  /// For the position or the velocity of a vertex, in place of `body`.
  std::optional<Index> deformable{};
  Index vertex = 0;
  Index tool = 0;
};

/// In seconds.
struct TimeSettings {
  double step = 1e-3;
  double end = 1;
  double output_every = 0;  ///< At 0, every step.
  std::optional<Scheme> scheme{};
  std::optional<double> step_error{};  ///< In metres; see IntegratorOptions.
};

struct Scene {
  Mechanism mechanism{};
  TimeSettings time{};
  std::vector<Probe> probes{};
  std::vector<std::string> warnings{};  ///< About the file and those that it includes.
  /// These run in place of the mechanism, with the scene's step.
  std::optional<BallSettings> balls{};
  std::vector<Deformable> deformables{};
  std::vector<Tool> tools{};
  // The gravity and the step of these three are replaced by the scene's.
  PbdOptions pbd{};
  SpringOptions springs{};
  FemOptions fem{};
  VoxelSettings voxels{};
};

/// Reads and checks a scene file. The parts of its robots come after its own. Throws Error with the
/// file, the line and the key.
TURNBUCKLE_API Scene read_scene(const std::filesystem::path& path);
/// The same for a file's text, whose paths are relative to `folder`. Errors have `name` in place of
/// the file, or without one the key alone.
TURNBUCKLE_API Scene parse_scene(std::string_view text, const std::string& name = "",
                                 const std::filesystem::path& folder = {});

/// Makes each input that has a column in a CSV file follow that column. Throws Error with the file
/// and the line, and then changes nothing.
TURNBUCKLE_API void play_inputs(const std::filesystem::path& path, Mechanism& mechanism);

}  // namespace turnbuckle
