// A deformable's mesh, its materials, and choices among its vertices.
#include <fmt/core.h>

#include "multibody/algebra.hpp"
#include "scene/soft/reading.hpp"

namespace turnbuckle::detail {
namespace {

template <std::size_t N>
std::array<Index, N> wholes(const JsonValue& value) {
  std::array<Index, N> result{};
  const std::vector<JsonValue> items = value.items(N);
  for (std::size_t k = 0; k < N; ++k) result[k] = items[k].whole();
  return result;
}

Mesh listed_mesh(const JsonValue& item) {
  item.allow_keys({"vertices", "lines", "triangles", "tets", "hexahedra", "type"});
  Mesh mesh;
  for (const JsonValue& vertex : item["vertices"].items())
    mesh.vertices.push_back(vertex.numbers<3>());
  for (const JsonValue& one : item.items_of("lines")) mesh.lines.push_back(wholes<2>(one));
  for (const JsonValue& one : item.items_of("triangles")) mesh.triangles.push_back(wholes<3>(one));
  for (const JsonValue& one : item.items_of("tets")) mesh.tets.push_back(wholes<4>(one));
  for (const JsonValue& one : item.items_of("hexahedra")) mesh.hexahedra.push_back(wholes<8>(one));
  check_mesh(mesh);
  return mesh;
}

Mesh make_grains(std::array<Index, 3> counts, const Vector3& size) {
  // A block has two layers or more, so a single layer is the first of two.
  std::array<Index, 3> at_least = counts;
  Vector3 room = size;
  for (int k = 0; k < 3; ++k) {
    if (counts[k] == 1) std::tie(at_least[k], room[k]) = std::pair(2, 1.0);
  }
  Mesh mesh{make_block(at_least, room).vertices};
  for (int k = 0; k < 3; ++k) {
    if (counts[k] != 1) continue;
    std::erase_if(mesh.vertices, [&](const Vector3& point) { return point[k] > 0; });
    for (Vector3& point : mesh.vertices) point[k] = 0;
  }
  return mesh;
}

Mesh made_mesh(const JsonValue& item, const Reader& reader) {
  if (!item.find("type")) return listed_mesh(item);
  enum { rope, cloth, block, grains, fill, pebble };
  constexpr std::array<std::string_view, 6> types{"rope",   "cloth", "block",
                                                  "grains", "fill",  "pebble"};
  const std::size_t type = type_of(item, types);
  if (type == fill) {
    item.allow_keys({"type", "file", "spacing"});
    return fill_with_tets(read_triangle_mesh(reader.file(item["file"])), item["spacing"].number());
  }
  item.allow_keys({"type", "counts", "size"});
  if (type == rope) return make_rope(item["counts"].whole(), item["size"].number());
  if (type == cloth) return make_cloth(wholes<2>(item["counts"]), item["size"].numbers<2>());
  const auto make = type == block ? make_block : type == pebble ? make_pebble : make_grains;
  return make(wholes<3>(item["counts"]), item["size"].numbers<3>());
}

/// Those of the points that are within the item's "box" or "sphere".
std::vector<Index> within(const JsonValue& item, std::span<const Vector3> points,
                          const char* what) {
  const auto box = item.find("box");
  if (box.has_value() == item.find("sphere").has_value())
    item.fail("it needs one region", R"(Give either "box" or "sphere")");
  const JsonValue region = box ? *box : item["sphere"];
  box ? region.allow_keys({"low", "high"}) : region.allow_keys({"centre", "radius"});
  const Vec3 low = vec(region[box ? "low" : "centre"].numbers<3>());
  const Vec3 high = box ? vec(region["high"].numbers<3>()) : low;
  const double radius = box ? 0 : region["radius"].number();
  if (radius < 0) region["radius"].fail(fmt::format("{} is negative", radius), "Use zero or more");
  Eigen::AlignedBox3d all;
  for (const Vector3& point : points) all.extend(vec(point));
  // A point on the border counts, however the mesh's pose has rounded it.
  const double slack = 1e-9 * (all.min().norm() + all.max().norm());
  std::vector<Index> found;
  for (Index k = 0; k < std::ssize(points); ++k) {
    if (Eigen::AlignedBox3d(low, high).exteriorDistance(vec(points[k])) <= radius + slack)
      found.push_back(k);
  }
  if (!found.empty()) return found;
  const auto text = [](const Vec3& p) {
    return fmt::format("({:.6g}, {:.6g}, {:.6g})", p[0], p[1], p[2]);
  };
  region.fail(fmt::format("no {} is in it", what),
              fmt::format("Use world coordinates, in which they reach from {} to {}",
                          text(all.min()), text(all.max())));
}

std::vector<Vector3> element_centres(const Mesh& mesh) {
  std::vector<Vector3> centres;
  const auto add = [&](const auto& elements) {
    for (const auto& element : elements) {
      Vec3 sum = Vec3::Zero();
      for (const Index vertex : element) sum += vec(mesh.vertices[vertex]);
      centres.push_back(plain(sum / element.size()));
    }
  };
  add(mesh.lines);
  add(mesh.triangles);
  add(mesh.tets);
  add(mesh.hexahedra);
  return centres;
}

void change_material(const JsonValue& item, ElasticMaterial& material) {
  item.read("density", material.density);
  item.read("young", material.young);
  item.read("poisson", material.poisson);
  if (item.find("young") && item.find("poisson")) material.other_law.clear();
}

}  // namespace

void place_points(const JsonValue& item, std::vector<Vector3>& points) {
  Vector3 scale{1, 1, 1};
  if (const auto given = item.find("scale")) {
    scale = each_axis<3>(*given);
    if (std::ranges::count(scale, 0) > 0) given->fail("a scale of 0 leaves nothing", "Use another");
  }
  Vector3 position{};
  Quaternion orientation{1, 0, 0, 0};
  item.read("position", position);
  item.read("orientation", orientation);
  if (orientation == Quaternion{})
    item["orientation"].fail("it is zero", "Give 1, 0, 0, 0 for none");
  if (!std::isnormal(Eigen::Vector4d::Map(orientation.data()).squaredNorm()))
    item["orientation"].fail("its length is out of range", "Scale it to a length near 1");
  const Mat3 map = rotation(orientation) * vec(scale).asDiagonal();
  for (Vector3& point : points) point = plain(vec(position) + map * vec(point));
}

Mesh read_placed_mesh(const JsonValue& item, const Reader& reader) {
  const JsonValue given = item["mesh"];
  Mesh mesh;
  if (given.kind() != JsonNode::Kind::object) {
    mesh = read_mesh(reader.file(given));
  } else {
    try {
      mesh = made_mesh(given, reader);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::invalid_file || error.code() == ErrorCode::file_access) throw;
      given.fail((error.place().starts_with("make_") ? "" : error.place() + ": ") + error.problem(),
                 error.remedy(), error.code());
    }
  }
  place_points(item, mesh.vertices);
  return mesh;
}

bool read_materials(const JsonValue& item, Mesh& mesh) {
  bool is_given = !mesh.materials.empty();
  if (!is_given) mesh.materials.push_back({.density = 1000, .young = 1e6, .poisson = 0.3});
  if (const auto all = item.find("material")) {
    all->allow_keys({"density", "young", "poisson"});
    for (ElasticMaterial& material : mesh.materials) change_material(*all, material);
    is_given = true;
  }
  for (const JsonValue& region : item.items_of("regions")) {
    region.allow_keys({"box", "sphere", "density", "young", "poisson"});
    if (mesh.dimension() == 0) region.fail("grains have one material", "Use a deformable for each");
    mesh.material_of.resize(mesh.element_count());
    std::map<Index, Index> changed;
    for (const Index element : within(region, element_centres(mesh), "element's centre")) {
      Index& number = mesh.material_of[element];
      const auto [found, is_new] = changed.emplace(number, mesh.materials.size());
      if (is_new) change_material(region, mesh.materials.emplace_back(mesh.materials[number]));
      number = found->second;
    }
  }
  return is_given;
}

std::vector<Index> read_vertices(const JsonValue& value, const Mesh& mesh, const Reader& reader) {
  const auto count = static_cast<Index>(mesh.vertices.size());
  if (value.kind() == JsonNode::Kind::text) return read_fixed_vertices(reader.file(value), count);
  if (value.kind() == JsonNode::Kind::number) return {value.whole(0, count - 1)};
  if (value.kind() == JsonNode::Kind::object) {
    value.allow_keys({"box", "sphere"});
    return within(value, mesh.vertices, "vertex");
  }
  std::vector<Index> all;
  for (const JsonValue& one : value.items())
    std::ranges::copy(read_vertices(one, mesh, reader), std::back_inserter(all));
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

}  // namespace turnbuckle::detail
