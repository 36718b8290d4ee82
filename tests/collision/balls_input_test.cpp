#include <limits>

#include "src/device_memory.hpp"
#include "tests/collision/balls_support.hpp"

namespace turnbuckle::test {
namespace {

using ::testing::StartsWith;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

BallSettings two_discs() {
  return {.dimensions = 2, .positions = {{0.2, 0.2, 0}, {0.7, 0.7, 0}}, .radii = {0.1}};
}

TEST(BallInput, ErrorsNameTheMember) {
  const std::pair<const char*, void (*)(BallSettings&)> faults[] = {
      {"dimensions: ", [](auto& s) { s.dimensions = 4; }},
      {"low: ", [](auto& s) { s.low[0] = -infinity; }},
      {"high: its y is not above", [](auto& s) { s.high[1] = 0; }},
      {"gravity: its z is", [](auto& s) { s.gravity[2] = -9.81; }},
      {"restitution: ", [](auto& s) { s.restitution = 1.1; }},
      {"restitution: ", [](auto& s) { s.restitution = nan; }},
      {"step: ", [](auto& s) { s.step = 0; }},
      {"threads: ", [](auto& s) { s.threads = -1; }},
      {"max_pairs: ", [](auto& s) { s.max_pairs = -1; }},
      {"positions[1]: ", [](auto& s) { s.positions[1][0] = nan; }},
      {"positions[1]: at y = 0.95", [](auto& s) { s.positions[1][1] = 0.95; }},
      {"positions[0]: its z is", [](auto& s) { s.positions[0][2] = 0.5; }},
      {"velocities: there are 1 for 2", [](auto& s) { s.velocities.resize(1); }},
      {"velocities[1]: ", [](auto& s) { s.velocities = {{}, {1e200, 0, 0}}; }},
      {"radii: there are 0 for 2", [](auto& s) { s.radii.clear(); }},
      {"radii[1]: ", [](auto& s) { s.radii = {0.1, -0.1}; }},
      {"radii[0]: a ball of radius 0.6 is wider", [](auto& s) { s.radii = {0.6}; }},
      {"radii[0]: 1e-12 would be lost", [](auto& s) { s.radii = {1e-12}; }},
      {"masses: there are 3 for 2", [](auto& s) { s.masses = {1, 1, 1}; }},
      {"masses[0]: ", [](auto& s) { s.masses = {0}; }},
      {"broad_phase: only the grid",
       [](auto& s) { s.device = Device::cuda, s.broad_phase = BroadPhase::sweep_and_prune; }},
  };
  for (const auto& [message, spoil] : faults) {
    BallSettings settings = two_discs();
    spoil(settings);
    EXPECT_THAT(error_of([&] { return Balls(settings); }), StartsWith(message));
  }
  EXPECT_THAT(error_of([] { return Balls(two_discs()).step(-1); }), StartsWith("count: "));
}

TEST(BallInput, AFailedFillLeavesTheBallsAlone) {
  const std::pair<const char*, BallFill> faults[] = {
      {"count: ", {.count = -1}},
      {"count: 26 balls do not fit in the box, which has room for 25",
       {.count = 26, .radius = 0.1}},
      {"radius: ", {.radius = 0}},
      {"largest_radius: ", {.radius = 0.1, .largest_radius = 0.05}},
      {"mass: ", {.mass = nan}},
      {"speed: ", {.speed = -1}},
  };
  for (const auto& fault : faults) {
    BallSettings settings = two_discs();
    EXPECT_THAT(error_of([&] { fill_box(settings, fault.second); }), StartsWith(fault.first));
    EXPECT_EQ(settings.positions, two_discs().positions);
  }
}

TEST(BallInput, AMissingGpuIsAnError) {
  if (error_of([] { return &detail::cuda_memory(); }) == "no error") GTEST_SKIP() << "There is one";
  BallSettings settings = two_discs();
  settings.device = Device::cuda;
  EXPECT_THAT(error_of([&] { return Balls(settings); }), HasSubstr("no GPU can be used"));
}

class BallSearches : public ::testing::TestWithParam<BroadPhase> {};
INSTANTIATE_TEST_SUITE_P(, BallSearches,
                         ::testing::Values(BroadPhase::brute_force, BroadPhase::sweep_and_prune,
                                           BroadPhase::grid));

TEST_P(BallSearches, TakeAnEmptyBox) {
  const Balls balls = after(3, {.broad_phase = GetParam()});
  EXPECT_EQ(balls.energy(), 0);
  EXPECT_THAT(balls.positions(), ::testing::IsEmpty());
}

TEST_P(BallSearches, TakeABoxThatIsPackedFull) {
  for (const int dimensions : {2, 3}) {
    BallSettings settings{.dimensions = dimensions, .broad_phase = GetParam()};
    fill_box(settings,
             {.count = dimensions == 2 ? 1600 : 1000, .radius = dimensions == 2 ? 0.0125 : 0.05});
    EXPECT_NEAR(after(100, settings).energy() / Balls(settings).energy(), 1, 1e-13);
  }
}

TEST_P(BallSearches, FindABoulderAmongSand) {
  BallSettings settings = gas(2, 400, 2);
  settings.high = {3, 1, 1};
  settings.positions.push_back({1.6, 0.5, 0});
  settings.velocities.push_back({-1, 0, 0});
  settings.radii.push_back(0.45);
  settings.masses.push_back(1000);
  settings.broad_phase = GetParam();
  const Balls balls = after(600, settings);
  const Vector3 boulder = balls.positions().back();
  EXPECT_LT(boulder[0], 1.3);
  for (const Vector3& grain : balls.positions().first(400)) {
    EXPECT_GT(std::hypot(grain[0] - boulder[0], grain[1] - boulder[1]), 0.44);
  }
}

TEST_P(BallSearches, StopBeforeAStepWhosePairsDoNotFit) {
  BallSettings settings = heap(2, 100);
  settings.max_pairs = 60;
  settings.broad_phase = GetParam();
  Balls balls(settings);
  EXPECT_EQ(balls.step(10'000), Status::too_many_contacts);
  const std::int64_t steps = std::lround(balls.time() / settings.step);
  EXPECT_GT(steps, 0);
  EXPECT_EQ(balls.step(), Status::too_many_contacts);
  settings.max_pairs = 0;
  expect_same_bits(balls, after(steps, settings));
}

}  // namespace
}  // namespace turnbuckle::test
