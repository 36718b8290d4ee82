#pragma once

#include <array>
#include <string_view>

#include "turnbuckle/multibody/mechanism.hpp"

namespace turnbuckle::detail {

/// As files spell them, in the order of JointType.
inline constexpr std::array<std::string_view, 10> joint_types{
    "revolute",    "spherical", "prismatic", "universal", "fixed",
    "cylindrical", "planar",    "screw",     "distance",  "rolling_disc"};
static_assert(joint_types.size() == static_cast<std::size_t>(JointType::rolling_disc) + 1);

}  // namespace turnbuckle::detail
