#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "turnbuckle/core/export.h"
#include "turnbuckle/core/geometry.hpp"
#include "turnbuckle/core/index.hpp"

namespace turnbuckle {

struct TriangleMesh {
  std::vector<Vector3> vertices{};
  std::vector<std::array<Index, 3>> triangles{};
};

/// Reads OBJ, or STL as text or binary. Polygons are cut into triangles, and STL's repeated
/// vertices are merged. Throws Error with the file and the line.
TURNBUCKLE_API TriangleMesh read_triangle_mesh(const std::filesystem::path& path);

}  // namespace turnbuckle
