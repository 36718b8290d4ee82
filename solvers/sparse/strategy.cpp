#include "solvers/sparse/strategy.hpp"

#include <algorithm>

#include "solvers/supernodal/supernodal.hpp"

namespace turnbuckle::detail {
namespace {

/// What tiles of one size would take if none needed padding.
double least_tile_nanoseconds(const Fill& fill, Index tile, bool symmetric) {
  const double edges = std::max(0.0, fill.entries - fill.unknowns * (tile + 1) / 2) / (tile * tile);
  const double pairs = std::max(0.0, fill.flops / (2 * tile * tile * tile) - 1.5 * edges);
  return tile_nanoseconds(tile, symmetric, fill.unknowns / tile, edges, pairs);
}

/// Dissection takes about as long for an edge as a factorisation takes for 20,000 flops. Below a
/// tenth of that it could not repay its time soon, and minimum degree is seldom worse. At best it
/// halves a factorisation, so one alone must be twice as long.
bool is_worth_dissecting(const Graph& graph, const Fill& fill, bool is_quick) {
  return fill.flops > (is_quick ? 40'000 : 2000) * static_cast<double>(graph.neighbours.size());
}

}  // namespace

double SparseStrategy::nanoseconds() const {
  return tiles ? tiles->elimination.nanoseconds() : supernodal_nanoseconds(fill, blocks.symmetric);
}

double SparseStrategy::values() const {
  return tiles ? tiles->elimination.values() : (blocks.symmetric ? 1 : 2) * fill.entries;
}

SparseStrategy choose_sparse_strategy(const Problem& problem) {
  if (problem.options.device == Device::cuda) return {.tiles = order_sparse(problem)};
  SparseStrategy strategy{.blocks = find_block_pattern(problem)};
  const BlockPattern& blocks = strategy.blocks;
  Fill& fill = strategy.fill;
  fill = count_fill(blocks.graph, blocks.blocks.sizes, low_degree_rounds(blocks.graph));
  if (is_worth_dissecting(blocks.graph, fill, problem.options.quick_analysis)) {
    Fill dissected = count_fill(blocks.graph, blocks.blocks.sizes,
                                multilevel_dissection(blocks.graph, blocks.blocks.sizes));
    if (supernodal_nanoseconds(dissected, true) < supernodal_nanoseconds(fill, true)) {
      fill = std::move(dissected);
    }
  }

  // Counting tiles takes time for each of them, so it is done only if they may win.
  const double supernodal = strategy.nanoseconds();
  if (supernodal < std::min(least_tile_nanoseconds(fill, 1, blocks.symmetric),
                            least_tile_nanoseconds(fill, 3, blocks.symmetric))) {
    return strategy;
  }
  SparseOrder tiles = tile_blocks(problem, blocks, fill.order, fill.parent);
  const bool only_supernodes_fit = tiles.elimination.values() > problem.value_limit() &&
                                   strategy.values() <= problem.value_limit();
  if (tiles.elimination.nanoseconds() <= supernodal && !only_supernodes_fit) {
    strategy.tiles = std::move(tiles);
  }
  return strategy;
}

}  // namespace turnbuckle::detail
