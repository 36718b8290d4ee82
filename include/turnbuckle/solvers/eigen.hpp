#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <concepts>
#include <limits>
#include <mutex>
#include <string>
#include <vector>

#include "turnbuckle/solvers/solver.hpp"

// Stand-ins for Eigen's sparse solvers. This header alone needs Eigen, and compiles with the
// host's.
namespace turnbuckle {
namespace detail {

/// `Triangle` is 0, Eigen::Lower or Eigen::Upper. The other triangle is not read.
template <class Derived, class Matrix, int Triangle, MatrixKind Kind>
class EigenSolver : public Eigen::SparseSolverBase<Derived> {
 public:
  using MatrixType = Matrix;
  using Scalar = typename Matrix::Scalar;
  using RealScalar = Scalar;
  using StorageIndex = typename Matrix::StorageIndex;
  enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic };

  static_assert(std::is_same_v<Scalar, double> || std::is_same_v<Scalar, float>,
                "Turnbuckle solves in float or double");
  static_assert(Triangle == 0 || Triangle == Eigen::Lower || Triangle == Eigen::Upper,
                "Name one triangle: Eigen::Lower or Eigen::Upper");

  // NOLINTBEGIN(bugprone-crtp-constructor-accessibility): the solvers inherit these.
  /// The triangle's solvers set the options' `kind` themselves.
  explicit EigenSolver(const SolverOptions& options = {}) : solver_(with_kind(options)) {}
  /// Here and below, a compressed matrix of this type is borrowed. Anything else that converts to
  /// one is first copied.
  template <std::convertible_to<Matrix> Given>
  explicit EigenSolver(const Given& matrix, const SolverOptions& options = {})
      : EigenSolver(options) {
    factorize(matrix);
  }
  // NOLINTEND(bugprone-crtp-constructor-accessibility)

  template <std::convertible_to<Matrix> Given>
  void analyzePattern(const Given& matrix) {
    forget();
    solver_.analyse(view_of(referable(matrix)));
    size_ = matrix.rows();
  }
  /// Unlike Eigen's, this notices a new pattern, and analyses it.
  template <std::convertible_to<Matrix> Given>
  void factorize(const Given& matrix) {
    forget();
    result_ = solver_.factor(view_of(referable(matrix)));
    size_ = matrix.rows();
    is_factored_ = true;
  }
  /// As factorize(), so it too keeps the analysis while the pattern stays the same.
  template <std::convertible_to<Matrix> Given>
  Derived& compute(const Given& matrix) {
    factorize(matrix);
    return this->derived();
  }

  Eigen::Index rows() const { return size_; }
  Eigen::Index cols() const { return size_; }
  /// Of the last factorisation, or of the last solve with it.
  Eigen::ComputationInfo info() const {
    const Status status = outcome().status;
    if (status == Status::ok) return Eigen::Success;
    return status == Status::no_convergence ? Eigen::NoConvergence : Eigen::NumericalIssue;
  }
  std::string lastErrorMessage() const { return outcome() ? "" : outcome().message(); }
  /// For its analysis, refinement and estimate of the condition.
  Solver<Scalar>& solver() { return solver_; }

  /// Misuse throws here, before Eigen's own assertions would abort.
  template <class Rhs>
  auto solve(const Rhs& b) const {
    check_solvable(b.rows());
    return Eigen::SparseSolverBase<Derived>::solve(b);
  }
  void check_solvable(Eigen::Index rows) const {
    if (is_factored_ && rows == size_) return;
    throw Error(ErrorCode::invalid_argument, "solve",
                is_factored_ ? "the right-hand side has " + std::to_string(rows) + " rows"
                             : "nothing has been factored",
                is_factored_ ? "Give " + std::to_string(size_) : "Call compute() first");
  }

  // Eigen's solve() ends here.
  template <class Rhs, class Result>
  void _solve_impl(const Eigen::SparseMatrixBase<Rhs>& b,
                   Eigen::SparseMatrixBase<Result>& x) const {
    as_one_solve([&] { Eigen::SparseSolverBase<Derived>::_solve_impl(b, x); });
  }
  template <class Rhs, class Result>
  void _solve_impl(const Eigen::MatrixBase<Rhs>& b, Eigen::MatrixBase<Result>& x) const {
    solve_into(b, x, Transpose::no);
  }

  /// Eigen takes sparse columns a few at a time, and a later success must not hide a failure.
  template <class Solves>
  void as_one_solve(const Solves& solves) const {
    std::unique_lock lock(mutex_);
    const std::size_t before = failures_;
    lock.unlock();
    solves();
    lock.lock();
    if (failures_ != before) solved_ = last_failure_;
  }

  /// A solve that fails fills `x` with NaN. Threads that share a solver take turns, as Eigen's
  /// users expect of a const method.
  template <class Rhs, class Result>
  void solve_into(const Eigen::MatrixBase<Rhs>& b, Eigen::MatrixBase<Result>& x,
                  Transpose transpose) const {
    check_solvable(b.rows());
    // Evaluated outside the lock, since `b` may hold another solve with this solver. The room is
    // taken while it is in use for the same reason.
    std::vector<Scalar> room = exchange_room({});
    room.resize(static_cast<std::size_t>(b.size()));
    Eigen::Map<Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>> columns(room.data(), size_,
                                                                              b.cols());
    columns = b;
    if (!room.empty()) {
      const std::scoped_lock lock(mutex_);
      solved_ = solver_.solve(room, room, transpose);
      if (solved_ != Status::ok) {
        columns.fill(std::numeric_limits<Scalar>::quiet_NaN());
        last_failure_ = solved_;
        ++failures_;
      }
    }
    x = columns;
    exchange_room(std::move(room));
  }

 private:
  using Input = Eigen::Ref<const Matrix, Eigen::StandardCompressedFormat>;

  /// A self-adjoint view is no sparse expression, so no Ref can be made of it.
  template <class Given>
  static decltype(auto) referable(const Given& matrix) {
    if constexpr (std::is_convertible_v<const Given&, Input>) {
      return (matrix);
    } else {
      return Matrix(matrix);
    }
  }

  static SolverOptions with_kind(SolverOptions options) {
    if (Triangle != 0) options.kind = Kind;
    return options;
  }

  void forget() {
    this->m_isInitialized = true;
    is_factored_ = false;
    result_ = {};
    solved_ = Status::ok;
  }

  FactorResult outcome() const {
    const std::scoped_lock lock(mutex_);
    return result_ ? FactorResult{solved_} : result_;
  }

  std::vector<Scalar> exchange_room(std::vector<Scalar> room) const {
    const std::scoped_lock lock(mutex_);
    room.swap(room_);
    return room;
  }

  MatrixView<Scalar> view_of(const Input& matrix) {
    const auto outer = static_cast<std::size_t>(matrix.outerSize());
    const auto count = static_cast<std::size_t>(matrix.nonZeros());
    std::span<const StorageIndex> starts(matrix.outerIndexPtr(), outer + 1);
    std::span<const StorageIndex> indices(matrix.innerIndexPtr(), count);
    std::span<const Scalar> values(matrix.valuePtr(), count);
    // A block of whole columns starts part of the way into its matrix's arrays.
    if (Triangle != 0 || starts[0] != 0) {
      keep_wanted(matrix);
      starts = starts_;
      indices = indices_;
      values = values_;
    }
    const auto clamped = [](Eigen::Index size) {
      return static_cast<Index>(std::min<Eigen::Index>(size, std::numeric_limits<Index>::max()));
    };
    constexpr bool by_rows = Matrix::IsRowMajor;
    constexpr Part triangle = Triangle == Eigen::Lower ? Part::lower : Part::upper;
    return {clamped(matrix.rows()), clamped(matrix.cols()),
            RangeView<Scalar>{by_rows ? Layout::csr : Layout::csc, by_rows ? starts : indices,
                              by_rows ? indices : starts, values},
            Triangle == 0 ? Part::whole : triangle};
  }

  void keep_wanted(const Input& matrix) {
    starts_.assign(1, 0);
    indices_.clear();
    values_.clear();
    for (Eigen::Index outer = 0; outer < matrix.outerSize(); ++outer) {
      for (typename Input::InnerIterator entry(matrix, outer); entry; ++entry) {
        if (Triangle == Eigen::Lower && entry.row() < entry.col()) continue;
        if (Triangle == Eigen::Upper && entry.row() > entry.col()) continue;
        indices_.push_back(entry.index());
        values_.push_back(entry.value());
      }
      starts_.push_back(static_cast<StorageIndex>(indices_.size()));
    }
  }

  mutable Solver<Scalar> solver_;
  mutable std::mutex mutex_;
  mutable std::vector<Scalar> room_;
  mutable Status solved_ = Status::ok;
  mutable Status last_failure_ = Status::ok;
  mutable std::size_t failures_ = 0;
  FactorResult result_;
  bool is_factored_ = false;
  Eigen::Index size_ = 0;
  std::vector<StorageIndex> starts_;
  std::vector<StorageIndex> indices_;
  std::vector<Scalar> values_;
};

template <class Owner>
class EigenTransposed : public Eigen::SparseSolverBase<EigenTransposed<Owner>> {
 public:
  using MatrixType = typename Owner::MatrixType;
  using Scalar = typename Owner::Scalar;
  using StorageIndex = typename Owner::StorageIndex;
  enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic };

  explicit EigenTransposed(const Owner& owner) : owner_(&owner) { this->m_isInitialized = true; }

  Eigen::Index rows() const { return owner_->cols(); }
  Eigen::Index cols() const { return owner_->rows(); }

  template <class Rhs>
  auto solve(const Rhs& b) const {
    owner_->check_solvable(b.rows());
    return Eigen::SparseSolverBase<EigenTransposed>::solve(b);
  }

  template <class Rhs, class Result>
  void _solve_impl(const Eigen::SparseMatrixBase<Rhs>& b,
                   Eigen::SparseMatrixBase<Result>& x) const {
    owner_->as_one_solve([&] { Eigen::SparseSolverBase<EigenTransposed>::_solve_impl(b, x); });
  }
  template <class Rhs, class Result>
  void _solve_impl(const Eigen::MatrixBase<Rhs>& b, Eigen::MatrixBase<Result>& x) const {
    owner_->solve_into(b, x, Transpose::yes);
  }

 private:
  const Owner* owner_;
};

}  // namespace detail

// `Ordering` is there so that a declaration need not change. Turnbuckle chooses the order.

template <class Matrix, class Ordering = void>
class SparseLU
    : public detail::EigenSolver<SparseLU<Matrix, Ordering>, Matrix, 0, MatrixKind::general> {
 public:
  using SparseLU::EigenSolver::EigenSolver;

  detail::EigenTransposed<SparseLU> transpose() const {
    return detail::EigenTransposed<SparseLU>(*this);
  }
  detail::EigenTransposed<SparseLU> adjoint() const { return transpose(); }

  // Hints that the analysis and the pivot check have no use for.
  void isSymmetric(bool /*is_symmetric*/) {}
  void setPivotThreshold(typename Matrix::Scalar /*threshold*/) {}
};

/// Unlike Eigen's, this pivots where an indefinite matrix needs it.
template <class Matrix, int UpLo = Eigen::Lower, class Ordering = void>
class SimplicialLDLT : public detail::EigenSolver<SimplicialLDLT<Matrix, UpLo, Ordering>, Matrix,
                                                  UpLo, MatrixKind::symmetric> {
 public:
  using SimplicialLDLT::EigenSolver::EigenSolver;
};

template <class Matrix, int UpLo = Eigen::Lower, class Ordering = void>
class SimplicialLLT : public detail::EigenSolver<SimplicialLLT<Matrix, UpLo, Ordering>, Matrix,
                                                 UpLo, MatrixKind::positive_definite> {
 public:
  using SimplicialLLT::EigenSolver::EigenSolver;
};

}  // namespace turnbuckle
