// A recording as a series of VTK's unstructured grids.
#include "scene/recording/vtk.hpp"

#include <fmt/core.h>

#include <map>

#include "scene/recording/picture.hpp"
#include "scene/recording/records.hpp"
#include "src/base64.hpp"
#include "src/file_set.hpp"
#include "src/files.hpp"
#include "turnbuckle/scene/run.hpp"

namespace turnbuckle {
namespace {

namespace fs = std::filesystem;
using detail::Picture;

constexpr std::string_view opening = "<?xml version=\"1.0\"?>\n<!-- Written by Turnbuckle -->\n";

bool is_ours(std::string_view start) { return start.starts_with(opening); }

std::string frame_name(std::size_t number) { return fmt::format("vtk/frame_{:06}.vtu", number); }

/// Those that are there, with names that a series may take.
std::vector<fs::path> old_frames(const fs::path& directory) {
  std::vector<fs::path> paths;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(directory / "vtk", ignored)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with("frame_") && name.ends_with(".vtu") && name.size() > 10 &&
        name.find_first_not_of("0123456789", 6) == name.size() - 4) {
      paths.push_back(entry.path());
    }
  }
  return paths;
}

template <class T>
std::string data_array(const char* type, std::string_view name, int components,
                       const std::vector<T>& values) {
  std::string bytes(detail::bytes_in(std::array<std::uint64_t, 1>{values.size() * sizeof(T)}));
  bytes += detail::bytes_in(values);
  return fmt::format(
      "<DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\" "
      "format=\"binary\">{}</DataArray>\n",
      type, name, components, detail::base64(bytes));
}

/// An array for each kind of field, which is 0 off its meshes. "speed, m/s" is named "speed".
std::string fields_of(const Picture& picture, const detail::Recording& recording) {
  std::map<std::string, std::vector<float>> fields;
  auto first = std::ssize(recording.bodies);
  for (const auto& mesh : recording.meshes) {
    const std::string name = mesh.field.substr(0, mesh.field.find_first_of(",<>&\""));
    if (!name.empty()) {
      fields[name].resize(picture.field.size());
      std::copy_n(picture.field.begin() + first, mesh.vertices, fields[name].begin() + first);
    }
    first += static_cast<std::ptrdiff_t>(mesh.vertices);
  }
  std::string arrays;
  for (const auto& [name, values] : fields) arrays += data_array("Float32", name, 1, values);
  return arrays;
}

/// All of a grid that is the same in every frame.
std::string cells_of(const Picture& picture) {
  return "<Cells>\n" + data_array("Int32", "connectivity", 1, picture.corners) +
         data_array("Int32", "offsets", 1, picture.ends) +
         data_array("UInt8", "types", 1, picture.types) + "</Cells>\n<PointData>\n" +
         data_array("Int32", "body", 1, picture.owners) +
         (picture.has_radii ? data_array("Float32", "radius", 1, picture.radii) : "");
}

std::string grid_of(const Picture& picture, const std::string& cells,
                    const detail::Recording& recording) {
  return fmt::format(
      "{}<VTKFile type=\"UnstructuredGrid\" version=\"1.0\" byte_order=\"LittleEndian\" "
      "header_type=\"UInt64\">\n"
      "<UnstructuredGrid>\n<Piece NumberOfPoints=\"{}\" "
      "NumberOfCells=\"{}\">\n<Points>\n{}</Points>\n{}{}</PointData>\n"
      "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n",
      opening, picture.points.size(), picture.types.size(),
      data_array("Float64", "Points", 3, picture.points), cells, fields_of(picture, recording));
}

}  // namespace

void detail::check_series_is_ours(const fs::path& directory) {
  check_is_ours(directory / series_name, is_ours);
  for (const fs::path& path : old_frames(directory)) check_is_ours(path, is_ours);
}

std::size_t write_vtk(const fs::path& directory, double most_bytes) {
  const detail::Recording recording(directory);
  detail::check_series_is_ours(directory);
  Picture picture(recording);
  const std::string cells = cells_of(picture);
  const double fitting =
      most_bytes / static_cast<double>(grid_of(picture, cells, recording).size() + 100);
  detail::Thinning thinning(recording.frames,
                            static_cast<std::size_t>(fitting > 2 ? std::min(fitting, 1e6) : 2));

  detail::make_folder(directory / "vtk");
  // The recording can make these again, so there is no wait for the disk.
  const detail::FileSet files(directory);
  std::vector<fs::path> old{detail::series_name}, fresh;
  for (const fs::path& path : old_frames(directory)) old.push_back("vtk" / path.filename());
  std::string list;
  recording.read([&](const detail::RecordedFrame& frame) {
    if (!thinning.keeps_next()) return;
    picture.show(frame);
    const std::string name = frame_name(fresh.size());
    detail::write_file(files.place() / fresh.emplace_back(name).filename(),
                       grid_of(picture, cells, recording));
    list += fmt::format("<DataSet timestep=\"{:.15g}\" file=\"{}\"/>\n", frame.time, name);
  });
  detail::write_file(files.place() / fresh.emplace_back(detail::series_name),
                     fmt::format("{}<VTKFile type=\"Collection\" "
                                 "version=\"0.1\">\n<Collection>\n{}</Collection>\n</VTKFile>\n",
                                 opening, list));
  files.replace(old, fresh);
  return fresh.size() - 1;
}

}  // namespace turnbuckle
