#include "collision/balls/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "collision/balls/store.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {
namespace {

/// Far beyond any real use, and near enough to 1 that no product in a step overflows.
constexpr double largest_number = 1e30;
constexpr std::size_t most_balls = 100'000'000;

/// A member, or an item of one. Its text is made only for an Error, as there may be millions.
struct Place {
  const char* member;
  std::ptrdiff_t item = -1;

  [[noreturn]] void fail(std::string problem, std::string remedy,
                         ErrorCode code = ErrorCode::invalid_argument) const {
    throw Error(code, item < 0 ? member : fmt::format("{}[{}]", member, item), std::move(problem),
                std::move(remedy));
  }

  void within(double value, double least, double most) const {
    if (value >= least && value <= most) return;
    fail(fmt::format("{} is out of range", value),
         fmt::format("Use a number from {:g} to {:g}", least, most));
  }
  void positive(double value) const { within(value, 1 / largest_number, largest_number); }

  void vector(const Vector3& value, int dimensions) const {
    for (const double part : value) within(part, -largest_number, largest_number);
    if (dimensions == 2 && value[2] != 0) {
      fail(fmt::format("its z is {}", value[2]), "Use 0 in two dimensions");
    }
  }

  void radius(double value, const BallSettings& settings) const {
    positive(value);
    for (int k = 0; k < settings.dimensions; ++k) {
      if (settings.low[k] + value > settings.high[k] - value + 1e-9 * value) {
        fail(fmt::format("a ball of radius {} is wider than the box", value),
             "Use a smaller ball or a larger box");
      }
      if (value < 1e-9 * std::max(std::abs(settings.low[k]), std::abs(settings.high[k]))) {
        fail(fmt::format("{} would be lost in the rounding of the positions", value),
             "Use a radius of at least 1e-9 times the box's coordinates");
      }
    }
  }

  void length(std::size_t given, std::size_t balls, bool is_allowed, const char* remedy) const {
    if (given == balls || is_allowed) return;
    fail(fmt::format("there are {} for {} balls", given, balls), remedy);
  }
};

void check_box(const BallSettings& settings) {
  if (settings.dimensions != 2 && settings.dimensions != 3) {
    Place{"dimensions"}.fail(fmt::format("{} is out of range", settings.dimensions), "Use 2 or 3");
  }
  for (int k = 0; k < settings.dimensions; ++k) {
    Place{"low"}.within(settings.low[k], -largest_number, largest_number);
    Place{"high"}.within(settings.high[k], -largest_number, largest_number);
    if (settings.low[k] >= settings.high[k]) {
      Place{"high"}.fail(fmt::format("its {} is not above the low corner's", "xyz"[k]),
                         "Give the box a positive size");
    }
  }
}

void check_lengths(const BallSettings& settings) {
  const std::size_t balls = settings.positions.size();
  if (balls > most_balls) {
    Place{"positions"}.fail(fmt::format("{} balls are too many", balls),
                            fmt::format("Use at most {}", most_balls), ErrorCode::limit_exceeded);
  }
  Place{"velocities"}.length(settings.velocities.size(), balls, settings.velocities.empty(),
                             "Give one for each ball, or none");
  Place{"radii"}.length(settings.radii.size(), balls, settings.radii.size() == 1,
                        "Give one for each ball, or one for all");
  Place{"masses"}.length(settings.masses.size(), balls, settings.masses.size() <= 1,
                         "Give one for each ball, one for all, or none");
}

void check_balls(const BallSettings& settings) {
  for (std::ptrdiff_t i = 0; i < std::ssize(settings.radii); ++i) {
    Place{"radii", i}.radius(settings.radii[i], settings);
  }
  for (std::ptrdiff_t i = 0; i < std::ssize(settings.masses); ++i) {
    Place{"masses", i}.positive(settings.masses[i]);
  }
  for (std::ptrdiff_t i = 0; i < std::ssize(settings.velocities); ++i) {
    Place{"velocities", i}.vector(settings.velocities[i], settings.dimensions);
  }
  for (std::ptrdiff_t i = 0; i < std::ssize(settings.positions); ++i) {
    const Place place{"positions", i};
    const Vector3& position = settings.positions[i];
    place.vector(position, settings.dimensions);
    const double clearance = value_for(settings.radii, i) * (1 - 1e-6);
    for (int k = 0; k < settings.dimensions; ++k) {
      if (std::min(position[k] - settings.low[k], settings.high[k] - position[k]) < clearance) {
        place.fail(fmt::format("at {} = {} the ball is not inside the box", "xyz"[k], position[k]),
                   "Keep its centre at least its radius from each wall");
      }
    }
  }
}

}  // namespace

void check_fill(const BallSettings& settings, const BallFill& fill) {
  check_box(settings);
  Place{"count"}.within(fill.count, 0, most_balls);
  Place{"radius"}.radius(fill.radius, settings);
  if (fill.largest_radius != 0) {
    Place{"largest_radius"}.within(fill.largest_radius, fill.radius, largest_number);
    Place{"largest_radius"}.radius(fill.largest_radius, settings);
  }
  Place{"mass"}.positive(fill.mass);
  Place{"speed"}.within(fill.speed, 0, largest_number);
}

void check_settings(const BallSettings& settings) {
  check_box(settings);
  Place{"gravity"}.vector(settings.gravity, settings.dimensions);
  Place{"restitution"}.within(settings.restitution, 0, 1);
  Place{"step"}.positive(settings.step);
  Place{"threads"}.within(settings.threads, 0, 1024);
  if (settings.max_pairs < 0) {
    Place{"max_pairs"}.fail(fmt::format("{} is negative", settings.max_pairs),
                            "Use a positive number, or 0 for enough for a packed box");
  }
  if (settings.device == Device::cuda && settings.broad_phase != BroadPhase::grid) {
    Place{"broad_phase"}.fail("only the grid runs on a GPU", "Use the grid, or the CPU",
                              ErrorCode::unsupported);
  }
  check_lengths(settings);
  check_balls(settings);
}

}  // namespace turnbuckle::detail
