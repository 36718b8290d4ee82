/* The whole C API. Link turnbuckle::c, or for the solvers alone include turnbuckle/c/solvers.h and
 * link turnbuckle::c_solvers. */
#ifndef TURNBUCKLE_TURNBUCKLE_H
#define TURNBUCKLE_TURNBUCKLE_H

#include "turnbuckle/c/scene.h"
#include "turnbuckle/c/snapshot.h"
#include "turnbuckle/c/solvers.h"

#endif
