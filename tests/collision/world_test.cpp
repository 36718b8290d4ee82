#include <set>

#include "tests/collision/oracle.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/helpers.hpp"

namespace turnbuckle::test {
namespace {

using Pairs = std::set<std::array<Index, 2>>;

const Shape ball{shape::Sphere{1}};
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

Pairs touching(CollisionWorld& world) {
  EXPECT_TRUE(world.detect());
  Pairs pairs;
  for (const ContactPoint& contact : world.contacts()) pairs.insert(contact.colliders);
  return pairs;
}

Pairs touching(const std::vector<Collider>& colliders,
               const std::vector<std::array<Index, 2>>& excluded = {}) {
  CollisionWorld world(colliders, excluded);
  return touching(world);
}

/// Forty solids, and then every kind of ground.
std::vector<Collider> crowd(Dice& dice) {
  std::vector<Collider> colliders(40);
  for (Index k = 0; k < 40; ++k) colliders[k] = {dice.convex(k % convex_kinds), k};
  shape::HeightField field{9, {1, 1}, std::vector<double>(81)};
  for (double& height : field.heights) height = dice.between(0, 0.3);
  colliders.push_back({{field, {-4, -4, -2}}, -1});
  colliders.push_back({{mesh_of(field), {-4, -4, 2}}, -1});
  colliders.push_back({{shape::Plane{{-2, 0, 0}, {2, 0.1, 0}}}, -1});
  return colliders;
}

TEST(CollisionWorld, NothingCollidesWithinABodyOrAmongFixedOnes) {
  EXPECT_EQ(touching({{ball, 3}, {ball, 3}, {ball, -1}, {ball, -2}}),
            (Pairs{{0, 2}, {0, 3}, {1, 2}, {1, 3}}));
  EXPECT_EQ(touching({}), Pairs{});
}

TEST(CollisionWorld, EachFixedBodyIsExcludedOnItsOwn) {
  EXPECT_EQ(touching({{ball, -1}, {ball, -2}, {ball, -7}, {ball, 0}, {ball, 1}},
                     {{0, -2}, {-7, 1}, {1, 0}, {-1, 1}}),
            (Pairs{{0, 3}, {2, 3}, {1, 4}}));
}

TEST(CollisionWorld, BothShapesMustAcceptTheOthersGroup) {
  const auto in = [](std::uint32_t groups, std::uint32_t collides_with) {
    return Shape{.geometry = ball.geometry, .groups = groups, .collides_with = collides_with};
  };
  EXPECT_EQ(touching({{in(1, 6), 0}, {in(2, 1), 1}, {in(4, 2), 2}, {in(6, 7), 3}}),
            (Pairs{{0, 1}, {0, 3}, {2, 3}}));
}

TEST(CollisionWorld, GapsAreReportedUpToTheSumOfTheMargins) {
  CollisionWorld world(std::vector<Collider>{{ball, 0}, {ball, 1}});
  world.place(0, {}, 0.25);
  world.place(1, pose_of({0, 2.5, 0}), 0.24);
  EXPECT_EQ(touching(world), Pairs{});
  world.place(1, pose_of({0, 2.5, 0}), 0.26);
  ASSERT_EQ(touching(world), (Pairs{{0, 1}}));
  EXPECT_DOUBLE_EQ(world.contacts()[0].depth, -0.5);
  EXPECT_THAT(world.contacts()[0].point, ElementsAre(0, 1.25, 0));
  EXPECT_THAT(world.contacts()[0].normal, ElementsAre(0, 1, 0));
}

TEST(CollisionWorld, AShapeIsPlacedInItsBodysFrame) {
  CollisionWorld world(std::vector<Collider>{{{shape::Box{{2, 4, 4}}, {3, 0, 0}}, 0},
                                             {{shape::Plane{}, {0, 0, 1}}, -1}});
  EXPECT_DOUBLE_EQ(world.reach(0), std::sqrt(24));
  world.place(0, {{0, 0, 4.5}, {{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}}});
  ASSERT_EQ(touching(world), (Pairs{{0, 1}}));
  EXPECT_DOUBLE_EQ(greatest_depth(world.contacts()), 0.5);
  EXPECT_THAT(world.contacts()[0].normal, ElementsAre(0, 0, -1));
}

TEST(CollisionWorld, ALostBodyTouchesNothingUntilItIsBack) {
  CollisionWorld world = world_of(ball, ball);
  world.place(1, pose_of({not_a_number, 0, 0}));
  EXPECT_EQ(touching(world), Pairs{});
  world.place(1, {});
  EXPECT_EQ(touching(world), (Pairs{{0, 1}}));
}

TEST(CollisionWorld, TooManyPointsAreReportedAndLeaveItUsable) {
  const Shape box{shape::Box{{1, 1, 1}}};
  CollisionWorld world(std::vector<Collider>{{{shape::Plane{}}, -1}, {box, 0}, {box, 1}}, {},
                       {.max_contacts = 4});
  world.place(2, pose_of({5, 0, 0}));
  EXPECT_FALSE(world.detect());
  world.place(2, pose_of({5, 0, 5}));
  EXPECT_TRUE(world.detect());
  EXPECT_EQ(world.contacts().size(), 4U);
  EXPECT_EQ(world_of(box, box).max_contacts(), 32 + 256);
}

TEST(CollisionWorld, EveryBroadPhaseFindsThePairsThatAreNear) {
  Dice dice(702);
  const std::vector<Collider> colliders = crowd(dice);
  for (const BroadPhase kind :
       {BroadPhase::sweep_and_prune, BroadPhase::grid, BroadPhase::brute_force}) {
    CollisionWorld world(colliders, {}, {.broad_phase = kind});
    for (int round = 0; round < 5; ++round) {
      for (Index k = 0; k < 40; ++k) {
        world.place(k, pose_of(to_array(dice.within(2.5)), dice.orientation()));
      }
      Pairs expected;
      for (Index first = 0; first < 40; ++first) {
        for (Index second = first + 1; second < std::ssize(colliders); ++second) {
          if (world.distance(first, second).depth >= 0) expected.insert({first, second});
        }
      }
      EXPECT_GT(expected.size(), 20U);
      EXPECT_EQ(touching(world), expected);
      EXPECT_TRUE(std::ranges::is_sorted(world.contacts(), {}, &ContactPoint::colliders));
    }
  }
}

TEST(CollisionWorld, NothingAllocatesOnceItIsMade) {
  Dice dice(702);
  for (const BroadPhase kind : {BroadPhase::sweep_and_prune, BroadPhase::grid}) {
    CollisionWorld world(crowd(dice), {}, {.broad_phase = kind});
    std::size_t found = 0;
    const auto work = [&] {
      for (Index k = 0; k < 200; ++k) {
        world.place(k % 40, pose_of(to_array(dice.within(2.5)), dice.orientation()), 0.01);
        if (k % 20 == 0 && world.detect()) found += world.contacts().size();
        found += world.cast_ray({0, 0, 0}, to_array(dice.direction())).has_value();
        found += world.distance(k % 40, 40 + k % 3).depth > 0;
      }
    };
    EXPECT_EQ(allocations_in(work), 0U);
    EXPECT_GT(found, 500U);
  }
}

TEST(CollisionWorld, BadShapesNameTheirMember) {
  const auto error = [](const Shape& shape, Index body = -1) {
    return error_of(
        [&] { return CollisionWorld(std::vector<Collider>{{ball, 0}, {shape, body}}); });
  };
  const std::vector<Vector3> square{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  EXPECT_THAT(error({shape::Sphere{-1}}),
              HasSubstr("colliders[1].radius: -1 is not a usable size"));
  EXPECT_THAT(error({shape::Capsule{1, 0}}), HasSubstr("length: 0 is not"));
  EXPECT_THAT(error({shape::Cylinder{not_a_number, 1}}), HasSubstr("radius: nan is not"));
  EXPECT_THAT(error({shape::Box{{1, 0, 1}}}), HasSubstr("size: 0 is not"));
  EXPECT_THAT(error({shape::Plane{{}, {0, 0, 0}}}), HasSubstr("normal: it is zero"));
  EXPECT_THAT(error({shape::Plane{}}, 1), HasSubstr("a plane cannot move"));
  EXPECT_THAT(error({shape::Hull{{{0, 0, 0}}}}), HasSubstr("points: there are only 1"));
  EXPECT_THAT(error({shape::Hull{square}}), HasSubstr("points: they lie in one plane"));
  EXPECT_THAT(error({shape::Mesh{square, {{0, 1, 4}}}}), HasSubstr("no vertex 4 among 4"));
  EXPECT_THAT(error({shape::Mesh{square, {{0, 1, 1}}}}), HasSubstr("none with an area"));
  EXPECT_THAT(error({shape::HeightField{1, {1, 1}, {0, 0}}}), HasSubstr("columns: 1 is too few"));
  EXPECT_THAT(error({shape::HeightField{2, {1, 1}, {0, 0, 0}}}), HasSubstr("3 for 2 columns"));
  EXPECT_THAT(error({shape::HeightField{2, {1, 1}, {0, 0, not_a_number, 0}}}),
              HasSubstr("heights[2]"));
  EXPECT_THAT(error({ball.geometry, {0, not_a_number, 0}}), HasSubstr("position"));
  EXPECT_THAT(error({ball.geometry, {}, {0, 0, 0, 0}}), HasSubstr("orientation"));

  Dice dice(702);
  shape::Hull globe{std::vector<Vector3>(1500)};
  for (Vector3& point : globe.points) point = to_array(dice.direction());
  EXPECT_THAT(error({globe}), HasSubstr("more than 1024 corners"));
}

TEST(CollisionWorld, BadCallsThrow) {
  const std::vector<Collider> planes(2, {{shape::Plane{}}, -1});
  const CollisionWorld world(planes);
  EXPECT_THAT(error_of([&] { return world.reach(2); }), HasSubstr("no collider 2 among 2"));
  EXPECT_THAT(error_of([&] { return world.distance(0, 1); }), HasSubstr("both colliders are"));
  EXPECT_THAT(error_of([&] { return world.cast_ray({}, {}); }), HasSubstr("ray is not usable"));
  EXPECT_THAT(error_of([&] { return CollisionWorld(planes, {}, {.threads = -1}); }),
              HasSubstr("CollisionOptions::threads"));
}

}  // namespace
}  // namespace turnbuckle::test
