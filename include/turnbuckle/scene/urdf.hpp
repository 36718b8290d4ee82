#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "turnbuckle/core/export.h"
#include "turnbuckle/multibody/mechanism.hpp"

// Later releases may add members at the end of these structs.
namespace turnbuckle {

struct UrdfOptions {
  std::string prefix{};  ///< Goes before every name in the result.
  /// Of the root link's frame.
  Vector3 position{};
  Quaternion orientation{1, 0, 0, 0};
  bool floating_base = false;
  /// Of a floating root's frame, in world axes.
  Vector3 velocity{};
  Vector3 angular_velocity{};
  /// At time 0, by the file's joint names. Most joints take one number. A planar joint takes its
  /// three coordinates, a spherical one a quaternion, and a floating one a position and a
  /// quaternion. One that is left out starts at zero, or at the limit that is nearest to it.
  std::map<std::string, std::vector<double>> joint_positions{};
  /// The same, with an angular velocity for each quaternion, in the axes of the joint's origin.
  std::map<std::string, std::vector<double>> joint_velocities{};
  bool ignore_limits = false;
  bool ignore_damping = false;
  bool ignore_friction = false;
  bool ignore_mimic = false;
  /// Raises the principal moments of an inertia that no body can have, until one can.
  bool repair_inertia = false;
  bool ignore_shapes = false;
  /// Whether links meet each other as any bodies do, which by default is not across a joint.
  /// If not, their shapes are in the highest group alone, and collide with all others.
  bool self_collision = false;
  Index material = -1;  ///< Of every shape.
  /// The folders that "package://NAME/" stands for. Others are sought in and above the file's.
  std::map<std::string, std::filesystem::path> packages{};
  /// A spring on each revolute, continuous and prismatic joint, at rest where that starts.
  double joint_stiffness = 0;
  double joint_damping = 0;
};

struct Robot {
  /// Drawn in its starting position, without gravity. Each link is a body with the link's axes, and
  /// each coordinate has the value that the file means.
  Mechanism mechanism{};
  std::vector<Pose> frames{};  ///< For each body, its link's frame as drawn.
  std::vector<std::string> warnings{};
};

/// Reads and checks a URDF file. A collision mesh becomes its convex hull, and one that cannot be
/// read a warning. Throws Error with the file, the line and the link or joint.
TURNBUCKLE_API Robot read_urdf(const std::filesystem::path& path, const UrdfOptions& options = {});

}  // namespace turnbuckle
