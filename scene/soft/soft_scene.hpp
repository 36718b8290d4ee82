#pragma once

#include "scene/soft/method.hpp"

namespace turnbuckle::detail {

/// Steps a checked scene's deformables, its tools and its mechanism together.
class SoftScene {
 public:
  /// Where a deformable is.
  struct Seat {
    SoftMethod* method;
    Index body;
  };
  struct HeldTool {
    Tool tool;  // Its path is dropped once the host moves it.
    ToolState state;
    ToolState target;
  };

  SoftScene(const Scene& scene, const IntegratorOptions& options);
  SoftScene(const SoftScene&) = delete;
  SoftScene& operator=(const SoftScene&) = delete;

  double time() const { return static_cast<double>(steps_) * step_; }
  StepResult step();
  Status settle();

  Coupling coupling;
  std::vector<std::unique_ptr<SoftMethod>> methods;
  std::vector<Seat> seats;
  std::vector<HeldTool> tools;
  std::vector<std::string> warnings;

 private:
  struct Pins {
    Seat seat;
    std::vector<Index> vertices;
    std::vector<Course> offset;
    std::size_t known;  // Of the body's vertices.
  };

  void make_methods(const Scene& scene);
  void set_up(const Scene& scene, Index k);
  void move_pins(Pins& pins, double time);

  double step_;
  bool has_bodies_;
  SolverOptions solver_;
  std::int64_t steps_ = 0;
  std::vector<Pins> moving_;
};

}  // namespace turnbuckle::detail
