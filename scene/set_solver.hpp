#pragma once

#include "turnbuckle/scene/scene.hpp"

namespace turnbuckle::detail {

/// Gives the scene's balls and deformables the threads and the device of its mechanism's solver.
inline void set_solver(Scene& scene, const SolverOptions& solver) {
  if (scene.balls) {
    scene.balls->threads = solver.threads;
    scene.balls->device = solver.device;
  }
  scene.pbd.threads = scene.springs.threads = solver.threads;
  scene.pbd.device = scene.springs.device = solver.device;
  scene.fem.solver = solver;
}

}  // namespace turnbuckle::detail
