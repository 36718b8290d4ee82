#include "scene/soft/coupling.hpp"

#include <Eigen/LU>
#include <numeric>
#include <utility>

#include "multibody/contact/means.hpp"
#include "multibody/equations.hpp"
#include "multibody/inertia_tensor.hpp"
#include "multibody/links/link.hpp"
#include "scene/soft/checks.hpp"

namespace turnbuckle::detail {
namespace {

bool is_attached(const Scene& scene, Index body) {
  return std::ranges::any_of(scene.deformables, [&](const Deformable& deformable) {
    return std::holds_alternative<PbdBody>(deformable.body) &&
           std::ranges::count(deformable.attachments, body, &VertexAttachment::body) > 0;
  });
}

std::vector<Index> coupled_bodies(const Scene& scene) {
  std::vector<Index> bodies;
  for (Index k = 0; k < std::ssize(scene.mechanism.bodies); ++k) {
    if (!scene.mechanism.bodies[k].shapes.empty() || is_attached(scene, k)) bodies.push_back(k);
  }
  return bodies;
}

Coupling::Vector6 joined(const Vector3& first, const Vector3& second) {
  return (Coupling::Vector6() << vec(first), vec(second)).finished();
}

Wrench wrench_of(const Coupling::Vector6& load) {
  return {plain(load.head<3>()), plain(load.tail<3>())};
}

}  // namespace

Coupling::Coupling(const Scene& scene, const IntegratorOptions& options)
    : step_(options.step),
      bodies_(coupled_bodies(scene)),
      applied_(std::make_shared<std::vector<Wrench>>(bodies_.size())),
      model_(with_loads(scene)),
      integrator_(model_, options),
      started_(integrator_.start(state_)),
      stand_ins_(bodies_.size()),
      busy_(model_.mechanism().bodies.size()),
      firmness_(busy_.size()) {
  trial_ = parted_ = state_;
  means_.reserve(Access::of(model_).contact.capacity);
  find_groups(scene);
  if (!std::ranges::all_of(stand_ins_, &StandIn::is_free)) mobilities_.emplace(model_);
}

Mechanism Coupling::with_loads(const Scene& scene) const {
  Mechanism mechanism = with_a_body(scene);
  for (std::size_t k = 0; k < bodies_.size(); ++k) {
    mechanism.forces.emplace_back(
        UserForce{{bodies_[k], ground}, [applied = applied_, k](double, const auto&, const auto&) {
                    return std::array{(*applied)[k], Wrench{}};
                  }});
  }
  return mechanism;
}

void Coupling::find_groups(const Scene& scene) {
  const Mechanism& mechanism = model_.mechanism();
  std::vector<Index> leaders(mechanism.bodies.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](Index body) {
    while (leaders[body] != body) body = leaders[body] = leaders[leaders[body]];
    return body;
  };
  std::vector<bool> is_jointed(leaders.size(), !mechanism.constraints.empty());
  const auto join = [&](Index a, Index b) {
    for (const Index body : {a, b}) {
      if (body != ground) is_jointed[body] = true;
    }
    if (a != ground && b != ground) leaders[leader(a)] = leader(b);
  };
  for (const Joint& joint : mechanism.joints) join(joint.bodies[0], joint.bodies[1]);
  for (const auto& link : mechanism.links) {
    for (const LinkWeld& weld : link->welds) join(link->frame, weld.body);
  }
  for (std::size_t k = 0; k < bodies_.size(); ++k) {
    const Body& body = mechanism.bodies[bodies_[k]];
    const Mat3 inertia = inertia_tensor(body);
    stand_ins_[k].group = leader(bodies_[k]);
    stand_ins_[k].is_attached = is_attached(scene, bodies_[k]);
    stand_ins_[k].is_free = !is_jointed[bodies_[k]] && body.mass > 0 &&
                            inertia.determinant() > 1e-9 * std::pow(inertia.trace(), 3);
  }
}

// A jointed body's takes six solves, so of those that nothing presses only one is renewed.
Status Coupling::find_mobilities() {
  const auto is_busy = [](const StandIn& own) { return own.is_attached || !own.load.isZero(0); };
  std::ranges::fill(busy_, 0);
  for (const StandIn& own : stand_ins_) busy_[own.group] += is_busy(own) ? 1 : 0;
  bool is_factored = false;
  for (std::size_t k = 0; k < stand_ins_.size(); ++k) {
    StandIn& own = stand_ins_[k];
    // Bodies of one group may all give way together.
    own.sharers = std::max(busy_[own.group], 1);
    if (own.is_free) {
      const Body& body = model_.mechanism().bodies[bodies_[k]];
      const Mat3 axes = axes_of(model_.pose(state_, bodies_[k]));
      own.mobility.topLeftCorner<3, 3>() = Mat3::Identity() / body.mass;
      own.mobility.bottomRightCorner<3, 3>() =
          axes * inertia_tensor(body).inverse() * axes.transpose();
    } else if (mobilities_ && (steps_ == 0 || is_busy(own) || k == steps_ % stand_ins_.size())) {
      const Status status =
          std::exchange(is_factored, true) ? Status::ok : mobilities_->update(state_);
      if (status != Status::ok) return status;
      own.mobility = mobilities_->of(bodies_[k]);
    }
  }
  ++steps_;
  return Status::ok;
}

// What rests on the ground, or on a body that outweighs the deformables, is held up by it. So is
// what rests on that in turn.
void Coupling::find_supports(double soft_mass) {
  constexpr int layers = 4;
  for (std::size_t k = 0; k < firmness_.size(); ++k)
    firmness_[k] = model_.mechanism().bodies[k].mass >= soft_mass ? layers : 0;
  const auto firmness = [&](Index body) { return body == ground ? layers + 1 : firmness_[body]; };
  for (StandIn& own : stand_ins_) own.support_count = 0;
  for (int pass = 0; pass < layers; ++pass) {
    for (const Contact& contact : model_.contacts(state_)) {
      for (const int side : {0, 1}) {
        const Index body = contact.bodies[side];
        const int below = firmness(contact.bodies[1 - side]);
        if (below <= firmness(body)) continue;
        firmness_[body] = std::max(firmness_[body], below - 1);
        StandIn& own = stand_ins_[std::ranges::lower_bound(bodies_, body) - bodies_.begin()];
        if (pass + 1 < layers || own.support_count == own.supports.size()) continue;
        own.supports[own.support_count++] = {contact.point,
                                             plain((2 * side - 1) * vec(contact.normal))};
      }
    }
  }
}

// Friction can spin a small body too fast for the step.
StepResult Coupling::advance(State& state) {
  constexpr double most_turn = 0.1;
  constexpr int most_parts = 4096;
  double spin = 0;
  for (std::size_t k = 0; k < stand_ins_.size(); ++k) {
    const Vector6 gain =
        step_ * stand_ins_[k].mobility * joined((*applied_)[k].force, (*applied_)[k].torque);
    spin = std::max(
        spin, vec(model_.twist(state, bodies_[k]).angular_velocity).norm() + gain.tail<3>().norm());
  }
  const double start = state.time();
  for (int parts = 1 + static_cast<int>(std::min(most_parts - 1.0, spin * step_ / most_turn));;
       parts *= 4) {
    parted_ = state;
    StepResult result;
    means_.clear();
    for (int k = 1; result && k <= parts; ++k) {
      result = integrator_.step(parted_, parts == 1 ? HUGE_VAL : start + step_ * k / parts);
      if (parts > 1) add_part(model_.contacts(parted_), 1.0 / parts, means_);
    }
    if (parts > 1) Access::of(parted_).contacts.means = means_;
    if (result) state = parted_;
    if (result || result.status == Status::too_many_contacts || 4 * parts > most_parts)
      return result;
  }
}

Status Coupling::foresee(double soft_mass) {
  if (!started_ || stand_ins_.empty()) return started_.status;
  if (const Status status = find_mobilities(); status != Status::ok) return status;
  find_supports(soft_mass);
  for (std::size_t k = 0; k < stand_ins_.size(); ++k) {
    StandIn& own = stand_ins_[k];
    // A body may be held by friction, which its mobility does not show. The mean is then an
    // integrator in a loop, and stable only if it is slower than the ratio of the masses.
    const double lightness = own.sharers * own.mobility.diagonal().head<3>().maxCoeff();
    own.expected += 0.5 / (1 + soft_mass * lightness) * (own.load - own.expected);
    if (own.load.isZero(0)) own.expected.setZero();
    (*applied_)[k] = wrench_of(own.expected);
  }
  trial_ = state_;
  return advance(trial_).status;
}

RigidMotion Coupling::motion(std::size_t k) const {
  const StandIn& own = stand_ins_[k];
  const Twist before = model_.twist(state_, bodies_[k]);
  const Twist after = model_.twist(trial_, bodies_[k]);
  const Eigen::Matrix<double, 6, 6> mobility = own.sharers * own.mobility;
  const Pose pose = model_.pose(state_, bodies_[k]);
  // What the expected load did in the trial.
  Vector6 yielded = mobility * own.expected;
  for (std::size_t turn = 0; turn < 16 * own.support_count; ++turn) {
    const auto& [point, normal] = own.supports[turn % own.support_count];
    const Vector6 push =
        joined(normal, plain((vec(point) - vec(pose.position)).cross(vec(normal))));
    const Vector6 move = mobility * push;
    if (push.dot(yielded) < 0 && push.dot(move) > 0)
      yielded -= push.dot(yielded) / push.dot(move) * move;
  }
  const Vector6 acceleration = (joined(after.velocity, after.angular_velocity) -
                                joined(before.velocity, before.angular_velocity)) /
                                   step_ -
                               yielded;
  RigidMotion motion{pose, before.velocity, before.angular_velocity, plain(acceleration.head<3>()),
                     plain(acceleration.tail<3>())};
  Eigen::Matrix<double, 6, 6>::Map(motion.mobility.data()) = (mobility + mobility.transpose()) / 2;
  motion.supports = std::span(own.supports).first(own.support_count);
  motion.is_correction = true;
  return motion;
}

void Coupling::set_load(std::size_t k, const Wrench& load) {
  stand_ins_[k].load = joined(load.force, load.torque);
  (*applied_)[k] = load;
}

}  // namespace turnbuckle::detail
