#pragma once

#include <filesystem>

#include "turnbuckle/fem/reduction.hpp"

// What the command asks before it reduces a body, and tells of a stored model.
namespace turnbuckle::detail {

/// The most columns that make_basis() can give. Throws Error for options that make no sense.
Index basis_size(const BasisOptions& options);

/// Throws if write_model() would replace a file that it did not write.
void check_model_destination(const std::filesystem::path& prefix);

/// In Hz and rising, if the reduced mass is the identity. An unstable mode's is negative.
std::vector<double> rest_frequencies(const CubicForces& forces);

struct ModelSummary {
  Index size = 0;
  Index vertices = 0;
  Index elements = 0;
  Index fixed = 0;
  MassMatrix mass_matrix = MassMatrix::consistent;
  Index cubature_elements = 0;
};

/// Of PREFIX.reduced, after checking that the other files belong with it.
ModelSummary summarise_model(const std::filesystem::path& prefix);

}  // namespace turnbuckle::detail
