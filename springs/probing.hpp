#pragma once

#include <deque>

#include "collision/soft/moving_tool.hpp"
#include "springs/device.hpp"
#include "springs/layout.hpp"
#include "src/staged.hpp"

namespace turnbuckle::detail::springs {

/// The tools, as the host knows them. The first path is the ground's.
struct Toolkit {
  // As an aggregate within another, GCC 12 destroys it twice if a later member throws.
  Toolkit() : obstacles(0, 0), paths(1) {}

  narrow::Obstacles obstacles;
  std::vector<RigidPath> paths;
  std::vector<MovingTool> tools;
};

/// Launches the work of the tools. They take turns, so that each one's load is known.
template <class T>
class Probing {
 public:
  /// The arguments must outlive this.
  Probing(SpringDevice<T>& device, const Substance& body, const Order& order, const Toolkit& kit,
          double friction, double step, int substeps);

  void set_grips();
  void begin_step(int substeps);
  /// On the masses' next positions.
  void act(const Masses<T>& masses, int substep);
  void end_step();
  /// Once the device has been waited for.
  Screw load(std::size_t tool) const;

 private:
  struct Worker {
    explicit Worker(Queue& queue)
        : faces(queue.memory()),
          masses(queue.memory()),
          counts(queue, 2),
          grips(queue, 0),
          loads(queue.memory()),
          reduce(queue.memory()) {}

    Shapes shapes{};
    int iterations = 0;
    double travel = 0;  // In a substep.
    // What is near.
    DeviceBuffer<Face> faces;
    DeviceBuffer<Index> masses;
    Staged<Count> counts;
    Staged<Grip> grips;
    std::size_t grip_count = 0;
    DeviceBuffer<Screw> loads;
    Reduction<Screw> reduce;
  };

  void choose_near(Worker& worker, int substeps);
  void probe(Worker& worker, Index rigid);

  SpringDevice<T>& device_;
  const Substance& body_;
  const Order& order_;
  const Toolkit& kit_;
  double step_;
  int substeps_;
  double widest_ = 0;
  double mean_mass_ = 0;  // On the surface.
  Uploads upload_;
  TouchStage<Masses<T>> stage_{};
  DeviceSpan<const Index> surface_;
  DeviceSpan<const Face> faces_;
  DeviceBuffer<ParticleSum> sums_;
  DeviceBuffer<Ticket> stamps_;
  Ticket stamp_ = 0;
  DeviceBuffer<unsigned char> vertex_flags_, face_flags_;
  Staged<RigidPath> paths_;
  DeviceBuffer<RigidState> states_;
  std::deque<Worker> workers_;
  std::pmr::vector<Screw> totals_;
};

}  // namespace turnbuckle::detail::springs
