#include <mutex>

#include "fem/reduced/forces.hpp"
#include "scene/links/link_shape.hpp"
#include "scene/links/links.hpp"
#include "scene/soft/checks.hpp"

namespace turnbuckle::detail {
namespace {

template <class Matrix>
std::span<double> values_of(Matrix& matrix) {
  return {matrix.data(), static_cast<std::size_t>(matrix.size())};
}

/// A model's forces, in the link's coordinates.
class ReducedElasticity final : public Elasticity {
 public:
  ReducedElasticity(Eigen::MatrixXd mix, std::unique_ptr<fem::ReducedForces> forces)
      : mix_(std::move(mix)),
        forces_(std::move(forces)),
        z_(mix_.rows()),
        force_(mix_.rows()),
        stiffness_(mix_.rows(), mix_.rows()),
        half_(mix_.rows(), mix_.cols()) {}

  double energy(const Eigen::Ref<const Eigen::VectorXd>& z) const override {
    const std::scoped_lock lock(mutex_);
    z_.noalias() = mix_.lazyProduct(z);
    return forces_->energy(values_of(z_));
  }

  std::unique_ptr<Elasticity> clone() const override {
    const std::scoped_lock lock(mutex_);
    return std::make_unique<ReducedElasticity>(mix_, forces_->clone());
  }

  void respond(const Eigen::VectorXd& z, Eigen::VectorXd& force,
               Eigen::MatrixXd& stiffness) override {
    z_.noalias() = mix_.lazyProduct(z);
    forces_->force_and_stiffness(values_of(z_), values_of(force_), values_of(stiffness_));
    force.noalias() = mix_.transpose().lazyProduct(force_);
    if (is_scaling_) {
      stiffness = mix_.diagonal().asDiagonal() * stiffness_ * mix_.diagonal().asDiagonal();
    } else {
      half_.noalias() = stiffness_.transpose().lazyProduct(mix_);
      stiffness.noalias() = mix_.transpose().lazyProduct(half_);
    }
  }

 private:
  Eigen::MatrixXd mix_;
  bool is_scaling_ = mix_.isDiagonal(0);
  std::unique_ptr<fem::ReducedForces> forces_;
  mutable std::mutex mutex_;  // For the const members, since threads may share a Model.
  mutable Eigen::VectorXd z_;
  Eigen::VectorXd force_;
  Eigen::MatrixXd stiffness_;
  Eigen::MatrixXd half_;
};

void add_link(const Scene& scene, const Deformable& own, Mechanism& mechanism) {
  const auto& body = std::get<FemBody>(own.body);
  const LinkShape shape(body);
  if (shape.mix().cols() == 0) {
    throw Error(ErrorCode::invalid_argument, "model", "its basis has only rigid motions",
                "Reduce it with more modes, or use a body");
  }
  FlexibleLink link{.frame = static_cast<Index>(mechanism.bodies.size()),
                    .size = static_cast<Index>(shape.mix().cols()),
                    .lumps = shape.lumps(),
                    .damping = body.damping,
                    .relaxation = body.relaxation,
                    .elasticity = std::make_shared<ReducedElasticity>(
                        shape.mix(), fem::make_reduced_forces(shape.solid(), *body.model,
                                                              scene.fem.solver.instruction_set))};
  if (!body.fixed.empty()) link.welds.push_back(shape.weld(ground, body.fixed));
  for (const auto& [owner, vertices] : own.attachments)
    link.welds.push_back(shape.weld(owner, vertices));
  for (const auto& [vertices, force] : own.loads) {
    if (!vertices.empty()) link.loads.push_back(shape.load(vertices, vec(force)));
  }
  mechanism.bodies.push_back(shape.frame());
  mechanism.bodies.back().name = own.name;
  mechanism.links.push_back(std::make_shared<const FlexibleLink>(std::move(link)));
}

}  // namespace

void add_links(const Scene& scene, Mechanism& mechanism) {
  for (Index k = 0; k < std::ssize(scene.deformables); ++k) {
    try {
      if (is_link(scene.deformables[k])) add_link(scene, scene.deformables[k], mechanism);
    } catch (const Error& error) {
      rethrow_for(k, error);
    }
  }
}

}  // namespace turnbuckle::detail
