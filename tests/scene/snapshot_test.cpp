#include "turnbuckle/scene/snapshot.hpp"

#include <atomic>
#include <cmath>
#include <thread>

#include "tests/support/allocations.hpp"
#include "tests/support/helpers.hpp"

namespace turnbuckle::test {
namespace {

using ::testing::Each;
using ::testing::FloatNear;
using ::testing::IsEmpty;
using Floats = std::array<float, 3>;

/// All rises at 1 m/s from z = 0, and from 0.1 s to 0.3 s a knife goes through the cloth and the
/// rope.
Scene rising() {
  return parse_scene(R"({"version": 1, "time": {"step": 0.001, "end": 1},
    "bodies": [{"name": "b", "mass": 1, "position": [5, 0, 0], "velocity": [0, 0, 1],
                "inertia": [1, 1, 1, 0, 0, 0]}],
    "deformables": [
      {"name": "cloth", "method": "pbd", "velocity": [0, 0, 1], "self_collision": false,
       "mesh": {"type": "cloth", "counts": [9, 9], "size": [1, 1]}, "material": {"density": 300}},
      {"name": "rope", "method": "pbd", "velocity": [0, 0, 1], "position": [0, 0.8, 0],
       "self_collision": false, "mesh": {"type": "rope", "counts": 11, "size": 1},
       "material": {"density": 300}}],
    "tools": [{"type": "knife", "name": "knife", "ends": [[0, 0, -1], [0, 0, 3]],
               "path": [[0.1, 0.01, -1, 0], [0.3, 0.01, 1, 0]]}]})");
}

Mesh soft(Mesh mesh) {
  mesh.materials = {{.young = 1e5}};
  return mesh;
}

/// Positive if the faces are wound anticlockwise from outside.
double volume_of(const DisplayMesh& mesh) {
  double sum = 0;
  for (const auto [i, j, k] : mesh.triangles) {
    const Floats &a = mesh.positions[i], &b = mesh.positions[j], &c = mesh.positions[k];
    for (const int x : {0, 1, 2}) {
      const int y = (x + 1) % 3;
      const int z = (x + 2) % 3;
      sum += double{a[x]} * (double{b[y]} * c[z] - double{b[z]} * c[y]) / 6;
    }
  }
  return sum;
}

bool is_whole(const Snapshot& now) {
  const auto is_risen = [&](double z) { return std::abs(z - now.time) < 1e-4; };
  bool is_good = is_risen(now.bodies[0].position[2]);
  for (const DisplayMesh& mesh : now.deformables) {
    for (const Floats& point : mesh.positions) is_good = is_good && is_risen(point[2]);
    Index last = 0;
    for (const auto& corners : mesh.triangles) last = std::max(last, std::ranges::max(corners));
    for (const auto& ends : mesh.lines) last = std::max(last, std::ranges::max(ends));
    is_good = is_good && last + 1 == std::ssize(mesh.positions);
  }
  return is_good;
}

TEST(Snapshots, TwoThreadsNeverSeeATornFrame) {
  const Scene scene = rising();
  Simulation simulation(scene);
  SnapshotChannel channel(scene, simulation);
  // Relaxed, so that only the channel orders the two threads.
  std::atomic<int> seen = 0;
  std::atomic<bool> is_over = false;
  std::thread reader([&] {
    for (double last = -1; !is_over.load(std::memory_order_relaxed); std::this_thread::yield()) {
      const Snapshot& now = channel.latest();
      EXPECT_TRUE(is_whole(now) && now.time >= last) << now.time;
      if (now.time > last) seen.fetch_add(1, std::memory_order_relaxed);
      last = now.time;
    }
  });
  for (int k = 0; k < 400; ++k) {
    EXPECT_TRUE(simulation.step());
    for (int again = 0; again < 20; ++again) channel.post(simulation);
    while (seen.load(std::memory_order_relaxed) <= k / 4) std::this_thread::yield();
  }
  is_over = true;
  reader.join();
  EXPECT_EQ(channel.latest().time, simulation.time());
  EXPECT_GT(channel.latest().deformables[0].topology, 0U);
}

TEST(Snapshots, TheCounterRisesJustWhenACutChangesTheElements) {
  const Scene scene = rising();
  Simulation simulation(scene);
  SnapshotChannel channel(scene, simulation);
  Snapshot before = channel.latest();
  for (int k = 0; k < 350; ++k) {
    ASSERT_TRUE(simulation.step());
    channel.post(simulation);
    const Snapshot& now = channel.latest();
    ASSERT_TRUE(is_whole(now));
    ASSERT_EQ(now.deformables[0].triangles, simulation.mesh(0).triangles);
    ASSERT_EQ(now.deformables[1].lines, simulation.mesh(1).lines);
    for (const int own : {0, 1}) {
      const DisplayMesh &old = before.deformables[own], &mesh = now.deformables[own];
      const bool is_cut = old.triangles != mesh.triangles || old.lines != mesh.lines;
      ASSERT_EQ(mesh.topology, old.topology + (is_cut ? 1 : 0));
    }
    before = now;
  }
  // The knife doubles one row of the cloth, and one vertex of the rope.
  EXPECT_EQ(before.deformables[0].positions.size(), 81U + 9);
  EXPECT_EQ(before.deformables[1].topology, 1U);
  EXPECT_THAT(before.deformables[1].radii, ElementsAreArray(std::vector<float>(12, 0.05F)));

  const auto work = [&] {
    for (int k = 0; k < 6; ++k) {
      channel.post(simulation);
      channel.latest();
    }
  };
  EXPECT_EQ(allocations_in(work), 0U);
}

TEST(Snapshots, ASheetOnACylinderHasRadialNormals) {
  Mesh sheet = make_cloth({9, 5}, {2, 1});
  for (Vector3& vertex : sheet.vertices)
    vertex = {std::sin(vertex[0]), vertex[1], std::cos(vertex[0])};
  const Scene scene{.deformables = {{.body = PbdBody{.mesh = soft(sheet)}}}};
  SnapshotChannel channel(scene, Simulation(scene));
  const DisplayMesh& mesh = channel.latest().deformables[0];
  for (int row = 1; row < 4; ++row) {
    for (int column = 1; column < 8; ++column) {
      const float angle = static_cast<float>(column - 4) / 4;
      EXPECT_THAT(mesh.normals[9 * row + column],
                  Pointwise(FloatNear(1e-6F), Floats{std::sin(angle), 0, std::cos(angle)}));
    }
  }
}

TEST(Snapshots, ASolidShowsItsOuterFacesOrItsDisplaySurface) {
  Scene scene{.deformables = {{.body = PbdBody{.mesh = soft(make_block({3, 3, 3}, {2, 2, 2})),
                                               .velocity = {1, 0, 0}}}}};
  const DisplayMesh block = SnapshotChannel(scene, Simulation(scene)).latest().deformables[0];
  EXPECT_NEAR(volume_of(block), 8, 1e-6);
  EXPECT_THAT(block.normals[4], ElementsAre(0, 0, -1));
  for (const auto [x, y, z] : block.normals) EXPECT_NEAR(std::hypot(x, y, z), 1, 1e-6);

  // A regular tetrahedron, whose normals are radial.
  TriangleMesh surface{{{0.5, 0.5, 0.5}, {0.5, -0.5, -0.5}, {-0.5, 0.5, -0.5}, {-0.5, -0.5, 0.5}},
                       {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}, {1, 3, 2}}};
  scene.deformables[0].display = surface;
  Simulation simulation(scene);
  SnapshotChannel channel(scene, simulation);
  ASSERT_EQ(simulation.advance(0.02), Status::ok);
  channel.post(simulation);
  const DisplayMesh& mesh = channel.latest().deformables[0];
  EXPECT_EQ(mesh.triangles, surface.triangles);
  for (std::size_t k = 0; k < 4; ++k) {
    for (const int x : {0, 1, 2}) {
      EXPECT_NEAR(mesh.positions[k][x], surface.vertices[k][x] + (x == 0 ? 0.02 : 0), 1e-4);
      EXPECT_NEAR(mesh.normals[k][x], surface.vertices[k][x] / std::sqrt(0.75), 1e-4);
    }
  }
  surface.triangles[0][0] = 4;
  scene.deformables[0].display = surface;
  EXPECT_THAT(error_of([&] { return Simulation(scene); }), HasSubstr("display: it has no vertex"));
}

TEST(Snapshots, BodiesAndTheGroundHaveShapesInTheirOwnFrames) {
  const Scene scene = parse_scene(R"({"version": 1, "time": {"step": 0.001, "end": 1},
    "ground": {"shapes": [{"type": "plane", "position": [0, 0, -2]}]},
    "bodies": [{"name": "b", "mass": 1, "position": [100, 0, 9], "orientation": [0.6, 0, 0, 0.8],
      "inertia": [1, 1, 1, 0, 0, 0],
      "shapes": [{"type": "box", "size": [1, 2, 3], "position": [4, 0, 0]}]}]})");
  SnapshotChannel channel(scene, Simulation(scene));
  const Placement& body = channel.latest().bodies[0];
  EXPECT_THAT(body.position, Pointwise(DoubleNear(1e-12), Vector3{100, 0, 9}));
  EXPECT_THAT(body.orientation, Pointwise(DoubleNear(1e-12), Quaternion{0.6, 0, 0, 0.8}));
  const DisplayMesh& box = channel.shape(0);
  EXPECT_NEAR(volume_of(box), 6, 1e-6);
  for (std::size_t k = 0; k < box.positions.size(); ++k) {
    const auto [x, y, z] = box.positions[k];
    const auto [u, v, w] = box.normals[k];
    EXPECT_FLOAT_EQ((x - 4) * u / 0.5F + y * v + z * w / 1.5F, 1);
  }
  const DisplayMesh& floor = channel.shape(ground);
  EXPECT_THAT(floor.normals, Each(ElementsAre(0, 0, 1)));
  EXPECT_THAT(floor.positions, Each(ElementsAre(FloatNear(100, 50), FloatNear(0, 50), -2)));
  EXPECT_THAT(error_of([&] { return channel.shape(1); }), HasSubstr("no body 1"));
  EXPECT_THAT(error_of([&] { channel.post(Simulation(rising())); }), HasSubstr("another scene"));
}

TEST(Snapshots, TweezersHaveTwoJawsWhereTheyAreHeld) {
  Scene scene = rising();
  scene.tools[0].kind = tool::Tweezers{.radius = 0.1, .length = 1, .gap = 1};
  Simulation simulation(scene);
  SnapshotChannel channel(scene, simulation);
  simulation.move_tool(0, {.position = {0, -7, 0}, .opening = 0.5});
  ASSERT_TRUE(simulation.step());
  channel.post(simulation);
  const auto [least, most] = std::ranges::minmax(channel.latest().tools[0].positions);
  EXPECT_THAT(least, ElementsAre(FloatNear(-0.45F, 1e-6F), -7, FloatNear(0, 0.5)));
  EXPECT_THAT(most, ElementsAre(FloatNear(0.45F, 1e-6F), -7, FloatNear(0, 0.5)));
}

TEST(Snapshots, BallsAreBeadsAndASnapshotStaysUntilTheNextIsTaken) {
  const Scene scene{.balls = BallSettings{.positions = {{0.25, 0.5, 0.75}, {0.5, 0.25, 0.25}},
                                          .velocities = {{2, 0, 0}, {0, 0, 0}},
                                          .radii = {0.125}}};
  Simulation simulation(scene);
  SnapshotChannel channel(scene, simulation);
  const Snapshot& first = channel.latest();
  while (simulation.time() < 0.1245) {
    ASSERT_TRUE(simulation.step());
    channel.post(simulation);
  }
  EXPECT_THAT(first.balls.positions[0], ElementsAre(0.25, 0.5, 0.75));
  const DisplayMesh& balls = channel.latest().balls;
  EXPECT_THAT(balls.positions[0], ElementsAre(0.5, 0.5, 0.75));
  EXPECT_THAT(balls.radii, ElementsAre(0.125, 0.125));
  EXPECT_THAT(balls.triangles, IsEmpty());
}

}  // namespace
}  // namespace turnbuckle::test
