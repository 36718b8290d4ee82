#pragma once

#include "turnbuckle/core/export.h"
#include "turnbuckle/scene/scene.hpp"

namespace turnbuckle {

/// Steps a scene's deformables, its tools and its mechanism together.
class TURNBUCKLE_API Simulation {
 public:
  /// Of a scene with deformables. The scene's step and scheme, by default `conserving`, replace the
  /// options'. Throws Error, with a place such as "deformables[0].thickness".
  explicit Simulation(const Scene& scene, const IntegratorOptions& options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// How the mechanism started. If it did not, every step fails.
  StartResult started() const;
  /// Reasons to distrust the results. A run may add more.
  std::vector<std::string> warnings() const;
  /// After a step that fails, the parts may be a step apart.
  StepResult step();
  /// Brings it to rest, with pins and tools where they are now. Throws Error unless its deformables
  /// are of finite elements.
  Status settle();
  double time() const;
  /// The most that any method takes in a step.
  int substeps() const;

  /// The scene's parts keep their numbers in it. It has more of its own after them.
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
  ToolLoad tool_load(Index tool) const;

  // Of the whole scene.
  double energy() const;
  double kinetic_energy() const;
  Momentum momentum() const;

 private:
  class TURNBUCKLE_HIDDEN Workspace;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace turnbuckle
