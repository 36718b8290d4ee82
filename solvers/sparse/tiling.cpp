#include "solvers/sparse/tiling.hpp"

#include <algorithm>

#include "solvers/ordering/elimination_tree.hpp"
#include "solvers/ordering/orderings.hpp"

namespace turnbuckle::detail {
namespace {

struct OrderedBlocks {
  const Blocks& blocks;
  std::span<const Index> order;
  std::span<const Index> parent;
};

std::vector<Index> pick(std::span<const Index> items, std::span<const Index> indices) {
  std::vector<Index> picked(indices.size());
  std::ranges::transform(indices, picked.begin(), [&](Index k) { return items[k]; });
  return picked;
}

/// A team waits once for each level, and shares the updates of a level. The weights are a guess at
/// their ratio. Counting stops once the cost passes `enough`.
double team_cost(const Graph& graph, std::span<const Index> order, double enough) {
  const std::vector<Index> parent = elimination_tree(graph, order);
  double cost = 0;
  for (const Index height : heights(parent, order)) cost = std::max(cost, 500.0 * height);
  std::vector<Index> degree(graph.size(), 0);
  for_each_filled_edge(graph, order, parent, [&](Index earlier, Index /*later*/) {
    return (cost += ++degree[earlier]) <= enough;
  });
  return cost;
}

std::vector<Index> order_nodes(const Graph& graph, Device device) {
  std::vector<Index> rounds = low_degree_rounds(graph);
  if (device == Device::cpu) return rounds;
  std::vector<Index> dissected = nested_dissection(graph);
  const double to_beat = team_cost(graph, rounds, 1e15);
  return team_cost(graph, dissected, to_beat) <= to_beat ? std::move(dissected) : std::move(rounds);
}

/// A block that leaves a tile part empty shares it with its parent or its next sibling.
Tiling cut_into_tiles(const OrderedBlocks& ordered, Index tile, std::vector<Index> column_of_row) {
  Tiling tiling;
  tiling.tile = tile;
  tiling.usual_column = std::move(column_of_row);
  std::vector<Index> next_place(ordered.order.size());
  Index place = 0;
  Index previous = none;
  for (const Index block : ordered.order) {
    const Index size = ordered.blocks.sizes[block];
    if (const Index used = place % tile; used > 0) {
      const Index above = ordered.parent[previous];
      const bool related = above == block || above == ordered.parent[block];
      if (!related || size % tile == 0 || used + size % tile > tile) place += tile - used;
    }
    next_place[block] = place;
    place += size;
    previous = block;
    ++tiling.blocks[size];
  }
  tiling.count = (place + tile - 1) / tile;
  for (const Index block : ordered.blocks.block_of) {
    tiling.tile_of.push_back(next_place[block] / tile);
    tiling.lane_of.push_back(next_place[block]++ % tile);
  }
  return tiling;
}

TileLayout layout_for(Index tile, bool symmetric) {
  if (tile == 1) return symmetric ? make_tile_layout(1, true) : make_tile_layout(1, false);
  return symmetric ? make_tile_layout(3, true) : make_tile_layout(3, false);
}

}  // namespace

double Elimination::values() const {
  return edges * static_cast<double>(layout.edge) +
         graph.size() * static_cast<double>(layout.diagonal);
}

double tile_nanoseconds(Index tile, bool symmetric, double pivots, double edges, double pairs) {
  if (tile == 1) return 4 * pivots + 2.5 * edges + 0.6 * pairs;
  const TileLayout layout = layout_for(tile, symmetric);
  const double values =
      edges * static_cast<double>(layout.edge) + pivots * static_cast<double>(layout.diagonal);
  const double beyond_cache = values > 5e5 ? 1.3 : 1;
  return 14 * pivots + 7 * edges + (symmetric ? 1.8 : 2.5) * beyond_cache * pairs;
}

double Elimination::nanoseconds() const {
  return tile_nanoseconds(static_cast<Index>(layout.tile), symmetric, graph.size(), edges, pairs);
}

Elimination eliminate(const Problem& problem, const Tiling& tiling,
                      std::span<const Index> column_of_row, bool symmetric) {
  Elimination result;
  result.layout = layout_for(tiling.tile, symmetric);
  result.symmetric = symmetric;
  result.graph =
      graph_of(*problem.pattern, tiling.count, pick(tiling.tile_of, column_of_row), tiling.tile_of);
  const std::vector<Index> order = identity(tiling.count);
  result.parent = elimination_tree(result.graph, order);
  result.degree.assign(tiling.count, 0);
  const auto most_edges = static_cast<std::size_t>(problem.value_limit()) / result.layout.edge;
  std::size_t edges = 0;
  std::size_t pairs = 0;
  for_each_filled_edge(result.graph, order, result.parent, [&](Index earlier, Index /*later*/) {
    pairs += result.degree[earlier]++;
    return ++edges <= most_edges;
  });
  result.edges = static_cast<double>(edges);
  result.pairs = static_cast<double>(pairs);
  return result;
}

BlockPattern find_block_pattern(const Problem& problem) {
  const Pattern& pattern = *problem.pattern;
  const MatrixKind kind = problem.options.kind;
  std::vector<Index> columns =
      kind == MatrixKind::positive_definite ? identity(pattern.size()) : match_rows(pattern);
  Graph graph = graph_of(pattern, pattern.size(), columns, identity(pattern.size()));
  Blocks blocks = find_blocks(graph);
  if (const auto count = static_cast<Index>(blocks.sizes.size()); count < pattern.size()) {
    graph = graph_of(pattern, count, pick(blocks.block_of, columns), blocks.block_of);
  }
  const bool symmetric = kind != MatrixKind::general && std::ranges::is_sorted(columns);
  return {std::move(graph), std::move(blocks), std::move(columns), symmetric};
}

SparseOrder tile_blocks(const Problem& problem, const BlockPattern& blocks,
                        std::span<const Index> order, std::span<const Index> parent) {
  const auto with_tile = [&](Index tile) {
    SparseOrder cut{cut_into_tiles({blocks.blocks, order, parent}, tile, blocks.column_of_row), {}};
    cut.elimination = eliminate(problem, cut.tiling, blocks.column_of_row, blocks.symmetric);
    return cut;
  };
  SparseOrder tiled = with_tile(3);
  const bool fits = tiled.elimination.values() <= problem.value_limit();
  const bool mostly_blocks = problem.pattern->size() >= 2.5 * static_cast<double>(order.size());
  if (fits && mostly_blocks) return tiled;
  SparseOrder single = with_tile(1);
  const bool tiles_win = fits && tiled.elimination.nanoseconds() < single.elimination.nanoseconds();
  return tiles_win ? std::move(tiled) : std::move(single);
}

SparseOrder order_sparse(const Problem& problem) {
  const BlockPattern blocks = find_block_pattern(problem);
  const std::vector<Index> parent =
      elimination_tree(blocks.graph, order_nodes(blocks.graph, problem.options.device));
  return tile_blocks(problem, blocks, postorder(parent), parent);
}

}  // namespace turnbuckle::detail
