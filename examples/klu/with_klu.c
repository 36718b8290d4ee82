/* Convection and diffusion along a pipe, solved again for each speed of the flow. with_klu.c and
 * with_turnbuckle.c differ only in the solver: compare them with diff. */
#include <klu.h>
#include <stdio.h>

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

  klu_common common;
  klu_defaults(&common);
  klu_symbolic* symbolic = klu_analyze(n, starts, rows, &common);
  klu_numeric* numeric = klu_factor(starts, rows, values, symbolic, &common);
  int ok = numeric != NULL;

  for (int step = 1; ok && step <= steps; ++step) {
    const double r = 1 + 0.01 * step;
    assemble(r, starts, rows, values, u);
    ok = klu_refactor(starts, rows, values, symbolic, numeric, &common) &&
         klu_solve(symbolic, numeric, n, 1, u, &common);
    if (ok && !is_right(r, u)) return 2;
  }
  if (ok) printf("Beside the outlet, u is %.6f\n", u[n - 1]);
  if (!ok) fprintf(stderr, "KLU's status is %d\n", common.status);

  klu_free_numeric(&numeric, &common);
  klu_free_symbolic(&symbolic, &common);
  return !ok;
}
