// Hard random systems beside LAPACK. TURNBUCKLE_PATTERNS says how many there are in all.
#include <fmt/core.h>

#include "tests/solvers/random_systems.hpp"
#include "turnbuckle/solvers/batch_solver.hpp"

extern "C" {
void sgesv_(const int*, const int*, float*, const int*, int*, float*, const int*, int*);
void dpotrf_(const char*, const int*, double*, const int*, int*, std::size_t);
void dgesvx_(const char*, const char*, const int*, const int*, double*, const int*, double*,
             const int*, int*, char*, double*, double*, double*, const int*, double*, const int*,
             double*, double*, double*, double*, int*, int*, std::size_t, std::size_t, std::size_t);
}

namespace turnbuckle::test {
namespace {

constexpr int values_for_a_pattern = 4;
template <class T>
constexpr double epsilon = std::numeric_limits<T>::epsilon();

/// That of docs/solvers.md, in epsilons.
double promised_error(const SolverOptions& options) {
  const bool is_checked =
      options.precision == Precision::mixed || options.backend == Backend::iterative;
  return is_checked ? 300 : 1e4;
}

/// The backward error of partial pivoting in the same precision, in epsilons.
template <class T>
double lapack_error(const CooMatrix<T>& matrix, const std::vector<T>& b, Transpose transpose) {
  DenseMatrix<T> dense(matrix);
  const int size = matrix.rows(), one = 1;
  for (Index i = 0; i < size && transpose == Transpose::yes; ++i) {
    for (Index j = 0; j < i; ++j) std::swap(dense(i, j), dense(j, i));
  }
  std::vector<T> x = b;
  std::vector<int> pivots(size);
  int info = 0;
  if constexpr (std::is_same_v<T, float>) {
    sgesv_(&size, &one, dense.values().data(), &size, pivots.data(), x.data(), &size, &info);
  } else {
    dgesv_(&size, &one, dense.values().data(), &size, pivots.data(), x.data(), &size, &info);
  }
  return info == 0 ? true_backward_error(matrix, b, x, transpose) / epsilon<T> : HUGE_VAL;
}

/// The reciprocal condition, after LAPACK's scaling of rows and columns.
double lapack_condition(const CooMatrix<double>& matrix) {
  DenseMatrix<double> dense(matrix), factor(matrix);
  const int size = matrix.rows(), none = 0;
  Reals rows(size), columns(size), work(4 * rows.size());
  std::vector<int> pivots(size), counts(size);
  char scaled = 'N';
  double reciprocal = 0, unused = 0;
  int info = 0;
  dgesvx_("E", "N", &size, &none, dense.values().data(), &size, factor.values().data(), &size,
          pivots.data(), &scaled, rows.data(), columns.data(), &unused, &size, &unused, &size,
          &reciprocal, &unused, &unused, work.data(), counts.data(), &info, 1, 1, 1);
  return reciprocal;
}

template <class T>
struct System {
  CooMatrix<T> matrix;
  std::vector<T> b;
  Transpose transpose;
  std::string description;
  bool may_grow;
};

class RandomSystems : public OnTarget {
 protected:
  template <class T>
  void judge(const System<T>& system, const SolverOptions& options, Status status,
             const std::vector<T>& x) {
    const auto& [matrix, b, transpose, description, may_grow] = system;
    const double lapack = lapack_error(matrix, b, transpose);
    ++systems_;
    if (status == Status::ok) {
      const double error = true_backward_error(matrix, b, x, transpose) / epsilon<T>;
      const bool is_zero = std::ranges::all_of(b, [](T v) { return v == 0; }) && x == b;
      if (is_zero) return;
      EXPECT_LT(error, promised_error(options)) << description << "; LAPACK's is " << lapack;
      worst_ = std::max(worst_, error);
      above_100_ += error > 100 ? 1 : 0;
      lapack_above_100_ += lapack > 100 && lapack < HUGE_VAL ? 1 : 0;
      return;
    }
    ++refused_;
    if (!(lapack < 10) || !(lapack_condition(converted<double>(matrix)) > 1000 * epsilon<T>))
      return;
    // The kind is only declared, and may be wrong.
    if (status == Status::not_positive_definite && !is_definite(matrix)) return;
    // Growth is refused even where luck spares LAPACK's answer.
    if (may_grow && !is_iterative()) return;
    ++refused_though_easy_;
    if (!is_iterative()) fmt::print("{}: {}\n", to_string(status), description);
  }

  template <class T>
  static bool is_definite(const CooMatrix<T>& matrix) {
    DenseMatrix<double> dense(converted<double>(matrix));
    const int size = matrix.rows();
    int info = 0;
    dpotrf_("L", &size, dense.values().data(), &size, &info, 1);
    return info == 0;
  }

  template <class T>
  void solve_in_turn(const std::vector<System<T>>& systems, const SolverOptions& options) {
    Solver<T> solver(options);
    for (const System<T>& system : systems) {
      std::vector<T> x(system.b.size());
      static_cast<void>(solver.factor(system.matrix));
      judge(system, options, solver.solve(system.b, x, system.transpose), x);
    }
    by_supernodes_ += solver.analysis().supernodes > 0 ? 1 : 0;
  }

  template <class T>
  void solve_together(std::vector<System<T>>& systems, const SolverOptions& options) {
    std::vector<T> values, x;
    for (System<T>& system : systems) {
      std::ranges::copy(system.matrix.values(), std::back_inserter(values));
      std::ranges::copy(system.b, std::back_inserter(x));
    }
    std::vector<Status> statuses(systems.size());
    static_cast<void>(BatchSolver<T>(systems[0].matrix, options).solve(values, x, x, statuses));
    const auto size = std::ssize(systems[0].b);
    for (int k = 0; k < values_for_a_pattern; ++k)
      judge(systems[k], options, statuses[k], {&x[k * size], &x[k * size] + size});
  }

  template <class T>
  void try_pattern(unsigned seed, Precision precision) {
    Random random(seed);
    SolverOptions chosen = options(kinds[random() % 4 % 3]);
    chosen.precision = precision;
    chosen.iterative.max_iterations = 200;
    if (backend() == Backend::sparse && random() % 4 == 0) chosen.backend = Backend::automatic;
    const bool is_batch = random() % 4 == 0;
    const unsigned rarity = chosen.kind == MatrixKind::general ? 1000 : 80;
    const bool is_large =
        chosen.backend == Backend::sparse && !is_on_gpu() && !is_batch && random() % rarity == 0;
    RandomSystem source(random, chosen.kind, 0.9 * std::numeric_limits<T>::max_exponent10,
                        is_large);
    std::vector<System<T>> systems;
    for (int k = 0; k < values_for_a_pattern; ++k) {
      const Transpose transpose = !is_batch && random() % 2 == 0 ? Transpose::yes : Transpose::no;
      const CooMatrix<double> matrix = source.next_matrix();
      const Reals b = source.next_right_side(matrix, transpose);
      systems.push_back({converted<T>(matrix),
                         {b.begin(), b.end()},
                         transpose,
                         fmt::format("seed {}, values {}, {} bytes, mixed {}, batch {}, T {}, {}",
                                     seed, k, sizeof(T), precision == Precision::mixed, is_batch,
                                     transpose == Transpose::yes, source.description()),
                         source.may_grow()});
    }
    is_batch ? solve_together(systems, chosen) : solve_in_turn(systems, chosen);
  }

  long systems_ = 0, refused_ = 0, refused_though_easy_ = 0, by_supernodes_ = 0;
  long above_100_ = 0, lapack_above_100_ = 0;
  double worst_ = 0;
};
INSTANTIATE_TEST_SUITE_P(, RandomSystems, every_target(), name_of);

TEST_P(RandomSystems, SuccessMeansASmallBackwardErrorAndEasySystemsSucceed) {
  const std::vector<Target> on_cpu = targets({Device::cpu});
  const auto usable = std::ranges::count_if(
      on_cpu, [](const Target& target) { return is_available(target.instruction_set); });
  const char* asked = secure_getenv("TURNBUCKLE_PATTERNS");
  const long share = ((asked != nullptr ? std::stol(asked) : 3000) + usable - 1) / usable;
  const unsigned first = 10'000'000 * (4 * static_cast<unsigned>(backend()) +
                                       static_cast<unsigned>(GetParam().instruction_set));
  for (unsigned seed = first; seed < first + (is_on_gpu() ? share / 3 : share); ++seed) {
    if (seed % 4 == 0) {
      try_pattern<float>(seed, Precision::full);
    } else {
      try_pattern<double>(seed, seed % 4 == 1 ? Precision::mixed : Precision::full);
    }
  }
  fmt::print(
      "{} systems, {} by supernodes. Refused: {}, of which LAPACK finds {} easy. Errors above 100 "
      "epsilon: {}, and {} of LAPACK's. The worst: {:.0f} epsilon.\n",
      systems_, values_for_a_pattern * by_supernodes_, refused_, refused_though_easy_, above_100_,
      lapack_above_100_, worst_);
  // Scales that are tens of decades apart can round a pivot to zero.
  EXPECT_LE(refused_though_easy_, systems_ / (is_iterative() ? 10 : 10'000));
}

}  // namespace
}  // namespace turnbuckle::test
