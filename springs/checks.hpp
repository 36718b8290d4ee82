#pragma once

#include "turnbuckle/springs/system.hpp"

namespace turnbuckle::detail {

/// Throws Error for a body that makes no sense. The error's place is the member, as "damping".
void check_body(const SpringBody& body);

}  // namespace turnbuckle::detail
