#include <numeric>
#include <random>

#include "formats/mesh/geometry.hpp"
#include "tests/support/helpers.hpp"

namespace turnbuckle::test {
namespace {

using detail::meshes::cross;
using detail::meshes::dot;

/// Positive if it is wound anticlockwise from outside.
double enclosed(const TriangleMesh& surface) {
  double volume = 0;
  for (const auto& [a, b, c] : surface.triangles) {
    volume += dot(surface.vertices[a], cross(surface.vertices[b], surface.vertices[c])) / 6;
  }
  return volume;
}

/// Eight unit cubes, whose vertices are numbered at random.
Mesh cubes(unsigned seed) {
  std::array<Index, 27> number{};
  std::iota(number.begin(), number.end(), 0);
  std::ranges::shuffle(number, std::mt19937(seed));
  const Mesh block = make_block({3, 3, 3}, {2, 2, 2});
  Mesh mesh{.vertices = block.vertices};
  for (std::size_t k = 0; k < 27; ++k) mesh.vertices[number[k]] = block.vertices[k];
  for (const Index first : {0, 1, 3, 4, 9, 10, 12, 13}) {
    std::array<Index, 8> corners{0, 1, 4, 3, 9, 10, 13, 12};
    for (Index& k : corners) k = number[first + k];
    mesh.hexahedra.push_back(corners);
  }
  return mesh;
}

TriangleMesh box(double side) { return outer_surface(make_block({2, 2, 2}, {side, side, side})); }

TriangleMesh flipped(TriangleMesh surface, std::size_t every = 1) {
  for (std::size_t k = 0; k < surface.triangles.size(); k += every) {
    std::swap(surface.triangles[k][0], surface.triangles[k][1]);
  }
  return surface;
}

TriangleMesh joined(TriangleMesh a, const TriangleMesh& b, double shift = 0) {
  const auto first = static_cast<Index>(a.vertices.size());
  for (const auto& [x, y, z] : b.vertices) a.vertices.push_back({x + shift, y, z});
  for (const auto& [p, q, r] : b.triangles)
    a.triangles.push_back({first + p, first + q, first + r});
  return a;
}

TEST(MeshGeometry, GeneratorsHaveTheirMeasures) {
  EXPECT_THAT(make_rope(3, 4).vertices,
              ElementsAre(Vector3{-2, 0, 0}, Vector3{0, 0, 0}, Vector3{2, 0, 0}));
  EXPECT_NEAR(survey(make_rope(7, 4)).measure, 4, 1e-12);
  EXPECT_NEAR(survey(make_cloth({4, 5}, {2, 3})).measure, 6, 1e-12);
  for (const auto& corners : make_cloth({3, 3}, {1, 1}).triangles) {
    EXPECT_THAT(corners, ::testing::Contains(4));
  }
  const Mesh block = make_block({3, 4, 5}, {1, 2, 3});
  EXPECT_EQ(block.tets.size(), 5U * 2 * 3 * 4);
  EXPECT_NEAR(survey(block).measure, 6, 1e-12);
  EXPECT_TRUE(survey(block).inverted.empty());
  EXPECT_THROW(make_rope(1, 1), Error);
  EXPECT_THROW(make_cloth({2, 2}, {1, std::nan("")}), Error);
  EXPECT_THROW(make_block({1 << 30, 1 << 30, 1 << 30}, {1, 1, 1}), Error);
}

TEST(MeshGeometry, ACheckNamesThePlace) {
  const auto fault = [](const Mesh& mesh) { return error_of([&] { check_mesh(mesh); }); };
  Mesh mesh = make_block({2, 2, 2}, {1, 1, 1});
  mesh.material_of = {0};
  EXPECT_THAT(fault(mesh), HasSubstr("material_of"));
  mesh.tets[3][1] = 8;
  EXPECT_THAT(fault(mesh), HasSubstr("tets[3]"));
  mesh.lines = {{0, 1}};
  EXPECT_THAT(fault(mesh), HasSubstr("lines[0]"));
  mesh.vertices[2][0] = HUGE_VAL;
  EXPECT_THAT(fault(mesh), HasSubstr("vertices[2]"));
}

TEST(MeshGeometry, ASurveyFindsTheSameAtAnyScale) {
  for (const double side : {1e-9, 1.0, 1e9}) {
    Mesh mesh = make_block({2, 2, 2}, {side, side, side});
    std::swap(mesh.tets[0][0], mesh.tets[0][1]);
    mesh.tets.push_back({0, 1, 2, 3});
    const MeshSurvey found = survey(mesh);
    EXPECT_NEAR(found.measure / (side * side * side), 1, 1e-12);
    EXPECT_THAT(found.inverted, ElementsAre(0));
    EXPECT_THAT(found.degenerate, ElementsAre(5));
  }
}

TEST(MeshGeometry, SplitHexahedraMatchTheirNeighbours) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    Mesh mesh = cubes(seed);
    mesh.materials.resize(2);
    mesh.material_of = {0, 1, 0, 0, 0, 0, 0, 0};
    const Mesh split = split_hexahedra(mesh);
    EXPECT_NEAR(survey(split).measure, 8, 1e-12);
    EXPECT_TRUE(survey(split).inverted.empty());
    EXPECT_EQ(outer_surface(mesh).triangles.size(), 48U);
    for (std::size_t k = 0; k < 48; ++k) EXPECT_EQ(split.material_of.at(k), k / 6 == 1);
  }
}

TEST(MeshGeometry, TheOuterSurfaceFacesOutWhateverTheWinding) {
  Mesh mesh = make_block({51, 51, 49}, {1, 2, 3});
  std::mt19937 random(1);
  for (auto& tet : mesh.tets) std::ranges::shuffle(tet, random);
  const TriangleMesh surface = outer_surface(mesh);
  EXPECT_EQ(surface.triangles.size(), 4U * (50 * 50 + 2 * 50 * 48));
  EXPECT_NEAR(enclosed(surface), 6, 1e-9);
}

TEST(MeshGeometry, AFlatTetOnTheSurfaceFacesOutToo) {
  Mesh mesh = make_block({2, 2, 2}, {1, 1, 1});
  mesh.tets.push_back({0, 1, 2, 3});
  do {
    EXPECT_NEAR(enclosed(outer_surface(mesh)), 1, 1e-12);
  } while (std::ranges::next_permutation(mesh.tets.back()).found);
}

TEST(MeshGeometry, FillingIsExactForBoxes) {
  const auto volume = [](const TriangleMesh& surface) {
    return survey(fill_with_tets(surface, 0.5)).measure;
  };
  // Rays pass through the edges and vertices of the finer surfaces.
  for (const Index count : {2, 9, 17}) {
    const TriangleMesh surface = outer_surface(make_block({count, count, count}, {2, 2, 2}));
    EXPECT_NEAR(volume(surface), 8, 1e-9);
    EXPECT_NEAR(volume(flipped(surface)), 8, 1e-9);
    EXPECT_NEAR(volume(flipped(surface, 3)), 8, 1e-9);
  }
  EXPECT_NEAR(volume(joined(box(2), flipped(box(1)))), 7, 1e-9);
  EXPECT_NEAR(volume(joined(box(2), box(2), 1)), 12, 1e-9);
  EXPECT_EQ(outer_surface(fill_with_tets(box(2), 0.5)).triangles.size(), 12U * 16);
}

TEST(MeshGeometry, FillingNearsTheVolumeOfABall) {
  TriangleMesh ball = outer_surface(make_block({20, 20, 20}, {1, 1, 1}));
  for (Vector3& vertex : ball.vertices) {
    const double radius = detail::meshes::length_of(vertex);
    for (double& x : vertex) x /= radius;
  }
  EXPECT_NEAR(survey(fill_with_tets(ball, 0.07)).measure / enclosed(ball), 1, 0.01);
}

TEST(MeshGeometry, FillingRefusesWhatItCannotDo) {
  TriangleMesh open = box(1);
  open.triangles.pop_back();
  EXPECT_THAT(error_of([&] { return fill_with_tets(open, 0.1); }), HasSubstr("open"));
  EXPECT_THAT(error_of([] { return fill_with_tets(box(1), 1e-300); }), HasSubstr("cells"));
  EXPECT_THAT(error_of([] { return fill_with_tets(box(1), 0); }), HasSubstr("above 0"));
}

TEST(MeshGeometry, EmbeddedPointsFollowAnAffineMotion) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> within(-1.5, 1.5);
  std::vector<Vector3> points(100'000);
  for (Vector3& point : points) point = {within(random), within(random), within(random)};
  const auto moved = [](std::vector<Vector3> all) {
    for (Vector3& p : all) p = {p[1] + 1, 2 * p[2] - p[0], p[0]};
    return all;
  };
  const std::vector<Vector3> expected = moved(points);
  for (const Mesh& solid : {cubes(0), make_block({28, 28, 28}, {2, 2, 2})}) {
    std::vector<Vector3> carried(points.size());
    Embedding(solid, points).carry(moved(solid.vertices), carried);
    for (std::size_t k = 0; k < points.size(); ++k) {
      ASSERT_LT(detail::meshes::length_of(detail::meshes::minus(carried[k], expected[k])), 1e-12);
    }
  }
}

TEST(MeshGeometry, AnEmbeddedPointFollowsTheNearestElement) {
  // |x| is linear on each side of the middle, so only an element of the right side gives it.
  const Mesh solid = make_block({9, 5, 4}, {2, 1, 1});
  std::vector<Vector3> values = solid.vertices;
  for (Vector3& value : values) value[0] = std::abs(value[0]);
  const std::vector<Vector3> points{
      {0.01, 0.1, 0.2}, {-0.01, 0.1, 0.2}, {0.02, 9, 0.1}, {-0.02, -3, 4}, {-50, 2, 1}};
  const Embedding embedding(solid, points);
  std::vector<Vector3> carried(points.size());
  embedding.carry(values, carried);
  for (std::size_t k = 0; k < points.size(); ++k) {
    EXPECT_NEAR(carried[k][0], std::abs(points[k][0]), 1e-10);
  }
  EXPECT_THROW(embedding.carry(points, carried), Error);
  EXPECT_THROW(Embedding(make_rope(2, 1), points), Error);
}

}  // namespace
}  // namespace turnbuckle::test
