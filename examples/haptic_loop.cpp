// A device's thread feels an organ at 1 kHz, while another thread simulates it.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <thread>
#include <turnbuckle/collision/haptic_channel.hpp>
#include <turnbuckle/springs/system.hpp>

int main() {
  using namespace turnbuckle;
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds period(1);

  SpringBody organ{.mesh = make_pebble({15, 11, 8}, {0.2, 0.14, 0.1}), .damping = 20};
  organ.mesh.materials = {{.density = 1000, .young = 5e3, .poisson = 0.45}};
  for (Index k = 0; k < std::ssize(organ.mesh.vertices); ++k) {
    if (organ.mesh.vertices[k][2] < -0.04) organ.fixed.push_back(k);
  }
  const ToolState start{.position = {0, 0, 0.07}};
  SpringSystem system(organ, {.step = 1e-3}, {.tools = {{tool::Capsule{0.008, 0}, start}}});
  HapticChannel channel(start);

  std::atomic<bool> is_done = false;
  std::thread simulation([&] {
    for (auto due = Clock::now(); !is_done; std::this_thread::sleep_until(due += period)) {
      system.move_tool(0, channel.follow(system.tool_load(0), 1e-3));
      if (system.step() != Status::ok) break;
    }
  });

  // A real device would give the hand's position here, and be sent the force.
  auto due = Clock::now();
  double most = 0;
  for (int tick = 0; tick <= 1000; ++tick, std::this_thread::sleep_until(due += period)) {
    const double height = 0.07 - 0.03 * std::pow(std::sin(std::numbers::pi * tick / 1000), 2);
    const Wrench felt = channel.exchange({.position = {0, 0, height}}, 1e-3);
    most = std::max(most, felt.force[2]);
    if (tick % 100 == 0)
      std::printf("%4d ms  %5.1f mm  %6.3f N\n", tick, 1000 * height, felt.force[2]);
  }
  is_done = true;
  simulation.join();
  return most > 0.1 ? 0 : 1;
}
