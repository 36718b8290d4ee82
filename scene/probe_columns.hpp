#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/cell.hpp"
#include "turnbuckle/multibody/reactions.hpp"
#include "turnbuckle/scene/simulation.hpp"

namespace turnbuckle::detail {

/// Throws Error, with a place such as "probes[2].joint", for a probe of something that is not
/// there.
void check_probes(const Scene& scene);

/// The columns of probes.csv after the time: the positions, the energy, and then the other probes.
class ProbeColumns {
 public:
  /// A scene with deformables has a simulation, which must outlive this.
  ProbeColumns(const Scene& scene, Model model, const Simulation* simulation = nullptr);

  std::vector<std::string> names() const;
  void sample(const State& state, std::vector<Cell>& row);
  /// For a simulation that may have moved since the last call.
  void sample(const Simulation& simulation, std::vector<Cell>& row) {
    simulation_ = &simulation;
    sample(simulation.state(), row);
  }

 private:
  void add(const Probe& probe, const State& state, std::vector<Cell>& row) const;
  void add_solved(const Probe& probe, const Reactions& reactions, std::vector<Cell>& row) const;
  std::vector<const char*> suffixes(const Probe& probe) const;

  Model model_;
  const Simulation* simulation_;
  std::vector<Probe> positions_;
  std::vector<Probe> others_;
  std::optional<Reactions> reactions_;
};

}  // namespace turnbuckle::detail
