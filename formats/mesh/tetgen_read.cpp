#include <fmt/core.h>

#include "formats/mesh/mesh_file.hpp"
#include "formats/mesh/records.hpp"
#include "src/foreign_files.hpp"

namespace turnbuckle::detail {
namespace {

namespace fs = std::filesystem;

fs::path half_of_pair(const fs::path& given, const char* ending) {
  if (lower_case(given.extension().string()) == ending) return given;
  fs::path path = in_any_case(fs::path(given).replace_extension(ending));
  std::error_code ignored;
  if (exists(path, ignored)) return path;
  if (!exists(given, ignored)) return given;  // Reading it then says what is wrong.
  throw Error(ErrorCode::file_access, given.string(),
              fmt::format("there is no {} beside it", path.filename().string()),
              "Keep the .node and .ele files together, under one name");
}

Index next_or(Records& in, Index otherwise) {
  return in.has_field() ? in.as_count(in.integer(), "columns") : otherwise;
}

void check_end(Records& in, Index count, const char* items) {
  if (!in.next()) return;
  in.fail(fmt::format("there are more {} than the {} of the header", items, count),
          "Correct the count, or start a remark with #");
}

struct Numbering {
  Index base = 0;
  Index dimensions = 3;
};

Numbering read_nodes(const fs::path& path, Mesh& mesh) {
  Records in(path);
  in.require("the count of vertices");
  const Index count = in.as_count(in.integer(), "vertices");
  Numbering numbering{.dimensions = next_or(in, 3)};
  if (numbering.dimensions != 2 && numbering.dimensions != 3) {
    in.fail(fmt::format("the header gives {} dimensions", numbering.dimensions),
            "Give the count of vertices, then 3, then the counts of attributes and markers");
  }
  const Index attributes = next_or(in, 0);
  const Index markers = next_or(in, 0);
  for (Index k = 0; k < count; ++k) {
    in.require(k, count, "vertices");
    const std::int64_t number = in.integer();
    if (k == 0 && number == 1) numbering.base = 1;
    if (number != numbering.base + k) {
      in.fail(fmt::format("vertex {} stands where {} belongs", number, numbering.base + k),
              "Number the vertices in order, from 0 or 1");
    }
    mesh.vertices.push_back(in.point(numbering.dimensions));
    in.skip_numbers(attributes + markers);
  }
  check_end(in, count, "vertices");
  return numbering;
}

void read_elements(const fs::path& path, const Numbering& numbering, Mesh& mesh) {
  Records in(path);
  in.require("the count of elements");
  const Index count = in.as_count(in.integer(), "elements");
  const Index corners = numbering.dimensions + 1;
  const Index second_order = corners * (corners + 1) / 2;
  const Index nodes = next_or(in, corners);
  if (nodes != corners && nodes != second_order) {
    in.fail(fmt::format("the header gives {} vertices to an element", nodes),
            fmt::format("Give {} or {}", corners, second_order));
  }
  const Index attributes = next_or(in, 0);
  std::array<Index, 10> at{};
  for (Index k = 0; k < count; ++k) {
    in.require(k, count, "elements");
    in.integer();
    for (Index node = 0; node < nodes; ++node) {
      at[node] = in.as_index(in.integer(), numbering.base, mesh.vertices.size(), "vertex");
    }
    in.skip_numbers(attributes);
    if (corners == 4) {
      mesh.tets.push_back({at[0], at[1], at[2], at[3]});
    } else {
      mesh.triangles.push_back({at[0], at[1], at[2]});
    }
  }
  check_end(in, count, "elements");
}

}  // namespace

MeshFile read_tetgen(const fs::path& path) {
  const fs::path nodes = half_of_pair(path, ".node");
  const fs::path elements = half_of_pair(path, ".ele");
  MeshFile file;
  read_elements(elements, read_nodes(nodes, file.mesh), file.mesh);
  file.elements = file.mesh.element_count();
  return file;
}

}  // namespace turnbuckle::detail
