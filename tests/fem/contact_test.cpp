#include "tests/fem/stepping.hpp"
#include "tests/springs/support.hpp"
#include "turnbuckle/collision/haptic_channel.hpp"

namespace turnbuckle::test {
namespace {

/// Of 1 kg, on z = 0.
FemBody cube(double friction) {
  return {
      .mesh = moved(made_of(make_block({3, 3, 3}, {0.1, 0.1, 0.1}), 1000, 1e6, 0.3), {0, 0, 0.05}),
      .relaxation = 0.003,
      .friction = friction};
}

FemBody tissue(std::array<Index, 3> counts) {
  const SpringBody like = slab(counts);
  return {.mesh = like.mesh, .fixed = like.fixed, .damping = 40, .relaxation = 0.005};
}

std::vector<FemBody> tissues() { return {tissue({7, 5, 4}), in_whole_basis(tissue({3, 3, 2}))}; }

double lowest(const FemSystem& system) {
  return std::ranges::min(system.positions(), {}, [](const Vector3& p) { return p[2]; })[2];
}

TEST(Contact, ABlockSticksOrSlidesAsCoulombSays) {
  for (const double friction : {0.0, 0.2, 0.5}) {
    FemSystem system(cube(friction), {.gravity = {3, 0, -9}, .step = 2e-3}, {{{shape::Plane{}}}});
    run_until(system, 0.3);
    const double speed = system.momentum()[0], place = system.position(0)[0];
    run_until(system, 0.8);
    EXPECT_NEAR((system.momentum()[0] - speed) / 0.5, std::max(3 - 9 * friction, 0.0), 0.01)
        << friction;
    if (friction > 0.4) {
      EXPECT_NEAR(system.position(0)[0], place, 1e-8);
    }
    EXPECT_NEAR(lowest(system), 0, 1e-6);
  }
}

TEST(Contact, AFastFallEndsOnEveryKindOfGround) {
  const TriangleMesh sheet{{{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}}, {{0, 1, 2}}};
  for (const Shape& ground :
       {Shape{shape::Plane{}}, Shape{shape::Box{{9, 9, 0.004}}, {0, 0, -0.002}}, Shape{sheet},
        Shape{shape::HeightField{2, {18, 18}, {0, 0, 0, 0}}, {-9, -9, 0}}}) {
    FemBody body = cube(0.5);
    body.mesh = moved(body.mesh, {0, 0, 0.2});
    body.velocity = {0, 0, -4};
    body.angular_velocity = {2, 1, 0};
    FemSystem system(body, {.gravity = earth, .step = 4e-3}, {{ground}});
    const double energy = system.energy();
    while (system.time() < 4) {
      ASSERT_EQ(system.step(), Status::ok);
      ASSERT_GT(lowest(system), -1e-3) << ground.geometry.index();
      ASSERT_LT(system.energy(), energy + 1e-3);
    }
    EXPECT_NEAR(system.position(13)[2], 0.05, 1e-3) << ground.geometry.index();
  }
}

TEST(Contact, AnOverlapAtTheStartDoesNotThrowIt) {
  FemSystem system(cube(0.5), {.gravity = earth}, {{{shape::Plane{{0, 0, 0.02}}}}});
  while (system.time() < 0.4) {
    ASSERT_EQ(system.step(), Status::ok);
    ASSERT_LT(lowest(system), 0.026);
  }
  EXPECT_NEAR(lowest(system), 0.02, 1e-5);
}

TEST(Contact, ABallThatIsHeldStillFeelsTheSteadyForceOfStatics) {
  FemBody body{.mesh = made_of(make_pebble({9, 7, 5}, {0.11, 0.075, 0.04}), 1000, 1e4, 0.4),
               .damping = 30};
  for (Index k = 0; k < std::ssize(body.mesh.vertices); ++k) {
    if (body.mesh.vertices[k][2] < -0.015) body.fixed.push_back(k);
  }
  for (const double radius : {0.003, 0.006, 0.03}) {
    const auto pressed = [&](double share) {
      return ToolState{{0, 0, 0.021 + radius - 0.007 * std::min(share, 1.0)}};
    };
    const FemSurroundings around{{}, {{tool::Ellipsoid{{radius, radius, radius}}, pressed(0), 0}}};
    FemSystem moving(body, {.step = 2e-3}, around), still(body, {}, around);
    still.move_tool(0, pressed(1));
    ASSERT_EQ(still.settle(), Status::ok);
    for (int k = 0; k < 200; ++k) {
      moving.move_tool(0, pressed(k / 50.0));
      ASSERT_EQ(moving.step(), Status::ok);
      if (k < 175) continue;
      ASSERT_NEAR(moving.tool_load(0).force[2] / still.tool_load(0).force[2], 1, 0.02) << radius;
    }
  }
}

TEST(Contact, AFlatPressFeelsTheCubicLaw) {
  FemBody body{.mesh = made_of(make_bricks({3, 3, 3}, {0.1, 0.1, 0.1}), 1000, 1e4, 0),
               .damping = 100};
  body.fixed = face_of(body.mesh, 2, -1);
  for (const FemBody& own : {body, in_whole_basis(body)}) {
    for (const bool is_static : {false, true}) {
      ToolState state{{0, 0, 1e4 + 0.05}};
      FemSystem system(own, {}, {.tools = {{tool::Capsule{1e4, 0}, state}}});
      if (is_static) {
        system.move_tool(0, {{0, 0, 1e4 + 0.04}});
        ASSERT_EQ(system.settle(), Status::ok);
      } else {
        carry(system, state, {0, 0, 1e4 + 0.04}, 0.1);
        run_until(system, 0.5);
      }
      EXPECT_NEAR(system.tool_load(0).force[2], 100 * 0.9 * (1 - 0.81) / 2, 0.01) << is_static;
    }
  }
}

TEST(Contact, AThinProbeFeelsAFaceSmoothlyAndTheSupportsBearIt) {
  for (const FemBody& body : tissues()) {
    ToolState state{{0.013, 0.007, 0.022}};
    FemSystem system(body, {}, {.tools = {{tool::Capsule{0.001, 0.04}, state}}});
    double last = 0, jump = 0;
    carry(system, state, {0.013, 0.007, 0.016}, 0.4, [&] {
      const double force = system.tool_load(0).force[2];
      jump = std::max(jump, std::abs(force - std::exchange(last, force)));
    });
    EXPECT_GT(last, 0.1);
    EXPECT_LT(jump, 0.1 * last);
    run_until(system, 1);
    Vec borne{};
    const std::vector<Vector3> forces = system.internal_forces();
    for (const Index k : body.fixed) borne = borne + to_vec(forces[k]);
    EXPECT_LT(length(borne + to_vec(system.tool_load(0).force)), 1e-3 * last);
  }
}

TEST(Contact, AFastProbeDoesNotTunnel) {
  FemBody body = cantilever(make_block({9, 5, 2}, {0.16, 0.08, 0.01}), 1e7);
  FemSystem system(body, {}, {.tools = {{tool::Capsule{0.003, 0}, {{0.05, 0.005, 0.02}}}}});
  system.move_tool(0, {{0.05, 0.005, -0.012}});
  ASSERT_EQ(system.step(), Status::ok);
  EXPECT_GT(system.tool_load(0).force[2], 1);
  EXPECT_LT(lowest(system), -0.015);
}

TEST(Contact, TweezersCarryAVertexAndLetItGo) {
  for (const FemBody& body : tissues()) {
    const auto top = static_cast<Index>(
        std::ranges::min_element(body.mesh.vertices, {},
                                 [](const Vector3& p) { return length(to_vec(p)); }) -
        body.mesh.vertices.begin());
    ToolState state{{0, 0, 0.013}};
    FemSystem system(body, {}, {.tools = {{tool::Tweezers{0.001, 0.02, 0.01}, state}}});
    state.opening = 0;
    carry(system, state, {0, 0.003, 0.023}, 0.2);
    EXPECT_LT(length(to_vec(system.position(top)) - Vec{0, 0.003, 0.01}), 1e-4);
    EXPECT_LT(system.tool_load(0).force[2], -0.1);
    state.opening = 1;
    carry(system, state, {0, 0.003, 0.06}, 1);
    EXPECT_LT(length(to_vec(system.position(top))), 1e-5);
  }
}

TEST(Contact, TheHandFeelsItThroughTheHapticChannel) {
  for (const FemBody& body : tissues()) {
    const ToolState start{{0, 0, 0.01}};
    FemSystem system(body, {},
                     {.tools = {{tool::Capsule{0.008, 0}, start}}, .tool_stiffness = 5e3});
    HapticChannel channel(start, {.stiffness = 400});
    Wrench felt;
    for (int k = 0; k < 1200; ++k) {
      felt = channel.exchange({{0, 0, 0.01 - 2e-5 * std::min(k, 400)}}, 1e-3);
      system.move_tool(0, channel.follow(system.tool_load(0), 1e-3));
      ASSERT_EQ(system.step(), Status::ok);
    }
    EXPECT_GT(felt.force[2], 0.2);
    EXPECT_NEAR(felt.force[2], system.tool_load(0).force[2], 1e-3);
  }
}

}  // namespace
}  // namespace turnbuckle::test
