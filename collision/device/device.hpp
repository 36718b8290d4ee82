#pragma once

#include <memory>
#include <variant>

#include "collision/balls/contacts.hpp"
#include "collision/balls/impulses.hpp"
#include "collision/balls/motion.hpp"
#include "collision/broad/grid_kernels.hpp"
#include "collision/device/choice.hpp"
#include "collision/device/scan_kernels.hpp"
#include "src/kernel_device.hpp"

namespace turnbuckle::detail {

using CollisionKernel =
    std::variant<SumRuns, ScanRuns, ClearCounts, SeatBoxes, SortBoxes, CountPartners, ListPairs,
                 BoundBalls, ReorderBalls, FindContacts, ClaimBalls, SettleContacts, MoveBalls>;

/// For the kernels of the grid and the balls.
class CollisionDevice : public KernelDevice<CollisionKernel, std::variant<LastRounds>> {};

template <class Executor>
using CollisionDeviceOn = DeviceOn<CollisionDevice, Executor>;

/// `size` is the number of boxes or balls, which limits the threads that are worth having.
std::unique_ptr<CollisionDevice> open_collision_device(const DeviceChoice& choice,
                                                       std::size_t size);

}  // namespace turnbuckle::detail
