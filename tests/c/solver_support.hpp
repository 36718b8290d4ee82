#pragma once

#include <array>
#include <vector>

#include "tests/support/helpers.hpp"
#include "turnbuckle/c/solvers.h"

#define EXPECT_OK(call) EXPECT_EQ(call, TB_OK) << tb_last_message()

namespace turnbuckle::test {

using Doubles = std::vector<double>;

inline void expect_failure(tb_status actual, tb_status expected, const char* text) {
  EXPECT_EQ(actual, expected) << text;
  EXPECT_THAT(tb_last_message(), HasSubstr(text));
}

inline void expect_refusal(tb_status actual, const char* text) {
  expect_failure(actual, TB_INVALID_ARGUMENT, text);
}

inline void expect_near(const Doubles& actual, const Doubles& expected) {
  EXPECT_THAT(actual, Pointwise(DoubleNear(1e-12), expected));
}

template <class Struct>
Struct sized() {
  Struct made{};
  made.size = sizeof made;
  return made;
}

inline tb_solver_options options_for(tb_backend backend = TB_BACKEND_AUTOMATIC) {
  tb_solver_options options;
  EXPECT_OK(tb_solver_options_init(&options, sizeof options));
  options.backend = backend;
  return options;
}

inline tb_matrix matrix_of(const tb_assembly* assembly) {
  auto matrix = sized<tb_matrix>();
  matrix.assembly = assembly;
  return matrix;
}

/// | 4 1 0 |
/// | 2 5 1 |  as 1-based triplets, with a solver. It sends `answer` to `load`.
/// | 0 3 6 |
class SmallSystem : public ::testing::Test {
 protected:
  SmallSystem() {
    a.n = 3;
    a.count = 7;
    a.base = 1;
    a.rows = rows.data();
    a.columns = columns.data();
    a.values = values.data();
    remake(options_for());
  }
  ~SmallSystem() override {
    EXPECT_OK(tb_solver_destroy(solver));
    EXPECT_OK(tb_batch_destroy(batch));
    EXPECT_OK(tb_assembly_destroy(assembly));
  }

  void remake(const tb_solver_options& options) {
    tb_solver_destroy(solver);
    EXPECT_OK(tb_solver_create(&options, &solver));
  }
  tb_status solve(const Doubles& b, tb_transpose transpose = TB_NO_TRANSPOSE) {
    return tb_solver_solve(solver, transpose, 3, 1, b.data(), x.data());
  }
  void expect_answer(const tb_matrix& matrix, const Doubles& b) {
    x = {0, 0, 0};
    EXPECT_OK(tb_solver_factor(solver, &matrix));
    EXPECT_OK(solve(b));
    expect_near(x, answer);
  }
  tb_solver_report report() const {
    auto made = sized<tb_solver_report>();
    EXPECT_OK(tb_solver_get_report(solver, &made));
    return made;
  }

  std::array<int32_t, 7> rows{1, 1, 2, 2, 2, 3, 3};
  std::array<int32_t, 7> columns{1, 2, 1, 2, 3, 2, 3};
  std::array<double, 7> values{4, 1, 2, 5, 1, 3, 6};
  const Doubles answer{1, 2, 3};
  const Doubles load{6, 15, 24};
  const Doubles transposed_load{8, 20, 20};
  Doubles x{0, 0, 0};
  tb_matrix a = sized<tb_matrix>();
  tb_solver* solver = nullptr;
  tb_batch* batch = nullptr;
  tb_assembly* assembly = nullptr;
};

}  // namespace turnbuckle::test
