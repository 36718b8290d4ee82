#pragma once

#include "solvers/kernels.hpp"
#include "src/simd.hpp"

// The closer looks at a finished factor, for when its largest values alone do not clear it. They
// read it through a TileView, which has:
//
//   V, size, lanes        a Pack of one number; the tile's size, and its places
//   inner(p, i, j)        an entry of pivot p's diagonal tile, which holds reciprocals of pivots
//   lower(p, e, i, k)     an entry of the L tile on its edge e, and upper(p, e, k, j) of the U tile
namespace turnbuckle::detail::TURNBUCKLE_ISA {

/// Calls visit(place, l, u) for each later unknown's entries in column k of L and row k of U.
template <class View, class Visit>
void for_each_pair(const TileProgram& program, const View& view, std::uint32_t p, int k,
                   const Visit& visit) {
  for (int i = k + 1; i < View::size; ++i) {
    visit(p * View::lanes + i, view.inner(p, i, k), view.inner(p, k, i));
  }
  for (std::size_t e = program.edge_starts[p]; e < program.edge_starts[p + 1]; ++e) {
    for (int i = 0; i < View::size; ++i) {
      visit(program.neighbours[e] * View::lanes + i, view.lower(p, e, i, k),
            view.upper(p, e, k, i));
    }
  }
}

/// The largest entry of U over the larger of the scales of its row and its column, so that a huge
/// entry in one place hides no growth in another. `work` has a value for each place.
template <class View, class V = typename View::V>
V local_growth(const TileProgram& program, const View& view, const V* scales, V* work) {
  for (std::size_t place = 0; place < program.pivots * View::lanes; ++place) {
    work[place] = V::all(1) / scales[place];
  }
  V growth = V::all(0);
  for (std::uint32_t p = 0; p < program.pivots; ++p) {
    for (int k = 0; k < View::size; ++k) {
      const V own = work[p * View::lanes + k];
      V most = own / magnitude(view.inner(p, k, k));
      for_each_pair(program, view, p, k, [&](std::size_t place, V /*l*/, V u) {
        most = larger(magnitude(u) * smaller(own, work[place]), most);
      });
      growth = larger(most, growth);
    }
  }
  return growth;
}

/// A multiplier may be large only because its row is. Returns 1 unless each one above `limit`,
/// times the largest entry of its row of U, is within `limit` times the matrix's diagonal entry in
/// its own row. If it returns 0 the factor is as good as one pivoted after scaling the rows.
///
/// The diagonal is summed back from L and U. `work` has two values for each place.
template <class View, class V = typename View::V>
V unsuited_multipliers(const TileProgram& program, const View& view, V limit, V* work) {
  const std::size_t places = program.pivots * View::lanes;
  for (std::size_t k = 0; k < 2 * places; ++k) work[k] = V::all(0);
  V* const diagonals = work;
  V* const demands = work + places;
  V fault = V::all(0);
  for (std::uint32_t p = 0; p < program.pivots; ++p) {
    for (int k = 0; k < View::size; ++k) {
      const std::size_t own = p * View::lanes + k;
      const V pivot = V::all(1) / view.inner(p, k, k);
      fault = if_less(limit * magnitude(diagonals[own] + pivot), demands[own], V::all(1), fault);

      V upper = magnitude(pivot);
      V lower = V::all(0);
      for_each_pair(program, view, p, k, [&](std::size_t place, V l, V u) {
        diagonals[place] = diagonals[place] + l * u;
        upper = larger_magnitude(upper, u);
        lower = larger_magnitude(lower, l);
      });
      if (largest_lane(lower) <= limit[0]) continue;
      for_each_pair(program, view, p, k, [&](std::size_t place, V l, V /*u*/) {
        const V demand = if_less(limit, magnitude(l), magnitude(l) * upper, V::all(0));
        demands[place] = larger(demand, demands[place]);
      });
    }
  }
  return fault;
}

}  // namespace turnbuckle::detail::TURNBUCKLE_ISA
