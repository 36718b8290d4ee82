#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "turnbuckle/formats/mesh.hpp"

// What the work on meshes shares.
namespace turnbuckle::detail::meshes {

using Tet = std::array<Index, 4>;

/// Wound anticlockwise from outside a right-handed tet. Face k is opposite corner k.
constexpr std::array<std::array<std::size_t, 3>, 4> tet_faces{
    {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}};

/// An element is degenerate at or below this share of the measure that its size allows.
constexpr double least_share = 1e-9;

inline Vector3 minus(const Vector3& a, const Vector3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double dot(const Vector3& a, const Vector3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline double length_of(const Vector3& a) { return std::sqrt(dot(a, a)); }

struct Bounds {
  Vector3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vector3 high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(const Bounds& other) {
    for (std::size_t k = 0; k < 3; ++k) {
      low[k] = std::min(low[k], other.low[k]);
      high[k] = std::max(high[k], other.high[k]);
    }
  }
  void add(const Vector3& point) { add(Bounds{point, point}); }
  Vector3 size() const { return minus(high, low); }
};

inline Bounds bounds_of(std::span<const Index> corners, std::span<const Vector3> vertices) {
  Bounds bounds;
  for (const Index k : corners) bounds.add(vertices[k]);
  return bounds;
}

inline double signed_volume(const Tet& tet, std::span<const Vector3> vertices) {
  const auto edge = [&](std::size_t k) { return minus(vertices[tet[k]], vertices[tet[0]]); };
  return dot(cross(edge(1), edge(2)), edge(3)) / 6;
}

inline bool is_flat(double volume, const Bounds& bounds) {
  const double size = length_of(bounds.size());
  return std::abs(volume) <= least_share * size * size * size;
}

/// Of the hexahedron's own winding.
std::array<Tet, 6> tets_of(const std::array<Index, 8>& hexahedron);

/// The five right-handed tets of a cell, by corners whose bits 1, 2 and 4 stand for x, y and z.
/// Cells that share a face match if one of them is odd.
const std::array<Tet, 5>& tets_of_cell(bool is_odd);

/// Throws Error, with a place such as "points[3]", for one that is not finite.
void check_points(std::span<const Vector3> points, const char* list);

}  // namespace turnbuckle::detail::meshes
