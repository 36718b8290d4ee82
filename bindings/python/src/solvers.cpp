#include <mutex>
#include <string>
#include <variant>

#include "bindings/python/src/solver_arguments.hpp"
#include "turnbuckle/solvers/batch_solver.hpp"
#include "turnbuckle/solvers/solver.hpp"

// The classes in _solver.py and _batch.py convert the arguments and wrap these.
namespace turnbuckle::python {
namespace {

/// Threads take turns at a solver. Each waits without the GIL, so there is no deadlock.
template <class Work>
auto take_turn(std::mutex& mutex, const Work& work) {
  const nb::gil_scoped_release released;
  const std::scoped_lock lock(mutex);
  return work();
}

void check(const char* place, const FactorResult& result) {
  if (result) return;
  if (result.column < 0 && result.status == Status::singular) {
    raise_numerical(result.status, place, "the matrix is singular",
                    "Factor it in full precision to learn the column");
  }
  const std::string message = result.message();
  const std::string_view text = std::string_view(message).substr(0, message.size() - 1);
  const std::size_t stop = text.find(". ");
  raise_numerical(result.status, place, text.substr(0, stop), text.substr(stop + 2));
}

Transpose transposed(bool is) { return is ? Transpose::yes : Transpose::no; }

class SharedSolver {
 public:
  SharedSolver(Index size, bool is_single, const nb::dict& options) : settings_(size, options) {
    if (is_single) {
      solver_.emplace<Solver<float>>(settings_.options);
    } else {
      solver_.emplace<Solver<double>>(settings_.options);
    }
  }

  SharedSolver* copy() {
    return take_turn(mutex_, [&] { return new SharedSolver(*this); });
  }

  void factor(const nb::tuple& matrix) {
    check("A", with_matrix(matrix, [&](auto& solver, const auto& view) {
            return factored_ = solver.factor(view);
          }));
  }

  /// Returns false, and does nothing, unless the array can be read where it lies.
  bool refactor(nb::handle values) {
    const Buffer buffer(values);
    const auto work = [&]<class T>(Solver<T>& solver) {
      if (!buffer.holds<T>()) return false;
      const auto numbers = buffer.span<const T>();
      check("A", take_turn(mutex_, [&] { return factored_ = solver.refactor(numbers); }));
      return true;
    };
    return std::visit(work, solver_);
  }

  /// Likewise, and unless both arrays hold so many columns.
  bool solve(nb::handle b, nb::handle x, std::size_t columns, bool transpose) {
    const Buffer source(b);
    const Buffer target(x, Buffer::write);
    const auto work = [&]<class T>(Solver<T>& solver) {
      if (!source.holds<T>() || !target.holds<T>()) return false;
      const auto from = source.span<const T>();
      const auto to = target.span<T>();
      if (from.size() != columns * settings_.size || to.size() != from.size()) return false;
      check("solve", take_turn(mutex_, [&] {
              return explained(solver.solve(from, to, transposed(transpose)));
            }));
      return true;
    };
    return std::visit(work, solver_);
  }

  void refine(const nb::tuple& matrix, nb::handle b, nb::handle x, bool transpose) {
    const Buffer source(b);
    const Buffer target(x, Buffer::write);
    check("refine", with_matrix(matrix, [&]<class T>(Solver<T>& solver, const auto& view) {
            return explained(
                solver.refine(view, source.span<const T>(), target.span<T>(), transposed(transpose))
                    .status);
          }));
  }

  double backward_error(const nb::tuple& matrix, nb::handle b, nb::handle x, bool transpose) {
    const Buffer source(b);
    const Buffer solution(x);
    return with_matrix(matrix, [&]<class T>(Solver<T>& solver, const auto& view) {
      return solver.backward_error(view, source.span<const T>(), solution.span<const T>(),
                                   transposed(transpose));
    });
  }

  double reciprocal_condition(const nb::tuple& matrix) {
    return with_matrix(matrix, [](auto& solver,
                                  const auto& view) { return solver.estimate_condition(view); })
        .reciprocal;
  }

  nb::dict analysis() {
    return to_dict(take_turn(mutex_, [&] {
      return std::visit([](const auto& solver) { return solver.analysis(); }, solver_);
    }));
  }

 private:
  SharedSolver(const SharedSolver& other)
      : settings_(other.settings_), solver_(other.solver_), factored_(other.factored_) {}

  template <class Work>
  auto with_matrix(const nb::tuple& matrix, const Work& work)
      -> std::invoke_result_t<Work, Solver<double>&, MatrixView<double>> {
    const BorrowedMatrix borrowed(matrix);
    const auto typed = [&]<class T>(Solver<T>& solver) {
      const MatrixView<T> view = borrowed.view<T>(settings_);
      return take_turn(mutex_, [&] { return work(solver, view); });
    };
    return std::visit(typed, solver_);
  }

  /// A solve repeats the status of a factorisation that failed, which knows the place.
  FactorResult explained(Status status) const {
    return status == factored_.status ? factored_ : FactorResult{status};
  }

  SolverSettings settings_;
  std::variant<Solver<double>, Solver<float>> solver_;
  FactorResult factored_;
  std::mutex mutex_;
};

class SharedBatch {
 public:
  SharedBatch(Index size, const nb::tuple& pattern, const nb::dict& options)
      : batch_(plan(SolverSettings(size, options), BorrowedMatrix(pattern))) {}

  /// Returns the status of each system that failed, by its number.
  nb::dict solve(nb::handle values, nb::handle b, nb::handle x, std::size_t systems) {
    const Buffer numbers(values);
    const Buffer source(b);
    const Buffer target(x, Buffer::write);
    std::vector<Status> statuses(systems);
    const auto work = [&]<class T>(BatchSolver<T>& batch) {
      return batch.solve(numbers.span<const T>(), source.span<const T>(), target.span<T>(),
                         statuses);
    };
    nb::dict failures;
    if (take_turn(mutex_, [&] { return std::visit(work, batch_); })) return failures;
    for (std::size_t k = 0; k < systems; ++k) {
      if (statuses[k] != Status::ok) failures[nb::int_(k)] = to_text(to_string(statuses[k]));
    }
    return failures;
  }

  nb::dict analysis() {
    return to_dict(take_turn(mutex_, [&] {
      return std::visit([](const auto& batch) { return batch.analysis(); }, batch_);
    }));
  }

 private:
  using Batch = std::variant<BatchSolver<double>, BatchSolver<float>>;

  static Batch plan(const SolverSettings& settings, const BorrowedMatrix& pattern) {
    const nb::gil_scoped_release released;
    if (pattern.holds<float>()) return BatchSolver(pattern.view<float>(settings), settings.options);
    return BatchSolver(pattern.view<double>(settings), settings.options);
  }

  Batch batch_;
  std::mutex mutex_;
};

}  // namespace

void bind_solvers(nb::module_& core) {
  const nb::module_ solvers = core.def_submodule("solvers");
  nb::class_<SharedSolver>(solvers, "Solver")
      .def(nb::init<Index, bool, const nb::dict&>())
      .def("copy", &SharedSolver::copy)
      .def("factor", &SharedSolver::factor)
      .def("refactor", &SharedSolver::refactor, nb::arg().none())
      .def("solve", &SharedSolver::solve, nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
      .def("refine", &SharedSolver::refine)
      .def("backward_error", &SharedSolver::backward_error)
      .def("reciprocal_condition", &SharedSolver::reciprocal_condition)
      .def("analysis", &SharedSolver::analysis);
  nb::class_<SharedBatch>(solvers, "BatchSolver")
      .def(nb::init<Index, const nb::tuple&, const nb::dict&>())
      .def("solve", &SharedBatch::solve)
      .def("analysis", &SharedBatch::analysis);
}

}  // namespace turnbuckle::python
