#include <fmt/core.h>

#include "tests/pbd/support.hpp"
#include "turnbuckle/scene/run.hpp"
#include "turnbuckle/scene/simulation.hpp"

namespace turnbuckle::test {
namespace {

constexpr const char* cube = R"("name": "cube", "method": "pbd",
  "mesh": {"type": "block", "counts": [4, 4, 4], "size": [0.2, 0.2, 0.2]},
  "material": {"density": 1000, "young": 2e5, "poisson": 0.3})";

/// The cube with more keys, in a scene with more keys.
Scene scene_of(const std::string& of_cube, const std::string& rest = "", double step = 0.002) {
  const Folder folder;
  return read_scene(
      folder.write("soft.json", fmt::format(R"({{"version": 1, "time": {{"step": {}, "end": 1}},
      "deformables": [{{{} {}}}] {}}})",
                                            step, cube, of_cube, rest)));
}

void run_until(Simulation& simulation, double time) {
  while (simulation.time() < time - 1e-9) ASSERT_EQ(simulation.step().status, Status::ok);
}

Vec position_of(const Simulation& simulation, Index body = 0) {
  return to_vec(simulation.model().pose(simulation.state(), body).position);
}

TEST(Coupling, ABodyThatHitsAFreeSoftBodyKeepsTheTotalMomentum) {
  for (const double mass : {0.02, 2.0, 200.0}) {
    for (const char* shape : {R"("sphere", "radius": 0.02)", R"("box", "size": [0.1, 0.1, 0.1])"}) {
      for (const double step : {0.001, 0.01}) {
        SCOPED_TRACE(fmt::format("{} {} {}", mass, shape, step));
        Simulation simulation(scene_of("",
                                       fmt::format(R"(, "bodies": [{{"name": "b", "mass": {},
          "position": [-0.2, 0.01, 0.005], "velocity": [1, 0, 0], "shapes": [{{"type": {}}}]}}])",
                                                   mass, shape),
                                       step));
        const Momentum before = simulation.momentum();
        run_until(simulation, 0.6);
        EXPECT_THAT(simulation.momentum().linear, Pointwise(DoubleNear(1e-7), before.linear));
        EXPECT_THAT(simulation.momentum().angular,
                    Pointwise(DoubleNear(1e-3 * std::min(mass, 8.0)), before.angular));
        EXPECT_LT(simulation.energy(), mass / 2);
        EXPECT_GT(before.linear[0] - simulation.model().momentum(simulation.state()).linear[0],
                  0.7 * mass * 8 / (mass + 8));
      }
    }
  }
}

TEST(Coupling, AWeightHangsFromASoftBodyAndStretchesIt) {
  for (const double step : {0.001, 0.01}) {
    Simulation simulation(scene_of(
        R"(, "damping": 100, "fixed": {"box": {"low": [-1, -1, 0.1], "high": [1, 1, 1]}},
        "attachments": [{"body": "weight", "vertices": {"box": {"low": [-1, -1, -1], "high": [1, 1, -0.1]}}}])",
        R"(, "gravity": [0, 0, -10], "bodies": [{"name": "weight", "mass": 10, "position": [0, 0, -0.15],
        "inertia": [0.1, 0.1, 0.1, 0, 0, 0]}])",
        step));
    run_until(simulation, 2);
    // F L / E A, with half the cube's own weight. Held ends stiffen it by up to a third.
    const double stretch = (100 + 40) * 0.2 / (2e5 * 0.04);
    EXPECT_NEAR(-0.15 - position_of(simulation).z, 0.9 * stretch, 0.2 * stretch) << step;
    EXPECT_LT(simulation.kinetic_energy(), 1e-6);
  }
}

TEST(Coupling, ALightPadOnAJointCarriesAHeavyBody) {
  for (
      const char* hold :
      {R"(, "joints": [{"type": "revolute", "bodies": ["ground", "pad"], "point": [0, 0, 0], "axis": [0, 0, 1]}])",
       R"(, "ground": {"shapes": [{"type": "plane", "point": [0, 0, -0.05], "normal": [0, 0, 1]}]})"}) {
    Simulation simulation(scene_of(
        R"(, "position": [0, 0, 0.11], "damping": 5)",
        std::string(
            R"(, "gravity": [0, 0, -10], "bodies": [{"name": "pad", "mass": 0.05, "position": [0, 0, -0.025],
        "shapes": [{"type": "box", "size": [0.4, 0.4, 0.05]}]}])") +
            hold));
    run_until(simulation, 3);
    EXPECT_NEAR(centre_of(simulation).z, 0.099, 0.007) << hold;
    EXPECT_LT(simulation.kinetic_energy(), 1e-4) << hold;
  }
}

TEST(Coupling, ASoftBobSwingsWithAPendulumsPeriod) {
  Simulation simulation(scene_of(
      R"(, "scale": 0.2, "position": [0.05, 0, -1],
      "attachments": [{"body": "rod", "vertices": {"sphere": {"centre": [0.05, 0, -1], "radius": 0.015}}}])",
      R"(, "gravity": [0, 0, -9.81], "bodies": [{"name": "rod", "mass": 0.05, "position": [0.05, 0, -1],
      "inertia": [1e-5, 1e-5, 1e-5, 0, 0, 0]}],
      "joints": [{"type": "revolute", "bodies": ["ground", "rod"], "point": [0, 0, 0], "axis": [0, 1, 0]}])"));
  run_until(simulation, 0.502);
  EXPECT_NEAR(position_of(simulation).x, 0, 1e-3);
  run_until(simulation, 2.008);
  EXPECT_NEAR(position_of(simulation).x, 0.05, 2e-3);
}

TEST(Coupling, ASoftBlockStaysPutOnALooseBox) {
  Simulation simulation(scene_of(
      R"(, "position": [0, 0, 0.201], "damping": 2)",
      R"(, "gravity": [0, 0, -10], "ground": {"shapes": [{"type": "plane"}]}, "bodies": [{"name": "box",
      "mass": 1, "position": [0, 0, 0.05], "shapes": [{"type": "box", "size": [0.4, 0.4, 0.1]}]}])",
      1.0 / 60));
  run_until(simulation, 3);
  const Vec settled = centre_of(simulation);
  run_until(simulation, 6);
  EXPECT_LT(length(centre_of(simulation) - settled), 3e-4);
  EXPECT_NEAR(settled.z, 0.199, 0.003);
}

TEST(Coupling, AFastBallThatFrictionSpinsIsFollowed) {
  Simulation simulation(
      scene_of("", R"(, "bodies": [{"name": "b", "mass": 0.15, "position": [-0.3, 0.09, 0.02],
      "velocity": [20, 0, 0], "shapes": [{"type": "sphere", "radius": 0.02}]}])",
               1.0 / 60));
  run_until(simulation, 0.3);
  EXPECT_NEAR(simulation.momentum().linear[0], 3, 1e-6);
  EXPECT_LT(simulation.energy(), 30);
}

TEST(Coupling, ARopeAndAClothCarryFarMoreThanTheirOwnWeight) {
  const Folder folder;
  const auto scene = [&](const char* body, const char* deformable) {
    return read_scene(
        folder.write("load.json", fmt::format(R"({{"version": 1, "gravity": [0, 0, -10],
        "time": {{"step": 0.01, "end": 1}}, "bodies": [{{"name": "b", "mass": 5, {}}}],
        "deformables": [{{"name": "d", "method": "pbd", "damping": 5, {}}}]}})",
                                              body, deformable)));
  };
  Simulation rope(scene(
      R"("position": [0, 0, -0.5], "inertia": [1, 1, 1, 0, 0, 0])",
      R"("mesh": {"type": "rope", "counts": 20, "size": 1}, "orientation": [1, 0, 1, 0], "thickness": 0.005,
      "material": {"young": 1e9}, "fixed": 0, "attachments": [{"body": "b", "vertices": 19}])"));
  run_until(rope, 2);
  // m g L / E A, and the half of a percent that the choice of substeps allows.
  EXPECT_NEAR(-0.5 - position_of(rope).z, 0.00255, 0.005);
  Simulation cloth(scene(
      R"("position": [0.01, 0.02, 0.3], "shapes": [{"type": "sphere", "radius": 0.1}])",
      R"("mesh": {"type": "cloth", "counts": [15, 15], "size": [1, 1]}, "material": {"density": 300, "young": 1e8},
      "self_collision": false, "fixed": [{"box": {"low": [-1, -1, 0], "high": [-0.5, 1, 0]}}, {"box": {"low": [0.5, -1, 0], "high": [1, 1, 0]}}])"));
  run_until(cloth, 0.6);
  EXPECT_GT(position_of(cloth).z, -0.05);
}

TEST(Deformables, TakeAPoseRegionsLoadsAndMovingPins) {
  const Scene scene =
      scene_of(R"(, "scale": [2, 1, 1], "orientation": [1, 0, 0, 1], "position": [1, 0, 0],
      "regions": [{"box": {"low": [0, 0.067, -1], "high": [2, 1, 1]}, "density": 4000}],
      "fixed": [5, {"sphere": {"centre": [1.1, -0.2, -0.1], "radius": 0.001}}],
      "moving": [{"vertices": 63, "offset": [0, 0, {"type": "ramp", "to": 0.02, "end": 0.1}]}],
      "loads": [{"vertices": [1, 2], "force": [0, 0, 1]}])");
  EXPECT_THAT(std::get<PbdBody>(scene.deformables[0].body).fixed, ElementsAre(0, 5));
  Simulation simulation(scene);
  EXPECT_NEAR(mass_of(simulation), 32, 1e-9);
  run_until(simulation, 0.05);
  EXPECT_THAT(simulation.positions(0)[63], Pointwise(DoubleNear(1e-9), {0.9, 0.2, 0.11}));
}

TEST(Deformables, AKnifeFollowsAPathFromASpreadsheet) {
  const Folder folder;
  const auto path =
      folder.write("path.csv", "\xEF\xBB\xBFTime;X [m];y;z\r\n0;0,01;0;0,2\r\n0,1;0,01;0;-0,2\r\n");
  Simulation simulation(scene_of("", fmt::format(R"(, "tools": [{{"type": "knife",
      "ends": [[0, -1, 0], [0, 1, 0]], "path": "{}"}}])",
                                                 path.string())));
  run_until(simulation, 0.05);
  EXPECT_EQ(pieces_of(simulation.mesh(0)).size(), 1);
  run_until(simulation, 0.1);
  EXPECT_EQ(pieces_of(simulation.mesh(0)).size(), 2);
}

TEST(Deformables, APathInOtherUnitsOrWithAStrayColumnIsRefused) {
  const auto fault = [](const char* text) {
    const Folder folder;
    return error_of([&] {
      return scene_of(
          "", fmt::format(R"(, "tools": [{{"type": "ellipsoid", "radii": 0.1, "path": "{}"}}])",
                          folder.write("path.csv", text).string()));
    });
  };
  EXPECT_THAT(fault("time,x,y (mm),z\n0,1,2,3\n"),
              AllOf(HasSubstr("path.csv:1"), HasSubstr("not in metres")));
  EXPECT_THAT(fault("time,x,y,z,openning\n0,1,2,3,1\n"),
              AllOf(HasSubstr("path.csv:2"), HasSubstr("openning")));
  EXPECT_EQ(fault("time,x (m),y [M],z,note\n0,1,2,3,start\n"), "no error");
}

TEST(Deformables, RestOnAFloorThatIsPartOfAWeldedBody) {
  Simulation simulation(scene_of("", R"(, "gravity": [0, 0, -9.81],
      "bodies": [{"name": "base", "mass": 1, "position": [0, 0, -0.15], "inertia": [1, 1, 1, 0, 0, 0],
                  "shapes": [{"type": "plane"}]}],
      "joints": [{"type": "fixed", "bodies": ["ground", "base"], "point": [0, 0, 0]}])"));
  run_until(simulation, 1);
  EXPECT_THAT(simulation.warnings(), ::testing::Contains(HasSubstr("as the ground")));
  const auto height = [](const Vector3& point) { return point[2]; };
  EXPECT_NEAR(std::ranges::min(simulation.positions(0), {}, height)[2], -0.15, 0.01);
}

TEST(Deformables, AToolWithNoneToWorkOnIsRefusedByARun) {
  Scene scene =
      scene_of("", R"(, "tools": [{"type": "ellipsoid", "radii": 0.1, "path": [[0, 1, 0, 0]]}])");
  scene.deformables.clear();
  scene.mechanism.bodies = {{.mass = 1, .inertia = {1, 1, 1}}};
  EXPECT_THAT(error_of([&] { return run_scene(scene, {}); }), HasSubstr("nothing for them"));
}

TEST(Deformables, AreRefusedWithTheirPlace) {
  const auto fault = [](const char* of_cube, const char* rest = "") {
    return error_of([&] { return scene_of(of_cube, rest); });
  };
  EXPECT_THAT(fault(R"(, "dampin": 1)"), AllOf(HasSubstr("soft.json:4"), HasSubstr("damping")));
  EXPECT_THAT(fault(R"(, "damping": -1)"),
              AllOf(HasSubstr("soft.json:4"), HasSubstr("deformables[0].damping")));
  for (
      const char* holds :
      {R"(, "fixed": 3, "attachments": [{"body": "b", "vertices": 3}])",
       R"(, "attachments": [{"body": "b", "vertices": 3}, {"body": "ground", "vertices": 3}])",
       R"(, "moving": [{"vertices": 3, "offset": [1, 0, 0]}, {"vertices": 3, "offset": [0, 1, 0]}])",
       R"(, "attachments": [{"body": "b", "vertices": 3}], "moving": [{"vertices": 3, "offset": [1, 0, 0]}])"}) {
    EXPECT_THAT(fault(holds, R"(, "bodies": [{"name": "b", "mass": 1, "position": [0, 0, 0],
                                "inertia": [1, 1, 1, 0, 0, 0]}])"),
                HasSubstr("held already"));
  }
  EXPECT_THAT(fault(R"(, "fixed": [64])"), HasSubstr("fixed[0]"));
  EXPECT_THAT(fault(R"(, "fixed": {"sphere": {"centre": [5, 0, 0], "radius": 1}})"),
              HasSubstr("no vertex is in it"));
  EXPECT_THAT(fault(R"(, "stiffness": {"distance": 2})"), HasSubstr("stiffness.distance"));
  EXPECT_THAT(fault(R"(, "attachments": [{"body": "arm", "vertices": 0}])"), HasSubstr("arm"));
  EXPECT_THAT(fault("", R"(, "probes": [{"name": "p", "deformable": "cube", "vertex": 64}])"),
              HasSubstr("no vertex 64 among 64"));
  EXPECT_THAT(
      fault(
          "",
          R"(, "tools": [{"type": "knife", "ends": [[0, 0, 0], [1, 0, 0]], "path": [[1, 0, 0, 0], [1, 0, 0, 1]]}])"),
      HasSubstr("tools[0].path[1]"));
}

}  // namespace
}  // namespace turnbuckle::test
