#include "fem/step/stepper.hpp"

#include "collision/soft/checks.hpp"
#include "fem/supports.hpp"

namespace turnbuckle::detail::fem {
namespace {

using soft::Hold;

constexpr int most_parts = 1000;

double theta_of(FemScheme scheme) { return scheme == FemScheme::euler ? 1 : 0.5; }
double norm(Space::In values) { return std::sqrt(inner(values, values)); }

}  // namespace

Stepper::Stepper(FemBody given, const FemOptions& options, const FemSurroundings& around)
    : body(std::move(given)),
      solid(body),
      substance(Mesh(body.mesh), {body.fixed, {}, body.velocity, body.angular_velocity, 0, 0, 1}),
      surroundings(substance, body.mesh, body.friction, around),
      space([&] {
        check_supports(body, solid);
        const Weights usual = weights_of(options.step, theta_of(body.scheme));
        return body.model ? make_reduced_space(solid, *body.model, usual, options.solver)
                          : make_full_space(solid, surroundings.faces(), usual, options.solver);
      }()),
      step_(options.step),
      newton_(*space) {
  for (auto* list : {&q, &v, &weight, &applied, &move_, &drift_, &load_, &force_, &scratch_,
                     &saved_q_, &saved_v_})
    list->resize(space->size());
  space->add_weight(to_vec(options.gravity), weight);
  if (body.velocity != Vector3{} || body.angular_velocity != Vector3{})
    space->project(substance.velocities, v);
  pinned_.reserve(solid.vertex_count());
  tied_.reserve(solid.vertex_count());
  saved_contacts_.reserve(surroundings.kept.capacity());
}

Weights Stepper::weights_of(double step, double theta) const {
  return {1 / (theta * step * step) + body.damping / step, theta, body.relaxation / step};
}

void Stepper::hold_changed(Index vertex) {
  has_new_holds_ = true;
  space->hold(vertex, substance.holds[vertex].kind == Hold::Kind::pinned);
  newton_.forget();
}

void Stepper::list_holds() {
  pinned_.clear();
  tied_.clear();
  for (Index vertex = 0; vertex < solid.vertex_count(); ++vertex) {
    if (substance.holds[vertex].kind == Hold::Kind::free) continue;
    if (!space->is_held(vertex)) {
      tied_.push_back(vertex);
    } else if (!body.model) {
      pinned_.push_back(vertex);
    }
  }
}

void Stepper::begin_tools() {
  for (soft::MovingTool& tool : surroundings.tools) {
    if (tool.changes_grip()) {
      for (Index k = 0; k < solid.vertex_count(); ++k)
        substance.positions[k] = to_array(substance.rest(k) + space->displacement(k, q));
      tool.change_grip(substance, [&](Index vertex) { hold_changed(vertex); });
    }
    tool.begin_step(surroundings.paths, 1);
  }
  if (std::exchange(has_new_holds_, false)) list_holds();
}

/// A contact is a plane for the length of a substep, so a tool must not go far in one.
int Stepper::tool_substeps() const {
  if (surroundings.tools.empty() || (tied_.empty() && !surroundings.is_near(space->reach(q))))
    return 1;
  double most = 1;
  for (const soft::MovingTool& tool : surroundings.tools) {
    if (tool.thinness() == narrow::infinity) continue;
    const double stride =
        std::clamp(tool.thinness() / 2, surroundings.margin() / 4, surroundings.margin());
    most = std::max(most, std::ceil(tool.travel() / stride));
  }
  return static_cast<int>(std::min(most, 200.0));
}

/// Calls advance(from, to) until it has gone from 0 to 1, in shorter parts where it fails.
template <class Advance>
Status Stepper::in_parts(int parts, double least, const Advance& advance) {
  std::ranges::fill(surroundings.loads, Wrench{});
  double done = 0, part = 1.0 / parts;
  int taken = 0;
  for (int run = 0; done < 1;) {
    const double to = done + 1.001 * part < 1 ? done + part : 1;
    if (taken == 0 && to < 1) {
      saved_q_ = q;
      saved_v_ = v;
      saved_contacts_ = surroundings.kept;
    }
    const Status status = taken < most_parts ? advance(done, to) : Status::no_convergence;
    if (status == Status::ok) {
      done = to;
      ++taken;
      if (++run >= 2) part = std::min(2 * part, 1.0 / parts);
      continue;
    }
    run = 0;
    newton_.forget();
    part = (to - done) / 2;
    if (part * parts >= least && status != Status::too_many_contacts) continue;
    if (taken > 0) {
      q = saved_q_;
      v = saved_v_;
      surroundings.kept = saved_contacts_;
    }
    return status;
  }
  substeps = taken;
  return Status::ok;
}

/// `move_` comes in as a guess. Contacts are sought again while it ends far from where they were.
Status Stepper::find_move(const Weights& weights, double from, double to, Newton::Goal goal) {
  if (std::exchange(weights_, weights) != weights) newton_.forget();
  double jump = 0;
  if (!pinned_.empty()) std::ranges::fill(scratch_, 0);
  for (const Index k : pinned_) {
    const Vec way = substance.holds[k].point - substance.rest(k) - space->displacement(k, q);
    const Vec own = (to - from) / (1 - from) * way - space->displacement(k, move_);
    space->add_force(k, own, scratch_);
    jump = std::max(jump, length(own));
  }
  const bool is_static = weights.inertia == 0;
  for (int pass = 0, searches = 0; pass < 30; ++pass) {
    if (searches == pass && !surroundings.find(*space, q, move_, tied_))
      return Status::too_many_contacts;
    goal.contacts = surroundings.contacts;
    if (searches == pass) force_ = move_;
    Status status = Status::ok;
    if (pass == 0 && jump > 0.01 * substance.size) {
      status = newton_.spread(goal, scratch_, move_);
    } else if (pass == 0 && jump > 0) {
      add_scaled(1, scratch_, move_);
    }
    if (status == Status::ok) status = newton_.solve(goal, move_);
    if (status != Status::ok) return status;
    if (surroundings.faces().empty() && goal.contacts.empty()) return status;

    scratch_ = move_;
    add_scaled(-1, force_, scratch_);
    const double slip = space->reach(scratch_) / surroundings.margin();
    if (slip > (is_static && !goal.contacts.empty() ? 0.01 : 0.5) &&
        surroundings.is_near(space->reach(q) + space->reach(move_))) {
      searches = pass + 1;
      if (pass > 8) break;
    } else if (pass >= 4 || !surroundings.renew_grips()) {
      return status;
    }
  }
  return Status::no_convergence;
}

Status Stepper::substep(double from, double to) {
  const double h = (to - from) * step_;
  // A vertex that meets something would turn its velocity round at every step, were nothing damped.
  const bool touches = std::ranges::any_of(
      surroundings.kept, [](const Contact& one) { return one.state != Contact::State::open; });
  const double theta = std::max(theta_of(body.scheme), touches ? 0.6 : 0);
  const Weights weights = weights_of(h, theta);
  space->begin(q, weights, {});
  space->times_mass(v, load_);
  const double of_momentum = 1 / (theta * h);
  for (std::size_t k = 0; k < q.size(); ++k) {
    load_[k] = of_momentum * load_[k] + weight[k] + applied[k];
    move_[k] = drift_[k] = h * v[k];
  }
  surroundings.begin(from, to, std::sqrt(substance.size) * h, true);
  const Status status = find_move(
      weights, from, to, {load_, {}, drift_, body.tolerance, 1e-11 * norm(q), narrow::infinity});
  if (status != Status::ok) return status;
  const double of_velocity = (1 - theta) / theta;
  for (std::size_t k = 0; k < q.size(); ++k) {
    q[k] += move_[k];
    v[k] = of_momentum * move_[k] - of_velocity * v[k];
  }
  for (const Index vertex : pinned_) {
    for (Index k = 3 * vertex; k < 3 * vertex + 3; ++k) v[k] = move_[k] / h;
  }
  surroundings.keep(to - from);
  return Status::ok;
}

Status Stepper::step() {
  begin_tools();
  const Status status = in_parts(tool_substeps(), 1.0 / 256,
                                 [&](double from, double to) { return substep(from, to); });
  if (status != Status::ok) return status;
  for (soft::MovingTool& tool : surroundings.tools) tool.end_step();
  return status;
}

/// Takes up its share of what is still out of balance.
Status Stepper::stage(double from, double to) {
  const double share = (to - from) / (1 - from);
  space->begin(q, {}, force_);
  for (const Contact& contact : surroundings.kept) {
    const Spot& spot = contact.spot;
    for (int k = 0; k < spot.count; ++k)
      space->add_force(spot.vertices[k], -spot.weights[k] * contact.force, force_);
  }
  for (std::size_t k = 0; k < q.size(); ++k)
    load_[k] = std::lerp(force_[k], weight[k] + applied[k], share);
  std::ranges::fill(move_, 0);
  surroundings.begin(from, to, narrow::infinity, false);
  newton_.forget();
  const Status status = find_move(
      {}, from, to,
      {load_, {}, {}, to < 1 ? 1e-3 : 1e-9, 1e-9 * norm(q), 0.15 * surroundings.extent()});
  if (status != Status::ok) return status;
  add_scaled(1, move_, q);
  surroundings.keep(to < 1 ? 0 : 1);
  return status;
}

Status Stepper::settle() {
  begin_tools();
  if (!body.model && pinned_.empty() && tied_.empty()) return Status::singular;
  const Status status =
      in_parts(tool_substeps(), 1e-6, [&](double from, double to) { return stage(from, to); });
  if (status != Status::ok) return status;
  std::ranges::fill(v, 0);
  for (soft::MovingTool& tool : surroundings.tools) tool.end_step();
  if (!surroundings.faces().empty()) bed_in();
  return status;
}

/// Faces are touched where they were as a stage began, so the last is repeated until they stay.
void Stepper::bed_in() {
  std::vector<Wrench> loads;
  for (int pass = 0; pass < 200 && !surroundings.kept.empty(); ++pass) {
    begin_tools();
    loads.assign(surroundings.loads.size(), {});
    std::swap(loads, surroundings.loads);
    const bool has_moved = stage(0, 1) == Status::ok;
    for (soft::MovingTool& tool : surroundings.tools) tool.end_step();
    if (!has_moved) surroundings.loads = loads;
    if (!has_moved || space->reach(move_) < 1e-4 * surroundings.margin()) return;
  }
}

}  // namespace turnbuckle::detail::fem
