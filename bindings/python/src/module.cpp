#include <cstdio>

#include "apps/command_line.hpp"
#include "bindings/python/src/binding.hpp"
#include "turnbuckle/core/version.hpp"

namespace turnbuckle::python {
namespace {

int run_command_line(const nb::list& words) {
  std::vector<const char*> pointers;
  for (const nb::handle word : words) pointers.push_back(nb::cast<nb::bytes>(word).c_str());
  const int status = app::run_command_line(static_cast<int>(pointers.size()), pointers.data());
  std::fflush(nullptr);
  return status;
}

}  // namespace
}  // namespace turnbuckle::python

NB_MODULE(_core, core) {
  using namespace turnbuckle::python;
  nb::set_leak_warnings(false);  // The library never prints.
  core.attr("version") = to_text(turnbuckle::version());
  core.def("run_command_line", &run_command_line, nb::arg("words"));
  bind_errors();
  bind_solvers(core);
  bind_scenes(core);
}
