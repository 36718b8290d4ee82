#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "formats/surface_file.hpp"
#include "src/foreign_files.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail {
namespace {

constexpr std::size_t count_offset = 80;
constexpr std::size_t header_size = 84;
constexpr std::size_t facet_size = 50;

std::uint32_t little_endian(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  for (std::size_t k = 0; k < 4; ++k) {
    word |= std::uint32_t{static_cast<unsigned char>(bytes[offset + k])} << (8 * k);
  }
  return word;
}

/// Makes one vertex of the corners that are exactly equal.
class Welder {
 public:
  void add(std::span<const Vector3> corners) {
    std::array<Index, 3>& triangle = mesh_.triangles.emplace_back();
    for (std::size_t k = 0; k < 3; ++k) {
      const auto [entry, is_new] =
          numbers_.try_emplace(corners[k], static_cast<Index>(mesh_.vertices.size()));
      if (is_new) mesh_.vertices.push_back(corners[k]);
      triangle[k] = entry->second;
    }
  }

  std::size_t count() const { return mesh_.triangles.size(); }

  SurfaceFile finish() {
    const std::size_t faces = count();
    return {std::move(mesh_), faces};
  }

 private:
  TriangleMesh mesh_;
  std::map<Vector3, Index> numbers_;
};

}  // namespace

bool is_binary_stl(std::string_view bytes) {
  // Some exporters end the file with a line break or padding.
  return bytes.size() >= header_size &&
         (bytes.size() - header_size) / facet_size == little_endian(bytes, count_offset);
}

SurfaceFile parse_binary_stl(std::string_view bytes, const SurfacePlace& place) {
  constexpr const char* remedy = "Export the mesh again, or copy all of it as a binary file";
  if (bytes.size() < header_size) place.fail("the file ends within its header", remedy);
  const std::size_t count = little_endian(bytes, count_offset);
  // Bytes that were put in would pass for padding, and shift every number after them.
  if (const std::size_t whole = header_size + count * facet_size;
      bytes.size() > whole &&
      seems_copied_as_text(bytes.substr(header_size, whole - header_size)) &&
      std::cmp_less_equal(std::ranges::count(bytes.substr(header_size), '\n'),
                          bytes.size() - whole)) {
    place.fail("the file was spoilt by a copy in text mode", "Copy it again as a binary file");
  }
  if (!is_binary_stl(bytes)) {
    place.fail(fmt::format("the header promises {} triangles, but the file has room for {}", count,
                           (bytes.size() - header_size) / facet_size),
               remedy);
  }
  place.check_count(count, "triangles");
  Welder welder;
  for (std::size_t facet = 0; facet < count; ++facet) {
    std::array<Vector3, 3> corners{};
    // The normal comes first, and is often wrong.
    const std::size_t start = header_size + facet * facet_size + 12;
    for (std::size_t k = 0; k < 9; ++k) {
      const double value = std::bit_cast<float>(little_endian(bytes, start + 4 * k));
      corners[k / 3][k % 3] = value;
      if (std::abs(value) <= 1e30) continue;
      place.fail(fmt::format("triangle {} has the coordinate {}", facet + 1, value), remedy);
    }
    welder.add(corners);
  }
  return welder.finish();
}

SurfaceFile parse_text_stl(std::string_view text, SurfacePlace place) {
  constexpr std::array<std::string_view, 9> words{
      "vertex", "facet", "normal", "outer", "loop", "endloop", "endfacet", "solid", "endsolid"};
  Welder welder;
  std::vector<Vector3> corners;
  bool is_open = false;
  Lines lines(text);
  while (auto line = lines.next()) {
    place.line = lines.number();
    for (auto typed = take_field(*line); !typed.empty(); typed = take_field(*line)) {
      std::string word = lower_case(typed);
      if (word == "end") word += lower_case(take_field(*line));
      if (word == "vertex") {
        if (corners.size() == 3) place.fail("the facet has a fourth vertex", "End it with endloop");
        corners.push_back(place.take_point(*line));
        is_open = true;
      } else if (word == "endloop") {
        if (corners.size() < 3) {
          place.fail(fmt::format("the facet has {} vertices", corners.size()), "Give it 3");
        }
        welder.add(corners);
        place.check_count(welder.count(), "triangles");
        corners.clear();
      } else if (!corners.empty()) {
        place.fail(fmt::format("{} comes among a facet's vertices", in_quotes(typed)),
                   "Give 3 vertices of 3 numbers each, and then endloop");
      } else if (word == "normal") {
        for (int k = 0; k < 3; ++k) take_field(*line);
      } else if (word.starts_with("solid") || word.starts_with("endsolid") || word == "color") {
        is_open = !word.starts_with("end");
        break;  // The rest of the line is a name or a colour.
      } else if (std::ranges::find(words, word) == words.end()) {
        place.fail(fmt::format("{} is not a word of STL", in_quotes(typed)), suggest(word, words));
      }
    }
  }
  if (is_open) {
    place.fail("the file ends without endsolid", "Export the mesh again if it was cut short");
  }
  return welder.finish();
}

}  // namespace turnbuckle::detail
