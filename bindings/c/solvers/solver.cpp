#include "turnbuckle/solvers/solver.hpp"

#include "bindings/c/solvers/convert.hpp"

using namespace turnbuckle;
using namespace turnbuckle::c;

struct tb_solver : Handle<tb_solver> {
  static constexpr const char* kind = "tb_solver";
  Solver<double> solver;
  Index rows = -1;  // Until it is given a matrix.
  int base = 0;
  FactorResult last{};

  MatrixView<double> adopt(const tb_matrix* given) {
    const Matrix matrix = to_matrix("matrix", given);
    rows = matrix.view.rows();
    base = matrix.base;
    last = {};
    return matrix.view;
  }

  std::int64_t length(std::int64_t n, std::int64_t count) const {
    if (rows < 0) refuse(kind, "it has no matrix", "Call tb_solver_factor() first");
    return length_of(rows, n, count);
  }

  std::int64_t from_base(Index index) const { return index < 0 ? -1 : index + base; }

  /// With the place, if the factorisation is what failed.
  tb_status outcome(const char* function, Status status) const {
    return report(function, status == last.status ? last : FactorResult{status}, base);
  }
};

namespace {

Transpose to_transpose(tb_transpose value) { return to_enum("transpose", value, Transpose::yes); }

template <class Factor>
tb_status factor_with(const char* function, tb_solver* solver, const Factor& factor) {
  return guard(function, [&] {
    tb_solver& self = checked(solver);
    self.last = factor(self);
    return self.outcome(function, self.last.status);
  });
}

}  // namespace

tb_status tb_solver_create(const tb_solver_options* options, tb_solver** solver) {
  return guard(__func__, [&] {
    tb_solver*& made = cleared("solver", solver);
    made = new tb_solver{{}, Solver<double>(to_options(options))};
  });
}

tb_status tb_solver_clone(const tb_solver* solver, tb_solver** copy) {
  return guard(__func__, [&] {
    tb_solver*& made = cleared("copy", copy);
    made = new tb_solver(checked(solver));
  });
}

tb_status tb_solver_destroy(tb_solver* solver) { return destroy(__func__, solver); }

tb_status tb_solver_analyse(tb_solver* solver, const tb_matrix* matrix) {
  return guard(__func__, [&] {
    tb_solver& self = checked(solver);
    self.solver.analyse(self.adopt(matrix));
  });
}

tb_status tb_solver_factor(tb_solver* solver, const tb_matrix* matrix) {
  return factor_with(__func__, solver,
                     [&](tb_solver& self) { return self.solver.factor(self.adopt(matrix)); });
}

tb_status tb_solver_refactor(tb_solver* solver, int64_t count, const double* values) {
  return factor_with(__func__, solver, [&](tb_solver& self) {
    return self.solver.refactor(to_span("values", values, count));
  });
}

tb_status tb_solver_repivot(tb_solver* solver, const tb_matrix* matrix) {
  return factor_with(__func__, solver,
                     [&](tb_solver& self) { return self.solver.repivot(self.adopt(matrix)); });
}

tb_status tb_solver_solve(tb_solver* solver, tb_transpose transpose, int64_t n, int64_t count,
                          const double* b, double* x) {
  return guard(__func__, [&, function = __func__] {
    tb_solver& self = checked(solver);
    const std::int64_t length = self.length(n, count);
    return self.outcome(function,
                        self.solver.solve(to_span("b", b, length), to_span("x", x, length),
                                          to_transpose(transpose)));
  });
}

tb_status tb_solver_refine(tb_solver* solver, const tb_matrix* matrix, tb_transpose transpose,
                           int64_t n, int64_t count, const double* b, double* x, double* error) {
  return guard(__func__, [&, function = __func__] {
    tb_solver& self = checked(solver);
    const std::int64_t length = self.length(n, count);
    const RefineResult result =
        self.solver.refine(to_matrix("matrix", matrix).view, to_span("b", b, length),
                           to_span("x", x, length), to_transpose(transpose));
    if (error != nullptr) *error = result.backward_error;
    return self.outcome(function, result.status);
  });
}

tb_status tb_solver_backward_error(tb_solver* solver, const tb_matrix* matrix,
                                   tb_transpose transpose, int64_t n, int64_t count,
                                   const double* b, const double* x, double* error) {
  return guard(__func__, [&] {
    tb_solver& self = checked(solver);
    const std::int64_t length = self.length(n, count);
    *not_null("error", error) =
        self.solver.backward_error(to_matrix("matrix", matrix).view, to_span("b", b, length),
                                   to_span("x", x, length), to_transpose(transpose));
  });
}

tb_status tb_solver_estimate_condition(tb_solver* solver, const tb_matrix* matrix,
                                       double* reciprocal, int64_t* column) {
  return guard(__func__, [&] {
    tb_solver& self = checked(solver);
    const auto estimate = self.solver.estimate_condition(to_matrix("matrix", matrix).view);
    *not_null("reciprocal", reciprocal) = estimate.reciprocal;
    if (column != nullptr) *column = self.from_base(estimate.column);
  });
}

tb_status tb_solver_get_analysis(const tb_solver* solver, tb_analysis* analysis) {
  return guard(__func__, [&] {
    write_struct("analysis", analysis, to_c(checked(solver).solver.analysis()));
  });
}

tb_status tb_solver_get_report(const tb_solver* solver, tb_solver_report* report) {
  return guard(__func__, [&] {
    const tb_solver& self = checked(solver);
    const SolveReport solved = self.solver.last_solve();
    write_struct("report", report,
                 {.size = sizeof *report,
                  .row = self.from_base(self.last.row),
                  .column = self.from_base(self.last.column),
                  .analysed = self.last.analysed,
                  .repivoted = self.last.repivoted,
                  .iterations = solved.iterations,
                  .refactored_in_double = solved.refactored_in_double,
                  .backward_error = solved.backward_error});
  });
}
