#include <limits>
#include <random>

#include "collision/broad/finders.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/gpu.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/property.hpp"

namespace turnbuckle::test {
namespace {

using detail::Bounds;
using detail::BoxPair;
using Pairs = std::vector<BoxPair>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t ample = 1'000'000;

/// Boxes whose spread, sizes and oddities all follow from a seed.
class Scatter {
 public:
  Scatter(std::uint64_t seed, std::size_t count) : random_(seed), boxes_(count) {
    const double unit = std::pow(2.0, pick({-30, 0, 0, 20}));
    const double origin = unit * pick({0, 0, -40, 1e9});
    const double variety = pick({0, 0, 1, 6});
    const double fixed_share = pick({0, 0, 0.3, 1});
    // On a lattice, many boxes only touch, and many start at the same place.
    lattice_ = chance(0.3) ? unit : 0;
    for (double& extent : extents_) extent = unit * pick({0, 3, 10, 10, 30, 1000});
    for (Bounds& box : boxes_) {
      for (int k = 0; k < 3; ++k) {
        box.low[k] = origin + snapped(extents_[k] * fraction());
        box.high[k] = box.low[k] + snapped(unit * std::pow(2.0, variety * (fraction() - 0.5)));
      }
      is_fixed_.push_back(chance(fixed_share));
    }
    for (int odd = 0; odd < 6 && count > 0 && chance(0.7); ++odd) spoil(boxes_[random_() % count]);
  }

  /// Mostly a little, so that the last order can be mended, and sometimes right across.
  void move() {
    const double reach = pick({0, 0.01, 0.01, 0.1, 2});
    for (Bounds& box : boxes_) {
      for (int k = 0; k < 3; ++k) {
        const double shift = snapped(reach * extents_[k] * (fraction() - 0.5));
        box.low[k] += shift;
        box.high[k] += shift;
      }
    }
    // The best axis to sweep along changes too.
    if (!chance(0.1)) return;
    for (Bounds& box : boxes_) {
      for (Vector3* corner : {&box.low, &box.high})
        std::ranges::rotate(*corner, corner->begin() + 1);
    }
  }

  const std::vector<Bounds>& boxes() const { return boxes_; }
  const std::vector<bool>& is_fixed() const { return is_fixed_; }

  Pairs overlaps() const {
    Pairs pairs;
    for (Index a = 0; a < std::ssize(boxes_); ++a) {
      for (Index b = a + 1; b < std::ssize(boxes_); ++b) {
        bool meet = true;
        for (int k = 0; k < 3 && meet; ++k) {
          meet = boxes_[a].low[k] <= boxes_[b].high[k] && boxes_[b].low[k] <= boxes_[a].high[k];
        }
        if (meet && !(is_fixed_[a] && is_fixed_[b])) pairs.push_back({a, b});
      }
    }
    return pairs;
  }

 private:
  double fraction() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  bool chance(double share) { return fraction() < share; }
  double pick(std::initializer_list<double> values) {
    return values.begin()[random_() % values.size()];
  }
  double snapped(double value) const {
    return lattice_ > 0 ? lattice_ * std::round(value / lattice_) : value;
  }

  void spoil(Bounds& box) {
    const auto k = random_() % 3;
    switch (random_() % 6) {
      case 0:
        box = {{-infinity, -infinity, -infinity}, {infinity, infinity, box.high[2]}};
        break;
      case 1:
        (chance(0.5) ? box.low : box.high)[k] = std::nan("");
        break;
      case 2:
        box.low[k] = box.high[k] = pick({1e15, -1e300, 1.7e308});
        break;
      case 3:
        box.high = box.low;
        break;
      default:
        box.high[k] += extents_[k];
    }
  }

  std::mt19937_64 random_;
  std::vector<Bounds> boxes_;
  std::vector<bool> is_fixed_;
  Vector3 extents_{};
  double lattice_ = 0;
};

struct Search {
  const char* name;
  decltype(&detail::make_grid_finder) make;
  detail::DeviceChoice choice{};
};

class Finder : public ::testing::TestWithParam<Search> {
 protected:
  void SetUp() override {
    if (GetParam().choice.device == Device::cuda) require_gpu();
    if (!is_available(GetParam().choice.instruction_set)) GTEST_SKIP() << "Not on this processor";
  }

  static auto make(const std::vector<bool>& is_fixed, std::size_t most_pairs = ample) {
    return GetParam().make(is_fixed, most_pairs, GetParam().choice);
  }
  static Pairs pairs_of(const detail::PairFinder& finder) {
    return {finder.pairs().begin(), finder.pairs().end()};
  }

  static void check_scatters(int cases, std::size_t fewest, std::size_t most, int frames) {
    check_property(cases, [=] {
      const auto seed = *rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>());
      Scatter scatter(seed, *rc::gen::inRange(fewest, most + 1));
      const auto finder = make(scatter.is_fixed());
      for (int frame = 0; frame < frames; ++frame, scatter.move()) {
        const Pairs expected = scatter.overlaps();
        RC_ASSERT(finder->find(scatter.boxes()) == (expected.size() <= ample));
        if (expected.size() <= ample) RC_ASSERT(std::ranges::equal(finder->pairs(), expected));
      }
    });
  }
};

constexpr auto sweep = detail::make_sweep_and_prune;
constexpr auto grid = detail::make_grid_finder;
const Search searches[] = {
    {"brute_force", detail::make_brute_force, {.threads = 2}},
    {"sweep", sweep},
    {"sweep_baseline", sweep, {.instruction_set = InstructionSet::baseline}},
    {"sweep_avx2", sweep, {.instruction_set = InstructionSet::avx2}},
    {"sweep_threads", sweep, {.threads = 3}},
    {"grid", grid},
    {"grid_baseline", grid, {.instruction_set = InstructionSet::baseline}},
    {"grid_avx2", grid, {.instruction_set = InstructionSet::avx2}},
    {"grid_threads", grid, {.threads = 3}},
    {"grid_cuda", grid, {.device = Device::cuda}},
};
INSTANTIATE_TEST_SUITE_P(, Finder, ::testing::ValuesIn(searches),
                         [](const auto& test) { return test.param.name; });

TEST_P(Finder, FindsExactlyTheOverlapsOfMovingBoxes) { check_scatters(120, 0, 150, 18); }

TEST_P(Finder, FindsExactlyTheOverlapsOfEnoughBoxesToShare) { check_scatters(4, 3000, 3100, 2); }

TEST_P(Finder, CountsTouchingButNotTwoFixedBoxes) {
  const std::vector<Bounds> boxes = {{{2, 0, 0}, {3, 1, 1}},
                                     {{-infinity, -infinity, -infinity}, {infinity, infinity, 0}},
                                     {{1, 1, 1}, {2, 2, 2}},
                                     {{7, 0, -1}, {8, 1, 1}}};
  const auto finder = make({false, true, false, true});
  ASSERT_TRUE(finder->find(boxes));
  EXPECT_EQ(pairs_of(*finder), (Pairs{{0, 1}, {0, 2}}));
}

TEST_P(Finder, SaysWhenPairsDoNotFitAndThenRecovers) {
  std::vector<Bounds> boxes(100, {{0, 0, 0}, {1, 1, 1}});
  const std::vector<bool> is_fixed(100);
  EXPECT_TRUE(make(is_fixed, 4950)->find(boxes));
  const auto finder = make(is_fixed, 4949);
  EXPECT_FALSE(finder->find(boxes));
  EXPECT_THAT(pairs_of(*finder), ::testing::IsEmpty());
  boxes[7] = {{5, 5, 5}, {6, 6, 6}};
  ASSERT_TRUE(finder->find(boxes));
  EXPECT_EQ(finder->pairs().size(), 4851);
}

TEST(Finders, AllocateNothing) {
  const Scatter scatter(4, 2500);
  for (const BroadPhase kind : {BroadPhase::sweep_and_prune, BroadPhase::grid}) {
    for (const int threads : {1, 2}) {
      const auto finder = detail::make_pair_finder(kind, scatter.is_fixed(), 4 * ample, {threads});
      EXPECT_EQ(allocations_in([&] { finder->find(scatter.boxes()); }), 0);
      EXPECT_TRUE(std::ranges::equal(finder->pairs(), scatter.overlaps()));
    }
  }
}

}  // namespace
}  // namespace turnbuckle::test
