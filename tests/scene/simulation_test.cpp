#include "tests/scene/support.hpp"
#include "tests/support/allocations.hpp"

namespace turnbuckle::test {
namespace {

using Kind = Simulation::Kind;

Scene short_example(const std::string& name, int steps) {
  Scene scene = read_scene(example("scenes/" + name + ".json"));
  scene.time.output_every = 4 * scene.time.step;
  scene.time.end = steps * scene.time.step;
  return scene;
}

void expect_the_rows_of_a_run(const Scene& scene) {
  const Folder folder;
  ASSERT_EQ(run_scene(scene, {.directory = folder.path(), .record_every = 0}).status, Status::ok);
  const std::filesystem::path file = folder.path() / "probes.csv";
  Simulation first(scene);
  static_cast<void>(first.probe_values());
  Simulation simulation = std::move(first);
  std::string heading = "time";
  for (const std::string& name : simulation.names(Simulation::Kind::probe_column))
    heading += ',' + name;
  EXPECT_TRUE(contents_of(file).starts_with(heading + '\n')) << heading;
  const Table table = table_of(file);
  ASSERT_GT(table.size(), 5U);
  for (std::size_t k = 0; k < table.size(); ++k) {
    ASSERT_EQ(simulation.advance(static_cast<double>(k) * scene.time.output_every), Status::ok);
    EXPECT_NEAR(simulation.time(), table[k][0], 1e-12);
    ASSERT_THAT(std::span(table[k]).subspan(1), ElementsAreArray(simulation.probe_values()));
  }
}

TEST(Simulation, HasTheColumnsAndTheBitsOfARunForEveryKindOfScene) {
  for (const char* name : {"pendulum", "excavator", "heavy_top", "balls", "jelly", "organ"}) {
    SCOPED_TRACE(name);
    expect_the_rows_of_a_run(short_example(name, 24));
  }
}

TEST(Simulation, TakesTheScenesSchemeAndErrorControl) {
  Scene scene = short_example("pendulum", 400);
  scene.time.scheme = Scheme::runge_kutta;
  expect_the_rows_of_a_run(scene);
  scene.time = {.step = 0.25, .end = 1, .output_every = 0.125, .step_error = 1e-7};
  expect_the_rows_of_a_run(scene);
}

TEST(Simulation, OnlyAMechanismAloneCutsAStepShort) {
  Simulation pendulum(short_example("pendulum", 1));
  ASSERT_TRUE(pendulum.step(2e-4));
  EXPECT_EQ(pendulum.time(), 2e-4);
  ASSERT_EQ(pendulum.advance(3e-4), Status::ok);
  EXPECT_DOUBLE_EQ(pendulum.time(), 7e-4);
  ASSERT_EQ(pendulum.advance(0), Status::ok);
  EXPECT_DOUBLE_EQ(pendulum.time(), 7e-4);
  for (const double until : {std::nan(""), HUGE_VAL})
    EXPECT_THAT(error_of([&] { return pendulum.advance(until); }), HasSubstr("out of range"));

  Simulation balls(short_example("balls", 1));
  ASSERT_TRUE(balls.step(2e-4));
  EXPECT_EQ(balls.time(), 1e-3);
}

TEST(Simulation, WarmStepsAndProbesDoNotAllocate) {
  for (const char* name :
       {"pendulum", "excavator", "bricard", "balls", "jelly", "organ", "palpation"}) {
    Simulation simulation(short_example(name, 1));
    const auto work = [&] {
      for (int k = 0; k < 5; ++k) {
        if (!simulation.step() || simulation.probe_values().empty()) ADD_FAILURE();
      }
    };
    work();
    EXPECT_EQ(allocations_in(work), 0U) << name;
  }
}

TEST(Simulation, APendulumSettlesStraightDown) {
  Simulation simulation(short_example("pendulum", 1));
  ASSERT_EQ(simulation.settle(), Status::ok);
  EXPECT_THAT(simulation.probe_values(),
              Pointwise(DoubleNear(1e-6), std::vector<double>{0, -1, 0, -9.81}));
  EXPECT_EQ(simulation.balls(), nullptr);
  EXPECT_THAT(error_of([&] { return simulation.positions(0); }), HasSubstr("deformable"));
  EXPECT_THAT(error_of([&] { return simulation.tool_load(0); }), HasSubstr("tool"));
}

TEST(Simulation, BallsHaveTotalsButNoMechanism) {
  Simulation simulation({.balls = BallSettings{.positions = {{0.25, 0.5, 0.75}},
                                               .velocities = {{2, 0, 0}},
                                               .radii = {0.01},
                                               .masses = {3}}});
  ASSERT_EQ(simulation.advance(0.1), Status::ok);
  EXPECT_NEAR(simulation.balls()->positions()[0][0], 0.45, 1e-12);
  EXPECT_DOUBLE_EQ(simulation.energy(), 6);
  EXPECT_DOUBLE_EQ(simulation.kinetic_energy(), 6);
  EXPECT_THAT(simulation.momentum().linear, ElementsAre(6, 0, 0));
  EXPECT_THAT(simulation.momentum().angular, ElementsAre(0, 4.5, -3));
  EXPECT_THAT(error_of([&] { return simulation.model(); }), HasSubstr("no mechanism"));
  EXPECT_THAT(error_of([&] { return simulation.state(); }), HasSubstr("no mechanism"));
  EXPECT_THAT(error_of([&] { return simulation.settle(); }), HasSubstr("no statics"));
}

TEST(Simulation, FindsPartsByName) {
  const Simulation digger(short_example("excavator", 1));
  EXPECT_EQ(digger.find(Kind::body, "axle"), 3);
  EXPECT_EQ(digger.find(Kind::force, "steer"), 4);
  EXPECT_EQ(digger.find(Kind::input, "steer"), 2);
  EXPECT_EQ(digger.model().mechanism().joints[digger.find(Kind::joint, "rocking")].name, "rocking");
  EXPECT_THAT(error_of([&] { return digger.find(Kind::input, "bom"); }),
              HasSubstr(R"(there is no input "bom". Did you mean "boom"?)"));

  const Simulation jelly(short_example("jelly", 1));
  EXPECT_THAT(jelly.names(Kind::deformable), ElementsAre("beam"));
  EXPECT_THAT(jelly.names(Kind::tool), ElementsAre("knife"));
  EXPECT_THAT(jelly.names(Kind::joint), ElementsAre(""));
  EXPECT_THAT(jelly.names(Kind::constraint), ElementsAre());
  EXPECT_EQ(jelly.find(Kind::probe_column, "energy"), 6);
  EXPECT_THAT(error_of([&] { return jelly.find(Kind::joint, ""); }), HasSubstr("no joint"));
}

}  // namespace
}  // namespace turnbuckle::test
