#include <fmt/core.h>

#include <numeric>

#include "fem/stress.hpp"
#include "scene/links/link_shape.hpp"
#include "scene/links/links.hpp"
#include "scene/soft/method.hpp"

namespace turnbuckle::detail {
namespace {

bool holds_a_vertex(const LinkShape& shape) {
  return std::ranges::any_of(shape.solid().free_vertices, [&](Eigen::Index vertex) {
    return shape.fields().middleRows<3>(3 * vertex).isZero(0);
  });
}

std::vector<std::string> warnings_about(const Scene& scene, Index deformable,
                                        const LinkShape& shape) {
  const Mechanism& mechanism = scene.mechanism;
  const auto has_shapes = [](const Body& body) { return !body.shapes.empty(); };
  std::vector<std::string> warnings;
  if (!mechanism.ground_shapes.empty() || std::ranges::any_of(mechanism.bodies, has_shapes) ||
      !scene.tools.empty() || !std::ranges::all_of(scene.deformables, is_link)) {
    warnings.push_back(fmt::format(
        "deformables[{}] is a flexible link, so its mesh meets no shapes, tools or deformables.",
        deformable));
  }
  const auto& body = std::get<FemBody>(scene.deformables[deformable].body);
  if (body.scheme != FemScheme::newmark) {
    warnings.push_back(fmt::format(
        R"(deformables[{}] is a flexible link, so the "scheme" of "time" holds, and not its own.)",
        deformable));
  }
  const std::vector<VertexAttachment>& sets = scene.deformables[deformable].attachments;
  if (sets.empty() && body.fixed.empty() && holds_a_vertex(shape)) {
    warnings.push_back(fmt::format(
        R"(deformables[{}] flies free, but its model was made with supports. Give them as "fixed", or reduce it again.)",
        deformable));
  }
  for (std::size_t k = 0; k < sets.size(); ++k) {
    if (shape.keeps_straight(sets[k].vertices)) continue;
    warnings.push_back(fmt::format(
        "deformables[{}].attachments[{}] is not one that the model was made for, so only its mean "
        "position and rotation are held, and the link may be too stiff. Reduce it again.",
        deformable, k));
  }
  return warnings;
}

/// Works out the vertices when it is asked, from x = r + A (X - X0 + U z).
class LinkMethod final : public SoftMethod {
 public:
  LinkMethod(const Scene& scene, Index deformable, const Model& model, const State& state)
      : body_(std::get<FemBody>(scene.deformables[deformable].body)),
        shape_(body_),
        warnings_(warnings_about(scene, deformable, shape_)),
        link_(Access::of(model)
                  .equations.links[scene.mechanism.links.size() +
                                   std::ranges::count_if(
                                       std::span(scene.deformables).first(deformable), is_link)]),
        frame_(Access::of(model).equations.body(link_.link->frame)),
        centre_(vec(model.mechanism().bodies[link_.link->frame].position)),
        state_(state),
        parents_(body_.mesh.vertices.size()),
        stresses_(parents_.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (Field* field : {&displacements_, &rates_}) {
      field->z.setZero(link_.link->size);
      field->values.resize(parents_.size());
    }
    positions_ = velocities_ = displacements_.values;
  }

  Status step(Coupling& /*coupling*/) override { return Status::ok; }
  std::optional<Status> settle() override { return Status::ok; }
  int substeps() const override { return 1; }
  std::vector<std::string> warnings() const override { return warnings_; }

  std::span<const Vector3> positions(Index /*body*/) const override {
    const NodeVector& nodes = Access::of(state_).positions;
    const std::array<Vec3, 4> frame = frame_.values(nodes);
    update(displacements_, nodes);
    for (std::size_t v = 0; v < positions_.size(); ++v)
      positions_[v] = plain(frame[0] + turned(frame, local(v)));
    return positions_;
  }

  std::span<const Vector3> velocities(Index /*body*/) const override {
    const Variables& now = Access::of(state_);
    const std::array<Vec3, 4> frame = frame_.values(now.positions);
    std::array<Vec3, 4> rates;
    for (int k = 0; k < 4; ++k) rates[k] = frame_.forms[k].sum(now.velocities);
    update(displacements_, now.positions);
    update(rates_, now.velocities);
    for (std::size_t v = 0; v < velocities_.size(); ++v) {
      velocities_[v] =
          plain(rates[0] + turned(rates, local(v)) + turned(frame, vec(rates_.values[v])));
    }
    return velocities_;
  }

  std::span<const double> stresses(Index /*body*/) const override {
    update(displacements_, Access::of(state_).positions);
    fem::von_mises(shape_.solid(), displacements_.values, stresses_);
    return stresses_;
  }

  std::span<const double> masses(Index /*body*/) const override { return shape_.solid().masses; }
  std::span<const Index> parents(Index /*body*/) const override { return parents_; }
  const Mesh& mesh(Index /*body*/) const override { return body_.mesh; }

  // The mechanism has all of these, and its holds and loads too.
  double energy() const override { return 0; }
  double kinetic_energy() const override { return 0; }
  Momentum momentum() const override { return {}; }
  void pin(Index /*body*/, Index /*vertex*/, const Vector3& /*target*/) override {}
  void set_forces(Index /*body*/, std::span<const Vector3> /*forces*/) override {}

  void move_tool(Index /*tool*/, const ToolState& /*target*/) override {}
  Wrench tool_load(Index /*tool*/) const override { return {}; }

 private:
  /// U z, for the z that it was last asked for.
  struct Field {
    Eigen::VectorXd z;
    std::vector<Vector3> values;
  };

  void update(Field& field, const NodeVector& nodes) const {
    const auto z = all(nodes).segment(Eigen::Index{3} * link_.first, field.z.size());
    if (z == field.z) return;
    field.z = z;
    Eigen::VectorXd::Map(field.values[0].data(), shape_.fields().rows()).noalias() =
        shape_.fields() * field.z;
  }

  Vec3 local(std::size_t vertex) const {
    return vec(body_.mesh.vertices[vertex]) - centre_ + vec(displacements_.values[vertex]);
  }
  static Vec3 turned(const std::array<Vec3, 4>& frame, const Vec3& local) {
    return local.x() * frame[1] + local.y() * frame[2] + local.z() * frame[3];
  }

  FemBody body_;
  LinkShape shape_;
  std::vector<std::string> warnings_;
  const LinkEquations& link_;
  const BodyForms& frame_;
  Vec3 centre_;
  const State& state_;
  std::vector<Index> parents_;
  mutable Field displacements_;
  mutable Field rates_;
  mutable std::vector<Vector3> positions_;
  mutable std::vector<Vector3> velocities_;
  mutable std::vector<double> stresses_;
};

}  // namespace

std::unique_ptr<SoftMethod> make_link_method(const Scene& scene, Index deformable,
                                             Coupling& coupling) {
  return std::make_unique<LinkMethod>(scene, deformable, coupling.model(), coupling.state());
}

}  // namespace turnbuckle::detail
