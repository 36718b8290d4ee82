#include "scene/soft/soft_scene.hpp"

#include <fmt/core.h>

#include "scene/links/links.hpp"
#include "scene/soft/checks.hpp"
#include "turnbuckle/multibody/equilibrium.hpp"

namespace turnbuckle::detail {
namespace {

bool has_mechanism(const Scene& scene) {
  return !scene.mechanism.bodies.empty() || std::ranges::any_of(scene.deformables, is_link);
}

IntegratorOptions options_for(const Scene& scene, IntegratorOptions options) {
  if (!has_mechanism(scene)) options.solver = {};
  options.step = scene.time.step;
  // The trapezoidal rule would leave half of a step's impulse for the next.
  options.scheme = scene.time.scheme.value_or(Scheme::conserving);
  options.step_error = 0;
  return options;
}

}  // namespace

SoftScene::SoftScene(const Scene& scene, const IntegratorOptions& options)
    : coupling(scene, options_for(scene, options)),
      seats(scene.deformables.size()),
      step_(scene.time.step),
      has_bodies_(has_mechanism(scene)),
      solver_(options.solver) {
  make_methods(scene);
  for (Index k = 0; k < std::ssize(scene.deformables); ++k) set_up(scene, k);
  for (const Tool& tool : scene.tools) tools.push_back({tool, tool_at(tool, 0), {}});
}

StepResult SoftScene::step() {
  if (!coupling.started()) return {coupling.started().status};
  for (Pins& pins : moving_) move_pins(pins, time() + step_);
  for (Index k = 0; k < std::ssize(tools); ++k) {
    HeldTool& own = tools[k];
    own.state = own.tool.path.empty() ? own.target : tool_at(own.tool, time() + step_);
    for (const auto& method : methods) method->move_tool(k, own.state);
  }
  for (const auto& method : methods) {
    if (const Status status = method->step(coupling); status != Status::ok) return {status};
  }
  ++steps_;
  StepResult result = coupling.step();
  if (!has_bodies_) result.constraint_error = 0;
  return result;
}

Status SoftScene::settle() {
  if (!coupling.started()) return coupling.started().status;
  for (Pins& pins : moving_) move_pins(pins, time());
  for (Index k = 0; k < std::ssize(seats); ++k) {
    const std::optional<Status> status = seats[k].method->settle();
    if (!status) {
      throw Error(ErrorCode::unsupported, fmt::format("deformables[{}].method", k),
                  "this one has no statics", R"(Use "fem", or run it with damping)");
    }
    if (*status != Status::ok) return *status;
  }
  return has_bodies_ ? find_equilibrium(coupling.model(), coupling.state(), solver_).status
                     : Status::ok;
}

void SoftScene::make_methods(const Scene& scene) {
  std::vector<Index> of_pbd;
  for (Index k = 0; k < std::ssize(scene.deformables); ++k) {
    if (std::holds_alternative<PbdBody>(scene.deformables[k].body)) {
      of_pbd.push_back(k);
      continue;
    }
    if (is_link(scene.deformables[k])) {
      seats[k] = {methods.emplace_back(make_link_method(scene, k, coupling)).get(), 0};
      continue;
    }
    const bool is_fem = std::holds_alternative<FemBody>(scene.deformables[k].body);
    methods.push_back(is_fem ? make_fem_method(scene, k) : make_spring_method(scene, k));
    seats[k] = {methods.back().get(), 0};
    if (seats.size() == 1 && coupling.bodies().empty()) continue;
    warnings.push_back(
        fmt::format("deformables[{}] is of {}, so it meets only the ground and the tools.", k,
                    is_fem ? "finite elements" : "springs"));
  }
  if (!of_pbd.empty()) methods.push_back(make_pbd_method(scene, of_pbd, coupling));
  for (const Index body : coupling.bodies()) {
    if (of_pbd.empty() || std::ranges::none_of(scene.mechanism.bodies[body].shapes, is_terrain))
      continue;
    warnings.push_back(fmt::format(
        "bodies[{}] has a plane, a mesh or a height field. Deformables meet that as the ground, so "
        "the body's joints do not feel them.",
        body));
  }
  for (Index k = 0; k < std::ssize(of_pbd); ++k) seats[of_pbd[k]] = {methods.back().get(), k};
}

void SoftScene::set_up(const Scene& scene, Index k) {
  const Deformable& own = scene.deformables[k];
  const auto [method, body] = seats[k];
  const std::vector<Vector3>& drawn = mesh_of(own).vertices;
  for (const auto& [owner, vertices] : own.attachments) {
    if (owner != ground) continue;
    for (const Index vertex : vertices) method->pin(body, vertex, drawn[vertex]);
  }
  for (const MovingPins& pins : own.moving) {
    moving_.push_back({seats[k], pins.vertices, {}, drawn.size()});
    for (const Signal& signal : pins.offset)
      moving_.back().offset.emplace_back(signal, scene.mechanism.inputs);
  }
  if (own.loads.empty()) return;
  std::vector<Vector3> forces(drawn.size());
  for (const auto& [vertices, force] : own.loads) {
    for (const Index vertex : vertices) forces[vertex] = plain(vec(forces[vertex]) + vec(force));
  }
  method->set_forces(body, forces);
}

void SoftScene::move_pins(Pins& pins, double time) {
  const auto [method, body] = pins.seat;
  const std::span<const Index> parents = method->parents(body);
  for (; pins.known < parents.size(); ++pins.known) {
    if (std::ranges::count(pins.vertices, parents[pins.known]) > 0)
      pins.vertices.push_back(static_cast<Index>(pins.known));
  }
  const Moment moment{time, 0, Access::of(coupling.state())};
  const Vec3 offset(pins.offset[0].held(moment), pins.offset[1].held(moment),
                    pins.offset[2].held(moment));
  for (const Index vertex : pins.vertices)
    method->pin(body, vertex, plain(vec(method->mesh(body).vertices[vertex]) + offset));
}

}  // namespace turnbuckle::detail
