#include "turnbuckle/fem/model_files.hpp"

#include <map>

#include "fem/reduced/forces.hpp"
#include "fem/reduction/inspection.hpp"
#include "tests/fem/reduction_support.hpp"

namespace turnbuckle::test::reduction {
namespace {

namespace fs = std::filesystem;

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

class ModelFiles : public ::testing::Test {
 protected:
  ModelFiles() {
    model.basis = make_basis(body, {.linear_modes = 2}).basis;
    model.polynomial = forces = cubic_forces(body, model.basis);
    model.cubature = Cubature{{1, 4}, {2.5, 0.5}};
    body.model = std::make_shared<ReducedModel>(model);
    write_model(prefix, body);
  }

  std::string refusal(const FemBody& other) const {
    return error_of([&] { return read_model(prefix, other); });
  }
  std::map<fs::path, std::string> files() const {
    std::map<fs::path, std::string> all;
    for (const auto& entry : fs::directory_iterator(folder.path()))
      all[entry.path().filename()] = contents_of(entry.path());
    return all;
  }

  Folder folder;
  fs::path prefix = folder.path() / "m";
  FemBody body = cantilever(make_block({5, 3, 3}, {1, 0.2, 0.1}));
  ReducedModel model;
  CubicForces forces;
};

TEST_F(ModelFiles, ComeBackBitForBit) {
  const StoredModel stored = read_model(prefix, body);
  EXPECT_TRUE(stored.warnings.empty());
  EXPECT_TRUE(std::ranges::equal(stored.model.basis.values(), model.basis.values()));
  const CubicForces read = stored.model.polynomial.value_or(CubicForces{});
  EXPECT_EQ(std::tie(read.linear, read.quadratic, read.cubic),
            std::tie(forces.linear, forces.quadratic, forces.cubic));
  const Cubature cubature = stored.model.cubature.value_or(Cubature{});
  EXPECT_THAT(cubature.elements, ElementsAre(1, 4));
  EXPECT_THAT(cubature.weights, ElementsAre(2.5, 0.5));
  EXPECT_LT(relative_error(read_vega_matrix(folder.path() / "m.URendering.float").values(),
                           model.basis.values()),
            1e-7);
  EXPECT_EQ(files().size(), 4);
}

TEST_F(ModelFiles, ServeABodyThatIsMovedAndTurned) {
  FemBody turned = body;
  for (Vector3& p : turned.mesh.vertices) p = {5 - p[1], p[0], p[2]};
  const Quaternion quarter{1, 0, 0, 1};
  EXPECT_THAT(refusal(turned), HasSubstr("shape"));
  turned.model = std::make_shared<ReducedModel>(read_model(prefix, turned, quarter).model);
  EXPECT_LT(relative_error(cubic_forces(turned, turned.model->basis).cubic, forces.cubic), 1e-12);

  const std::vector<Vector3> display{turned.mesh.vertices[14]};
  write_model(prefix, turned, {quarter, display});
  EXPECT_LT(relative_error(read_model(prefix, body).model.basis.values(), model.basis.values()),
            1e-14);
  EXPECT_LT(relative_error(column_of(read_vega_matrix(folder.path() / "m.URendering.float"), 1),
                           column_of(model.basis, 1).subspan(42, 3)),
            1e-6);
}

TEST_F(ModelFiles, RefuseAnotherBodyAndSayWhatDiffers) {
  const auto after = [&](const auto& change) {
    FemBody other = body;
    change(other);
    return refusal(other);
  };
  EXPECT_THAT(after([](FemBody& b) { b.mesh.materials[0].young = 2e7; }),
              AllOf(HasSubstr("m.reduced"), HasSubstr("young 10000000, where this has 20000000"),
                    HasSubstr("turnbuckle reduce")));
  EXPECT_THAT(after([](FemBody& b) { b.mesh.vertices[7][1] += 1e-6; }), HasSubstr("shape"));
  EXPECT_THAT(after([](FemBody& b) { b.mesh.tets.pop_back(); }), HasSubstr("elements, where"));
  EXPECT_THAT(after([](FemBody& b) { b.mesh.tets[0][0] = 40; }), HasSubstr("join other"));
  EXPECT_THAT(after([](FemBody& b) { b.fixed.pop_back(); }), HasSubstr("9 fixed vertices"));
  EXPECT_THAT(after([](FemBody& b) { b.fixed[0] = 1; }), HasSubstr("not the same ones"));
  EXPECT_THAT(after([](FemBody& b) { b.mass_matrix = MassMatrix::lumped; }),
              HasSubstr("mass_matrix"));
  EXPECT_EQ(after([](FemBody& b) {
              b.damping = 3;
              std::ranges::reverse(b.fixed);
            }),
            "no error");
}

TEST_F(ModelFiles, AreRefusedIfCutOrChangedAnywhere) {
  for (const auto& [name, whole] : files()) {
    for (std::size_t at = 0; at < whole.size(); at += at < 200 ? 3 : 499) {
      std::string changed = whole;
      changed[at] = static_cast<char>(~changed[at]);
      for (const std::string& damaged : {whole.substr(0, at), changed}) {
        folder.write(name, damaged);
        ASSERT_THAT(refusal(body), HasSubstr(name.string())) << at;
      }
    }
    folder.write(name, whole);
  }
}

TEST_F(ModelFiles, OfVegaAloneGetAWarningAndAreNeverReplaced) {
  fs::remove(folder.path() / "m.reduced");
  EXPECT_THAT(read_model(prefix, body).warnings, ElementsAre(HasSubstr("cannot be checked")));
  fs::remove(folder.path() / "m.U");
  EXPECT_LT(relative_error(read_model(prefix, body).model.basis.values(), model.basis.values()),
            1e-7);
  EXPECT_THAT(refusal(cantilever(make_block({2, 2, 2}, {1, 1, 1}))),
              HasSubstr("8 vertices need 24"));
  const auto before = files();
  EXPECT_THAT(error_of([&] { write_model(prefix, body); }), HasSubstr("did not write it"));
  EXPECT_EQ(files(), before);
}

TEST_F(ModelFiles, StayAsTheyWereIfWritingFailsPartWay) {
  const auto before = files();
  model.basis(44, 0) += 1;
  body.model = std::make_shared<ReducedModel>(model);
  const std::array<Vector3, 1> nowhere{{{NAN, 0, 0}}};
  EXPECT_NE(error_of([&] { write_model(prefix, body, {.display = nowhere}); }), "no error");
  EXPECT_EQ(files(), before);
}

TEST(VegaFiles, AreReadAsTheirLayoutSays) {
  const Folder folder;
  const DenseMatrix<double> matrix = read_vega_matrix(
      folder.write("a.Ulin", bytes_of({3, 2}) + bytes_of<float>({1, 2, 3, 4, 5, 6})));
  EXPECT_EQ(matrix(0, 1), 4);
  const CubicForces forces = read_cubic_forces(
      folder.write("a.cub", bytes_of({1, 1, 1, 1}) + bytes_of<double>({2, 3, 5})));
  EXPECT_THAT(evaluate(forces, std::array{10.0}), ElementsAre(5320));
}

TEST(VegaFiles, WithAbsurdHeadersAreRefusedUnread) {
  const Folder folder;
  const auto matrix = [&](const std::string& bytes) {
    return error_of([&] { return read_vega_matrix(folder.write("a.U", bytes)); });
  };
  const auto cubic = [&](const std::string& bytes) {
    return error_of([&] { return read_cubic_forces(folder.write("a.cub", bytes)); });
  };
  EXPECT_THAT(matrix("abc"), AllOf(HasSubstr("a.U"), HasSubstr("less than a header")));
  EXPECT_THAT(matrix(bytes_of({-3, 2})), HasSubstr("not that of a matrix"));
  EXPECT_THAT(matrix(bytes_of({INT32_MAX, INT32_MAX})), HasSubstr("2147483647 x 2147483647"));
  EXPECT_THAT(matrix(bytes_of({3'000'000, 3'000'000})), HasSubstr("it has 8 bytes"));
  EXPECT_THAT(matrix(bytes_of({2, 1}) + bytes_of({1.0})), HasSubstr("takes 24"));
  EXPECT_THAT(matrix(bytes_of({1, 1}) + bytes_of({HUGE_VAL})), HasSubstr("not finite"));
  EXPECT_THAT(cubic(bytes_of({INT32_MAX, 1, 1, 1})), HasSubstr("not that of a cubic"));
  EXPECT_THAT(cubic(bytes_of({20, 20, 210, 1540})), HasSubstr("takes 283216"));
  EXPECT_THAT(error_of([&] { return read_cubic_forces(folder.path() / "none.cub"); }),
              HasSubstr("cannot be read"));
}

TEST_F(PublicReductions, VegasOwnModelsHaveTheReferenceForces) {
  struct Case {
    std::string name;
    std::array<double, 5> forces;  // f_0, f_1, f_2, f_19 and the norm.
    std::array<double, 2> hertz;   // The lowest and the highest.
    Index rows;
    std::array<double, 3> basis;  // U(0, 0), U(1, 0) and U(0, 1).
  };
  std::vector<double> z(20);
  for (int k = 0; k < 20; ++k) z[k] = (k % 2 == 0 ? 1.0 : -1.0) / (k + 1);
  for (const Case& known :
       {Case{"A",
             {52043232.50485, -36008080.26798, 13542030.94422, -30929816.90317, 176913753.6774},
             {37.68174540, 4962.855799},
             1725,
             {-0.013561155, 0.15182444, -0.1621709}},
        Case{"simpleBridge",
             {-1392.820919757, 679.3520764184, 24.68607285231, -17034.13410442, 172553.6472905},
             {0.99974220, 233.1658947},
             48255,
             {2.8530406e-4, -5.9919218e-3, -2.0476217e-4}}}) {
    const CubicForces forces = read_cubic_forces(shared("meshes/reduced/" + known.name + ".cub"));
    const std::vector<double> f = evaluate(forces, z), hertz = detail::rest_frequencies(forces);
    EXPECT_LT(
        relative_error(std::array{f[0], f[1], f[2], f[19], std::sqrt(inner(f, f))}, known.forces),
        1e-12);
    EXPECT_NEAR(hertz.front() / known.hertz[0], 1, 1e-8);
    EXPECT_NEAR(hertz.back() / known.hertz[1], 1, 1e-8);

    // The fast evaluation, which a simulation uses.
    std::vector<double> fast(20);
    const detail::fem::Solid unused(cantilever(make_block({2, 2, 2}, {1, 1, 1})));
    make_reduced_forces(unused, {.polynomial = forces}, InstructionSet::automatic)->force(z, fast);
    EXPECT_LT(relative_error(fast, f), 1e-11);

    const DenseMatrix<double> basis =
        read_vega_matrix(shared("meshes/reduced/" + known.name + ".URendering.float"));
    EXPECT_EQ(basis.rows(), known.rows);
    EXPECT_LT(relative_error(std::array{basis(0, 0), basis(1, 0), basis(0, 1)}, known.basis), 1e-7);
  }
}

TEST_F(PublicReductions, TheBeamsFilesAreReproducedFromItsBasis) {
  FemBody body = beam();
  ReducedModel model = read_model(shared("reference/beam3_tet_r14"), body).model;
  const CubicForces known = read_cubic_forces(shared("reference/beam3_tet_r14.cub"));
  model.polynomial = cubic_forces(body, model.basis);
  body.model = std::make_shared<ReducedModel>(model);
  const Folder folder;
  write_model(folder.path() / "m", body);

  const CubicForces ours = read_cubic_forces(folder.path() / "m.cub");
  EXPECT_LT(relative_error(ours.linear, known.linear), 1e-13);
  EXPECT_LT(relative_error(ours.quadratic, known.quadratic), 1e-13);
  EXPECT_LT(relative_error(ours.cubic, known.cubic), 1e-13);
  for (const std::string ending : {".U", ".URendering.float"}) {
    EXPECT_TRUE(contents_of(folder.path() / ("m" + ending)) ==
                contents_of(shared("reference/beam3_tet_r14" + ending)))
        << ending;
  }
}

}  // namespace
}  // namespace turnbuckle::test::reduction
