#pragma once

#include "turnbuckle/scene/run.hpp"

namespace turnbuckle::detail {

/// As run_scene(), for a new simulation of the scene, whose inputs and tools `progress` may set. It
/// writes no checkpoint, tangent or VTK series.
RunSummary run_simulation(const Scene& scene, Simulation& simulation, const RunOptions& options);

}  // namespace turnbuckle::detail
