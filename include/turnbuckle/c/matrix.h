/* Square sparse matrices for the C API: the caller's own arrays, or triplets assembled here. */
#ifndef TURNBUCKLE_C_MATRIX_H
#define TURNBUCKLE_C_MATRIX_H

#include "turnbuckle/c/core.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t tb_layout;
enum { TB_COO = 0, TB_CSR = 1, TB_CSC = 2 };

/* A triangle stands for a symmetric matrix. */
typedef int32_t tb_matrix_part;
enum { TB_WHOLE = 0, TB_LOWER = 1, TB_UPPER = 2 };

/* Triplets in ranges that can be updated, scaled or switched off alone. */
typedef struct tb_assembly tb_assembly;

/* Says where a matrix is. Nothing that takes one keeps it, or copies its values. Entries may come
 * in any order, and repeated ones add up. Every default is 0, so there is no initialiser:
 *
 *   tb_matrix a = {.size = sizeof a, .n = n, .count = count, .rows = i, .columns = j, .values = v};
 *   tb_matrix b = {.size = sizeof b, .assembly = assembly}; */
typedef struct tb_matrix {
  size_t size;
  const tb_assembly* assembly; /* If this is set, `n` and `count` must be 0. */
  int64_t n;                   /* Rows, and columns. */
  int64_t count;               /* Entries. */
  tb_layout layout;
  tb_matrix_part part;
  int64_t base; /* 0 or 1: what indices count from, here and in messages and results. */
  /* `count` indices each. But in TB_CSR `rows` holds where the n rows start and where the last one
   * ends, and in TB_CSC `columns` does. */
  const int32_t* rows;
  const int32_t* columns;
  const int64_t* rows64; /* Each in place of the narrow one. */
  const int64_t* columns64;
  const double* values;
} tb_matrix;

/* An empty n x n matrix with one range, which is range 0 whatever `base` is. */
TURNBUCKLE_API tb_status tb_assembly_create(int64_t n, tb_matrix_part part, int32_t base,
                                            tb_assembly** assembly);
/* A Matrix Market file as range 0. A symmetric one gives TB_LOWER. */
TURNBUCKLE_API tb_status tb_assembly_read(const char* path, int32_t base, tb_assembly** assembly);
TURNBUCKLE_API tb_status tb_assembly_destroy(tb_assembly* assembly);

/* Adds range 1, then 2, and so on. If `constant` is not 0, a solver sums the range once, and again
 * only after it is changed or rescaled. */
TURNBUCKLE_API tb_status tb_assembly_add_range(tb_assembly* assembly, int32_t constant,
                                               int32_t* range);
TURNBUCKLE_API tb_status tb_assembly_add(tb_assembly* assembly, int32_t range, int64_t row,
                                         int64_t column, double value);
/* Removes the range's triplets and keeps their memory. Adding the same ones costs no analysis. */
TURNBUCKLE_API tb_status tb_assembly_clear(tb_assembly* assembly, int32_t range);

/* One value for each of the range's triplets, in the order that they were added. */
TURNBUCKLE_API tb_status tb_assembly_set_values(tb_assembly* assembly, int32_t range, int64_t count,
                                                const double* values);
TURNBUCKLE_API tb_status tb_assembly_set_scale(tb_assembly* assembly, int32_t range, double scale);
/* A range that is off stays in the pattern, so switching costs no analysis. */
TURNBUCKLE_API tb_status tb_assembly_set_enabled(tb_assembly* assembly, int32_t range,
                                                 int32_t enabled);

/* Fills `triplets`, as a result, with one range: unscaled, 32-bit and 0-based. Its arrays last
 * until that range is added to or cleared, or the assembly is destroyed. */
TURNBUCKLE_API tb_status tb_assembly_get_range(const tb_assembly* assembly, int32_t range,
                                               tb_matrix* triplets);

#ifdef __cplusplus
}
#endif

#endif
