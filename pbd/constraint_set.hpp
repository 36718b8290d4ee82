#pragma once

#include <optional>

#include "pbd/device.hpp"
#include "pbd/fields.hpp"
#include "src/uploads.hpp"

namespace turnbuckle::detail::pbd {

/// All the constraints of a system, sorted into launches, on a device.
template <class T>
class ConstraintSet {
 public:
  ConstraintSet(PbdDevice<T>& device, const Drafts& drafts, const Setting& setting,
                DeviceSpan<Weighted<T>> points, bool is_jacobi);

  void iterate(bool is_first, bool is_last);
  /// From the multipliers, if the last iteration kept them, and else from the points.
  double energy(double substep);

 private:
  struct Launch {
    std::size_t count;
    std::size_t first;  // In its group.
    std::size_t group;
    typename PbdDevice<T>::ItemKernel kernel;
  };
  struct Group {
    DeviceBuffer<T> fields;
    DeviceBuffer<T> multipliers;
    std::size_t multipliers_each;
  };

  template <class Rule>
  void add_group(const std::vector<Draft>& drafts, bool is_classic, const Setting& setting);
  void plan_averages(std::size_t particles);
  void launch(Launch& one, Pass pass);

  PbdDevice<T>& device_;
  DeviceSpan<Weighted<T>> points_;
  bool is_jacobi_;
  bool has_multipliers_ = false;
  std::optional<double> energy_;
  std::vector<T> energies_;  // Of one launch.
  Uploads upload_;
  std::vector<Group> groups_;
  std::vector<Launch> launches_;
  DeviceBuffer<Weighted<T>> moves_;
  std::vector<Index> slot_owners_;  // While it is being made. Padding has -1.
  AverageMoves<T> average_{};
};

/// How many constraints each particle is in, or 1 if none.
std::vector<double> count_shares(const Drafts& drafts, std::size_t particles);

}  // namespace turnbuckle::detail::pbd
