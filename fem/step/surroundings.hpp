#pragma once

#include "collision/soft/moving_tool.hpp"
#include "fem/step/contact.hpp"
#include "turnbuckle/fem/system.hpp"

namespace turnbuckle::detail::fem {

/// The shapes and tools around a body, and the contacts that its surface has with them.
class Surroundings {
 public:
  /// The body must outlive it. Throws Error.
  Surroundings(const soft::Substance& body, const Mesh& mesh, double friction,
               const FemSurroundings& given);

  /// Those that can be touched.
  const std::vector<std::array<Index, 3>>& faces() const { return faces_; }
  /// Contacts are listed from this far off.
  double margin() const { return 0.25 * body_.size; }
  double extent() const { return length(at_rest_.high - at_rest_.low); }

  /// Takes the tools from one share of their paths to another. Overlaps lose `relief`.
  void begin(double from, double to, double relief, bool has_friction);
  /// Lists the contacts of a body that goes from q by about `move`, with ties for the vertices in
  /// `tied`. False if there are too many.
  bool find(Space& space, Space::In q, Space::In move, std::span<const Index> tied);
  /// Whether a body displaced by no more than this could touch anything.
  bool is_near(double reach) const;
  /// Bounds friction by the pressures that were found. False if that changes little.
  bool renew_grips();
  /// Keeps the contacts for the next move, and adds this share of their forces to the loads.
  void keep(double share);

  std::vector<soft::MovingTool> tools;
  std::vector<soft::RigidPath> paths;  ///< Over a time of 1.
  std::vector<Wrench> loads;
  std::vector<Contact> contacts;
  std::vector<Contact> kept;

 private:
  bool is_near(const narrow::Obstacle& obstacle, double reach) const;
  narrow::Extents swept(const narrow::Obstacle& obstacle) const;
  void find_ties(const Space& space, Space::In q, std::span<const Index> tied);
  void find_on_vertices(const Space& space, Index number, const narrow::Extents& zone);
  void find_on_faces(const Space& space, Index number);
  void add(const Space& space, std::array<Index, 3> key, Spot spot, const Vec& from, const Vec& to,
           narrow::Clearance found);
  double limited(double stiffness, Index rigid) const {
    return rigid > 0 ? std::min(stiffness, tool_stiffness_) : stiffness;
  }
  void push(const Contact& contact);
  Vec start(Index vertex) const { return body_.rest(vertex) + to_vec(displacements_[vertex]); }
  Vec end(Index vertex) const { return start(vertex) + to_vec(moves_[vertex]); }

  const soft::Substance& body_;
  double friction_;
  double tool_stiffness_;
  narrow::Obstacles obstacles_;
  Uploads upload_;
  narrow::ObstacleView view_;
  narrow::Extents at_rest_;
  std::vector<std::array<Index, 3>> faces_;
  std::vector<Index> surface_;
  std::vector<Index> tool_of_;  // For each rigid body.
  std::vector<narrow::Frame> before_, now_;
  std::vector<Vector3> displacements_, moves_;
  std::vector<unsigned char> sides_;  // Of a zone, that each vertex is beyond.
  std::vector<Contact> earlier_;      // Of this move's last search.
  double from_ = 0, to_ = 1, relief_ = 0;
  bool has_friction_ = true;
  bool has_displacements_ = false;
  bool has_room_ = true;
};

}  // namespace turnbuckle::detail::fem
