#pragma once

#include <memory>
#include <span>

#include "multibody/algebra.hpp"

// A flexible link: a rigid body as its floating frame, and elastic coordinates z that move points
// and directions within that frame. Everything is in metres, z too.
namespace turnbuckle::detail {

/// A point or a direction that is at `drawn + motion z` in the frame, as that was drawn.
struct Carried {
  Vec3 drawn = Vec3::Zero();
  Eigen::Matrix3Xd motion{};
  bool is_point = false;
};

/// Holds a set of a link's points to a body, through their mean position and rotation.
struct LinkWeld {
  Index body = ground;
  Carried centre{};
  /// The set has not turned against the body's b_i, drawn as these orthonormal columns, if
  /// weight_i arm_i . b_j = weight_j arm_j . b_i. Each arm is drawn along its axis.
  Mat3 axes = Mat3::Identity();
  std::array<Carried, 3> arms{};
  Vec3 weights = Vec3::Ones();
};

struct LinkLoad {
  Carried point{};
  Vec3 force = Vec3::Zero();  // Fixed in the world.
};

/// An energy of z, of at most the fourth degree. Its const members may be called from several
/// threads, and only clone() may allocate.
class Elasticity {
 public:
  virtual ~Elasticity() = default;
  virtual double energy(const Eigen::Ref<const Eigen::VectorXd>& z) const = 0;
  /// One with workspace of its own, for respond().
  virtual std::unique_ptr<Elasticity> clone() const = 0;
  /// The energy's first two derivatives, which come with their sizes.
  virtual void respond(const Eigen::VectorXd& z, Eigen::VectorXd& force,
                       Eigen::MatrixXd& stiffness) = 0;
};

struct FlexibleLink {
  /// A body with the link's mass and inertia at z = 0, and no joints.
  Index frame = 0;
  Index size = 0;  // Of z.
  /// The kinetic energy is half the mass times the sum of their squared rates. The only point among
  /// them is the mass centre. At z = 0 they must have the frame's inertia.
  std::vector<Carried> lumps{};
  std::vector<LinkWeld> welds{};
  std::vector<LinkLoad> loads{};
  double damping = 0;     // Times the mass, on the velocity in the world.
  double relaxation = 0;  // Times the stiffness, on the rate of z.
  std::shared_ptr<const Elasticity> elasticity{};
};

/// The same mechanism, with links that have no elastic coordinates.
Mechanism with_rigid_links(Mechanism mechanism);

/// Adds a joint for each weld that shares no nodes, so that each body knows what it has to hold.
void add_weld_joints(const Mechanism& mechanism, std::span<const Index> solid_of,
                     std::vector<Joint>& joints);

}  // namespace turnbuckle::detail
