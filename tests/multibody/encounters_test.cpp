// Shapes that move far or turn fast within a step.
#include "tests/multibody/shapes.hpp"

namespace turnbuckle::test {
namespace {

Vector3 velocity(const Motion& motion, Index body = 0) {
  return motion.model.twist(motion.state, body).velocity;
}

TEST(Encounter, WhatOnlyPassesAnEdgeIsNotTouched) {
  for (const double step : {1e-3, 5e-3}) {
    for (Body body : {box(1, {0.2, 0.2, 0.2}, {}), ball({})}) {
      body.position = {0.101, 0, 2};
      Motion motion({.gravity = {0, 0, -g},
                     .bodies = {body},
                     .ground_shapes = {{shape::Box{{1, 1, 0.1}}, {-0.5, 0, 0}}}},
                    {.step = step});
      EXPECT_THAT(velocity(motion.run_to(1)), near({0, 0, -g}, 1e-6));
    }
  }
}

TEST(Encounter, AGlancingBlowTakesTheNormalAtWhichTheBallsMeet) {
  // They meet at 30 degrees, so the second leaves along that normal at v cos 30.
  for (const double start : {-1.0, -1.02}) {
    Motion motion({.bodies = {ball({0, 0, 0}), ball({start, -0.1, 0}, {5, 0, 0})},
                   .contact = {.law = {.friction = 0, .restitution = 1}}},
                  {.step = 0.01});
    EXPECT_THAT(velocity(motion.run_to(0.5)), near({3.75, 2.1650635, 0}, 0.1));
  }
}

TEST(Encounter, ABlockSlidesOverSeams) {
  Mechanism mechanism{.gravity = on_slope,
                      .bodies = {box(2, {0.4, 0.2, 0.1}, {0, 0, 0.05})},
                      .contact = {.law = {0.3}}};
  for (int k = 0; k < 12; ++k)
    mechanism.ground_shapes.push_back({shape::Box{{0.5, 1, 0.2}}, {0.5 * k, 0, -0.1}});
  EXPECT_NEAR(centre(Motion(mechanism).run_to(2))[0], 4.7125744733, 2e-3);
}

TEST(Encounter, AKerbStillStopsIt) {
  Mechanism mechanism = on_floor({box(2, {0.4, 0.2, 0.1}, {0, 0, 0.05})}, {0});
  mechanism.bodies[0].velocity = {0.3, 0, 0};
  mechanism.ground_shapes.push_back({shape::Box{{1, 1, 0.004}}, {0.8, 0, 0}});
  EXPECT_NEAR(centre(Motion(mechanism).run_to(0.4))[0], 0.1, 3e-3);  // It meets it at 1/3 s.
}

TEST(Encounter, ALoadedWheelThatSlipsStaysDown) {
  Body wheel = ball({0, 0, 0.1});
  wheel.mass = 50;
  wheel.angular_velocity = {0, 300, 0};
  Mechanism mechanism = on_floor({wheel}, {0.5});
  mechanism.forces = {Torque{.body = 0, .value = {0, 0.5 * 50 * g * 0.1, 0}}};
  Motion motion(mechanism);
  EXPECT_THAT(centre(motion.run_to(1)), near({0.25 * g, 0, 0.1}, 1e-3));
}

TEST(Encounter, ABodyThatTheStepSetsOffIsStopped) {
  Mechanism mechanism = on_floor({ball({0, 0, 0.101}), ball({0, 0, 0.4}, {0, 0, -200})}, {0}, {});
  Motion motion(mechanism);
  for (int k = 1; k < 10; ++k) EXPECT_GT(centre(motion.run_to(1e-3 * k))[2], 0.095);
}

TEST(Encounter, AWobblingCoinStaysOnTop) {
  Motion motion(on_floor({{.mass = 1,
                           .position = {0, 0, 1},
                           .inertia = {0.00563, 0.00563, 0.01125},
                           .orientation = {0.5403, 0.5251, 0.5147, 0.4091},
                           .angular_velocity = {-4.69, 0.52, -2.98},
                           .shapes = {{shape::Cylinder{0.15, 0.01}}}}}));
  const double energy = motion.energy();
  for (int k = 1; k <= 1000; ++k) {
    ASSERT_LT(motion.run_to(1e-3 * k).energy(), energy + 1e-6);
    for (const Contact& contact : motion.model.contacts(motion.state))
      ASSERT_LT(contact.depth, 2e-3);
  }
}

/// Four links swing with a load, high above a floor. The third spins about its own axis.
Mechanism chain_with_a_spinning_link(double spin) {
  const Vector3 along{0, std::sin(0.3), -std::cos(0.3)};
  const auto at = [&](double links) {
    return Vector3{0, 0.0926 * links * along[1], 5 + 0.0926 * links * along[2]};
  };
  Mechanism mechanism = on_floor({});
  for (Index k = 0; k < 5; ++k) {
    mechanism.bodies.push_back({.mass = 0.8,
                                .position = at(k + 0.5),
                                .inertia = {0.0012, 0.0012, 0.000237},
                                .orientation = {std::cos(0.15), std::sin(0.15), 0, 0}});
    mechanism.joints.push_back(
        {.type = JointType::spherical, .bodies = {k == 0 ? ground : k - 1, k}, .point = at(k)});
  }
  mechanism.bodies[2].angular_velocity = {0, spin * along[1], spin * along[2]};
  mechanism.bodies[4] = box(160, {0.1, 0.1, 0.1}, at(5.5));
  return mechanism;
}

double spin_of_the_link(const Motion& motion) {
  const Vector3 spin = motion.model.twist(motion.state, 2).angular_velocity;
  const Vector3 axis = motion.model.pose(motion.state, 2).axes[2];
  return -(spin[0] * axis[0] + spin[1] * axis[1] + spin[2] * axis[2]);
}

// No torque acts about the link's axis. A step may lose a little of a spin that is nearly too fast
// for it, but must neither add to it nor reverse it.
TEST(Encounter, ALinkOfASwingingChainDoesNotSpinUp) {
  for (const double spin : {300.0, 900.0, 2400.0, 2800.0}) {
    Motion motion(chain_with_a_spinning_link(spin));
    const double spin_energy = 0.000237 * spin * spin / 2;
    const double energy = motion.energy();
    for (int k = 1; k <= 10; ++k) {
      ASSERT_LT(motion.run_to(0.5 * k).energy(), energy + 1e-4 * spin_energy) << spin;
      ASSERT_LT(spin_of_the_link(motion), spin + 1e-3) << spin;
      ASSERT_GT(spin_of_the_link(motion), 0.99 * spin) << spin;
    }
  }
}

TEST(Encounter, TheConservingSchemeKeepsSuchASpin) {
  for (const double spin : {200.0, 300.0, 600.0, 900.0}) {
    Mechanism mechanism = chain_with_a_spinning_link(spin);
    mechanism.ground_shapes.clear();
    Motion motion(mechanism, {.scheme = Scheme::conserving});
    EXPECT_NEAR(spin_of_the_link(motion.run_to(1)), spin, 1e-3);
  }
}

TEST(Encounter, WhatRocksKeepsItsSwing) {
  for (const double friction : {0.0, 0.5}) {
    Body body = ball({0.04 * std::sin(0.2), 0, 0.1 - 0.04 * std::cos(0.2)});
    body.shapes[0].position = {-0.04 * std::sin(0.2), 0, 0.04 * std::cos(0.2)};
    Motion motion(on_floor({body}, {friction}), {.step = 5e-3});
    const double energy = motion.run_to(0.1).energy();
    const double swing = g * 0.04 * (1 - std::cos(0.2));
    EXPECT_NEAR(motion.run_to(30).energy(), energy, 0.05 * swing) << friction;
  }
}

TEST(Encounter, AWheelDoesNotFeelSeams) {
  Body wheel = ball({0, 0, 0.1}, {10, 0, 0});
  wheel.angular_velocity = {0, 100, 0};
  Mechanism mechanism{.gravity = {0, 0, -g}, .bodies = {wheel}};
  for (int k = 0; k < 20; ++k)
    mechanism.ground_shapes.push_back({shape::Box{{0.513, 1, 0.2}}, {0.513 * k, 0, -0.1}});
  Motion motion(mechanism);
  for (int k = 1; k < 900; ++k) ASSERT_LT(centre(motion.run_to(1e-3 * k))[2], 0.1 + 2e-5);
}

TEST(Encounter, AReboundWithFrictionMakesNoEnergy) {
  Mechanism mechanism =
      on_floor({box(1, {0.4, 0.3, 0.02}, {0, 0, 0.7})}, {.friction = 0.5, .restitution = 1});
  mechanism.bodies[0].angular_velocity = {3, -7, 2};
  Motion motion(mechanism);
  for (int k = 1; k < 5000; ++k) {
    const double before = motion.energy();
    ASSERT_LT(motion.run_to(1e-3 * k).energy(), before + 0.02) << k;
  }
}

TEST(Encounter, ASliderThatIsDrawnInTheFloorStillMeetsAWall) {
  Mechanism mechanism = on_floor({box(1, {0.2, 0.2, 0.2}, {0, 0, 0.09})});
  mechanism.bodies[0].velocity = {1, 0, 0};
  mechanism.joints = {{.type = JointType::prismatic, .bodies = {ground, 0}, .axis = {1, 0, 0}}};
  mechanism.ground_shapes.push_back({shape::Box{{0.2, 1, 1}}, {1.2, 0, 0}});
  EXPECT_NEAR(centre(Motion(mechanism).run_to(1.02))[0], 1, 1e-3);
}

TEST(Encounter, AFaintPushMovesWhatRests) {
  Motion motion(on_floor({box(1, {1, 1, 1}, {0, 0, 0.5})}, {0}, {3e-5, 0, -g}));
  EXPECT_NEAR(centre(motion.run_to(10))[0], 1.5e-3, 1e-6);
}

}  // namespace
}  // namespace turnbuckle::test
