#include <algorithm>

#include "multibody/stepper.hpp"

// Starting, and starting again when a switch has changed. Both act as an impulse on the bodies.
namespace turnbuckle::detail {
namespace {

/// If memory runs out, half of a start must not pass for a whole one.
void copy_whole(const Variables& from, Variables& to) try {
  to = from;
} catch (const std::bad_alloc&) {
  to = Variables();
  throw;
}

Vec3 centre_of(const Equations& equations, std::size_t solid) {
  return vec(equations.solids[solid].position) - equations.coordinates.origin;
}

/// What a body says that its nodes' velocities are. Those who share one may disagree.
Frame::Values rates_for(const Equations& equations, std::size_t solid, const NodeVector& positions,
                        const Twist& twist) {
  const Frame& frame = equations.coordinates.frames[solid];
  Frame::Values values = frame.values(positions);
  const Vec3 centre = frame.sum(values, centre_of(equations, solid), true);
  const Vec3 spin = vec(twist.angular_velocity);
  for (int k = 0; k < 4; ++k) {
    values[k] = frame.nodes[k].is_point ? Vec3(vec(twist.velocity) + spin.cross(values[k] - centre))
                                        : Vec3(spin.cross(values[k]));
  }
  return values;
}

/// Bodies that are welded together, or to the ground, lost their own twists before the start.
double correction_of_welded(const Mechanism& mechanism, const Equations& equations,
                            const Variables& state) {
  std::vector<int> members(equations.solids.size());
  for (const Index solid : equations.frame_of) {
    if (solid != ground) ++members[solid];
  }
  double most = 0;
  for (std::size_t b = 0; b < mechanism.bodies.size(); ++b) {
    const Index solid = equations.frame_of[b];
    if (solid != ground && members[solid] == 1) continue;
    const Body& body = mechanism.bodies[b];
    const Twist found = equations.bodies[b].twist(state.positions, state.velocities);
    const double lever = solid == ground ? equations.coordinates.largest_size
                                         : equations.coordinates.frames[solid].size;
    most = std::max({most, (vec(found.velocity) - vec(body.velocity)).norm(),
                     lever * (vec(found.angular_velocity) - vec(body.angular_velocity)).norm()});
  }
  return most;
}

}  // namespace

Status Stepper::follow_twists() {
  for (const GaugeConstraint& one : equations_.gauged) one.move_anchor(now_);
  std::ranges::fill(momentum_, 0);
  for (std::size_t solid = 0; solid < twists_.size(); ++solid) {
    const Frame& frame = equations_.coordinates.frames[solid];
    const Frame::Values given = rates_for(equations_, solid, now_.positions, twists_[solid]);
    Frame::Values momenta;
    for (int i = 0; i < 4; ++i) {
      if (frame.nodes[i].index != fixed_node) at(now_.velocities, frame.nodes[i].index) = given[i];
      momenta[i].setZero();
      for (int j = 0; j < 4; ++j)
        momenta[i] += equations_.inertia.of_frames[solid](i, j) * given[j];
    }
    frame.add_loads(momenta, momentum_);
  }
  // A link's own nodes keep their velocities.
  for (const LinkEquations& link : equations_.links) {
    for (const auto& [row, column, mass] : link.mass) {
      if (row < link.first) continue;
      at(momentum_, row) += mass * at(now_.velocities, column);
      if (row != column) at(momentum_, column) += mass * at(now_.velocities, row);
    }
  }
  Status status = factor_here();
  if (status == Status::ok) status = fit_velocities(momentum_);
  std::ranges::fill(now_.multipliers, 0);
  if (status == Status::ok) status = accelerate(now_.memories, 0);
  std::ranges::fill(now_.loads, 0);
  equations_.inertia.add_product(now_.accelerations, now_.loads);
  return status;
}

StartResult Stepper::start(Variables& state) {
  now_ = equations_.start;
  now_.step = options_.step;
  from_ = &equations_.start;
  choose_penalty(0, nominal_reach_);
  std::ranges::transform(equations_.solids, twists_.begin(), [](const Body& body) {
    return Twist{body.velocity, body.angular_velocity};
  });
  StartResult result{follow_twists()};
  if (!result) {
    // So that the caller can still read the state, and report the failure.
    copy_whole(equations_.start, state);
    return result;
  }
  for (std::size_t solid = 0; solid < twists_.size(); ++solid) {
    const Frame& frame = equations_.coordinates.frames[solid];
    const Frame::Values given = rates_for(equations_, solid, now_.positions, twists_[solid]);
    const Frame::Values found = frame.rates(now_.velocities);
    for (int k = 0; k < 4; ++k) {
      const double lever = frame.nodes[k].is_point ? 1 : frame.size;
      result.velocity_correction =
          std::max(result.velocity_correction, lever * (found[k] - given[k]).norm());
    }
  }
  result.velocity_correction = std::max(result.velocity_correction,
                                        correction_of_welded(model_.mechanism(), equations_, now_));
  copy_whole(now_, state);
  return result;
}

/// A joint that comes on closes by the least movement, in which each body keeps its twist.
Status Stepper::switch_joints() {
  choose_penalty(0, nominal_reach_);
  std::ranges::fill(now_.slack, 0);
  for (std::size_t solid = 0; solid < twists_.size(); ++solid) {
    const Frame& frame = equations_.coordinates.frames[solid];
    twists_[solid] = frame.twist(frame.values(now_.positions), frame.rates(now_.velocities),
                                 centre_of(equations_, solid));
  }
  Status status = close();
  if (status == Status::ok) status = follow_twists();
  switched_ = now_;
  from_ = &switched_;
  return status;
}

}  // namespace turnbuckle::detail
