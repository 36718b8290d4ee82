/* The headers are C99, and no struct has padding in which a later member could hide. */
#include "turnbuckle/c/solvers.h"
