#include <fmt/core.h>

#include <algorithm>

#include "scene/csv.hpp"
#include "scene/soft/reading.hpp"

namespace turnbuckle::detail {
namespace {

/// From the time, x, y and z, perhaps an orientation, and perhaps an opening.
Waypoint waypoint_of(const std::vector<double>& numbers) {
  Waypoint point{numbers[0], {{numbers[1], numbers[2], numbers[3]}}};
  if (numbers.size() >= 8)
    point.state.orientation = {numbers[4], numbers[5], numbers[6], numbers[7]};
  if (numbers.size() % 4 == 1) point.state.opening = numbers.back();
  return point;
}

void check_metres(const TimeSeriesFile& file, const std::string& heading) {
  std::string unit = lower_case(heading.substr(1));
  std::erase_if(unit,
                [](char c) { return std::string_view(" []()").find(c) != std::string::npos; });
  for (const char* metres : {"", "m", "inm", "metre", "metres", "meter", "meters"}) {
    if (unit == metres) return;
  }
  file.fail(fmt::format("the column {} is not in metres", in_quotes(heading)),
            "Convert its numbers, and give the unit as (m) or not at all");
}

std::vector<Waypoint> read_path_file(const std::filesystem::path& path) {
  TimeSeriesFile file(path);
  // A unit may follow a name.
  const auto column_of = [&](std::string_view name) -> std::size_t {
    return std::ranges::find(file.headings(), name,
                             [](const std::string& heading) {
                               return lower_case(heading.substr(0, heading.find_first_of(" [(")));
                             }) -
           file.headings().begin();
  };
  std::vector<std::size_t> columns{file.time_column()};
  const auto add_columns = [&](std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      if (columns.emplace_back(column_of(name)) < file.headings().size()) continue;
      file.fail(fmt::format("there is no column {}", name),
                "Give x, y and z, and for an orientation qw, qx, qy and qz");
    }
  };
  add_columns({"x", "y", "z"});
  if (std::min({column_of("qw"), column_of("qx"), column_of("qy"), column_of("qz")}) <
      file.headings().size())
    add_columns({"qw", "qx", "qy", "qz"});
  if (column_of("opening") < file.headings().size()) add_columns({"opening"});
  for (const char* name : {"x", "y", "z"}) check_metres(file, file.headings()[column_of(name)]);
  std::vector<Waypoint> points;
  while (file.next_row()) {
    // A column with numbers was surely meant to move something.
    for (std::size_t column = 0; column < file.headings().size(); ++column) {
      if (std::ranges::count(columns, column) > 0 || !file.is_number(column)) continue;
      file.fail(fmt::format("the column {} has numbers, but is no part of a path",
                            in_quotes(file.headings()[column])),
                "Remove it, or name it x, y, z, qw, qx, qy, qz or opening");
    }
    std::vector<double> numbers;
    for (const std::size_t column : columns) {
      const std::optional<double> number = file.number(column);
      if (!number)
        file.fail(fmt::format("{} is empty", in_quotes(file.headings()[column])),
                  "Fill in every cell");
      numbers.push_back(number.value_or(0));
    }
    if (!points.empty() && numbers[0] <= points.back().time)
      file.fail("the time does not rise", "Sort the rows by time");
    points.push_back(waypoint_of(numbers));
  }
  return points;
}

std::vector<Waypoint> read_path(const JsonValue& value, const Reader& reader) {
  if (value.kind() == JsonNode::Kind::text) return read_path_file(reader.file(value));
  std::vector<Waypoint> points;
  for (const JsonValue& row : value.items()) {
    std::vector<double> numbers;
    for (const JsonValue& number : row.items()) numbers.push_back(number.number());
    if (numbers.size() < 4 || numbers.size() > 9 || numbers.size() % 4 > 1) {
      row.fail(fmt::format("it has {} numbers", numbers.size()),
               "Give the time, x, y and z, perhaps qw, qx, qy and qz, and perhaps an opening");
    }
    points.push_back(waypoint_of(numbers));
  }
  return points;
}

ToolKind read_kind(const JsonValue& item) {
  enum { capsule, ellipsoid, tweezers, knife };
  constexpr std::array<std::string_view, 4> types{"capsule", "ellipsoid", "tweezers", "knife"};
  switch (type_of(item, types)) {
    case capsule:
      item.allow_keys({"type", "name", "path", "friction", "radius", "length"});
      return tool::Capsule{item["radius"].number(), item["length"].number()};
    case ellipsoid:
      item.allow_keys({"type", "name", "path", "friction", "radii"});
      return tool::Ellipsoid{each_axis<3>(item["radii"])};
    case tweezers:
      item.allow_keys({"type", "name", "path", "friction", "radius", "length", "gap"});
      return tool::Tweezers{item["radius"].number(), item["length"].number(), item["gap"].number()};
    default: {
      item.allow_keys({"type", "name", "path", "ends"});
      const std::vector<JsonValue> ends = item["ends"].items(2);
      return tool::Knife{{ends[0].numbers<3>(), ends[1].numbers<3>()}};
    }
  }
}

}  // namespace

Tool read_tool(const JsonValue& item, Index index, Reader& reader) {
  Tool tool{.kind = read_kind(item), .path = read_path(item["path"], reader)};
  tool.name = reader.tools.declare_if_named(item, index);
  item.read("friction", tool.friction);
  return tool;
}

}  // namespace turnbuckle::detail
