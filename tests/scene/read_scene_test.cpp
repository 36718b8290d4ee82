#include "tests/scene/support.hpp"

namespace turnbuckle::test {
namespace {

const std::string clean = R"({"version": 1, // a comment
  "time": {"step": 0.01, "end": 1},
  "bodies": [
    {"name": "arm", "mass": 2, "position": [1, 0, 0], "inertia": [1, 1, 1, 0, 0, 0]}],
  "joints": [{"type": "revolute", "bodies": ["ground", "arm"], "point": [0, 0, 0],
              "axis": [0, 0, 1], "spring": {"stiffness": 5, "rest": 0.5}}],
  "forces": [{"type": "torque", "body": "arm", "value": [0, 0, 1]}, /* another */
             {"type": "spring", "bodies": ["arm", "ground"], "points": [[1, 0, 0], [4, 4, 0]], "stiffness": 7}],
  "probes": [{"name": "tip", "body": "arm", "point": [2, 0, 0]}]})";

TEST(ReadScene, FillsInWhatIsLeftOut) {
  for (const std::string& text : {clean, "\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n")}) {
    const Scene scene = read_text(text);
    const Mechanism& mechanism = scene.mechanism;
    EXPECT_THAT(mechanism.gravity, ElementsAre(0, 0, 0));
    EXPECT_THAT(mechanism.bodies.at(0).orientation, ElementsAre(1, 0, 0, 0));
    EXPECT_THAT(mechanism.joints.at(0).bodies, ElementsAre(ground, 0));
    EXPECT_EQ(mechanism.joints.at(0).spring.rest, 0.5);
    EXPECT_EQ(std::get<Spring>(mechanism.forces.at(1)).length, 5);
    EXPECT_EQ(scene.probes.at(0).name, "tip");
  }
}

TEST(ReadScene, NamesTheLineTheKeyAndTheRemedy) {
  const std::array<const char*, 3> cases[] = {
      {R"("mass")", R"("mas")",
       R"(s.json:4: bodies[0]: the key "mas" is unknown. Did you mean "mass"?)"},
      {R"("version")", R"("Version")", R"(Did you mean "version"?)"},
      {R"("type": "torque")", R"("typ": "torque")", R"(Did you mean "type"?)"},
      {R"("mass": 2,)", "", R"(s.json:4: bodies[0]: the key "mass" is missing)"},
      {R"("mass": 2)", R"("mass": 2, "mass": 3)", "is given twice"},
      {R"("mass": 2)", R"("mass": -2)", "s.json:4: bodies[0].mass: -2 is negative"},
      {R"("mass": 2)", R"("mass": "2")", "Give a number, without quotes"},
      {R"("mass": 2)", R"("mass": NaN)", "s.json:4: this is not valid JSON"},
      {R"("mass": 2)", R"("mass": 1e999)", "s.json:4: this is not valid JSON: number overflow"},
      {R"("axis": [0, 0, 1])", R"("axis": [0, 0, 0])",
       "s.json:6: joints[0].axis: the axis is zero"},
      {R"("axis": [0, 0, 1])", R"("axis": [0, 1])", "joints[0].axis: the list has 2 items. Give 3"},
      {R"("stiffness": 7)", R"("stiffness": -7)", "s.json:8: forces[1].stiffness"},
      {R"("revolute")", R"("revolve")", R"(Did you mean "revolute"?)"},
      {R"(["ground", "arm"])", R"(["ground", "arn"])",
       R"(s.json:5: joints[0].bodies[1]: there is no body "arn". Did you mean "arm"?)"},
      {R"("name": "arm")", R"("name": "ground")", R"(the name "ground" is taken)"},
      {R"("step": 0.01)", R"("step": 0)", "s.json:2: time.step: 0 is out of range"},
      {R"("end": 1)", R"("end": 1e20)", "times into the run"},
      {R"("version": 1)", R"("version": 2, "future": 1)", "reads version 1 only"},
      {R"([2, 0, 0]}]})", R"([2, 0, 0]}])", "s.json:9: this is not valid JSON"},
  };
  for (const auto& one : cases) {
    EXPECT_THAT(error_of([&] { return read_text(replaced(clean, one[0], one[1])); }),
                HasSubstr(one[2]));
  }
  EXPECT_THAT(error_of([] { return read_text(""); }),
              HasSubstr("s.json:1: this is not valid JSON"));
  EXPECT_THAT(error_of([] { return read_text("[1]"); }), HasSubstr("Give keys and values"));
  EXPECT_THAT(error_of([] { return read_text(std::string(1'000'000, '[')); }),
              HasSubstr("nest more than"));
}

const std::string full = R"({"version": 1,
  "time": {"step": 0.01, "end": 1, "scheme": "runge-kutta", "step_error": 1e-7},
  "inputs": [{"name": "idle"}, {"name": "lever", "value": {"type": "ramp", "from": 1, "to": 2, "start": 3, "end": 4}}],
  "bodies": [{"name": "a", "mass": 1, "position": [1, 0, 0], "inertia": [1, 1, 1, 0, 0, 0], "orientation": [1, 0, 0, 1]},
             {"name": "b", "mass": 1, "position": [0, 2, 0], "inertia": [1, 1, 1, 0, 0, 0]},
             {"name": "c", "mass": 1, "position": [0, 0, 3], "inertia": [1, 1, 1, 0, 0, 0]}],
  "joints": [
    {"type": "cylindrical", "name": "shaft", "bodies": ["ground", "a"], "point": {"frame": "a", "xyz": [2, 0, 0]},
     "axis": {"frame": "a", "xyz": [0, 1, 0]}, "drawn": 0.25, "friction": 3, "spring": {"curve": {"points": [[0, 0], [1, 2], [2, 8]], "smooth": true}},
     "further": [{"limit": {"lower": -1, "upper": 2, "stiffness": 30, "damping": 4}, "drawn": 0.5}]},
    {"type": "screw", "name": "lead", "bodies": ["ground", "b"], "point": [0, 2, 0], "axis": [0, 1, 0], "pitch": 0.01},
    {"type": "planar", "name": "table", "bodies": ["ground", "c"], "point": [0, 0, 3], "axis": [0, 0, 1], "across": [0, 1, 0]},
    {"type": "distance", "bodies": ["ground", "c"], "points": [[4, 0, 3], [0, 0, 3]], "length": 4},
    {"type": "fixed", "bodies": ["a", "c"], "point": [0, 0, 0], "enabled": false}],
  "constraints": [
    {"type": "gear", "name": "belt", "coordinates": [{"joint": "shaft", "index": 1}, "lead"], "ratio": 2, "offset": -1},
    {"type": "driver", "coordinate": "table", "level": "velocity", "enabled": {"type": "input", "input": "lever"},
     "value": {"type": "sine", "amplitude": 1, "frequency": 2, "phase": 3, "offset": 4}}],
  "forces": [
    {"type": "point_force", "name": "push", "body": "c", "point": [1, 2, 3], "value": [4, 5, 6], "turns_with_body": true,
     "scale": {"type": "table", "points": [[0, 1], [2, 3]]}},
    {"type": "bushing", "bodies": ["a", "b"], "point": [0, 0, 0], "orientation": [0, 1, 0, 0], "stiffness": [1, 2, 3],
     "damping": [4, 5, 6], "angular_stiffness": [7, 8, 9], "angular_damping": [3, 2, 1]},
    {"type": "motor", "coordinate": "lead", "mode": "position", "command": 0.5, "max_force": 6, "stiffness": 7, "damping": 8},
    {"type": "cylinder", "name": "ram", "bodies": ["ground", "b"], "points": [[0, 0, 0], [0, 2, 0]], "bore": 0.1, "rod": 0.05,
     "stroke": 1, "extension": 0.5, "pressures": [1, 2], "bulk_modulus": 1e9, "dead_volume": 1e-4, "damping": 3, "friction": 4,
     "valve": {"spool": 0.5, "flow": 1e-7, "supply_pressure": 1e7, "tank_pressure": 1e5}, "relief": {"pressure": 2e7, "flow": 1e-9}}],
  "probes": [{"name": "s", "type": "coordinate", "coordinate": {"joint": "table", "index": 2}},
             {"name": "f", "type": "force", "force": "ram"}]})";

TEST(ReadScene, ReachesEveryKindOfPart) {
  using ::testing::FieldsAre;
  using ::testing::VariantWith;
  const Scene scene = read_text(full);
  EXPECT_THAT(scene.time, FieldsAre(0.01, 1, 0, Scheme::runge_kutta, 1e-7));
  const auto& joints = scene.mechanism.joints;
  const auto& forces = scene.mechanism.forces;
  const auto& constraints = scene.mechanism.constraints;
  EXPECT_THAT(scene.mechanism.inputs.at(1).value, VariantWith<Ramp>(FieldsAre(1, 2, 3, 4)));

  // The body is turned a quarter about z.
  const Joint& shaft = joints.at(0);
  EXPECT_THAT(shaft.point, ElementsAre(1, 2, 0));
  EXPECT_THAT(shaft.axis, ElementsAre(-1, 0, 0));
  EXPECT_EQ(std::pair(shaft.drawn, shaft.friction), std::pair(0.25, 3.0));
  EXPECT_TRUE(shaft.spring.curve.smooth);
  EXPECT_THAT(shaft.further.at(0).limit, FieldsAre(-1, 2, 30, 4));
  EXPECT_EQ(joints.at(1).pitch, 0.01);
  EXPECT_THAT(joints.at(2).across, ElementsAre(0, 1, 0));
  EXPECT_EQ(joints.at(3).second_point, (Vector3{0, 0, 3}));
  EXPECT_EQ(joints.at(3).length, 4);
  EXPECT_THAT(joints.at(4).enabled.value_or(1.0), VariantWith<double>(0));

  const auto& gear = std::get<Gear>(constraints.at(0));
  EXPECT_THAT(gear.coordinates, ElementsAre(FieldsAre(0, 1), FieldsAre(1, 0)));
  EXPECT_EQ(gear.offset, -1);
  const auto& driver = std::get<Driver>(constraints.at(1));
  EXPECT_EQ(driver.level, Level::velocity);
  EXPECT_THAT(driver.value, VariantWith<Sine>(FieldsAre(1, 2, 3, 4)));
  EXPECT_THAT(driver.enabled.value_or(1.0), VariantWith<FromInput>(FieldsAre(1)));

  const auto& push = std::get<PointForce>(forces.at(0));
  EXPECT_TRUE(push.turns_with_body);
  EXPECT_THAT(std::get<turnbuckle::Table>(push.scale).points.at(1), ElementsAre(2, 3));
  EXPECT_THAT(std::get<Bushing>(forces.at(1)).angular_stiffness, ElementsAre(7, 8, 9));
  const auto& motor = std::get<Motor>(forces.at(2));
  EXPECT_EQ(std::tuple(motor.mode, motor.max_force), std::tuple(MotorMode::position, 6));
  const auto& ram = std::get<Cylinder>(forces.at(3));
  EXPECT_THAT(ram.valve, FieldsAre(VariantWith<double>(0.5), 1e-7, 1e7, 1e5));
  EXPECT_THAT(ram.relief, FieldsAre(2e7, 1e-9));
  EXPECT_EQ(ram.dead_volume, 1e-4);
  EXPECT_THAT(scene.probes.at(0).coordinate, FieldsAre(2, 2));
}

TEST(ReadScene, ChecksWhatPartsReferTo) {
  const std::array<const char*, 3> cases[] = {
      {R"("coordinate": "lead")", R"("coordinate": "led")",
       R"(s.json:24: forces[2].coordinate: there is no joint "led". Did you mean "lead"?)"},
      {R"("input": "lever")", R"("input": "leaver")", R"(Did you mean "lever"?)"},
      {R"("name": "lead")", R"("name": "shaft")", R"(joints[1].name: the name "shaft" is taken)"},
      {R"("name": "ram")", R"("name": "push")", R"(forces[3].name: the name "push" is taken)"},
      {R"("index": 1)", R"("index": 0.5)", "Use a whole number from 0 to 2"},
      {R"("index": 1)", R"("index": 2)", "s.json:16: constraints[0].coordinates"},
      {R"("joint": "table")", R"("joint": "lead")", "probes[0].coordinate: the joint has no"},
      {R"("force": "ram")", R"("force": "push")", "s.json:29: probes[1].force: this kind"},
      {R"("type": "force", )", "", R"(probes[1]: the key "type" is missing)"},
      {R"("flow": 1e-7)", R"("flow": -1)", "s.json:27: forces[3].valve.flow"},
      {R"("lower": -1)", R"("lower": 3)", "s.json:10: joints[0].further[0].limit"},
      {R"("command": 0.5)", R"("command": "lever")", "this is not a signal"},
      {R"("smooth": true)", R"("smooth": 1)", "Give true or false"},
      {R"("pitch")", R"("radius")", R"(joints[1]: the key "radius" is unknown)"},
      {R"("length": 4)", R"("point": [0, 0, 0])", "Keep one of the two forms"},
      {R"("runge-kutta")", R"("runge_kutta")", R"(Did you mean "runge-kutta"?)"},
      {R"("step_error": 1e-7)", R"("step_error": -1)", "s.json:2: time.step_error"},
      {R"("version": 1)", R"("version": 1, "input_file": "no.csv")", "there is no file"},
  };
  for (const auto& one : cases) {
    EXPECT_THAT(error_of([&] { return read_text(replaced(full, one[0], one[1])); }),
                HasSubstr(one[2]));
  }
}

}  // namespace
}  // namespace turnbuckle::test
