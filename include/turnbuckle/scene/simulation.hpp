#pragma once

#include "turnbuckle/core/export.h"
#include "turnbuckle/scene/scene.hpp"

namespace turnbuckle {

/// Steps any scene: a mechanism, balls, or deformables with their tools and mechanism. It is for
/// one thread at a time, and keeps no reference to the scene.
class TURNBUCKLE_API Simulation {
 public:
  /// What has a name. Later releases may add values.
  enum class Kind { body, joint, force, constraint, input, deformable, tool, probe_column };

  /// The scene's step replaces the options', as do its scheme and step_error if it has them. With
  /// deformables the step is fixed, and the scheme is the scene's or else `conserving`. Throws
  /// Error, with a place such as "deformables[0].thickness".
  explicit Simulation(const Scene& scene, const IntegratorOptions& options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// How the mechanism started. If it did not, every step fails.
  StartResult started() const;
  /// Reasons to distrust the results. A run may add more.
  std::vector<std::string> warnings() const;
  /// A mechanism alone cuts short a step that would pass the time `until`. Balls and deformables
  /// take whole steps, and after one that fails their parts may be a step apart.
  StepResult step(double until = std::numeric_limits<double>::infinity());
  /// Takes whole steps until the time is `until` or more, or one fails. Under error control the
  /// last ends exactly there.
  Status advance(double until);
  /// Brings it to rest, with pins and tools where they are now. Throws Error for balls, and for
  /// deformables that are not of finite elements.
  Status settle();
  double time() const;
  /// The most that any deformable takes in a step.
  int substeps() const;

  /// In the order of their numbers. A part without a name has an empty one.
  std::span<const std::string> names(Kind kind) const;
  /// The number of the first with this name. Throws Error, which suggests the nearest.
  Index find(Kind kind, std::string_view name) const;

  /// The columns of probes.csv after the time, which are names(Kind::probe_column). They are of the
  /// present state, and last until the next call.
  std::span<const double> probe_values();

  /// Null unless it is a scene of balls.
  const Balls* balls() const;

  /// The scene's parts keep their numbers in it. It may have more of its own after them. These
  /// three throw Error for a scene of balls.
  const Model& model() const;
  const State& state() const;
  State& state();  ///< For setting inputs.

  // Of a deformable as it is now cut, until the next step.
  std::span<const Vector3> positions(Index deformable) const;
  std::span<const Vector3> velocities(Index deformable) const;
  std::span<const double> stresses(Index deformable) const;  ///< Of finite elements, or none.
  std::span<const double> masses(Index deformable) const;
  std::span<const Index> parents(Index deformable) const;
  const Mesh& mesh(Index deformable) const;

  /// The tool moves there in the next step, and leaves its path for good.
  void move_tool(Index tool, const ToolState& target);
  ToolState tool_state(Index tool) const;
  Wrench tool_load(Index tool) const;

  // Of the whole scene.
  double energy() const;
  double kinetic_energy() const;
  Momentum momentum() const;

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
