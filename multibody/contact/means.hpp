#pragma once

#include <algorithm>

#include "multibody/algebra.hpp"
#include "turnbuckle/multibody/model.hpp"

namespace turnbuckle::detail {

/// For a step that is taken in parts: adds a share of one part's forces to the means over the
/// whole. Each point joins the nearest of its two shapes, once they have as many as the part has.
/// It keeps within the room that `means` has.
inline void add_part(std::span<const Contact> part, double share, std::vector<Contact>& means) {
  for (Contact contact : part) {
    contact.force = plain(share * vec(contact.force));
    const auto known = std::ranges::equal_range(means, contact.shapes, {}, &Contact::shapes);
    const auto own = std::ranges::equal_range(part, contact.shapes, {}, &Contact::shapes);
    if (known.size() < own.size() && means.size() < means.capacity()) {
      means.insert(known.end(), contact);
    } else if (!known.empty()) {
      Contact& nearest = *std::ranges::min_element(known, {}, [&](const Contact& one) {
        return (vec(one.arms[1]) - vec(contact.arms[1])).squaredNorm();
      });
      nearest.force = plain(vec(nearest.force) + vec(contact.force));
      nearest.depth = std::max(nearest.depth, contact.depth);
      nearest.impact_speed = std::max(nearest.impact_speed, contact.impact_speed);
    }
  }
}

}  // namespace turnbuckle::detail
