#pragma once

#include <string>

#include "collision/soft/substance.hpp"
#include "src/checks.hpp"
#include "turnbuckle/collision/shape.hpp"
#include "turnbuckle/collision/tool.hpp"

// Checks that the methods of deformable bodies share. They throw Error at `place`.
namespace turnbuckle::detail::soft {

using detail::check_range;
using detail::within;

inline constexpr std::size_t most_particles = 10'000'000;

[[noreturn]] void fail(const std::string& place, std::string problem, std::string remedy,
                       ErrorCode code = ErrorCode::invalid_argument);
inline void check_step(const char* place, double step) { check_range(place, step, 1e-9, 1e3); }
void check_vector(const char* place, const Vector3& vector);
void check_number(const char* place, Index number, std::size_t count);
void check_pose(const char* place, const Pose& pose);
void check_state(const ToolState& state);
void check_tool(const PlacedTool& tool);
/// One for each of the body's vertices.
void check_values(const char* place, std::span<const Vector3> values, const Substance& body);
/// `is_elastic` says whether the materials' stiffness is used.
void check_makeup(const Mesh& mesh, const Makeup& makeup, bool is_elastic);

/// The members that the options of all the methods have.
template <class Options>
void check_run(const Options& options) {
  check_vector("gravity", options.gravity);
  check_step("step", options.step);
  check_range("threads", options.threads, 0, 1024);
  check_range("threads_per_block", options.threads_per_block, 1, 256);
}

/// For a run in single precision.
void warn_of_rounding(const Substance& body, const Vec& gravity, double substep,
                      std::vector<std::string>& warnings);

/// Soft bodies are in the first group.
inline bool meets_soft_bodies(const Shape& shape) {
  return (shape.collides_with & 1) != 0 && shape.groups != 0;
}

}  // namespace turnbuckle::detail::soft
