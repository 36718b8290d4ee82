// A host with a LAPACK and OpenMP of its own. It prints what is wrong, if anything is.
#include <omp.h>

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <turnbuckle/solvers/solver.hpp>
#include <vector>

namespace {

int own_calls = 0;

std::ptrdiff_t thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

/// Unit springs in a row, held at one end and pulled at the other, stretch by their number.
bool solves(turnbuckle::Backend backend, int threads) {
  constexpr int size = 400;
  constexpr int loads = 64;
  turnbuckle::CooMatrix<double> matrix(size, size);
  for (int k = 0; k < size; ++k) {
    matrix.add(k, k, k + 1 < size ? 2 : 1);
    if (k > 0) matrix.add(k, k - 1, -1);
    if (k > 0) matrix.add(k - 1, k, -1);
  }
  std::vector<double> x(size * loads);
  for (int load = 1; load <= loads; ++load) x[size * load - 1] = 1;
  turnbuckle::Solver<double> solver({.backend = backend, .threads = threads});
  return solver.factor_and_solve(matrix, x, x) && std::abs(x.back() - size) < 1e-7;
}

}  // namespace

// One routine that is the host's very own, and one from the OpenBLAS that it links.
extern "C" void dgetrf_() { ++own_calls; }
extern "C" void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*,
                       const double*, const int*, const double*, const int*, const double*, double*,
                       const int*);

int main() {
  using enum turnbuckle::Backend;
  omp_set_num_threads(3);
  const std::ptrdiff_t before = thread_count();
  for (const auto backend : {dense, banded, sparse, iterative}) {
    if (!solves(backend, 1)) std::puts("a wrong answer");
  }
  if (thread_count() != before) std::puts("a thread was started");
  if (own_calls != 0) std::puts("the host's LAPACK was called");

#pragma omp parallel
  if (!solves(dense, 1) || !solves(sparse, 2)) std::puts("a wrong answer in a parallel region");
  if (!solves(sparse, 2)) std::puts("a wrong answer on two threads");
  if (omp_get_max_threads() != 3) std::puts("the host's number of threads was changed");

  const int one = 1;
  const double three = 3;
  double sum = 1;
  dgemm_("N", "N", &one, &one, &one, &three, &three, &one, &three, &one, &three, &sum, &one);
  if (sum != 30) std::puts("the host's BLAS is broken");
}
