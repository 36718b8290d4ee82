#pragma once

#include <filesystem>
#include <string>

#include "turnbuckle/core/export.h"
#include "turnbuckle/fem/reduced_model.hpp"

// A stored model is PREFIX.cub, PREFIX.U and PREFIX.URendering.float, as Vega has them, and our own
// PREFIX.reduced. These throw Error with the file. Later releases may add members to the structs.
namespace turnbuckle {

TURNBUCKLE_API CubicForces read_cubic_forces(const std::filesystem::path& path);
/// One of Vega's binary matrices, such as a basis, in either precision.
TURNBUCKLE_API DenseMatrix<double> read_vega_matrix(const std::filesystem::path& path);

/// The files are in the mesh's own axes, so one model serves wherever a body is put.
struct ModelPlacement {
  Quaternion orientation{1, 0, 0, 0};  ///< By which the body's mesh has been turned.
  /// Points in the body, as it is placed, for .URendering.float. By default, the mesh's vertices.
  std::span<const Vector3> display{};
};

/// Stores `body.model`, which needs a polynomial. No file is replaced until all are written.
TURNBUCKLE_API void write_model(const std::filesystem::path& prefix, const FemBody& body,
                                const ModelPlacement& placement = {});

struct StoredModel {
  ReducedModel model{};  ///< With each kind of force that is stored.
  std::vector<std::string> warnings{};
};

/// Refuses a body that the model was not made for. Files without PREFIX.reduced cannot be checked
/// beyond their sizes, and get a warning.
TURNBUCKLE_API StoredModel read_model(const std::filesystem::path& prefix, const FemBody& body,
                                      const Quaternion& orientation = {1, 0, 0, 0});

}  // namespace turnbuckle
