#pragma once

#include "turnbuckle/fem/body.hpp"
#include "turnbuckle/formats/dense_matrix.hpp"

namespace turnbuckle::detail {

/// Throws Error for a body that makes no sense. The error's place is the member, as "damping".
void check_body(const FemBody& body);

/// Throws Error unless it is finite, and has a column and three rows for each vertex.
void check_basis(const char* place, const DenseMatrix<double>& basis, std::size_t vertices);

}  // namespace turnbuckle::detail
