#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace turnbuckle::app {

/// Writes coordinates.txt, and the matrices that `write` puts in the place that it is given. Old
/// files stay until all the new ones are written, and the folder never has some of each.
void write_mode_files(const std::filesystem::path& folder, std::span<const std::string> coordinates,
                      const std::function<void(const std::filesystem::path& place)>& write);

}  // namespace turnbuckle::app
