#include "formats/mesh/geometry.hpp"

namespace turnbuckle {

using namespace detail::meshes;

MeshSurvey survey(const Mesh& mesh) {
  check_mesh(mesh);
  const std::vector<Vector3>& at = mesh.vertices;
  MeshSurvey result;
  Index element = 0;
  const auto add = [&](double measure, bool is_degenerate) {
    result.measure += std::abs(measure);
    if (is_degenerate) {
      result.degenerate.push_back(element);
    } else if (measure < 0) {
      result.inverted.push_back(element);
    }
    ++element;
  };
  // A line has no size but its length, so the mean of them all stands for that.
  double total = 0;
  for (const auto& [a, b] : mesh.lines) total += length_of(minus(at[b], at[a]));
  for (const auto& [a, b] : mesh.lines) {
    const double length = length_of(minus(at[b], at[a]));
    add(length, length <= least_share * total / static_cast<double>(mesh.lines.size()));
  }
  for (const auto& corners : mesh.triangles) {
    const auto& [a, b, c] = corners;
    const double area = length_of(cross(minus(at[b], at[a]), minus(at[c], at[a]))) / 2;
    const Vector3 size = bounds_of(corners, at).size();
    add(area, area <= least_share * dot(size, size));
  }
  for (const Tet& tet : mesh.tets) {
    const double volume = signed_volume(tet, at);
    add(volume, is_flat(volume, bounds_of(tet, at)));
  }
  for (const auto& hexahedron : mesh.hexahedra) {
    double volume = 0;
    for (const Tet& tet : tets_of(hexahedron)) volume += signed_volume(tet, at);
    add(volume, is_flat(volume, bounds_of(hexahedron, at)));
  }
  return result;
}

}  // namespace turnbuckle
