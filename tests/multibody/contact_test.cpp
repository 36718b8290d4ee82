// Problems 9 to 12 of the reference set, and closed forms.
#include <algorithm>

#include "tests/multibody/shapes.hpp"
#include "tests/support/allocations.hpp"

namespace turnbuckle::test {
namespace {

/// Tilted boxes that fall on each other.
Mechanism heap(int count) {
  Mechanism mechanism = on_floor({});
  for (int k = 0; k < count; ++k) {
    Body& body = mechanism.bodies.emplace_back(
        box(1 + 3 * (k % 4), {0.3, 0.2, 0.15},
            {0.1 * std::sin(k), 0.1 * std::cos(2 * k), 0.25 + 0.4 * k}));
    body.orientation = {1, std::sin(3 * k), std::cos(5 * k), std::sin(7 * k)};
  }
  return mechanism;
}

TEST(Contact, ABlockOnASlopeSticksOrSlidesByCoulombsLaw) {
  for (const auto [friction, speed, at_2] : {std::array{0.7, 0.0, 0.0},
                                             {0.6, 0, 0},
                                             {0.55, 0, 0.4647198678},
                                             {0.3, 0, 4.7125744733},
                                             {0.7, -3, -0.4146702426},
                                             {0.3, -3, 2.4029641947}}) {
    Mechanism mechanism = on_floor({box(2, {0.4, 0.2, 0.1}, {0, 0, 0.05})}, {friction}, on_slope);
    mechanism.bodies[0].velocity = {speed, 0, 0};
    Motion motion(mechanism);
    EXPECT_NEAR(centre(motion.run_to(2))[0], at_2, 1e-3) << friction << " " << speed;
    const double along = friction > 0.58 ? -9.81 : -friction * 16.991418422;
    EXPECT_THAT(motion.model.contact_wrench(motion.state, 0).force,
                near({along, 0, 16.991418422}, 1e-3));
  }
}

TEST(Contact, TakesAThreadForEachCore) {
  Motion motion(on_floor({box(2, {0.4, 0.2, 0.1}, {0, 0, 0.05})}), {.solver = {.threads = 0}});
  EXPECT_THAT(centre(motion.run_to(0.2)), near({0, 0, 0.05}, 1e-4));
}

TEST(Contact, AStuckBlockDoesNotCreep) {
  Motion motion(on_floor({box(2, {0.4, 0.2, 0.1}, {0, 0, 0.05})}, {0.6}, on_slope));
  const Vector3 held = centre(motion.run_to(1));
  EXPECT_THAT(centre(motion.run_to(101)), near(held, 1e-8));
  EXPECT_THAT(motion.reactions().acceleration(0, {}), near({}, 1e-3));
}

TEST(Contact, ASphereRollsOrSlips) {
  const Vector3 top{0, 0, 0.2};
  EXPECT_THAT(Motion(on_floor({ball({0, 0, 0.1})}, {0.5}, on_slope)).run_to(2).position(0, top),
              near({7.0888544510, 0, 0.1576473367}, 3e-3));
  EXPECT_THAT(Motion(on_floor({ball({0, 0, 0.1})}, {0.1}, on_slope)).run_to(2).position(0, top),
              near({8.0110828268, 0, 0.1066995015}, 3e-3));
  Motion launched(on_floor({ball({0, 0, 0.1}, {4, 0, 0})}, {0.2}));
  EXPECT_NEAR(centre(launched.run_to(2))[0], 6.0471405688, 2e-3);
}

TEST(Contact, HuntAndCrossleysLawGivesItsBouncesAndItsDepthAtRest) {
  const ContactLaw law{.friction = 0, .stiffness = 1e7, .dissipation = 0.15};
  Motion dropped(on_floor({ball({0, 0, 1.1})}, law), {.step = 5e-5});
  for (const auto [time, height] :
       {std::array{0.5, 0.2259091191}, {1, 0.3055985421}, {1.5, 0.2134591931}, {2, 0.1694183986}})
    EXPECT_NEAR(centre(dropped.run_to(time))[2], height, 2e-3);
  Motion resting(on_floor({ball({0, 0, 0.1})}, law));
  EXPECT_NEAR(0.1 - centre(resting.run_to(2))[2], 9.872928797e-05, 1e-9);
}

TEST(Contact, ABounceIsTheSameWhetherOrNotTheStepResolvesIt) {
  for (const auto [speed, share] :
       {std::array{0.5, 0.9523701528}, {1, 0.9090157413}, {2, 0.8328697923}, {4, 0.7119501796}}) {
    for (const std::optional<double> stiffness : {std::optional(1e7), std::optional<double>()}) {
      for (const ContactLaw& law :
           {ContactLaw{0, stiffness, 0.15}, ContactLaw{0, stiffness, {}, share}}) {
        Motion motion(on_floor({ball({0, 0, 0.11}, {0, 0, -speed})}, law, {}),
                      {.step = stiffness ? 2e-5 : 1e-3});
        EXPECT_NEAR(motion.run_to(0.05).model.twist(motion.state, 0).velocity[2] / speed, share,
                    stiffness ? 1e-3 : 5e-3);
      }
    }
  }
}

TEST(Contact, ByDefaultAFastBallStopsAtAThinWall) {
  Mechanism mechanism{.bodies = {ball({0, 0, 1}, {0, 0, -300})},
                      .ground_shapes = {{shape::Box{{1, 1, 0.001}}}}};
  Motion motion(mechanism);
  EXPECT_NEAR(centre(motion.run_to(0.02))[2], 0.1, 2e-3);
}

TEST(Contact, ADiscRollsAsItsConstraintWouldHaveIt) {
  const double c = std::cos(0.2);
  const double s = std::sin(0.2);
  // Its z is the axis (0, c, s), and its rim is that of a very thin cylinder.
  const double tilt = (0.2 - std::numbers::pi / 2) / 2;
  Motion motion(on_floor({{.mass = 2,
                           .position = {0, -0.3 * s, 0.3 * c},
                           .inertia = {0.045, 0.045, 0.09},
                           .orientation = {std::cos(tilt), std::sin(tilt), 0, 0},
                           .velocity = {3, 0, 0},
                           .angular_velocity = {0, 10 * c, 10 * s},
                           .shapes = {{shape::Cylinder{0.3, 1e-5}}}}},
                         {0.8}),
                {.step = 2e-4});
  EXPECT_THAT(centre(motion.run_to(2)), near({5.0673582172, -2.8025716720, 0.2919256674}, 5e-3));
  EXPECT_THAT(centre(motion.run_to(5)), near({3.7160704222, -10.8896571594, 0.2923074097}, 2e-2));
}

TEST(Contact, TenBoxesStandForAMinute) {
  Mechanism mechanism = on_floor({});
  for (int k = 0; k < 10; ++k)
    mechanism.bodies.push_back(
        box(1, {0.2, 0.2, 0.2}, {0.005 * std::sin(k), 0.005 * std::cos(k), 0.1 + 0.2 * k}));
  Motion motion(mechanism);
  EXPECT_THAT(centre(motion.run_to(60), 9), near(mechanism.bodies[9].position, 3e-4));
  EXPECT_NEAR(motion.model.contact_wrench(motion.state, ground).force[2], -10 * g, 1e-3);
}

TEST(Contact, AHeavyBoxRestsOnALightOne) {
  for (const double ratio : {1e3, 1e5}) {
    Motion motion(on_floor(
        {box(1, {0.3, 0.3, 0.2}, {0, 0, 0.1}), box(ratio, {0.5, 0.5, 0.4}, {0.03, 0, 0.45})}));
    EXPECT_THAT(centre(motion.run_to(5), 1), near({0.03, 0, 0.4}, 3e-4));
    EXPECT_LT(motion.model.kinetic_energy(motion.state), 1e-9 * ratio);
  }
}

TEST(Contact, AHeapSettlesWithoutGainingEnergyOrAllocating) {
  Motion motion(heap(12));
  const double energy = motion.energy();
  EXPECT_EQ(allocations_in([&] {
              while (motion.state.time() < 5 && motion.integrator.step(motion.state) &&
                     motion.energy() < energy + 1e-6) {
              }
            }),
            0);
  EXPECT_GE(motion.state.time(), 5);
  EXPECT_LT(motion.model.kinetic_energy(motion.state), 1e-6);
  for (const Contact& contact : motion.model.contacts(motion.state)) EXPECT_LT(contact.depth, 1e-4);
}

TEST(Contact, AHeapSettlesAtALongStepWithAnyFriction) {
  for (const double friction : {0.0, 1.0, 3.0}) {
    Mechanism mechanism = heap(16);
    mechanism.contact.law.friction = friction;
    Motion motion(mechanism, {.step = 0.01});
    const double energy = motion.energy();
    for (int k = 1; k <= 40; ++k)
      ASSERT_LT(motion.run_to(0.1 * k).energy(), energy + 1e-6) << friction;
    for (const Contact& contact : motion.model.contacts(motion.state)) {
      const Vector3& f = contact.force;
      const double push =
          f[0] * contact.normal[0] + f[1] * contact.normal[1] + f[2] * contact.normal[2];
      EXPECT_LE(std::hypot(f[0], f[1], f[2]), 1.01 * std::hypot(1, friction) * push + 0.1);
      EXPECT_LT(contact.depth, 2e-3);
    }
  }
}

TEST(Contact, AStepTooLongForASpinIsTakenInParts) {
  Mechanism mechanism = on_floor({ball({0, 0, 0.1}, {15, 0, 0})});
  mechanism.bodies[0].angular_velocity = {0, 150, 0};
  Motion motion(mechanism, {.step = 0.01});
  EXPECT_GT(motion.integrator.step(motion.state).rejections, 0);
  EXPECT_THAT(centre(motion.run_to(0.2)), near({3, 0, 0.1}, 0.03));
}

TEST(Contact, ACheckpointContinuesBitForBit) {
  Motion motion(heap(5));
  const std::vector<std::byte> saved = motion.model.save(motion.run_to(0.7).state);
  Motion resumed(heap(5));
  resumed.state = resumed.model.load(saved);
  EXPECT_EQ(resumed.model.save(resumed.run_to(1.2).state),
            motion.model.save(motion.run_to(1.2).state));
}

TEST(Contact, ALoadedStateStepsWithoutAllocating) {
  Motion motion(heap(3));
  motion.state = motion.model.load(motion.model.save(motion.run_to(0.5).state));
  const std::size_t before = allocation_count();
  motion.run_to(0.6);
  EXPECT_EQ(allocation_count(), before);
}

TEST(Contact, ForcesAreMeansOverAStepThatIsTakenInParts) {
  for (const double height : {0.1011, 0.1014, 0.1017}) {
    Body body = ball({0, 0, height}, {0, 0, -1});
    body.angular_velocity = {0, 0, 1500};
    Motion motion(on_floor({body}, {.friction = 0, .restitution = 0.8}, {}));
    double impulse = 0;
    for (int k = 1; k <= 5; ++k) {
      const State loaded = motion.model.load(motion.model.save(motion.run_to(1e-3 * k).state));
      for (const Contact& contact : motion.model.contacts(loaded))
        impulse += 1e-3 * contact.force[2];
    }
    EXPECT_NEAR(impulse, 1.8, 0.1);
    EXPECT_NEAR(impulse, 1 + motion.model.twist(motion.state, 0).velocity[2], 1e-4);
  }
}

TEST(Contact, AFloorMayBeOnTheOnlyBodyIfThatIsWeldedDown) {
  Mechanism mechanism = block_on({.type = JointType::fixed});
  mechanism.bodies[0].shapes = {{shape::Plane{}}};
  EXPECT_THAT(centre(Motion(mechanism).run_to(0.01)), near({}, 1e-12));
}

TEST(Contact, EveryBackEndAndInstructionSetAgrees) {
  const auto with = [](const SolverOptions& solver) {
    return centre(Motion(heap(3), {.solver = solver}).run_to(0.45), 1);
  };
  const Vector3 by_lapack = with({.backend = Backend::dense});
  EXPECT_THAT(with({.backend = Backend::sparse}), near(by_lapack, 1e-5));
  for (const InstructionSet set :
       {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
    if (is_available(set)) {
      EXPECT_THAT(with({.instruction_set = set}), near(by_lapack, 1e-5));
    }
  }
}

TEST(Contact, MaterialsChooseTheLaw) {
  Mechanism mechanism =
      on_floor({box(2, {0.4, 0.2, 0.1}, {0, 0, 0.05}), box(2, {0.4, 0.2, 0.1}, {0, 1, 0.05})},
               {0.7}, on_slope);
  mechanism.bodies[1].shapes[0].material = 3;
  mechanism.contact.pairs = {{{-1, 3}, {0.3}}};
  Motion motion(mechanism);
  EXPECT_NEAR(centre(motion.run_to(1), 0)[0], 0, 1e-4);
  EXPECT_NEAR(centre(motion, 1)[0], 1.1781436183, 1e-3);
}

TEST(Contact, AHingedPlankSharesItsWeightWithTheFloor) {
  Mechanism mechanism = on_floor({ball({1, 0, 0.1}), box(4, {1, 0.1, 0.1}, {0.5, 0, 0.1})}, {0});
  mechanism.joints = {{.bodies = {ground, 1}, .point = {0, 0, 0.1}, .axis = y_axis},
                      {.bodies = {1, 0}, .point = {1, 0, 0.1}, .axis = y_axis}};
  Motion motion(mechanism);
  EXPECT_EQ(motion.run_to(1).model.contacts(motion.state).size(), 1U);
  EXPECT_NEAR(motion.model.contact_wrench(motion.state, 0).force[2], 3 * g, 1e-3);
  EXPECT_NEAR(motion.reactions().joint(0).wrench.force[2], 2 * g, 1e-3);
}

TEST(Contact, WhatCannotBeDoneIsRefused) {
  Mechanism mechanism = on_floor({box(1, {1, 1, 1}, {0, 0, 0.5})});
  mechanism.contact.max_contacts = 3;
  Motion motion(mechanism);
  EXPECT_EQ(motion.integrator.step(motion.state).status, Status::too_many_contacts);
  EXPECT_EQ(motion.state.time(), 0);
  EXPECT_THAT(error_of([&] { return Integrator(motion.model, {.scheme = Scheme::runge_kutta}); }),
              HasSubstr("collide"));
  mechanism.bodies[0].shapes.push_back({shape::Sphere{-1}});
  EXPECT_THAT(error_of([&] { return Model(mechanism); }), HasSubstr("bodies[0].shapes[1].radius"));
}

}  // namespace
}  // namespace turnbuckle::test
