#pragma once

#include <memory>
#include <span>
#include <vector>

#include "multibody/contact/plan.hpp"
#include "multibody/coordinates.hpp"
#include "multibody/law.hpp"
#include "multibody/turn_counter.hpp"

namespace turnbuckle::detail {

/// Most constraints are Phi = scale (a . b - target) for two forms. Each is in metres times the
/// root of its body's share, so that one penalty suits every constraint.
struct DotConstraint {
  Index a;
  Index b;
  double scale;
  double target;
};

/// A constraint's gradient by one node is on_b b + on_a a. The scale is folded in.
struct Gradient {
  Index constraint;
  Index node;
  Index a;
  Index b;
  double on_a;
  double on_b;
};

/// A constraint may also have the terms value . node, for nodes that are in neither form.
struct Slope {
  Index gradient;
  Index constraint;
  Index node;
  Vec3 value;  // The scale is folded in.
};

/// The others hold a gauge, or its rate, to a course. Each has a DotConstraint of scale 0 too,
/// which keeps its number and its gradients' place.
struct GaugeConstraint {
  Row row;
  Course target;
  Level level;
  double scale;
  Index number;
  Index first;    // Of its gradients.
  Index switch_;  // In Variables::switches, or -1.
  /// On a rate, it may keep a value and its time here in Variables::memories, and hold the gauge
  /// to the rate's integral since then.
  Index anchor = -1;
  static constexpr double unanchored = -1;  // As that time.

  bool is_on(const Variables& state) const { return switch_ < 0 || state.switches[switch_] != 0; }
  bool holds_value(const Variables& state) const {
    return level == Level::position || (anchor >= 0 && state.memories[anchor + 1] != unanchored);
  }
  /// What the gauge must do.
  Sample aim(const Moment& moment) const;
  /// Brings the anchor up to the state's time. One that has just come on takes the gauge as it is.
  void move_anchor(Variables& state) const;
};

/// The mass matrix has `value` times the 3 x 3 identity here, and at the mirror image.
struct MassEntry {
  Index row;
  Index column;  // Not above `row`.
  double value;
};

struct Inertia {
  double largest = 0;  // Of the diagonal, in kg.
  // Of the masses, and the moments over their levers squared, that are not weak, each over its
  // share.
  double least = 0;
  std::vector<bool> is_weak;  // For each node: whether its body has next to no inertia some way.
  std::vector<MassEntry> entries;
  std::vector<Eigen::Matrix4d> of_frames;
  NodeVector weight;           // Gravity's generalised force.
  double fixed_potential = 0;  // Gravity's potential is this less weight . positions.

  /// y += M x
  void add_product(const NodeVector& x, NodeVector& y) const {
    for (const MassEntry& entry : entries) {
      at(y, entry.row) += entry.value * at(x, entry.column);
      if (entry.row != entry.column) at(y, entry.column) += entry.value * at(x, entry.row);
    }
  }
};

struct JointCoordinate {
  GaugePointer gauge;
  Row row;
  std::array<Index, 2> bodies;
  double lever;        // The metres in a unit of it.
  Index switch_;       // The joint's.
  Index element = -1;  // Of the joint's own laws.
};

struct UserLoad {
  std::array<Index, 2> bodies;
  decltype(UserForce::loads) loads;
};

/// A flexible link's nodes. They come after those of the frames, and start with z.
struct LinkEquations {
  struct Lump {
    Form rigid;
    Form shift;
    bool is_point;
  };
  std::shared_ptr<const FlexibleLink> link;
  Index first = 0;
  Index count = 0;
  std::vector<Lump> lumps{};
  std::vector<MassEntry> mass{};  // With its frame's.
};

struct Equations {
  /// The bodies that have a frame. Where nodes are shared, welded bodies are one.
  std::vector<Body> solids;
  std::vector<Index> frame_of;  // For each of the mechanism's bodies; perhaps `ground`.
  Coordinates coordinates;
  Inertia inertia;
  std::vector<BodyForms> bodies;  // The ground's come last.

  std::vector<Form> forms;
  std::vector<DotConstraint> constraints;
  std::vector<double> metres;       // In a unit of each constraint.
  std::vector<Gradient> gradients;  // Those of one constraint are together.
  std::vector<Slope> slopes;
  std::vector<GaugeConstraint> gauged;
  /// The constraints of each joint, and then of each of Mechanism::constraints, start here.
  std::vector<Index> first_constraints;

  std::vector<std::vector<JointCoordinate>> joint_coordinates;
  TurnCounter angles;
  std::vector<Course> switches;
  std::vector<Course> inputs;

  std::vector<Element> elements;
  std::vector<Index> first_elements;  // Of each of the mechanism's forces.
  std::vector<UserLoad> user_loads;
  Index force_gradients = 0;
  std::vector<LinkEquations> links;

  /// At time 0 and at rest: as drawn, until the model has assembled it.
  Variables start;

  const BodyForms& body(Index index) const;
  /// The weighted sum of a nodal vector, or of its change from the drawing, at a point of a body.
  Vec3 change_at(Index index, const Vector3& point, const NodeVector& nodes, bool less_drawn) const;
  /// A point or a direction of a body, as drawn. A point is given relative to the origin.
  Form form_of(Index body, const Vec3& drawn, bool is_point) const;
};

/// With `shared`, bodies share their joints' nodes, which is the fastest to step. Without, each
/// joint has equations of its own, whose multipliers are its reaction. Bodies with
/// shapes are made ready for contact if they `collide`.
Equations write_equations(const Mechanism& mechanism, bool shared, bool collide = false);

struct Compiled {
  Mechanism mechanism;
  ContactPlan contact;
  Equations equations;
  std::vector<double> inertias;  // That each element was tuned for.
  double assembly_shift = 0;

  /// Without shared nodes, and with the same laws and memories.
  Equations unshared() const;
};

/// For each node of `to`, its value in the nodes of `from`.
std::vector<Form> translation(const Equations& from, const Equations& to);

inline constexpr std::vector<double> Variables::* variable_lists[] = {
    &Variables::positions,   &Variables::velocities, &Variables::accelerations,
    &Variables::multipliers, &Variables::slack,      &Variables::loads,
    &Variables::memories,    &Variables::turns,      &Variables::switches,
    &Variables::inputs};

struct Access {
  static Variables& of(State& state) { return state.variables_; }
  static const Variables& of(const State& state) { return state.variables_; }
  static const Compiled& of(const Model& model) { return *model.compiled_; }
  /// Throws Error unless it is a state of this model.
  static const Variables& checked(const Model& model, const State& state);
};

/// Throws Error if its shapes can collide.
void refuse_contact(const Model& model, const char* what, const char* remedy);

Compiled compile(const Mechanism& mechanism);
/// Moves the start onto the joints and within their stops. Throws Error if positions or rates
/// contradict each other.
void assemble(Compiled& compiled);
void validate(const Mechanism& mechanism);
void add_masses(const Vector3& gravity, Equations& equations);
/// Adds a trace of inertia to motions that have none, and returns whether there were any.
bool steady_free_spins(const Equations& equations, std::vector<Body>& solids);
/// Throws Error unless 0 <= index < count.
void check_index(const char* what, Index index, std::size_t count);

}  // namespace turnbuckle::detail
