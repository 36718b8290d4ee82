#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "turnbuckle/collision/shape.hpp"
#include "turnbuckle/core/export.h"

namespace turnbuckle {

/// Space as cubes that are free or occupied. Their faces lie at whole multiples of the spacing, and
/// beyond the grid each outermost voxel goes on for ever.
class TURNBUCKLE_API VoxelGrid {
 public:
  static constexpr std::int64_t most_voxels = std::int64_t{1} << 28;

  /// An empty grid that covers the box. Throws Error past the limit.
  VoxelGrid(const Vector3& low, const Vector3& high, double spacing);

  /// Fills the voxels whose centres are inside it, and enough more that a thin shape has no holes.
  /// A mesh is a shell.
  void add(const Shape& shape);
  bool is_occupied(const Vector3& point) const;

  double spacing() const { return spacing_; }
  /// The first voxel's low corner, in spacings.
  const Vector3& first() const { return first_; }
  const std::array<Index, 3>& counts() const { return counts_; }
  /// One for each voxel, with x running fastest, from each word's lowest on.
  std::span<const std::uint32_t> bits() const { return bits_; }

 private:
  double spacing_;
  Vector3 first_{};
  std::array<Index, 3> counts_{};
  std::vector<std::uint32_t> bits_;
};

}  // namespace turnbuckle
