#pragma once

#include <span>
#include <vector>

#include "turnbuckle/multibody/model.hpp"

namespace turnbuckle::detail {

/// A value, and its first two derivatives.
struct Sample {
  double value = 0;
  double rate = 0;
  double acceleration = 0;
};

/// A Table, ready to be read. An empty one is zero.
class Curve {
 public:
  Curve() = default;
  explicit Curve(const Table& table);

  bool is_empty() const { return knots_.empty(); }
  Sample level_beyond(double x) const;
  /// The same, but a piece under half as wide as `window` is at most twice as steep as the windows
  /// on either side. A step would take a jump's slope to last for all of its length.
  Sample seen_through(double window, double x) const;
  Sample straight_beyond(double x) const;
  /// Of straight_beyond(), from 0.
  double integral(double x) const { return is_empty() ? 0 : area_to(x) - area_to(0); }

 private:
  /// The cubic from this knot to the next.
  struct Knot {
    double x;
    double y;
    double slope = 0;
    double bend = 0;  // The second derivative.
    double jerk = 0;
    double area = 0;  // Before it.
  };
  Knot piece_at(double x) const;
  double area_to(double x) const;

  std::vector<Knot> knots_;
};

/// When the equations are being looked at.
struct Moment {
  double time;
  double elapsed;  // Since the memories were written.
  const Variables& state;
};

/// A Signal, ready to be read.
class Course {
 public:
  Course(const Signal& signal, std::span<const Input> inputs);

  /// A value that the host has set holds throughout the step.
  double held(const Moment& moment) const;
  /// The host's last three values are joined by a parabola.
  Sample smooth(const Moment& moment) const;
  /// Without a step, only the value is sure to be of use.
  Sample played(double time, double step = 0) const;
  bool is_constant() const { return input_ < 0 && curve_.is_empty() && signal_.index() == 0; }

 private:
  Signal signal_;
  Curve curve_;
  Index input_ = -1;
};

/// Variables::inputs has these for each input.
struct InputState {
  enum Field { stage, requested, value, slope, acceleration, time, step, fields };
  enum Stage { never_set, first_set, following };
};

/// Takes in what the host has asked for, for a step from `time` to `time + step`.
void advance_inputs(std::span<const Course> courses, double time, double step,
                    std::span<double> inputs);

}  // namespace turnbuckle::detail
