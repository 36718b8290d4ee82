#include "fem/solid.hpp"

#include <fmt/core.h>

#include <numbers>
#include <numeric>

#include "collision/soft/checks.hpp"

namespace turnbuckle::detail::fem {
namespace {

/// Shape functions at a point, with their slopes in the element's own coordinates.
std::array<Node, 8> own_shape(int corner_count, int point) {
  if (corner_count == 4)
    return {{{0.25, {-1, -1, -1}}, {0.25, {1, 0, 0}}, {0.25, {0, 1, 0}}, {0.25, {0, 0, 1}}}};
  const auto corner = [](int k) {
    return Vec{(k + 1) % 4 < 2 ? -1.0 : 1.0, k % 4 < 2 ? -1.0 : 1.0, k < 4 ? -1.0 : 1.0};
  };
  const Vec at = std::numbers::inv_sqrt3 * corner(point);
  std::array<Node, 8> shape{};
  for (int k = 0; k < 8; ++k) {
    const Vec c = corner(k), f{1 + c.x * at.x, 1 + c.y * at.y, 1 + c.z * at.z};
    shape[k] = {f.x * f.y * f.z / 8,
                0.125 * Vec{c.x * f.y * f.z, f.x * c.y * f.z, f.x * f.y * c.z}};
  }
  return shape;
}

void add_element(Solid& solid, const Mesh& mesh, Index number, std::span<const Index> given) {
  const ElasticMaterial& material =
      mesh.materials[mesh.material_of.empty() ? 0 : mesh.material_of[number]];
  const int count = static_cast<int>(given.size());
  const double mu = soft::lame_mu(material);
  Element element{number,
                  count,
                  {},
                  material.density,
                  2 * mu * material.poisson / (1 - 2 * material.poisson),
                  mu,
                  static_cast<Index>(solid.volumes.size()),
                  static_cast<Index>(solid.nodes.size())};
  const std::span<Index> corners = std::span(element.corners).first(count);
  std::ranges::copy(given, corners.begin());
  std::ranges::sort(corners);

  double first_determinant = 0;
  for (int point = 0; point < element.point_count(); ++point) {
    const std::array<Node, 8> shape = own_shape(count, point);
    Vec a{}, b{}, c{};
    for (int k = 0; k < count; ++k) {
      const Vec x = to_vec(mesh.vertices[given[k]]) - to_vec(mesh.vertices[given[0]]);
      a = a + shape[k].gradient.x * x;
      b = b + shape[k].gradient.y * x;
      c = c + shape[k].gradient.z * x;
    }
    const double determinant = dot(a, cross(b, c));
    if (point == 0) first_determinant = determinant;
    if (!(determinant * narrow::sign(first_determinant) > 0)) {
      soft::fail("mesh", fmt::format("element {}, counting from 0, is folded over itself", number),
                 "List four corners round one face, and then those opposite them");
    }
    const narrow::Frame dual{{}, cross(b, c), cross(c, a), cross(a, b)};
    solid.volumes.push_back(std::abs(determinant) / (count == 4 ? 6 : 1));
    solid.nodes.resize(solid.nodes.size() + count, Node{0, {0, 0, 0}});
    for (int k = 0; k < count; ++k) {
      Node& node = std::span(solid.nodes)
                       .last(count)[std::ranges::find(corners, given[k]) - corners.begin()];
      node.value += shape[k].value;
      solid.rooms[given[k]] += shape[k].value * solid.volumes.back();
      node.gradient = node.gradient + (1 / determinant) * dual.turn(shape[k].gradient);
    }
  }
  solid.elements.push_back(element);
}

/// A tet's one point would not integrate the product of two shape functions.
double shared_mass(const Solid& solid, const Element& element, int a, int b) {
  if (element.corner_count == 4)
    return element.density * solid.volume(element, 0) * (a == b ? 2 : 1) / 20;
  double sum = 0;
  for (int point = 0; point < 8; ++point) {
    const std::span<const Node> nodes = solid.nodes_of(element, point);
    sum += solid.volume(element, point) * nodes[a].value * nodes[b].value;
  }
  return element.density * sum;
}

/// For each vertex, the elements that have it, in rising order.
class ElementsAt {
 public:
  struct Corner {
    Index element;
    int corner;
  };

  explicit ElementsAt(const Solid& solid) : starts_(solid.masses.size() + 2) {
    for (const Element& element : solid.elements) {
      for (int a = 0; a < element.corner_count; ++a) ++starts_[element.corners[a] + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    corners_.resize(starts_.back());
    for (Index k = 0; k < std::ssize(solid.elements); ++k) {
      const Element& element = solid.elements[k];
      for (int a = 0; a < element.corner_count; ++a)
        corners_[starts_[element.corners[a] + 1]++] = {k, a};
    }
  }
  std::span<const Corner> operator[](Index vertex) const {
    return {corners_.data() + starts_[vertex], corners_.data() + starts_[vertex + 1]};
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<Corner> corners_;
};

/// Calls add(element, a, b, sum) for corners a >= b, with one Sum for each pair of vertices, and
/// finish(row, column, sum) for those pairs in rising order.
template <class Sum, class Add, class Finish>
void for_each_pair(const Solid& solid, const Add& add, const Finish& finish) {
  const ElementsAt incidence(solid);
  std::vector<Sum> sums(solid.masses.size());
  std::vector<Index> last_row(sums.size(), -1);
  std::vector<Index> columns;
  for (Index row = 0; row < std::ssize(sums); ++row) {
    columns.clear();
    for (const auto [number, a] : incidence[row]) {
      const Element& element = solid.elements[number];
      for (int b = 0; b <= a; ++b) {
        const Index column = element.corners[b];
        if (std::exchange(last_row[column], row) != row) columns.push_back(column);
        add(element, a, b, sums[column]);
      }
    }
    std::ranges::sort(columns);
    for (const Index column : columns) finish(row, column, std::exchange(sums[column], {}));
  }
}

void find_masses(Solid& solid, MassMatrix kind) {
  for_each_pair<double>(
      solid,
      [&](const Element& element, int a, int b, double& sum) {
        sum += shared_mass(solid, element, a, b);
      },
      [&](Index row, Index column, double sum) {
        solid.masses[row] += sum;
        if (row != column) solid.masses[column] += sum;
        solid.mass.push_back({row, column, sum});
      });
  if (kind == MassMatrix::consistent) return;
  std::erase_if(solid.mass, [](const MassEntry& entry) { return entry.row != entry.column; });
  for (MassEntry& entry : solid.mass) entry.mass = solid.masses[entry.row];
}

CooMatrix<double> empty_matrix(const Solid& solid) {
  const auto size = static_cast<Index>(3 * solid.free_vertices.size());
  return {size, size, Part::lower};
}

}  // namespace

Solid::Solid(const FemBody& body) : masses(body.mesh.vertices.size()), rooms(masses.size()) {
  const Mesh& mesh = body.mesh;
  const std::vector<Index> degenerate = survey(mesh).degenerate;
  left_out = static_cast<Index>(degenerate.size());
  Index number = 0;
  const auto add_all = [&](const auto& list) {
    for (const auto& corners : list) {
      if (!std::ranges::binary_search(degenerate, number))
        add_element(*this, mesh, number, corners);
      ++number;
    }
  };
  add_all(mesh.tets);
  add_all(mesh.hexahedra);
  if (elements.empty() && left_out > 0 && mesh.dimension() == 3)
    soft::fail("mesh", "all its elements are flat", "Check its coordinates and its scale");
  find_masses(*this, body.mass_matrix);

  free_number.assign(masses.size(), 0);
  for (const Index vertex : body.fixed) free_number[vertex] = -1;
  for (Index vertex = 0; vertex < vertex_count(); ++vertex) {
    const bool is_free = free_number[vertex] == 0 && masses[vertex] > 0;
    free_number[vertex] = is_free ? static_cast<Index>(free_vertices.size()) : -1;
    if (is_free) free_vertices.push_back(vertex);
  }
}

void Solid::times_mass(std::span<const double> x, std::span<double> y) const {
  std::ranges::fill(y, 0);
  for (const auto& [row, column, value] : mass) {
    for (int c = 0; c < 3; ++c) y[3 * row + c] += value * x[3 * column + c];
    if (row == column) continue;
    for (int c = 0; c < 3; ++c) y[3 * column + c] += value * x[3 * row + c];
  }
}

CooMatrix<double> stiffness_at_rest(const Solid& solid) {
  CooMatrix<double> matrix = empty_matrix(solid);
  using Block = std::array<Vector3, 3>;
  // K_ab = volume (lambda g_a g_b' + mu g_b g_a' + mu (g_a . g_b) I)
  const auto add = [&](const Element& element, int a, int b, Block& block) {
    for (int point = 0; point < element.point_count(); ++point) {
      const std::span<const Node> nodes = solid.nodes_of(element, point);
      const Vector3 p = to_array(solid.volume(element, point) * nodes[a].gradient);
      const Vector3 q = to_array(nodes[b].gradient);
      for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j)
          block[i][j] += element.lambda * p[i] * q[j] + element.mu * q[i] * p[j];
        block[i][i] += element.mu * dot(to_vec(p), to_vec(q));
      }
    }
  };
  for_each_pair<Block>(solid, add, [&](Index a, Index b, const Block& block) {
    const Index row = solid.free_number[a], column = solid.free_number[b];
    for (int i = 0; i < 3 && row >= 0 && column >= 0; ++i) {
      for (int j = 0; j < (a == b ? i + 1 : 3); ++j)
        matrix.add(3 * row + i, 3 * column + j, block[i][j]);
    }
  });
  return matrix;
}

CooMatrix<double> mass_of_free(const Solid& solid) {
  CooMatrix<double> matrix = empty_matrix(solid);
  for (const MassEntry& entry : solid.mass) {
    const Index row = solid.free_number[entry.row], column = solid.free_number[entry.column];
    for (int c = 0; c < 3 && row >= 0 && column >= 0; ++c)
      matrix.add(3 * row + c, 3 * column + c, entry.mass);
  }
  return matrix;
}

}  // namespace turnbuckle::detail::fem
