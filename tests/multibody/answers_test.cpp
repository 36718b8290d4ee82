// Assembly, mobility, reactions, equilibrium, modes, checkpoints and batches.
#include "tests/multibody/support.hpp"
#include "tests/support/allocations.hpp"
#include "turnbuckle/multibody/equilibrium.hpp"

namespace turnbuckle::test {
namespace {

using std::numbers::pi;

/// A parallelogram of unit rods, upright, with its coupler's end drawn `miss` from the rocker's.
Mechanism four_bar(double miss = 0) {
  const auto rod = [](Vector3 centre, bool is_upright) {
    return Body{.mass = 1,
                .position = centre,
                .inertia = {is_upright ? 1.0 / 12 : 0, is_upright ? 0 : 1.0 / 12, 1.0 / 12}};
  };
  Mechanism mechanism{
      .gravity = {0, -g, 0},
      .bodies = {rod({0, 0.5, 0}, true), rod({0.5, 1, 0}, false), rod({1, 0.5, 0}, true)},
      .joints = {{.bodies = {ground, 0}, .axis = z_axis, .name = "crank"},
                 {.bodies = {0, 1}, .point = {0, 1, 0}, .axis = z_axis},
                 {.bodies = {1, 2}, .point = {1 + miss, 1, 0}, .axis = z_axis, .name = "knee"},
                 {.bodies = {2, ground}, .point = {1, 0, 0}, .axis = z_axis}}};
  mechanism.joints[2].second_point = Vector3{1, 1, 0};
  return mechanism;
}

TEST(Assembly, ARoughDrawingIsPulledTogether) {
  Motion motion(four_bar(0.2));
  EXPECT_THAT(motion.position(1, {1.2, 1, 0}), near(motion.position(2, {1, 1, 0}), 1e-12));
  EXPECT_THAT(motion.model.assembly_shift(), AllOf(::testing::Gt(0.02), ::testing::Lt(0.2)));
  const double energy = motion.energy();
  EXPECT_NEAR(motion.run_to(0.5).energy(), energy, 1e-4);
}

TEST(Assembly, ADriverTurnsTheDrawingToItsFirstValue) {
  Mechanism mechanism = pendulum();
  mechanism.constraints = {Driver{.value = 2.5 * pi}};
  const Motion motion(mechanism);
  EXPECT_THAT(motion.position(0, {-1, 0, 0}), near({0, -1, 0}, 1e-12));
  EXPECT_NEAR(motion.coordinate(0), 2.5 * pi, 1e-12);
}

TEST(Assembly, ContradictionsAreNamed) {
  Mechanism mechanism = four_bar(3);
  mechanism.bodies.push_back(mechanism.bodies[0]);
  mechanism.joints.push_back({.bodies = {0, 3}, .axis = x_axis, .name = "bystander"});
  const auto message = [&] { return error_of([&] { return Model(mechanism); }); };
  EXPECT_THAT(message(), AllOf(HasSubstr("\"crank\", joints[1], \"knee\", joints[3] contradict"),
                               ::testing::Not(HasSubstr("bystander"))));
  mechanism = pendulum();
  mechanism.constraints = {Driver{"one", {}, Level::position, 0.1},
                           Driver{"other", {}, Level::position, 0.2}};
  EXPECT_THAT(message(), HasSubstr("\"one\", \"other\" contradict"));
}

TEST(Mobility, APlanarLoopHasThreeEquationsTooMany) {
  Mechanism mechanism = four_bar();
  mechanism.bodies.push_back({.mass = 1, .inertia = {1, 1, 1}});
  mechanism.joints.push_back({.type = JointType::spherical, .bodies = {0, 3}});
  const Mobility mobility = Model(mechanism).mobility();
  EXPECT_EQ(mobility.freedoms, 4);
  EXPECT_EQ(mobility.redundant, 3);
  EXPECT_THAT(mobility.redundant_joints, ElementsAre(0, 1, 2, 3));
}

TEST(Reactions, APendulumsRodCarriesThreeGCosA) {
  Motion motion(pendulum(), {.scheme = Scheme::runge_kutta});
  const Reactions reactions = motion.run_to(1).reactions();
  const auto [x, y, z] = pendulum_at_1;
  const double tension = 4.8562694075;
  EXPECT_THAT(reactions.joint(0).wrench.force, near({-tension * x, -tension * y, 0}, 1e-6));
  EXPECT_THAT(reactions.joint(0).wrench.torque, near({}, 1e-6));
  EXPECT_THAT(reactions.joint(0).force_is_unique, ::testing::Each(true));
  EXPECT_THAT(reactions.acceleration(0, {-1, 0, 0}),
              near({-tension * x, -tension * y - g, 0}, 1e-6));
  EXPECT_THAT(reactions.angular_acceleration(0), near({0, 0, -g * x}, 1e-6));
}

TEST(Reactions, ThoseThatRedundancyLeavesOpenAreMarked) {
  const Reactions reactions = Motion(four_bar()).reactions();
  // The ground is this joint's second body, and holds up a rod and a half.
  const Reaction foot = reactions.joint(3);
  EXPECT_THAT(foot.wrench.force, near({0, -1.5 * g, 0}, 1e-7));
  EXPECT_THAT(foot.force_is_unique, ElementsAre(true, true, false));
  EXPECT_THAT(foot.torque_is_unique, ElementsAre(false, false, true));
}

TEST(Reactions, AWeldCarriesWhatHangsFromIt) {
  Mechanism mechanism = pendulum(2);
  mechanism.joints[0].type = JointType::fixed;
  mechanism.bodies.push_back({.mass = 3, .position = {-4, 0, 0}, .inertia = {1, 1, 1}});
  mechanism.joints.push_back({.type = JointType::spherical, .bodies = {0, 1}, .point = {-4, 0, 0}});
  const Reaction weld = Motion(mechanism).run_to(0.01).reactions().joint(0);
  EXPECT_THAT(weld.wrench.force, near({0, 5 * g, 0}, 1e-7));
  EXPECT_THAT(weld.wrench.torque, near({0, 0, -14 * g}, 1e-6));
}

TEST(Answers, AllocateNothing) {
  Mechanism mechanism = four_bar();
  mechanism.inputs = {{"push"}, {"hold"}};
  mechanism.joints[0].friction = 1;
  mechanism.forces = {Motor{.command = FromInput{0}}};
  mechanism.constraints = {Driver{.level = Level::velocity, .enabled = FromInput{1}}};
  for (const Scheme scheme : schemes) {
    Motion motion(mechanism, {.scheme = scheme, .step_error = 1e-7});
    Reactions reactions(motion.model);
    const Model& model = motion.model;
    EXPECT_EQ(allocations_in([&] {
                for (int k = 0; k < 20; ++k) {
                  model.set_input(motion.state, 0, k);
                  model.set_input(motion.state, 1, k % 7 == 3 ? 1 : 0);
                  EXPECT_TRUE(motion.integrator.step(motion.state));
                  EXPECT_EQ(reactions.update(motion.state), Status::ok);
                  EXPECT_TRUE(std::isfinite(
                      reactions.joint(1).wrench.force[0] + reactions.constraint(0).value +
                      model.force(motion.state, 0).force + model.energy(motion.state) +
                      model.momentum(motion.state).angular[2] + motion.coordinate(0)));
                }
              }),
              0);
  }
}

TEST(Equilibrium, APendulumHangsAndSwingsAtItsFrequency) {
  Mechanism mechanism = pendulum(2);
  mechanism.joints[0].name = "hinge";
  mechanism.joints[0].spring.damping = 0.3;
  Motion motion(mechanism);
  ASSERT_TRUE(find_equilibrium(motion.model, motion.state));
  EXPECT_THAT(motion.position(0, {-1, 0, 0}), near({0, -1, 0}, 1e-9));
  const Linearisation linear = linearise(motion.model, motion.state);
  EXPECT_THAT(linear.coordinates, ElementsAre("joint hinge[0]"));
  EXPECT_NEAR(linear.mass(0, 0), 2, 1e-6);
  EXPECT_NEAR(linear.damping(0, 0), 0.3, 1e-9);
  EXPECT_NEAR(linear.stiffness(0, 0), 2 * g, 1e-7);
  EXPECT_NEAR(linear.frequencies_hz[0], std::sqrt(g) / (2 * pi), 1e-7);
  EXPECT_THAT(motion.run_to(1).position(0, {-1, 0, 0}), near({0, -1, 0}, 1e-8));
}

TEST(Equilibrium, AChainOfPendulumsHasTheRootsOfLaguerresPolynomial) {
  Mechanism mechanism{.gravity = {0, -g, 0}};
  for (Index k = 0; k < 3; ++k) {
    mechanism.bodies.push_back({.mass = 1, .position = {k + 1.0, 0, 0}});
    mechanism.joints.push_back({.bodies = {k - 1, k}, .point = {1.0 * k, 0, 0}, .axis = z_axis});
  }
  Motion motion(mechanism);
  ASSERT_TRUE(find_equilibrium(motion.model, motion.state));
  const auto hertz = [](double root) { return std::sqrt(root * g) / (2 * pi); };
  EXPECT_THAT(linearise(motion.model, motion.state).frequencies_hz,
              near({hertz(0.415774556783), hertz(2.294280360279), hertz(6.289945082937)}, 1e-6));
}

TEST(Equilibrium, UnstableFreeAndEndlessCases) {
  // Upright, the parallelogram obeys (5 / 3) p'' = 2 g sin p.
  Motion upright(four_bar());
  ASSERT_TRUE(find_equilibrium(upright.model, upright.state));
  EXPECT_THAT(linearise(upright.model, upright.state).frequencies_hz,
              ElementsAre(DoubleNear(-std::sqrt(1.2 * g) / (2 * pi), 1e-6)));

  Mechanism hung{.gravity = {0, 0, -g}, .bodies = block_on({}).bodies};
  hung.forces = {Spring{{ground, 0}, {{{0.6, 0, 0.8}, {}}}, 100 * block_mass, 0, 1}};
  Motion motion(hung);
  ASSERT_TRUE(find_equilibrium(motion.model, motion.state));
  const double length = 1 + g / 100;
  EXPECT_THAT(motion.position(0, {}), near({0.6, 0, 0.8 - length}, 1e-8));
  const double swing = std::sqrt(g / length) / (2 * pi);
  EXPECT_THAT(linearise(motion.model, motion.state).frequencies_hz,
              Pointwise(DoubleNear(1e-6), std::vector{0.0, 0.0, 0.0, swing, swing, 10 / (2 * pi)}));

  hung.forces.clear();
  Motion falling(hung);
  EXPECT_EQ(find_equilibrium(falling.model, falling.state).status, Status::no_convergence);
  EXPECT_THAT(falling.position(0, {}), near({}, 0));
}

TEST(Equilibrium, ASpringWhoseEndsMeetIsStiffInEveryDirection) {
  for (const double gravity : {0.0, 1e-4, g}) {
    Motion motion({.gravity = {0, 0, -gravity},
                   .bodies = {{.mass = 1, .inertia = {1, 1, 1}}},
                   .joints = {{.type = JointType::planar, .bodies = {ground, 0}, .axis = y_axis}},
                   .forces = {Spring{.bodies = {ground, 0}, .stiffness = 100}}});
    ASSERT_TRUE(find_equilibrium(motion.model, motion.state));
    const double expected = 5 / std::numbers::pi;
    EXPECT_THAT(linearise(motion.model, motion.state).frequencies_hz,
                Pointwise(DoubleNear(1e-5), std::array{0.0, expected, expected}))
        << gravity;
  }
}

TEST(Equilibrium, ASpringThatIsPressedToNoLengthIsUnstable) {
  Mechanism mechanism = block_on({.type = JointType::prismatic, .axis = x_axis});
  mechanism.forces = {Spring{.bodies = {ground, 0}, .stiffness = 100, .length = 0.1}};
  const Motion motion(mechanism);
  EXPECT_LT(linearise(motion.model, motion.state).frequencies_hz.at(0), 0);
}

TEST(Equilibrium, AVelocityMotorWithNoStiffnessIsOnlyADamper) {
  Mechanism mechanism = block_on({.type = JointType::prismatic, .axis = x_axis});
  mechanism.forces = {Motor{.mode = MotorMode::velocity, .stiffness = 0, .damping = 5}};
  const Motion motion(mechanism);
  const Linearisation linear = linearise(motion.model, motion.state);
  ASSERT_EQ(linear.damping.rows(), 1);
  EXPECT_NEAR(linear.damping(0, 0), 5, 1e-6);
}

TEST(Equilibrium, AMovingStateIsNotLinearised) {
  Motion motion(pendulum());
  motion.run_to(0.1);
  EXPECT_THAT(error_of([&] { return linearise(motion.model, motion.state); }),
              HasSubstr("the state is moving"));
}

TEST(Equilibrium, ALimitHoldsWhatWouldFallFurther) {
  Mechanism mechanism = pendulum();
  mechanism.joints[0].limit = {.upper = 0.5, .stiffness = 1e6};
  Motion motion(mechanism);
  ASSERT_TRUE(find_equilibrium(motion.model, motion.state));
  EXPECT_NEAR(motion.coordinate(0), 0.5 + g * std::cos(0.5) / 1e6, 1e-9);
}

TEST(Equilibrium, AnArmSettlesOnAllItsStops) {
  Mechanism mechanism{.gravity = {0, -g, 0}};
  for (Index k = 0; k < 6; ++k) {
    mechanism.bodies.push_back(
        {.mass = 1, .position = {k + 0.5, 0, 0}, .inertia = {0.01, 0.1, 0.1}});
    mechanism.joints.push_back({.bodies = {k - 1, k}, .point = {1.0 * k, 0, 0}, .axis = z_axis});
    mechanism.joints[k].limit = {.lower = -0.1, .stiffness = 1e9};
  }
  Motion motion(mechanism);
  ASSERT_TRUE(find_equilibrium(motion.model, motion.state));
  for (Index k = 0; k < 6; ++k) EXPECT_NEAR(motion.coordinate(k), -0.1, 1e-6);
}

TEST(Checkpoint, ContinuesBitForBitAndRefusesWhatIsNotOne) {
  Mechanism mechanism = four_bar(0.1);
  mechanism.joints[1].friction = 0.2;
  for (const Scheme scheme : schemes) {
    const IntegratorOptions options{.step = 0.01, .scheme = scheme, .step_error = 1e-6};
    Motion first(mechanism, options);
    Motion second(mechanism, options);
    second.state = second.model.load(first.model.save(first.run_to(0.5).state));
    EXPECT_EQ(first.model.save(first.run_to(1).state), second.model.save(second.run_to(1).state));
  }
  const Motion motion(mechanism);
  std::vector<std::byte> bytes = motion.model.save(motion.state);
  const auto message = [&](const Model& model) {
    return error_of([&] { return model.load(bytes); });
  };
  EXPECT_THAT(message(Model(four_bar(0.2))), HasSubstr("another mechanism"));
  bytes[100] ^= std::byte{4};
  EXPECT_THAT(message(motion.model), HasSubstr("damaged"));
  bytes[8] = std::byte{2};
  EXPECT_THAT(message(motion.model), HasSubstr("version 2"));
  bytes.clear();
  EXPECT_THAT(message(motion.model), HasSubstr("no checkpoint"));
}

TEST(ErrorControl, FollowsTheToleranceAndLandsOnTheTime) {
  for (const Scheme scheme : schemes) {
    double before = 0.03;
    for (const double tolerance : {1e-5, 1e-7, 1e-9}) {
      Motion motion(pendulum(), {.step = 1, .scheme = scheme, .step_error = tolerance});
      while (motion.state.time() < 1) ASSERT_TRUE(motion.integrator.step(motion.state, 1));
      EXPECT_EQ(motion.state.time(), 1);
      const double error = std::abs(motion.position(0, {-1, 0, 0})[1] - pendulum_at_1[1]);
      EXPECT_LT(error, before / 10);
      before = error;
    }
  }
}

TEST(BatchIntegrator, EachStateMovesAsItWouldAloneAndFailsAlone) {
  Mechanism mechanism = four_bar();
  mechanism.inputs = {{"torque"}};
  mechanism.forces = {Motor{.command = FromInput{0}}};
  Motion motion(mechanism);
  std::vector<State> states(19, motion.state);
  for (std::size_t k = 0; k < states.size(); ++k) {
    motion.model.set_input(states[k], 0, k == 5 ? 1e9 : static_cast<double>(k));
  }
  std::vector<State> alone = states;
  std::vector<StepResult> results(states.size());
  BatchIntegrator batch(motion.model, 24, {.solver = {.threads = 2}});
  for (int step = 0; step < 200; ++step) ASSERT_EQ(batch.step(states, results), 1);
  EXPECT_FALSE(results[5]);
  EXPECT_EQ(states[5].time(), 0);
  for (const std::size_t k : {1, 4, 6, 18}) {
    for (int step = 0; step < 200; ++step) ASSERT_TRUE(motion.integrator.step(alone[k]));
    EXPECT_NEAR(motion.model.coordinate(states[k], {}).value,
                motion.model.coordinate(alone[k], {}).value, 1e-10);
  }
}

}  // namespace
}  // namespace turnbuckle::test
