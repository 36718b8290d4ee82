#include <cmath>

#include "tests/c/solver_support.hpp"

namespace turnbuckle::test {
namespace {

/// System s has s added to its first entry. Its answers are `answer` and (1, 0, 0).
class Batches : public SmallSystem {
 protected:
  static constexpr int64_t systems = 19;

  void fill(tb_batch_layout layout) {
    int64_t count = 0;
    EXPECT_OK(tb_batch_get_value_count(batch, layout, systems, &count));
    EXPECT_EQ(count, (layout == TB_INTERLEAVED ? 24 : systems) * 7);
    all.assign(count, NAN);
    b.clear();
    expected.clear();
    for (int s = 0; s < systems; ++s) {
      std::array<int64_t, 7> positions{};
      EXPECT_OK(tb_batch_get_positions(batch, layout, s + 1, 7, positions.data()));
      for (int k = 0; k < 7; ++k) all.at(positions[k] - 1) = values[k] + (k == 0 ? s : 0);
      b.insert(b.end(), {6.0 + s, 15, 24, 4.0 + s, 2, 0});
      expected.insert(expected.end(), {1, 2, 3, 1, 0, 0});
    }
  }
  tb_status solve_all(tb_batch_layout layout) {
    return tb_batch_solve(batch, layout, systems, std::ssize(all), all.data(), 3, 2, b.data(),
                          b.data(), statuses.data());
  }
  tb_batch_report batch_report() const {
    auto made = sized<tb_batch_report>();
    EXPECT_OK(tb_batch_get_report(batch, &made));
    return made;
  }

  Doubles all, b, expected;
  std::vector<tb_status> statuses = std::vector<tb_status>(systems, 77);
};

TEST_F(Batches, SolveInEitherLayoutOnThreads) {
  auto options = options_for();
  options.threads = 2;
  EXPECT_OK(tb_batch_create(&a, &options, &batch));
  for (const tb_batch_layout layout : {TB_PER_SYSTEM, TB_INTERLEAVED}) {
    fill(layout);
    EXPECT_OK(solve_all(layout));
    expect_near(b, expected);
    EXPECT_THAT(statuses, ::testing::Each(TB_OK));
  }
  auto analysis = sized<tb_analysis>();
  EXPECT_OK(tb_batch_get_analysis(batch, &analysis));
  EXPECT_EQ(analysis.triplets, 7);
  EXPECT_OK(tb_batch_solve(batch, TB_PER_SYSTEM, 0, 0, nullptr, 3, 1, nullptr, nullptr, nullptr));
}

TEST_F(Batches, AFailedSystemDoesNotSpoilTheOthers) {
  EXPECT_OK(tb_batch_create(&a, nullptr, &batch));
  fill(TB_PER_SYSTEM);
  std::fill_n(&all[7 * 17], 7, 0);
  all[7 * 18] = NAN;
  expect_failure(solve_all(TB_PER_SYSTEM), TB_SINGULAR,
                 "2 of 19 systems failed. In system 18, the matrix is singular.");
  EXPECT_EQ(statuses[16], TB_OK);
  EXPECT_EQ(statuses[17], TB_SINGULAR);
  EXPECT_EQ(statuses[18], TB_NOT_FINITE);
  EXPECT_EQ(batch_report().failed, 2);
  EXPECT_TRUE(std::isnan(b[6 * 17]));
  b.resize(6 * 17);
  expected.resize(6 * 17);
  expect_near(b, expected);
}

TEST_F(Batches, RepairOrRepivot) {
  const Doubles swapped{0, 1, 2, 0, 0, 0, 6};
  const Doubles own_load{2, 2, 18};
  const auto solve_one = [&] {
    return tb_batch_solve(batch, 0, 1, 7, swapped.data(), 3, 1, own_load.data(), x.data(), nullptr);
  };
  auto options = options_for();
  EXPECT_OK(tb_batch_create(&a, &options, &batch));
  EXPECT_OK(solve_one());
  EXPECT_EQ(batch_report().repaired, 1);
  EXPECT_EQ(batch_report().repivoted, 1);
  tb_batch_destroy(batch);

  options.backend = TB_BACKEND_SPARSE;
  options.fresh_pivoting = 0;
  EXPECT_OK(tb_batch_create(&a, &options, &batch));
  EXPECT_EQ(solve_one(), TB_NEEDS_PIVOTING);
  EXPECT_OK(tb_batch_repivot(batch, 7, swapped.data()));
  EXPECT_OK(solve_one());
  expect_near(x, answer);
}

}  // namespace
}  // namespace turnbuckle::test
