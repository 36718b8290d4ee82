#include <fmt/core.h>

#include <algorithm>

#include "scene/recording/drawn.hpp"
#include "scene/snapshot/display.hpp"
#include "scene/soft/checks.hpp"
#include "src/mailbox.hpp"
#include "turnbuckle/scene/snapshot.hpp"

namespace turnbuckle {

using namespace detail;

namespace {

/// A deformable's elements between two cuts. Every cut or tear adds a vertex.
struct Topology {
  std::shared_ptr<const Mesh> elements;  // Null if it carries a display surface, and is never cut.
  std::size_t vertices = 0;
  std::uint64_t count = 0;
};

/// What the stepping thread copies.
struct Post {
  double time = 0;
  std::vector<Placement> bodies;
  std::vector<ToolState> tools;
  std::vector<std::vector<Vector3>> vertices;
  std::vector<Topology> topologies;
  std::vector<Vector3> balls;
};

/// How the reader draws a deformable.
struct Look {
  std::optional<Embedding> embedding;
  std::vector<Vector3> carried;
  double bead_radius = 0;
};

Post room_for(const Scene& scene) {
  Post post;
  post.bodies.resize(scene.balls ? 0 : scene.mechanism.bodies.size());
  post.tools.resize(scene.tools.size());
  for (const Deformable& own : scene.deformables) post.vertices.push_back(mesh_of(own).vertices);
  post.topologies.resize(scene.deformables.size());
  if (scene.balls) post.balls = scene.balls->positions;
  return post;
}

void check_same(bool is_same) {
  if (is_same) return;
  throw Error(ErrorCode::invalid_argument, "SnapshotChannel", "the simulation is of another scene",
              "Make a channel for each simulation, from its own scene");
}

void check_parts(const Simulation& simulation, const Post& post) {
  using Kind = Simulation::Kind;
  const Balls* balls = simulation.balls();
  check_same(simulation.names(Kind::body).size() == post.bodies.size() &&
             simulation.names(Kind::tool).size() == post.tools.size() &&
             simulation.names(Kind::deformable).size() == post.vertices.size() &&
             (balls != nullptr ? balls->size() : 0) == std::ssize(post.balls));
}

}  // namespace

class SnapshotChannel::Workspace {
 public:
  Workspace(const Scene& scene, const Simulation& simulation) : mailbox_(room_for(scene)) {
    check_parts(simulation, mailbox_.draft());
    for (Index k = 0; k < std::ssize(scene.deformables); ++k)
      add_deformable(scene.deformables[k], simulation.mesh(k));
    for (const Tool& tool : scene.tools) tools_.emplace_back(tool.kind);
    snapshot_.tools.resize(tools_.size());
    if (scene.balls) {
      const std::vector<double>& radii = scene.balls->radii;
      check_same(!radii.empty() || scene.balls->positions.empty());
      for (std::size_t k = 0; k < scene.balls->positions.size(); ++k)
        snapshot_.balls.radii.push_back(static_cast<float>(radii[k % radii.size()]));
    }
    // A simulation that is cut already has more vertices, and each slot needs room for them.
    for (int slot = 0; slot < 3; ++slot) {
      post(simulation);
      mailbox_.latest();
    }
    latest();
    add_shapes(scene);
  }

  void post(const Simulation& simulation) {
    Post& post = mailbox_.draft();
    check_parts(simulation, post);
    post.time = simulation.time();
    for (Index k = 0; k < std::ssize(post.bodies); ++k) {
      post.bodies[k] = {simulation.model().pose(simulation.state(), k).position,
                        simulation.model().orientation(simulation.state(), k)};
    }
    for (Index k = 0; k < std::ssize(post.tools); ++k) post.tools[k] = simulation.tool_state(k);
    for (Index k = 0; k < std::ssize(post.vertices); ++k) {
      const std::span<const Vector3> positions = simulation.positions(k);
      Topology& now = topologies_[k];
      if (positions.size() != now.vertices) {
        check_same(now.elements != nullptr);
        now = {std::make_shared<const Mesh>(simulation.mesh(k)), positions.size(), now.count + 1};
      }
      post.vertices[k].assign(positions.begin(), positions.end());
      post.topologies[k] = now;
    }
    if (const Balls* balls = simulation.balls())
      std::ranges::copy(balls->positions(), post.balls.begin());
    mailbox_.post_draft();
  }

  const Snapshot& latest() {
    const Post& post = mailbox_.latest();
    if (&post == shown_) return snapshot_;
    shown_ = nullptr;
    snapshot_.time = post.time;
    snapshot_.bodies = post.bodies;
    for (std::size_t k = 0; k < tools_.size(); ++k)
      tools_[k].show(post.tools[k], snapshot_.tools[k]);
    for (std::size_t k = 0; k < looks_.size(); ++k) {
      DisplayMesh& mesh = snapshot_.deformables[k];
      Look& look = looks_[k];
      if (const Topology& now = post.topologies[k]; now.count != mesh.topology) {
        set_elements(mesh, *now.elements, look.bead_radius);
        mesh.topology = now.count;
      }
      if (look.embedding) look.embedding->carry(post.vertices[k], look.carried);
      set_positions(mesh, look.embedding ? look.carried : post.vertices[k]);
    }
    set_positions(snapshot_.balls, post.balls);
    shown_ = &post;
    return snapshot_;
  }

  std::vector<DisplayMesh> shapes;  // The ground's, and then the bodies'.

 private:
  void add_deformable(const Deformable& own, const Mesh& elements) {
    Topology& topology = topologies_.emplace_back();
    Look& look = looks_.emplace_back();
    DisplayMesh& mesh = snapshot_.deformables.emplace_back();
    topology.vertices = elements.vertices.size();
    if (own.display) {
      check_same(topology.vertices == mesh_of(own).vertices.size());
      look.embedding.emplace(mesh_of(own), own.display->vertices);
      look.carried = own.display->vertices;
      mesh.triangles = own.display->triangles;
      return;
    }
    topology.elements = std::make_shared<const Mesh>(elements);
    look.bead_radius = bead_radius(own, elements);
    set_elements(mesh, elements, look.bead_radius);
  }

  void add_shapes(const Scene& scene) {
    std::vector<Vector3> points;
    points.reserve(shown_->bodies.size());
    for (const Placement& body : shown_->bodies) points.push_back(body.position);
    for (const auto& own : shown_->vertices) points.insert(points.end(), own.begin(), own.end());
    shapes.push_back(scene.balls ? DisplayMesh{}
                                 : display_of(scene.mechanism.ground_shapes, points));
    for (std::size_t k = 0; k < shown_->bodies.size(); ++k)
      shapes.push_back(display_of(scene.mechanism.bodies[k].shapes));
  }

  Mailbox<Post> mailbox_;
  std::vector<Topology> topologies_;  // The stepping thread's. All below is the reader's.
  std::vector<Look> looks_;
  std::vector<ToolDisplay> tools_;
  const Post* shown_ = nullptr;  // A new post is always in another slot than the last one read.
  Snapshot snapshot_;
};

SnapshotChannel::SnapshotChannel(const Scene& scene, const Simulation& simulation)
    : workspace_(std::make_unique<Workspace>(scene, simulation)) {}
SnapshotChannel::SnapshotChannel(SnapshotChannel&& other) noexcept = default;
SnapshotChannel& SnapshotChannel::operator=(SnapshotChannel&& other) noexcept = default;
SnapshotChannel::~SnapshotChannel() = default;

void SnapshotChannel::post(const Simulation& simulation) { workspace_->post(simulation); }
const Snapshot& SnapshotChannel::latest() { return workspace_->latest(); }

const DisplayMesh& SnapshotChannel::shape(Index body) const {
  const std::vector<DisplayMesh>& shapes = workspace_->shapes;
  if (body >= ground && body < std::ssize(shapes) - 1) return shapes[body - ground];
  throw Error(ErrorCode::invalid_argument, "body",
              fmt::format("there is no body {} among {}", body, shapes.size() - 1), "Count from 0");
}

}  // namespace turnbuckle
