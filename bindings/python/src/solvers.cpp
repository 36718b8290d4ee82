#include "bindings/python/src/binding.hpp"

namespace turnbuckle::python {

void bind_solvers(nb::module_& core) { core.def_submodule("solvers"); }

}  // namespace turnbuckle::python
