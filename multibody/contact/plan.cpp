#include "multibody/contact/plan.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "collision/room.hpp"
#include "multibody/item_checks.hpp"
#include "multibody/welding.hpp"
#include "src/checks.hpp"

namespace turnbuckle::detail {
namespace {

using BodyPair = std::array<Index, 2>;

void check_law(const Item& item, const ContactLaw& law) {
  item.not_negative("friction", law.friction);
  if (law.stiffness) item.positive("stiffness", *law.stiffness);
  item.not_negative("dissipation", law.dissipation.value_or(0));
  item.not_negative("restitution", law.restitution.value_or(0));
  if (law.restitution > 1.0) item.fail("restitution", "it is above 1", "Use 0 to 1");
  if (law.restitution && law.dissipation)
    item.fail("restitution", "there is a dissipation too", "Give one of the two");
}

void check_settings(const Mechanism& mechanism) {
  const ContactSettings& settings = mechanism.contact;
  const Item item(mechanism, "contact.");
  check_law(item, settings.law);
  for (std::size_t k = 0; k < settings.pairs.size(); ++k)
    check_law(Item(mechanism, fmt::format("contact.pairs[{}].", k)), settings.pairs[k].law);
  for (std::size_t k = 0; k < settings.excluded.size(); ++k) {
    for (const Index body : settings.excluded[k]) item.body(fmt::format("excluded[{}]", k), body);
  }
  if (settings.max_contacts < 0 || settings.max_contacts > 4'000'000)
    item.fail("max_contacts", "it is out of range", "Use 0 to 4,000,000");
}

class Planner {
 public:
  explicit Planner(const Mechanism& mechanism)
      : mechanism_(mechanism), solid_of_(weld(mechanism, true).solid_of) {
    add_shapes(ground, mechanism.ground_shapes);
    for (Index b = 0; b < std::ssize(mechanism.bodies); ++b)
      add_shapes(b, mechanism.bodies[b].shapes);
  }

  ContactPlan plan() && {
    for (const auto& [solid, members] : shaped_) {
      if (solid != ground) exclude(members, members);
    }
    for (const auto [first, second] : mechanism_.contact.excluded) exclude({first}, {second});
    if (!mechanism_.contact.between_jointed) exclude_jointed();
    plan_.excluded.assign(excluded_.begin(), excluded_.end());
    const auto moving =
        std::ranges::count_if(plan_.colliders, [](const Collider& one) { return one.body >= 0; });
    plan_.capacity = room_for_contacts(mechanism_.contact.max_contacts, static_cast<Index>(moving));
    return can_collide() ? std::move(plan_) : ContactPlan{};
  }

 private:
  Index solid(Index body) const { return body == ground ? ground : solid_of_[body]; }
  /// The collision world's numbers for a body. Each fixed shape has its own.
  std::vector<Index> owners(Index body) {
    return solid(body) == ground ? fixed_[body] : std::vector{body};
  }
  static BodyPair sorted(Index a, Index b) { return {std::min(a, b), std::max(a, b)}; }

  void add_shapes(Index body, const std::vector<Shape>& shapes) {
    const bool is_fixed = solid(body) == ground;
    if (!shapes.empty()) shaped_[solid(body)].push_back(body);
    for (std::size_t k = 0; k < shapes.size(); ++k) {
      const std::string whose = body == ground ? "ground" : fmt::format("bodies[{}]", body);
      within(fmt::format("{}.shapes[{}]", whose, k), [&] { check_shape(shapes[k], is_fixed); });
      const Index owner = is_fixed ? -1 - static_cast<Index>(plan_.colliders.size()) : body;
      if (is_fixed) fixed_[body].push_back(owner);
      const bool is_welded = is_fixed && body != ground;
      plan_.colliders.push_back(
          {is_welded ? in_world(shapes[k], mechanism_.bodies[body]) : shapes[k], owner});
      plan_.bodies.push_back(body);
    }
  }

  void exclude(const std::vector<Index>& some, const std::vector<Index>& others) {
    for (const Index a : some) {
      for (const Index b : others) {
        if (a == b || (solid(a) == ground && solid(b) == ground)) continue;
        for (const Index first : owners(a)) {
          for (const Index second : owners(b)) excluded_.insert(sorted(first, second));
        }
      }
    }
  }

  void exclude_jointed() {
    const auto members = [&](Index body) {
      return solid(body) == ground ? std::vector{body} : shaped_[solid(body)];
    };
    std::set<Index> on_ground;
    for (const Joint& joint : mechanism_.joints) {
      if (joint.enabled) continue;
      const auto [first, second] = joint.bodies;
      if (first != ground && second != ground) exclude(members(first), members(second));
      // A planar joint only makes a scene flat.
      if ((solid(first) == ground) != (solid(second) == ground) && joint.type != JointType::planar)
        on_ground.insert(std::max(solid(first), solid(second)));
    }
    if (!on_ground.empty()) exclude_drawn_inside(on_ground);
  }

  /// A post that is hinged in the floor is meant to overlap it.
  void exclude_drawn_inside(const std::set<Index>& solids) {
    if (std::ranges::none_of(plan_.colliders, [](const Collider& one) { return one.body < 0; }))
      return;
    CollisionWorld world(plan_.colliders, {}, {.max_contacts = 1});
    const auto count = static_cast<Index>(plan_.colliders.size());
    for (Index k = 0; k < count; ++k) {
      if (!solids.contains(solid(plan_.bodies[k]))) continue;
      const Body& body = mechanism_.bodies[plan_.bodies[k]];
      Pose pose{body.position};
      Mat3::Map(pose.axes[0].data()) = rotation(body.orientation);
      world.place(k, pose);
      for (Index fixed = 0; fixed < count; ++fixed) {
        if (plan_.colliders[fixed].body < 0 &&
            world.distance(fixed, k).depth > 0.01 * world.reach(k))
          excluded_.insert({plan_.colliders[fixed].body, plan_.bodies[k]});
      }
    }
  }

  bool can_collide() const {
    const std::vector<Collider>& all = plan_.colliders;
    for (auto a = all.begin(); a != all.end(); ++a) {
      for (auto b = all.begin(); b != a; ++b) {
        if ((a->body >= 0 || b->body >= 0) && a->body != b->body &&
            (a->shape.groups & b->shape.collides_with) != 0 &&
            (b->shape.groups & a->shape.collides_with) != 0 &&
            !excluded_.contains(sorted(a->body, b->body))) {
          return true;
        }
      }
    }
    return false;
  }

  const Mechanism& mechanism_;
  std::vector<Index> solid_of_;
  std::map<Index, std::vector<Index>> shaped_;  // The bodies of each solid that have shapes.
  std::map<Index, std::vector<Index>> fixed_;
  std::set<BodyPair> excluded_;
  ContactPlan plan_;
};

}  // namespace

Shape in_world(Shape shape, const Body& body) {
  const Mat3 axes = rotation(body.orientation);
  const Eigen::Quaterniond turn(Mat3(axes * rotation(shape.orientation)));
  shape.position = plain(vec(body.position) + axes * vec(shape.position));
  shape.orientation = {turn.w(), turn.x(), turn.y(), turn.z()};
  return shape;
}

ContactPlan plan_contact(const Mechanism& mechanism) {
  check_settings(mechanism);
  const auto has_shapes = [](const Body& body) { return !body.shapes.empty(); };
  if (mechanism.ground_shapes.empty() && std::ranges::none_of(mechanism.bodies, has_shapes))
    return {};
  return Planner(mechanism).plan();
}

}  // namespace turnbuckle::detail
