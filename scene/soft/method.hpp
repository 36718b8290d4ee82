#pragma once

#include "scene/soft/coupling.hpp"

namespace turnbuckle::detail {

/// A system that moves some of a scene's deformables, which it numbers from 0, and has all its
/// tools.
class SoftMethod {
 public:
  virtual ~SoftMethod() = default;
  /// It may read the coupling's motions, and set its loads.
  virtual Status step(Coupling& coupling) = 0;
  /// Brings its bodies to rest, if it can do that.
  virtual std::optional<Status> settle() { return std::nullopt; }
  virtual int substeps() const = 0;
  virtual std::vector<std::string> warnings() const = 0;

  virtual std::span<const Vector3> positions(Index body) const = 0;
  virtual std::span<const Vector3> velocities(Index body) const = 0;
  /// Von Mises's, or none.
  virtual std::span<const double> stresses(Index /*body*/) const { return {}; }
  virtual std::span<const double> masses(Index body) const = 0;
  virtual std::span<const Index> parents(Index body) const = 0;
  virtual const Mesh& mesh(Index body) const = 0;
  virtual double energy() const = 0;
  virtual double kinetic_energy() const = 0;
  virtual Momentum momentum() const = 0;

  virtual void pin(Index body, Index vertex, const Vector3& target) = 0;
  virtual void set_forces(Index body, std::span<const Vector3> forces) = 0;
  virtual void move_tool(Index tool, const ToolState& target) = 0;
  virtual Wrench tool_load(Index tool) const = 0;
};

/// What the public systems have in common.
template <class System>
class MethodOf : public SoftMethod {
 public:
  explicit MethodOf(System system) : system_(std::move(system)) {}

  int substeps() const override { return system_.substeps(); }
  std::vector<std::string> warnings() const override { return system_.warnings(); }
  double energy() const override { return system_.energy(); }
  double kinetic_energy() const override { return system_.kinetic_energy(); }
  Momentum momentum() const override { return {system_.momentum(), system_.angular_momentum()}; }
  void move_tool(Index tool, const ToolState& target) override { system_.move_tool(tool, target); }
  Wrench tool_load(Index tool) const override { return system_.tool_load(tool); }

 protected:
  Status step_and_wait() {
    const Status status = system_.step();
    return status == Status::ok ? system_.wait() : status;
  }

  System system_;
};

/// For a system that is one body.
template <class System>
class OneBodyMethod : public MethodOf<System> {
 public:
  using MethodOf<System>::MethodOf;

  std::span<const Vector3> positions(Index /*body*/) const override { return system_.positions(); }
  std::span<const Vector3> velocities(Index /*body*/) const override {
    return system_.velocities();
  }
  std::span<const double> masses(Index /*body*/) const override { return system_.masses(); }
  const Mesh& mesh(Index /*body*/) const override { return system_.mesh(); }
  void pin(Index /*body*/, Index vertex, const Vector3& target) override {
    system_.pin(vertex, target);
  }
  void set_forces(Index /*body*/, std::span<const Vector3> forces) override {
    system_.set_forces(forces);
  }

 protected:
  using MethodOf<System>::system_;
};

/// For all the deformables of that method, which are listed.
std::unique_ptr<SoftMethod> make_pbd_method(const Scene& scene,
                                            const std::vector<Index>& deformables,
                                            const Coupling& coupling);
std::unique_ptr<SoftMethod> make_spring_method(const Scene& scene, Index deformable);
std::unique_ptr<SoftMethod> make_fem_method(const Scene& scene, Index deformable);

}  // namespace turnbuckle::detail
