#include "turnbuckle/scene/urdf.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "tests/scene/support.hpp"
#include "turnbuckle/multibody/equilibrium.hpp"

namespace turnbuckle::test {
namespace {

using ::testing::IsEmpty;
constexpr double quarter = std::numbers::pi / 2;

auto is_near(const std::vector<double>& values) { return Pointwise(DoubleNear(1e-9), values); }

const std::string arm = R"(<robot name="arm">
<link name="base"/>
<link name="upper"><inertial><origin xyz="1 0 0" rpy="1.5707963267948966 0 1.5707963267948966"/>
  <mass value="2"/><inertia ixx="2" iyy="3" izz="4" ixy="0.5" ixz="0" iyz="0"/></inertial></link>
<link name="hand"><inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1"/></inertial>
  <visual><geometry><mesh filename="package://nowhere/hand.stl"/></geometry></visual></link>
<joint name="turn" type="revolute"><parent link="base"/><child link="upper"/><origin xyz="0 0 1"/>
  <axis xyz="0 0 2"/><limit lower="0.5" upper="2"/><dynamics damping="0.1" friction="0.2"/></joint>
<joint name="slide" type="prismatic"><parent link="upper"/><child link="hand"/><origin xyz="2 0 0"/>
  <mimic joint="turn" multiplier="2" offset="1"/></joint>
</robot>)";

Robot read(const std::string& text, const UrdfOptions& options = {}) {
  const Folder folder;
  return read_urdf(folder.write("r.urdf", text), options);
}

State started(const Model& model) {
  State state;
  const StartResult start = Integrator(model).start(state);
  EXPECT_TRUE(start);
  EXPECT_LT(start.velocity_correction, 1e-7);
  EXPECT_LT(model.assembly_shift(), 1e-9);
  return state;
}

TEST(Urdf, DrawsTheStartingPositionWithTheFilesCoordinates) {
  const Robot robot = read(arm, {.prefix = "left/",
                                 .position = {10, 0, 0},
                                 .joint_positions = {{"turn", {quarter}}},
                                 .joint_velocities = {{"turn", {3}}}});
  const double reach = 2 + 2 * quarter + 1;
  const Body& hand = robot.mechanism.bodies.at(2);
  EXPECT_EQ(hand.name, "left/hand");
  EXPECT_THAT(hand.position, is_near({10, reach, 1}));
  EXPECT_THAT(hand.velocity, is_near({-3 * reach, 6, 0}));
  EXPECT_THAT(robot.frames.at(1).position, is_near({10, 0, 1}));
  EXPECT_THAT(robot.frames.at(1).axes[0], is_near({0, 1, 0}));
  // The inertial frame's x, y and z are the link's y, z and x.
  EXPECT_THAT(robot.mechanism.bodies.at(1).inertia, is_near({4, 2, 3, 0, 0, 0.5}));
  EXPECT_THAT(robot.warnings, IsEmpty());

  const Model model(robot.mechanism);
  State state = started(model);
  EXPECT_NEAR(model.coordinate(state, {0}).value, quarter, 1e-9);
  EXPECT_EQ(model.mobility().freedoms, 1);
  Integrator integrator(model);
  for (int k = 0; k < 100; ++k) ASSERT_TRUE(integrator.step(state));
  EXPECT_NEAR(model.coordinate(state, {1}).value, 2 * model.coordinate(state, {0}).value + 1, 1e-7);
}

TEST(Urdf, StartsWithinItsLimitsAndIgnoresWhatItIsTold) {
  const Joint given = read(arm).mechanism.joints.at(0);
  EXPECT_THAT((std::array{given.drawn, given.limit.upper, given.spring.damping, given.friction}),
              ElementsAre(0.5, 2, 0.1, 0.2));
  const Robot bare = read(arm, {.floating_base = true,
                                .ignore_limits = true,
                                .ignore_damping = true,
                                .ignore_friction = true,
                                .ignore_mimic = true});
  const Joint& turn = bare.mechanism.joints.at(0);
  EXPECT_THAT((std::array{turn.drawn, turn.limit.upper, turn.spring.damping, turn.friction}),
              ElementsAre(0, HUGE_VAL, 0, 0));
  EXPECT_THAT(bare.mechanism.constraints, IsEmpty());
  EXPECT_EQ(bare.mechanism.joints.size(), 2);
  EXPECT_THAT(read(arm, {.joint_positions = {{"turn", {3}}}}).warnings,
              ElementsAre(HasSubstr("r.urdf:7: joint \"turn\": it starts at 3, outside")));
}

TEST(Urdf, PlacesJointsOfSeveralFreedoms) {
  const auto one = [](const char* type, std::vector<double> position,
                      std::vector<double> velocity) {
    return read(
               fmt::format(R"(<robot><link name="b"><inertial><origin xyz="1 0 0"/><mass value="1"/>
      <inertia ixx="1" iyy="1" izz="1"/></inertial></link><joint name="j" type="{}"><axis xyz="0 0 1"/>
      <parent link="world"/><child link="b"/><origin xyz="0 0 5"/></joint></robot>)",
                           type),
               {.joint_positions = {{"j", position}}, .joint_velocities = {{"j", velocity}}})
        .mechanism;
  };
  const Mechanism planar = one("planar", {quarter, 2, 3}, {1, 4, 5});
  const Mechanism floating = one("floating", {2, 3, 0, 1, 0, 0, 1}, {4, 5, 0, 0, 0, 1});
  const Mechanism ball = one("spherical", {1, 0, 0, 1}, {0, 0, 1});
  for (const Mechanism& mechanism : {planar, floating}) {
    EXPECT_THAT(mechanism.bodies.at(0).position, is_near({2, 4, 5}));
    EXPECT_THAT(mechanism.bodies.at(0).velocity, is_near({3, 5, 0}));
  }
  EXPECT_THAT(ball.bodies.at(0).velocity, is_near({-1, 0, 0}));
  EXPECT_EQ(Model(floating).mobility().freedoms, 6);
  EXPECT_EQ(Model(ball).mobility().freedoms, 3);
  const Model model(planar);
  const State state = started(model);
  EXPECT_NEAR(model.coordinate(state, {0, 1}).value, 2, 1e-9);
  EXPECT_NEAR(model.coordinate(state, {0, 2}).rate, 5, 1e-7);
}

TEST(Urdf, NamesAndRepairsAnImpossibleInertia) {
  const std::string tall = replaced(arm, R"(izz="1")", R"(izz="4")");
  EXPECT_THAT(read(tall).warnings, ElementsAre(HasSubstr("link \"hand\": no body can have")));
  EXPECT_THAT(read(tall, {.repair_inertia = true}).mechanism.bodies.at(2).inertia,
              is_near({2, 2, 4, 0, 0, 0}));
  const std::string negative = replaced(arm, R"(izz="1")", R"(izz="-1")");
  EXPECT_THAT(error_of([&] { return read(negative); }),
              AllOf(HasSubstr("r.urdf:5: link \"hand\""), HasSubstr("repair_inertia")));
  EXPECT_THAT(read(negative, {.repair_inertia = true}).mechanism.bodies.at(2).inertia,
              is_near({1, 1, 0, 0, 0, 0}));
}

TEST(Urdf, NamesTheLineThePartAndTheRemedy) {
  const std::array<const char*, 3> cases[] = {
      {R"(child link="hand")", R"(child link="hnd")",
       R"(r.urdf:9: joint "slide": there is no link "hnd". Did you mean "hand"?)"},
      {R"(value="2")", R"(value="2,5")", R"(r.urdf:4: link "upper": <mass> has value="2,5")"},
      {R"(value="2")", R"(value="${m}")", "xacro first"},
      {R"(value="2")", R"(value="-2")", "negative value -2"},
      {R"(<mass value="2"/>)", "", "<inertial> has no <mass>"},
      {R"("0 0 2")", R"("0 0 0")", R"(r.urdf:8: joint "turn": the axis is zero)"},
      {R"("0 0 2")", R"("0 0 2 1")", "not three numbers"},
      {R"("prismatic")", R"("prismatik")", R"(Did you mean "prismatic"?)"},
      {R"(name="slide")", R"(name="turn")", R"(r.urdf:9: joint "turn": the name is taken)"},
      {R"(child link="hand")", R"(child link="base")", "it is part of a loop"},
      {R"(parent link="upper"/><child link="hand")", R"(parent link="hand"/><child link="upper")",
       R"("upper" is already the child of the joint "turn")"},
      {"</robot>", R"(<link name="spare"/></robot>)", R"(r.urdf:11: link "spare": it is a second)"},
      {R"(mimic joint="turn")", R"(mimic joint="slide")", "it mimics itself"},
      {"</robot>", "<xacro:leg/></robot>", "xacro first"},
      {"</robot>", "", "this is not valid XML"},
      {"robot", "sdf", R"(r.urdf:1: the top element is "sdf")"},
  };
  for (const auto& one : cases) {
    for (const char* ending : {"\n", "\r\n"}) {
      const std::string text = replaced(replaced(arm, one[0], one[1]), "\n", ending);
      EXPECT_THAT(error_of([&] { return read(text + '\0'); }), HasSubstr(one[2]));
    }
  }
  std::string deep;
  for (int k = 0; k < 200'000; ++k) deep += k < 100'000 ? "<a>" : "</a>";
  EXPECT_THAT(error_of([&] { return read(deep); }), HasSubstr("nest more than"));
  EXPECT_THAT(error_of([] { return read_urdf("/dev/zero"); }), HasSubstr("is a device"));
  EXPECT_THAT(read(replaced(arm, "<limit", "<limits")).warnings,
              ElementsAre(HasSubstr(R"(Did you mean "limit"?)")));
}

TEST(Urdf, ASceneNamesItsOwnLineForABadOption) {
  const Folder folder;
  folder.write("r.urdf", arm);
  const auto with = [&](const std::string& robots) {
    return read_scene(folder.write("s.json", R"({"version": 1, "time": {"step": 1, "end": 1},)"
                                             "\n\"robots\": [{\"file\": \"r.urdf\", " +
                                                 robots + "}]}"));
  };
  const std::array<const char*, 2> cases[] = {
      {R"("joint_positions": {"trun": 1})", R"(s.json:2: robots[0].joint_positions.trun)"},
      {R"("joint_positions": {"turn": [1, 2]})", "Give 1 for this type of joint"},
      {R"("joint_positions": {"slide": 0})", R"(mimics "turn", which makes this 2)"},
      {R"("velocity": [1, 0, 0])", "robots[0].velocity: a fixed base cannot move"},
      {R"("prefix": ""}, {"file": "r.urdf")", R"(robots[1]: the name "base" is taken)"},
  };
  for (const auto& one : cases) {
    EXPECT_THAT(error_of([&] { return with(one[0]); }), HasSubstr(one[1]));
  }
  const Scene two = with(R"("prefix": "a_"}, {"file": "r.urdf", "position": [0, 5, 0])");
  EXPECT_EQ(Model(two.mechanism).mobility().freedoms, 2);
}

TEST(Urdf, AClosedLoopSwingsAsACompoundPendulum) {
  const double inertia = 2 * (0.02 + 1.5 * 0.2 * 0.2) + 4 * 0.4 * 0.4;
  const double rate = std::sqrt(9.81 * (2 * 1.5 * 0.2 + 4 * 0.4) / inertia);
  Scene scene = read_scene(example("scenes/swing.json"));
  scene.time.end = 2 * std::comp_ellint_1(std::sin(0.25)) / rate;
  expect_near(run_to_rows(scene).back(),
              {{"angle.value", -0.5},
               {"angle.rate", 0},
               {"seat.x", 0.4 * std::sin(0.5)},
               {"seat.qw", 1},
               {"hook.fz_unique", 1},
               {"hook.fy_unique", 0}},
              1e-4);

  const Model model(scene.mechanism);
  State state = started(model);
  ASSERT_TRUE(find_equilibrium(model, state));
  EXPECT_THAT(linearise(model, state).frequencies_hz,
              ElementsAre(DoubleNear(rate / (4 * quarter), 1e-6)));
}

// The public robots are not part of the project. These tests use them if ../shared is there.
std::filesystem::path public_robot(const std::string& name) {
  return root() / "../shared/urdf" / (name + ".urdf");
}

TEST(PublicRobots, HaveTheirMassesAndFreedoms) {
  const std::tuple<const char*, double, Index> cases[] = {{"double_pendulum_continuous", 0.701, 2},
                                                          {"ur5", 20.9939, 6},
                                                          {"panda", 17.451901, 8},
                                                          {"solo12", 2.50000279, 12},
                                                          {"anymal_c", 52.13485, 12},
                                                          {"cartpole", 1.1, 2},
                                                          {"kuka_iiwa", 17.5, 7},
                                                          {"humanoid", 45.0001, 28},
                                                          {"acrobot", 2, 2}};
  for (const auto& [name, mass, freedoms] : cases) {
    SCOPED_TRACE(name);
    if (!exists(public_robot(name))) GTEST_SKIP() << public_robot(name) << " is not there";
    Mechanism mechanism = read_urdf(public_robot(name)).mechanism;
    mechanism.gravity = {0, 0, -9.81};
    const Model model(mechanism);
    EXPECT_NEAR(model.mass(), mass, 1e-8);
    EXPECT_EQ(model.mobility().freedoms, freedoms);
    EXPECT_EQ(run_scene({mechanism, {1e-3, 1}}).status, Status::ok);
  }
}

TEST(PublicRobots, FallFreelyWithAFloatingBase) {
  for (const char* name : {"solo12", "anymal_c", "humanoid", "ur5"}) {
    SCOPED_TRACE(name);
    if (!exists(public_robot(name))) GTEST_SKIP() << public_robot(name) << " is not there";
    Scene scene{
        read_urdf(public_robot(name), {.floating_base = true, .velocity = {1, 0, 0}}).mechanism,
        {1e-3, 0.2, 0.2},
        {{.name = "m", .type = ProbeType::momentum}}};
    scene.mechanism.gravity = {0, 0, -10};
    const double mass = Model(scene.mechanism).mass();
    expect_near(run_to_rows(scene).back(), {{"m.px", mass}, {"m.pz", -2 * mass}}, 1e-5);
  }
}

TEST(PublicRobots, FollowMujoco) {
  for (const std::string name : {"ur5", "kuka_iiwa", "acrobot"}) {
    SCOPED_TRACE(name);
    const auto reference = root() / "tests/scene/mujoco" / (name + ".csv");
    if (!exists(public_robot(name))) GTEST_SKIP() << public_robot(name) << " is not there";
    const std::vector<Row> expected = rows_of(reference);
    UrdfOptions options{.ignore_limits = true};
    for (const auto& [joint, angle] : expected.at(0)) options.joint_positions[joint] = {angle};
    options.joint_positions.erase("time");

    Scene scene{read_urdf(public_robot(name), options).mechanism,
                {2e-4, expected.back().at("time"), expected.at(1).at("time"), Scheme::runge_kutta}};
    scene.mechanism.gravity = {0, 0, -9.81};
    for (Index k = 0; k < std::ssize(scene.mechanism.joints); ++k) {
      const std::string& joint = scene.mechanism.joints[k].name;
      if (!options.joint_positions.contains(joint)) continue;
      scene.probes.push_back({.name = joint, .type = ProbeType::coordinate, .coordinate = {k}});
    }
    const std::vector<Row> rows = run_to_rows(scene);
    ASSERT_EQ(rows.size(), expected.size());
    for (std::size_t k = 0; k < rows.size(); ++k) {
      for (const auto& [joint, angle] : expected[k]) {
        expect_near(rows[k], {{joint == "time" ? joint : joint + ".value", angle}}, 1e-5);
      }
    }
  }
}

}  // namespace
}  // namespace turnbuckle::test
