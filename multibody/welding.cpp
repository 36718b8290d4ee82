#include "multibody/welding.hpp"

#include <Eigen/QR>
#include <algorithm>
#include <numeric>

#include "multibody/inertia_tensor.hpp"
#include "multibody/joints/kinds.hpp"

namespace turnbuckle::detail {
namespace {

Body merged(const Mechanism& mechanism, const std::vector<Index>& members) {
  const Body& heaviest =
      mechanism
          .bodies[std::ranges::max(members, {}, [&](Index b) { return mechanism.bodies[b].mass; })];
  if (members.size() == 1) return heaviest;
  Body whole = heaviest;
  whole.mass = 0;
  Vec3 moment = Vec3::Zero();
  Vec3 momentum = Vec3::Zero();
  for (const Index b : members) {
    const Body& body = mechanism.bodies[b];
    whole.mass += body.mass;
    moment += body.mass * (vec(body.position) - vec(heaviest.position));
    momentum += body.mass * vec(body.velocity);
  }
  if (whole.mass > 0) {
    whole.position = plain(vec(heaviest.position) + moment / whole.mass);
    whole.velocity = plain(momentum / whole.mass);
  }

  Mat3 inertia = Mat3::Zero();
  Vec3 spin = Vec3::Zero();
  for (const Index b : members) {
    const Body& body = mechanism.bodies[b];
    const Mat3 axes = rotation(body.orientation);
    const Mat3 own = axes * inertia_tensor(body) * axes.transpose();
    const Vec3 arm = vec(body.position) - vec(whole.position);
    inertia += own + body.mass * (arm.squaredNorm() * Mat3::Identity() - arm * arm.transpose());
    spin += own * vec(body.angular_velocity) + body.mass * arm.cross(vec(body.velocity));
  }
  whole.orientation = {1, 0, 0, 0};
  whole.inertia = {inertia(0, 0), inertia(1, 1), inertia(2, 2),
                   inertia(0, 1), inertia(0, 2), inertia(1, 2)};
  // About an axis without inertia it turns as its heaviest part does.
  const Vec3 guess = vec(heaviest.angular_velocity);
  Eigen::CompleteOrthogonalDecomposition<Mat3> solver;
  solver.setThreshold(1e-9).compute(inertia);
  whole.angular_velocity = plain(guess + solver.solve(spin - inertia * guess));
  return whole;
}

}  // namespace

bool is_permanent(const Joint& joint) {
  if (joint.enabled) return false;
  const JointKind& kind = kind_of(joint.type);
  if (joint.second_point && joint.type != JointType::distance &&
      (vec(*joint.second_point) - vec(joint.point)).norm() > 1e-12) {
    return false;
  }
  return kind.axes == 2 || joint.second_axis == Vector3{} ||
         (unit(joint.second_axis) - unit(joint.axis)).norm() <= 1e-12;
}

Solids weld(const Mechanism& mechanism, bool uses_fixed_joints) {
  // Each group is named by its first member, and the ground comes before all.
  const auto count = static_cast<Index>(mechanism.bodies.size());
  std::vector<Index> group(count);
  std::iota(group.begin(), group.end(), 0);
  const auto root = [&](Index b) {
    while (b != ground && group[b] != b) {
      if (group[b] != ground) group[b] = group[group[b]];
      b = group[b];
    }
    return b;
  };
  for (const Joint& joint : mechanism.joints) {
    if (!uses_fixed_joints || joint.type != JointType::fixed || !is_permanent(joint)) continue;
    const auto [first, second] = std::minmax({root(joint.bodies[0]), root(joint.bodies[1])});
    if (second != ground) group[second] = first;
  }

  Solids solids;
  solids.mechanism.gravity = mechanism.gravity;
  solids.solid_of.assign(count, ground);
  std::vector<std::vector<Index>> members;
  for (Index b = 0; b < count; ++b) {
    if (root(b) == ground) continue;
    solids.solid_of[b] =
        root(b) == b ? static_cast<Index>(members.size()) : solids.solid_of[root(b)];
    if (root(b) == b) members.emplace_back();
    members[solids.solid_of[b]].push_back(b);
  }
  for (const auto& own : members) solids.mechanism.bodies.push_back(merged(mechanism, own));
  for (Joint joint : mechanism.joints) {
    for (Index& b : joint.bodies) b = b == ground ? ground : solids.solid_of[b];
    if (joint.bodies[0] != joint.bodies[1]) solids.mechanism.joints.push_back(std::move(joint));
  }
  return solids;
}

}  // namespace turnbuckle::detail
