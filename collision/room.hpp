#pragma once

#include "turnbuckle/core/index.hpp"

namespace turnbuckle::detail {

/// What an option `max_contacts` stands for.
inline Index room_for_contacts(Index max_contacts, Index moving_shapes) {
  return max_contacts > 0 ? max_contacts : 32 * moving_shapes + 256;
}

}  // namespace turnbuckle::detail
