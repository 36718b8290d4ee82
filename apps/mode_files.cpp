#include "apps/mode_files.hpp"

#include <vector>

#include "src/file_set.hpp"
#include "src/files.hpp"

namespace turnbuckle::app {

namespace fs = std::filesystem;

void write_mode_files(const fs::path& folder, std::span<const std::string> coordinates,
                      const std::function<void(const fs::path& place)>& write) {
  const detail::FileSet files(folder);
  write(files.place());
  detail::OutputFile names(files.place() / "coordinates.txt");
  for (const std::string& name : coordinates) names.write(name + '\n');
  names.commit();

  std::error_code ignored;
  const bool replaces = exists(folder / "coordinates.txt", ignored);
  std::vector<fs::path> old, fresh;
  for (const char* name : {"M.mtx", "C.mtx", "K.mtx", "shapes.mtx", "coordinates.txt"}) {
    const bool is_written = exists(files.place() / name, ignored);  // A solid has no C.
    if (is_written && !replaces)
      detail::check_is_ours(folder / name, [](std::string_view /*start*/) { return false; });
    if (is_written || replaces) old.emplace(old.begin(), name);
    if (is_written) fresh.emplace_back(name);
    if (is_written && replaces) detail::wait_for_disk(files.place() / name);
  }
  files.replace(old, fresh);
}

}  // namespace turnbuckle::app
