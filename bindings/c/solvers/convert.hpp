#pragma once

#include "bindings/c/guard.hpp"
#include "turnbuckle/c/solvers.h"
#include "turnbuckle/formats/coo_matrix.hpp"
#include "turnbuckle/solvers/results.hpp"

struct tb_assembly : turnbuckle::c::Handle<tb_assembly> {
  static constexpr const char* kind = "tb_assembly";
  turnbuckle::CooMatrix<double> matrix;
  int base;
};

// Between the solvers' C types and their C++ ones.
namespace turnbuckle::c {

struct Matrix {
  MatrixView<double> view;
  int base;
};

Matrix to_matrix(const char* name, const tb_matrix* given);
SolverOptions to_options(const tb_solver_options* given);
tb_analysis to_c(const Analysis& analysis);

/// The length of `count` vectors of `n` values for each system. `n` must be `rows`.
std::int64_t length_of(Index rows, std::int64_t n, std::int64_t count, std::int64_t systems = 1);

/// Without allocating, since a real-time loop may fail at every step. `lead` starts the message.
tb_status report(const char* function, const FactorResult& result, int base,
                 std::string_view lead = {});

}  // namespace turnbuckle::c
