#include "tests/multibody/support.hpp"
#include "tests/support/allocations.hpp"

namespace turnbuckle::test {
namespace {

constexpr Vector3 bob{-1, 0, 0};

Mechanism sprung_pendulum() {
  Mechanism mechanism = pendulum();
  mechanism.joints[0].spring = {1, 0.1, 0.5};
  mechanism.forces = {Spring{{ground, 0}, {y_axis, bob}, 3, 0.2, 1}, Torque{0, z_axis}};
  return mechanism;
}

TEST(Integrator, AStepAllocatesNothing) {
  for (const Backend backend :
       {Backend::dense, Backend::banded, Backend::sparse, Backend::iterative}) {
    Motion motion(sprung_pendulum(), {.solver = {.backend = backend}});
    EXPECT_EQ(allocations_in([&] {
                EXPECT_TRUE(std::isfinite(motion.run_to(1).energy() + motion.position(0, bob)[0]));
              }),
              0);
  }
}

TEST(Integrator, ACopiedStateRepeatsTheMotionExactly) {
  const IntegratorOptions options{.scheme = Scheme::generalized_alpha};
  Motion first(sprung_pendulum(), options);
  Motion second(sprung_pendulum(), options);
  second.run_to(0.1).state = first.run_to(0.5).state;
  EXPECT_EQ(first.run_to(1).position(0, bob), second.run_to(1).position(0, bob));
}

TEST(Integrator, AFailedStepLeavesTheStateAlone) {
  Motion motion(pendulum(), {.step = 0.1, .max_iterations = 1});
  EXPECT_EQ(motion.integrator.step(motion.state).status, Status::no_convergence);
  EXPECT_EQ(motion.state.time(), 0);
  EXPECT_EQ(motion.position(0, bob), bob);
}

TEST(Integrator, ThePenaltySuitsAnyMassSizeAndStep) {
  for (const double mass : {1e-9, 1e9}) {
    for (const double size : {1e-4, 1e4}) {
      for (const double step : {1e-2, 1e-4}) {
        // Time scales with the root of the length.
        Mechanism mechanism = pendulum(mass);
        mechanism.bodies[0].position[0] = -size;
        Motion motion(mechanism, {.step = step * std::sqrt(size)});
        const Vector3 at = motion.run_to(std::sqrt(size)).position(0, {-size, 0, 0});
        EXPECT_NEAR(at[1] / size, pendulum_at_1[1], 20 * step * step);
      }
    }
  }
}

TEST(Integrator, AChosenPenaltyIsUsed) {
  Motion motion(pendulum(), {.penalty = 1e11});
  EXPECT_THAT(motion.run_to(1).position(0, bob), near(pendulum_at_1, 2e-5));
  const DenseMatrix<double> tangent(motion.integrator.tangent());
  EXPECT_NEAR(std::ranges::max(tangent.values()), 1e11 * 1e-6 / 4, 1e11 * 1e-6 / 4 * 0.1);
}

TEST(Integrator, GeneralizedAlphaDampsOnlyWhatIsTooFastForTheStep) {
  const auto energy_left = [](double stiffness, Scheme scheme) {
    const Joint rail{.type = JointType::prismatic,
                     .bodies = {ground, 0},
                     .axis = x_axis,
                     .spring = {stiffness, 0, 1e-3}};
    Motion motion({.bodies = {{.mass = 1, .inertia = {1, 1, 1, 0, 0, 0}}}, .joints = {rail}},
                  {.scheme = scheme});
    return motion.run_to(1).energy() / (stiffness * 1e-6 / 2);
  };
  EXPECT_NEAR(energy_left(1e9, Scheme::trapezoidal), 1, 1e-6);
  EXPECT_LT(energy_left(1e9, Scheme::generalized_alpha), 1e-12);
  EXPECT_NEAR(energy_left(100, Scheme::generalized_alpha), 1, 1e-4);
}

TEST(Integrator, ABodyThatCannotMoveHasNoUnknowns) {
  Mechanism mechanism = pendulum();
  mechanism.joints.push_back({.bodies = {ground, 0}, .point = bob, .axis = y_axis});
  Motion motion(mechanism);
  EXPECT_EQ(motion.model.unknowns(), 0);
  EXPECT_EQ(motion.run_to(0.1).position(0, bob), bob);
}

TEST(Integrator, ReportsTheVelocitiesThatAWeldTakesAway) {
  for (const Index other : {Index{1}, ground}) {
    const Motion motion(
        {.bodies =
             {{.mass = 1, .inertia = {1, 1, 1}, .velocity = {1, 0, 0}},
              {.mass = 1, .position = {1, 0, 0}, .inertia = {1, 1, 1}, .velocity = {-1, 0, 0}}},
         .joints = {{.type = JointType::fixed, .bodies = {other, 0}}}});
    EXPECT_NEAR(motion.start.velocity_correction, 1, 1e-9);
  }
}

TEST(Model, NonsenseIsRefusedByPlace) {
  const auto fault = [](void (*spoil)(Mechanism&)) {
    Mechanism mechanism = sprung_pendulum();
    spoil(mechanism);
    return error_of([&] { return Model(mechanism); });
  };
  EXPECT_THAT(fault([](Mechanism& m) { m.bodies[0].mass = -1; }),
              HasSubstr("bodies[0].mass: -1 is negative"));
  EXPECT_THAT(fault([](Mechanism& m) { m.bodies[0].mass = 0; }), HasSubstr("no body has mass"));
  EXPECT_THAT(fault([](Mechanism& m) { m.gravity[1] = std::nan(""); }), HasSubstr("gravity: nan"));
  EXPECT_THAT(fault([](Mechanism& m) { m.bodies[0].inertia = {1, 1, 1, 2, 0, 0}; }),
              HasSubstr("moment is negative"));
  EXPECT_THAT(fault([](Mechanism& m) { m.bodies[0].orientation = {}; }),
              HasSubstr("quaternion is zero"));
  EXPECT_THAT(fault([](Mechanism& m) { m.joints[0].axis = {}; }),
              HasSubstr("joints[0].axis: the axis is zero"));
  EXPECT_THAT(fault([](Mechanism& m) { m.joints[0].bodies = {0, 0}; }), HasSubstr("both ends"));
  EXPECT_THAT(fault([](Mechanism& m) { m.joints[0].type = JointType::spherical; }),
              HasSubstr("no single coordinate"));
  EXPECT_THAT(fault([](Mechanism& m) { m.forces[1] = Torque{5, {}}; }),
              HasSubstr("forces[1].body: there is no body 5"));
  EXPECT_THAT(fault([](Mechanism& m) { m.links.resize(1); }), HasSubstr("links[0]"));

  const Model model(pendulum());
  State empty;
  EXPECT_THAT(error_of([&] { return Integrator(model).step(empty); }),
              HasSubstr("Integrator::start()"));
  EXPECT_THAT(error_of([&] { return Integrator(model, {.step = 0}); }), HasSubstr("step"));
}

}  // namespace
}  // namespace turnbuckle::test
