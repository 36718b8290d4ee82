#include "multibody/equations.hpp"

#include <algorithm>

#include "multibody/builder.hpp"
#include "multibody/joints/kinds.hpp"
#include "multibody/links/link.hpp"
#include "multibody/welding.hpp"

namespace turnbuckle::detail {
namespace {

void add_parts(const Mechanism& mechanism, bool shared, Equations& equations,
               std::vector<bool>& whole) {
  Builder builder(mechanism, equations, whole);
  for (Index b = 0; b <= std::ssize(mechanism.bodies); ++b) {
    const bool is_ground = b == std::ssize(mechanism.bodies);
    const Body body = is_ground ? Body{} : mechanism.bodies[b];
    BodyForms& forms = equations.bodies.emplace_back();
    forms.forms[0] = builder.point(is_ground ? ground : b, vec(body.position));
    for (int k = 0; k < 3; ++k) {
      forms.forms[k + 1] =
          builder.direction(is_ground ? ground : b, rotation(body.orientation).col(k));
    }
  }
  for (const Input& input : mechanism.inputs)
    equations.inputs.push_back(builder.course(input.value));

  for (Index frame = 0; frame < std::ssize(equations.solids); ++frame) builder.make_rigid(frame);
  for (const Tie& tie : equations.coordinates.ties) builder.tie(tie);
  add_links(mechanism, builder, equations);
  equations.joint_coordinates.resize(mechanism.joints.size());
  for (const Joint& joint : mechanism.joints)
    add_joint(builder, joint, shared && is_permanent(joint));
  for (const Constraint& constraint : mechanism.constraints) {
    std::visit(
        [&](const auto& one) {
          builder.begin_constraints(one.enabled);
          add_constraint(builder, one);
        },
        constraint);
  }
  builder.begin_constraints({});
  for (const Force& force : mechanism.forces) {
    equations.first_elements.push_back(static_cast<Index>(equations.elements.size()));
    std::visit([&](const auto& one) { add_force(builder, one); }, force);
  }
}

/// Contact may press anything on a body, so it holds a hundredth of the largest burden at least.
void brace(const std::vector<bool>& touches, Coordinates& coordinates) {
  const Frame heaviest = std::ranges::max(coordinates.frames, {}, &Frame::share);
  for (std::size_t k = 0; k < touches.size(); ++k) {
    Frame& frame = coordinates.frames[k];
    if (!touches[k] || frame.share >= heaviest.share / 100) continue;
    frame.share = heaviest.share / 100;
    frame.burden.mass = heaviest.burden.mass / 100;
    for (const Node& node : frame.nodes) {
      if (node.index != fixed_node)
        coordinates.shares[node.index] = std::max(coordinates.shares[node.index], frame.share);
    }
  }
}

Equations write(const Mechanism& mechanism, const Solids& solids, bool shared,
                const std::vector<bool>& touches, std::vector<bool>& whole) {
  Equations equations;
  equations.solids = solids.mechanism.bodies;
  equations.frame_of = solids.solid_of;
  const Vec3 origin = vec(mechanism.bodies[mechanism.bodies.size() / 2].position);
  equations.coordinates = choose_coordinates(solids.mechanism, origin, shared, whole);
  brace(touches, equations.coordinates);
  add_masses(mechanism.gravity, equations);
  for (std::size_t b = 0; b < mechanism.bodies.size(); ++b) {
    const Body& body = mechanism.bodies[b];
    if (solids.solid_of[b] != ground) continue;
    equations.inertia.fixed_potential -= body.mass * vec(mechanism.gravity).dot(vec(body.position));
  }

  Variables& start = equations.start;
  start.positions = equations.coordinates.start;
  start.velocities.assign(start.positions.size(), 0);
  start.accelerations = start.loads = start.velocities;
  start.inputs.assign(mechanism.inputs.size() * InputState::fields, 0);
  add_parts(mechanism, shared, equations, whole);
  start.multipliers.assign(equations.constraints.size(), 0);
  start.slack = start.multipliers;
  for (const Course& enabled : equations.switches) {
    start.switches.push_back(enabled.played(0).value > 0.5 ? 1 : 0);
  }
  return equations;
}

}  // namespace

Equations write_equations(const Mechanism& mechanism, bool shared, bool collide) {
  Solids solids = weld(mechanism, shared);
  // The penalty is measured against a mass that can move.
  if (std::ranges::none_of(solids.mechanism.bodies, [](const Body& b) { return b.mass > 0; }))
    solids = weld(mechanism, false);
  add_weld_joints(mechanism, solids.solid_of, solids.mechanism.joints);
  std::vector<bool> touches(solids.mechanism.bodies.size(), false);
  for (std::size_t b = 0; collide && b < mechanism.bodies.size(); ++b) {
    if (solids.solid_of[b] != ground && !mechanism.bodies[b].shapes.empty())
      touches[solids.solid_of[b]] = true;
  }
  std::vector<bool> whole = touches;
  Equations equations = write(mechanism, solids, shared, touches, whole);
  if (std::ranges::count(whole, true) > 0)
    equations = write(mechanism, solids, shared, touches, whole);
  if (!steady_free_spins(equations, solids.mechanism.bodies)) return equations;
  return write(mechanism, solids, shared, touches, whole);
}

std::vector<Form> translation(const Equations& from, const Equations& to) {
  std::vector<Form> forms(to.coordinates.count());
  for (Index body = 0; body < std::ssize(to.frame_of); ++body) {
    if (to.frame_of[body] == ground) continue;
    for (const Node& node : to.coordinates.frames[to.frame_of[body]].nodes) {
      if (node.index != fixed_node)
        forms[node.index] = from.form_of(body, node.start, node.is_point);
    }
  }
  for (std::size_t k = 0; k < to.links.size(); ++k) {
    // One that was made rigid has fewer nodes, and leaves these at 0.
    if (from.links[k].link != to.links[k].link) continue;
    for (Index node = 0; node < to.links[k].count; ++node)
      forms[to.links[k].first + node].terms.push_back({from.links[k].first + node, 1});
  }
  return forms;
}

}  // namespace turnbuckle::detail
