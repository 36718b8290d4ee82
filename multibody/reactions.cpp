#include "turnbuckle/multibody/reactions.hpp"

#include <algorithm>
#include <cmath>

#include "multibody/dynamics.hpp"

// The accelerations are solved for in equations where no nodes are shared. There each joint's
// multipliers are its reaction, and those that start from zero end as the least that balance.
namespace turnbuckle {

using detail::all;
using detail::at;
using detail::plain;
using detail::Vec3;

class Reactions::Workspace {
 public:
  explicit Workspace(const Model& model)
      : model_(model),
        equations_(detail::Access::of(model).unshared()),
        forms_(detail::translation(detail::Access::of(model).equations, equations_)),
        dynamics_(equations_),
        idle_(equations_.constraints.size()),
        attainable_(idle_.size()) {
    dynamics_.further_loads() = equations_.start.loads;
  }

  Status update(const State& state) {
    const detail::Variables& given = detail::Access::checked(model_, state);
    detail::Variables& now = dynamics_.now();
    for (Index node = 0; node < std::ssize(forms_); ++node) {
      at(now.positions, node) = forms_[node].value(given.positions);
      at(now.velocities, node) = forms_[node].sum(given.velocities);
      at(now.accelerations, node).setZero();
    }
    now.time = given.time;
    now.step = given.step;
    now.at_rest = given.at_rest;
    now.turns = given.turns;
    now.switches = given.switches;
    now.inputs = given.inputs;
    std::ranges::fill(now.multipliers, 0);
    apply(model_.contacts(state));
    Status status = dynamics_.factor_here();
    if (status == Status::ok) status = fit_velocities();
    if (status == Status::ok) status = dynamics_.accelerate(given.memories, 0);

    // What is left of irregular multipliers, once all that moves anything is gone, is a load that
    // redundant joints can put on each other unseen.
    for (std::size_t k = 0; k < idle_.size(); ++k)
      idle_[k] = std::sin(static_cast<double>((k + 1) * (k + 1)));
    for (int pass = 0; pass < 4 && status == Status::ok; ++pass) {
      attainable_ = idle_;
      status = dynamics_.keep_attainable(attainable_);
      all(idle_) -= all(attainable_);
    }
    is_ready_ = status == Status::ok;
    return status;
  }

  const detail::Variables& now() const {
    if (is_ready_) return dynamics_.now();
    throw Error(ErrorCode::invalid_argument, "Reactions", "it has no state",
                "Call update() first, and check its status");
  }
  const detail::Equations& equations() const { return equations_; }

  Reaction joint(Index index) const {
    const std::vector<Joint>& joints = model_.mechanism().joints;
    detail::check_index("joint", index, joints.size());
    const Joint& joint = joints[index];
    const int side = joint.bodies[1] == ground ? 0 : 1;
    const Vector3 point = joint.second_point.value_or(joint.point);
    const Vec3 centre = detail::vec(point) - equations_.coordinates.origin +
                        equations_.change_at(joint.bodies[1], point, now().positions, true);
    const detail::Frame& frame = equations_.coordinates.frames[joint.bodies[side]];
    const double sign = side == 1 ? 1 : -1;
    Reaction reaction{wrench_on(frame, centre, index, now().multipliers, sign)};
    const Wrench unseen = wrench_on(frame, centre, index, idle_, sign);
    const double small = least_idle / equations_.metres[equations_.first_constraints[index]];
    for (int k = 0; k < 3; ++k) {
      reaction.force_is_unique[k] = std::abs(unseen.force[k]) < small;
      reaction.torque_is_unique[k] = std::abs(unseen.torque[k]) < small * frame.size;
    }
    return reaction;
  }

  Effort constraint(Index index) const {
    const Mechanism& mechanism = model_.mechanism();
    detail::check_index("constraint", index, mechanism.constraints.size());
    // Each has one gauge, and they come last.
    const auto& own = *(equations_.gauged.end() - std::ssize(mechanism.constraints) + index);
    if (!own.is_on(now())) return {};
    return {-own.scale * now().multipliers[own.number], std::abs(idle_[own.number]) < least_idle};
  }

 private:
  static constexpr double least_idle = 1e-6;

  void apply(std::span<const Contact> contacts) {
    detail::NodeVector& loads = dynamics_.further_loads();
    std::ranges::fill(loads, 0);
    for (const Contact& contact : contacts) {
      for (const int side : {0, 1}) {
        const Vec3 force = (side == 0 ? -1 : 1) * detail::vec(contact.force);
        equations_.body(contact.bodies[side])
            .add_load({plain(force), plain(detail::vec(contact.arms[side]).cross(force))},
                      dynamics_.now().positions, loads);
      }
    }
  }

  /// The conserving scheme's velocities keep to the joints only in the mean over a step.
  Status fit_velocities() {
    std::ranges::fill(momentum_, 0);
    equations_.inertia.add_product(dynamics_.now().velocities, momentum_);
    return dynamics_.fit_velocities(momentum_);
  }

  Wrench wrench_on(const detail::Frame& frame, const Vec3& centre, Index joint,
                   const std::vector<double>& multipliers, double sign) const {
    const std::vector<detail::Gradient>& gradients = equations_.gradients;
    const auto first_of = [&](Index part) {
      return std::ranges::lower_bound(gradients, equations_.first_constraints[part], {},
                                      &detail::Gradient::constraint) -
             gradients.begin();
    };
    Vec3 force = Vec3::Zero();
    Vec3 torque = Vec3::Zero();
    for (auto k = first_of(joint), end = first_of(joint + 1); k < end; ++k) {
      const auto node = std::ranges::find(frame.nodes, gradients[k].node, &detail::Node::index);
      if (node == frame.nodes.end()) continue;
      const Vec3 pull =
          -sign * multipliers[gradients[k].constraint] * dynamics_.constraints().jacobian()[k];
      const Vec3 value = at(now().positions, node->index);
      if (node->is_point) force += pull;
      torque += (node->is_point ? Vec3(value - centre) : value).cross(pull);
    }
    return {plain(force), plain(torque)};
  }

  Model model_;
  detail::Equations equations_;
  std::vector<detail::Form> forms_;
  detail::Dynamics dynamics_;
  detail::NodeVector momentum_ = equations_.start.velocities;
  std::vector<double> idle_;
  std::vector<double> attainable_;
  bool is_ready_ = false;
};

Reactions::Reactions(const Model& model) : workspace_(std::make_unique<Workspace>(model)) {}
Reactions::Reactions(Reactions&& other) noexcept = default;
Reactions& Reactions::operator=(Reactions&& other) noexcept = default;
Reactions::~Reactions() = default;

Status Reactions::update(const State& state) { return workspace_->update(state); }

Vector3 Reactions::acceleration(Index body, const Vector3& point) const {
  return plain(
      workspace_->equations().change_at(body, point, workspace_->now().accelerations, false));
}

Vector3 Reactions::angular_acceleration(Index body) const {
  const detail::Variables& now = workspace_->now();
  return workspace_->equations()
      .body(body)
      .twist(now.positions, now.accelerations)
      .angular_velocity;
}

Reaction Reactions::joint(Index joint) const { return workspace_->joint(joint); }
Effort Reactions::constraint(Index constraint) const { return workspace_->constraint(constraint); }

}  // namespace turnbuckle
