#pragma once

#include "scene/probe_log.hpp"
#include "turnbuckle/scene/run.hpp"

// For a scene that has `balls`.
namespace turnbuckle::detail {

/// An error of Balls or fill_box(), at the place that a scene file has for its member.
Error placed_in_scene(const Error& error);

/// Checks the scene's probes and time settings too.
Balls make_balls(const Scene& scene);

// `masses` are as in BallSettings.
double kinetic_energy_of(const Balls& balls, const std::vector<double>& masses);
Momentum momentum_of(const Balls& balls, const std::vector<double>& masses);
/// In the order of a mechanism's: the positions, the energy, and then the other probes. The masses
/// and the balls must outlive them.
Columns columns_of(const Scene& scene, const std::vector<double>& masses, const Balls& balls);

}  // namespace turnbuckle::detail
