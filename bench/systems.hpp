#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "turnbuckle/formats/coo_matrix.hpp"

namespace turnbuckle::bench {

/// Triplets in plain arrays, as both sides of a comparison get them, and a right-hand side.
struct System {
  Index size = 0;
  Part part = Part::whole;
  std::vector<Index> rows;
  std::vector<Index> columns;
  std::vector<double> values;
  std::vector<double> b;

  /// Copies the triplets, scaled, and sets b to A times ones.
  explicit System(const MatrixView<double>& matrix);
  MatrixView<double> view() const;

  /// Throws unless x has a backward error under `tolerance`, computed without any solver.
  void check(const std::string& who, std::span<const double> x, double tolerance = 1e-13) const;
};

/// The folder of that name.
std::filesystem::path examples();

System tangent702();
/// The symmetric file's triplets on and below the diagonal.
System tangent702_lower();
/// The same matrix with its 3 x 3 blocks renumbered at random.
System shuffle_blocks(const System& system);
/// Copies of tangent702 joined end to end and cut to size, with all the triplets shuffled together.
System chain(Index size);
inline constexpr Index sweep_sizes[] = {36, 72, 216, 702, 2106, 7020, 21060, 70200};

}  // namespace turnbuckle::bench
