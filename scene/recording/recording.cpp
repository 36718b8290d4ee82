#include "scene/recording/recording.hpp"

#include <nlohmann/json.hpp>

#include "scene/recording/records.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {
namespace {

using Json = nlohmann::json;

void require(bool holds) {
  if (!holds) throw std::out_of_range("");
}

/// The library would convert any number, even one that does not fit.
Index whole(const Json& value) {
  require(value.is_number_integer() && std::abs(value.get<double>()) < 1 << 30);
  return value.get<Index>();
}

std::vector<std::array<Index, 3>> triangles_of(const Json& list, std::size_t vertices) {
  std::vector<std::array<Index, 3>> triangles(list.size() / 3);
  for (std::size_t k = 0; k < 3 * triangles.size(); ++k) {
    const auto corner = static_cast<std::size_t>(whole(list.at(k)));
    require(corner < vertices);
    triangles[k / 3][k % 3] = static_cast<Index>(corner);
  }
  return triangles;
}

Geometry geometry_of(const Json& one) {
  const std::string type = one.at("type");
  if (type == "plane") return shape::Plane{one.at("point"), one.at("normal")};
  if (type == "sphere") return shape::Sphere{one.at("radius")};
  if (type == "box") return shape::Box{one.at("size").get<Vector3>()};
  if (type == "capsule") return shape::Capsule{one.at("radius"), one.at("length")};
  if (type == "cylinder") return shape::Cylinder{one.at("radius"), one.at("length")};
  const Json& list = one.at("vertices");
  shape::Mesh mesh{std::vector<Vector3>(list.size() / 3),
                   triangles_of(one.at("triangles"), list.size() / 3)};
  for (std::size_t k = 0; k < 3 * mesh.vertices.size(); ++k)
    mesh.vertices[k / 3][k % 3] = list.at(k);
  return mesh;
}

std::vector<Shape> shapes_of(const Json& list) {
  std::vector<Shape> shapes;
  for (const Json& one : list)
    shapes.push_back({geometry_of(one), one.at("position"), one.at("orientation")});
  return shapes;
}

/// Moves `count` items from the front of the bytes.
template <class T>
void take(std::string_view& bytes, std::size_t count, std::vector<T>& items) {
  require(count <= bytes.size() / sizeof(T));
  items.resize(count);
  bytes.copy(reinterpret_cast<char*>(items.data()), count * sizeof(T));
  bytes.remove_prefix(count * sizeof(T));
}

/// From a frame that has the first `known` vertices.
void take_mesh(std::string_view& bytes, const Recording::Mesh& mesh, std::size_t known,
               std::vector<float>& floats) {
  const std::size_t first_added = mesh.vertices - mesh.parents.size();
  std::vector<float> values;
  for (const std::size_t each : {3, mesh.field.empty() ? 0 : 1}) {
    take(bytes, each * known, values);
    for (std::size_t k = known; k < mesh.vertices; ++k) {
      for (std::size_t c = 0; c < each; ++c)
        values.push_back(values[each * mesh.parents[k - first_added] + c]);
    }
    floats.insert(floats.end(), values.begin(), values.end());
  }
}

Error senseless(const std::filesystem::path& path) {
  return {ErrorCode::invalid_file, path.string(), "its records do not fit its description",
          "Run the scene again"};
}

}  // namespace

void Recording::parse_description() {
  const Json all =
      Json::parse(description, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        require(depth < 16);
        return true;
      });
  origin = all.at("origin");
  columns = all.at("columns");
  ground = shapes_of(all.at("ground"));
  for (const Json& body : all.at("bodies")) bodies.push_back({shapes_of(body.at("shapes")), {}});
  for (const Json& joint : all.at("joints")) {
    for (const std::size_t side : {0, 1}) {
      const Index body = whole(joint.at("bodies").at(side));
      if (body >= 0) bodies.at(body).joints.push_back(joint.at("points").at(side));
    }
  }
  for (const Json& mesh : all.at("meshes")) {
    require(whole(mesh.at("vertices")) >= 0);
    const std::size_t count = whole(mesh.at("vertices"));
    meshes.push_back(
        {count, triangles_of(mesh.at("triangles"), count), mesh.at("radii"), mesh.at("field")});
    const std::size_t radii = meshes.back().radii.size();
    require(radii <= 1 || radii == count);
  }
}

void Recording::apply_split(std::string_view bytes) try {
  std::vector<Index> numbers;
  take(bytes, 2, numbers);
  Mesh& mesh = meshes.at(numbers[0]);
  take(bytes, numbers[1], numbers);
  for (const Index parent : numbers) {
    require(static_cast<std::size_t>(parent) < mesh.vertices++ && mesh.radii.size() <= 1);
    mesh.parents.push_back(parent);
  }
  take(bytes, bytes.size() / sizeof mesh.triangles[0], mesh.triangles);
  for (const auto& triangle : mesh.triangles) {
    for (const Index corner : triangle) require(static_cast<std::size_t>(corner) < mesh.vertices);
  }
} catch (const std::out_of_range&) {
  throw senseless(path_);
}

void Recording::describe_splits() {
  if (std::ranges::all_of(meshes, [](const Mesh& mesh) { return mesh.parents.empty(); })) return;
  Json all = Json::parse(description);
  for (std::size_t k = 0; k < meshes.size(); ++k) {
    all["meshes"][k]["vertices"] = meshes[k].vertices;
    all["meshes"][k]["parents"] = meshes[k].parents;
    Json& corners = all["meshes"][k]["triangles"] = Json::array();
    for (const auto& triangle : meshes[k].triangles) {
      for (const Index corner : triangle) corners.push_back(corner);
    }
  }
  description = all.dump();
}

Recording::Recording(const std::filesystem::path& directory) : path_(directory / recording_name) {
  RecordReader reader(path_);
  try {
    if (reader.next() && reader.kind() == RecordKind::description) {
      description = reader.payload();
      parse_description();
    }
  } catch (const Json::exception&) {
    throw senseless(path_);
  } catch (const std::out_of_range&) {
    throw senseless(path_);
  }
  while (!description.empty() && reader.next()) {
    const std::size_t size = reader.payload().size();
    if (reader.kind() == RecordKind::frame) {
      std::size_t fixed = 32 + 56 * bodies.size();
      for (const Mesh& mesh : meshes) fixed += 4 * mesh.floats();
      if (size < fixed || (size - fixed) % 28 != 0) throw senseless(path_);
      ++frames;
      arrows += (size - fixed) / 28;
      last_time = reader.time();
    } else if (reader.kind() == RecordKind::row) {
      if (size != 8 * (columns.size() + 1)) throw senseless(path_);
      ++rows;
    } else if (reader.kind() == RecordKind::ending) {
      fault = reader.payload();
    } else if (reader.kind() == RecordKind::split) {
      apply_split(reader.payload());
    }
  }
  describe_splits();
  if (frames == 0)
    throw Error(ErrorCode::invalid_file, path_.string(), "it has no whole frame",
                "Run the scene again");
}

// A run may still be adding to the file, so no more is read than was counted.
void Recording::read(const std::function<void(const RecordedFrame& frame)>& on_frame,
                     const std::function<void(std::span<const double> row)>& on_row) const {
  std::vector<std::size_t> known;
  known.reserve(meshes.size());
  for (const Mesh& mesh : meshes) known.push_back(mesh.vertices - mesh.parents.size());
  std::vector<Index> counts;
  RecordedFrame frame;
  std::vector<double> values;
  std::size_t frames_left = frames;
  std::size_t rows_left = rows;
  for (RecordReader reader(path_); frames_left + rows_left > 0 && reader.next();) {
    std::string_view bytes = reader.payload();
    if (reader.kind() == RecordKind::row && rows_left > 0) {
      --rows_left;
      take(bytes, columns.size() + 1, values);
      if (on_row) on_row(values);
    } else if (reader.kind() == RecordKind::frame && frames_left > 0) {
      --frames_left;
      take(bytes, 4, values);
      frame.time = values[0];
      frame.energy = values[1];
      frame.constraint_error = values[2];
      frame.step_us = values[3];
      take(bytes, bodies.size(), frame.poses);
      frame.meshes.clear();
      for (std::size_t k = 0; k < meshes.size(); ++k)
        take_mesh(bytes, meshes[k], known[k], frame.meshes);
      take(bytes, bytes.size() / sizeof frame.arrows[0], frame.arrows);
      on_frame(frame);
    } else if (reader.kind() == RecordKind::split && frames_left > 0) {
      take(bytes, 2, counts);
      known.at(counts[0]) += counts[1];
    }
  }
}

}  // namespace turnbuckle::detail
