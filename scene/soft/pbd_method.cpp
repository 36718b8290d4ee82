#include <fmt/core.h>

#include "multibody/contact/plan.hpp"
#include "scene/soft/checks.hpp"
#include "scene/soft/method.hpp"

namespace turnbuckle::detail {
namespace {

class PbdMethod final : public MethodOf<PbdSystem> {
 public:
  using MethodOf::MethodOf;

  Status step(Coupling& coupling) override {
    if (const Status status = coupling.foresee(mass_); status != Status::ok) return status;
    const auto rigids = static_cast<Index>(coupling.bodies().size());
    for (Index k = 0; k < rigids; ++k) system_.move(k, coupling.motion(k));
    const Status status = step_and_wait();
    for (Index k = 0; k < rigids; ++k) coupling.set_load(k, system_.load(k));
    return status;
  }

  void add_body(Index body, const Deformable& own, const Coupling& coupling) {
    for (const double mass : masses(body)) mass_ += mass;
    for (const auto& [owner, vertices] : own.attachments) {
      if (owner == ground) continue;
      const auto rigid = std::ranges::find(coupling.bodies(), owner) - coupling.bodies().begin();
      for (const Index vertex : vertices) system_.attach(body, vertex, static_cast<Index>(rigid));
    }
  }

  std::span<const Vector3> positions(Index body) const override { return system_.positions(body); }
  std::span<const Vector3> velocities(Index body) const override {
    return system_.velocities(body);
  }
  std::span<const double> masses(Index body) const override { return system_.masses(body); }
  std::span<const Index> parents(Index body) const override { return system_.parents(body); }
  const Mesh& mesh(Index body) const override { return system_.mesh(body); }
  void pin(Index body, Index vertex, const Vector3& target) override {
    system_.pin(body, vertex, target);
  }
  void set_forces(Index body, std::span<const Vector3> forces) override {
    system_.set_forces(body, forces);
  }

 private:
  double mass_ = 0;
};

/// What the scene may put on a cloth or a rope: weights, blows, loads, and any push of a tool.
double heaviest_load(const Scene& scene, const Coupling& coupling) {
  if (std::ranges::any_of(scene.tools, [](const Tool& own) {
        return !std::holds_alternative<tool::Knife>(own.kind);
      }))
    return HUGE_VAL;
  double load = 0;
  Eigen::AlignedBox3d box;
  for (const Deformable& own : scene.deformables) {
    for (const auto& [vertices, force] : own.loads)
      load += static_cast<double>(vertices.size()) * vec(force).norm();
    for (const Vector3& vertex : mesh_of(own).vertices) box.extend(vec(vertex));
  }
  if (coupling.bodies().empty()) return load;
  if (!scene.mechanism.forces.empty() || !scene.mechanism.constraints.empty()) return HUGE_VAL;
  const double gravity = vec(scene.mechanism.gravity).norm(),
               braking = 0.1 * box.diagonal().norm() + 1e-30;
  for (const Body& body : scene.mechanism.bodies) {
    const double fall = box.exteriorDistance(vec(body.position));
    load +=
        body.mass * (gravity + (vec(body.velocity).squaredNorm() + 2 * gravity * fall) / braking);
  }
  return load;
}

}  // namespace

std::unique_ptr<SoftMethod> make_pbd_method(const Scene& scene,
                                            const std::vector<Index>& deformables,
                                            const Coupling& coupling) {
  std::vector<PbdBody> bodies;
  bodies.reserve(deformables.size());
  for (const Index k : deformables) bodies.push_back(std::get<PbdBody>(scene.deformables[k].body));
  PbdOptions options = scene.pbd;
  options.gravity = scene.mechanism.gravity;
  options.step = scene.time.step;
  options.heaviest_load = std::max(options.heaviest_load, heaviest_load(scene, coupling));
  PbdSurroundings surroundings{scene.mechanism.ground_shapes, {}, tools_at_start(scene)};
  for (const Index body : coupling.bodies()) {
    const Body& own = scene.mechanism.bodies[body];
    const Mat3 axes = rotation(own.orientation);
    PbdRigid& rigid = surroundings.rigids.emplace_back();
    rigid.pose = {own.position, {plain(axes.col(0)), plain(axes.col(1)), plain(axes.col(2))}};
    // The model allows terrain only on a body that is welded to the ground.
    for (const Shape& shape : own.shapes) {
      if (is_terrain(shape)) surroundings.ground.push_back(in_world(shape, own));
      if (!is_terrain(shape)) rigid.shapes.push_back(shape);
    }
  }
  try {
    auto method = std::make_unique<PbdMethod>(PbdSystem(std::move(bodies), options, surroundings));
    for (Index k = 0; k < std::ssize(deformables); ++k)
      method->add_body(k, scene.deformables[deformables[k]], coupling);
    return method;
  } catch (const Error& error) {
    std::string place = error.place() == "step" ? "time.step" : error.place();
    if (place.starts_with("bodies["))
      place.replace(0, place.find(']'),
                    fmt::format("deformables[{}", deformables[std::stoul(place.substr(7))]));
    throw Error(error.code(), place, error.problem(), error.remedy());
  }
}

}  // namespace turnbuckle::detail
