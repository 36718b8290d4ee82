#pragma once

#include <span>
#include <string>
#include <vector>

#include "turnbuckle/core/export.h"
#include "turnbuckle/formats/triangle_mesh.hpp"

// Set the members of these structs by name. Later releases may add members at the end.
namespace turnbuckle {

struct ElasticMaterial {
  double density = 1000;
  double young = 1e9;
  double poisson = 0.45;
  std::string name{};
  /// Empty if it is isotropic and the numbers above say all. Otherwise a file's word for its law,
  /// such as "MOONEYRIVLIN", and only the density holds.
  std::string other_law{};
};

/// A solid, a sheet, a rope or loose points: its elements are all of one dimension. Either winding
/// serves, and a vertex may be in no element.
struct Mesh {
  std::vector<Vector3> vertices{};
  std::vector<std::array<Index, 2>> lines{};
  std::vector<std::array<Index, 3>> triangles{};
  std::vector<std::array<Index, 4>> tets{};
  /// Four corners round one face, and then those opposite them in the same order.
  std::vector<std::array<Index, 8>> hexahedra{};
  std::vector<ElasticMaterial> materials{};  ///< None if its file names none.
  /// For each element, with tets before hexahedra. If it is empty, all have the first material.
  std::vector<Index> material_of{};

  /// 3, 2, 1, or 0 if it has no elements.
  TURNBUCKLE_API int dimension() const;
  TURNBUCKLE_API std::size_t element_count() const;
};

/// Reads Vega, TetGen, Gmsh, legacy VTK, OBJ or STL. It keeps the elements of the highest
/// dimension, and the file's order of vertices. Throws Error with the file and the line.
TURNBUCKLE_API Mesh read_mesh(const std::filesystem::path& path);

/// Reads a .bou file. The result counts from 0, rises, and has no repeats.
TURNBUCKLE_API std::vector<Index> read_fixed_vertices(const std::filesystem::path& path,
                                                      Index vertex_count);

/// Throws Error, with a place such as "tets[3]", for an index out of range, a vertex that is not
/// finite, or elements of two dimensions.
TURNBUCKLE_API void check_mesh(const Mesh& mesh);

struct MeshSurvey {
  double measure = 0;             ///< The volume, area or length.
  std::vector<Index> inverted{};  ///< Solid elements with the left-handed winding.
  /// Elements with next to no measure for their size. Simulations leave them out.
  std::vector<Index> degenerate{};
};

TURNBUCKLE_API MeshSurvey survey(const Mesh& mesh);

// These four are centred on the origin, and count vertices, with x running fastest.
TURNBUCKLE_API Mesh make_rope(Index count, double length);  ///< Along x.
TURNBUCKLE_API Mesh make_cloth(std::array<Index, 2> counts,
                               std::array<double, 2> size);  ///< In z = 0.
TURNBUCKLE_API Mesh make_block(std::array<Index, 3> counts,
                               const Vector3& size);  ///< Of five tets in a cell.
TURNBUCKLE_API Mesh make_pebble(std::array<Index, 3> counts,
                                const Vector3& size);  ///< A block, well rounded.

/// The tets of a lattice that lie within a closed surface.
TURNBUCKLE_API Mesh fill_with_tets(const TriangleMesh& surface, double spacing);

/// The same mesh with each hexahedron cut into tets, whose faces match their neighbours'.
TURNBUCKLE_API Mesh split_hexahedra(const Mesh& mesh);

/// A solid's outer faces, wound anticlockwise from outside, or a sheet's triangles. It has all the
/// mesh's vertices.
TURNBUCKLE_API TriangleMesh outer_surface(const Mesh& mesh);

/// Ties points, such as those of a fine surface, to the elements of a coarse solid. A point outside
/// follows the nearest element.
class TURNBUCKLE_API Embedding {
 public:
  Embedding(const Mesh& solid, std::span<const Vector3> points);

  std::size_t size() const { return ties_.size(); }
  /// From the positions or velocities of the solid's vertices to those of the points.
  void carry(std::span<const Vector3> of_vertices, std::span<Vector3> of_points) const;

 private:
  struct Tie {
    std::array<Index, 4> vertices;
    std::array<double, 4> weights;
  };
  std::vector<Tie> ties_;
  std::size_t vertex_count_;
};

}  // namespace turnbuckle
