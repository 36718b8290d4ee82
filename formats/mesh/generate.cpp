#include <fmt/core.h>

#include "formats/mesh/geometry.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle {

using detail::meshes::Tet;

namespace {

constexpr double most_vertices = 2'000'000;

/// Along the axes that `counts` has, and at 0 on the others.
std::vector<Vector3> lattice(std::span<const Index> counts, std::span<const double> size,
                             const char* function) {
  double total = 1;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    if (counts[k] < 2) {
      throw Error(ErrorCode::invalid_argument, function,
                  fmt::format("the count along {} is {}", "xyz"[k], counts[k]),
                  "Give at least 2 vertices");
    }
    if (!(size[k] > 0 && size[k] <= 1e30)) {
      throw Error(ErrorCode::invalid_argument, function,
                  fmt::format("the size along {} is {}", "xyz"[k], size[k]),
                  "Give a finite size above 0");
    }
    total *= counts[k];
  }
  if (total > most_vertices) {
    throw Error(ErrorCode::limit_exceeded, function,
                fmt::format("{:.0f} vertices are past the limit of {:.0f}", total, most_vertices),
                "Give smaller counts");
  }
  std::vector<Vector3> vertices(static_cast<std::size_t>(total));
  for (Index vertex = 0; vertex < std::ssize(vertices); ++vertex) {
    Index rest = vertex;
    for (std::size_t k = 0; k < counts.size(); rest /= counts[k++]) {
      vertices[vertex][k] = size[k] * ((rest % counts[k]) / (counts[k] - 1.0) - 0.5);
    }
  }
  return vertices;
}

Mesh block_of(std::array<Index, 3> counts, const Vector3& size, const char* function) {
  Mesh mesh{.vertices = lattice(counts, size, function)};
  for (Index z = 0; z + 1 < counts[2]; ++z) {
    for (Index y = 0; y + 1 < counts[1]; ++y) {
      for (Index x = 0; x + 1 < counts[0]; ++x) {
        for (Tet tet : detail::meshes::tets_of_cell((x + y + z) % 2 == 1)) {
          for (Index& k : tet) {
            k = x + k % 2 + counts[0] * (y + k / 2 % 2 + counts[1] * (z + k / 4));
          }
          mesh.tets.push_back(tet);
        }
      }
    }
  }
  return mesh;
}

}  // namespace

const std::array<Tet, 5>& detail::meshes::tets_of_cell(bool is_odd) {
  static constexpr std::array<Tet, 5> even{
      {{0, 3, 6, 5}, {1, 0, 5, 3}, {2, 0, 3, 6}, {4, 0, 6, 5}, {7, 3, 5, 6}}};
  static constexpr std::array<Tet, 5> odd{
      {{1, 2, 4, 7}, {0, 1, 2, 4}, {3, 1, 7, 2}, {5, 1, 4, 7}, {6, 2, 7, 4}}};
  return is_odd ? odd : even;
}

Mesh make_rope(Index count, double length) {
  Mesh mesh{.vertices = lattice({&count, 1}, {&length, 1}, "make_rope")};
  for (Index k = 1; k < count; ++k) mesh.lines.push_back({k - 1, k});
  return mesh;
}

Mesh make_cloth(std::array<Index, 2> counts, std::array<double, 2> size) {
  Mesh mesh{.vertices = lattice(counts, size, "make_cloth")};
  for (Index y = 0; y + 1 < counts[1]; ++y) {
    for (Index x = 0; x + 1 < counts[0]; ++x) {
      const Index first = x + counts[0] * y;
      const std::array round{first, first + 1, first + counts[0] + 1, first + counts[0]};
      // Diagonals that all ran one way would make it hang askew.
      const Index from = (x + y) % 2;
      mesh.triangles.push_back({round[from], round[from + 1], round[from + 2]});
      mesh.triangles.push_back({round[from], round[from + 2], round[(from + 3) % 4]});
    }
  }
  return mesh;
}

Mesh make_block(std::array<Index, 3> counts, const Vector3& size) {
  return block_of(counts, size, "make_block");
}

Mesh make_pebble(std::array<Index, 3> counts, const Vector3& size) {
  Mesh mesh = block_of(counts, size, "make_pebble");
  for (Vector3& vertex : mesh.vertices) {
    Vector3 squares{};
    for (int k = 0; k < 3; ++k) squares[k] = std::pow(2 * vertex[k] / size[k], 2);
    // The whole factor would make an ellipsoid, and flatten the tets at the block's corners.
    for (int k = 0; k < 3; ++k) {
      const double a = squares[(k + 1) % 3], b = squares[(k + 2) % 3];
      vertex[k] *= 0.3 + 0.7 * std::sqrt(1 - a / 2 - b / 2 + a * b / 3);
    }
  }
  return mesh;
}

}  // namespace turnbuckle
