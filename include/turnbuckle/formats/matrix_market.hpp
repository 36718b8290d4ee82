#pragma once

#include <filesystem>

#include "turnbuckle/core/export.h"
#include "turnbuckle/formats/coo_matrix.hpp"
#include "turnbuckle/formats/dense_matrix.hpp"

namespace turnbuckle {

/// Reads a coordinate or array file of real, integer or pattern values into one range, in the
/// file's order and with its repeats. A symmetric file gives Part::lower; a skew-symmetric one is
/// mirrored. Throws Error, with the line, for anything else and for a value that T cannot hold.
template <class T = double>
TURNBUCKLE_API CooMatrix<T> read_matrix_market(const std::filesystem::path& path);

/// Writes a coordinate file with the triplets as they are, scaled, or an array file. Values have
/// 17 digits, so they read back exactly. An existing file is replaced whole or not at all.
TURNBUCKLE_API void write_matrix_market(const std::filesystem::path& path,
                                        const MatrixView<double>& matrix);
TURNBUCKLE_API void write_matrix_market(const std::filesystem::path& path,
                                        const MatrixView<float>& matrix);
TURNBUCKLE_API void write_matrix_market(const std::filesystem::path& path,
                                        const DenseMatrix<double>& matrix);
TURNBUCKLE_API void write_matrix_market(const std::filesystem::path& path,
                                        const DenseMatrix<float>& matrix);

}  // namespace turnbuckle
