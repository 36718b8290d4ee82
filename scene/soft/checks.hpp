#pragma once

#include "turnbuckle/scene/scene.hpp"

namespace turnbuckle::detail {

inline const Mesh& mesh_of(const Deformable& deformable) {
  return std::visit([](const auto& body) -> const Mesh& { return body.mesh; }, deformable.body);
}

/// Throws Error, with a place that is a scene file's path, for the deformables and the tools.
void check_deformables(const Scene& scene);
/// Those in which springs would meet the ground, whose shapes must have been checked.
void check_voxels(const Scene& scene);

/// Gives an Error from making one deformable's system its place in the scene.
[[noreturn]] void rethrow_for(Index deformable, const Error& error);

/// The scene's mechanism, with its flexible links. A model needs a body, so beside other
/// deformables alone it gets one that has no freedom and no energy.
Mechanism with_a_body(const Scene& scene);

/// Where a tool is, from its checked path.
ToolState tool_at(const Tool& tool, double time);
std::vector<PlacedTool> tools_at_start(const Scene& scene);

/// Whether it is of a kind that cannot move.
bool is_terrain(const Shape& own);

}  // namespace turnbuckle::detail
