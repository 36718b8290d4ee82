#pragma once

#include "turnbuckle/scene/simulation.hpp"

namespace turnbuckle::detail {

/// The names of a scene's parts, and of its probes' columns.
class SceneNames {
 public:
  using Kind = Simulation::Kind;

  SceneNames() = default;
  SceneNames(const Scene& scene, std::vector<std::string> columns);

  const std::vector<std::string>& of(Kind kind) const;
  Index find(Kind kind, std::string_view name) const;

 private:
  std::vector<std::vector<std::string>> lists_;  // For each Kind.
};

}  // namespace turnbuckle::detail
