/* Convection and diffusion along a pipe, solved again for each speed of the flow. with_klu.c and
 * with_turnbuckle.c differ only in the solver: compare them with diff. */
#include <stdio.h>
#include <turnbuckle/c/solvers.h>

enum { n = 100, count = 3 * n - 2, steps = 50 };

/* Row i is -r u[i-1] + (1 + r) u[i] - u[i+1] = 0, with u = 0 at the inlet and 1 at the outlet. */
static void assemble(double r, int* starts, int* rows, double* values, double* b) {
  int k = 0;
  for (int column = 0; column < n; ++column) {
    starts[column] = k;
    for (int row = column - 1; row <= column + 1; ++row) {
      if (row < 0 || row == n) continue;
      rows[k] = row;
      values[k++] = row < column ? -1 : row == column ? 1 + r : -r;
    }
    b[column] = column == n - 1;
  }
  starts[n] = k;
}

/* The answer is u[i] = (r^(i+1) - 1) / (r^(n+1) - 1). */
static int is_right(double r, const double* u) {
  double powers[n + 1] = {r};
  for (int i = 1; i <= n; ++i) powers[i] = powers[i - 1] * r;
  for (int i = 0; i < n; ++i) {
    const double error = u[i] - (powers[i] - 1) / (powers[n] - 1);
    if (!(error > -1e-11 && error < 1e-11)) return 0;
  }
  return 1;
}

int main(void) {
  int starts[n + 1], rows[count];
  double values[count], u[n];
  assemble(1, starts, rows, values, u);

  tb_matrix a = {.size = sizeof a, .layout = TB_CSC, .n = n, .count = count};
  a.columns = starts;
  a.rows = rows;
  a.values = values;
  tb_solver* solver;
  int ok = tb_solver_create(NULL, &solver) == TB_OK && tb_solver_factor(solver, &a) == TB_OK;

  for (int step = 1; ok && step <= steps; ++step) {
    const double r = 1 + 0.01 * step;
    assemble(r, starts, rows, values, u);
    ok = tb_solver_refactor(solver, count, values) == TB_OK &&
         tb_solver_solve(solver, TB_NO_TRANSPOSE, n, 1, u, u) == TB_OK;
    if (ok && !is_right(r, u)) return 2;
  }
  if (ok) printf("Beside the outlet, u is %.6f\n", u[n - 1]);
  if (!ok) fprintf(stderr, "%s\n", tb_last_message());

  tb_solver_destroy(solver);
  return !ok;
}
