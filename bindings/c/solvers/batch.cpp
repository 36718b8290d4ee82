#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "bindings/c/solvers/convert.hpp"
#include "formats/checks.hpp"
#include "turnbuckle/solvers/batch_solver.hpp"

using namespace turnbuckle;
using namespace turnbuckle::c;

struct tb_batch : Handle<tb_batch> {
  static constexpr const char* kind = "tb_batch";
  BatchSolver<double> solver;
  Index rows;
  int base;
  std::vector<Status> statuses{};
  BatchResult last{};

  std::size_t triplets() const { return solver.value_count(1, BatchLayout::per_system); }
  /// Few enough that no count of their values overflows.
  std::int64_t most_systems() const {
    return max_count / std::max<std::int64_t>(static_cast<std::int64_t>(triplets()), 1);
  }
};

namespace {

static_assert(BatchLayout{TB_PER_SYSTEM} == BatchLayout::per_system &&
              BatchLayout{TB_INTERLEAVED} == BatchLayout::interleaved);

BatchLayout to_layout(tb_batch_layout layout) {
  return to_enum("layout", layout, BatchLayout::interleaved);
}

tb_status report_first_failure(const char* function, const tb_batch& batch) {
  if (batch.last) return TB_OK;
  const auto first = std::ranges::find_if(batch.statuses, [](Status s) { return s != Status::ok; });
  char lead[128];
  char* end = fmt::format_to_n(lead, sizeof lead, "{} of {} systems failed. In system {}, ",
                               batch.last.failed, batch.statuses.size(),
                               first - batch.statuses.begin() + batch.base)
                  .out;
  return report(function, {*first}, batch.base, {lead, end});
}

}  // namespace

tb_status tb_batch_create(const tb_matrix* pattern, const tb_solver_options* options,
                          tb_batch** batch) {
  return guard(__func__, [&] {
    tb_batch*& made = cleared("batch", batch);
    const auto [view, base] = to_matrix("pattern", pattern);
    made = new tb_batch{{}, BatchSolver<double>(view, to_options(options)), view.rows(), base};
  });
}

tb_status tb_batch_destroy(tb_batch* batch) { return destroy(__func__, batch); }

tb_status tb_batch_get_value_count(const tb_batch* batch, tb_batch_layout layout, int64_t systems,
                                   int64_t* value_count) {
  return guard(__func__, [&] {
    const tb_batch& self = checked(batch);
    *not_null("value_count", value_count) = static_cast<std::int64_t>(self.solver.value_count(
        in_range("systems", systems, 0, self.most_systems()), to_layout(layout)));
  });
}

tb_status tb_batch_get_positions(const tb_batch* batch, tb_batch_layout layout, int64_t system,
                                 int64_t count, int64_t* positions) {
  return guard(__func__, [&] {
    const tb_batch& self = checked(batch);
    const BatchLayout order = to_layout(layout);
    const std::size_t own = in_range("system", system, self.base, self.most_systems()) - self.base;
    const std::span out = to_span("positions", positions, count);
    detail::check_size("positions", out.size(), self.triplets());
    for (std::size_t triplet = 0; triplet < out.size(); ++triplet) {
      out[triplet] =
          static_cast<std::int64_t>(self.solver.position(own, triplet, order)) + self.base;
    }
  });
}

tb_status tb_batch_solve(tb_batch* batch, tb_batch_layout layout, int64_t systems,
                         int64_t value_count, const double* values, int64_t n, int64_t count,
                         const double* b, double* x, tb_status* statuses) {
  return guard(__func__, [&, function = __func__] {
    tb_batch& self = checked(batch);
    const BatchLayout order = to_layout(layout);
    in_range("systems", systems, 0, self.most_systems());
    const std::span given = to_span("values", values, value_count);
    // Before a wrong number of systems is given room.
    detail::check_size("values", given.size(), self.solver.value_count(systems, order));
    const std::int64_t length = length_of(self.rows, n, count, systems);
    self.statuses.resize(systems);
    self.last = self.solver.solve(given, to_span("b", b, length), to_span("x", x, length),
                                  self.statuses, order);
    if (statuses != nullptr) {
      std::ranges::transform(self.statuses, statuses, [](Status s) { return to_c(s); });
    }
    return report_first_failure(function, self);
  });
}

tb_status tb_batch_repivot(tb_batch* batch, int64_t count, const double* values) {
  return guard(__func__, [&, function = __func__] {
    tb_batch& self = checked(batch);
    return report(function, self.solver.repivot(to_span("values", values, count)), self.base);
  });
}

tb_status tb_batch_get_analysis(const tb_batch* batch, tb_analysis* analysis) {
  return guard(__func__,
               [&] { write_struct("analysis", analysis, to_c(checked(batch).solver.analysis())); });
}

tb_status tb_batch_get_report(const tb_batch* batch, tb_batch_report* report) {
  return guard(__func__, [&] {
    const BatchResult& last = checked(batch).last;
    write_struct("report", report,
                 {.size = sizeof *report,
                  .failed = static_cast<std::int64_t>(last.failed),
                  .repaired = static_cast<std::int64_t>(last.repaired),
                  .repivoted = last.repivoted});
  });
}
