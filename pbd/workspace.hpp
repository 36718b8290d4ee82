#pragma once

#include "collision/soft/moving_tool.hpp"
#include "collision/soft/wound.hpp"
#include "pbd/engine.hpp"

namespace turnbuckle {

class PbdSystem::Workspace {
 public:
  Workspace(std::vector<PbdBody> bodies, const PbdOptions& given,
            const PbdSurroundings& surroundings);

  /// With its state up to date if it `reads`.
  detail::pbd::Part& part(Index body, bool reads = true);
  Status step();
  bool cut(const Blade& from, const Blade& to);
  void set_hold(Index body, Index vertex, const detail::pbd::Hold& hold);

  PbdOptions options;
  std::vector<std::string> warnings;
  std::vector<detail::pbd::Part> parts;
  /// From the start of the next step. The ground's is first.
  std::vector<detail::pbd::RigidPath> paths;
  std::vector<detail::pbd::Screw> impulses;
  std::vector<detail::pbd::Vec> lags;  ///< From where each was said to be, to where it was taken.
  std::size_t rigid_count;             ///< The tools' paths come after theirs.
  std::vector<detail::soft::MovingTool> tools;
  std::int64_t steps = 0;
  bool is_spoilt = false;

 private:
  void add_surroundings(const PbdSurroundings& surroundings);
  void begin_tools();
  bool cut_parts(const detail::narrow::Sweep& blade);

  std::vector<detail::soft::Wound> wounds_;
  detail::narrow::Obstacles obstacles_{0, 0};

 public:
  std::unique_ptr<detail::pbd::Engine> engine;  // Last, since it refers to the rest.
};

namespace detail::pbd {

inline Frame frame_of(const Pose& pose) {
  return {to_vec(pose.position), to_vec(pose.axes[0]), to_vec(pose.axes[1]), to_vec(pose.axes[2])};
}

}  // namespace detail::pbd
}  // namespace turnbuckle
