#include "bindings/python/src/binding.hpp"

namespace turnbuckle::python {

void bind_scenes(nb::module_& core) { core.def_submodule("scenes"); }

}  // namespace turnbuckle::python
