#include <algorithm>
#include <cmath>

#include "multibody/builder.hpp"

// The laws that act on a coordinate, and the motor that is made of them.
namespace turnbuckle::detail {
namespace {

Response cut_off(const Response& response, double most) {
  return std::abs(response.force) <= most ? response
                                          : Response{std::copysign(most, response.force)};
}

class SpringLaw final : public Law {
 public:
  explicit SpringLaw(const JointSpring& spring)
      : stiffness_(spring.stiffness),
        damping_(spring.damping),
        rest_(spring.rest),
        curve_(spring.curve) {}

  bool has_kinks() const override { return !curve_.is_empty(); }
  Response elastic(double value) const override {
    const double stretch = value - rest_;
    const Sample curved = curve_.straight_beyond(stretch);
    return {stiffness_ * stretch + curved.value, stiffness_ + curved.rate, 0,
            stiffness_ * stretch * stretch / 2 + curve_.integral(stretch)};
  }
  Response inelastic(const Sample& gauge, const Moment& /*moment*/,
                     Memory& /*memory*/) const override {
    return {damping_ * gauge.rate, 0, damping_};
  }

 private:
  double stiffness_;
  double damping_;
  double rest_;
  Curve curve_;
};

constexpr double tuning_time = 1e-3;
constexpr double give = 1e-4;  // In m or rad.

/// A spring and a damper, each given or else critical for `tuning_time`. A light part may carry a
/// heavy load, so a spring that was not given hardens: its force is k d (1 + (d / give)^2).
class TunedLaw : public Law {
 public:
  TunedLaw(std::optional<double> stiffness, std::optional<double> damping)
      : hardening_(stiffness ? 0 : 1 / (give * give)),
        stiffness_(stiffness.value_or(0)),
        damping_(damping) {}

  // The integrator wants it too, to tell a law that is too stiff for its step.
  bool wants_inertia() const override { return true; }
  void tune(double inertia) override {
    inertia_ = inertia;
    if (hardening_ > 0) stiffness_ = inertia / (tuning_time * tuning_time);
  }

 protected:
  Response spring(double depth) const {
    const double extra = hardening_ * depth * depth;
    return {stiffness_ * depth * (1 + extra), stiffness_ * (1 + 3 * extra), 0,
            stiffness_ * depth * depth * (2 + extra) / 4};
  }
  Response damper(double depth, double rate) const {
    if (damping_) return {*damping_ * rate, 0, *damping_};
    const double growth = 1 + 3 * hardening_ * depth * depth;
    const double damping = 2 * std::sqrt(stiffness_ * growth * inertia_);
    return {damping * rate, damping * rate * 3 * hardening_ * depth / growth, damping};
  }
  /// The depth at which the spring has this force.
  double depth_for(double force) const {
    if (stiffness_ == 0) return 0;
    if (hardening_ == 0) return force / stiffness_;
    const double root = std::sqrt(3 * hardening_);
    return 2 / root * std::sinh(std::asinh(1.5 * root * force / stiffness_) / 3);
  }
  /// Makes it linear.
  void set_gains(double stiffness, double damping) {
    hardening_ = 0;
    stiffness_ = stiffness;
    damping_ = damping;
  }

 private:
  double hardening_;
  double stiffness_;
  std::optional<double> damping_;
  double inertia_ = 0;
};

class LimitLaw final : public TunedLaw {
 public:
  explicit LimitLaw(const Limit& limit)
      : TunedLaw(limit.stiffness, limit.damping), lower_(limit.lower), upper_(limit.upper) {}

  Response elastic(double value) const override {
    return depth_of(value) == 0 ? Response{} : spring(depth_of(value));
  }

  // The damper never makes the stop pull, and it sets in with the depth, so the force has no jump.
  Response inelastic(const Sample& gauge, const Moment& /*moment*/,
                     Memory& /*memory*/) const override {
    constexpr double onset = 10;
    const Response stop = elastic(gauge.value);
    if (stop.force == 0) return {};
    const Response damped = damper(depth_of(gauge.value), gauge.rate);
    const double share = std::clamp(damped.force / stop.force, -1.0, onset);
    return share == damped.force / stop.force
               ? damped
               : Response{share * stop.force, share * stop.stiffness};
  }

 private:
  double depth_of(double value) const { return value - std::clamp(value, lower_, upper_); }

  double lower_;
  double upper_;
};

class PushLaw final : public Law {
 public:
  PushLaw(Course course, double factor, double most)
      : course_(std::move(course)), factor_(factor), most_(most) {}

  bool has_tangent() const override { return false; }
  bool has_kinks() const override { return false; }
  Response inelastic(const Sample& /*gauge*/, const Moment& moment,
                     Memory& /*memory*/) const override {
    return {-std::clamp(factor_ * course_.held(moment), -most_, most_)};
  }

 private:
  Course course_;
  double factor_;
  double most_;
};

/// A spring and damper to an anchor, which moves at the rate asked for and is dragged along when
/// the spring is at its strongest. So it sticks, and does not creep.
class GripLaw : public TunedLaw {
 public:
  GripLaw(Course rate, double most, std::optional<double> stiffness, std::optional<double> damping)
      : TunedLaw(stiffness, damping),
        most_(most),
        rate_(std::move(rate)),
        is_damper_(stiffness == 0.0) {}

  bool sticks() const override { return most_ > 0 && !is_damper_; }
  std::optional<Memory> first_memory(double value) const override { return Memory{value}; }
  void tune(double inertia) override {
    TunedLaw::tune(inertia);
    play_ = depth_for(most_);
  }

  Response inelastic(const Sample& gauge, const Moment& moment, Memory& memory) const override {
    const double mean_rate = rate_.held({moment.time - moment.elapsed / 2, 0, moment.state});
    const double stretch = gauge.value - memory[0] - mean_rate * moment.elapsed;
    const double kept = std::clamp(stretch, -play_, play_);
    memory[0] = gauge.value - kept;
    Response response = spring(kept);
    response += damper(kept, gauge.rate - (moment.state.at_rest ? 0 : rate_.held(moment)));
    if (kept != stretch) response.stiffness = 0;
    return cut_off(response, most_);
  }

 protected:
  double most_;

 private:
  Course rate_;
  bool is_damper_;
  double play_ = 0;
};

/// It knows its largest load, so it is linear, and stiff enough to yield no more than `give`. The
/// damper then sets how fast it settles, however light the part.
class FrictionLaw final : public GripLaw {
 public:
  explicit FrictionLaw(double most) : GripLaw({0.0, {}}, most, {}, {}) {}

  void tune(double inertia) override {
    const double stiffness = std::max(inertia / (tuning_time * tuning_time), most_ / give);
    set_gains(stiffness, 2 * tuning_time * stiffness);
    GripLaw::tune(inertia);
  }
};

class ServoLaw final : public TunedLaw {
 public:
  ServoLaw(Course target, const Motor& motor)
      : TunedLaw(motor.stiffness, motor.damping),
        target_(std::move(target)),
        most_(motor.max_force) {}

  Response inelastic(const Sample& gauge, const Moment& moment, Memory& /*memory*/) const override {
    const Sample target = target_.smooth(moment);
    Response response = spring(gauge.value - target.value);
    response += damper(gauge.value - target.value, gauge.rate - target.rate);
    return cut_off(response, most_);
  }

 private:
  Course target_;
  double most_;
};

}  // namespace

LawPointer spring_law(const JointSpring& spring) { return std::make_shared<SpringLaw>(spring); }

LawPointer limit_law(const Limit& limit) { return std::make_shared<LimitLaw>(limit); }

LawPointer push_law(Course course, double factor, double most) {
  return std::make_shared<PushLaw>(std::move(course), factor, most);
}

LawPointer friction_law(double most) { return std::make_shared<FrictionLaw>(most); }

void Element::forget(double value, double* all_memories) const {
  for (std::size_t k = 0; k < laws.size(); ++k) {
    if (const auto memory = laws[k]->first_memory(value))
      std::ranges::copy(*memory, all_memories + memories[k]);
  }
}

Response Element::inelastic(const Sample& gauge, const Moment& moment, const double* before,
                            double* after) const {
  Response sum;
  for (std::size_t k = 0; k < laws.size(); ++k) {
    Memory memory{};
    if (memories[k] >= 0) std::copy_n(before + memories[k], memory.size(), memory.begin());
    sum += laws[k]->inelastic(gauge, moment, memory);
    if (memories[k] >= 0 && after != nullptr) std::ranges::copy(memory, after + memories[k]);
  }
  return sum;
}

void add_force(Builder& builder, const Motor& motor) {
  Course command = builder.course(motor.command);
  LawPointer law;
  if (motor.mode == MotorMode::force) {
    law = push_law(std::move(command), 1, motor.max_force);
  } else if (motor.mode == MotorMode::velocity) {
    law = std::make_shared<GripLaw>(std::move(command), motor.max_force, motor.stiffness,
                                    motor.damping);
  } else {
    law = std::make_shared<ServoLaw>(std::move(command), motor);
  }
  const JointCoordinate& coordinate = builder.coordinate(motor.coordinate);
  builder.act(coordinate.gauge, {law}, coordinate.lever, coordinate.switch_);
}

}  // namespace turnbuckle::detail
