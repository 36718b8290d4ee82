#pragma once

#include <map>
#include <vector>

#include "solvers/factorisation.hpp"
#include "solvers/ordering/orderings.hpp"
#include "solvers/sparse/tile_layout.hpp"

namespace turnbuckle::detail {

/// The pattern as a graph of blocks of columns. A row belongs to the block of its pivot's column.
struct BlockPattern {
  Graph graph{};
  Blocks blocks{};
  std::vector<Index> column_of_row{};
  bool symmetric = false;  // The values are, and the pivots are on the diagonal.
};

BlockPattern find_block_pattern(const Problem& problem);

/// An elimination order for the columns, cut into tiles. Tiles that are not full are padded with
/// unknowns of their own. Fresh pivoting keeps this and moves only the rows.
struct Tiling {
  Index tile = 1;
  Index count = 0;
  std::vector<Index> tile_of;  // For each column; tiles are numbered in their order.
  std::vector<Index> lane_of;
  std::vector<Index> usual_column;  // For each row, where it pivots unless the values forbid it.
  std::map<Index, Index> blocks;
};

/// The filled graph of the tiles, for one choice of pivot rows.
struct Elimination {
  TileLayout layout{};
  bool symmetric = false;
  Graph graph;
  std::vector<Index> parent;
  std::vector<Index> degree;  // Later neighbours, with fill.
  double edges = 0;
  double pairs = 0;  // Of edges that leave one pivot: each is an update.

  /// The factor's size. Counting stops soon after this passes the problem's limit.
  double values() const;
  /// A rough time for clearing, factoring and one solve.
  double nanoseconds() const;
};

double tile_nanoseconds(Index tile, bool symmetric, double pivots, double edges, double pairs);

Elimination eliminate(const Problem& problem, const Tiling& tiling,
                      std::span<const Index> column_of_row, bool symmetric);

struct SparseOrder {
  Tiling tiling;
  Elimination elimination;
};

/// Takes the faster of 3 x 3 tiles and single entries, for a postorder of the blocks and its tree.
SparseOrder tile_blocks(const Problem& problem, const BlockPattern& blocks,
                        std::span<const Index> order, std::span<const Index> parent);

/// Finds the blocks, orders them for a shallow tree, and cuts them into tiles.
SparseOrder order_sparse(const Problem& problem);

}  // namespace turnbuckle::detail
