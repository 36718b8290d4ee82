#include <algorithm>

#include "fem/supports.hpp"
#include "multibody/item_checks.hpp"
#include "scene/links/links.hpp"

namespace turnbuckle::detail {
namespace {

void check_sets(const Item& item, const Deformable& own, const FemBody& body) {
  std::vector<bool> has_mass(body.mesh.vertices.size());
  for (const Index vertex : free_vertices({.mesh = body.mesh})) has_mass[vertex] = true;
  std::vector<bool> is_held(has_mass.size());
  const auto hold = [&](const std::string& member, const std::vector<Index>& vertices) {
    if (std::ranges::none_of(vertices, [&](Index vertex) { return has_mass[vertex]; }))
      item.fail(member, "none of them is in an element", "Give vertices of the solid");
    for (const Index vertex : vertices) {
      if (is_held[vertex])
        item.fail(member, fmt::format("vertex {} is held already", vertex),
                  "Fix or attach each vertex once");
    }
    for (const Index vertex : vertices) is_held[vertex] = true;
  };
  if (!body.fixed.empty()) hold("fixed", body.fixed);
  for (std::size_t k = 0; k < own.attachments.size(); ++k)
    hold(fmt::format("attachments[{}].vertices", k), own.attachments[k].vertices);
}

// The frame carries all the pieces as one, and the basis has only motions that strain them.
void check_pieces(const Item& item, const Deformable& own, const FemBody& body) {
  FemBody held{.mesh = body.mesh, .fixed = body.fixed};
  for (const VertexAttachment& set : own.attachments)
    held.fixed.insert(held.fixed.end(), set.vertices.begin(), set.vertices.end());
  if (fem::strainless_motions(held) <= fem::whole_motions(held.mesh, held.fixed)) return;
  item.fail("mesh", "it has loose or hinged pieces, which a flexible link would move as one",
            R"(Give each piece a deformable of its own, or use the method "fem")");
}

}  // namespace

bool is_attached_to_a_body(const Deformable& deformable) {
  return std::ranges::any_of(deformable.attachments,
                             [](const VertexAttachment& set) { return set.body != ground; });
}

bool reduces_to_link(const FemBody& body, bool is_attached) {
  // A model on a surface alone has its supports in its basis.
  return is_attached ||
         (body.mesh.dimension() == 3 && fem::whole_motions(body.mesh, body.fixed) > 0);
}

bool is_link(const Deformable& deformable) {
  const auto* body = std::get_if<FemBody>(&deformable.body);
  return body != nullptr && body->model &&
         reduces_to_link(*body, is_attached_to_a_body(deformable));
}

void check_link(const Scene& scene, std::size_t deformable) {
  const Deformable& own = scene.deformables[deformable];
  const auto& body = std::get<FemBody>(own.body);
  const Item item(scene.mechanism, fmt::format("deformables[{}].", deformable));
  if (body.mesh.dimension() != 3) {
    item.fail("mesh", "a flexible link needs the mass of its elements",
              "Give the volume mesh that was reduced");
  }
  if (!own.moving.empty()) {
    item.fail("moving", "a flexible link has no moving pins",
              "Attach those vertices to a body, and drive its joint");
  }
  check_sets(item, own, body);
  check_pieces(item, own, body);
}

}  // namespace turnbuckle::detail
