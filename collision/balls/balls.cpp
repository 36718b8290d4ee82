#include "turnbuckle/collision/balls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <utility>

#include "collision/balls/checks.hpp"
#include "collision/balls/neighbours.hpp"
#include "src/staged.hpp"

namespace turnbuckle {

using namespace detail;

namespace {

class Stopwatch {
 public:
  /// Seconds since the last call.
  double lap() {
    const auto last = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(start_ - last).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Kahan's sum, so that a million terms do not hide how well the energy is kept.
class CarefulSum {
 public:
  void add(double term) {
    const double corrected = term - excess_;
    const double sum = sum_ + corrected;
    excess_ = (sum - sum_) - corrected;
    sum_ = sum;
  }
  double value() const { return sum_; }

 private:
  double sum_ = 0;
  double excess_ = 0;
};

/// 0 if there is none.
double common_value(const std::vector<double>& values) {
  const bool differ = std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
  return differ || values.empty() ? 0 : values[0];
}

/// The host's copy of the positions or the velocities.
struct Reading {
  std::vector<Vector3> vectors;
  std::int64_t step = -1;
};

}  // namespace

class Balls::Workspace {
 public:
  explicit Workspace(const BallSettings& settings)
      : size(settings.positions.size()),
        masses(settings.masses),
        box{settings.low, settings.high, settings.gravity, settings.restitution, settings.step},
        impact_{settings.restitution, settings.step,
                std::hypot(box.gravity[0], box.gravity[1], box.gravity[2])},
        common_radius_(common_value(settings.radii)),
        device_(open_collision_device({settings.threads, settings.device, settings.instruction_set},
                                      size)),
        store_(device_->memory(), settings),
        neighbours_(*device_, settings),
        contacts_(device_->memory(), neighbours_.most_pairs()),
        deferred_(device_->memory(), neighbours_.most_pairs()),
        claims_(device_->memory(), std::vector<Ticket>(size, unclaimed)),
        tally_(device_->queue(), 1),
        positions_{std::vector<Vector3>(size)},
        velocities_{std::vector<Vector3>(size)} {}

  Status step() {
    Stopwatch watch;
    if (has_strayed_) {
      if (!neighbours_.refresh(store_)) return Status::too_many_contacts;
      times.broad_phase += watch.lap();
    }
    find_contacts();
    times.narrow_phase += watch.lap();
    apply_impulses();
    times.impulses += watch.lap();
    move();
    times.motion += watch.lap();
    ++steps_;
    return Status::ok;
  }

  double time() const { return static_cast<double>(steps_) * box.step; }
  std::span<const Vector3> positions() { return read(store_.columns().position, positions_); }
  std::span<const Vector3> velocities() { return read(store_.columns().velocity, velocities_); }

  const std::size_t size;
  const std::vector<double> masses;
  const BallBox box;
  std::int64_t collisions = 0;
  BallTimes times;

 private:
  /// Fewer contacts than this are left to one team.
  static constexpr Count contacts_for_a_launch = 512;

  Tally& tally() { return tally_.on_host(1)[0]; }
  void wait_for_tally() {
    tally_.fetch(1);
    device_->queue().wait();
  }

  void find_contacts() {
    tally() = {};
    tally_.send(0, 1);
    const DeviceSpan<const BoxPair> pairs = neighbours_.pairs();
    device_->for_each(pairs.size(),
                      FindContacts{store_.columns(), pairs, common_radius_, box.restitution == 1,
                                   contacts_.span(), tally_.on_device(1)});
    wait_for_tally();
  }

  void apply_impulses() {
    const Count found = tally().contacts;
    ImpulseRound round{store_.columns(), impact_,        neighbours_.pairs(), contacts_.span(),
                       deferred_.span(), claims_.span(), tally_.on_device(1)};
    for (; tally().contacts >= contacts_for_a_launch; round.advance()) {
      const Count count = std::exchange(tally().contacts, 0);
      tally_.send(0, 1);
      device_->for_each(count, ClaimBalls{round});
      device_->for_each(count, SettleContacts{round});
      wait_for_tally();
    }
    if (tally().contacts > 0) {
      device_->for_each_team(1, 0, LastRounds{round});
      wait_for_tally();
    }
    collisions += found - tally().spared;
  }

  void move() {
    device_->for_each(
        size, MoveBalls{store_.columns(),
                        box,
                        neighbours_.margin(),
                        {neighbours_.centres(0), neighbours_.centres(1), neighbours_.centres(2)},
                        tally_.on_device(1)});
    wait_for_tally();
    has_strayed_ = tally().strayed > 0;
  }

  std::span<const Vector3> read(const DeviceSpan<double> (&columns)[3], Reading& reading) {
    if (reading.step != steps_) store_.read(columns, reading.vectors);
    reading.step = steps_;
    return reading.vectors;
  }

  Impact impact_;
  double common_radius_;
  std::unique_ptr<CollisionDevice> device_;
  BallStore store_;
  Neighbours neighbours_;
  DeviceBuffer<Index> contacts_;
  DeviceBuffer<Index> deferred_;
  DeviceBuffer<Ticket> claims_;
  Staged<Tally> tally_;
  std::int64_t steps_ = 0;
  bool has_strayed_ = true;
  Reading positions_;
  Reading velocities_;
};

Balls::Balls(const BallSettings& settings) {
  check_settings(settings);
  workspace_ = std::make_unique<Workspace>(settings);
}

Balls::Balls(Balls&& other) noexcept = default;
Balls& Balls::operator=(Balls&& other) noexcept = default;
Balls::~Balls() = default;

Status Balls::step(std::int64_t count) {
  if (count < 0) {
    throw Error(ErrorCode::invalid_argument, "count", fmt::format("{} is negative", count),
                "Take zero or more steps");
  }
  Status status = Status::ok;
  for (; count > 0 && status == Status::ok; --count) status = workspace_->step();
  return status;
}

Index Balls::size() const { return static_cast<Index>(workspace_->size); }
double Balls::time() const { return workspace_->time(); }
std::span<const Vector3> Balls::positions() const { return workspace_->positions(); }
std::span<const Vector3> Balls::velocities() const { return workspace_->velocities(); }
std::int64_t Balls::collisions() const { return workspace_->collisions; }
const BallTimes& Balls::times() const { return workspace_->times; }

double Balls::energy() const {
  const std::span<const Vector3> x = positions(), v = velocities();
  CarefulSum sum;
  for (std::size_t ball = 0; ball < x.size(); ++ball) {
    double specific = 0;
    for (int k = 0; k < 3; ++k) {
      specific += v[ball][k] * v[ball][k] / 2 - workspace_->box.gravity[k] * x[ball][k];
    }
    sum.add(value_for(workspace_->masses, ball) * specific);
  }
  return sum.value();
}

Vector3 Balls::momentum() const {
  const std::span<const Vector3> v = velocities();
  CarefulSum sums[3];
  for (std::size_t ball = 0; ball < v.size(); ++ball) {
    for (int k = 0; k < 3; ++k) sums[k].add(value_for(workspace_->masses, ball) * v[ball][k]);
  }
  return {sums[0].value(), sums[1].value(), sums[2].value()};
}

}  // namespace turnbuckle
