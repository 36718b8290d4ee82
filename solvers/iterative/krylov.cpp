#include "solvers/iterative/krylov.hpp"

#include <cmath>
#include <limits>

#include "solvers/residual.hpp"

namespace turnbuckle::detail {
namespace {

template <class T>
constexpr double epsilon = std::numeric_limits<T>::epsilon();

/// Vendors' libraries want each vector aligned.
std::size_t padded(std::size_t size) { return (size + 63) / 64 * 64; }

template <class T>
Scaled<T> times(double by, DeviceSpan<T> vector) {
  return {static_cast<T>(by), vector};
}

}  // namespace

template <class T>
Krylov<T>::Krylov(SolverDevice<T>& device, const IncompleteSystem<T>& system, double tolerance)
    : device_(device),
      csr_(device.bind(system)),
      system_(system),
      reduce_(device.queue().memory()),
      target_(std::max(tolerance, 2 * epsilon<T>)),
      size_(system.matrix_shape.diagonals.size()),
      storage_(device.queue().memory(), vector_count * padded(size_)) {
  device_.for_each(storage_.size(), Clear<T>{storage_.span()});
  measure(x_, x_);  // Makes the reduction's room.
  device_.wait();
}

template <class T>
DeviceSpan<T> Krylov<T>::next_vector() {
  return storage_.span().subspan(handed_out_++ * padded(size_), size_);
}

template <class T>
void Krylov<T>::set(Vector out, Scaled<T> a, Scaled<T> b, Scaled<T> c) {
  device_.for_each(size_, Combine<T>{out, a, b, c});
}

template <class T>
Measures Krylov<T>::measure(Vector u, Vector v, Vector weights) {
  return reduce_(device_, size_, Measures{}, MeasureItem<T>{u, v, weights, x_}, JoinMeasures{});
}

template <class T>
Measures Krylov<T>::true_residual() {
  csr_->multiply(x_, v_);
  set(r_, times(1, b_), times(-1, v_));
  return measure(r_, r_, row_weights_);
}

template <class T>
void Krylov<T>::reweigh(double size) {
  weighs_solution_ = size > 0;
  // A caller who gives a tolerance wants no more than that.
  const double least = size == 0 ? 1 : target_ > 2 * epsilon<T> ? size : epsilon<T> * size;
  device_.for_each(size_, Reweigh<T>{system_, row_weights_, b_, size > 0 ? x_ : Vector(),
                                     static_cast<T>(least), weights_, shadow_});
}

template <class T>
void Krylov<T>::advance(double length, Vector direction, Vector image) {
  set(x_, times(1, x_), times(length / scale_, direction));
  set(r_, times(1, r_), times(-length, image));
}

// The running residual leaves the true one once it has fallen by epsilon, so a cycle ends there
// too.
template <class T>
bool Krylov<T>::should_stop(const Measures& of_residual) const {
  return !(of_residual.largest >
           std::max(scale_ * (weighs_solution_ ? 1 : of_residual.size) * target_ / 2,
                    epsilon<T>)) ||
         !(of_residual.largest < 1 / epsilon<T>);
}

template <class T>
bool Krylov<T>::conjugate_gradients() {
  double previous = 0;
  while (iterations_ < limit_) {
    ++iterations_;
    csr_->precondition(r_, spare_, y_);
    const double rho = measure(y_, r_).dot;
    set(p_, times(1, y_), previous > 0 ? times(rho / previous, p_) : Scaled<T>{});
    csr_->multiply(p_, v_);
    const double curvature = measure(p_, v_).dot;
    if (!(rho > 0 && curvature > 0 && std::isfinite(rho / curvature))) return false;
    advance(rho / curvature, p_, v_);
    if (should_stop(measure(r_, r_))) break;
    previous = rho;
  }
  return true;
}

// Van der Vorst's method, preconditioned on the right. An irregular shadow vector, and Sleijpen and
// van der Vorst's lower bound on omega, keep it from breaking down on skew matrices.
template <class T>
void Krylov<T>::bicgstab() {
  constexpr double least_cosine = 0.7;
  double rho = measure(shadow_, r_).weighted;
  set(p_, times(1, r_));
  while (iterations_ < limit_) {
    ++iterations_;
    csr_->precondition(p_, spare_, y_);
    csr_->multiply(y_, v_);
    const double alpha = rho / measure(shadow_, v_).weighted;
    if (!std::isfinite(alpha)) return;
    advance(alpha, y_, v_);
    const Measures halfway = measure(r_, r_);
    if (should_stop(halfway)) return;

    csr_->precondition(r_, spare_, y_);
    csr_->multiply(y_, t_);
    const Measures of_t = measure(r_, t_);
    const double omega =
        std::copysign(std::max(std::abs(of_t.weighted) / of_t.square,
                               least_cosine * std::sqrt(halfway.square / of_t.square)),
                      of_t.weighted);
    if (!std::isfinite(omega)) return;
    advance(omega, y_, t_);
    const Measures after = measure(shadow_, r_);
    const double beta = after.weighted / rho * alpha / omega;
    if (should_stop(after) || !std::isfinite(beta)) return;
    set(p_, times(1, r_), times(beta, p_), times(-beta * omega, v_));
    rho = after.weighted;
  }
}

template <class T>
Status Krylov<T>::solve(bool definite, int limit, SolveReport& report) {
  const double acceptable = std::max(target_, 256 * epsilon<T>);
  iterations_ = report.iterations;
  limit_ = limit;
  reweigh(0);
  const double first = measure(b_, b_).largest;
  double miss = iterations_ > 0 ? true_residual().largest : first;
  if (!(miss < first)) {
    set(x_, {});
    set(r_, times(1, b_));
    miss = first;
  }
  if (first == 0) return Status::ok;
  if (!(first <= std::numeric_limits<T>::max())) {
    set(x_, times(std::numeric_limits<double>::quiet_NaN(), b_));
    return Status::not_finite;
  }

  // Success is judged row by row. Beyond that the error entry by entry is pursued while it falls,
  // or small unknowns would have no digits.
  constexpr double infinity = std::numeric_limits<double>::infinity();
  double least_miss = miss;
  double best_by_entries = infinity;
  report.backward_error = infinity;
  for (int stalls = 0; stalls < 3 && iterations_ < limit_;) {
    scale_ = scale_to_one(static_cast<T>(miss));
    set(r_, times(scale_, r_));
    if (definite) {
      definite = conjugate_gradients();
    } else {
      bicgstab();
    }
    const Measures now = true_residual();
    const double by_rows = now.largest / now.size;
    if (best_by_entries == infinity) report.backward_error = by_rows;
    if (!std::isfinite(now.largest)) break;
    reweigh(now.size);
    miss = measure(r_, r_).largest;
    // An x that has only grown along a null vector has a small backward error too, but b is lost in
    // the rounding of its terms.
    const double visible = measure(b_, b_).largest;
    const bool meets_b =
        target_ > 2 * epsilon<T> || now.largest <= 0.01 * first || miss <= 0.01 * visible;
    const bool passes = by_rows <= acceptable && meets_b &&
                        visible >= std::max(100 * epsilon<T>, 2 * std::min(miss, by_rows));
    const bool gains = passes ? miss < best_by_entries / 2 : now.largest < least_miss / 2;
    if (passes && miss < best_by_entries) {
      set(best_, times(1, x_));
      best_by_entries = miss;
      report.backward_error = by_rows;
    }
    if (passes && (miss <= 4 * target_ || !gains)) break;
    stalls = gains ? 0 : stalls + 1;
    least_miss = std::min(least_miss, now.largest);
  }
  report.iterations = iterations_;
  if (best_by_entries == infinity) return Status::no_convergence;
  set(x_, times(1, best_));
  return Status::ok;
}

template class Krylov<float>;
template class Krylov<double>;

}  // namespace turnbuckle::detail
