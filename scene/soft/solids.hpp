#pragma once

#include <filesystem>

#include "turnbuckle/fem/body.hpp"

namespace turnbuckle::detail {

/// A deformable as finite elements without a model, whatever its method.
struct SceneSolid {
  std::string name{};
  FemBody body{};
  Quaternion orientation{1, 0, 0, 0};
  std::vector<Vector3> display{};
  bool has_other_holds = false;  ///< Attachments to bodies, or moving pins.
  /// Those attached to the ground, if `joined` has them. Otherwise the body has them as fixed.
  std::vector<Index> grounded{};
  bool is_reduced = false;
  /// If reducing it makes a link that is joined to something: its fixed vertices, if there are any,
  /// and then its attachments.
  std::vector<std::vector<Index>> joined{};
};

struct SceneSolids {
  std::size_t deformables = 0;
  std::vector<SceneSolid> solids{};  ///< Those that have tets or hexahedra, checked.
  std::vector<std::string> warnings{};
};

/// Reads no more of a scene than its deformables, so their models need not exist yet.
SceneSolids read_solids(const std::filesystem::path& path);
/// The same, with the arguments of parse_scene().
SceneSolids parse_solids(std::string_view text, const std::string& name,
                         const std::filesystem::path& folder);

}  // namespace turnbuckle::detail
