#include "apps/mode_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <vector>

#include "src/files.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::app {
namespace {

namespace fs = std::filesystem;

void move_files(const fs::path& place, const fs::path& folder) {
  std::vector<fs::path> names;
  for (const auto& entry : fs::directory_iterator(place)) names.push_back(entry.path().filename());
  for (const fs::path& name : names) fs::remove(folder / name);
  for (const fs::path& name : names) fs::rename(place / name, folder / name);
}

}  // namespace

void write_mode_files(const fs::path& folder, std::span<const std::string> coordinates,
                      const std::function<void(const fs::path& place)>& write) {
  detail::make_folder(folder);
  const fs::path place = folder / fmt::format("modes.{}.partial", getpid());
  std::error_code ignored;
  remove_all(place, ignored);
  detail::make_folder(place);
  try {
    write(place);
    detail::OutputFile names(place / "coordinates.txt");
    for (const std::string& name : coordinates) names.write(name + '\n');
    names.commit();
    move_files(place, folder);
  } catch (const fs::filesystem_error& failure) {
    remove_all(place, ignored);
    throw Error(ErrorCode::file_access, failure.path1().string(),
                "cannot be replaced: " + failure.code().message(),
                "Move it, or choose another folder");
  } catch (...) {
    remove_all(place, ignored);
    throw;
  }
  remove(place, ignored);
}

}  // namespace turnbuckle::app
