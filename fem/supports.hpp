#pragma once

#include <span>

#include "turnbuckle/fem/body.hpp"

namespace turnbuckle::detail::fem {

struct Solid;

/// Those that `fixed` would leave the mesh if it were one piece: 6, 3 about a point, 1 about a
/// line, or 0. It is quick, and passes over numbers that are not of an element's vertex.
int whole_motions(const Mesh& mesh, std::span<const Index> fixed);

/// Those that a checked solid has, with the ones of its loose or hinged pieces.
Index strainless_motions(const FemBody& body);

/// Throws Error if a checked body is reduced and has such motions, unless its basis was given some.
void check_supports(const FemBody& body, const Solid& solid);

}  // namespace turnbuckle::detail::fem
