/* Repeated solves and batches, in double. The conventions are in core.h.
 *
 * After the analysis no call allocates, unless it reports a new analysis, a new pivot order or a
 * repaired system, asks for a tb_analysis, or is refused. */
#ifndef TURNBUCKLE_C_SOLVERS_H
#define TURNBUCKLE_C_SOLVERS_H

#include "turnbuckle/c/matrix.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t tb_backend;
enum {
  TB_BACKEND_AUTOMATIC = 0,
  TB_BACKEND_DENSE = 1,
  TB_BACKEND_BANDED = 2,
  TB_BACKEND_SPARSE = 3,
  TB_BACKEND_ITERATIVE = 4
};

/* It is checked: a matrix that is not of its kind gets a status, never a wrong answer. */
typedef int32_t tb_matrix_kind;
enum { TB_GENERAL = 0, TB_POSITIVE_DEFINITE = 1, TB_SYMMETRIC = 2 };

/* Mixed precision factors in float and refines in double, or else refactors in double. */
typedef int32_t tb_precision;
enum { TB_PRECISION_FULL = 0, TB_PRECISION_MIXED = 1 };

/* Where the work is done. The caller's arrays are in ordinary memory either way. */
typedef int32_t tb_device;
enum { TB_CPU = 0, TB_CUDA = 1 };

typedef int32_t tb_transpose;
enum { TB_NO_TRANSPOSE = 0, TB_TRANSPOSE = 1 };

/* For solvers and batches. NULL stands for the defaults. */
typedef struct tb_solver_options {
  size_t size;
  tb_backend backend;
  tb_matrix_kind kind;
  tb_precision precision;
  tb_device device;
  int32_t threads;        /* The most to use: 1 at first, and 0 is one for each core. */
  int32_t fresh_pivoting; /* 1 at first. At 0, an unsafe pivot order gives TB_NEEDS_PIVOTING. */
  double pivot_tolerance; /* The order is kept while growth is below 1 / this. From 1e-6 to 1. */
  int64_t memory_limit;   /* The most bytes for the factor: 4 GiB at first. */
  double iterative_tolerance;       /* The backward error to stop at. At 0, what rounding allows. */
  double iterative_fill;            /* The incomplete factor's entries over those of A + A^T. */
  int64_t iterative_max_iterations; /* For each right-hand side. */
} tb_solver_options;

TURNBUCKLE_API tb_status tb_solver_options_init(tb_solver_options* options, size_t size);

/* What the analysis of a pattern found and chose. */
typedef struct tb_analysis {
  size_t size;
  tb_backend backend;
  int32_t supernodes; /* How many the sparse back end factors by, or 0 if it uses tiles. */
  int64_t n;
  int64_t triplets;
  int64_t entries;       /* Distinct positions in the whole matrix. */
  int64_t factor_values; /* With fill and padding. */
  int64_t bytes;         /* Plan and workspace together. */
} tb_analysis;

/* Solvers. `b` and `x` hold `count` vectors of `n` values, one after another, and `n` must be the
 * matrix's. */

typedef struct tb_solver tb_solver;

/* Of the last factorisation, and of the last solve with it. */
typedef struct tb_solver_report {
  size_t size;
  int64_t row;        /* With `column`, the entry that is not finite or not symmetric; or -1. */
  int64_t column;     /* The column that failed, counted from the matrix's base; or -1. */
  int32_t analysed;   /* The pattern was new. */
  int32_t repivoted;  /* It looked for a new pivot order. */
  int32_t iterations; /* Of the iterative back end, or of mixed precision's refinement. */
  int32_t refactored_in_double; /* Mixed precision gave up on float for these values. */
  double backward_error;        /* Where the iterations ended, or 0 if there were none. */
} tb_solver_report;

TURNBUCKLE_API tb_status tb_solver_create(const tb_solver_options* options, tb_solver** solver);
/* The copy shares the plan, has its own factor, and may go to another thread. */
TURNBUCKLE_API tb_status tb_solver_clone(const tb_solver* solver, tb_solver** copy);
TURNBUCKLE_API tb_status tb_solver_destroy(tb_solver* solver);

/* Plans for the pattern. The values are not read, but must be there. */
TURNBUCKLE_API tb_status tb_solver_analyse(tb_solver* solver, const tb_matrix* matrix);
/* Factors, after analysing if the pattern is not the one last analysed. */
TURNBUCKLE_API tb_status tb_solver_factor(tb_solver* solver, const tb_matrix* matrix);
/* Factors new values in the analysed order, unscaled, without comparing indices. It is not for an
 * assembly of several ranges. */
TURNBUCKLE_API tb_status tb_solver_refactor(tb_solver* solver, int64_t count, const double* values);
/* As tb_solver_factor(), but pivots afresh if it must, whatever `fresh_pivoting` says. */
TURNBUCKLE_API tb_status tb_solver_repivot(tb_solver* solver, const tb_matrix* matrix);

/* `x` may be `b`. If the last factorisation failed, returns its status and leaves `x` alone. After
 * TB_UNSTABLE or TB_NO_CONVERGENCE `x` is written, as a start for tb_solver_refine(). */
TURNBUCKLE_API tb_status tb_solver_solve(tb_solver* solver, tb_transpose transpose, int64_t n,
                                         int64_t count, const double* b, double* x);

/* These three take a matrix of the analysed pattern. */

/* Improves `x` until its backward error stops falling. The factor may be of older values. `error`
 * may be NULL. */
TURNBUCKLE_API tb_status tb_solver_refine(tb_solver* solver, const tb_matrix* matrix,
                                          tb_transpose transpose, int64_t n, int64_t count,
                                          const double* b, double* x, double* error);
/* |b - A x| / (|A| |x| + |b|) in the infinity norm, the largest over the vectors. */
TURNBUCKLE_API tb_status tb_solver_backward_error(tb_solver* solver, const tb_matrix* matrix,
                                                  tb_transpose transpose, int64_t n, int64_t count,
                                                  const double* b, const double* x, double* error);
/* 1 / the 1-norm condition of the matrix last factored, with its rows and columns scaled to a
 * largest entry of 1; or 0 if that failed. It costs about five solves. `column`, which may be NULL,
 * gets the one that weighs most in the direction that the matrix nearly sends to zero, or -1. */
TURNBUCKLE_API tb_status tb_solver_estimate_condition(tb_solver* solver, const tb_matrix* matrix,
                                                      double* reciprocal, int64_t* column);

TURNBUCKLE_API tb_status tb_solver_get_analysis(const tb_solver* solver, tb_analysis* analysis);
TURNBUCKLE_API tb_status tb_solver_get_report(const tb_solver* solver, tb_solver_report* report);

/* Batches: many systems of one pattern, one in each SIMD lane or GPU thread block. */

typedef struct tb_batch tb_batch;

typedef int32_t tb_batch_layout;
enum {
  TB_PER_SYSTEM = 0, /* One system's values after another's. The faster on a GPU. */
  TB_INTERLEAVED = 1 /* Where tb_batch_get_positions() says. The faster on a CPU. */
};

/* Of the last solve. */
typedef struct tb_batch_report {
  size_t size;
  int64_t failed;    /* Systems whose status is not TB_OK. */
  int64_t repaired;  /* Systems that the shared pivot order did not suit, solved one by one. */
  int64_t repivoted; /* 1 if most were, so that later calls use another order. */
} tb_batch_report;

/* Plans for the pattern. Its values are not read, but must be there. A system's values are those of
 * all its ranges, one after another and unscaled. A whole matrix is solved as TB_GENERAL. */
TURNBUCKLE_API tb_status tb_batch_create(const tb_matrix* pattern, const tb_solver_options* options,
                                         tb_batch** batch);
TURNBUCKLE_API tb_status tb_batch_destroy(tb_batch* batch);

/* The length of the values' array. An interleaved one has spare places, which may hold anything. */
TURNBUCKLE_API tb_status tb_batch_get_value_count(const tb_batch* batch, tb_batch_layout layout,
                                                  int64_t systems, int64_t* value_count);
/* Where in that array each of one system's `count` values goes. The system and the positions count
 * from the pattern's base. They never change for this batch, but may differ for another. */
TURNBUCKLE_API tb_status tb_batch_get_positions(const tb_batch* batch, tb_batch_layout layout,
                                                int64_t system, int64_t count, int64_t* positions);

/* `b` holds `count` vectors of `n` values for the first system, then as many for the second, and so
 * on. `x` may be `b`. Every system is solved, and one that fails gets NaN in all of its `x`.
 * `statuses` gets one for each, and may be NULL. Returns that of the first system that failed.
 * A call with more systems than any before allocates. */
TURNBUCKLE_API tb_status tb_batch_solve(tb_batch* batch, tb_batch_layout layout, int64_t systems,
                                        int64_t value_count, const double* values, int64_t n,
                                        int64_t count, const double* b, double* x,
                                        tb_status* statuses);
/* Chooses the shared pivot order from one typical system, if the present one does not suit it. */
TURNBUCKLE_API tb_status tb_batch_repivot(tb_batch* batch, int64_t count, const double* values);

TURNBUCKLE_API tb_status tb_batch_get_analysis(const tb_batch* batch, tb_analysis* analysis);
TURNBUCKLE_API tb_status tb_batch_get_report(const tb_batch* batch, tb_batch_report* report);

#ifdef __cplusplus
}
#endif

#endif
