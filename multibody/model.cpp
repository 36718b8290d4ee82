#include "turnbuckle/multibody/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "multibody/equations.hpp"
#include "multibody/inertia_tensor.hpp"
#include "multibody/links/link.hpp"
#include "src/text.hpp"

namespace turnbuckle {

using detail::Access;
using detail::at;
using detail::check_index;
using detail::Equations;
using detail::plain;
using detail::Variables;
using detail::vec;
using detail::Vec3;

namespace {

/// The value, the rate and the whole force of an element.
ForceReading read(const detail::Element& element, const Variables& state) {
  const detail::Moment moment{state.time, 0, state};
  const detail::Sample gauge = element.row.sample(state.positions, state.velocities, moment);
  if (!element.is_on(state)) return {gauge.value, gauge.rate};
  return {gauge.value, gauge.rate,
          -element.elastic(gauge.value).force -
              element.inelastic(gauge, moment, state.memories.data(), nullptr).force};
}

}  // namespace

void detail::check_index(const char* what, Index index, std::size_t count) {
  if (index >= 0 && static_cast<std::size_t>(index) < count) return;
  throw Error(ErrorCode::invalid_argument, "Model", fmt::format("there is no {} {}", what, index),
              fmt::format("Use an index below {}", count));
}

void detail::refuse_contact(const Model& model, const char* what, const char* remedy) {
  if (Access::of(model).contact.is_empty()) return;
  throw Error(ErrorCode::unsupported, "contact",
              fmt::format("{} does not take shapes that can collide", what),
              fmt::format("{}, or leave out the shapes", remedy));
}

const detail::BodyForms& detail::Equations::body(Index index) const {
  if (index == ground) return bodies.back();
  check_index("body", index, frame_of.size());
  return bodies[index];
}

Vec3 detail::Equations::change_at(Index index, const Vector3& point, const NodeVector& nodes,
                                  bool less_drawn) const {
  if (index != ground) check_index("body", index, frame_of.size());
  if (index == ground || frame_of[index] == ground) return Vec3::Zero();
  const Frame& frame = coordinates.frames[frame_of[index]];
  return frame.sum(frame.rates(nodes, less_drawn ? &coordinates.start : nullptr),
                   vec(point) - coordinates.origin, true);
}

const Variables& Access::checked(const Model& model, const State& state) {
  const Variables& given = of(state);
  const Variables& start = of(model).equations.start;
  if (std::ranges::all_of(detail::variable_lists, [&](auto list) {
        return (given.*list).size() == (start.*list).size();
      })) {
    return given;
  }
  throw Error(ErrorCode::invalid_argument, "State", "it is not a state of this model",
              "Fill it with Integrator::start()");
}

Model::Model(const Mechanism& mechanism)
    : compiled_(std::make_shared<const detail::Compiled>(detail::compile(mechanism))) {}

const Mechanism& Model::mechanism() const { return compiled_->mechanism; }
Index Model::unknowns() const { return 3 * compiled_->equations.coordinates.count(); }
Index Model::constraints() const {
  return static_cast<Index>(compiled_->equations.constraints.size());
}
double Model::assembly_shift() const { return compiled_->assembly_shift; }

double Model::mass() const {
  double mass = 0;
  for (const Body& body : mechanism().bodies) mass += body.mass;
  return mass;
}

Index Model::input(std::string_view name) const {
  const std::vector<Input>& inputs = mechanism().inputs;
  const auto found = std::ranges::find(inputs, name, &Input::name);
  if (found != inputs.end()) return static_cast<Index>(found - inputs.begin());
  std::vector<std::string_view> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), &Input::name);
  throw Error(ErrorCode::invalid_argument, "Model::input",
              "there is no input " + detail::in_quotes(name),
              names.empty() ? "Add it to Mechanism::inputs" : detail::suggest(name, names));
}

void Model::set_input(State& state, Index input, double value) const {
  using In = detail::InputState;
  Access::checked(*this, state);
  check_index("input", input, mechanism().inputs.size());
  if (!std::isfinite(value)) {
    throw Error(
        ErrorCode::invalid_argument, "Model::set_input",
        fmt::format("{} was given {}", detail::in_quotes(mechanism().inputs[input].name), value),
        "Give a finite value");
  }
  double* own = &Access::of(state).inputs[std::size_t{In::fields} * input];
  own[In::requested] = value;
  own[In::stage] = std::max<double>(own[In::stage], In::first_set);
}

Vector3 Model::position(const State& state, Index body, const Vector3& point) const {
  return plain(vec(point) + compiled_->equations.change_at(
                                body, point, Access::checked(*this, state).positions, true));
}

Vector3 Model::velocity(const State& state, Index body, const Vector3& point) const {
  return plain(
      compiled_->equations.change_at(body, point, Access::checked(*this, state).velocities, false));
}

Pose Model::pose(const State& state, Index body) const {
  const auto values =
      compiled_->equations.body(body).values(Access::checked(*this, state).positions);
  return detail::BodyForms::pose_of(values.data());
}

Quaternion Model::orientation(const State& state, Index body) const {
  const Eigen::Quaterniond turn =
      Eigen::Quaterniond(detail::axes_of(pose(state, body))).normalized();
  const double sign = turn.w() < 0 ? -1 : 1;
  return {sign * turn.w(), sign * turn.x(), sign * turn.y(), sign * turn.z()};
}

Twist Model::twist(const State& state, Index body) const {
  const Variables& now = Access::checked(*this, state);
  return compiled_->equations.body(body).twist(now.positions, now.velocities);
}

CoordinateReading Model::coordinate(const State& state, Coordinate coordinate) const {
  const Variables& now = Access::checked(*this, state);
  const Equations& equations = compiled_->equations;
  check_index("joint", coordinate.joint, equations.joint_coordinates.size());
  check_index("coordinate", coordinate.index, equations.joint_coordinates[coordinate.joint].size());
  const detail::JointCoordinate& own =
      equations.joint_coordinates[coordinate.joint][coordinate.index];
  const detail::Sample gauge = own.row.sample(now.positions, now.velocities, {now.time, 0, now});
  return {gauge.value, gauge.rate,
          own.element < 0 ? 0 : read(equations.elements[own.element], now).force};
}

ForceReading Model::force(const State& state, Index force) const {
  const Variables& now = Access::checked(*this, state);
  check_index("force", force, mechanism().forces.size());
  const Force& given = mechanism().forces[force];
  const bool is_cylinder = std::holds_alternative<Cylinder>(given);
  if (!is_cylinder && !std::holds_alternative<Spring>(given) &&
      !std::holds_alternative<Motor>(given)) {
    throw Error(ErrorCode::invalid_argument, fmt::format("forces[{}]", force),
                "it has no single value to read", "Ask for a spring, a motor or a cylinder");
  }
  const detail::Element& element =
      compiled_->equations.elements[compiled_->equations.first_elements[force]];
  ForceReading reading = read(element, now);
  for (int side = 0; is_cylinder && side < 2; ++side) {
    reading.pressures[side] = std::max(now.memories[element.memories[0] + side], 0.0);
  }
  return reading;
}

std::span<const Contact> Model::contacts(const State& state) const {
  const detail::ContactList& list = Access::checked(*this, state).contacts;
  return list.means.empty() ? list.items : list.means;
}

Wrench Model::contact_wrench(const State& state, Index body) const {
  if (body != ground) check_index("body", body, mechanism().bodies.size());
  Vec3 force = Vec3::Zero();
  Vec3 torque = Vec3::Zero();
  for (const Contact& contact : contacts(state)) {
    for (const int side : {0, 1}) {
      if (contact.bodies[side] != body) continue;
      const Vec3 own = (side == 0 ? -1 : 1) * vec(contact.force);
      force += own;
      torque += vec(contact.arms[side]).cross(own);
    }
  }
  return {plain(force), plain(torque)};
}

double Model::kinetic_energy(const State& state) const {
  const detail::NodeVector& velocities = Access::checked(*this, state).velocities;
  double energy = 0;
  for (const auto& [row, column, mass] : compiled_->equations.inertia.entries) {
    energy += (row == column ? 0.5 : 1) * mass * at(velocities, row).dot(at(velocities, column));
  }
  return energy;
}

double Model::energy(const State& state) const {
  const Variables& now = Access::checked(*this, state);
  const detail::Inertia& inertia = compiled_->equations.inertia;
  double energy =
      inertia.fixed_potential - detail::all(inertia.weight).dot(detail::all(now.positions));
  for (const detail::Element& element : compiled_->equations.elements) {
    if (!element.is_on(now)) continue;
    energy +=
        element.elastic(element.row.sample(now.positions, now.velocities, {now.time, 0, now}).value)
            .energy;
  }
  for (const detail::LinkEquations& one : compiled_->equations.links) {
    energy += one.link->elasticity->energy(
        detail::all(now.positions).segment(Eigen::Index{3} * one.first, one.link->size));
  }
  return energy + kinetic_energy(state);
}

// The sum of r x dm r' over each body, which is what the conserving scheme keeps.
Momentum Model::momentum(const State& state) const {
  const Variables& now = Access::checked(*this, state);
  Vec3 linear = Vec3::Zero();
  Vec3 angular = Vec3::Zero();
  for (Index b = 0; b < std::ssize(mechanism().bodies); ++b) {
    const Body& body = mechanism().bodies[b];
    const detail::BodyForms& forms = compiled_->equations.body(b);
    const std::array<Vec3, 4> values = forms.values(now.positions);
    const Vec3 of_centre = body.mass * forms.forms[0].sum(now.velocities);
    linear += of_centre;
    angular += values[0].cross(of_centre);
    const detail::Mat3 inertia = detail::inertia_tensor(body);
    const detail::Mat3 moment = inertia.trace() / 2 * detail::Mat3::Identity() - inertia;
    for (int k = 0; k < 3; ++k) {
      const Vec3 arm =
          moment(0, k) * values[1] + moment(1, k) * values[2] + moment(2, k) * values[3];
      angular += arm.cross(forms.forms[k + 1].sum(now.velocities));
    }
  }
  // What a link has beyond its frame's.
  for (const detail::LinkEquations& one : compiled_->equations.links) {
    const double mass = mechanism().bodies[one.link->frame].mass;
    for (const auto& [rigid, shift, is_point] : one.lumps) {
      const Vec3 of_shift = mass * shift.sum(now.velocities);
      if (is_point) linear += of_shift;
      angular += rigid.value(now.positions).cross(of_shift) +
                 shift.sum(now.positions).cross(mass * rigid.sum(now.velocities) + of_shift);
    }
  }
  return {plain(linear), plain(angular)};
}

}  // namespace turnbuckle
