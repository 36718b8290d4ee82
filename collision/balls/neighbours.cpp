#include "collision/balls/neighbours.hpp"

#include <algorithm>
#include <limits>

#include "collision/broad_phase.hpp"
#include "src/cpu_executor.hpp"

namespace turnbuckle::detail {
namespace {

constexpr std::size_t refreshes_between_reorderings = 8;
constexpr double narrowest_margin = 1.0 / 16;

std::size_t room_for_pairs(const BallSettings& settings) {
  const std::size_t size = settings.positions.size();
  const std::size_t packed = size * (settings.dimensions == 2 ? 8 : 16) + 4096;
  return std::min<std::size_t>({settings.max_pairs > 0 ? settings.max_pairs : packed,
                                size * (size - 1) / 2, std::numeric_limits<Index>::max()});
}

/// The radii never change and the balls may go anywhere, so this is measured once.
BoxSizes sizes_without_margin(const BallSettings& settings) {
  std::vector<Bounds> boxes(settings.positions.size());
  for (std::size_t ball = 0; ball < boxes.size(); ++ball) {
    boxes[ball].high.fill(2 * value_for(settings.radii, ball));
  }
  BoxSizes sizes = measure_boxes(boxes);
  for (int k = 0; k < settings.dimensions; ++k)
    sizes.spread[k] = settings.high[k] - settings.low[k];
  return sizes;
}

}  // namespace

Neighbours::Neighbours(CollisionDevice& device, const BallSettings& settings)
    : device_(device),
      size_(settings.positions.size()),
      dimensions_(settings.dimensions),
      most_pairs_(room_for_pairs(settings)),
      widest_margin_(dimensions_ == 2 ? 1 : 0.5),
      margin_(widest_margin_),
      bare_sizes_(sizes_without_margin(settings)),
      boxes_(device.memory(), size_),
      centres_(device.memory(), column_stride(size_) * dimensions_) {
  const std::vector<bool> is_fixed(size_, false);
  const DeviceChoice choice{settings.threads, settings.device, settings.instruction_set};
  if (settings.broad_phase == BroadPhase::grid) {
    grid_.emplace(device, is_fixed, most_pairs_, dimensions_);
  } else {
    finder_ = make_pair_finder(settings.broad_phase, is_fixed, most_pairs_, choice);
  }
}

Neighbours::~Neighbours() = default;

DeviceSpan<double> Neighbours::centres(int axis) {
  if (axis >= dimensions_) return {};
  return centres_.span().subspan(axis * column_stride(size_), size_);
}

bool Neighbours::refresh(BallStore& store) {
  if (grid_ && refreshes_++ % refreshes_between_reorderings == 1) {
    store.reorder(device_, grid_->order());
  }
  // Crowded balls get a narrower margin, and the wider one again when there is room.
  if (pairs_.size() < most_pairs_ / 4) {
    margin_ = std::clamp(2 * margin_, narrowest_margin, widest_margin_);
  }
  for (;; margin_ = margin_ > narrowest_margin ? margin_ / 2 : 0) {
    if (const auto found = search(store.columns())) {
      pairs_ = *found;
      device_.queue().wait();
      return true;
    }
    if (margin_ == 0) return false;
  }
}

std::optional<DeviceSpan<const BoxPair>> Neighbours::search(const BallColumns& balls) {
  device_.for_each(size_,
                   BoundBalls{balls, margin_, boxes_.span(), {centres(0), centres(1), centres(2)}});
  if (grid_) {
    BoxSizes sizes = bare_sizes_;
    for (double& width : sizes.widest) width *= 1 + margin_ + 2 * BoundBalls::padding;
    return grid_->find(boxes_.span(), sizes);
  }
  // These searches run only where the device's memory is the host's.
  if (!finder_->find({boxes_.span().data(), size_})) return std::nullopt;
  return on_cpu(finder_->pairs());
}

}  // namespace turnbuckle::detail
