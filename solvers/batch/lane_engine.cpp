#include "solvers/batch/engine.hpp"
#include "solvers/batch/lane_plan.hpp"
#include "solvers/sparse/pivoting.hpp"
#include "src/cpu_executor.hpp"

namespace turnbuckle::detail {
namespace {

template <class T>
class LaneEngine final : public BatchEngine<T> {
  static constexpr std::size_t lanes = group_lanes<T>;

 public:
  LaneEngine(const Problem& problem, SparseOrder order)
      : problem_(problem),
        kernels_(kernels_for<T>(problem.options.instruction_set)),
        tiling_(std::move(order.tiling)) {
    adopt(tiling_.usual_column, order.elimination);
  }

  static double values_needed(const Problem& problem, const Elimination& elimination) {
    return CroutPlan::values_needed(problem, elimination, lanes);
  }

  void run(const Batch<T>& batch) override {
    const std::size_t groups = (batch.systems() + lanes - 1) / lanes;
    const std::size_t work = lanes * plan_->work;
    executor_.for_each_team(groups, scratch_for(*plan_), [&](auto& team, std::size_t group) {
      const std::size_t first = group * lanes;
      const T* values = batch.values + first * batch.triplets;
      LaneJob<T> job{std::min(lanes, batch.systems() - first),
                     batch.unknowns / plan_->program.size,
                     values,
                     batch.b + first * batch.unknowns,
                     batch.x + first * batch.unknowns,
                     &batch.statuses[first],
                     team.template scratch<T>(work).data()};
      if (batch.lanes == 1) {
        T* const interleaved = team.template scratch<T>(lanes * batch.triplets).data();
        kernels_.interleave(values, batch.triplets, job.systems, ranks_.data(), interleaved);
        job.values = interleaved;
      }
      kernels_.solve_in_lanes(plan_->program, job);
    });
  }

  bool repivot(std::span<const T> values) override {
    return repivot_for(problem_, values, [&](std::span<const T> entries, const PivotRule& rule) {
      const PivotChoice choice =
          choose_pivots(problem_, tiling_, {entries.begin(), entries.end()}, rule);
      if (choice.was_found()) adopt(choice.column_of_row, choice.elimination);
      return Repivoting{choice.singular_column, choice.too_slow};
    });
  }

  std::vector<std::uint32_t> ranks(std::size_t /*triplets*/) const override { return ranks_; }

  void describe(Analysis& analysis) const override {
    analysis.backend = Backend::sparse;
    analysis.reason = "it solves one system in each SIMD lane";
    analysis.ordered_bandwidth = {};
    analysis.supernodes = 0;
    analysis.blocks = tiling_.blocks;
    analysis.factor_values = plan_->values;
    analysis.bytes += plan_->keep.bytes() + scratch_for(*plan_) * executor_.threads();
  }

 private:
  std::size_t scratch_for(const LanePlan& plan) const {
    return lanes * (plan.work + plan.program.triplets) * sizeof(T);
  }

  void adopt(std::span<const Index> column_of_row, const Elimination& elimination) {
    problem_.check_fits(Backend::sparse, values_needed(problem_, elimination));
    auto plan = std::make_unique<const LanePlan>(
        problem_,
        CroutPlan(problem_, tiling_, column_of_row, elimination, CroutPlan::Schedule::subtrees),
        ranks_);
    constexpr std::size_t values_for_a_thread = 10'000;
    CpuExecutor executor(problem_.options.threads, 1 + values_for_a_thread / (plan->values + 1));
    executor.reserve_scratch(scratch_for(*plan));
    executor_ = std::move(executor);
    plan_ = std::move(plan);
  }

  Problem problem_;
  const Kernels<T>& kernels_;
  Tiling tiling_;
  std::vector<std::uint32_t> ranks_;
  std::unique_ptr<const LanePlan> plan_;
  CpuExecutor executor_;
};

}  // namespace

template <class T>
std::unique_ptr<BatchEngine<T>> make_lane_engine(const Problem& problem) {
  SparseOrder order = order_sparse(problem);
  const double values = LaneEngine<T>::values_needed(problem, order.elimination);
  // Lanes pay while a group stays near the cache. Beyond that a loop over the systems is faster.
  constexpr double most_bytes = 64 << 20;
  const bool is_large = values > std::min(problem.value_limit(), most_bytes / sizeof(T));
  if (is_large || (problem.options.backend == Backend::automatic &&
                   3 * find_rival<T>(problem).nanoseconds < order.elimination.nanoseconds())) {
    return nullptr;
  }
  return std::make_unique<LaneEngine<T>>(problem, std::move(order));
}

template std::unique_ptr<BatchEngine<float>> make_lane_engine(const Problem&);
template std::unique_ptr<BatchEngine<double>> make_lane_engine(const Problem&);

}  // namespace turnbuckle::detail
