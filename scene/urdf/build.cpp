#include <fmt/core.h>

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <algorithm>

#include "multibody/algebra.hpp"
#include "scene/urdf/urdf.hpp"
#include "turnbuckle/multibody/model.hpp"

namespace turnbuckle::detail::urdf {
namespace {

using Rotation = Eigen::Quaterniond;

Rotation rotation_at(const double* q) { return Rotation(q[0], q[1], q[2], q[3]).normalized(); }
Rotation about(const Vec3& axis, double angle) { return Rotation(Eigen::AngleAxisd(angle, axis)); }

/// Roll, pitch and yaw turn about the fixed x, y and z, in that order.
Rotation rotation_of(const Origin& origin) {
  return about(Vec3::UnitZ(), origin.rpy[2]) * about(Vec3::UnitY(), origin.rpy[1]) *
         about(Vec3::UnitX(), origin.rpy[0]);
}

/// A frame and its motion, in world coordinates.
struct Frame {
  Vec3 position = Vec3::Zero();
  Rotation rotation = Rotation::Identity();
  Vec3 velocity = Vec3::Zero();
  Vec3 spin = Vec3::Zero();

  /// Goes to the point at `offset`, which moves at `rate`; both are in this frame's axes.
  void shift(const Vec3& offset, const Vec3& rate = Vec3::Zero()) {
    position += rotation * offset;
    velocity += spin.cross(rotation * offset) + rotation * rate;
  }

  void turn(const Rotation& by, const Vec3& rate = Vec3::Zero()) {
    spin += rotation * rate;
    rotation = (rotation * by).normalized();
  }
};

/// A planar joint slides first along the axis of its frame that is nearest its plane.
Vec3 across(const Vec3& normal) {
  Eigen::Index nearest = 0;
  normal.cwiseAbs().minCoeff(&nearest);
  return (Vec3::Unit(nearest) - normal[nearest] * normal).normalized();
}

Frame origin_frame(Frame parent, const Edge& joint) {
  parent.shift(vec(joint.origin.xyz));
  parent.turn(rotation_of(joint.origin));
  return parent;
}

Frame child_frame(Frame frame, const Edge& joint) {
  const Vec3 axis = vec(joint.axis).normalized();
  const double* q = joint.position.data();
  const double* v = joint.velocity.data();
  switch (joint.type) {
    case Type::planar: {
      const Vec3 x = across(axis);
      frame.shift(q[1] * x + q[2] * axis.cross(x), v[1] * x + v[2] * axis.cross(x));
      [[fallthrough]];
    }
    case Type::revolute:
    case Type::continuous:
      frame.turn(about(axis, q[0]), v[0] * axis);
      break;
    case Type::prismatic:
      frame.shift(q[0] * axis, v[0] * axis);
      break;
    case Type::spherical:
      frame.turn(rotation_at(q), Vec3(v));
      break;
    case Type::floating:
      frame.shift(Vec3(q), Vec3(v));
      frame.turn(rotation_at(q + 3), Vec3(v + 3));
      break;
    case Type::fixed:
      break;
  }
  return frame;
}

/// In the link's axes.
std::array<double, 6> inertia_of(const Link& link, bool repair,
                                 std::vector<std::string>& warnings) {
  const auto [xx, yy, zz, xy, xz, yz] = link.inertia;
  Mat3 tensor{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
  const Eigen::SelfAdjointEigenSolver<Mat3> principal(tensor);
  Vec3 moments = principal.eigenvalues();
  // The rounded tensor of a rod or a plate is just outside what is possible.
  const double rounding = 1e-3 * std::abs(moments[2]);
  const bool negative = moments[0] < -rounding;
  if (negative || moments[2] - moments[1] - moments[0] > rounding) {
    const std::string problem = fmt::format(
        "no body can have the principal moments {:.3g}, {:.3g} and {:.3g}, as {}", moments[0],
        moments[1], moments[2], negative ? "one is negative" : "one exceeds the sum of the others");
    constexpr const char* remedy = "Correct the inertia, or set the option repair_inertia";
    if (repair) {
      moments = moments.cwiseMax(0);
      moments.head<2>().array() += std::max(moments[2] - moments[1] - moments[0], 0.0) / 2;
      tensor =
          principal.eigenvectors() * moments.asDiagonal() * principal.eigenvectors().transpose();
    } else if (negative) {
      link.fail(problem, remedy);
    } else {
      warnings.push_back(
          fmt::format("{}: {}; they are used as given. {}.", link.place, problem, remedy));
    }
  }
  const Mat3 axes = rotation_of(link.inertial).toRotationMatrix();
  const Mat3 turned = axes * tensor * axes.transpose();
  return {turned(0, 0), turned(1, 1), turned(2, 2), turned(0, 1), turned(0, 2), turned(1, 2)};
}

class Builder {
 public:
  Builder(const Description& robot, const UrdfOptions& options, const Destination& to)
      : robot_(robot),
        options_(options),
        to_(to),
        root_is_ground_(robot.links[robot.root].name == "world" &&
                        robot.links[robot.root].mass == 0),
        frames_(robot.links.size()),
        bodies_(robot.links.size(), ground),
        joints_(robot.joints.size(), none) {}

  void build() {
    place_links();
    for (Index k = 0; k < std::ssize(robot_.links); ++k) {
      if (k != robot_.root || !root_is_ground_) add_body(k);
    }
    for (Index k = 0; k < std::ssize(robot_.joints); ++k) {
      if (robot_.joints[k].type != Type::floating && !is_released(robot_.joints[k])) add_joint(k);
    }
    if (!root_is_ground_ && !options_.floating_base) add_mount();
    for (Index k = 0; k < std::ssize(robot_.joints); ++k) add_mimic(k);
    const std::uint32_t group =
        options_.self_collision ? 0 : keep_links_apart(robot_, bodies_, to_);
    for (Index k = 0; k < std::ssize(robot_.links); ++k) add_shapes(k, group);
  }

 private:
  /// A base that the file fixes to the world floats when that joint is left out.
  bool is_released(const Edge& joint) const {
    return options_.floating_base && root_is_ground_ && joint.links[0] == robot_.root &&
           (joint.type == Type::fixed || joint.type == Type::floating);
  }

  void place_links() {
    if (options_.floating_base && root_is_ground_ &&
        std::ranges::none_of(robot_.joints,
                             [&](const Edge& joint) { return is_released(joint); })) {
      throw Error(ErrorCode::invalid_argument, "floating_base",
                  "the robot has no base, as only moving joints hold it to the link \"world\"",
                  "Leave the option out, or rename that link");
    }
    const Frame still{vec(options_.position), rotation_at(options_.orientation.data())};
    const Frame moving{still.position, still.rotation, vec(options_.velocity),
                       vec(options_.angular_velocity)};
    frames_[robot_.root] = root_is_ground_ ? still : moving;
    for (const Index k : robot_.outwards) {
      const Edge& joint = robot_.joints[k];
      const Frame& parent = is_released(joint) ? moving : frames_[joint.links[0]];
      frames_[joint.links[1]] = child_frame(origin_frame(parent, joint), joint);
    }
  }

  template <class Part>
  Index add(const char* list, std::vector<Part>& parts, Part part, const Element& source) {
    const auto index = static_cast<Index>(parts.size());
    parts.push_back(std::move(part));
    to_.origins.add(list, index, source.place);
    return index;
  }

  void add_body(Index k) {
    const Link& link = robot_.links[k];
    const Rotation& rotation = frames_[k].rotation;
    Frame centre = frames_[k];
    centre.shift(vec(link.inertial.xyz));
    bodies_[k] = add("bodies", to_.mechanism.bodies,
                     Body{options_.prefix + link.name,
                          link.mass,
                          plain(centre.position),
                          inertia_of(link, options_.repair_inertia, to_.warnings),
                          {rotation.w(), rotation.x(), rotation.y(), rotation.z()},
                          plain(centre.velocity),
                          plain(centre.spin)},
                     link);
    const Mat3 axes = rotation.toRotationMatrix();
    to_.frames.push_back(
        {plain(frames_[k].position), {plain(axes.col(0)), plain(axes.col(1)), plain(axes.col(2))}});
  }

  void add_shapes(Index k, std::uint32_t group) {
    for (Shape shape : robot_.links[k].shapes) {
      if (group != 0) shape.groups = group;
      shape.collides_with = ~group;
      if (bodies_[k] != ground) {
        shape.position = plain(vec(shape.position) - vec(robot_.links[k].inertial.xyz));
        to_.mechanism.bodies[bodies_[k]].shapes.push_back(std::move(shape));
        continue;
      }
      const Rotation turned = frames_[k].rotation * rotation_at(shape.orientation.data());
      shape.position = plain(frames_[k].position + frames_[k].rotation * vec(shape.position));
      shape.orientation = {turned.w(), turned.x(), turned.y(), turned.z()};
      to_.mechanism.ground_shapes.push_back(std::move(shape));
    }
  }

  void add_joint(Index k) {
    constexpr std::array types{JointType::revolute, JointType::revolute, JointType::prismatic,
                               JointType::fixed,    JointType::planar,   JointType::spherical};
    const Edge& edge = robot_.joints[k];
    Joint joint;
    joint.name = options_.prefix + edge.name;
    joint.type = types[static_cast<std::size_t>(edge.type)];
    joint.bodies = {bodies_[edge.links[0]], bodies_[edge.links[1]]};
    joint.point = plain(frames_[edge.links[1]].position);
    const Rotation rotation = origin_frame(frames_[edge.links[0]], edge).rotation;
    const Vec3 axis = vec(edge.axis).normalized();
    if (edge.has_one_coordinate() || edge.type == Type::planar) {
      joint.axis = plain(rotation * axis);
      joint.spring.damping = edge.damping;
      joint.limit = edge.limit;
      joint.friction = edge.friction;
      joint.drawn = edge.position[0];
    }
    if (edge.has_one_coordinate()) {
      joint.spring.stiffness = options_.joint_stiffness;
      joint.spring.damping += options_.joint_damping;
      joint.spring.rest = std::clamp(edge.position[0], edge.limit.lower, edge.limit.upper);
    }
    if (edge.type == Type::planar) {
      joint.across = plain(rotation * across(axis));
      for (const int index : {1, 2}) {
        FurtherCoordinate& slide = joint.further.emplace_back();
        slide.spring.damping = edge.damping;
        slide.friction = edge.friction;
        slide.drawn = edge.position[index];
      }
    }
    joints_[k] = add("joints", to_.mechanism.joints, std::move(joint), edge);
  }

  void add_mount() {
    const Link& root = robot_.links[robot_.root];
    std::string name = "mount";
    while (std::ranges::find(robot_.joints, name, &Edge::name) != robot_.joints.end()) name += '_';
    Joint joint;
    joint.name = options_.prefix + name;
    joint.type = JointType::fixed;
    joint.bodies = {ground, bodies_[robot_.root]};
    joint.point = options_.position;
    add("joints", to_.mechanism.joints, std::move(joint), root);
  }

  void add_mimic(Index k) {
    const Edge& edge = robot_.joints[k];
    if (!edge.mimic) return;
    const Mimic& mimic = *edge.mimic;
    add("constraints", to_.mechanism.constraints,
        Constraint(Gear{options_.prefix + edge.name,
                        {{{joints_[mimic.leader]}, {joints_[k]}}},
                        mimic.multiplier,
                        mimic.offset}),
        edge);
  }

  const Description& robot_;
  const UrdfOptions& options_;
  const Destination& to_;
  bool root_is_ground_;
  std::vector<Frame> frames_;
  std::vector<Index> bodies_;  // Of each link.
  std::vector<Index> joints_;
};

}  // namespace

void add_robot(const std::filesystem::path& path, const UrdfOptions& options,
               const Destination& destination) {
  Description robot = parse(path, options);
  connect(robot);
  set_start(robot, options);
  make_shapes(robot, options, destination.room);
  std::ranges::move(robot.warnings, std::back_inserter(destination.warnings));
  Builder(robot, options, destination).build();
}

}  // namespace turnbuckle::detail::urdf

namespace turnbuckle {

Robot read_urdf(const std::filesystem::path& path, const UrdfOptions& options) {
  Robot robot;
  detail::Origins origins;
  detail::ShapeRoom room;
  detail::urdf::add_robot(path, options,
                          {robot.mechanism, robot.frames, robot.warnings, origins, room});
  try {
    const Model model(robot.mechanism);
  } catch (const Error& error) {
    origins.rethrow_if_known(error);
    throw Error(detail::code_in_file(error), path.string(), error.problem(), error.remedy());
  }
  return robot;
}

}  // namespace turnbuckle
