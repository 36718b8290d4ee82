#include <fmt/core.h>

#include <algorithm>

#include "formats/mesh/cells.hpp"
#include "formats/mesh/vtk_arrays.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail {
namespace {

using enum CellShape;

constexpr auto types = std::to_array<CellType>(
    {{0, point},          {1, point, 1},       {2, point},          {3, line, 2},
     {4, line},           {5, polygon, 3},     {6, strip},          {7, polygon},
     {8, pixel, 4},       {9, polygon, 4},     {10, tet, 4},        {11, voxel, 8},
     {12, hexahedron, 8}, {13, wedge},         {14, pyramid},       {21, line, 2, 3},
     {22, polygon, 3, 6}, {23, polygon, 4, 8}, {24, tet, 4, 10},    {25, hexahedron, 8, 20},
     {26, wedge},         {27, pyramid},       {28, polygon, 4, 9}, {29, hexahedron, 8, 27},
     {32, wedge},         {34, polygon, 3, 7}});

/// The lists of POLYDATA, and the type of their cells.
constexpr auto lists = std::to_array<std::pair<std::string_view, int>>(
    {{"vertices", 2}, {"lines", 4}, {"triangle_strips", 6}, {"polygons", 7}});

class VtkReader {
 public:
  explicit VtkReader(const std::filesystem::path& path) : in_(path) {}

  MeshFile read() {
    read_header();
    for (auto typed = in_.word(); !typed.empty(); typed = in_.word()) {
      const std::string word = lower_case(typed);
      const auto list = std::ranges::find(lists, word, [](const auto& one) { return one.first; });
      if (word == "points" && cells_.vertices().empty()) {
        read_points();
      } else if (word == "field") {
        skip_vtk_field(in_);
      } else if (word == "cells") {
        read_cells(nullptr);
        read_types();
      } else if (list != lists.end()) {
        read_cells(&cells_.type_of(list->second, types));
      } else if (word == "point_data" || word == "cell_data") {
        // Only values follow.
        check_count(count("values"), word == "cell_data" ? cell_count_ : cells_.vertices().size());
        if (needs_cells_)
          in_.fail("values come before any CELLS", "Export the mesh again, with its cells first");
        return cells_.finish();
      } else {
        in_.fail(fmt::format("{} stands where a section belongs", in_quotes(typed)),
                 "Correct the count above it, or export the mesh again");
      }
    }
    if (needs_cells_) in_.fail("the file ends before its CELLS", "Copy the whole file again");
    return cells_.finish();
  }

 private:
  Index count(const char* items) { return in_.as_count(in_.as_integer(in_.word()), items); }

  void check_count(std::int64_t given, std::size_t found) const {
    if (given >= 0 && static_cast<std::size_t>(given) == found) return;
    in_.fail(fmt::format("a count of {} is given where there are {}", given, found),
             "Correct the count, or export the mesh again");
  }

  void read_header() {
    const std::string first = lower_case(in_.peek_line());
    if (first.empty()) in_.fail("the file is empty", "Export the mesh again");
    in_.word();
    if (!first.starts_with('#') || first.find("vtk") == std::string::npos) {
      in_.fail("the file does not start with \"# vtk DataFile Version\"",
               "Save it as legacy VTK, not as XML", ErrorCode::unsupported);
    }
    in_.line();
    // The title may be empty, or be any words, these among them.
    std::string word;
    for (int lines = 0; (word != "ascii" && word != "binary") || in_.peek() != "dataset"; ++lines) {
      if (lines == 2) {
        in_.fail("the header is incomplete",
                 "Follow the title with a line ASCII or BINARY, and a line DATASET");
      }
      word = lower_case(in_.word());
      in_.line();
    }
    in_.word();
    const std::string_view dataset = in_.word();
    needs_cells_ = lower_case(dataset) == "unstructured_grid";
    if (!needs_cells_ && lower_case(dataset) != "polydata") {
      in_.fail(fmt::format("a dataset of the kind {} is not read", in_quotes(dataset)),
               "Save it as UNSTRUCTURED_GRID or POLYDATA", ErrorCode::unsupported);
    }
    if (word == "binary") in_.set_binary(std::endian::big);
  }

  void read_points() {
    const Index points = count("vertices");
    const VtkNumber type = start_vtk_array(in_);
    for (Index k = 0; k < points; ++k) {
      for (double& x : cells_.vertices().emplace_back()) {
        x = in_.as_coordinate(type.is_real || !in_.is_binary()
                                  ? in_.real(type.width)
                                  : static_cast<double>(in_.integer(type.width, type.is_signed)));
      }
    }
    skip_vtk_metadata(in_);
  }

  /// Without a type, the cells wait for CELL_TYPES.
  void read_cells(const CellType* type) {
    const Index entries = count("elements");
    const std::int64_t size = in_.as_integer(in_.word());
    ends_.clear();
    nodes_.clear();
    const auto read_cell = [&](std::int64_t length, const VtkNumber& number) {
      for (std::int64_t k = 0; k < length; ++k) {
        nodes_.push_back(in_.as_index(in_.integer(number.width, number.is_signed), 0,
                                      cells_.vertices().size(), "vertex"));
      }
      ends_.push_back(nodes_.size());
      if (type != nullptr) cells_.add(*type, cell(ends_.size() - 1));
    };
    if (in_.peek() == "offsets") {
      const std::vector<Index> lengths = read_offsets(entries);
      in_.expect("CONNECTIVITY");
      const VtkNumber number = start_vtk_array(in_);
      for (const Index length : lengths) read_cell(length, number);
      check_count(size, nodes_.size());
      skip_vtk_metadata(in_);
    } else {
      in_.start_numbers();
      for (Index k = 0; k < entries; ++k) {
        read_cell(in_.as_count(in_.integer(4), "vertices"), {"int", 4});
      }
      check_count(size, nodes_.size() + ends_.size());
    }
    cell_count_ += ends_.size();
    needs_cells_ = false;
  }

  /// Returns the length of each cell.
  std::vector<Index> read_offsets(Index entries) {
    in_.word();
    const VtkNumber number = start_vtk_array(in_);
    std::vector<Index> lengths;
    std::int64_t last = 0;
    for (Index k = 0; k < entries; ++k) {
      const std::int64_t offset = in_.integer(number.width, number.is_signed);
      if (k == 0 ? offset != 0 : offset < last) {
        in_.fail(fmt::format("the offset {} is out of order", offset), "Let them rise from 0");
      }
      if (k > 0) lengths.push_back(in_.as_count(offset - last, "vertices"));
      last = offset;
    }
    skip_vtk_metadata(in_);
    return lengths;
  }

  void read_types() {
    if (ends_.empty() && in_.peek() != "cell_types") return;
    in_.expect("CELL_TYPES");
    check_count(count("elements"), ends_.size());
    in_.start_numbers();
    for (std::size_t k = 0; k < ends_.size(); ++k) {
      cells_.add(cells_.type_of(in_.integer(4), types), cell(k));
    }
    skip_vtk_metadata(in_);
  }

  std::span<const Index> cell(std::size_t k) const {
    return std::span(nodes_).first(ends_[k]).subspan(k == 0 ? 0 : ends_[k - 1]);
  }

  Scanner in_;
  Cells cells_{in_};
  bool needs_cells_ = false;
  std::size_t cell_count_ = 0;
  std::vector<Index> nodes_;
  std::vector<std::size_t> ends_;
};

}  // namespace

MeshFile read_vtk(const std::filesystem::path& path) { return VtkReader(path).read(); }

}  // namespace turnbuckle::detail
