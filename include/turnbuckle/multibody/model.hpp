#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/export.h"
#include "turnbuckle/multibody/mechanism.hpp"

namespace turnbuckle {

namespace detail {
struct Compiled;
struct Access;

/// It keeps its room when it is copied, so that a step need not allocate.
class ContactList {
 public:
  ContactList() = default;
  ContactList(const ContactList& other) { *this = other; }
  ContactList(ContactList&& other) noexcept = default;
  ContactList& operator=(const ContactList& other) {
    reserve(other.items.capacity());
    items = other.items;
    means = other.means;
    return *this;
  }
  ContactList& operator=(ContactList&& other) noexcept = default;
  ~ContactList() = default;

  void reserve(std::size_t count) {
    items.reserve(count);
    means.reserve(count);
  }

  std::vector<Contact> items;
  std::vector<Contact> means;  // Only after a step in parts, of which `items` are the last's.
};

struct Variables {
  double time = 0;
  double step = 0;       // The one that is being taken.
  double next_step = 0;  // What error control proposes.
  bool at_rest = false;  // In equilibrium, where time stands still.
  std::vector<double> positions;
  std::vector<double> velocities;
  std::vector<double> accelerations;
  std::vector<double> multipliers;
  std::vector<double> slack;     // The errors that no motion can remove.
  std::vector<double> loads;     // Applied and constraint forces, for generalized-alpha.
  std::vector<double> memories;  // Of the forces, such as pressures.
  std::vector<double> turns;     // Of each angle: the half turn that it is in.
  std::vector<double> switches;  // 1 or 0.
  std::vector<double> inputs;
  ContactList contacts;
};
}  // namespace detail

/// All that changes as a mechanism moves. Integrator::start() fills it; stepping a copy repeats
/// the original's motion bit for bit.
class State {
 public:
  double time() const { return variables_.time; }

 private:
  friend struct detail::Access;
  detail::Variables variables_;
};

// Later releases may add members at the end of these structs.

struct CoordinateReading {
  double value = 0;
  double rate = 0;
  double force = 0;  ///< Of the joint's own spring, limit and friction, towards a larger value.
};

/// Of a spring (its length), a motor (its coordinate) or a cylinder (its extension).
struct ForceReading {
  double value = 0;
  double rate = 0;
  double force = 0;  ///< Towards a larger value.
  std::array<double, 2> pressures{};
};

struct Momentum {
  Vector3 linear{};
  Vector3 angular{};  ///< About the origin.
};

/// In the assembled position at time 0. A driver takes a freedom away.
struct Mobility {
  Index freedoms = 0;
  Index redundant = 0;  ///< Equations that say nothing new.
  /// Those that share such equations, and whose reactions are therefore not unique.
  std::vector<Index> redundant_joints{};
  std::vector<Index> redundant_constraints{};
};

/// A mechanism compiled into equations. It is immutable, cheap to copy, and safe to share between
/// threads. Its queries of a state do not allocate. reactions.hpp has those that need a solve.
class TURNBUCKLE_API Model {
 public:
  /// Throws Error, with a place such as "joints[2].axis", for a mechanism that makes no sense, or
  /// whose joints contradict each other.
  explicit Model(const Mechanism& mechanism);

  const Mechanism& mechanism() const;
  Index unknowns() const;
  /// Scalar equations, redundant ones included.
  Index constraints() const;
  double mass() const;
  /// How far, in m, any part moved from the drawing to meet the joints.
  double assembly_shift() const;
  /// This takes about as long as making the model.
  Mobility mobility() const;

  /// The index of the input with this name.
  Index input(std::string_view name) const;
  /// From the next step on, and until it is set again. A driver or a position motor arrives at the
  /// value at the end of that step; all else has it throughout.
  void set_input(State& state, Index input, double value) const;

  /// Of the point of `body` that is drawn at `point`.
  Vector3 position(const State& state, Index body, const Vector3& point) const;
  Vector3 velocity(const State& state, Index body, const Vector3& point) const;
  Pose pose(const State& state, Index body) const;
  /// Of the body axes, with w >= 0.
  Quaternion orientation(const State& state, Index body) const;
  Twist twist(const State& state, Index body) const;
  CoordinateReading coordinate(const State& state, Coordinate coordinate) const;
  ForceReading force(const State& state, Index force) const;
  /// Valid until the state changes.
  std::span<const Contact> contacts(const State& state) const;
  /// The sum of those on a body, about its mass centre, or for the ground about the origin.
  Wrench contact_wrench(const State& state, Index body) const;

  /// Kinetic, of springs, bushings and stops, and of gravity with its zero at the origin.
  double energy(const State& state) const;
  double kinetic_energy(const State& state) const;
  Momentum momentum(const State& state) const;

  /// A checkpoint, from which the same build on the same instruction set continues bit for bit.
  std::vector<std::byte> save(const State& state) const;
  /// Throws Error if the bytes are damaged, of a later format, or of another mechanism.
  State load(std::span<const std::byte> checkpoint) const;

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::Compiled> compiled_;
};

/// How many coordinates a joint of this type has.
TURNBUCKLE_API int coordinate_count(JointType type);

}  // namespace turnbuckle
