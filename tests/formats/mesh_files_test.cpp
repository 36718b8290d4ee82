#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <regex>

#include "tests/support/helpers.hpp"
#include "turnbuckle/formats/mesh.hpp"

namespace turnbuckle::test {
namespace {

Mesh read(const std::string& name, const std::string& bytes) {
  const Folder folder;
  return read_mesh(folder.write(name, bytes));
}

std::string changed(const std::string& text, const char* pattern, const char* to) {
  return std::regex_replace(text, std::regex(pattern), to);
}

std::vector<std::string> as_saved(const std::string& text) {
  std::string wide = "\xFF\xFE";
  std::string capitals;
  std::string small;
  for (const char letter : text) {
    wide += {letter, '\0'};
    capitals += static_cast<char>(std::toupper(letter));
    small += static_cast<char>(std::tolower(letter));
  }
  return {text,
          wide,
          capitals,
          small,
          "\xEF\xBB\xBF" + changed(text, "\n", "\r\n"),
          changed(text, "\n", "\r"),
          changed(text, " ", "\t"),
          "\n" + changed(text, "\n", "  \n\n  "),
          text.substr(0, text.size() - 1)};
}

template <class Number>
std::string packed(std::endian order, std::initializer_list<Number> numbers) {
  std::string bytes;
  for (const Number number : numbers) {
    auto one = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    if (order != std::endian::native) std::ranges::reverse(one);
    bytes.append(one.begin(), one.end());
  }
  return bytes;
}

// Each of these holds the corner of a box of 1 by 2 by 3.
void expect_corner(const Mesh& mesh) {
  EXPECT_EQ(mesh.vertices, (std::vector<Vector3>{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}));
  EXPECT_THAT(mesh.tets, ElementsAre(ElementsAre(0, 1, 2, 3)));
  EXPECT_EQ(mesh.element_count(), 1U);
}

const std::string vega =
    "# corner\n*VERTICES\n4 3 0 0\n1 0 0 0\n2 1 0 0\n3 0 2 0\n4 0 0 3\n"
    "*ELEMENTS\nTET\n1 4 0\n1 1 2 3 4\n";
const std::string gmsh1 =
    "$NOD\n4\n5 0 0 0\n9 1 0 0\n7 0 2 0\n20 0 0 3\n$ENDNOD\n"
    "$ELM\n2\n1 2 1 1 3 5 9 7\n2 4 1 1 4 5 9 7 20\n$ENDELM\n";
const std::string gmsh2 =
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Other\n$Nodes\n$EndOther\n"
    "$Nodes\n4\n5 0 0 0\n9 1 0 0\n7 0 2 0\n20 0 0 3\n$EndNodes\n"
    "$Elements\n3\n1 15 0 5\n2 4 2 1 1 5 9 7 20\n3 4 2 2 1 5 9 7 20\n$EndElements\n";
const std::string gmsh4 =
    "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n2 4 5 20\n"
    "2 1 1 2\n5\n9\n0 0 0 .5 .5\n1 0 0 .5 .5\n3 1 0 2\n7\n20\n0 2 0\n0 0 3\n$EndNodes\n"
    "$Elements\n2 2 1 2\n1 1 1 1\n1 5 9\n3 1 11 1\n2 5 9 7 20 5 5 5 5 5 5\n$EndElements\n";
const std::string vtk2 =
    "# vtk DataFile Version 2.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n"
    "POINTS 4 float\n0 0 0 1 0 0\n0 2 0 0 0 3\nCELLS 2 9\n3 0 1 2\n4 0 1 2 3\nCELL_TYPES "
    "2\n5\n10\n";
const std::string vtk5 =
    "# vtk DataFile Version 5.1\nbinary\nASCII\nDATASET UNSTRUCTURED_GRID\n"
    "FIELD FieldData 2\nTIME 1 1 double\nnan\nMETADATA\nCOMPONENT_NAMES\nt\nINFORMATION 0\n\n"
    "data 2 1 int\n1 2\nPOINTS 4 double\n0 0 0 1 0 0 0 2 0 0 0 3\n"
    "METADATA\nINFORMATION 1\nNAME L2_NORM_RANGE LOCATION vtkDataArray\nDATA 2 0 3\n\n"
    "CELLS 2 4\nOFFSETS vtktypeint64\n0 4\nCONNECTIVITY vtktypeint64\n0 1 2 3\nCELL_TYPES 1\n10\n";
const std::vector<std::pair<std::string, std::string>> texts{{"a.VEG", vega},  {"a.msh", gmsh1},
                                                             {"a.MSH", gmsh2}, {"a.msh", gmsh4},
                                                             {"a.vtk", vtk2},  {"a.Vtk", vtk5}};

std::vector<std::string> binaries() {
  std::vector<std::string> files;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const auto ints = [&](std::initializer_list<int> list) { return packed(order, list); };
    const auto longs = [&](std::initializer_list<long> list) { return packed(order, list); };
    const auto reals = [&](std::initializer_list<double> list) { return packed(order, list); };
    const std::string points = reals({0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3});
    const std::string mark = " 1 8\n" + ints({1}) + "\n$EndMeshFormat\n$Nodes\n";
    // The tags 10, 13 and 32 have the bytes of blanks.
    files.push_back(
        fmt::format("$MeshFormat\n2.2{}4\n{}\n$EndNodes\n$Elements\n1\n{}\n$EndElements", mark,
                    ints({10}) + reals({0, 0, 0}) + ints({13}) + reals({1, 0, 0}) + ints({32}) +
                        reals({0, 2, 0}) + ints({4}) + reals({0, 0, 3}),
                    ints({4, 1, 2, 1, 0, 0, 10, 13, 32, 4})));
    files.push_back(
        fmt::format("$MeshFormat\n4.1{}{}\n$EndNodes\n$Elements\n{}\n$EndElements", mark,
                    longs({1, 4, 4, 32}) + ints({3, 1, 0}) + longs({4, 10, 13, 32, 4}) + points,
                    longs({1, 1, 1, 1}) + ints({3, 1, 4}) + longs({1, 1, 10, 13, 32, 4})));
    if (order == std::endian::little) continue;
    for (const std::string& cells :
         {"1 5\n" + ints({4, 0, 1, 2, 3}),
          fmt::format("2 4\nOFFSETS vtktypeint64\n{}\nCONNECTIVITY int\n{}", longs({0, 4}),
                      ints({0, 1, 2, 3}))}) {
      files.push_back(fmt::format(
          "# vtk DataFile Version 5.1\ntitle\nBINARY\nDATASET UNSTRUCTURED_GRID\nFIELD f 1\n"
          "names 1 1 string\n\xC3two\nPOINTS 4 double\n{}\nCELLS {}\nCELL_TYPES 1\n{}",
          points, cells, ints({10})));
    }
  }
  return files;
}

TEST(MeshFiles, ReadTheSameHoweverTheyAreSaved) {
  for (const auto& [name, text] : texts) {
    for (const std::string& saved : as_saved(text)) {
      SCOPED_TRACE(saved);
      expect_corner(read(name, saved));
      expect_corner(read("no ending", saved));
    }
  }
}

TEST(MeshFiles, MayBeBinary) {
  for (const std::string& bytes : binaries()) expect_corner(read("no ending", bytes));
}

TEST(MeshFiles, AreRefusedWhereverTheyAreCutShort) {
  auto files = texts;
  for (auto& [name, text] : files) text.pop_back();
  for (const std::string& bytes : binaries()) files.emplace_back("a", bytes);
  for (const auto& [name, bytes] : files) {
    for (std::size_t length = 0; length < bytes.size(); ++length) {
      EXPECT_THROW(read(name, bytes.substr(0, length)), Error) << bytes.substr(0, length);
    }
  }
}

TEST(MeshFiles, NameTheLineOfAFault) {
  const auto expect = [](const std::string& text, const char* from, const char* to, int line,
                         const char* words) {
    EXPECT_THAT(error_of([&] { return read("bad", changed(text, from, to)); }),
                AllOf(HasSubstr(fmt::format("bad:{}:", line)), HasSubstr(words)));
  };
  expect(vega, "4 3 0 0", "1000000000000 3 0 0", 3, "limit");
  expect(vega, "4 3 0 0", "5 3 0 0", 8, "after 4 of 5");
  expect(vega, "4 3 0 0", "3 3 0 0", 7, "past its count");
  expect(vega, "0 2 0", "0 nan 0", 6, "finite");
  expect(vega, "0 2 0", "0 2,5 0", 6, "decimal points");
  expect(vega, "2 3 4", "2 3 5", 11, "no vertex 5");
  expect(vega, "2 3 4", "2 3 4\n*MATERIAL m\nENU, 1, 1, 0.5", 13, "Poisson");
  expect(vega, "2 3 4", "2 3 4\n*REGION\nallElements, steel", 13, "steel");
  expect(vega, "2 3 4", "2 3 4\n*SET s\n2", 13, "no element 2");
  expect(vega, "2 3 4", "2 3 4\n*INCLUDE bad", 12, "includes itself");
  expect(gmsh1, "\n4\n", "\n1000000000000\n", 2, "limit");
  expect(gmsh1, "7 0 2 0", "9 0 2 0", 5, "twice");
  expect(gmsh1, "7 0 2 0", "7 0 2", 5, "missing");
  expect(gmsh1, "7 20", "7 21", 11, "no node 21");
  expect(gmsh1, "2 4 1 1", "2 6 1 1", 11, "wedges");
  expect(gmsh1, "ELM\n2", "ELM\n1", 11, "$EndELM");
  expect(gmsh4, "4\\.1", "4", 2, "4.0");
  expect(gmsh4, "2 4 5 20", "2 5 5 20", 15, "hold 4");
  expect(vtk2, "POINTS 4", "POINTS 1000000000000", 5, "limit");
  expect(vtk2, "CELLS 2 9", "POINT_DATA 4", 8, "before any CELLS");
  expect(vtk2, "2 9", "2 8", 10, "count of 8");
  expect(vtk2, "1 2 3", "1 2 4", 10, "no vertex 4");
  expect(vtk2, "\n10", "\n14", 13, "pyramids");
  expect(vtk2, "\n10", "\n12", 13, "4 vertices");
  expect(vtk2, "UNSTRUCTURED_GRID", "STRUCTURED_POINTS", 4, "STRUCTURED_POINTS");
}

TEST(MeshFiles, VegaGivesEachElementAMaterial) {
  const Folder folder;
  std::filesystem::create_directory(folder.path() / "parts");
  folder.write("parts/sets.txt", "*SET first two\n*INCLUDE parts\\List.txt\n*SET second\n1\n");
  folder.write("parts/list.txt", "0,\n1,");
  const Mesh mesh = read_mesh(folder.write(
      "a.veg", changed(vega, "1 4 0\n.*", "3 4\n0 1 2 3 4\n1, 1, 2, 3, 4\n2 1 2 3 4 7") +
                   "*INCLUDE parts\\sets.txt\n*MATERIAL a\nENU, 500, 25E5, 0.3\n"
                   "*MATERIAL b\nMooneyRivlin, 2, 1, 1, 1\n"
                   "*MATERIAL c\nORTHOTROPIC_N1, 3, 1, 1, 1, 0.3\n"
                   "*REGION\nfirsttwo, a\n*REGION\nsecond, b\n"));
  EXPECT_THAT(mesh.material_of, ElementsAre(0, 1, 2));
  EXPECT_EQ(mesh.materials.at(0).young, 25e5);
  EXPECT_EQ(mesh.materials.at(1).other_law, "MOONEYRIVLIN");
  EXPECT_EQ(mesh.materials.at(2).density, 3);
  EXPECT_EQ(read("a.veg", vega).materials.at(0).young, 1e9);
}

TEST(MeshFiles, VegaLimitsItsIncludes) {
  const Folder folder;
  folder.write("12", "");
  for (int k = 0; k < 12; ++k) {
    folder.write(std::to_string(k), fmt::format("*INCLUDE {0}\n*INCLUDE {0}\n", k + 1));
  }
  EXPECT_THAT(error_of([&] { return read_mesh(folder.path() / "0"); }), HasSubstr("limit"));
}

TEST(MeshFiles, TetGenIsReadFromEitherFile) {
  const Folder folder;
  const auto nodes = folder.write(
      "a.1.node", "# nodes\n4 3 1 1\n0 0 0 0 .5 1\n1 1 0 0 .5 1\n2 0 2 0 .5 1\n3 0 0 3 .5 1 # top");
  EXPECT_THAT(error_of([&] { return read_mesh(nodes); }), HasSubstr("no a.1.ele"));
  for (const std::string& text : as_saved("1 10 1\n0 0 1 2 3 0 0 0 0 0 0 -1\n# end\n")) {
    expect_corner(read_mesh(folder.write("a.1.ELE", text)));
    expect_corner(read_mesh(nodes));
  }
  folder.write("a.1.ELE", "1 4 0\n0 0 1 2 3\n1 0 1 2 3\n");
  EXPECT_THAT(error_of([&] { return read_mesh(nodes); }), HasSubstr("a.1.ELE:3:"));
}

TEST(MeshFiles, VtkHasItsOwnOrdersOfCorners) {
  const auto measure = [](const std::string& dataset, const std::string& cells) {
    return survey(read("a.vtk", fmt::format("# vtk DataFile Version 3.0\nbox\nASCII\nDATASET {}\n"
                                            "POINTS 8 int\n0 0 0 1 0 0 0 2 0 1 2 0\n"
                                            "0 0 3 1 0 3 0 2 3 1 2 3\n{}",
                                            dataset, cells)))
        .measure;
  };
  EXPECT_EQ(measure("UNSTRUCTURED_GRID", "CELLS 1 9 8 0 1 2 3 4 5 6 7 CELL_TYPES 1 11"), 6);
  EXPECT_EQ(measure("UNSTRUCTURED_GRID", "CELLS 1 5 4 0 1 2 3 CELL_TYPES 1 8"), 2);
  EXPECT_EQ(measure("POLYDATA", "LINES 1 3 2 0 1 TRIANGLE_STRIPS 1 7 6 0 1 2 3 6 7"), 5);
  EXPECT_EQ(measure("POLYDATA", "POLYGONS 1 5 4 0 2 6 4 CELL_DATA 1"), 6);
  EXPECT_EQ(measure("POLYDATA", "LINES 1 5 4 0 1 3 7"), 6);
}

TEST(MeshFiles, ObjMayBeARopeOrPoints) {
  const std::string points = "v 0 0 0\nv 3 4 0\nv 3 4 2\n";
  EXPECT_EQ(read("a.obj", points).dimension(), 0);
  EXPECT_EQ(survey(read("a.obj", points + "l 1/1 \\\n2 -1 # rope")).measure, 7);
  EXPECT_EQ(read("a.obj", points + "l 1 2\nf 1 2 3").element_count(), 1U);
  EXPECT_THAT(error_of([&] { return read("a.obj", points + "l 1 4"); }), HasSubstr("a.obj:4:"));
}

TEST(MeshFiles, FixedVerticesRiseFromZero) {
  const Folder folder;
  for (const std::string& text : as_saved("9,3, 1,\n3 2,\n")) {
    EXPECT_THAT(read_fixed_vertices(folder.write("a.bou", text), 9), ElementsAre(0, 1, 2, 8));
  }
  EXPECT_TRUE(read_fixed_vertices(folder.write("a.bou", "\n"), 9).empty());
  for (const char* text : {"1\n0", "1\n10", "1\n2.5"}) {
    EXPECT_THAT(error_of([&] { return read_fixed_vertices(folder.write("a.bou", text), 9); }),
                HasSubstr("a.bou:2:"));
  }
}

}  // namespace
}  // namespace turnbuckle::test
