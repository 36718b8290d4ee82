/* What every part of the C API shares. It is C99, and may be included from C++.
 *
 * Failure. A call returns a tb_status, and tb_last_message() says more. None throws or aborts.
 *
 * Handles. A function that makes one stores it through its last argument, or NULL on failure.
 * A null handle, or one of another kind, is TB_INVALID_ARGUMENT, but NULL may be destroyed.
 * A handle serves one thread at a time, and separate handles may be used from separate threads.
 *
 * Structs that can grow. They begin with `size`, the caller's sizeof, and later releases add
 * members only at the end. The library touches no byte beyond `size`.
 * - Fill an input with its initialiser, as in tb_solver_options_init(&options, sizeof options),
 *   then set members by name. Members that an older program lacks get their defaults. Those that
 *   an older library lacks must be 0, or the call gives TB_UNSUPPORTED. An input whose defaults
 *   are all 0 has no initialiser.
 * - In a result, set only `size`, as in tb_analysis analysis = {.size = sizeof analysis}.
 *   Members that an older library lacks become 0.
 *
 * Constants keep their numbers for good. Their types are int32_t, whatever size an enum has. */
#ifndef TURNBUCKLE_C_CORE_H
#define TURNBUCKLE_C_CORE_H

#include <stddef.h>
#include <stdint.h>

#include "turnbuckle/core/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Above 0 is a numerical outcome; below 0 the call could not be carried out. Later releases may
 * add values. */
typedef int32_t tb_status;
enum {
  TB_OK = 0,

  TB_SINGULAR = 1,              /* A column depends on the others. */
  TB_NOT_POSITIVE_DEFINITE = 2, /* The matrix was declared positive definite and is not. */
  TB_NOT_SYMMETRIC = 3,         /* The matrix was declared symmetric and is not. */
  TB_NOT_FINITE = 4,            /* The input holds a NaN or an infinity, or a result overflowed. */
  TB_NEEDS_PIVOTING = 5,        /* The pivot order is unsafe, and a new one was not allowed. */
  TB_UNSTABLE = 6,              /* The factor grew so much that a solution must be refined. */
  TB_NO_CONVERGENCE = 7,        /* An iteration reached its limit. */
  TB_TOO_MANY_CONTACTS = 8,     /* There are more than room was made for. */

  TB_INVALID_ARGUMENT = -1,
  TB_INVALID_FILE = -2,
  TB_FILE_ACCESS = -3,
  TB_LIMIT_EXCEEDED = -4,
  TB_UNSUPPORTED = -5,
  TB_DEVICE_ERROR = -6, /* There is no GPU, or it failed. */
  TB_OUT_OF_MEMORY = -7,
  TB_INTERNAL_ERROR = -8 /* A fault in the library. */
};

/* Why this thread's last failed call failed, with the place and a remedy; "" if none has. The text
 * belongs to the thread, and lasts until its next failure. */
TURNBUCKLE_API const char* tb_last_message(void);
/* Copies a text in its place, for a wrapper that has failures of its own. NULL clears it. */
TURNBUCKLE_API void tb_set_last_message(const char* text);

/* A few words, such as "singular", that last for good. "unknown" for any other number. */
TURNBUCKLE_API const char* tb_status_name(tb_status status);

/* The linked library's version, as "major.minor.patch". */
TURNBUCKLE_API const char* tb_version(void);

#ifdef __cplusplus
}
#endif

#endif
