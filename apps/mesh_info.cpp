#include "apps/mesh_info.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/mesh/geometry.hpp"
#include "formats/mesh/mesh_file.hpp"

namespace turnbuckle::app {
namespace {

using namespace detail::meshes;

/// Whether each edge is run through as often one way as the other.
bool is_closed(const Mesh& mesh) {
  std::vector<std::pair<Index, Index>> rising;
  std::vector<std::pair<Index, Index>> falling;
  for (const auto& corners : mesh.triangles) {
    for (std::size_t k = 0; k < 3; ++k) {
      const Index from = corners[k];
      const Index to = corners[(k + 1) % 3];
      if (from != to) (from < to ? rising : falling).emplace_back(std::minmax(from, to));
    }
  }
  std::ranges::sort(rising);
  std::ranges::sort(falling);
  return !rising.empty() && rising == falling;
}

double enclosed_volume(const Mesh& mesh) {
  double volume = 0;
  // From one of its own vertices, so that a mesh far from the origin keeps its digits.
  const Index apex = mesh.triangles[0][0];
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vector3 normal =
        cross(minus(mesh.vertices[b], mesh.vertices[a]), minus(mesh.vertices[c], mesh.vertices[a]));
    volume += dot(minus(mesh.vertices[a], mesh.vertices[apex]), normal) / 6;
  }
  return std::abs(volume);
}

std::vector<double> extent(const std::vector<Vector3>& vertices) {
  Bounds bounds;
  for (const Vector3& vertex : vertices) bounds.add(vertex);
  const auto [x, y, z] = bounds.size();
  return {x, y, z};
}

std::string name_of(const Mesh& mesh, Index element) {
  if (mesh.dimension() == 3 && element >= std::ssize(mesh.tets)) {
    return fmt::format("hexahedra[{}]", element - std::ssize(mesh.tets));
  }
  constexpr std::array lists{"lines", "triangles", "tets"};
  return fmt::format("{}[{}]", lists[mesh.dimension() - 1], element);
}

void describe_faults(const Mesh& mesh, const std::string& key, const std::vector<Index>& elements,
                     Report& report) {
  report.count(key, std::ssize(elements));
  if (elements.empty()) return;
  std::vector<std::string> names(std::min<std::size_t>(elements.size(), 5));
  for (std::size_t k = 0; k < names.size(); ++k) names[k] = name_of(mesh, elements[k]);
  report.names("first_" + key, std::move(names));
}

void describe_materials(const Mesh& mesh, Report& report) {
  std::vector<std::size_t> uses(mesh.materials.size());
  for (const Index material : mesh.material_of) ++uses[material];
  for (std::size_t k = 0; k < uses.size(); ++k) {
    const ElasticMaterial& material = mesh.materials[k];
    const auto key = [k](const char* name) { return fmt::format("materials.{}.{}", k, name); };
    if (k == 0 && mesh.material_of.empty()) uses[k] = mesh.element_count();
    report.text(key("name"), material.name);
    report.text(key("law"), material.other_law.empty() ? "ENU" : material.other_law);
    report.count(key("elements"), static_cast<std::int64_t>(uses[k]));
    report.number(key("density"), material.density);
    if (!material.other_law.empty()) continue;
    report.number(key("young"), material.young);
    report.number(key("poisson"), material.poisson);
  }
}

void describe_fixed_vertices(const std::filesystem::path& path, Report& report) {
  const std::vector<Index> fixed = read_fixed_vertices(path, std::numeric_limits<Index>::max());
  report.text("kind", "fixed vertices");
  report.count("fixed", std::ssize(fixed));
  if (!fixed.empty()) report.count("largest", fixed.back() + 1);
}

}  // namespace

void describe_mesh(const std::filesystem::path& path, Report& report) {
  if (detail::mesh_format_of(path) == detail::MeshFormat::fixed_vertices) {
    describe_fixed_vertices(path, report);
    return;
  }
  const auto [mesh, elements] = detail::read_mesh_file(path);
  const int dimension = mesh.dimension();
  const MeshSurvey found = survey(mesh);
  report.text("kind", "mesh");
  report.count("dimension", dimension);
  report.count("vertices", std::ssize(mesh.vertices));
  report.count("elements", static_cast<std::int64_t>(elements));
  if (dimension == 3) {
    report.count("tets", std::ssize(mesh.tets));
    report.count("hexahedra", std::ssize(mesh.hexahedra));
  } else {
    report.count("triangles", std::ssize(mesh.triangles));
  }
  if (dimension == 1) report.count("lines", std::ssize(mesh.lines));
  report.numbers("size", extent(mesh.vertices));
  if (dimension == 1) report.number("length", found.measure);
  report.number(dimension == 3 ? "volume" : "area", dimension == 1 ? 0 : found.measure);
  if (is_closed(mesh)) report.number("enclosed_volume", enclosed_volume(mesh));
  describe_faults(mesh, "inverted", found.inverted, report);
  describe_faults(mesh, "degenerate", found.degenerate, report);
  describe_materials(mesh, report);
}

}  // namespace turnbuckle::app
