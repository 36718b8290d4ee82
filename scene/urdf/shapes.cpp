#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/urdf/urdf.hpp"
#include "src/foreign_files.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail::urdf {
namespace {

namespace fs = std::filesystem;

Quaternion quaternion_of(const Vector3& rpy) {
  const auto half = [&](int k) { return std::pair{std::cos(rpy[k] / 2), std::sin(rpy[k] / 2)}; };
  const auto [cr, sr] = half(0);
  const auto [cp, sp] = half(1);
  const auto [cy, sy] = half(2);
  return {cr * cp * cy + sr * sp * sy, sr * cp * cy - cr * sp * sy, cr * sp * cy + sr * cp * sy,
          cr * cp * sy - sr * sp * cy};
}

/// Where the file of this name may be, the likeliest first.
std::vector<fs::path> places_of(std::string name, const fs::path& folder,
                                const UrdfOptions& options) {
  std::ranges::replace(name, '\\', '/');
  if (name.starts_with("file://")) return {folder / name.substr(7)};
  if (!name.starts_with("package://") && !name.starts_with("model://")) return {folder / name};
  name.erase(0, name.find_first_not_of('/', name.find('/')));
  const std::string package = name.substr(0, name.find('/'));
  const std::string within = name.substr(std::min(name.size(), package.size() + 1));
  if (const auto given = options.packages.find(package); given != options.packages.end()) {
    return {given->second / within};
  }
  std::vector<fs::path> places;
  for (fs::path above = folder;; above = above.parent_path()) {
    places.push_back(above / name);
    if (!above.has_relative_path()) break;
  }
  // The package that holds the URDF file may have been unpacked under another name.
  places.insert(places.end(), {folder / within, folder.parent_path() / within});
  return places;
}

std::optional<fs::path> find_mesh(const std::string& name, const std::string& file,
                                  const UrdfOptions& options) {
  std::error_code ignored;
  const fs::path folder = fs::absolute(file, ignored).lexically_normal().parent_path();
  const std::vector<fs::path> places = places_of(name, folder, options);
  for (const fs::path& path : places) {
    if (fs::is_regular_file(path, ignored)) return path;
  }
  // Exporters on Windows write "arm.STL" for a file "arm.stl".
  for (const fs::path& typed : places) {
    if (fs::path path = in_any_case(typed); fs::is_regular_file(path, ignored)) return path;
  }
  return std::nullopt;
}

/// The furthest point in each of 250 directions, which are evenly spread once the points' box is
/// stretched to a cube.
std::vector<Vector3> outermost(const std::vector<Vector3>& points) {
  constexpr int count = 250;
  constexpr double golden_angle = 2 * std::numbers::pi * (2 - std::numbers::phi);
  Vector3 size{};
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [low, high] =
        std::ranges::minmax(points, {}, [k](const Vector3& p) { return p[k]; });
    size[k] = high[k] - low[k];
  }
  std::vector<Vector3> kept;
  kept.reserve(count);
  for (int k = 0; k < count; ++k) {
    const double z = 1 - 2.0 * k / (count - 1);
    const double ring = std::sqrt(1 - z * z);
    const Vector3 way{ring * std::cos(k * golden_angle) / size[0],
                      ring * std::sin(k * golden_angle) / size[1], z / size[2]};
    kept.push_back(std::ranges::max(points, {}, [&](const Vector3& p) {
      return way[0] * p[0] + way[1] * p[1] + way[2] * p[2];
    }));
  }
  return kept;
}

/// Many files collide with the meshes that were made to be looked at, which are too fine for a
/// hull.
void check_or_coarsen(Shape& shape) {
  try {
    check_shape(shape, false);
  } catch (const Error& error) {
    auto* hull = std::get_if<shape::Hull>(&shape.geometry);
    if (hull == nullptr || error.code() != ErrorCode::limit_exceeded) throw;
    hull->points = outermost(hull->points);
    check_shape(shape, false);
  }
}

}  // namespace

void make_shapes(Description& robot, const UrdfOptions& options, ShapeRoom& room) {
  std::vector<const Collision*> missing;
  for (Link& link : robot.links) {
    for (const Collision& collision : link.collisions) {
      Shape shape{collision.geometry, collision.origin.xyz, quaternion_of(collision.origin.rpy)};
      shape.material = options.material;
      const auto path =
          collision.mesh.empty() ? fs::path() : find_mesh(collision.mesh, robot.file, options);
      if (!path) {
        missing.push_back(&collision);
        continue;
      }
      try {
        if (!path->empty()) {
          TriangleMesh mesh = read_triangle_mesh(*path);
          if (!room.take(mesh)) break;
          scale_points(mesh.vertices, collision.scale);
          shape.geometry = shape::Hull{std::move(mesh.vertices)};
        }
        check_or_coarsen(shape);
        link.shapes.push_back(std::move(shape));
      } catch (const Error& error) {
        if (robot.warnings.size() > 100) continue;
        robot.warnings.push_back(
            fmt::format("{}: the shape is left out: {}", collision.place, error.what()));
      }
    }
    if (room.mesh_items < 0) {
      throw Error(ErrorCode::limit_exceeded, link.place, ShapeRoom::full, ShapeRoom::remedy);
    }
  }
  // A file that was copied without its meshes lacks them all.
  if (missing.empty()) return;
  robot.warnings.push_back(fmt::format(
      "{}: the mesh {}{} cannot be found, so nothing collides there. Put it beside the file, or "
      "set the option packages or ignore_shapes.",
      missing[0]->place, in_quotes(missing[0]->mesh),
      missing.size() == 1 ? "" : fmt::format(" and {} more", missing.size() - 1)));
}

}  // namespace turnbuckle::detail::urdf
