#include "multibody/contact/contact_set.hpp"

#include <algorithm>
#include <cmath>

namespace turnbuckle::detail {

ContactSet::ContactSet(const Compiled& compiled, double usual_step, int threads)
    : compiled_(compiled), detector_(compiled, usual_step, threads) {
  const Equations& equations = compiled.equations;
  for (const Frame& frame : equations.coordinates.frames) {
    heaviest_ = std::max(heaviest_, frame.burden.mass);
    const auto first = static_cast<Index>(group_of_.size());
    const auto count =
        std::ranges::count_if(frame.nodes, [&](const Node& node) { return node.index >= first; });
    if (count == 0) continue;
    group_of_.insert(group_of_.end(), count, static_cast<Index>(first_nodes_.size()));
    first_nodes_.push_back(first);
    group_sizes_.push_back(3 * static_cast<int>(count));
  }
  // The nodes of flexible links touch nothing.
  group_sizes_.resize(group_sizes_.size() + equations.coordinates.count() - group_of_.size(), 3);
  for (std::size_t b = 0; b < compiled.mechanism.bodies.size(); ++b) {
    const Body& body = compiled.mechanism.bodies[b];
    Eigen::Matrix4d& shares = shares_.emplace_back(Eigen::Matrix4d::Zero());
    if (equations.frame_of[b] == ground) continue;
    const Frame& frame = equations.coordinates.frames[equations.frame_of[b]];
    shares.col(0) = frame.weights(vec(body.position) - equations.coordinates.origin, true);
    for (int k = 0; k < 3; ++k)
      shares.col(k + 1) = frame.weights(rotation(body.orientation).col(k), false);
  }

  const double falling = detector_.falling();
  const double depth = detector_.resting_depth();
  scales_ = {usual_step, falling / (depth * std::sqrt(depth)), 1.5 * falling / depth,
             std::max(5 * falling * usual_step, 0.01)};

  const auto room = static_cast<std::size_t>(capacity());
  patches_.reserve(room);
  points_.reserve(room);
  weights_.resize(room * 8 * most_groups);
  analysed_.reserve(room);
  first_blocks_.reserve(room);
  blocks_.reserve(room * most_groups * most_groups);
}

Index ContactSet::frame_of(Index collider) const {
  const Index body = detector_.body(collider);
  return body == ground ? ground : compiled_.equations.frame_of[body];
}

const ContactLaw& ContactSet::law_for(const ContactPoint& point) const {
  const ContactSettings& settings = compiled_.mechanism.contact;
  const auto fits = [&](Index material, int side) {
    return material < 0 ||
           material == compiled_.contact.colliders[point.colliders[side]].shape.material;
  };
  for (auto pair = settings.pairs.rbegin(); pair != settings.pairs.rend(); ++pair) {
    const auto [first, second] = pair->materials;
    if ((fits(first, 0) && fits(second, 1)) || (fits(first, 1) && fits(second, 0)))
      return pair->law;
  }
  return settings.law;
}

void ContactSet::begin_patch(const std::array<Index, 2>& frames) {
  Patch& patch = patches_.emplace_back();
  patch.frames = frames;
  patch.held = heaviest_;
  double mobility = 0;
  for (const int side : {0, 1}) {
    if (frames[side] == ground) continue;
    const Frame& frame = compiled_.equations.coordinates.frames[frames[side]];
    for (int k = 0; k < 4; ++k) {
      const Index node = frame.nodes[k].index;
      patch.slots[side][k] = -1;
      if (node == fixed_node) continue;
      const Index group = group_of_[node];
      int place = 0;
      while (place < patch.count && patch.groups[place] != group) ++place;
      if (place == patch.count) patch.groups[patch.count++] = group;
      patch.slots[side][k] = 8 * place + node - first_nodes_[group];
    }
    patch.held = std::min(patch.held, frame.burden.mass);
    // An offset point feels about half of a body.
    mobility +=
        2 / std::max(compiled_.equations.solids[frames[side]].mass, 1e-4 * frame.burden.mass);
  }
  patch.mass = 1 / mobility;
  // The heaviest may come to rest on the lightest, but a law as stiff as that is slow to solve.
  patch.held = std::clamp(heaviest_ / 100, patch.held, 1e5 * patch.held);
}

// A force acts on the material point that is in its line in the middle of the step. By the end that
// point has turned on, and the bias takes out what this adds to its velocity. The normal force
// takes the point nearest to the mass centre, or a wheel's change of spin would look like approach.
void ContactSet::add_point(const Detector::Found& found) {
  const Patch& patch = patches_.back();
  double* const weights = &weights_[weight_count_];
  for (int k = 0; k < patch.count; ++k) Eigen::Vector<double, 8>::Map(weights + 8 * k).setZero();
  const Vec3 normal = vec(found.normal);
  Vec3 velocity = Vec3::Zero();
  Vec3 bias = Vec3::Zero();
  double whirl = 0;
  for (const int side : {0, 1}) {
    if (patch.frames[side] == ground) continue;
    const double sign = side == 0 ? -1 : 1;
    const Detector::Motion& body = detector_.motion(found.colliders[side]);
    const Vec3& arm = found.arms[side];
    const Vec3 inwards = -arm.dot(normal) * normal;
    const Vec3 turning = body.spin.cross(arm);
    const Vec3 swaying = body.spin.cross(inwards);
    whirl += turning.lpNorm<Eigen::Infinity>();
    velocity += sign * (body.velocity + turning);
    bias += sign * step_ / 2 *
            (body.spin.cross(turning) + body.spin.cross(swaying).dot(normal) * normal);
    const Vec3 local = body.axes.transpose() * (sign * (arm - step_ / 2 * turning));
    const Vec3 local_inwards = body.axes.transpose() * (sign * (inwards - step_ / 2 * swaying));
    const Eigen::Matrix4d& shares = shares_[detector_.body(found.colliders[side])];
    const Eigen::Vector4d own = sign * shares.col(0) + shares.rightCols<3>() * local;
    const Eigen::Vector4d more = shares.rightCols<3>() * local_inwards;
    for (int k = 0; k < 4; ++k) {
      const int slot = patch.slots[side][k];
      if (slot < 0) continue;
      weights[slot] += own[k];
      weights[slot + 4] += more[k];
    }
  }
  const double approach = -velocity.dot(normal);
  Point& point = points_.emplace_back(
      law_for(found),
      PointLaw::Start{normal, found.depth, approach, patch.mass, found.last_force,
                      std::max(found.impact_speed, approach), whirl},
      ContactScales{step_, patch.held * scales_.stiffness, patch.held * scales_.grip,
                    scales_.least_bounce, scales_.rebound});
  point.patch = static_cast<Index>(patches_.size()) - 1;
  point.weights = weight_count_;
  point.bias = bias;
  point.before = velocity;
  weight_count_ += 8 * patch.count;
}

bool ContactSet::find(const Variables& state, double step) {
  patches_.clear();
  points_.clear();
  weight_count_ = 0;
  step_ = step;
  is_linearised_ = false;
  if (!detector_.detect(state, step)) return false;
  for (const Detector::Found& found : detector_.points()) {
    const std::array frames{frame_of(found.colliders[0]), frame_of(found.colliders[1])};
    if (patches_.empty() || !same(patches_.back().frames, frames)) begin_patch(frames);
    add_point(found);
  }
  return true;
}

bool ContactSet::rebounds_too_much() {
  double power = 0;
  double of_rebounds = 0;
  for (const Point& point : points_) {
    power += point.now.force.dot(point.before + point.now.velocity);
    of_rebounds += point.now.force.dot(point.law.normal()) * point.law.rebound();
  }
  if (!(of_rebounds > 0 && power > 1e-3 * of_rebounds)) return false;
  scales_.rebound *= std::max(1 - power / of_rebounds, 0.0);
  return true;
}

// The order depends on this step's patches alone, so that a checkpoint continues bit for bit.
bool ContactSet::analyse(BlockGraph& graph) {
  if (is_analysed_ && std::ranges::equal(patches_, analysed_, same, &Patch::frames)) return true;
  is_analysed_ = false;
  analysed_.clear();
  first_blocks_.clear();
  blocks_.clear();
  graph.clear();
  for (const Patch& patch : patches_) {
    analysed_.push_back(patch.frames);
    first_blocks_.push_back(static_cast<Index>(blocks_.size()));
    for (int k = 0; k < patch.count; ++k) graph.delay(patch.groups[k]);
    for (int k = 0; k < patch.count * patch.count; ++k) {
      const auto block = graph.block(patch.groups[k / patch.count], patch.groups[k % patch.count]);
      if (!block) return false;
      blocks_.push_back(*block);
    }
  }
  return is_analysed_ = graph.eliminate();
}

void ContactSet::record(std::vector<Contact>& contacts) const {
  contacts.clear();
  for (std::size_t k = 0; k < points_.size(); ++k) {
    const PointLaw& law = points_[k].law;
    if (!law.presses() || law.force().dot(law.normal()) <= 0) continue;
    const Detector::Found& found = detector_.points()[k];
    Contact& contact = contacts.emplace_back();
    for (const int side : {0, 1}) {
      contact.bodies[side] = detector_.body(found.colliders[side]);
      Vec3::Map(contact.arms[side].data()) = found.arms[side];
    }
    contact.shapes = found.colliders;
    contact.point = found.point;
    contact.normal = found.normal;
    // A very stiff law's own force may still be some way from what the bodies were given.
    const double given = points_[k].now.force.dot(law.normal());
    const double missed = given > 0 ? given - law.force().dot(law.normal()) : 0;
    Vec3::Map(contact.force.data()) = law.force() + missed * law.normal();
    contact.depth = found.depth;
    contact.impact_speed = points_[k].impact_speed;
  }
}

}  // namespace turnbuckle::detail
