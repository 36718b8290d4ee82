#include "turnbuckle/fem/batch.hpp"

#include <fmt/core.h>

#include <numeric>

#include "collision/soft/checks.hpp"
#include "fem/checks.hpp"
#include "fem/projection.hpp"
#include "fem/reduced/batch_engine.hpp"
#include "fem/supports.hpp"
#include "formats/checks.hpp"
#include "src/cpu_executor.hpp"

namespace turnbuckle {
namespace {

using namespace detail;
using namespace detail::fem;
using Array = BatchEngine::Array;

std::vector<double> packed(const DenseMatrix<double>& matrix) {
  std::vector<double> lower;
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j <= i; ++j) lower.push_back(matrix(i, j));
  }
  return lower;
}

/// U' M v, for the body's starting velocities.
std::vector<double> starting_momenta(const FemBody& body, const Solid& solid) {
  Vec moment{0, 0, 0};
  for (Index k = 0; k < solid.vertex_count(); ++k)
    moment = moment + solid.masses[k] * to_vec(body.mesh.vertices[k]);
  const double mass = std::reduce(solid.masses.begin(), solid.masses.end());
  std::vector<double> velocities(3 * solid.masses.size()), momenta(velocities.size());
  for (const Index k : solid.free_vertices) {
    const Vec arm = to_vec(body.mesh.vertices[k]) - (1 / mass) * moment;
    std::ranges::copy(to_array(to_vec(body.velocity) + cross(to_vec(body.angular_velocity), arm)),
                      &velocities[3 * k]);
  }
  solid.times_mass(velocities, momenta);
  std::vector<double> reduced(body.model->basis.columns());
  body.model->basis.multiply(momenta, reduced, Transpose::yes);
  return reduced;
}

/// Throws Error if the mass is singular.
std::vector<double> divide_by_mass(const std::vector<double>& mass, std::vector<double> momenta) {
  std::vector<double> lower(mass.size()), inverses(momenta.size()), spare(momenta.size());
  const PackedFactor<double> factor{on_cpu(std::span(lower)), on_cpu(std::span(inverses)),
                                    on_cpu(std::span(spare))};
  SerialTeam<> team(nullptr);
  factor.factor(team, [&](std::size_t p) { return mass[p]; });
  for (std::size_t k = 0; k < momenta.size(); ++k) {
    if (lower[triangle(k) + k] > 1e-13 * mass[triangle(k) + k]) continue;
    soft::fail(
        "model.basis",
        fmt::format("column {}, counting from 0, moves no mass that those before it do not", k),
        "Give a basis whose columns are independent");
  }
  factor.solve(team, on_cpu(std::span(momenta)));
  return momenta;
}

void check_batch(const FemBody& body, std::size_t count, const ReducedBatchOptions& options) {
  detail::check_body(body);
  if (!body.model) soft::fail("model", "a batch needs a reduced body", "Give it a model");
  const std::size_t most = max_stored_values / body.model->basis.columns();
  soft::check_range("count", static_cast<double>(count), 0, static_cast<double>(most));
  soft::check_vector("gravity", options.gravity);
  soft::check_step("step", options.step);
  soft::check_range("threads", options.threads, 0, 1024);
}

}  // namespace

class ReducedBatch::Workspace {
 public:
  Workspace(const FemBody& body, const Solid& solid, std::size_t instances,
            const ReducedBatchOptions& options)
      : model(body.model),
        count(instances),
        size(model->basis.columns()),
        projection(solid, *model),
        pushes(count * size),
        gravities(count, options.gravity) {
    const BatchPlan plan{solid,
                         *model,
                         options,
                         count,
                         {size,
                          options.step,
                          body.scheme == FemScheme::newmark ? 0.5 : 1,
                          body.damping,
                          body.relaxation,
                          body.tolerance,
                          {}},
                         packed(projection.mass)};
    const std::vector<double> rates = divide_by_mass(plan.mass, starting_momenta(body, solid));
    engine = options.device == Device::cuda ? make_gpu_engine(plan) : make_lane_engine(plan);
    for (std::size_t k = 0; k < count; ++k) {
      std::ranges::copy(rates, part(Array::velocities, k).begin());
      add_up_loads(k);
    }
  }

  void check_instance(std::size_t instance) const {
    if (instance < count) return;
    soft::fail("instance", fmt::format("there is no number {} among {}", instance, count),
               "Count from 0");
  }

  std::span<double> part(Array array, std::size_t instance) const {
    return engine->write(array).subspan(instance * size, size);
  }

  void add_up_loads(std::size_t instance) {
    const std::span<double> loads = part(Array::loads, instance);
    for (Index a = 0; a < std::ssize(loads); ++a) {
      loads[a] = pushes[instance * size + a];
      for (int c = 0; c < 3; ++c) loads[a] += projection.weight(a, c) * gravities[instance][c];
    }
  }

  std::shared_ptr<const ReducedModel> model;
  std::size_t count, size;
  Projection projection;
  std::vector<double> pushes;  ///< The forces on each instance's vertices, in its coordinates.
  std::vector<Vector3> gravities;
  std::unique_ptr<BatchEngine> engine;
};

ReducedBatch::ReducedBatch(const FemBody& body, std::size_t count,
                           const ReducedBatchOptions& options) {
  check_batch(body, count, options);
  const Solid solid(body);
  check_supports(body, solid);
  workspace_ = std::make_unique<Workspace>(body, solid, count, options);
}

ReducedBatch::ReducedBatch(ReducedBatch&& other) noexcept = default;
ReducedBatch& ReducedBatch::operator=(ReducedBatch&& other) noexcept = default;
ReducedBatch::~ReducedBatch() = default;

std::size_t ReducedBatch::count() const { return workspace_->count; }
Index ReducedBatch::size() const { return static_cast<Index>(workspace_->size); }

std::size_t ReducedBatch::step() {
  workspace_->engine->step();
  return count() - std::ranges::count(statuses(), Status::ok);
}

std::span<const Status> ReducedBatch::statuses() const { return workspace_->engine->statuses(); }
std::span<const int> ReducedBatch::substeps() const { return workspace_->engine->substeps(); }
std::span<const double> ReducedBatch::coordinates() const {
  return workspace_->engine->read(Array::coordinates);
}
std::span<const double> ReducedBatch::rates() const {
  return workspace_->engine->read(Array::velocities);
}
GpuSpan<const double> ReducedBatch::coordinates_on_gpu() const {
  return workspace_->engine->read_on_gpu(Array::coordinates);
}
GpuSpan<const double> ReducedBatch::rates_on_gpu() const {
  return workspace_->engine->read_on_gpu(Array::velocities);
}

void ReducedBatch::set_state(std::size_t instance, std::span<const double> coordinates,
                             std::span<const double> rates) {
  workspace_->check_instance(instance);
  const auto check = [&](const char* place, std::span<const double> values) {
    check_size(place, values.size(), workspace_->size);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
      soft::fail(place, "it has a number that is not finite", "Check its source");
  };
  check("coordinates", coordinates);
  check("rates", rates);
  // They may be the batch's own.
  std::memmove(workspace_->part(Array::coordinates, instance).data(), coordinates.data(),
               coordinates.size_bytes());
  std::memmove(workspace_->part(Array::velocities, instance).data(), rates.data(),
               rates.size_bytes());
}

void ReducedBatch::set_forces(std::size_t instance, std::span<const VertexForce> forces) {
  workspace_->check_instance(instance);
  const DenseMatrix<double>& basis = workspace_->model->basis;
  for (const auto& [vertex, force] : forces) {
    soft::check_number("vertex", vertex, basis.rows() / 3);
    soft::check_vector("force", force);
  }
  for (Index a = 0; a < size(); ++a) {
    double sum = 0;
    for (const auto& [vertex, force] : forces) {
      for (int c = 0; c < 3; ++c) sum += basis(3 * vertex + c, a) * force[c];
    }
    workspace_->pushes[instance * size() + a] = sum;
  }
  workspace_->add_up_loads(instance);
}

void ReducedBatch::set_gravity(std::size_t instance, const Vector3& gravity) {
  workspace_->check_instance(instance);
  soft::check_vector("gravity", gravity);
  workspace_->gravities[instance] = gravity;
  workspace_->add_up_loads(instance);
}

}  // namespace turnbuckle
