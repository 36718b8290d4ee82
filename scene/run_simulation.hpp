#pragma once

#include "turnbuckle/scene/run.hpp"

namespace turnbuckle::detail {

/// As run_scene(), for a new simulation of the scene, whose inputs and tools `progress` may set. It
/// writes no checkpoint, tangent or VTK series.
RunSummary run_simulation(const Scene& scene, Simulation& simulation, const RunOptions& options);

/// Writes probes.csv with one row, and a recording with one frame, for a scene at rest.
void write_probes(const std::filesystem::path& directory, const Scene& scene, const Model& model,
                  const State& state);
void write_probes(const std::filesystem::path& directory, const Scene& scene,
                  const Simulation& simulation);

}  // namespace turnbuckle::detail
