#include "tests/pbd/support.hpp"

namespace turnbuckle::test {
namespace {

TEST(Contact, ABlockSticksOrSlidesByCoulombsLaw) {
  for (const double friction : {0.6, 0.2}) {
    PbdSystem system({{.mesh = moved(jelly(4, 1e6), {0, 0, 0.1}), .friction = friction}},
                     {.gravity = {4, 0, -10}}, {{floor_plane}});
    run_until(system, 1);
    EXPECT_NEAR(centre_of(system).x, std::max(4 - 10 * friction, 0.0) / 2, 0.01);
    EXPECT_GE(box_of(system).low.z, -1e-12);
  }
}

TEST(Contact, GrainsRestOnEveryKindOfShapeAndNeverPassThrough) {
  const std::vector<Vector3> corners = make_block({2, 2, 2}, {1, 1, 0.02}).vertices;
  const Quaternion on_its_side{1, 1, 0, 0};
  // Each has its top at z = 0.
  const std::vector<Shape> shapes{
      floor_plane,
      {shape::Sphere{0.1}, {0, 0, -0.1}},
      {shape::Capsule{0.1, 1}, {0, 0, -0.1}, on_its_side},
      {shape::Box{{1, 1, 0.02}}, {0, 0, -0.01}},
      {shape::Cylinder{1, 0.02}, {0, 0, -0.01}},
      {shape::Cylinder{0.1, 1}, {0, 0, -0.1}, on_its_side},
      {shape::Hull{corners}, {0, 0, -0.01}},
      {outer_surface(make_cloth({5, 4}, {1, 1}))},
      {shape::HeightField{3, {1, 1}, std::vector<double>(9, 2)}, {-0.7, -0.9, -2}}};
  for (const Shape& shape : shapes) {
    SCOPED_TRACE(shape.geometry.index());
    PbdSystem system(
        {{.mesh = {{{0, 0, 0.5}}}, .velocity = {0, 0, -200}, .radius = 0.01, .masses = {1}}},
        {.gravity = earth, .step = 0.01, .substeps = 5}, {{shape}});
    run_until(system, 0.2);
    EXPECT_THAT(system.positions(0)[0], Pointwise(DoubleNear(1e-6), {0.0, 0.0, 0.01}));
  }
}

TEST(Contact, AClothDrawnOnTheFloorDoesNotLeapOffIt) {
  PbdSystem system({{.mesh = sheet(20)}}, {.gravity = earth}, {{floor_plane}});
  while (system.time() < 0.3) {
    ASSERT_EQ(system.step(), Status::ok);
    ASSERT_LT(box_of(system).high.z, 0.015);
  }
}

TEST(Contact, AClothDrapesOverASphereAndSettles) {
  PbdSystem system({{.mesh = moved(sheet(24), {0, 0, 0.55}), .damping = 2}}, {.gravity = earth},
                   {{floor_plane, {shape::Sphere{0.25}, {0, 0, 0.25}}}});
  for (int k = 1; k <= 12; ++k) {
    run_until(system, 0.5 * k);
    ASSERT_EQ(count_crossings(system, 0, 0), 0) << system.time();
  }
  for (const Vector3& point : system.positions(0))
    ASSERT_GT(length(to_vec(point) - Vec{0, 0, 0.25}), 0.25);
  EXPECT_NEAR(box_of(system).high.z, 0.505, 0.005);
  EXPECT_LT(box_of(system).low.z, 0.1);
  EXPECT_LT(system.kinetic_energy(), 1e-7);
}

TEST(Contact, AClothFoldsOnItselfWithoutPassingThrough) {
  for (const bool collides : {true, false}) {
    Mesh strip = made_of(make_cloth({50, 10}, {1.5, 0.27}), 300, 1e6);
    for (Vector3& p : strip.vertices)
      p = {0.02 * std::sin(12 * p[0]) + 0.1 * p[1] * p[0], p[1], p[0] + 0.8 + 0.1 * p[1]};
    PbdSystem system({{.mesh = strip, .damping = 1, .self_collision = collides}},
                     {.gravity = earth}, {{floor_plane}});
    int crossings = 0;
    for (int k = 1; k <= (collides ? 40 : 16); ++k) {
      run_until(system, 0.05 * k);
      crossings += count_crossings(system, 0, 0);
    }
    EXPECT_EQ(crossings > 0, !collides) << crossings;
    EXPECT_LT(box_of(system).high.x - box_of(system).low.x, 1);
  }
}

TEST(Contact, ASpikeDoesNotSlipBetweenAClothsVertices) {
  for (const Geometry& spike : {Geometry(shape::Capsule{0.004, 0.992}),
                                {shape::Box{{0.01, 0.01, 1}}},
                                {shape::Cylinder{0.005, 1}}}) {
    PbdSystem system({{.mesh = moved(sheet(8), {0.03, 0.01, 0.55}), .damping = 2, .friction = 1}},
                     {.gravity = earth}, {{{spike}}});
    run_until(system, 0.6);
    EXPECT_GT(box_of(system).high.z, 0.49) << spike.index();
  }
}

TEST(Contact, SoftBodiesStack) {
  PbdSystem system({{.mesh = moved(jelly(5, 1e6), {0, 0, 0.1}), .damping = 2},
                    {.mesh = moved(jelly(4, 1e6), {0.02, 0.01, 0.35}), .damping = 2}},
                   {.gravity = earth}, {{floor_plane}});
  run_until(system, 2);
  EXPECT_NEAR(centre_of(system, 1).z, 0.3, 0.005);
  EXPECT_NEAR(centre_of(system, 1).x, 0.02, 0.01);
  EXPECT_LT(system.kinetic_energy(), 1e-3);
}

TEST(Contact, AHammockHoldsGrainsARopeAndASolid) {
  const Mesh cloth = sheet(14);
  const auto border =
      vertices_where(cloth, [](Vec p) { return std::max(std::abs(p.x), std::abs(p.y)) > 0.49; });
  PbdSystem system(
      {{.mesh = cloth, .fixed = border, .damping = 1},
       {.mesh = moved(grains({4, 4, 4}, {0.09, 0.09, 0.09}), {0.25, 0, 0.1}), .radius = 0.012},
       {.mesh = moved(made_of(make_rope(20, 0.6), 1000, 1e7), {0, 0.3, 0.2}), .thickness = 0.01},
       {.mesh = moved(made_of(make_block({3, 3, 3}, {0.2, 0.2, 0.1}), 300, 1e5), {-0.1, 0, 0.15})}},
      {.gravity = earth});
  run_until(system, 1.5);
  EXPECT_LT(box_of(system).low.z, -0.03);
  for (const Index body : {1, 2, 3})
    EXPECT_GT(box_of(system, body).low.z, box_of(system).low.z - 0.005) << body;
  EXPECT_EQ(count_crossings(system, 2, 0) + count_crossings(system, 3, 0), 0);
}

TEST(Contact, GrainsDoNotOverlapInAHeap) {
  std::vector<Shape> walls{floor_plane};
  for (const Vector3& in : {Vector3{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}})
    walls.push_back({shape::Plane{to_array(-0.06 * to_vec(in)), in}});
  Mesh mesh = moved(grains({4, 4, 12}, {0.08, 0.08, 0.3}), {0, 0, 0.2});
  for (Vector3& p : mesh.vertices)
    p = {p[0] + 0.008 * std::sin(90 * p[2]), p[1] + 0.008 * std::cos(70 * p[2]), p[2]};
  PbdSystem system({{.mesh = mesh, .radius = 0.01}}, {.gravity = earth}, {walls});
  run_until(system, 2);
  const auto points = system.positions(0);
  double least = 1;
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b)
      least = std::min(least, length(to_vec(points[a]) - to_vec(points[b])));
  }
  EXPECT_GT(least, 0.0185);
  EXPECT_LT(box_of(system).high.z, 0.16);
  EXPECT_LT(system.kinetic_energy(), 1e-5);
}

TEST(Contact, CollisionsKeepMomentumAndMakeNoEnergy) {
  PbdSystem system({{.mesh = jelly(), .velocity = {0, 0, 1}},
                    {.mesh = moved(jelly(4), {0.07, 0.03, 0.3}), .velocity = {0, 0, -1}},
                    {.mesh = moved(sheet(10), {0, 0, 0.15})}});
  const double energy = system.energy();
  run_until(system, 0.4);
  EXPECT_THAT(system.momentum(), Pointwise(DoubleNear(1e-6), {0, 0, 0}));
  EXPECT_LT(system.energy(), energy);
  EXPECT_GT(centre_of(system, 1).z - centre_of(system, 0).z, 0.2);
}

TEST(Contact, ABodyThatAPlateCrushesFlatRecovers) {
  PbdSystem system({{.mesh = moved(jelly(), {0, 0, 0.1}), .damping = 5, .friction = 0.3}},
                   {.gravity = earth},
                   {{floor_plane}, {{{{shape::Box{{2, 2, 0.2}}}}, {{0, 0, 0.3}}}}});
  system.move(0, {{{0, 0, 0.3}}, {0, 0, -0.2}});
  run_until(system, 1);
  EXPECT_LT(box_of(system).high.z, 0.02);
  EXPECT_GT(system.load(0).force[2], 1000);
  system.move(0, {{{0, 0, 0.1}}, {0, 0, 0.5}});
  run_until(system, 4);
  EXPECT_LT(largest_strain(system), 0.05);
  EXPECT_NEAR(centre_of(system).z, 0.1, 0.005);
}

TEST(Rigids, CarryWhatIsAttachedAndFeelItsWeight) {
  const Mesh mesh = jelly(4);
  PbdSystem system({{.mesh = mesh, .damping = 20}}, {.gravity = earth}, {.rigids = {{}}});
  const auto top = vertices_where(mesh, [](Vec p) { return p.z > 0.09; });
  for (const Index vertex : top) system.attach(0, vertex, 0);
  system.move(0, {.velocity = {1, 0, 0}});
  run_until(system, 0.5);
  system.move(0, {{{0.5, 0, 0}}});
  run_until(system, 2);
  EXPECT_NEAR(centre_of(system).x, 0.5, 1e-3);
  EXPECT_THAT(system.load(0).force, Pointwise(DoubleNear(1e-3), {0.0, 0.0, -8 * 9.81}));
  for (const Index vertex : top) system.release(0, vertex);
  run_until(system, 3);
  EXPECT_LT(centre_of(system).z, -0.4);
}

}  // namespace
}  // namespace turnbuckle::test
