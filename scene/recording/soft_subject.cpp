// Samples a scene with deformables for a frame.
#include "multibody/algebra.hpp"
#include "scene/recording/drawn.hpp"
#include "scene/recording/frame.hpp"
#include "scene/soft/checks.hpp"

namespace turnbuckle::detail {
namespace {

class SoftSampler {
 public:
  SoftSampler(const Scene& scene, const Simulation& simulation, const Vector3& origin)
      : scene_(scene),
        simulation_(simulation),
        origin_(vec(origin)),
        rigid_(sampler_of(scene, simulation.model(), simulation.state(), origin)) {
    for (const Deformable& own : scene.deformables) {
      const Mesh& mesh = mesh_of(own);
      counts_.push_back(mesh.vertices.size());
      embeddings_.emplace_back();
      if (own.display) embeddings_.back().emplace(mesh, own.display->vertices);
    }
  }

  std::vector<Surface> surfaces() const {
    std::vector<Surface> all;
    for (Index k = 0; k < std::ssize(scene_.deformables); ++k) {
      const Deformable& own = scene_.deformables[k];
      const Mesh& mesh = simulation_.mesh(k);
      if (mesh.dimension() >= 2) {
        const TriangleMesh outer = own.display ? *own.display : outer_surface(mesh);
        all.push_back({own.name, outer.vertices.size(), outer.triangles, {}});
        if (has_stress(k)) all.back().field = "von Mises stress, Pa";
        continue;
      }
      all.push_back({own.name, mesh.vertices.size(), {}, {bead_radius(own, mesh)}});
    }
    return all;
  }

  void sample(RecordedFrame& frame) {
    rigid_(frame);
    frame.energy = simulation_.energy();
    for (Index k = 0; k < std::ssize(scene_.tools); ++k) add_tool(k, frame);
    frame.meshes.clear();
    frame.splits.clear();
    for (Index k = 0; k < std::ssize(scene_.deformables); ++k) {
      for (const Vector3& point : shown(k, simulation_.positions(k))) {
        for (const double x : Vec3(vec(point) - origin_))
          frame.meshes.push_back(static_cast<float>(x));
      }
      for (const Vector3& value : shown(k, field_of(k)))
        frame.meshes.push_back(static_cast<float>(vec(value).norm()));
      const std::span<const Index> parents = simulation_.parents(k).subspan(counts_[k]);
      if (parents.empty() || embeddings_[k]) continue;
      counts_[k] += parents.size();
      const Mesh& mesh = simulation_.mesh(k);
      frame.splits.push_back({k, {parents.begin(), parents.end()}, {}});
      if (mesh.dimension() >= 2) frame.splits.back().triangles = outer_surface(mesh).triangles;
    }
  }

 private:
  bool has_stress(Index k) const {
    return simulation_.mesh(k).dimension() == 3 && !simulation_.stresses(k).empty();
  }

  /// Vectors whose lengths are shown.
  std::span<const Vector3> field_of(Index k) {
    if (!has_stress(k)) return simulation_.velocities(k);
    stresses_.clear();
    for (const double stress : simulation_.stresses(k)) stresses_.push_back({stress, 0, 0});
    return stresses_;
  }

  /// Tweezers are a body for each jaw.
  void add_tool(Index k, RecordedFrame& frame) const {
    const auto [position, q, opening] = simulation_.tool_state(k);
    const Eigen::Vector4d turn = Eigen::Vector4d::Map(q.data()).normalized();
    const auto add = [&](const Vec3& p) {
      frame.poses.push_back({p[0], p[1], p[2], turn[0], turn[1], turn[2], turn[3]});
    };
    const ToolKind& kind = scene_.tools[k].kind;
    const Vec3 aside = jaw_offset(kind, opening) * rotation(q).col(0);
    if (std::holds_alternative<tool::Tweezers>(kind)) add(vec(position) - aside);
    add(vec(position) + aside);
    const Eigen::Vector3f at = (vec(position) - origin_).cast<float>();
    const Eigen::Vector3f force = vec(simulation_.tool_load(k).force).cast<float>();
    if (!force.isZero(0))
      frame.arrows.push_back({static_cast<float>(ArrowKind::contact), at[0], at[1], at[2], force[0],
                              force[1], force[2]});
  }

  std::span<const Vector3> shown(Index k, std::span<const Vector3> values) {
    const std::optional<Embedding>& embedding = embeddings_[k];
    if (!embedding) return values;
    carried_.resize(embedding->size());
    embedding->carry(values, carried_);
    return carried_;
  }

  const Scene& scene_;
  const Simulation& simulation_;
  Vec3 origin_;
  std::function<void(RecordedFrame&)> rigid_;
  std::vector<std::size_t> counts_;  // Of the vertices that the recording knows.
  std::vector<std::optional<Embedding>> embeddings_;
  std::vector<Vector3> carried_;
  std::vector<Vector3> stresses_;
};

}  // namespace

Subject subject_of(const Heading& heading, const Scene& scene, const Simulation& simulation) {
  const Vector3 origin = simulation.positions(0)[0];
  const auto sampler = std::make_shared<SoftSampler>(scene, simulation, origin);
  return {describe(heading, scene, origin, sampler->surfaces()),
          [sampler](RecordedFrame& frame) { sampler->sample(frame); }};
}

}  // namespace turnbuckle::detail
