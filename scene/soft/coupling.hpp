#pragma once

#include "multibody/mobility.hpp"
#include "turnbuckle/scene/scene.hpp"

namespace turnbuckle::detail {

/// Steps a mechanism together with a method that has stand-ins for its bodies. A trial step tells
/// the stand-ins their course, they give way to the particles as the real bodies would, and the
/// true step then has the mean loads that they felt.
class Coupling {
 public:
  using Vector6 = Eigen::Matrix<double, 6, 1>;

  Coupling(const Scene& scene, const IntegratorOptions& options);

  /// Those that can touch a deformable or are attached to one. They rise.
  const std::vector<Index>& bodies() const { return bodies_; }
  const Model& model() const { return model_; }
  State& state() { return state_; }
  StartResult started() const { return started_; }

  /// `soft_mass` is that of all the deformables.
  Status foresee(double soft_mass);
  RigidMotion motion(std::size_t k) const;
  void set_load(std::size_t k, const Wrench& load);
  StepResult step() { return advance(state_); }

 private:
  struct StandIn {
    Index group = 0;  // Joints connect those of a group.
    bool is_free = false;
    bool is_attached = false;
    Eigen::Matrix<double, 6, 6> mobility = Eigen::Matrix<double, 6, 6>::Zero();
    double sharers = 1;
    Vector6 load = Vector6::Zero();
    Vector6 expected = Vector6::Zero();  // A running mean of the load.
    std::array<std::array<Vector3, 2>, 8> supports{};
    std::size_t support_count = 0;
  };

  Mechanism with_loads(const Scene& scene) const;
  void find_groups(const Scene& scene);
  StepResult advance(State& state);
  Status find_mobilities();
  void find_supports(double soft_mass);

  double step_;
  std::vector<Index> bodies_;
  std::shared_ptr<std::vector<Wrench>> applied_;
  Model model_;
  Integrator integrator_;
  State state_;
  State trial_;
  State parted_;
  std::vector<Contact> means_;  // Over the parts of a step.
  StartResult started_;
  std::vector<StandIn> stand_ins_;
  std::vector<Index> busy_;    // In each group.
  std::vector<int> firmness_;  // Of each body.
  std::optional<Mobilities> mobilities_;
  std::size_t steps_ = 0;
};

}  // namespace turnbuckle::detail
