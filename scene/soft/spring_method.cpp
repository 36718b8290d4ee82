#include "collision/placed_shape.hpp"
#include "collision/soft/checks.hpp"
#include "scene/soft/checks.hpp"
#include "scene/soft/method.hpp"

namespace turnbuckle::detail {
namespace {

class SpringMethod final : public OneBodyMethod<SpringSystem> {
 public:
  /// The ground is only right within `region`.
  SpringMethod(SpringSystem system, const Eigen::AlignedBox3d& region)
      : OneBodyMethod(std::move(system)), region_(region) {}

  Status step(Coupling& /*coupling*/) override {
    if (++steps_ % 32 == 0 && !has_left_ && !region_.isEmpty()) {
      has_left_ = std::ranges::any_of(
          system_.positions(), [&](const Vector3& point) { return !region_.contains(vec(point)); });
    }
    return step_and_wait();
  }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all = system_.warnings();
    if (has_left_)
      all.emplace_back(
          R"(a body of springs has left the voxels, beyond which the ground is wrong. Give "voxels" a wider "low" and "high".)");
    return all;
  }

  std::span<const Index> parents(Index /*body*/) const override { return system_.parents(); }

 private:
  Eigen::AlignedBox3d region_;
  std::int64_t steps_ = 0;
  bool has_left_ = false;
};

/// Around the body, and as far as the nearest part of each shape, or all of one that is not far
/// larger.
Eigen::AlignedBox3d usual_region(const Mesh& mesh, const std::vector<Shape>& shapes) {
  Eigen::AlignedBox3d box;
  for (const Vector3& vertex : mesh.vertices) box.extend(vec(vertex));
  const Vec3 centre = box.center(), room = Vec3::Constant(box.diagonal().norm());
  for (const Shape& shape : shapes) {
    const narrow::PlacedShape placed(shape);
    if (std::holds_alternative<shape::Plane>(shape.geometry)) {
      const Vec3 normal = vec(to_array(placed.plane().z));
      box.extend(centre - normal.dot(centre - vec(to_array(placed.plane().origin))) * normal);
    } else {
      const Bounds bounds = placed.bounds(0);
      const Eigen::AlignedBox3d own(vec(bounds.low), vec(bounds.high));
      if (own.diagonal().norm() < 8 * room[0]) box.extend(own);
      box.extend(centre.cwiseMax(vec(bounds.low)).cwiseMin(vec(bounds.high)));
    }
  }
  return {box.min() - room, box.max() + room};
}

/// Where the grid is true. Beyond it a level floor or an upright wall is still right, and all that
/// lies within it is too.
Eigen::AlignedBox3d true_region(const VoxelGrid& grid, const std::vector<Shape>& shapes) {
  const Vec3 low = grid.spacing() * vec(grid.first());
  const Eigen::AlignedBox3d region(
      low, low + grid.spacing() * Eigen::Vector3i::Map(grid.counts().data()).cast<double>());
  const Eigen::AlignedBox3d inner(region.min().array() + 0.5 * grid.spacing(),
                                  region.max().array() - 0.5 * grid.spacing());
  const auto is_covered = [&](const Shape& shape) {
    const Bounds bounds = narrow::PlacedShape(shape).bounds(0);
    int sides = 0;
    for (int k = 0; k < 3; ++k) {
      for (const double side : {bounds.low[k], bounds.high[k]}) {
        if (!std::isfinite(side)) continue;
        if (side < inner.min()[k] || side > inner.max()[k]) return false;
        ++sides;
      }
    }
    return sides > 0;
  };
  return std::ranges::all_of(shapes, is_covered) ? Eigen::AlignedBox3d() : region;
}

std::vector<Shape> shapes_met(const Scene& scene) {
  std::vector<Shape> shapes = scene.mechanism.ground_shapes;
  std::erase_if(shapes, [](const Shape& shape) { return !soft::meets_soft_bodies(shape); });
  return shapes;
}

VoxelGrid empty_grid(const Scene& scene, const Mesh& mesh, const std::vector<Shape>& shapes) {
  const Eigen::AlignedBox3d usual = usual_region(mesh, shapes);
  const Vector3 low = scene.voxels.low.value_or(plain(usual.min())),
                high = scene.voxels.high.value_or(plain(usual.max()));
  // A round spacing puts the faces of voxels on a floor at a round height.
  const double least = std::cbrt((vec(high) - vec(low)).cwiseAbs().prod() / 3e7) + 1e-9;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double round = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
  try {
    return {low, high, scene.voxels.spacing.value_or(round)};
  } catch (const Error& error) {
    throw Error(error.code(), "voxels." + error.place(), error.problem(), error.remedy());
  }
}

std::optional<VoxelGrid> make_voxels(const Scene& scene, const Mesh& mesh,
                                     Eigen::AlignedBox3d& region) {
  const std::vector<Shape> shapes = shapes_met(scene);
  if (shapes.empty()) return std::nullopt;
  VoxelGrid grid = empty_grid(scene, mesh, shapes);
  for (const Shape& shape : shapes) grid.add(shape);
  region = true_region(grid, shapes);
  return grid;
}

}  // namespace

void check_voxels(const Scene& scene) {
  if (!scene.voxels.spacing && !scene.voxels.low && !scene.voxels.high) return;
  const std::vector<Shape> shapes = shapes_met(scene);
  for (const Deformable& own : scene.deformables) {
    const auto* body = std::get_if<SpringBody>(&own.body);
    if (body != nullptr && !shapes.empty()) empty_grid(scene, body->mesh, shapes);
  }
}

std::unique_ptr<SoftMethod> make_spring_method(const Scene& scene, Index deformable) {
  const auto& body = std::get<SpringBody>(scene.deformables[deformable].body);
  SpringOptions options = scene.springs;
  options.gravity = scene.mechanism.gravity;
  options.step = scene.time.step;
  Eigen::AlignedBox3d region;
  const SpringSurroundings surroundings{make_voxels(scene, body.mesh, region),
                                        tools_at_start(scene)};
  try {
    return std::make_unique<SpringMethod>(SpringSystem(body, options, surroundings), region);
  } catch (const Error& error) {
    rethrow_for(deformable, error);
  }
}

}  // namespace turnbuckle::detail
