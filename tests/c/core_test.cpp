#include <cstring>
#include <thread>

#include "bindings/c/guard.hpp"
#include "tests/c/solver_support.hpp"
#include "turnbuckle/core/version.hpp"

namespace turnbuckle::test {
namespace {

using Core = SmallSystem;

template <class Thrown>
tb_status throwing(const Thrown& thrown) {
  // NOLINTNEXTLINE(bugprone-exception-copy-constructor-throws): Error is what the library throws.
  return c::guard("tb_f", [&] { throw thrown; });
}

TEST_F(Core, StatusesKeepTheirNumbersAndNames) {
  std::vector<std::string> names;
  for (tb_status status = -9; status <= 9; ++status) names.emplace_back(tb_status_name(status));
  EXPECT_THAT(names, ElementsAre("unknown", "internal error", "out of memory", "device error",
                                 "unsupported", "limit exceeded", "file access", "invalid file",
                                 "invalid argument", "ok", "singular", "not positive definite",
                                 "not symmetric", "not finite", "needs pivoting", "unstable",
                                 "no convergence", "too many contacts", "unknown"));
  for (int number = 0; number <= 8; ++number) {
    EXPECT_EQ(c::guard("tb_f", [&] { return static_cast<Status>(number); }), number);
  }
  EXPECT_EQ(tb_version(), version());
}

TEST_F(Core, EveryExceptionBecomesAStatus) {
  for (int code = 0; code <= static_cast<int>(ErrorCode::device); ++code) {
    expect_failure(throwing(Error(static_cast<ErrorCode>(code), "here", "bad", "Mend it")),
                   -1 - code, "tb_f: here: bad. Mend it.");
  }
  expect_failure(throwing(std::bad_alloc()), TB_OUT_OF_MEMORY, "out of memory");
  expect_failure(throwing(std::length_error("")), TB_OUT_OF_MEMORY, "out of memory");
  expect_failure(throwing(std::logic_error("odd")), TB_INTERNAL_ERROR, "tb_f: odd");
  expect_failure(throwing(7), TB_INTERNAL_ERROR, "unknown exception");
}

TEST_F(Core, ALongMessageIsCutBetweenCharacters) {
  for (std::string text : {"", "x"}) {
    for (int k = 0; k < 3000; ++k) text += "é";
    c::fail(TB_INVALID_FILE, "tb_f", text);
    EXPECT_THAT(tb_last_message(), ::testing::EndsWith("éé..."));
  }
}

TEST_F(Core, EachThreadKeepsItsLastFailure) {
  expect_refusal(tb_solver_create(nullptr, nullptr), "tb_solver_create");
  std::thread([] {
    EXPECT_STREQ(tb_last_message(), "");
    expect_refusal(tb_assembly_clear(nullptr, 0), "tb_assembly_clear");
  }).join();
  expect_answer(a, load);
  EXPECT_THAT(tb_last_message(), HasSubstr("tb_solver_create"));
}

TEST_F(Core, AnOlderProgramIsNotOverrunAndGetsDefaults) {
  tb_solver_options options;
  std::memset(&options, 0xff, sizeof options);
  EXPECT_OK(tb_solver_options_init(&options, offsetof(tb_solver_options, precision)));
  EXPECT_EQ(options.kind, TB_GENERAL);
  EXPECT_EQ(options.precision, -1);
  options.backend = TB_BACKEND_BANDED;
  remake(options);
  expect_answer(a, load);

  tb_analysis analysis{};
  analysis.size = offsetof(tb_analysis, triplets);
  analysis.triplets = 99;
  EXPECT_OK(tb_solver_get_analysis(solver, &analysis));
  EXPECT_EQ(analysis.size, offsetof(tb_analysis, triplets));
  EXPECT_EQ(analysis.backend, TB_BACKEND_BANDED);
  EXPECT_EQ(analysis.n, 3);
  EXPECT_EQ(analysis.triplets, 99);
}

template <class Struct>
struct Newer {
  Struct known{};
  int64_t added = 5;
};

TEST_F(Core, ANewerProgramWorksUntilItUsesWhatIsNew) {
  Newer<tb_solver_options> options;
  EXPECT_OK(tb_solver_options_init(&options.known, sizeof options));
  EXPECT_EQ(options.added, 0);
  remake(options.known);
  Newer<tb_matrix> matrix{a, 0};
  matrix.known.size = sizeof matrix;
  expect_answer(matrix.known, load);
  Newer<tb_solver_report> result;
  result.known.size = sizeof result;
  EXPECT_OK(tb_solver_get_report(solver, &result.known));
  EXPECT_EQ(result.known.analysed, 1);
  EXPECT_EQ(result.added, 0);

  options.added = matrix.added = 1;
  expect_failure(tb_batch_create(&a, &options.known, &batch), TB_UNSUPPORTED, "newer library");
  expect_failure(tb_solver_factor(solver, &matrix.known), TB_UNSUPPORTED, "matrix: it sets");
}

TEST_F(Core, ASizeThatNoStructHasIsRefused) {
  expect_answer(a, load);
  for (const size_t size : {size_t{0}, sizeof(void*), size_t{21}, SIZE_MAX - 7}) {
    auto options = options_for();
    tb_analysis analysis{};
    a.size = analysis.size = size;
    expect_refusal(tb_solver_options_init(&options, size), "options: its size is");
    expect_refusal(tb_solver_factor(solver, &a), "matrix: its size is");
    expect_refusal(tb_solver_get_analysis(solver, &analysis), "analysis: its size is");
  }
}

}  // namespace
}  // namespace turnbuckle::test
