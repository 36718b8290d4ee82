#include "multibody/links/link.hpp"
#include "tests/multibody/support.hpp"
#include "tests/support/allocations.hpp"
#include "turnbuckle/multibody/equilibrium.hpp"

namespace turnbuckle::test {
namespace {

using detail::Carried;
using detail::FlexibleLink;
using detail::Vec3;
using std::numbers::pi;

constexpr double mass = 2;
constexpr double arm = 0.5;
constexpr double girth = 0.1;

/// stiffness z^2 / 2 + hardening z^4 / 4
class Duffing final : public detail::Elasticity {
 public:
  Duffing(double stiffness, double hardening) : stiffness_(stiffness), hardening_(hardening) {}
  double energy(const Eigen::Ref<const Eigen::VectorXd>& z) const override {
    return (stiffness_ / 2 + hardening_ / 4 * z[0] * z[0]) * z[0] * z[0];
  }
  std::unique_ptr<detail::Elasticity> clone() const override {
    return std::make_unique<Duffing>(stiffness_, hardening_);
  }
  void respond(const Eigen::VectorXd& z, Eigen::VectorXd& force,
               Eigen::MatrixXd& stiffness) override {
    force[0] = (stiffness_ + hardening_ * z[0] * z[0]) * z[0];
    stiffness(0, 0) = stiffness_ + 3 * hardening_ * z[0] * z[0];
  }

 private:
  double stiffness_, hardening_;
};

Carried carried(const Vec3& drawn, const Vec3& motion = Vec3::Zero(), bool is_point = false) {
  return {drawn, motion, is_point};
}

/// Two halves, at `arm` + z either side of the origin along x. Body 0 is its frame.
FlexibleLink dumbbell(double stiffness, double hardening = 0) {
  return {.size = 1,
          .lumps = {carried({0, 0, 0}, {0, 0, 0}, true), carried({arm, 0, 0}, {1, 0, 0}),
                    carried({0, girth, 0}), carried({0, 0, girth})},
          .elasticity = std::make_shared<Duffing>(stiffness, hardening)};
}

/// Of the half on this side.
detail::LinkWeld end_of(Index body, double side) {
  return {.body = body,
          .centre = carried({side * arm, 0, 0}, {side, 0, 0}, true),
          .arms = {carried({1, 0, 0}), carried({0, 1, 0}), carried({0, 0, 1})}};
}

Mechanism with(FlexibleLink link, const Vector3& gravity = {}) {
  const double across = mass * (arm * arm + girth * girth);
  return {.gravity = gravity,
          .bodies = {{.mass = mass, .inertia = {2 * mass * girth * girth, across, across}}},
          .links = {std::make_shared<const FlexibleLink>(std::move(link))}};
}

/// Held at its upper half, so that the lower moves by 2 z.
Mechanism hanging(FlexibleLink link) {
  link.welds = {end_of(ground, -1)};
  return with(std::move(link), {g, 0, 0});
}

class ImplicitScheme : public EveryScheme {};
INSTANTIATE_TEST_SUITE_P(Links, ImplicitScheme, ::testing::ValuesIn(schemes, schemes + 3),
                         scheme_name);

// 2 m z'' + (2 m damping + k relaxation) z' + k z = m g + 2 f
TEST_P(ImplicitScheme, AHangingLinkIsADampedOscillator) {
  constexpr double stiffness = 400, pull = 3, time = 0.7;
  FlexibleLink link = dumbbell(stiffness);
  link.damping = 0.5;
  link.relaxation = 0.004;
  link.loads = {{end_of(ground, 1).centre, {pull, 0, 0}}};
  Motion motion(hanging(link), options(2e-4));
  const double squared = stiffness / (2 * mass);
  const double decay = (link.damping + link.relaxation * squared) / 2;
  const double pace = std::sqrt(squared - decay * decay);
  const double left =
      std::exp(-decay * time) * (std::cos(pace * time) + decay / pace * std::sin(pace * time));
  const double z = (mass * g + 2 * pull) / stiffness * (1 - left);
  EXPECT_THAT(motion.run_to(time).position(0, {}), near({z, 0, 0}, 2e-7));
  EXPECT_EQ(allocations_in([&] { motion.run_to(time + 0.01); }), 0);
}

TEST(Links, ATumblingLinkKeepsItsEnergyAndMomentum) {
  Mechanism mechanism = with(dumbbell(300, 5000));
  mechanism.bodies[0].velocity = {1, 2, 3};
  mechanism.bodies[0].angular_velocity = {3, 0, 8};
  const Body& body = mechanism.bodies[0];
  Motion motion(mechanism, {.step = 5e-3, .scheme = Scheme::conserving});
  const auto [linear, angular] = motion.model.momentum(motion.run_to(3).state);
  EXPECT_THAT(linear, near({mass, 2 * mass, 3 * mass}, 1e-10));
  EXPECT_THAT(angular, near({3 * body.inertia[0], 0, 8 * body.inertia[2]}, 1e-9));
  EXPECT_NEAR(motion.energy(), (14 * mass + 9 * body.inertia[0] + 64 * body.inertia[2]) / 2, 1e-9);
}

TEST(Links, RestAndModesFollowTheHardenedSpring) {
  constexpr double z = 0.05, stiffness = 100, hardening = (mass * g / z - stiffness) / (z * z);
  Motion motion(hanging(dumbbell(stiffness, hardening)));
  EXPECT_EQ(motion.model.mobility().freedoms, 1);
  ASSERT_TRUE(find_equilibrium(motion.model, motion.state));
  EXPECT_THAT(motion.position(0, {}), near({z, 0, 0}, 1e-9));
  const Linearisation linear = linearise(motion.model, motion.state);
  EXPECT_THAT(linear.coordinates, ElementsAre("link 0[0]"));
  const double hz = std::sqrt((stiffness + 3 * hardening * z * z) / (2 * mass)) / (2 * pi);
  EXPECT_THAT(linear.frequencies_hz, ElementsAre(DoubleNear(hz, 1e-6)));
}

TEST(Links, AJointBearsTheLinkThroughAMasslessHub) {
  FlexibleLink link = dumbbell(400);
  link.welds = {end_of(1, -1)};
  Mechanism mechanism = with(link, {g, 0, 0});
  mechanism.bodies.push_back({.position = {-arm, 0, 0}});
  mechanism.joints = {{.bodies = {ground, 1}, .point = {-arm, 0, 0}, .axis = z_axis}};
  Motion motion(mechanism, {.step = 2e-4});
  // The lower half falls freely at first, and half a period later it rises as fast.
  EXPECT_THAT(motion.reactions().joint(0).wrench.force, near({-mass * g / 2, 0, 0}, 1e-6));
  EXPECT_THAT(motion.run_to(pi / 10).reactions().joint(0).wrench.force,
              near({-1.5 * mass * g, 0, 0}, 1e-3));
}

TEST(Links, AssemblyMovesALinkWithoutStrainingIt) {
  FlexibleLink link = dumbbell(1e9);
  link.welds = {end_of(1, -1)};
  Mechanism mechanism = with(link);
  mechanism.bodies.push_back({.position = {-arm, 0, 0}});
  mechanism.joints = {{.bodies = {ground, 1}, .point = {-arm - 0.01, 0, 0}, .axis = z_axis}};
  mechanism.joints[0].second_point = {-arm, 0, 0};
  const Motion motion(mechanism);
  EXPECT_THAT(motion.position(0, {}), near({-0.01, 0, 0}, 1e-9));
  EXPECT_NEAR(motion.energy(), 0, 1e-9);
}

TEST(Links, AHubMayRestOnTheGround) {
  constexpr double stiffness = 2000;
  FlexibleLink link = dumbbell(stiffness);
  link.relaxation = 0.05;
  link.welds = {end_of(1, 1)};
  Mechanism mechanism = with(link, {g, 0, 0});
  mechanism.bodies.push_back({.mass = 1,
                              .position = {arm, 0, 0},
                              .inertia = {0.01, 0.01, 0.01},
                              .shapes = {{.geometry = shape::Box{{0.2, 0.4, 0.4}}}}});
  mechanism.ground_shapes = {{.geometry = shape::Box{{1, 4, 4}}, .position = {arm + 0.6, 0, 0}}};
  Motion motion(mechanism, {.step = 2e-3});
  motion.run_to(1.5);
  EXPECT_NEAR(motion.model.contact_wrench(motion.state, 1).force[0], -(mass + 1) * g, 1e-3);
  EXPECT_NEAR(motion.position(0, {})[0] - motion.position(1, {})[0], mass * g / stiffness, 1e-6);
}

TEST(Links, TheExplicitSchemeIsRefused) {
  const Model model(with(dumbbell(1)));
  EXPECT_THAT(error_of([&] { return Integrator(model, {.scheme = Scheme::runge_kutta}); }),
              HasSubstr("does not take flexible links"));
}

}  // namespace
}  // namespace turnbuckle::test
