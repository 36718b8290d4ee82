#include <utility>

#include "tests/c/solver_support.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/refusals.hpp"

namespace turnbuckle::test {
namespace {

using Memory = SmallSystem;

/// Lets the call allocate 0 times, then once, and so on until it succeeds. `before` sets each try
/// up, and `after` follows each failure. Returns the number of failures.
template <class Call, class Before = void (*)(), class After = void (*)()>
int starve(const Call& call, const Before& before = [] {}, const After& after = [] {}) {
  for (int room = 0;; ++room) {
    before();
    refuse_allocations(room, SIZE_MAX);
    const tb_status status = call();
    refuse_allocations(0, 0);
    if (status != TB_OUT_OF_MEMORY) {
      EXPECT_OK(status);
      return room;
    }
    EXPECT_THAT(tb_last_message(), HasSubstr(": out of memory"));
    after();
  }
}

TEST_F(Memory, ASolverSurvivesEveryFailedAllocation) {
  // These values make the sparse back end pivot afresh.
  const Doubles swapped{0, 1, 2, 0, 0, 0, 6};
  const Doubles swapped_load{2, 2, 18};
  for (int form = 0; form < 10; ++form) {
    SCOPED_TRACE(form);
    auto options = options_for(form / 2);
    options.precision = form % 2;
    const auto recovers = [&] { expect_answer(a, load); };
    EXPECT_GT(
        starve([&] { return tb_solver_factor(solver, &a); }, [&] { remake(options); }, recovers),
        5);
    tb_solver* copy = nullptr;
    EXPECT_GT(starve([&] { return tb_solver_clone(solver, &copy); }), 1);
    tb_solver_destroy(std::exchange(solver, copy));
    recovers();
    if (options.backend != TB_BACKEND_SPARSE) continue;

    const auto never_wrong = [&] {
      if (solve(swapped_load) == TB_OK) expect_near(x, answer);
      recovers();
    };
    EXPECT_GT(starve([&] { return tb_solver_refactor(solver, 7, swapped.data()); },
                     [&] { remake(options), recovers(); }, never_wrong),
              1);
  }
}

TEST_F(Memory, BatchesAndAssembliesSurviveEveryFailedAllocation) {
  tb_solver_destroy(solver);
  EXPECT_GT(starve([&] { return tb_solver_create(nullptr, &solver); }), 0);
  EXPECT_GT(starve([&] { return tb_batch_create(&a, nullptr, &batch); }), 5);
  const Doubles swapped{0, 1, 2, 0, 0, 0, 6};
  const Doubles swapped_load{2, 2, 18};
  const auto solve_batch = [&] {
    return tb_batch_solve(batch, 0, 1, 7, swapped.data(), 3, 1, swapped_load.data(), x.data(),
                          nullptr);
  };
  const auto renew = [&] {
    tb_batch_destroy(batch);
    EXPECT_OK(tb_batch_create(&a, nullptr, &batch));
  };
  const auto recovers = [&] {
    x = {0, 0, 0};
    EXPECT_OK(solve_batch());
    expect_near(x, answer);
  };
  EXPECT_GT(starve(solve_batch, renew, recovers), 1);

  const Folder folder;
  const auto path =
      folder.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 1\n1 1 4\n");
  EXPECT_GT(starve([&] { return tb_assembly_read(path.c_str(), 1, &assembly); }), 1);
  int32_t range = 0;
  EXPECT_GT(starve([&] { return tb_assembly_add_range(assembly, 0, &range); }), 0);
  for (int k = 1; k < 7; ++k) {
    starve([&] { return tb_assembly_add(assembly, range, rows[k], columns[k], values[k]); });
  }
  expect_answer(matrix_of(assembly), load);
}

TEST_F(Memory, WarmCallsAllocateNothing) {
  EXPECT_OK(tb_assembly_create(3, TB_WHOLE, 1, &assembly));
  EXPECT_OK(tb_batch_create(&a, nullptr, &batch));
  const tb_matrix assembled = matrix_of(assembly);
  auto last = sized<tb_solver_report>();
  double number = 0;
  const auto step = [&] {
    EXPECT_OK(tb_assembly_clear(assembly, 0));
    for (int k = 0; k < 7; ++k) EXPECT_OK(tb_assembly_add(assembly, 0, rows[k], columns[k], 0));
    EXPECT_OK(tb_assembly_set_values(assembly, 0, 7, values.data()));
    EXPECT_OK(tb_assembly_set_scale(assembly, 0, 1));
    EXPECT_OK(tb_solver_factor(solver, &assembled));
    EXPECT_OK(tb_solver_refactor(solver, 7, values.data()));
    EXPECT_OK(solve(load));
    EXPECT_OK(tb_solver_refine(solver, &assembled, 0, 3, 1, load.data(), x.data(), &number));
    EXPECT_OK(
        tb_solver_backward_error(solver, &assembled, 0, 3, 1, load.data(), x.data(), &number));
    EXPECT_OK(tb_solver_estimate_condition(solver, &assembled, &number, nullptr));
    EXPECT_OK(tb_solver_get_report(solver, &last));
    EXPECT_OK(tb_batch_solve(batch, 0, 1, 7, values.data(), 3, 1, load.data(), x.data(), nullptr));
  };
  for (tb_backend backend = 0; backend <= TB_BACKEND_ITERATIVE; ++backend) {
    remake(options_for(backend));
    EXPECT_GT(allocations_in(step), 0);
    EXPECT_EQ(allocations_in(step), 0) << backend;
  }
}

TEST_F(Memory, ANumericalFailureAllocatesNothing) {
  auto options = options_for(TB_BACKEND_SPARSE);
  options.fresh_pivoting = 0;
  remake(options);
  expect_answer(a, load);
  values = {0, 1, 2, 0, 0, 0, 6};
  EXPECT_EQ(allocations_in([&] { EXPECT_EQ(tb_solver_factor(solver, &a), TB_NEEDS_PIVOTING); }), 0);
}

}  // namespace
}  // namespace turnbuckle::test
