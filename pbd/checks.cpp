#include <fmt/core.h>

#include "collision/soft/checks.hpp"
#include "pbd/checks.hpp"

namespace turnbuckle {

using namespace detail::soft;

namespace {

void check_constraints(const PbdConstraints& given, int dimension) {
  const auto check = [&](const char* name, const std::optional<double>& value, bool applies,
                         const char* owner) {
    if (!value) return;
    const std::string place = std::string("constraints.") + name;
    if (!applies) fail(place, fmt::format("only {} has these", owner), "Leave it out");
    check_range(place, *value, 0, given.classic ? 1 : 1e15);
  };
  check("distance", given.distance, dimension > 0, "a mesh with elements");
  check("bending", given.bending, dimension == 2, "a cloth");
  check("area", given.area, dimension == 2, "a cloth");
  check("volume", given.volume, dimension == 3, "a solid");
}

}  // namespace

void detail::check_body(const PbdBody& body) {
  const int dimension = body.mesh.dimension();
  if (body.radius) {
    check_range("radius", *body.radius, dimension == 3 ? 0 : 1e-9, 1e6);
  } else if (dimension == 0) {
    fail("radius", "a mesh with no elements is loose grains, which need this", "Give their radius");
  }
  check_makeup(body.mesh, makeup_of(body), !body.constraints);
  check_range("tear_strain", body.tear_strain, 1e-6, HUGE_VAL);
  if (body.constraints) check_constraints(*body.constraints, dimension);
}

}  // namespace turnbuckle
