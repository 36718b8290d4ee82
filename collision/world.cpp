#include "turnbuckle/collision/world.hpp"

#include <fmt/core.h>

#include <map>

#include "collision/narrow/convex.hpp"
#include "collision/narrow/ray.hpp"
#include "collision/placed_shape.hpp"
#include "collision/room.hpp"
#include "src/checks.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle {
namespace {

using namespace detail::narrow;

struct Member {
  std::unique_ptr<PlacedShape> shape;
  Index body;  ///< Below 0 if it is fixed.
  std::uint32_t groups, collides_with;
  double margin = 0;
  bool is_lost = false;  ///< Its pose is not finite.
};

Member member_of(const Collider& collider, std::size_t number) {
  detail::within(fmt::format("colliders[{}]", number),
                 [&] { check_shape(collider.shape, collider.body < 0); });
  return {std::make_unique<PlacedShape>(collider.shape), collider.body, collider.shape.groups,
          collider.shape.collides_with};
}

/// Room for every pair within a body, since those may always overlap, and many more.
std::size_t room_for_pairs(std::span<const Collider> colliders, std::size_t most_contacts) {
  std::map<Index, std::size_t> counts;
  std::size_t pairs = most_contacts + 32 * colliders.size();
  for (const Collider& collider : colliders) {
    if (collider.body >= 0) pairs += counts[collider.body]++;
  }
  return std::min(std::max<std::size_t>(pairs, 1 << 15), colliders.size() * colliders.size() / 2);
}

Manifold manifold_for(const PlacedShape& a, const PlacedShape& b, double margin) {
  return {margin, std::min(a.solid().scale, b.solid().scale), a.solid().lean + b.solid().lean};
}

/// The second is a solid.
void touch(const PlacedShape& first, const PlacedShape& second, Manifold& manifold) {
  if (first.terrain() != nullptr) {
    touch_terrain(*first.terrain(), second.solid(), manifold);
    return manifold.thin_patches();
  }
  if (first.is_solid()) {
    touch_solids(first.solid(), second.solid(), manifold);
  } else {
    touch_plane(first.plane(), second.solid(), manifold);
  }
  manifold.thin();
}

ContactPoint contact_of(const std::array<Index, 2>& pair, const Touch& touch, bool is_swapped) {
  return {pair, to_array(touch.point), to_array(is_swapped ? -touch.normal : touch.normal),
          touch.depth};
}

}  // namespace

class CollisionWorld::Workspace {
 public:
  std::vector<Member> members;
  std::vector<detail::Bounds> bounds;
  std::vector<std::array<Index, 2>> excluded;  ///< Sorted.
  std::unique_ptr<detail::PairFinder> finder;
  std::vector<ContactPoint> contacts;
  std::vector<ContactPoint> of_pair;
  Index max_contacts = 0;

  Member& at(Index collider, const char* caller) {
    if (collider >= 0 && collider < std::ssize(members)) return members[collider];
    throw Error(ErrorCode::invalid_argument, caller,
                fmt::format("there is no collider {} among {}", collider, members.size()),
                "Use its place in the list that the world was made from");
  }

  bool may_touch(const Member& a, const Member& b) const {
    if (a.body == b.body || a.is_lost || b.is_lost || (a.groups & b.collides_with) == 0 ||
        (b.groups & a.collides_with) == 0) {
      return false;
    }
    return !std::ranges::binary_search(
        excluded, std::array{std::min(a.body, b.body), std::max(a.body, b.body)});
  }

  /// False if the points would be more than `most`.
  bool add_points(const std::array<Index, 2>& pair, std::vector<ContactPoint>& points,
                  Index most) const {
    const Member &a = members[pair[0]], &b = members[pair[1]];
    const bool is_swapped = !b.shape->is_solid();
    Manifold manifold = manifold_for(*a.shape, *b.shape, a.margin + b.margin);
    touch(*(is_swapped ? b : a).shape, *(is_swapped ? a : b).shape, manifold);
    for (const Touch& found : manifold.touches()) {
      if (std::ssize(points) == most) return false;
      points.push_back(contact_of(pair, found, is_swapped));
    }
    return true;
  }
};

CollisionWorld::CollisionWorld(std::span<const Collider> colliders,
                               std::span<const std::array<Index, 2>> excluded,
                               const CollisionOptions& options)
    : workspace_(std::make_unique<Workspace>()) {
  if (options.max_contacts < 0 || options.threads < 0) {
    throw Error(
        ErrorCode::invalid_argument,
        options.threads < 0 ? "CollisionOptions::threads" : "CollisionOptions::max_contacts",
        "it is negative", "Give 0 or more");
  }
  Workspace& own = *workspace_;
  std::vector<bool> is_fixed;
  for (const Collider& collider : colliders) {
    own.members.push_back(member_of(collider, own.members.size()));
    own.bounds.push_back(own.members.back().shape->bounds(0));
    is_fixed.push_back(collider.body < 0);
  }
  for (const auto& [a, b] : excluded) {
    own.excluded.push_back({std::min(a, b), std::max(a, b)});
  }
  std::ranges::sort(own.excluded);
  const auto moving = static_cast<Index>(std::count(is_fixed.begin(), is_fixed.end(), false));
  own.max_contacts = detail::room_for_contacts(options.max_contacts, moving);
  own.contacts.reserve(own.max_contacts);
  own.of_pair.reserve(Manifold::most_in_all);
  own.finder =
      detail::make_pair_finder(options.broad_phase, is_fixed,
                               room_for_pairs(colliders, own.max_contacts), {options.threads});
}

CollisionWorld::CollisionWorld(CollisionWorld&& other) noexcept = default;
CollisionWorld& CollisionWorld::operator=(CollisionWorld&& other) noexcept = default;
CollisionWorld::~CollisionWorld() = default;

Index CollisionWorld::max_contacts() const { return workspace_->max_contacts; }

double CollisionWorld::reach(Index collider) const {
  return workspace_->at(collider, "CollisionWorld::reach").shape->reach();
}

void CollisionWorld::place(Index collider, const Pose& of_body, double margin) {
  Member& member = workspace_->at(collider, "CollisionWorld::place");
  if (member.body < 0) return;
  // An integrator's axes are square only to its tolerance, and the depths need them to be exact.
  const Vec x = unit(to_vec(of_body.axes[0])), z = unit(cross(x, to_vec(of_body.axes[1])));
  const Frame body{to_vec(of_body.position), x, cross(z, x), z};
  member.is_lost = !(squared(body.origin) + squared(z) < 1e100);
  member.margin = margin > 0 ? std::min(margin, 1e50) : 0;
  member.shape->place(member.is_lost ? Frame{} : body);
  workspace_->bounds[collider] = member.shape->bounds(member.margin);
}

bool CollisionWorld::detect() {
  Workspace& own = *workspace_;
  own.contacts.clear();
  if (!own.finder->find(own.bounds)) return false;
  for (const detail::BoxPair& pair : own.finder->pairs()) {
    if (own.may_touch(own.members[pair[0]], own.members[pair[1]]) &&
        !own.add_points(pair, own.contacts, own.max_contacts)) {
      return false;
    }
  }
  return true;
}

std::span<const ContactPoint> CollisionWorld::contacts() const { return workspace_->contacts; }

std::span<const ContactPoint> CollisionWorld::contacts_between(Index first, Index second) {
  constexpr const char* place = "CollisionWorld::contacts_between";
  Workspace& own = *workspace_;
  const Member &a = own.at(first, place), &b = own.at(second, place);
  own.of_pair.clear();
  if (!a.is_lost && !b.is_lost && (a.shape->is_solid() || b.shape->is_solid()))
    own.add_points({first, second}, own.of_pair, Manifold::most_in_all);
  return own.of_pair;
}

std::optional<RayHit> CollisionWorld::cast_ray(const Vector3& origin, const Vector3& direction,
                                               double most_distance, std::uint32_t groups) const {
  const double size = std::hypot(direction[0], direction[1], direction[2]);
  Ray ray{to_vec(origin),
          {direction[0] / size, direction[1] / size, direction[2] / size},
          most_distance};
  if (!std::isfinite(squared(ray.origin) + squared(ray.direction)) || !(most_distance >= 0)) {
    throw Error(ErrorCode::invalid_argument, "CollisionWorld::cast_ray", "the ray is not usable",
                "Give a finite origin, a direction that is not zero, and a distance of 0 or more");
  }
  std::optional<RayHit> best;
  for (Index k = 0; k < std::ssize(workspace_->members); ++k) {
    const Member& member = workspace_->members[k];
    if ((member.groups & groups) == 0 || member.is_lost) continue;
    const detail::Bounds& bounds = workspace_->bounds[k];
    const auto [start, end] = stretch_within({to_vec(bounds.low), to_vec(bounds.high)}, ray);
    if (start > end) continue;
    const PlacedShape& shape = *member.shape;
    const std::optional<Hit> hit = shape.is_solid()             ? cast_at_solid(shape.solid(), ray)
                                   : shape.terrain() != nullptr ? shape.terrain()->cast(ray)
                                                                : cast_at_plane(shape.plane(), ray);
    if (!hit || (best && hit->distance >= best->distance)) continue;
    ray.most_distance = hit->distance;
    best = {k, hit->distance, to_array(ray.origin + hit->distance * ray.direction),
            to_array(hit->normal)};
  }
  return best;
}

ContactPoint CollisionWorld::distance(Index first, Index second) const {
  constexpr const char* place = "CollisionWorld::distance";
  const Member &a = workspace_->at(first, place), &b = workspace_->at(second, place);
  const bool is_swapped = !b.shape->is_solid();
  const PlacedShape &other = *(is_swapped ? b : a).shape, &solid = *(is_swapped ? a : b).shape;
  if (!solid.is_solid()) {
    throw Error(ErrorCode::unsupported, place, "both colliders are planes, meshes or height fields",
                "Make one of them a convex shape");
  }
  if (a.is_lost || b.is_lost) {
    return {{first, second}, {}, {}, std::numeric_limits<double>::quiet_NaN()};
  }
  if (other.terrain() != nullptr) {
    return contact_of({first, second}, nearest_of_terrain(*other.terrain(), solid.solid()),
                      is_swapped);
  }
  Manifold manifold = manifold_for(other, solid, infinity);
  touch(other, solid, manifold);
  return contact_of({first, second}, manifold.deepest(), is_swapped);
}

}  // namespace turnbuckle
