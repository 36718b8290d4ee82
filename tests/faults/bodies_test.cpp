// Failed allocations in collision, balls and the three kinds of deformable body.
#include "tests/fem/support.hpp"
#include "tests/springs/support.hpp"
#include "tests/support/starve.hpp"
#include "turnbuckle/collision/balls.hpp"
#include "turnbuckle/collision/world.hpp"
#include "turnbuckle/fem/batch.hpp"
#include "turnbuckle/fem/reduction.hpp"
#include "turnbuckle/fem/system.hpp"

namespace turnbuckle::test {
namespace {

/// Where the vertices are after a few more steps.
constexpr auto moved_on = [](auto& system) {
  for (int step = 0; step < 2; ++step) EXPECT_EQ(system.step(), Status::ok);
  if constexpr (requires { system.positions(); }) {
    return flattened(system.positions());
  } else {
    return flattened(system.positions(0));
  }
};

Answer values_of(const DenseMatrix<double>& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

TEST(StarvedCollision, MakesAWorldOrThrows) {
  const std::vector<Collider> colliders{
      {{shape::Plane{}}},
      {{shape::Sphere{0.5}}, 0},
      {{shape::Box{{1, 1, 1}}}, 1},
      {{shape::Hull{make_block({2, 2, 2}, {1, 1, 1}).vertices}}, 2}};
  for (const BroadPhase phase : {BroadPhase::sweep_and_prune, BroadPhase::grid}) {
    starve_making([&] { return CollisionWorld(colliders, {}, {.broad_phase = phase}); },
                  [](CollisionWorld& world) {
                    for (Index k = 1; k < 4; ++k) world.place(k, {.position = {0.8 * k, 0, 0.4}});
                    EXPECT_TRUE(world.detect());
                    Answer depths;
                    for (const ContactPoint& point : world.contacts())
                      depths.push_back(point.depth);
                    return depths;
                  });
  }
}

TEST(StarvedCollision, MakesBallsOrThrows) {
  for (const auto search :
       {BroadPhase::brute_force, BroadPhase::sweep_and_prune, BroadPhase::grid}) {
    const auto make = [&] {
      BallSettings settings{.broad_phase = search};
      fill_box(settings, {.count = 30, .radius = 0.1});
      return Balls(settings);
    };
    starve_making(make, moved_on);
  }
}

PbdSystem beam(const Mesh& mesh) {
  return PbdSystem({{.mesh = mesh, .fixed = {0}, .tear_strain = 0.5}},
                   {.gravity = earth, .step = 1e-3, .substeps = 2}, {.ground = {floor_plane}});
}

TEST(StarvedPbd, IsMadeOrThrows) {
  for (const Mesh& mesh : {jelly(3), sheet(4), made_of(make_rope(5, 1), 1000, 1e7)})
    starve_making([&] { return beam(moved(mesh, {0, 0, 0.1})); }, moved_on);
}

TEST(StarvedPbd, IsCutWhollyOrSaysSo) {
  for (const Mesh& mesh : {jelly(3), sheet(4)}) {
    const auto cut = [](PbdSystem& system) {
      system.cut({{{0.03, -2, 2}, {0.04, 2, 2}}}, {{{0.03, -2, -2}, {0.04, 2, -2}}});
    };
    starve_changing([&] { return beam(moved(mesh, {0, 0, 0.1})); }, cut, moved_on, Leaves::spoilt);
  }
}

TEST(StarvedPbd, IsMovedWhollyOrSaysSo) {
  const Mesh mesh = moved(jelly(3), {0, 0, 0.1}), higher = moved(mesh, {0, 0, 1});
  starve_changing([&] { return beam(mesh); },
                  [&](PbdSystem& system) { system.set_positions(0, higher.vertices); }, moved_on,
                  Leaves::spoilt);
}

TEST(StarvedSprings, AreMadeOrThrow) {
  starve_making([] { return SpringSystem(slab({3, 3, 3}), {.gravity = earth}); }, moved_on);
}

TEST(StarvedSprings, AreCutWhollyOrSaySo) {
  const PlacedTool knife{tool::Knife{{{{0, -1, 0}, {0, 1, 0}}}}, {.position = {0.01, 0, 0.01}}};
  const SpringBody body = slab({3, 3, 3});
  const auto make = [&] { return SpringSystem(body, {}, {.tools = {knife}}); };
  const auto cut = [](SpringSystem& system) {
    system.move_tool(0, {.position = {0.01, 0, -0.1}});
    EXPECT_EQ(system.step(), Status::ok);
  };
  starve_changing(make, cut, moved_on, Leaves::spoilt);
}

class StarvedFem : public ::testing::Test {
 protected:
  FemBody body = cantilever(make_block({4, 2, 2}, {1, 0.2, 0.1}));
};

TEST_F(StarvedFem, IsMadeOrThrows) {
  starve_making([&] { return FemSystem(body, {.gravity = earth}); }, moved_on);
  starve_making([&] { return stiffness_matrix(body); },
                [](const auto& matrix) { return values_of(DenseMatrix<double>(matrix)); });
}

TEST_F(StarvedFem, IsReducedOrThrows) {
  starve_making([&] { return find_modes(body, {.count = 3}); },
                [](const LinearModes& modes) { return modes.frequencies; });
  starve_making([&] { return make_basis(body, {.linear_modes = 2}); },
                [](const ModalBasis& basis) { return basis.frequencies; });
  ReducedModel model{make_basis(body, {.linear_modes = 2}).basis};
  starve_making([&] { return cubic_forces(body, model.basis); },
                [](const CubicForces& forces) { return forces.cubic; });
  model.polynomial = cubic_forces(body, model.basis);
  starve_making([&] { return fit_cubature(body, model, 0.2); },
                [](const FittedCubature& fit) { return fit.cubature.weights; });
  body.model = std::make_shared<ReducedModel>(model);
  starve_making([&] { return FemSystem(body, {.gravity = earth}); }, moved_on);
  starve_making([&] { return ReducedBatch(body, 3, {.gravity = earth}); },
                [](ReducedBatch& batch) {
                  EXPECT_EQ(batch.step(), 0);
                  return Answer(batch.rates().begin(), batch.rates().end());
                });
}

TEST_F(StarvedFem, IsReducedOnSeveralThreadsOrThrows) {
  body = cantilever(make_block({12, 4, 4}, {1, 0.2, 0.1}));
  const auto reduce = [&] {
    const ModalBasis basis = make_basis(body, {.linear_modes = 2}, {.threads = 2});
    return cubic_forces(body, basis.basis, {.threads = 2});
  };
  starve_making(reduce, [](const CubicForces& forces) { return forces.linear; });
}

}  // namespace
}  // namespace turnbuckle::test
