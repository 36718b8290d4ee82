#include "collision/soft/checks.hpp"

#include <fmt/core.h>

#include "collision/narrow/vec.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail::soft {
namespace {

void check_materials(const Mesh& mesh, bool has_masses, bool is_elastic) {
  if (mesh.materials.empty()) {
    if (!has_masses || is_elastic)
      fail("mesh.materials", "it has no material", "Give its density, young and poisson");
    return;
  }
  std::vector<bool> is_used(mesh.materials.size());
  is_used[0] = mesh.material_of.empty();
  for (const Index k : mesh.material_of) is_used[k] = true;
  for (std::size_t k = 0; k < is_used.size(); ++k) {
    if (!is_used[k]) continue;
    const ElasticMaterial& material = mesh.materials[k];
    const std::string place = fmt::format("mesh.materials[{}]", k);
    check_range(place + ".density", material.density, 1e-9, 1e9);
    if (!is_elastic) continue;
    if (!material.other_law.empty()) {
      fail(place,
           fmt::format("the material {} is {}, which is not supported", in_quotes(material.name),
                       in_quotes(material.other_law)),
           "Give it a density, young and poisson", ErrorCode::unsupported);
    }
    check_range(place + ".young", material.young, 1e-9, 1e15);
    check_range(place + ".poisson", material.poisson, 0, 0.5);
  }
}

}  // namespace

void fail(const std::string& place, std::string problem, std::string remedy, ErrorCode code) {
  throw Error(code, place, std::move(problem), std::move(remedy));
}

void check_vector(const char* place, const Vector3& vector) {
  for (const double value : vector) {
    if (!(std::abs(value) <= 1e15)) check_range(place, value, -1e15, 1e15);
  }
}

void check_number(const char* place, Index number, std::size_t count) {
  if (number >= 0 && static_cast<std::size_t>(number) < count) return;
  fail(place, fmt::format("there is no number {} among {}", number, count), "Count from 0");
}

void check_pose(const char* place, const Pose& pose) {
  using narrow::to_vec;
  check_vector(place, pose.position);
  const narrow::Vec x = to_vec(pose.axes[0]), y = to_vec(pose.axes[1]), z = to_vec(pose.axes[2]);
  if (squared(cross(x, y) - z) + squared(cross(y, z) - x) + std::abs(squared(y) - 1) < 1e-2 &&
      squared(x) > 0.5)
    return;
  fail(place, "the axes are not those of a rotation", "Give right-handed unit vectors");
}

void check_state(const ToolState& state) {
  check_vector("position", state.position);
  const auto [w, x, y, z] = state.orientation;
  if (const double size = w * w + x * x + y * y + z * z; !(size > 1e-24 && size < 1e24))
    fail("orientation", "it is no rotation", "Give w, x, y and z, such as 1, 0, 0, 0");
  if (!(state.opening >= 0 && state.opening <= 1)) check_range("opening", state.opening, 0, 1);
}

void check_values(const char* place, std::span<const Vector3> values, const Substance& body) {
  if (std::ssize(values) != body.count()) {
    fail(place, fmt::format("there are {} values for {} vertices", values.size(), body.count()),
         "Give one for each, with those that cuts have added");
  }
  for (const Vector3& value : values) check_vector(place, value);
}

void check_makeup(const Mesh& mesh, const Makeup& makeup, bool is_elastic) {
  within("mesh", [&] { check_mesh(mesh); });
  const std::size_t count = mesh.vertices.size();
  if (count == 0) fail("mesh", "it has no vertices", "Give it some");
  if (count > most_particles) {
    fail("mesh", fmt::format("it has over {} vertices", most_particles), "Use a coarser one",
         ErrorCode::limit_exceeded);
  }
  for (const Vector3& vertex : mesh.vertices) check_vector("mesh", vertex);
  check_materials(mesh, !makeup.masses.empty(), is_elastic && mesh.dimension() > 0);
  for (const Index vertex : makeup.fixed) check_number("fixed", vertex, count);
  check_vector("velocity", makeup.velocity);
  check_vector("angular_velocity", makeup.angular_velocity);
  check_range("damping", makeup.damping, 0, 1e12);
  check_range("thickness", makeup.thickness, 1e-12, 2e6);
  check_range("friction", makeup.friction, 0, 1e3);
  if (makeup.masses.size() > 1 && makeup.masses.size() != count) {
    fail("masses", fmt::format("there are {} for {} vertices", makeup.masses.size(), count),
         "Give one for each, or one for all");
  }
  for (const double mass : makeup.masses) check_range("masses", mass, 1e-18, 1e15);
}

void warn_of_rounding(const Substance& body, const Vec& gravity, double substep,
                      std::vector<std::string>& warnings) {
  constexpr std::string_view text =
      "a substep's fall is lost in the rounding of single precision, so slow motion is wrong. Use "
      "double, or a scene nearer the origin.";
  double furthest = 0;
  for (Index k = 0; k < body.count(); ++k) furthest = std::max(furthest, length(body.rest(k)));
  const double fall = length(gravity) * substep * substep;
  if (fall > 0 && fall < 1e-7 * furthest && std::ranges::count(warnings, text) == 0)
    warnings.emplace_back(text);
}

}  // namespace turnbuckle::detail::soft
