#pragma once

#include <algorithm>

#include "bindings/c/guard.hpp"
#include "turnbuckle/c/scene.h"
#include "turnbuckle/scene/snapshot.hpp"

struct tb_simulation : turnbuckle::c::Handle<tb_simulation> {
  static constexpr const char* kind = "tb_simulation";

  tb_simulation(turnbuckle::Scene given, const turnbuckle::IntegratorOptions& options)
      : scene(std::move(given)), simulation(scene, options) {}

  turnbuckle::Scene scene;
  turnbuckle::Simulation simulation;
  std::string warnings;
  std::vector<std::weak_ptr<turnbuckle::SnapshotChannel>> channels;  // Their readers own them.
};

namespace turnbuckle::c {

/// Refuses a number that is not among `count` parts.
inline Index checked_part(const char* name, std::int32_t part, std::size_t count) {
  if (part >= 0 && static_cast<std::size_t>(part) < count) return part;
  refuse(name, "there is no number " + std::to_string(part) + " among " + std::to_string(count),
         "Count from 0, or use tb_simulation_find()");
}

/// The model has parts of its own after the scene's, which C does not see.
inline Index checked_part(const char* name, std::int32_t part, const Simulation& simulation,
                          Simulation::Kind kind) {
  return checked_part(name, part, simulation.names(kind).size());
}

/// Points or elements as one array of numbers, or null if there are none.
template <class List>
auto flat(const List& list) {
  using Item = typename List::value_type;
  static_assert(sizeof(Item) == std::tuple_size_v<Item> * sizeof(typename Item::value_type));
  return list.empty() ? nullptr : list.front().data();
}

}  // namespace turnbuckle::c
