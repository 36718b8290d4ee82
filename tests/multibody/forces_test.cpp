// Each kind of force against a closed form, under every scheme.
#include "tests/multibody/support.hpp"
#include "turnbuckle/multibody/equilibrium.hpp"

namespace turnbuckle::test {
namespace {

using std::numbers::pi;

Mechanism slider() { return block_on({.type = JointType::prismatic, .axis = x_axis}); }

class Forces : public EveryScheme {};
INSTANTIATE_TEST_SUITE_P(, Forces, every_scheme(), scheme_name);

TEST_P(Forces, AStopCarriesItsLoadAndAnElasticOneThrowsBack) {
  Mechanism mechanism = slider();
  mechanism.gravity = {-g, 0, 0};
  mechanism.joints[0].limit = {.lower = -0.1};
  Motion dead(mechanism, options(2e-4));
  const double depth = -0.1 - dead.run_to(1).coordinate(0);
  EXPECT_NEAR(depth * (1 + depth * depth / 1e-8), g * 1e-6, 1e-8);
  EXPECT_NEAR(dead.model.coordinate(dead.state, {}).force, block_mass * g, 1e-3);

  mechanism.gravity = {};
  mechanism.bodies[0].velocity = {1, 0, 0};
  mechanism.joints[0].limit = {.upper = 0.1, .stiffness = block_mass * 1e4, .damping = 0};
  // It is in the stop for half a period.
  EXPECT_NEAR(Motion(mechanism, options(1e-4)).run_to(0.5).coordinate(0), 0.1 - (0.4 - pi / 100),
              1e-5);
}

TEST_P(Forces, FrictionSticksWithoutCreepAndSlipsAtItsLimit) {
  Mechanism mechanism = slider();
  mechanism.joints[0].friction = 3 * block_mass;
  mechanism.gravity = {2.9, 0, 0};
  Motion stuck(mechanism, options(5e-4));
  const double held = stuck.run_to(0.5).coordinate(0);
  EXPECT_LT(held, 1e-5);
  EXPECT_NEAR(stuck.run_to(3).coordinate(0), held, 1e-10);

  mechanism.gravity = {5, 0, 0};
  EXPECT_NEAR(Motion(mechanism, options(5e-4)).run_to(1).coordinate(0), (5 - 3) / 2.0, 2e-3);
  mechanism.gravity = {};
  mechanism.bodies[0].velocity = {3, 0, 0};
  EXPECT_NEAR(Motion(mechanism, options(5e-4)).run_to(2).coordinate(0), 9 / 6.0, 1e-4);
}

TEST_P(Forces, DefaultStopsAndFrictionSurviveALongStep) {
  Mechanism mechanism = pendulum();
  mechanism.joints[0].limit = {.upper = 1};
  mechanism.joints[0].friction = 1;
  for (const double step : {0.001, 0.002, 0.003, 0.005, 0.01, 0.02}) {
    Motion motion(mechanism, options(step));
    // It hits with 7.3 J, and may not leave with more.
    double highest = 1;
    for (motion.run_to(0.6); motion.state.time() < 10 && !HasFailure();) {
      highest = std::min(highest, motion.run_to(motion.state.time() + step).coordinate(0));
    }
    EXPECT_GT(highest, 0.1) << step;
    EXPECT_NEAR(motion.coordinate(0), 1, 2e-3) << step;
  }
}

TEST_P(Forces, AMotorKeepsToItsLimit) {
  Mechanism mechanism = slider();
  mechanism.gravity = {-1, 0, 0};
  mechanism.forces = {
      Motor{.mode = MotorMode::velocity, .command = 2.0, .max_force = 5 * block_mass}};
  // It gains 4 m/s each second, and then keeps its speed against the load.
  Motion speeding(mechanism, options(5e-4));
  EXPECT_NEAR(speeding.run_to(0.25).model.force(speeding.state, 0).rate, 1, 1e-6);
  EXPECT_NEAR(speeding.run_to(1).model.force(speeding.state, 0).rate, 2, 1e-6);
  EXPECT_NEAR(speeding.model.force(speeding.state, 0).force, block_mass, 1e-3);

  mechanism.forces = {Motor{.mode = MotorMode::position,
                            .command = 0.3,
                            .max_force = 50 * block_mass,
                            .stiffness = 100 * block_mass,
                            .damping = 20 * block_mass}};
  EXPECT_NEAR(Motion(mechanism, options()).run_to(3).coordinate(0), 0.3 - 0.01, 1e-8);
  mechanism.forces = {Motor{.command = 1e3, .max_force = 3 * block_mass}};
  EXPECT_NEAR(Motion(mechanism, options()).run_to(1).coordinate(0), 1, 1e-8);
}

// Critically damped at 10 rad/s, it is at 1 - (1 + 10 t) exp(-10 t) after the jump.
TEST_P(Forces, AServoFollowsAJumpWhereverTheStepsFall) {
  for (const double start : {0.0, 0.125, 0.1253}) {
    for (const double width : {0.0, 1e-6, 1e-4}) {
      Mechanism mechanism = slider();
      Signal command = Ramp{0, 1, start, start};
      if (width > 0)
        command = Table{{{start, 0}, {start + width / 2, 0.6}, {start + width, 1}, {5, 1}}};
      mechanism.forces = {
          Motor{.mode = MotorMode::position, .command = command, .stiffness = 200, .damping = 40}};
      Motion motion(mechanism, options(1.0 / 1024));
      const double time = motion.run_to(start + 0.2).state.time() - start;
      // Runge and Kutta's scheme shortens its step until it may see a steep piece, whose damper
      // gives a blow of 40 N s.
      const double blow = 20 * time * std::exp(-10 * time);
      const double calm = 1 - (1 + 10 * time) * std::exp(-10 * time);
      EXPECT_GT(motion.coordinate(0), calm - 5e-3) << start << ' ' << width;
      EXPECT_LT(motion.coordinate(0), calm + 5e-3 + (GetParam() == Scheme::runge_kutta ? blow : 0))
          << start << ' ' << width;
    }
  }
}

TEST_P(Forces, ATableSpringSwingsFasterOnItsStiffSide) {
  Mechanism mechanism = slider();
  mechanism.bodies[0].velocity = {1, 0, 0};
  const Table curve{{{-1, -4 * block_mass}, {0, 0}, {0.1, 2.5 * block_mass}}};
  mechanism.forces = {
      Spring{.bodies = {ground, 0}, .points = {{{-2, 0, 0}, {}}}, .length = 2, .curve = curve}};
  Motion motion(mechanism, options());
  EXPECT_NEAR(motion.run_to(1).coordinate(0), -std::sin(2 * (1 - pi / 5)) / 2, 1e-5);
  EXPECT_NEAR(motion.energy(), block_mass / 2, 1e-4);
}

TEST_P(Forces, ABushingVibratesAboutEachAxis) {
  for (int k = 0; k < 3; ++k) {
    Mechanism mechanism{.bodies = block_on({}).bodies};
    // Its own axes are the world's y, z and x.
    mechanism.forces = {
        Bushing{.bodies = {ground, 0},
                .orientation = {0.5, 0.5, 0.5, 0.5},
                .stiffness = {block_mass, 4 * block_mass, 9 * block_mass},
                .angular_stiffness = {block_moment, 4 * block_moment, 9 * block_moment}}};
    const int axis = (k + 1) % 3;
    mechanism.bodies[0].velocity[axis] = mechanism.bodies[0].angular_velocity[axis] = 0.5;
    Motion motion(mechanism, options());
    const double swing = 0.5 * std::sin(k + 1) / (k + 1);
    EXPECT_NEAR(motion.run_to(1).position(0, {})[axis], swing, 1e-6);
    EXPECT_NEAR(motion.model.orientation(motion.state, 0)[axis + 1], std::sin(swing / 2), 1e-6);
  }
}

TEST_P(Forces, AForceThatTurnsWithItsBodyIsASteadyTorque) {
  Mechanism mechanism = block_on({.axis = z_axis});
  mechanism.forces = {PointForce{0, {2, 0, 0}, {0, 1, 0}, Ramp{0, 3, 0, 1}, true}};
  EXPECT_NEAR(Motion(mechanism, options()).run_to(1).coordinate(0), 1 / block_moment, 1e-5);
}

TEST_P(Forces, AUsersForceSeesTimeAndMotion) {
  Mechanism mechanism = slider();
  const auto drag = [](double time, const std::array<Pose, 2>& /*poses*/,
                       const std::array<Twist, 2>& twists) {
    return std::array<Wrench, 2>{
        {{}, {.force = {block_mass * (time - twists[1].velocity[0]), 0, 0}}}};
  };
  mechanism.forces = {UserForce{{ground, 0}, drag}};
  EXPECT_NEAR(Motion(mechanism, options()).run_to(1).coordinate(0), 0.5 - std::exp(-1), 1e-6);
}

/// A cylinder of 50 / 30 mm under 500 kg, half out.
struct Ram {
  static constexpr double mass = 500;
  static constexpr double cap = pi / 4 * 0.05 * 0.05;
  static constexpr double ring = cap - pi / 4 * 0.03 * 0.03;
  Cylinder cylinder{.bodies = {ground, 0},
                    .points = {{{0, 0, -1}, {}}},
                    .bore = 0.05,
                    .rod = 0.03,
                    .stroke = 0.6,
                    .extension = 0.3,
                    .pressures = {(mass * g + 2e6 * ring) / cap, 2e6},
                    .dead_volume = 1e-4,
                    .valve = {.flow = 5e-8, .supply_pressure = 1e7}};

  Mechanism mechanism(double velocity = 0) const {
    return {.gravity = {0, 0, -g},
            .bodies = {{.mass = mass, .inertia = {9, 9, 9}, .velocity = {0, 0, velocity}}},
            .joints = {{.type = JointType::prismatic, .bodies = {ground, 0}, .axis = z_axis}},
            .forces = {cylinder}};
  }
};

TEST_P(Forces, TheOilColumnsRingAtTheirFrequency) {
  const double stiffness = 1.5e9 * (Ram::cap * Ram::cap / (1e-4 + 0.3 * Ram::cap) +
                                    Ram::ring * Ram::ring / (1e-4 + 0.3 * Ram::ring));
  const double pace = std::sqrt(stiffness / Ram::mass);
  Motion motion(Ram().mechanism(1e-3), options(2e-5));
  EXPECT_NEAR(motion.run_to(0.1).coordinate(0) * pace / 1e-3, std::sin(0.1 * pace), 1e-4);
  ASSERT_TRUE(find_equilibrium(motion.model, motion.state));
  EXPECT_NEAR(linearise(motion.model, motion.state).frequencies_hz.at(0), pace / (2 * pi), 1e-6);
}

TEST_P(Forces, AValveSetsTheSpeedUntilTheEndStop) {
  Ram ram;
  ram.cylinder.valve.spool = 0.5;
  ram.cylinder.damping = 1e4;
  // With q the valve's flow: cap (supply - (cap v / q)^2) - ring (ring v / q)^2 = m g + c v.
  const double a = (std::pow(Ram::cap, 3) + std::pow(Ram::ring, 3)) / std::pow(0.5 * 5e-8, 2);
  const double speed = (std::sqrt(1e8 + 4 * a * (Ram::cap * 1e7 - Ram::mass * g)) - 1e4) / (2 * a);
  Motion motion(ram.mechanism(), options());
  EXPECT_NEAR(motion.run_to(3).model.force(motion.state, 0).rate, speed, 1e-3 * speed);
  const ForceReading end = motion.run_to(14).model.force(motion.state, 0);
  EXPECT_NEAR(end.value, 0.6, 1e-4);
  EXPECT_THAT(end.pressures, Pointwise(DoubleNear(100), std::array{1e7, 0.0}));
}

TEST_P(Forces, AReliefValveLetsAnOverloadSink) {
  Ram ram;
  ram.cylinder.pressures = {2e6, 0};
  ram.cylinder.relief = {2e6, 1e-10};
  // The rod end draws a void, so the cap end holds the whole weight.
  const double holding = Ram::mass * g / Ram::cap;
  Motion motion(ram.mechanism(), options());
  const ForceReading reading = motion.run_to(2).model.force(motion.state, 0);
  EXPECT_THAT(reading.pressures, Pointwise(DoubleNear(1e-4 * holding), std::array{holding, 0.0}));
  EXPECT_NEAR(reading.rate, -1e-10 * (holding - 2e6) / Ram::cap, 1e-5);
}

TEST(Cylinder, HoldsItsLoadAtRest) {
  Ram ram;
  ram.cylinder.pressures = {};
  Motion motion(ram.mechanism());
  ASSERT_TRUE(find_equilibrium(motion.model, motion.state));
  const ForceReading reading = motion.model.force(motion.state, 0);
  const double holding = Ram::mass * g / Ram::cap;
  EXPECT_NEAR(reading.pressures[0], holding, 1e-6 * holding);
  const double length = 0.3 + 1e-4 / Ram::cap;
  EXPECT_NEAR(reading.value - 0.3, length * std::expm1(-holding / 1.5e9), 1e-9);
}

}  // namespace
}  // namespace turnbuckle::test
