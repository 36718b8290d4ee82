#include "formats/mesh/source.hpp"

#include <fmt/core.h>

#include <cmath>

#include "formats/surface_file.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail {

void MeshSource::fail(std::string problem, std::string remedy, ErrorCode code) const {
  if (is_binary()) remedy += ". If it was copied as text, copy it again as a binary file";
  throw Error(code, place(), std::move(problem), std::move(remedy));
}

void MeshSource::fail_number(std::string_view field, const char* kind) const {
  if (field.empty()) fail("a number is missing", "Complete the line, or export the mesh again");
  fail(fmt::format("{} is not a {} number", in_quotes(field), kind),
       "Check the count above it, and write numbers with decimal points and no units");
}

std::int64_t MeshSource::as_integer(std::string_view field) const {
  const auto value = parse_integer(field);
  if (!value) fail_number(field, "whole");
  return *value;
}

double MeshSource::as_real(std::string_view field) const {
  const auto value = parse_real(field);
  if (!value || !std::isfinite(*value)) fail_number(field, "finite");
  return *value;
}

double MeshSource::as_coordinate(double value) const {
  if (std::abs(value) <= 1e30) return value;
  fail(fmt::format("{} is not a coordinate", value), "Use finite numbers of at most 1e30");
}

Index MeshSource::as_count(std::int64_t count, const char* items) const {
  if (count < 0) fail(fmt::format("{} is not a count of {}", count, items), "Give 0 or more");
  if (static_cast<std::size_t>(count) > SurfacePlace::most_items) {
    fail(fmt::format("{} {} are past the limit of {}", count, items, SurfacePlace::most_items),
         "Correct the count, or simplify the mesh", ErrorCode::limit_exceeded);
  }
  return static_cast<Index>(count);
}

Index MeshSource::as_index(std::int64_t number, Index base, std::size_t count,
                           const char* item) const {
  if (number >= base && static_cast<std::size_t>(number - base) < count) {
    return static_cast<Index>(number - base);
  }
  if (number < base) {
    fail(fmt::format("there is no {} {}", item, number), fmt::format("Count from {}", base));
  }
  fail(fmt::format("there is no {} {} among {}", item, number, count),
       fmt::format("Count from {}, and check that this is for the same mesh", base));
}

}  // namespace turnbuckle::detail
