#include <atomic>
#include <cmath>
#include <memory>
#include <thread>

#include "tests/support/allocations.hpp"
#include "tests/support/helpers.hpp"
#include "turnbuckle/turnbuckle.h"

namespace turnbuckle::test {
namespace {

using Held = std::unique_ptr<tb_simulation, decltype(&tb_simulation_destroy)>;

#define EXPECT_OK(call) EXPECT_EQ(call, TB_OK) << tb_last_message()

/// 2 kg on a slide along x, with a spring of 8 N/m that is relaxed at x = 0, and a push to be set.
constexpr const char* slider = R"({"version": 1, "time": {"step": 0.001, "end": 7},
  "inputs": [{"name": "push"}],
  "bodies": [{"name": "cart", "mass": 2, "position": [0, 0, 0], "inertia": [1, 1, 1, 0, 0, 0]}],
  "joints": [{"type": "prismatic", "name": "rail", "bodies": ["ground", "cart"],
              "point": [0, 0, 0], "axis": [1, 0, 0]}],
  "forces": [{"type": "spring", "name": "coil", "bodies": ["ground", "cart"],
              "points": [[-3, 0, 0], [0, 0, 0]], "stiffness": 8, "length": 3},
             {"type": "motor", "coordinate": "rail", "command": {"type": "input", "input": "push"}}],
  "probes": [{"name": "cart", "body": "cart"}]})";

/// A cube of 8 kg that drifts up at 1 m/s.
constexpr const char* cube = R"({"version": 1, "time": {"step": 0.002, "end": 1},
  "deformables": [{"name": "cube", "method": "pbd", "velocity": [0, 0, 1],
    "mesh": {"type": "block", "counts": [3, 3, 3], "size": [0.2, 0.2, 0.2]},
    "material": {"density": 1000, "young": 2e5, "poisson": 0.3}}],
  "tools": [{"type": "capsule", "name": "finger", "radius": 0.05, "length": 0.1,
             "path": [[0, 5, 0, 0]]}]})";

Held parsed(const char* text, const tb_simulation_options* options = nullptr) {
  tb_simulation* made = nullptr;
  EXPECT_OK(tb_simulation_parse(text, nullptr, options, &made));
  return {made, tb_simulation_destroy};
}

Held loaded(const std::string& name) {
  tb_simulation* made = nullptr;
  EXPECT_OK(tb_simulation_load(example("scenes/" + name).c_str(), nullptr, &made));
  return {made, tb_simulation_destroy};
}

template <class Struct>
Struct sized() {
  Struct result{};
  result.size = sizeof result;
  return result;
}

tb_clock clock_of(const Held& simulation) {
  auto clock = sized<tb_clock>();
  EXPECT_OK(tb_simulation_clock(simulation.get(), &clock));
  return clock;
}

void expect_failure(tb_status status, const char* text, tb_status expected = TB_INVALID_ARGUMENT) {
  EXPECT_EQ(status, expected) << text;
  EXPECT_THAT(tb_last_message(), HasSubstr(text));
}

/// Under a push F, x = F / 8 (1 - cos 2t).
void expect_the_slider_to_swing(double push) {
  const Held held = parsed(slider);
  tb_simulation* own = held.get();
  EXPECT_OK(tb_simulation_set_input(own, 0, push));
  EXPECT_OK(tb_simulation_advance(own, 0.5));
  const double x = push / 8 * (1 - std::cos(1));
  const double v = push / 4 * std::sin(1);
  const double slack = 1e-3 * push / 4;  // The push comes on over the first step.
  auto body = sized<tb_body_state>();
  EXPECT_OK(tb_simulation_body(own, 0, &body));
  EXPECT_THAT(body.pose.position, Pointwise(DoubleNear(slack), std::array{x, 0.0, 0.0}));
  EXPECT_THAT(body.pose.orientation, Pointwise(DoubleNear(1e-9), std::array{1.0, 0.0, 0.0, 0.0}));
  EXPECT_THAT(body.velocity, Pointwise(DoubleNear(slack), std::array{v, 0.0, 0.0}));
  auto reading = sized<tb_reading>();
  EXPECT_OK(tb_simulation_coordinate(own, 0, 0, &reading));
  EXPECT_NEAR(reading.value, x, slack);
  EXPECT_NEAR(reading.rate, v, slack);
  EXPECT_OK(tb_simulation_force(own, 0, &reading));
  EXPECT_NEAR(reading.value, 3 + x, slack);
  EXPECT_NEAR(reading.force, -8 * x, 8 * slack);
  const double* values = nullptr;
  int32_t energy = 0;
  EXPECT_OK(tb_simulation_probes(own, &values));
  EXPECT_OK(tb_simulation_find(own, TB_PROBE_COLUMN, "energy", &energy));
  EXPECT_NEAR(values[energy], push * x, push * slack);
  EXPECT_OK(tb_simulation_settle(own));
  EXPECT_OK(tb_simulation_body(own, 0, &body));
  EXPECT_NEAR(body.pose.position[0], push / 8, 1e-6);
}

TEST(Scenes, SeparateSimulationsAreDrivenAndReadOnSeparateThreads) {
  std::thread other(expect_the_slider_to_swing, 4);
  expect_the_slider_to_swing(1);
  other.join();
}

TEST(Scenes, OptionsReplaceTheScenesSettings) {
  tb_simulation_options options;
  EXPECT_OK(tb_simulation_options_init(&options, sizeof options));
  options.step = 0.25;
  const Held fixed = parsed(slider, &options);
  EXPECT_OK(tb_simulation_advance(fixed.get(), 0.3));
  EXPECT_EQ(clock_of(fixed).time, 0.5);
  EXPECT_EQ(clock_of(fixed).step, 0.25);
  EXPECT_EQ(clock_of(fixed).end, 7);
  options.step_error = 1e-6;
  options.scheme = TB_SCHEME_RUNGE_KUTTA;
  const Held controlled = parsed(slider, &options);
  EXPECT_OK(tb_simulation_advance(controlled.get(), 0.3));
  EXPECT_EQ(clock_of(controlled).time, 0.3);

  tb_simulation* made = fixed.get();
  expect_failure(tb_simulation_parse(cube, nullptr, &options, &made), "fixed steps",
                 TB_UNSUPPORTED);
  EXPECT_EQ(made, nullptr);
  options.step = std::nan("");
  expect_failure(tb_simulation_parse(slider, nullptr, &options, &made), "time.step");
  options.scheme = 5;
  expect_failure(tb_simulation_parse(slider, nullptr, &options, &made), "options.scheme");
}

TEST(Scenes, TextFindsItsFilesInTheFolderAndWarningsAreLines) {
  tb_simulation* made = nullptr;
  const std::string text = contents_of(example("scenes/crane.json"));
  EXPECT_OK(tb_simulation_parse(text.c_str(), example("scenes").c_str(), nullptr, &made));
  EXPECT_OK(tb_simulation_destroy(made));

  std::string mixed = cube;
  mixed.replace(mixed.find("pbd"), 3, "fem");
  mixed.insert(1, R"("bodies": [{"name": "b", "mass": 1, "position": [0, 4, 0],
    "shapes": [{"type": "sphere", "radius": 1}]}],)");
  const Held held = parsed(mixed.c_str());
  const char* warnings = nullptr;
  EXPECT_OK(tb_simulation_warnings(held.get(), &warnings));
  EXPECT_THAT(warnings, HasSubstr("meets only the ground and the tools.\n"));
}

TEST(Scenes, WarnOfVelocitiesThatBreakAJoint) {
  const Held held = parsed(R"({"version": 1, "time": {"step": 0.01, "end": 1},
    "bodies": [{"name": "a", "mass": 1, "position": [1, 0, 0], "inertia": [1, 1, 1, 0, 0, 0],
                "velocity": [2, 0, 0]}],
    "joints": [{"type": "spherical", "bodies": ["ground", "a"], "point": [0, 0, 0]}]})");
  const char* warnings = nullptr;
  EXPECT_OK(tb_simulation_warnings(held.get(), &warnings));
  EXPECT_THAT(warnings, HasSubstr("corrected by up to 2 m/s"));
}

TEST(Scenes, BadInputGetsAStatusAndAMessage) {
  tb_simulation* made = nullptr;
  expect_failure(tb_simulation_load("no such.json", nullptr, &made), "no such", TB_FILE_ACCESS);
  expect_failure(tb_simulation_parse("\n{,", nullptr, nullptr, &made), "text:2", TB_INVALID_FILE);
  expect_failure(tb_simulation_load(nullptr, nullptr, &made), "path");
  expect_failure(tb_simulation_step(nullptr), "tb_simulation");

  const Held held = parsed(slider);
  tb_simulation* own = held.get();
  int32_t part = 0;
  const char* name = nullptr;
  auto body = sized<tb_body_state>();
  auto reading = sized<tb_reading>();
  auto points = sized<tb_points>();
  auto snapshot = sized<tb_snapshot>();
  expect_failure(tb_simulation_find(own, TB_FORCE, "coal", &part), R"(Did you mean "coil"?)");
  EXPECT_EQ(part, -1);
  expect_failure(tb_simulation_count(own, 8, &part), "kind");
  expect_failure(tb_simulation_name(own, TB_FORCE, 2, &name), "no number 2 among 2");
  expect_failure(tb_simulation_body(own, -1, &body), "no number -1");
  expect_failure(tb_simulation_body(own, 0, nullptr), "state");
  expect_failure(tb_simulation_coordinate(own, 0, 1, &reading), "coordinate");
  expect_failure(tb_simulation_set_input(own, 0, HUGE_VAL), "finite");
  expect_failure(tb_simulation_advance(own, std::nan("")), "until");
  expect_failure(tb_simulation_vertices(own, 0, &points), "deformable");
  expect_failure(tb_snapshot_take(reinterpret_cast<tb_snapshot_reader*>(own), &snapshot),
                 "tb_snapshot_reader");
  // The body that a model has for deformables alone is not the scene's.
  expect_failure(tb_simulation_body(parsed(cube).get(), 0, &body), "among 0");

  EXPECT_OK(tb_simulation_set_input(own, 0, 1e308));
  EXPECT_GT(tb_simulation_step(own), TB_OK);
  EXPECT_EQ(clock_of(held).time, 0);
}

TEST(Scenes, AToolTakesTheMomentumOfWhatHitsIt) {
  const Held held = parsed(cube);
  tb_simulation* own = held.get();
  const tb_pose above{{0, 0, 0.25}, {1, 0, 0, 0}};
  expect_failure(tb_simulation_move_tool(own, 0, &above, 2), "opening");
  EXPECT_OK(tb_simulation_move_tool(own, 0, &above, 1));
  auto tool = sized<tb_tool_state>();
  double impulse = 0;
  for (int k = 0; k < 100; ++k) {
    EXPECT_OK(tb_simulation_step(own));
    EXPECT_OK(tb_simulation_tool(own, 0, &tool));
    impulse += 0.002 * tool.force[2];
  }
  EXPECT_THAT(tool.pose.position, ElementsAre(0, 0, 0.25));
  auto vertices = sized<tb_points>();
  EXPECT_OK(tb_simulation_vertices(own, 0, &vertices));
  ASSERT_EQ(vertices.count, 27);
  double speed = 0;
  for (int k = 0; k < 27; ++k) speed += vertices.velocities[3 * k + 2] / 27;
  EXPECT_GT(impulse, 4);
  EXPECT_NEAR(impulse, 8 * (1 - speed), 1);  // The vertices' masses are not quite equal.
}

TEST(Scenes, BallsAreReadAndDrawn) {
  const Held held = loaded("balls.json");
  tb_snapshot_reader* reader = nullptr;
  EXPECT_OK(tb_snapshot_reader_create(held.get(), &reader));
  EXPECT_OK(tb_simulation_advance(held.get(), 0.02));
  auto balls = sized<tb_points>();
  auto snapshot = sized<tb_snapshot>();
  auto mesh = sized<tb_display_mesh>();
  EXPECT_OK(tb_simulation_balls(held.get(), &balls));
  EXPECT_OK(tb_snapshot_take(reader, &snapshot));
  EXPECT_OK(tb_snapshot_mesh(reader, TB_MESH_BALLS, 0, &mesh));
  ASSERT_EQ(balls.count, 800);
  ASSERT_EQ(mesh.vertex_count, 800);
  double energy = 0;
  for (int k = 0; k < 3 * 800; ++k) {
    energy += 0.05 / 2 * balls.velocities[k] * balls.velocities[k];
    EXPECT_EQ(mesh.positions[k], static_cast<float>(balls.positions[k]));
  }
  EXPECT_NEAR(energy, 20, 1e-9);
  EXPECT_EQ(mesh.radii[799], 0.01F);
  EXPECT_EQ(mesh.triangles, nullptr);
  expect_failure(tb_snapshot_mesh(reader, TB_MESH_BODY, 0, &mesh), "part");
  expect_failure(tb_simulation_settle(held.get()), "statics", TB_UNSUPPORTED);
  EXPECT_OK(tb_snapshot_reader_destroy(reader));
  EXPECT_OK(tb_simulation_step(held.get()));
}

TEST(Scenes, AReaderOnItsOwnThreadOutlivesTheSimulation) {
  Held held = parsed(cube);
  tb_snapshot_reader* reader = nullptr;
  EXPECT_OK(tb_snapshot_reader_create(held.get(), &reader));
  std::atomic<bool> is_gone = false;
  std::thread drawing([&] {
    auto now = sized<tb_snapshot>();
    auto mesh = sized<tb_display_mesh>();
    for (bool is_last = false; !is_last; std::this_thread::yield()) {
      is_last = is_gone;
      EXPECT_OK(tb_snapshot_take(reader, &now));
      EXPECT_OK(tb_snapshot_mesh(reader, TB_MESH_DEFORMABLE, 0, &mesh));
      EXPECT_NEAR(mesh.positions[3 * 13 + 2], now.time, 1e-4);
      EXPECT_NEAR(mesh.normals[3 * 4 + 2], -1, 1e-4);
    }
    EXPECT_DOUBLE_EQ(now.time, 0.4);
    EXPECT_EQ(mesh.triangle_count, 48);
    EXPECT_OK(tb_snapshot_reader_destroy(reader));
  });
  for (int k = 0; k < 200; ++k) EXPECT_OK(tb_simulation_step(held.get()));
  held.reset();
  is_gone = true;
  drawing.join();
}

TEST(Scenes, AWarmFrameDoesNotAllocateAndItsSnapshotHasThePoses) {
  const Held held = loaded("excavator.json");
  tb_simulation* own = held.get();
  tb_snapshot_reader* reader = nullptr;
  EXPECT_OK(tb_snapshot_reader_create(own, &reader));
  auto now = sized<tb_snapshot>();
  auto body = sized<tb_body_state>();
  auto ram = sized<tb_reading>();
  const auto frame = [&] {
    const double* values = nullptr;
    for (const tb_status status :
         {tb_simulation_set_input(own, 5, 0.5), tb_simulation_step(own),
          tb_simulation_force(own, 7, &ram), tb_simulation_body(own, 17, &body),
          tb_simulation_probes(own, &values), tb_snapshot_take(reader, &now)}) {
      if (status != TB_OK) ADD_FAILURE() << tb_last_message();
    }
  };
  frame();
  EXPECT_EQ(allocations_in(frame), 0U);
  EXPECT_THAT(now.bodies[17].position, ElementsAreArray(body.pose.position));
  EXPECT_THAT(now.bodies[17].orientation, ElementsAreArray(body.pose.orientation));
  EXPECT_OK(tb_snapshot_reader_destroy(reader));
}

}  // namespace
}  // namespace turnbuckle::test
