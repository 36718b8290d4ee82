#include "multibody/course.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "turnbuckle/multibody/integrator.hpp"

namespace turnbuckle::detail {

Curve::Curve(const Table& table) {
  for (const auto& [x, y] : table.points) knots_.push_back({x, y});
  const std::size_t count = knots_.size();
  const auto width = [&](std::size_t k) { return knots_[k + 1].x - knots_[k].x; };
  const auto chord = [&](std::size_t k) { return (knots_[k + 1].y - knots_[k].y) / width(k); };
  if (table.smooth && count > 2) {
    // The tridiagonal equations of a natural spline.
    std::vector<double> ratio(count, 0);
    for (std::size_t k = 1; k + 1 < count; ++k) {
      const double pivot = 2 * (width(k - 1) + width(k)) - width(k - 1) * ratio[k - 1];
      ratio[k] = width(k) / pivot;
      knots_[k].bend = (6 * (chord(k) - chord(k - 1)) - width(k - 1) * knots_[k - 1].bend) / pivot;
    }
    for (std::size_t k = count - 2; k > 0; --k) knots_[k].bend -= ratio[k] * knots_[k + 1].bend;
  }
  for (std::size_t k = 0; k + 1 < count; ++k) {
    Knot& knot = knots_[k];
    Knot& next = knots_[k + 1];
    const double w = width(k);
    knot.jerk = (next.bend - knot.bend) / w;
    knot.slope = chord(k) - w * (2 * knot.bend + next.bend) / 6;
    next.slope = knot.slope + w * (knot.bend + next.bend) / 2;
    next.area = knot.area + w * (knot.y + next.y) / 2 - w * w * w * (knot.bend + next.bend) / 24;
  }
}

Curve::Knot Curve::piece_at(double x) const {
  const auto after = std::ranges::upper_bound(knots_, x, {}, &Knot::x);
  if (after != knots_.begin()) return *std::prev(after);
  return {after->x, after->y, after->slope};
}

Sample Curve::straight_beyond(double x) const {
  if (is_empty()) return {};
  const Knot k = piece_at(x);
  const double d = x - k.x;
  return {k.y + d * (k.slope + d * (k.bend / 2 + d * k.jerk / 6)),
          k.slope + d * (k.bend + d * k.jerk / 2), k.bend + d * k.jerk};
}

Sample Curve::level_beyond(double x) const {
  if (is_empty()) return {};
  if (x < knots_.front().x) return {knots_.front().y};
  return x >= knots_.back().x ? Sample{knots_.back().y} : straight_beyond(x);
}

Sample Curve::seen_through(double window, double x) const {
  const Sample own = level_beyond(x);
  if (own.rate == 0) return own;
  const auto to = std::ranges::upper_bound(knots_, x, {}, &Knot::x);
  const auto from = std::prev(to);
  if (2 * (to->x - from->x) >= window) return own;
  // Either measure alone may be fooled by another jump nearby.
  const double by_chords = (std::abs(from->y - level_beyond(from->x - window).value) +
                            std::abs(level_beyond(to->x + window).value - to->y)) /
                           window;
  const double by_slopes = std::abs(level_beyond(from->x - window / 2).rate) +
                           std::abs(level_beyond(to->x + window / 2).rate);
  const double most = 2 * std::min(by_chords, by_slopes);
  return std::abs(own.rate) <= most ? own : Sample{own.value, std::copysign(most, own.rate)};
}

double Curve::area_to(double x) const {
  const Knot k = piece_at(x);
  const double d = x - k.x;
  return k.area + d * (k.y + d * (k.slope / 2 + d * (k.bend / 6 + d * k.jerk / 24)));
}

Course::Course(const Signal& signal, std::span<const Input> inputs) {
  if (const auto* from = std::get_if<FromInput>(&signal)) input_ = from->input;
  const Signal& own = input_ < 0 ? signal : inputs[input_].value;
  if (const auto* table = std::get_if<Table>(&own)) {
    curve_ = Curve(*table);
  } else if (const auto* ramp = std::get_if<Ramp>(&own)) {
    // One of no length is a jump.
    const double end = std::max(ramp->end, std::nextafter(ramp->start + 1e-15, HUGE_VAL));
    curve_ = Curve({{{ramp->start, ramp->from}, {end, ramp->to}}});
  } else {
    signal_ = own;
  }
}

Sample Course::played(double time, double step) const {
  if (!curve_.is_empty()) return curve_.seen_through(step, time);
  const auto* sine = std::get_if<Sine>(&signal_);
  if (sine == nullptr) return {std::get<double>(signal_)};
  const double pace = 2 * std::numbers::pi * sine->frequency;
  const double wave = sine->amplitude * std::sin(pace * time + sine->phase);
  return {sine->offset + wave, sine->amplitude * pace * std::cos(pace * time + sine->phase),
          -pace * pace * wave};
}

double Course::held(const Moment& moment) const {
  if (input_ >= 0) {
    const double* input = &moment.state.inputs[std::size_t{InputState::fields} * input_];
    if (input[InputState::stage] == double{InputState::following}) return input[InputState::value];
  }
  return played(moment.time).value;
}

Sample Course::smooth(const Moment& moment) const {
  using enum InputState::Field;
  if (moment.state.at_rest) return {held(moment)};
  const double window = std::max(moment.state.step, min_step);
  if (input_ < 0) return played(moment.time, window);
  const double* input = &moment.state.inputs[std::size_t{fields} * input_];
  if (input[stage] != double{InputState::following}) return played(moment.time, window);
  const double d = moment.time - input[time];
  const double rate = input[slope] + input[step] / 2 * input[acceleration];
  return {input[value] + d * (rate + d * input[acceleration] / 2), rate + d * input[acceleration],
          input[acceleration]};
}

void advance_inputs(std::span<const Course> courses, double time, double step,
                    std::span<double> inputs) {
  using In = InputState;
  for (std::size_t k = 0; k < courses.size(); ++k) {
    double* input = &inputs[k * In::fields];
    if (input[In::stage] == double{In::never_set}) continue;
    if (input[In::stage] == double{In::first_set}) {
      const Sample before = courses[k].played(time, step);
      input[In::value] = before.value;
      input[In::slope] = before.rate;
      input[In::step] = 0;
      input[In::stage] = In::following;
    }
    const double slope = (input[In::requested] - input[In::value]) / step;
    input[In::acceleration] = 2 * (slope - input[In::slope]) / (step + input[In::step]);
    input[In::slope] = slope;
    input[In::value] = input[In::requested];
    input[In::time] = time + step;
    input[In::step] = step;
  }
}

}  // namespace turnbuckle::detail
