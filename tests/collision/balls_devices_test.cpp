// Every search, thread count, instruction set and device gives the balls the same bits.
#include "src/cuda_loader.hpp"
#include "tests/collision/balls_support.hpp"
#include "tests/stand_in/counts.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/gpu.hpp"

namespace turnbuckle::test {
namespace {

constexpr BroadPhase searches[] = {BroadPhase::brute_force, BroadPhase::sweep_and_prune,
                                   BroadPhase::grid};

/// Odd counts leave each kernel some balls beyond its last whole register.
std::vector<BallSettings> scenes(Index count) {
  return {gas(2, count),  gas(3, count),   heap(2, count),
          heap(3, count), crush(2, count), crush(3, count)};
}

TEST(BallBits, AreTheSameForEverySearch) {
  for (BallSettings settings : scenes(501)) {
    const Balls expected = after(150, settings);
    EXPECT_GT(expected.collisions(), 500);
    for (const BroadPhase search : {BroadPhase::brute_force, BroadPhase::sweep_and_prune}) {
      settings.broad_phase = search;
      expect_same_bits(after(150, settings), expected);
    }
  }
}

TEST(BallBits, AreTheSameOnAnyNumberOfThreads) {
  for (BallSettings settings : scenes(5003)) {
    const Balls expected = after(20, settings);
    for (const int threads : {2, 3, 5, 0}) {
      settings.threads = threads;
      settings.broad_phase = threads == 3 ? BroadPhase::sweep_and_prune : BroadPhase::grid;
      expect_same_bits(after(20, settings), expected);
    }
  }
}

TEST(BallBits, AreTheSameOnEveryInstructionSet) {
  if (!is_available(InstructionSet::avx2)) GTEST_SKIP() << "This processor has only one";
  for (BallSettings settings : scenes(501)) {
    settings.instruction_set = InstructionSet::baseline;
    const Balls expected = after(150, settings);
    for (const InstructionSet set : {InstructionSet::avx2, InstructionSet::avx512}) {
      settings.instruction_set = set;
      if (is_available(set)) expect_same_bits(after(150, settings), expected);
    }
  }
}

TEST(BallBits, DoNotDependOnTheRoomForPairsOrOnReadingThem) {
  BallSettings settings = gas(2, 501);
  const Balls expected = after(200, settings);
  settings.max_pairs = 400;
  Balls balls(settings);
  for (int step = 0; step < 200; ++step) {
    ASSERT_EQ(balls.step(), Status::ok);
    ASSERT_EQ(balls.positions().size(), 501);
  }
  expect_same_bits(balls, expected);
}

TEST(BallSteps, AllocateNothing) {
  for (const BroadPhase search : searches) {
    for (const int threads : {1, 2}) {
      BallSettings settings = crush(2, 2500);
      settings.broad_phase = search;
      settings.threads = threads;
      Balls balls(settings);
      Status status = Status::ok;
      double energy = 0;
      EXPECT_EQ(allocations_in([&] {
                  status = balls.step(40);
                  energy = balls.energy();
                }),
                0);
      EXPECT_EQ(status, Status::ok);
      EXPECT_GT(energy, 0);
    }
  }
}

TEST(BallSteps, TimeEveryPhase) {
  const BallTimes times = after(20, gas(3, 500)).times();
  EXPECT_GT(std::min({times.broad_phase, times.narrow_phase, times.impulses, times.motion}), 0);
}

class BallsOnGpu : public ::testing::Test {
 protected:
  void SetUp() override { require_gpu(); }

  static void expect_the_cpus_bits(std::int64_t steps, BallSettings settings) {
    const Balls expected = after(steps, settings);
    settings.device = Device::cuda;
    expect_same_bits(after(steps, settings), expected);
  }
};

// Small enough for real threads under ThreadSanitizer, and yet it launches every kernel.
TEST_F(BallsOnGpu, KernelsGiveTheCpusBits_cuda) {
  expect_the_cpus_bits(15, crush(2, 901));
  expect_the_cpus_bits(15, heap(3, 301));
}

TEST_F(BallsOnGpu, LongRunsGiveTheCpusBits_cuda) {
  for (const BallSettings& settings : scenes(1001)) expect_the_cpus_bits(100, settings);
  // Enough cells for a prefix sum of three levels.
  expect_the_cpus_bits(10, gas(2, 20'001));
  for (const Index count : {0, 1, 2}) {
    BallSettings settings;
    fill_box(settings, {.count = count, .radius = 0.2, .speed = 10});
    expect_the_cpus_bits(300, settings);
  }
}

TEST_F(BallsOnGpu, StopWhenPairsDoNotFit_cuda) {
  BallSettings settings = crush(2, 100);
  settings.max_pairs = 5;
  settings.device = Device::cuda;
  Balls balls(settings);
  EXPECT_EQ(balls.step(), Status::too_many_contacts);
  EXPECT_TRUE(have_same_bits(balls.positions(), settings.positions));
}

TEST_F(BallsOnGpu, StepsSendOnlyCounts_cuda) {
  const Counts* counts = nullptr;
  try {
    counts = reinterpret_cast<Counts* (*)()>(detail::cuda_entry("turnbuckle_stand_in_counts"))();
  } catch (const Error&) {
    GTEST_SKIP() << "Only the stand-in counts its traffic";
  }
  BallSettings settings = gas(3, 2000);
  settings.device = Device::cuda;
  Balls balls(settings);
  const std::size_t bytes = counts->bytes_up + counts->bytes_down;
  const std::size_t allocations = counts->allocations;
  ASSERT_EQ(balls.step(50), Status::ok);
  EXPECT_LT(counts->bytes_up + counts->bytes_down - bytes, 50 * 64);
  EXPECT_EQ(counts->allocations, allocations);
}

}  // namespace
}  // namespace turnbuckle::test
