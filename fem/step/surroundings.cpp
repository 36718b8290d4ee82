#include "fem/step/surroundings.hpp"

#include <fmt/core.h>

#include "collision/soft/checks.hpp"
#include "collision/soft/shape_touches.hpp"

namespace turnbuckle::detail::fem {
namespace {

using narrow::Extents;
using narrow::Obstacle;

const Contact* find_key(const std::vector<Contact>& list, const std::array<Index, 3>& key) {
  const auto found = std::ranges::lower_bound(list, key, {}, &Contact::key);
  return found != list.end() && found->key == key ? &*found : nullptr;
}

unsigned sides_beyond(const Extents& zone, const Vec& p) {
  const auto bit = [](bool is_set, int place) { return static_cast<unsigned>(is_set) << place; };
  return bit(p.x < zone.low.x, 0) | bit(p.y < zone.low.y, 1) | bit(p.z < zone.low.z, 2) |
         bit(p.x > zone.high.x, 3) | bit(p.y > zone.high.y, 4) | bit(p.z > zone.high.z, 5);
}

/// As a face tilts, its touch with a broad rod runs across it. Followed a step late, that would
/// rock the face for ever. So the touch goes only part of its way, which errs by the rest's square.
void steady(const Spot& old, const std::array<Index, 3>& corners, const Vec (&at)[3],
            const narrow::Rod& rod, Vec& weights, narrow::Clearance& found) {
  const double area = length(cross(at[1] - at[0], at[2] - at[0])) / 2;
  const double share = std::max(0.06 * area / (rod.radius * rod.radius), 0.025);
  if (share >= 1) return;
  const auto before = [&](int k) {
    return old.weights[std::ranges::find(old.vertices, corners[k]) - old.vertices.begin()];
  };
  weights = share * weights + (1 - share) * Vec{before(0), before(1), before(2)};
  const Vec point = narrow::blend(weights, at);
  const Vec gap = point - narrow::nearest_on_segment(point, rod.from, rod.to);
  found = {length(gap) - rod.radius, unit(gap)};
}

}  // namespace

Surroundings::Surroundings(const soft::Substance& body, const Mesh& mesh, double friction,
                           const FemSurroundings& given)
    : paths(1),
      loads(given.tools.size()),
      body_(body),
      friction_(friction),
      tool_stiffness_(given.tool_stiffness),
      obstacles_(body.size, 2 * body.size),
      upload_(cpu_memory()),
      at_rest_{body.rest(0), body.rest(0)},
      tool_of_{-1} {
  soft::check_range("tool_stiffness", tool_stiffness_, 1e-9, 1e30);
  for (std::size_t k = 0; k < given.shapes.size(); ++k) {
    const Shape& shape = given.shapes[k];
    soft::within(fmt::format("shapes[{}]", k), [&] { check_shape(shape, true); });
    if (soft::meets_soft_bodies(shape)) obstacles_.add(shape, 0);
  }
  for (Index k = 0; k < std::ssize(given.tools); ++k) {
    soft::within(fmt::format("tools[{}]", k), [&] { soft::check_tool(given.tools[k]); });
    tools.emplace_back(given.tools[k], obstacles_, paths);
    tool_of_.resize(paths.size(), k);
  }
  view_ = obstacles_.upload(upload_);
  before_.resize(paths.size());
  now_.resize(paths.size());
  for (Index k = 0; k < body.count(); ++k) at_rest_ = at_rest_.with(body.rest(k));

  if (!obstacles_.all().empty()) {
    if (body.dimension >= 2) faces_ = outer_surface(mesh).triangles;
    std::erase_if(faces_, [&](const auto& face) {
      return !narrow::has_normal(body.rest(face[0]), body.rest(face[1]), body.rest(face[2]));
    });
    std::vector<bool> is_outer(body.count(), body.dimension < 2);
    for (const auto& [a, b, c] : faces_) is_outer[a] = is_outer[b] = is_outer[c] = true;
    for (Index k = 0; k < body.count(); ++k) {
      if (is_outer[k]) surface_.push_back(k);
    }
    displacements_.resize(body.count());
    moves_.resize(body.count());
    sides_.resize(body.count());
  }
  for (auto* list : {&contacts, &kept, &earlier_})
    list->reserve(body.count() + 3 * surface_.size() + 2 * faces_.size() + 1000);
}

void Surroundings::begin(double from, double to, double relief, bool has_friction) {
  for (std::size_t k = 1; k < paths.size(); ++k) {
    before_[k] = paths[k].at(from, {});
    now_[k] = paths[k].at(to, {});
  }
  from_ = from;
  to_ = to;
  relief_ = relief;
  has_friction_ = has_friction;
  has_displacements_ = false;
  contacts.clear();
}

Extents Surroundings::swept(const Obstacle& obstacle) const {
  return soft::swept_box(obstacle, paths[obstacle.body], 1).grown(margin());
}

bool Surroundings::is_near(const Obstacle& obstacle, double reach) const {
  return paths[obstacle.body].touches && swept(obstacle).meets(at_rest_.grown(reach));
}

bool Surroundings::is_near(double reach) const {
  return std::ranges::any_of(obstacles_.all(),
                             [&](const Obstacle& one) { return is_near(one, reach); });
}

bool Surroundings::find(Space& space, Space::In q, Space::In move, std::span<const Index> tied) {
  std::swap(earlier_, contacts);
  contacts.clear();
  has_room_ = true;
  find_ties(space, q, tied);
  if (surface_.empty()) return true;
  const double reach = space.reach(q) + space.reach(move);
  if (!is_near(reach)) return true;
  if (!std::exchange(has_displacements_, true)) space.expand(q, displacements_);
  space.expand(move, moves_);
  for (Index k = 0; k < std::ssize(obstacles_.all()); ++k) {
    const Obstacle& obstacle = obstacles_.all()[k];
    if (!is_near(obstacle, reach)) continue;
    find_on_vertices(space, k, swept(obstacle));
    if (obstacle.rods.count > 0) find_on_faces(space, k);
  }
  return has_room_;
}

void Surroundings::find_ties(const Space& space, Space::In q, std::span<const Index> tied) {
  for (const Index vertex : tied) {
    const soft::Hold& hold = body_.holds[vertex];
    const Vec at = body_.rest(vertex) + space.displacement(vertex, q);
    const bool is_pin = hold.kind == soft::Hold::Kind::pinned;
    // A pin makes up what is left of its way evenly.
    const Vec target = is_pin ? at + (to_ - from_) / (1 - from_) * (hold.point - at)
                              : now_[hold.rigid].to_world(hold.point);
    push({{-1, 0, vertex},
          {1, {vertex}, {1}},
          is_pin ? 0 : hold.rigid,
          target,
          {},
          at - target,
          limited(space.stiff_spring(vertex), is_pin ? 0 : hold.rigid),
          0});
    if (const Contact* old = find_key(kept, contacts.back().key))
      contacts.back().in_tangent = old->in_tangent;
  }
}

void Surroundings::find_on_vertices(const Space& space, Index number, const Extents& zone) {
  const Obstacle& obstacle = obstacles_.all()[number];
  for (const Index vertex : surface_) {
    sides_[vertex] = sides_beyond(zone, start(vertex)) & sides_beyond(zone, end(vertex));
    if (sides_[vertex] != 0 || space.is_held(vertex)) continue;
    const Vec from = before_[obstacle.body].to_local(start(vertex));
    const Vec to = now_[obstacle.body].to_local(end(vertex));
    // The far side of a thin shape must not be taken for the near one.
    const bool is_far = squared(to - from) > obstacle.thinness * obstacle.thinness / 4;
    narrow::Clearance found{narrow::infinity, {}};
    if (is_far) found = view_.meet(obstacle, from, from, margin());
    if (found.gap < margin()) {
      found.gap += dot(found.normal, to - from);
    } else {
      found = view_.meet(obstacle, from, to, margin());
    }
    add(space, {number, 0, vertex}, {1, {vertex}, {1}}, from, to, found);
  }
}

/// After find_on_vertices(), which finds their sides.
void Surroundings::find_on_faces(const Space& space, Index number) {
  const Obstacle& obstacle = obstacles_.all()[number];
  for (Index face = 0; face < std::ssize(faces_); ++face) {
    const std::array<Index, 3>& corners = faces_[face];
    if ((sides_[corners[0]] & sides_[corners[1]] & sides_[corners[2]]) != 0) continue;
    Vec from[3], to[3];
    for (int k = 0; k < 3; ++k) {
      from[k] = before_[obstacle.body].to_local(start(corners[k]));
      to[k] = now_[obstacle.body].to_local(end(corners[k]));
    }
    const Extents box =
        Extents{from[0], from[0]}.with(from[1]).with(from[2]).with(to[0]).with(to[1]).with(to[2]);
    for (Index r = 0; r < obstacle.rods.count; ++r) {
      const narrow::Rod& rod = view_.rods[obstacle.rods.first + r];
      Vec weights{};
      narrow::Clearance found{};
      if (!box.grown(rod.radius + margin()).meets(Extents{rod.from, rod.from}.with(rod.to)) ||
          !soft::meet_rod(rod, from, body_.dimension == 3, weights, found))
        continue;
      const std::array<Index, 3> key{number, 1 + face, r};
      if (const Contact* old = find_key(kept, key); old != nullptr && found.gap > -rod.radius / 2)
        steady(old->spot, corners, from, rod, weights, found);
      const Vec first = narrow::blend(weights, from), last = narrow::blend(weights, to);
      found.gap += dot(found.normal, last - first);
      add(space, key, {3, corners, to_array(weights)}, first, last, found);
    }
  }
}

/// The points and the clearance are in the frame of the obstacle's body.
void Surroundings::add(const Space& space, std::array<Index, 3> key, Spot spot, const Vec& from,
                       const Vec& to, narrow::Clearance found) {
  if (!(found.gap < margin())) return;
  const Obstacle& obstacle = obstacles_.all()[key[0]];
  const narrow::Frame& frame = now_[obstacle.body];
  const Contact* old = find_key(kept, key);
  if (obstacle.kind == Obstacle::Kind::mesh) {
    // It has no inside, so a vertex is kept off it, and on the side where it was.
    if (old != nullptr && old->state != Contact::State::open &&
        dot(old->normal, found.normal) < -0.5)
      found = {-found.gap, -found.normal};
    found.gap -= 0.01 * body_.size;
  }
  Vec move{};
  double stiffness = 0;
  for (int k = 0; k < spot.count; ++k) {
    const Index vertex = spot.vertices[k];
    move = move + spot.weights[k] * to_vec(moves_[vertex]);
    if (!space.is_held(vertex)) stiffness += spot.weights[k] * space.stiff_spring(vertex);
  }
  if (stiffness == 0) return;
  stiffness = limited(stiffness, obstacle.body);
  for (const int k : {0, 1, 0}) {
    if (k + 1 >= spot.count || spot.vertices[k] < spot.vertices[k + 1]) continue;
    std::swap(spot.vertices[k], spot.vertices[k + 1]);
    std::swap(spot.weights[k], spot.weights[k + 1]);
  }

  const Vec normal = frame.turn(found.normal);
  const double overlap = dot(found.normal, to - from) - found.gap;
  Contact contact{
      key,    spot, obstacle.body, frame.to_world(to),
      normal, {},   stiffness,     has_friction_ ? std::min(friction_, obstacle.friction) : 0};
  contact.slack =
      std::max((old != nullptr ? std::min(old->slack, overlap) : overlap) - relief_, 0.0);
  contact.offset =
      (found.gap + contact.slack) * normal + across(frame.turn(to - from), normal) - move;
  if (old != nullptr)
    contact.offset = contact.offset - (1 / stiffness) * across(old->force, normal);
  const Contact* earlier = find_key(earlier_, key);
  if (const Contact* last = earlier != nullptr ? earlier : old; last != nullptr) {
    contact.grip = contact.friction * std::max(last->pressure(), 0.0);
    contact.force = last->force;
    contact.in_tangent = last->in_tangent;
  }
  push(contact);
}

void Surroundings::push(const Contact& contact) {
  has_room_ &= contacts.size() < contacts.capacity();
  if (has_room_) contacts.push_back(contact);
}

bool Surroundings::renew_grips() {
  double change = 0, sum = 0;
  for (Contact& contact : contacts) {
    const double grip = contact.friction * std::max(contact.pressure(), 0.0);
    const double held = length(across(contact.force, contact.normal));
    if (contact.is_tie()) continue;
    if (contact.state != Contact::State::stuck || held > grip) change += std::abs(grip - held);
    sum += grip;
    contact.grip = grip;
  }
  return change > 0.02 * sum;
}

void Surroundings::keep(double share) {
  for (const Contact& contact : contacts) {
    if (contact.rigid == 0) continue;
    const Index tool = tool_of_[contact.rigid];
    const Vec force = -share * contact.force,
              arm = contact.point - now_[tools[tool].rigid()].origin;
    loads[tool] = {to_array(to_vec(loads[tool].force) + force),
                   to_array(to_vec(loads[tool].torque) + cross(arm, force))};
  }
  std::swap(kept, contacts);
}

}  // namespace turnbuckle::detail::fem
