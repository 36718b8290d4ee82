#include "tests/pbd/support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/gpu.hpp"

namespace turnbuckle::test {
namespace {

/// Every kind of body, constraint and contact, all at work from the first steps.
PbdSystem medley(PbdOptions options, Index fineness) {
  options.gravity = earth;
  options.step = 0.005;
  options.substeps = 4;
  options.iterations = 2;
  Mesh cloth =
      moved(made_of(make_cloth({fineness, fineness}, {1, 1}), 300, 1e5, 0.45), {0, 0, 0.22});
  const PbdConstraints classic{.distance = 0.5, .volume = 1, .classic = true};
  PbdSystem system({{.mesh = cloth, .fixed = {0}, .velocity = {0, 0, -1}, .tear_strain = 10},
                    {.mesh = moved(jelly(3), {0, 0, 0.1})},
                    {.mesh = moved(jelly(2), {0.3, 0.3, 0.1}), .constraints = classic},
                    {.mesh = moved(grains({3, 3, 2}, {0.05, 0.05, 0.025}), {0, 0, 0.26}),
                     .velocity = {0, 0, -2},
                     .radius = 0.012}},
                   options,
                   {{floor_plane, {shape::Box{{0.1, 0.1, 0.4}}, {-0.3, 0, 0}}},
                    {{{{shape::Sphere{0.05}}}, {{0.3, -0.3, 0.14}}}}});
  RigidMotion motion{{{0.3, -0.3, 0.14}}};
  for (std::size_t k = 0; k < 6; ++k) motion.mobility[7 * k] = k < 3 ? 1 : 1000;
  system.move(0, motion);
  system.attach(0, fineness - 1, 0);
  system.pin(0, 0, {-0.5, -0.5, 0.221});
  return system;
}

std::vector<double> outcome(const PbdOptions& options, Index fineness = 9, double end = 0.05) {
  PbdSystem system = medley(options, fineness);
  run_until(system, end / 2);
  system.cut({{{0.013, -1, 0.3}, {0.02, 1, 0.3}}}, {{{0.013, -1, 0.05}, {0.02, 1, 0.05}}});
  run_until(system, end);
  system.copy_back();
  std::vector<double> all{system.energy() / 100, system.load(0).force[2] / 1e4};
  for (Index body = 0; body < 4; ++body) {
    for (const Vector3& point : system.positions(body))
      all.insert(all.end(), point.begin(), point.end());
  }
  return all;
}

TEST(Pbd, HasTheSameBitsOnAnyNumberOfThreads) {
  for (const PbdSolver solver : {PbdSolver::gauss_seidel, PbdSolver::jacobi}) {
    for (const bool single : {false, true}) {
      const auto on = [&](int threads) {
        return outcome({.solver = solver, .single_precision = single, .threads = threads}, 48,
                       0.02);
      };
      const std::vector<double> alone = on(1);
      EXPECT_TRUE(alone == on(2));
      EXPECT_TRUE(alone == on(3));
    }
  }
}

TEST(Pbd, AgreesOnEveryInstructionSetAndInBothPrecisions) {
  for (const PbdSolver solver : {PbdSolver::gauss_seidel, PbdSolver::jacobi}) {
    const auto plain = outcome({.solver = solver, .instruction_set = InstructionSet::baseline});
    for (const auto set :
         {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
      if (!is_available(set)) continue;
      EXPECT_THAT(outcome({.solver = solver, .instruction_set = set}),
                  Pointwise(DoubleNear(1e-4), plain));
      EXPECT_THAT(outcome({.solver = solver, .single_precision = true, .instruction_set = set}),
                  Pointwise(DoubleNear(5e-3), plain));
    }
  }
}

TEST(Pbd, StepsWithoutAllocating) {
  PbdSystem system = medley({}, 12);
  ASSERT_EQ(system.step(), Status::ok);
  EXPECT_EQ(allocations_in([&] {
              for (int k = 0; k < 20; ++k) {
                system.pin(0, 0, {-0.5, -0.5, 0.22});
                if (system.step() != Status::ok || system.positions(0).empty()) ADD_FAILURE();
              }
            }),
            0);
}

class PbdOnGpu : public ::testing::Test {
  void SetUp() override { require_gpu(); }
};

TEST_F(PbdOnGpu, KernelsGiveTheCpusMotion_cuda) {
  for (const PbdSolver solver : {PbdSolver::gauss_seidel, PbdSolver::jacobi}) {
    const bool single = solver == PbdSolver::jacobi;
    EXPECT_THAT(outcome({.solver = solver,
                         .single_precision = single,
                         .device = Device::cuda,
                         .threads_per_block = single ? 8 : 256},
                        7, 0.03),
                Pointwise(DoubleNear(single ? 5e-3 : 1e-4), outcome({.solver = solver}, 7, 0.03)));
  }
}

TEST_F(PbdOnGpu, StepsQueueUpAndAFailureShowsLater_cuda) {
  PbdSystem system({{.mesh = sheet(6), .self_collision = false}},
                   {.gravity = earth, .substeps = 100, .device = Device::cuda});
  run_until(system, 0.1);
  system.copy_back();
  EXPECT_NEAR(centre_of(system).z, -9.81 / 200, 1e-4);
  system.set_forces(0, std::vector<Vector3>(36, {1e15, 0, 0}));
  for (int k = 0; k < 1000 && system.step() == Status::ok;) ++k;
  EXPECT_EQ(system.wait(), Status::not_finite);

  system.set_forces(0, std::vector<Vector3>(36));
  system.set_positions(0, sheet(6).vertices);
  system.set_velocities(0, std::vector<Vector3>(36));
  EXPECT_EQ(system.step(), Status::ok);
}

}  // namespace
}  // namespace turnbuckle::test
