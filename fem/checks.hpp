#pragma once

#include "turnbuckle/fem/body.hpp"

namespace turnbuckle::detail {

/// Throws Error for a body that makes no sense. The error's place is the member, as "damping".
void check_body(const FemBody& body);

}  // namespace turnbuckle::detail
