#include <set>

#include "solvers/ordering/fill.hpp"
#include "solvers/ordering/orderings.hpp"
#include "solvers/ordering/separator.hpp"
#include "tests/solvers/lattice.hpp"

namespace turnbuckle::test {
namespace {

using detail::Graph;

Graph graph_of(const CooMatrix<double>& matrix) {
  const std::vector<Index> same = detail::identity(matrix.rows());
  return detail::graph_of(detail::Pattern(matrix.view()), matrix.rows(), same, same);
}

Graph random_graph(Random& random, Index nodes, Index tries) {
  std::vector<detail::Edge> edges;
  for (Index k = 0; k < tries; ++k) {
    const auto a = static_cast<Index>(random() % nodes);
    const auto b = static_cast<Index>(random() % nodes);
    if (a != b) edges.emplace_back(a, b);
  }
  return detail::graph_of_edges(nodes, edges);
}

TEST(Fill, IsWhatEliminationByHandGives) {
  Random random(1);
  for (Index nodes = 1; nodes < 60; ++nodes) {
    const Graph graph = random_graph(random, nodes, nodes * (nodes % 4));
    const std::vector<Index> order = random_order(random, nodes);
    std::vector<Index> sizes(nodes);
    for (Index& size : sizes) size = 1 + static_cast<Index>(random() % 4);
    const detail::Fill fill = detail::count_fill(graph, sizes, order);

    std::vector<std::set<Index>> joined(nodes);
    for (Index node = 0; node < nodes; ++node) {
      joined[node].insert(graph[node].begin(), graph[node].end());
    }
    double flops = 0;
    for (const Index node : order) {
      Index below = 0;
      for (const Index other : joined[node]) {
        below += sizes[other];
        joined[other].insert(joined[node].begin(), joined[node].end());
        joined[other].erase(other);
        joined[other].erase(node);
      }
      EXPECT_EQ(fill.below[node], below);
      for (Index k = 1; k <= sizes[node]; ++k) flops += (below + k) * (below + k);
    }
    EXPECT_NEAR(fill.flops, flops, 1e-6);
  }
}

TEST(Dissection, CutsABarAcross) {
  const Graph bar = graph_of(laplacian({8, 60, 8}));
  const detail::WeightedGraph graph{bar, std::vector<Index>(bar.size(), 1),
                                    std::vector<Index>(bar.neighbours.size(), 1)};
  detail::OrderingRandom random;
  const detail::Cut cut = detail::find_cut(graph, random);
  EXPECT_EQ(std::ranges::count(cut.side, detail::Cut::separator), 8 * 8);
  EXPECT_GT(std::min(cut.weights[0], cut.weights[1]), 8 * 8 * 20);
  for (Index node = 0; node < bar.size(); ++node) {
    for (const Index other : bar[node]) ASSERT_NE(cut.side[node] + cut.side[other], 1);
  }
}

TEST(Dissection, HalvesTheWorkOfMinimumDegreeOnACube) {
  const Graph graph = graph_of(laplacian({24, 24, 24}));
  const std::vector<Index> ones(graph.size(), 1);
  EXPECT_LT(detail::count_fill(graph, ones, detail::multilevel_dissection(graph, ones)).flops,
            0.5 * detail::count_fill(graph, ones, detail::minimum_degree(graph)).flops);
}

TEST(Dissection, IsLeftOutOfAQuickAnalysisThatItCannotRepay) {
  const CooMatrix<double> cube = laplacian({18, 18, 18});
  const auto values = [&](bool is_quick) {
    Solver<double> solver({.backend = Backend::sparse, .quick_analysis = is_quick});
    solver.analyse(cube);
    return solver.analysis().factor_values;
  };
  EXPECT_LT(values(false), values(true));
}

TEST(Dissection, OrdersGraphsWithoutGoodCuts) {
  Random random(2);
  std::vector<detail::Edge> star;
  for (Index k = 1; k < 3000; ++k) star.emplace_back(0, k);
  for (const Graph& graph :
       {Graph{}, random_graph(random, 3000, 0), random_graph(random, 3000, 1500),
        random_graph(random, 2000, 20'000), random_graph(random, 300, 900'000),
        detail::graph_of_edges(3000, star)}) {
    std::vector<Index> sizes(graph.size(), 1);
    if (!sizes.empty()) sizes.back() = 5000;
    std::vector<Index> order = detail::multilevel_dissection(graph, sizes);
    std::ranges::sort(order);
    EXPECT_TRUE(order == detail::identity(graph.size()));
  }
}

}  // namespace
}  // namespace turnbuckle::test
