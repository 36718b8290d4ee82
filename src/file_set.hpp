#pragma once

#include <filesystem>
#include <span>

namespace turnbuckle::detail {

/// Files that belong together. They are written in a hidden place within their folder, which is
/// removed with this, and the old ones stay until all the new ones are whole.
class FileSet {
 public:
  explicit FileSet(std::filesystem::path folder);
  FileSet(const FileSet&) = delete;
  FileSet& operator=(const FileSet&) = delete;
  ~FileSet();

  const std::filesystem::path& place() const { return place_; }

  /// Moves out the `old` files that are there, and then moves in the `fresh` ones, each list in
  /// its order. So an index that goes first and comes last is never beside a mixed set. Names are
  /// from the folder, though all lie side by side in the place. If a move fails, all are undone,
  /// and it throws Error.
  void replace(std::span<const std::filesystem::path> old,
               std::span<const std::filesystem::path> fresh) const;

 private:
  std::filesystem::path folder_, place_;
};

}  // namespace turnbuckle::detail
