#include "turnbuckle/collision/haptic_channel.hpp"

#include "collision/soft/checks.hpp"
#include "src/mailbox.hpp"

namespace turnbuckle {

using namespace detail::narrow;

namespace {

Vec limited(const Vec& v, double most) {
  return squared(v) > most * most ? most / length(v) * v : v;
}

bool is_sound(const Vec& v) { return squared(v) < 1e30; }

bool is_sound(const ToolState& state) {
  const auto [w, x, y, z] = state.orientation;
  const double size = w * w + x * x + y * y + z * z;
  return is_sound(to_vec(state.position)) && size > 1e-12 && size < 1e12 &&
         std::isfinite(state.opening);
}

}  // namespace

struct HapticChannel::Sides {
  struct Hand {
    ToolState state;
    Vec velocity{};
  };
  struct Proxy {
    Vec position;
    Vec velocity{};
    Vec torque{};
  };

  Sides(const ToolState& start, const HapticOptions& given)
      : options(given), hand{start}, proxy{to_vec(start.position)}, to_tool(hand), to_hand(proxy) {}

  HapticOptions options;
  Hand hand;  // These three are the device's.
  Vec force{};
  Vec torque{};
  Proxy proxy;  // This is the simulation's.
  detail::Mailbox<Hand> to_tool;
  detail::Mailbox<Proxy> to_hand;
};

HapticChannel::HapticChannel(const ToolState& start, const HapticOptions& options) {
  using detail::soft::check_range;
  detail::soft::check_state(start);
  check_range("stiffness", options.stiffness, 1e-9, 1e12);
  check_range("damping", options.damping, 0, 1e12);
  check_range("mass", options.mass, 1e-12, 1e12);
  check_range("max_force", options.max_force, 1e-12, 1e12);
  check_range("max_torque", options.max_torque, 0, 1e12);
  check_range("rise_time", options.rise_time, 1e-9, 1e3);
  sides_ = std::make_unique<Sides>(start, options);
}

HapticChannel::HapticChannel(HapticChannel&& other) noexcept = default;
HapticChannel& HapticChannel::operator=(HapticChannel&& other) noexcept = default;
HapticChannel::~HapticChannel() = default;

Wrench HapticChannel::exchange(const ToolState& device, double elapsed) noexcept {
  Sides& own = *sides_;
  const HapticOptions& options = own.options;
  if (!(elapsed > 0 && elapsed < 1e9)) elapsed = 0;
  if (is_sound(device)) {
    // An encoder's steps make a raw difference noisy.
    constexpr double smoothing = 0.003;
    const Vec move = to_vec(device.position) - to_vec(own.hand.state.position);
    own.hand = {device, (1 / (smoothing + elapsed)) * (smoothing * own.hand.velocity + move)};
    own.hand.state.opening = std::clamp(device.opening, 0.0, 1.0);
    own.to_tool.post(own.hand);
  }
  const Sides::Proxy& proxy = own.to_hand.latest();
  const Vec pull = options.stiffness * (proxy.position - to_vec(own.hand.state.position)) +
                   options.damping * (proxy.velocity - own.hand.velocity);
  const auto approach = [&](Vec& value, const Vec& wanted, double most) {
    value = value + limited(limited(wanted, most) - value, most * elapsed / options.rise_time);
    return to_array(value);
  };
  return {approach(own.force, pull, options.max_force),
          approach(own.torque, proxy.torque, options.max_torque)};
}

ToolState HapticChannel::follow(const Wrench& load, double step) noexcept {
  Sides& own = *sides_;
  const HapticOptions& options = own.options;
  const Sides::Hand& hand = own.to_tool.latest();
  Sides::Proxy& proxy = own.proxy;
  if (step > 0 && step < 1e9 && is_sound(to_vec(load.force)) && is_sound(to_vec(load.torque))) {
    // The coupling's force at the end of the step, so that it is stable however stiff.
    const double ease = step / options.mass, drag = options.damping + step * options.stiffness;
    const Vec alone = proxy.velocity + ease * to_vec(load.force);
    const Vec pull = options.stiffness * (to_vec(hand.state.position) - proxy.position) +
                     drag * (hand.velocity - alone);
    proxy.velocity = alone + ease * limited((1 / (1 + ease * drag)) * pull, options.max_force);
    proxy.position = proxy.position + step * proxy.velocity;
    proxy.torque = to_vec(load.torque);
    own.to_hand.post(proxy);
  }
  return {to_array(proxy.position), hand.state.orientation, hand.state.opening};
}

}  // namespace turnbuckle
