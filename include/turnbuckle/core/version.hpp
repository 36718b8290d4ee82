#pragma once

#include <string_view>

#include "turnbuckle/core/export.h"

namespace turnbuckle {

/// The linked library's version, as "major.minor.patch".
TURNBUCKLE_API std::string_view version();

}  // namespace turnbuckle
