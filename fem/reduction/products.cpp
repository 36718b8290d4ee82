#include "fem/reduction/products.hpp"

#include "src/portable.hpp"
#include "src/simd.hpp"

namespace turnbuckle::detail::TURNBUCKLE_ISA {
namespace {

constexpr int lanes = register_lanes<double>;
using Values = Pack<double, lanes>;

// A tile's sums, with one row of operands, fill the registers.
constexpr int tile_rows = 4;
constexpr int tile_columns = lanes == 8 ? 6 : 2;

struct Inner {
  static constexpr int step = 1;

  template <int Rows, int Columns>
  static void tile(const ColumnProduct& p, int row, int column) {
    const double* a = p.a + row * p.a_stride;
    const double* b = p.b + column * p.b_stride;
    Values sums[Columns][Rows] = {};
    for (int k = 0; k < p.depth; k += lanes) {
      Values left[Rows];
      TURNBUCKLE_UNROLL
      for (int i = 0; i < Rows; ++i) left[i] = Values::load(a + i * p.a_stride + k);
      TURNBUCKLE_UNROLL
      for (int j = 0; j < Columns; ++j) {
        const Values right = Values::load(b + j * p.b_stride + k);
        TURNBUCKLE_UNROLL
        for (int i = 0; i < Rows; ++i) sums[j][i] = sums[j][i] + left[i] * right;
      }
    }
    TURNBUCKLE_UNROLL
    for (int j = 0; j < Columns; ++j) {
      TURNBUCKLE_UNROLL
      for (int i = 0; i < Rows; ++i)
        p.c[(column + j) * p.c_stride + row + i] += p.scale * lane_sum(sums[j][i]);
    }
  }
};

struct Plain {
  static constexpr int step = lanes;

  template <int Rows, int Columns>
  static void tile(const ColumnProduct& p, int row, int column) {
    const double* b = p.b + column * p.b_stride;
    Values sums[Columns][Rows] = {};
    for (int k = 0; k < p.depth; ++k) {
      Values left[Rows];
      TURNBUCKLE_UNROLL
      for (int i = 0; i < Rows; ++i) left[i] = Values::load(p.a + k * p.a_stride + row + i * lanes);
      TURNBUCKLE_UNROLL
      for (int j = 0; j < Columns; ++j) {
        const Values right = Values::all(b[j * p.b_stride + k]);
        TURNBUCKLE_UNROLL
        for (int i = 0; i < Rows; ++i) sums[j][i] = sums[j][i] + left[i] * right;
      }
    }
    TURNBUCKLE_UNROLL
    for (int j = 0; j < Columns; ++j) {
      TURNBUCKLE_UNROLL
      for (int i = 0; i < Rows; ++i) {
        double* c = p.c + (column + j) * p.c_stride + row + i * lanes;
        (Values::load(c) + Values::all(p.scale) * sums[j][i]).store(c);
      }
    }
  }
};

/// Takes whole tiles of this width, and leaves the remaining columns to narrower ones.
template <class Form, int Columns = tile_columns>
void add_tiles(const ColumnProduct& p, int column) {
  for (; column + Columns <= p.columns; column += Columns) {
    int row = 0;
    for (; row + tile_rows * Form::step <= p.rows; row += tile_rows * Form::step)
      Form::template tile<tile_rows, Columns>(p, row, column);
    for (; row < p.rows; row += Form::step) Form::template tile<1, Columns>(p, row, column);
  }
  if constexpr (Columns > 1) add_tiles<Form, Columns / 2>(p, column);
}

}  // namespace

ColumnProducts column_products() {
  return {[](const ColumnProduct& p) { add_tiles<Inner>(p, 0); },
          [](const ColumnProduct& p) { add_tiles<Plain>(p, 0); }};
}

}  // namespace turnbuckle::detail::TURNBUCKLE_ISA
