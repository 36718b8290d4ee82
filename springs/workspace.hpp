#pragma once

#include "collision/soft/wound.hpp"
#include "springs/engine.hpp"

namespace turnbuckle {

class SpringSystem::Workspace {
 public:
  /// Of a checked body.
  Workspace(SpringBody body, const SpringOptions& options, const SpringSurroundings& surroundings);

  /// With its state up to date.
  detail::soft::Substance& body() {
    engine->read();
    return organ.body;
  }
  Status step();
  /// Moves the masses that are just inside a voxel out of it.
  void leave_voxels(std::vector<Vector3>& positions) const;

  detail::springs::Organ organ;
  std::vector<std::string> warnings;
  std::int64_t steps = 0;
  bool is_spoilt = false;
  std::unique_ptr<detail::springs::Engine> engine;

 private:
  void choose_substeps();
  void hasten();

  int usual_substeps_ = 1;
  int haste_ = 1;  // A factor on those.
  double hastened_until_ = 0;
  detail::soft::Wound wound_;
};

}  // namespace turnbuckle
