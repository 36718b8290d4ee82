#include "turnbuckle/fem/reconstruction.hpp"

#include <fmt/core.h>

#include <functional>
#include <utility>

#include "collision/soft/checks.hpp"
#include "fem/checks.hpp"
#include "fem/reduced/device.hpp"
#include "formats/checks.hpp"
#include "src/range_executor.hpp"
#include "src/staged.hpp"

namespace turnbuckle {
namespace {

using namespace detail;
using soft::fail;

/// carry(of_vertices, of_points) is linear, so it may act on the basis once and for all.
template <class T, class Carry>
Reconstruction<T> carried(const DenseMatrix<double>& basis, std::span<const Vector3> rest,
                          std::size_t count, const ReconstructionOptions& options,
                          const Carry& carry) {
  check_basis("basis", basis, rest.size());
  soft::check_range("points", static_cast<double>(count), 0, max_stored_values / 4.0);
  DenseMatrix<double> narrowed(static_cast<Index>(3 * count), basis.columns());
  std::vector<Vector3> field(rest.size()), points(count);
  for (Index a = 0; a < basis.columns(); ++a) {
    for (Index row = 0; row < basis.rows(); ++row) field[row / 3][row % 3] = basis(row, a);
    carry(field, points);
    for (Index row = 0; row < narrowed.rows(); ++row) narrowed(row, a) = points[row / 3][row % 3];
  }
  carry(rest, points);
  return {narrowed, points, options};
}

/// As Reconstruct::basis.
template <class T>
AlignedVector<T> in_blocks(const DenseMatrix<double>& basis, std::span<const Vector3> rest) {
  const Index size = basis.columns();
  AlignedVector<T> blocks(in_whole_blocks(basis.rows()) * (size + 1));
  for (Index a = 0; a <= size; ++a) {
    for (Index row = 0; row < basis.rows(); ++row) {
      const double value = a < size ? basis(row, a) : rest[row / 3][row % 3];
      if (!(std::abs(value) <= std::numeric_limits<T>::max()))
        fail(a < size ? "basis" : "rest", "it has a number that is not finite", "Check its source");
      blocks[(row / lane_block * (size + 1) + a) * lane_block + row % lane_block] =
          static_cast<T>(value);
    }
  }
  return blocks;
}

}  // namespace

template <class T>
class Reconstruction<T>::Workspace {
 public:
  const std::size_t rows, size;

  Workspace(const DenseMatrix<double>& basis, std::span<const Vector3> rest,
            const ReconstructionOptions& options)
      : rows(basis.rows()),
        size(basis.columns()),
        blocks_(in_blocks<T>(basis, rest)),
        cpu_(options.threads, options.instruction_set,
             options.device == Device::cpu ? SIZE_MAX : 0),
        gpu_(options.device == Device::cuda ? std::make_unique<Gpu>(blocks_, size, rows) : nullptr),
        rounded_(gpu_ ? gpu_->device->memory() : cpu_memory(), size) {
    if (gpu_) blocks_ = AlignedVector<T>();
  }

  template <class Coordinates, class Points>
  void run(Coordinates z, Points points, bool adds_rest) {
    const char* const place = adds_rest ? "positions" : "displacements";
    const std::size_t instances = z.size() / size, count = instances * rows;
    if (z.size() != instances * size || 3 * points.size() != count) {
      fail(place, fmt::format("there are {} coordinates and {} points", z.size(), points.size()),
           fmt::format("Give {} and {} for each instance", size, rows / 3));
    }
    check_place(place, z);
    check_place(place, points);
    if (count == 0) return;
    check_apart(place, std::as_bytes(std::span(z.data(), z.size())),
                std::as_bytes(std::span(points.data(), points.size())));
    static_assert(sizeof(Point) == 3 * sizeof(T));
    DeviceSpan<T> result(reinterpret_cast<T*>(points.data()), count);
    DeviceSpan<const double> input(z.data(), z.size());

    // All that may throw comes before any work is queued.
    const bool is_sent = gpu_ && std::is_same_v<Coordinates, std::span<const double>>;
    const bool is_fetched = gpu_ && std::is_same_v<Points, std::span<Point>>;
    if constexpr (std::is_same_v<T, float>) rounded_.resize(z.size());
    if (is_fetched) gpu_->result.reserve(count);
    if (is_sent) gpu_->z.reserve(z.size());
    if (is_sent) input = gpu_->z.send(std::span(z.data(), z.size()));

    is_backwards_ = !is_backwards_;
    const fem::Reconstruct<T> kernel{gpu_ ? gpu_->basis.span() : on_cpu(std::span(blocks_)),
                                     in_own_precision(input),
                                     is_fetched ? gpu_->result.on_device(count) : result,
                                     rows,
                                     size,
                                     instances,
                                     adds_rest,
                                     is_backwards_};
    launch(kernel.item_count(), kernel);
    const std::span<const T> fetched = is_fetched ? gpu_->result.fetch(count) : std::span<T>();
    if (gpu_) gpu_->device->wait();
    if (is_fetched) std::memcpy(points.data(), fetched.data(), fetched.size_bytes());
  }

 private:
  struct Gpu {
    Gpu(std::span<const T> blocks, std::size_t columns, std::size_t results)
        : basis(device->memory(), blocks),
          z(device->queue(), columns),
          result(device->queue(), results) {}

    std::unique_ptr<fem::ReducedDevice> device = fem::open_reduced_gpu();
    DeviceBuffer<T> basis;
    Staged<double> z;
    Staged<T> result;
  };

  template <class Item>
  void check_place(const char* /*place*/, std::span<Item> /*items*/) const {}
  template <class Item>
  void check_place(const char* place, GpuSpan<Item> items) const {
    if (!gpu_)
      fail(place, "it was given GPU arrays, but works on the CPU", "Set the options' device");
    DeviceMemory& memory = gpu_->device->memory();
    if (items.size() > 0 &&
        !(memory.holds(items.data()) && memory.holds(items.data() + items.size() - 1))) {
      fail(place, "an array is not in GPU memory",
           "Pass host arrays as std::span, and those from cudaMalloc through on_gpu()");
    }
  }

  template <class Kernel>
  void launch(std::size_t count, const Kernel& kernel) {
    gpu_ ? gpu_->device->for_each(count, kernel) : cpu_.for_each(count, kernel);
  }

  DeviceSpan<const T> in_own_precision(DeviceSpan<const double> z) {
    if constexpr (std::is_same_v<T, float>) {
      launch(z.size(), fem::RoundToSingle{z, rounded_.span()});
      return rounded_.span();
    } else {
      return z;
    }
  }

  AlignedVector<T> blocks_;
  RangeExecutor cpu_;
  std::unique_ptr<Gpu> gpu_;
  DeviceBuffer<float> rounded_;
  bool is_backwards_ = false;
};

template <class T>
Reconstruction<T>::Reconstruction(const DenseMatrix<double>& basis, std::span<const Vector3> rest,
                                  const ReconstructionOptions& options) {
  check_basis("basis", basis, rest.size());
  workspace_ = std::make_unique<Workspace>(basis, rest, options);
}

template <class T>
Reconstruction<T> Reconstruction<T>::of_vertices(const DenseMatrix<double>& basis,
                                                 std::span<const Vector3> rest,
                                                 std::span<const Index> vertices,
                                                 const ReconstructionOptions& options) {
  for (const Index vertex : vertices) soft::check_number("vertices", vertex, rest.size());
  return carried<T>(basis, rest, vertices.size(), options,
                    [&](std::span<const Vector3> all, std::span<Vector3> some) {
                      for (std::size_t k = 0; k < some.size(); ++k) some[k] = all[vertices[k]];
                    });
}

template <class T>
Reconstruction<T> Reconstruction<T>::of_embedded(const DenseMatrix<double>& basis,
                                                 std::span<const Vector3> rest,
                                                 const Embedding& embedding,
                                                 const ReconstructionOptions& options) {
  return carried<T>(basis, rest, embedding.size(), options,
                    std::bind_front(&Embedding::carry, &embedding));
}

template <class T>
Reconstruction<T>::Reconstruction(Reconstruction&& other) noexcept = default;
template <class T>
Reconstruction<T>& Reconstruction<T>::operator=(Reconstruction&& other) noexcept = default;
template <class T>
Reconstruction<T>::~Reconstruction() = default;

template <class T>
Index Reconstruction<T>::size() const {
  return static_cast<Index>(workspace_->size);
}
template <class T>
std::size_t Reconstruction<T>::point_count() const {
  return workspace_->rows / 3;
}

template <class T>
void Reconstruction<T>::positions(std::span<const double> z, std::span<Point> points) {
  workspace_->run(z, points, true);
}
template <class T>
void Reconstruction<T>::positions(std::span<const double> z, GpuSpan<Point> points) {
  workspace_->run(z, points, true);
}
template <class T>
void Reconstruction<T>::positions(GpuSpan<const double> z, GpuSpan<Point> points) {
  workspace_->run(z, points, true);
}
template <class T>
void Reconstruction<T>::displacements(std::span<const double> z, std::span<Point> points) {
  workspace_->run(z, points, false);
}
template <class T>
void Reconstruction<T>::displacements(std::span<const double> z, GpuSpan<Point> points) {
  workspace_->run(z, points, false);
}
template <class T>
void Reconstruction<T>::displacements(GpuSpan<const double> z, GpuSpan<Point> points) {
  workspace_->run(z, points, false);
}

template class Reconstruction<float>;
template class Reconstruction<double>;

}  // namespace turnbuckle
