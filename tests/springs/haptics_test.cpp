#include <atomic>
#include <thread>

#include "tests/springs/support.hpp"
#include "tests/support/allocations.hpp"
#include "turnbuckle/collision/haptic_channel.hpp"

namespace turnbuckle::test {
namespace {

TEST(Haptics, TheHandFeelsTheCouplingAndASpringInSeries) {
  const SpringBody spring{.mesh = moved(make_rope(2, 1), {-0.5, 0, 0}),
                          .fixed = {0},
                          .damping = 50,
                          .thickness = 1e-9,
                          .masses = {0.002},
                          .stiffness = 100};
  const ToolState start{{0.01, 0, 0}};
  SpringSystem system(spring, {}, {.tools = {{tool::Capsule{0.01, 0}, start}}});
  HapticChannel channel(start, {.stiffness = 400});
  Wrench felt;
  EXPECT_EQ(allocations_in([&] {
              for (int k = 0; k < 2000; ++k) {
                felt = channel.exchange({{0.01 - 0.02 * std::min(k / 200.0, 1.0), 0, 0}}, 1e-3);
                system.move_tool(0, channel.follow(system.tool_load(0), 1e-3));
                if (system.step() != Status::ok) break;
              }
            }),
            0);
  EXPECT_NEAR(felt.force[0], 0.02 * 100 * 400 / 500, 1e-5);
}

TEST(Haptics, TheForceStaysBoundedAndContinuousThroughAStall) {
  const ToolState start{{0, 0, 0.01}};
  SpringSystem system(slab(), {}, {.tools = {{tool::Capsule{0.008, 0}, start}}});
  HapticChannel channel(start, {.max_force = 2, .rise_time = 0.02});
  Vec last{};
  double most = 0;
  for (int k = 0; k < 1500; ++k) {
    const double height = 0.01 - 1e-5 * std::min(k, 900) - 4e-4 * std::clamp(k - 900, 0, 15);
    const Vec force = to_vec(channel.exchange({{0, 0, k == 300 ? NAN : height}}, 1e-3).force);
    ASSERT_LE(length(force - std::exchange(last, force)), 0.1 + 1e-12);
    most = std::max(most, length(force));
    if (k >= 900 && k < 950) continue;
    system.move_tool(0, channel.follow(system.tool_load(0), 1e-3));
    ASSERT_EQ(system.step(), Status::ok);
  }
  EXPECT_NEAR(most, 2, 1e-9);
  EXPECT_GT(last.z, 0.3);
  EXPECT_NEAR(last.z, system.tool_load(0).force[2], 1e-3);
}

TEST(Haptics, TwoThreadsNeverSeeHalfAState) {
  HapticChannel channel({});
  std::atomic<bool> is_done = false;
  std::thread simulation([&] {
    for (int k = 0; !is_done; ++k) {
      const ToolState state = channel.follow({{0, 0, 0.1}, {0.01, 0.01, 0.01}}, 1e-3);
      EXPECT_EQ(state.orientation[1], state.orientation[3]);
      if (k == 100) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  });
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
  for (int k = 0; std::chrono::steady_clock::now() < end; ++k) {
    const double turn = std::sin(1e-3 * k);
    const Wrench felt = channel.exchange({{0.1 * turn, 0, 0}, {1, turn, 0, turn}}, 1e-3);
    EXPECT_TRUE(length(to_vec(felt.force)) <= 5 + 1e-9 && felt.torque[0] == felt.torque[2]);
  }
  is_done = true;
  simulation.join();
}

}  // namespace
}  // namespace turnbuckle::test
