#include "tests/c/solver_support.hpp"

namespace turnbuckle::test {
namespace {

using Assemblies = SmallSystem;

TEST_F(Assemblies, RangesChangeWithoutANewAnalysis) {
  EXPECT_OK(tb_assembly_create(3, TB_WHOLE, 1, &assembly));
  int32_t mass = 0;
  EXPECT_OK(tb_assembly_add_range(assembly, 1, &mass));
  EXPECT_EQ(mass, 1);
  const auto add_triplets = [&] {
    for (int k = 0; k < 7; ++k) {
      EXPECT_OK(tb_assembly_add(assembly, 0, rows[k], columns[k], values[k]));
    }
  };
  add_triplets();
  for (int i = 1; i <= 3; ++i) EXPECT_OK(tb_assembly_add(assembly, mass, i, i, 1));
  const tb_matrix sum = matrix_of(assembly);
  expect_answer(sum, {7, 17, 27});
  EXPECT_EQ(report().analysed, 1);
  expect_refusal(tb_solver_refactor(solver, 7, values.data()), "Call tb_solver_factor() with");

  const auto expect_step = [&](tb_status change, const Doubles& b) {
    EXPECT_OK(change);
    expect_answer(sum, b);
    EXPECT_EQ(report().analysed, 0);
  };
  expect_step(tb_assembly_set_scale(assembly, mass, 10), {16, 35, 54});
  expect_step(tb_assembly_set_enabled(assembly, mass, 0), load);
  expect_step(tb_assembly_set_enabled(assembly, mass, 1), {16, 35, 54});
  expect_step(tb_assembly_set_values(assembly, mass, 3, answer.data()), {16, 55, 114});
  const tb_status cleared = tb_assembly_clear(assembly, 0);
  values[0] = 5;
  add_triplets();
  expect_step(cleared, {17, 55, 114});
}

TEST_F(Assemblies, CountFromTheirBase) {
  EXPECT_OK(tb_assembly_create(2, TB_LOWER, 1, &assembly));
  expect_refusal(tb_assembly_add(assembly, 0, 0, 1, 1),
                 "tb_assembly_add: entry (0, 1) is outside the 2 x 2 matrix");
  expect_refusal(tb_assembly_add(assembly, 0, 1, 2, 1), "(1, 2) is not in the lower triangle");
  expect_refusal(tb_assembly_add(assembly, 0, (int64_t{1} << 32) + 1, 1, 1), "(4294967297, 1)");
  expect_refusal(tb_assembly_add(assembly, 0, INT64_MIN, 1, 1), "count from 1");
  EXPECT_OK(tb_assembly_add(assembly, 0, 1, 1, 1));
  const tb_matrix matrix = matrix_of(assembly);
  expect_failure(tb_solver_factor(solver, &matrix), TB_SINGULAR, "column 2");
}

TEST_F(Assemblies, AreReadFromMatrixMarket) {
  const Folder folder;
  const auto read = [&](const std::string& text) {
    const auto path = folder.write("a.mtx", "%%MatrixMarket matrix coordinate real " + text);
    return tb_assembly_read(path.c_str(), 0, &assembly);
  };
  expect_failure(read("general\n2 2 1\n1 x 1\n"), TB_INVALID_FILE, "a.mtx:3");
  expect_failure(read("general\n2 3 1\n1 1 1\n"), TB_UNSUPPORTED, "is 2 x 3");
  expect_failure(tb_assembly_read((folder.path() / "none").c_str(), 0, &assembly), TB_FILE_ACCESS,
                 "none");
  EXPECT_OK(read("symmetric\n3 3 5\n1 1 4\n2 1 2\n2 2 5\n3 2 3\n3 3 6\n"));
  expect_answer(matrix_of(assembly), {8, 21, 24});

  auto triplets = sized<tb_matrix>();
  EXPECT_OK(tb_assembly_get_range(assembly, 0, &triplets));
  ASSERT_EQ(triplets.count, 5);
  EXPECT_THAT(std::vector(triplets.rows, triplets.rows + 5), ElementsAre(0, 1, 1, 2, 2));
  EXPECT_OK(tb_solver_refactor(solver, triplets.count, triplets.values));
  expect_answer(triplets, {8, 21, 24});
}

}  // namespace
}  // namespace turnbuckle::test
