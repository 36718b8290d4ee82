// Failed allocations in mechanisms, simulations and the readers.
#include "tests/fem/support.hpp"
#include "tests/support/starve.hpp"
#include "turnbuckle/fem/model_files.hpp"
#include "turnbuckle/fem/reduction.hpp"
#include "turnbuckle/formats/matrix_market.hpp"
#include "turnbuckle/formats/triangle_mesh.hpp"
#include "turnbuckle/multibody/equilibrium.hpp"
#include "turnbuckle/multibody/reactions.hpp"
#include "turnbuckle/scene/run.hpp"
#include "turnbuckle/scene/snapshot.hpp"

namespace turnbuckle::test {
namespace {

Scene scene_named(const std::string& name) {
  return read_scene(example("scenes/" + name + ".json"));
}

/// A hammer beside a small beam, with a knife that cuts in the second step.
Scene soft_scene(const std::string& method) {
  const std::string knife = R"({"type": "knife", "ends": [[0, -1, 0], [0, 1, 0]],
                                "path": [[0.001, 0.01, 0, 0.6], [0.002, 0.01, 0, 0.2]]})";
  return parse_scene(R"({"version": 1, "gravity": [0, 0, -9.81], "time": {"step": 0.001, "end": 1},
    "ground": {"shapes": [{"type": "plane"}]},
    "bodies": [{"name": "hammer", "mass": 2, "position": [0, 1, 1],
                "shapes": [{"type": "sphere", "radius": 0.05}]}],
    "deformables": [{"name": "beam", "method": ")" +
                     method + R"(", "position": [0, 0, 0.4],
      "mesh": {"type": "block", "counts": [4, 2, 2], "size": [0.3, 0.1, 0.1]},
      "material": {"density": 1000, "young": 1e5, "poisson": 0.4}}],
    "probes": [{"name": "tip", "deformable": "beam", "vertex": 3}],
    "tools": [)" + (method == "fem" ? "" : knife) +
                     "]}");
}

Answer moved_on(Simulation& simulation) {
  for (int step = 0; step < 3; ++step) EXPECT_TRUE(simulation.step());
  const auto values = simulation.probe_values();
  return {values.begin(), values.end()};
}

Answer outcome_of(const Scene& scene) {
  Simulation simulation(scene);
  return moved_on(simulation);
}

class StarvedMechanism : public ::testing::TestWithParam<const char*> {
 protected:
  StarvedMechanism() { EXPECT_TRUE(integrator.start(state)); }

  Answer after_a_step(Integrator& stepper, State& own) const {
    EXPECT_TRUE(stepper.step(own));
    return {own.time(), model.energy(own), model.kinetic_energy(own)};
  }

  Scene scene = scene_named(GetParam());
  Model model{scene.mechanism};
  Integrator integrator{model};
  State state;
};
INSTANTIATE_TEST_SUITE_P(, StarvedMechanism, ::testing::Values("swing", "crane", "block_slides"),
                         [](const auto& test) { return test.param; });

TEST_P(StarvedMechanism, IsMadeOrThrows) {
  starve_making([&] { return Model(scene.mechanism); },
                [](const Model& made) {
                  return Answer{made.mass(), 1.0 * made.constraints(), made.assembly_shift()};
                });
  starve_making([&] { return model.mobility(); },
                [](const Mobility& found) { return Answer{1.0 * found.freedoms}; });
  starve_making([&] { return Reactions(model); },
                [&](Reactions& reactions) {
                  EXPECT_EQ(reactions.update(state), Status::ok);
                  const Vector3 rate = reactions.acceleration(0, {1, 0, 0});
                  return Answer(rate.begin(), rate.end());
                });
  starve_making([&] { return model.load(model.save(state)); },
                [&](State& loaded) { return after_a_step(integrator, loaded); });
}

TEST_P(StarvedMechanism, StartsWhollyOrNotAtAll) {
  for (const Scheme scheme : {Scheme::trapezoidal, Scheme::conserving, Scheme::runge_kutta}) {
    if (scheme == Scheme::runge_kutta && GetParam() != std::string_view("swing")) continue;
    const auto make = [&] { return std::pair{Integrator(model, {.scheme = scheme}), State()}; };
    const auto start = [](auto& both) { EXPECT_TRUE(both.first.start(both.second)); };
    const auto ask = [&](auto& both) { return after_a_step(both.first, both.second); };
    starve_making(make, [&](auto& both) { return start(both), ask(both); });
    starve_changing(make, start, ask, Leaves::never_the_old);
  }
}

TEST(StarvedStatics, LeaveTheStateAsItWas) {
  const Model model(scene_named("swing").mechanism);
  State state;
  ASSERT_TRUE(Integrator(model).start(state));
  const auto settle = [&](State& own) { EXPECT_TRUE(find_equilibrium(model, own)); };
  starve_changing([&] { return state; }, settle,
                  [&](const State& own) { return Answer{model.energy(own)}; });
  settle(state);
  starve_making([&] { return linearise(model, state); },
                [](const Linearisation& linear) { return linear.frequencies_hz; });
}

TEST(StarvedSimulation, IsMadeOrThrows) {
  for (const Scene& scene : {scene_named("crane"), scene_named("balls"), soft_scene("pbd"),
                             soft_scene("springs"), soft_scene("fem")}) {
    starve_making([&] { return Simulation(scene); }, moved_on);
    const Simulation simulation(scene);
    starve_making([&] { return SnapshotChannel(scene, simulation); },
                  [](SnapshotChannel& channel) {
                    const Snapshot& shot = channel.latest();
                    Answer all = flattened(shot.balls.positions);
                    for (const DisplayMesh& mesh : shot.deformables) all = flattened(mesh.normals);
                    for (const Placement& body : shot.bodies) all.push_back(body.position[2]);
                    return all;
                  });
  }
}

TEST(StarvedSimulation, GivesItsProbesOrThrows) {
  for (const Scene& scene : {scene_named("swing"), scene_named("balls"), soft_scene("fem")}) {
    starve_changing([&] { return Simulation(scene); },
                    [](Simulation& simulation) { simulation.probe_values(); }, moved_on);
  }
}

TEST(StarvedSnapshots, ShowACutWhollyOrNotAtAll) {
  const Scene scene = soft_scene("pbd");
  const Simulation whole(scene);
  Simulation cut(scene);
  moved_on(cut);
  ASSERT_GT(cut.positions(0).size(), whole.positions(0).size());
  starve_changing([&] { return SnapshotChannel(scene, whole); },
                  [&](SnapshotChannel& channel) {
                    channel.post(cut);
                    channel.latest();
                  },
                  [](SnapshotChannel& channel) {
                    const DisplayMesh& mesh = channel.latest().deformables.at(0);
                    return flattened(std::array{flattened(mesh.positions), flattened(mesh.normals),
                                                flattened(mesh.triangles)});
                  });
}

TEST(StarvedReaders, GiveTheWholeSceneOrThrow) {
  // These name a URDF file and a CSV file.
  for (const char* name : {"swing", "crane"})
    starve_making([&] { return scene_named(name); }, outcome_of);
  starve_making([] { return soft_scene("pbd"); }, outcome_of);
}

TEST(StarvedReaders, GiveTheWholeMatrixOrMeshOrThrow) {
  const Folder folder;
  const auto matrix =
      folder.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 4\n2 2 5\n");
  starve_making([&] { return read_matrix_market(matrix); },
                [](auto& read) { return Answer(read.values().begin(), read.values().end()); });

  const std::string nodes = "1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n";
  folder.write("a.node", "4 3 0 0\n" + nodes);
  folder.write("nodes.txt", "*VERTICES\n4 3 0 0\n" + nodes);
  const auto obj = folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  for (const auto& path :
       {obj, folder.write("a.ele", "1 4 0\n1 1 2 3 4\n"),
        folder.write("a.veg", "*INCLUDE nodes.txt\n*ELEMENTS\nTET\n1 4 0\n1 1 2 3 4\n"),
        folder.write("a.msh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n" + nodes +
                                  "$EndNodes\n$Elements\n1\n1 4 0 1 2 3 4\n$EndElements\n"),
        folder.write("a.vtk",
                     "# vtk DataFile Version 2.0\na\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 "
                     "float\n0 0 0 1 0 0 0 1 0 0 0 1\nCELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n")}) {
    starve_making([&] { return read_mesh(path); },
                  [](const Mesh& mesh) { return Answer{survey(mesh).measure}; });
  }
  starve_making([&] { return read_triangle_mesh(obj); },
                [](const TriangleMesh& mesh) { return flattened(mesh.vertices); });
  const auto fixed = folder.write("a.bou", "1, 2,\n4\n");
  starve_making([&] { return read_fixed_vertices(fixed, 4); },
                [](const auto& read) { return Answer(read.begin(), read.end()); });
}

TEST(StarvedReaders, GiveTheWholeReducedModelOrThrow) {
  const Folder folder;
  FemBody body = cantilever(make_block({4, 2, 2}, {1, 0.2, 0.1}));
  ReducedModel model{make_basis(body, {.linear_modes = 2}).basis};
  model.polynomial = cubic_forces(body, model.basis);
  body.model = std::make_shared<ReducedModel>(model);
  write_model(folder.path() / "m", body);
  starve_making([&] { return read_model(folder.path() / "m", body); },
                [](const StoredModel& stored) {
                  EXPECT_TRUE(stored.warnings.empty());
                  return stored.model.polynomial.value_or(CubicForces{}).cubic;
                });
}

TEST(StarvedRun, KeepsItsEarlierRowsOrThrows) {
  Scene scene = scene_named("pendulum");
  const Folder first;
  const auto checkpoint = first.path() / "c";
  scene.time.end = 0.02;
  ASSERT_EQ(run_scene(scene, {.directory = first.path(), .checkpoint = checkpoint}).status,
            Status::ok);
  scene.time.end = 0.04;
  std::string expected;
  for_each_failure([&](const Starver& fails) {
    const Folder folder;
    copy(first.path(), folder.path());
    const RunOptions options{.directory = folder.path(), .resume = checkpoint};
    const auto run = [&] { EXPECT_EQ(run_scene(scene, options).status, Status::ok); };
    if (fails(run)) run();
    if (expected.empty()) expected = contents_of(folder.path() / "probes.csv");
    EXPECT_EQ(contents_of(folder.path() / "probes.csv"), expected);
  });
}

}  // namespace
}  // namespace turnbuckle::test
