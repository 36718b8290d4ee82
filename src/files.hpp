#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace turnbuckle::detail {

/// The file as it is. Throws Error if it cannot be read or is larger than `byte_limit`.
std::string read_bytes(const std::filesystem::path& path, std::size_t byte_limit);

/// The file as UTF-8 without a byte-order mark. UTF-16 with a mark, and Windows-1252, are
/// converted. Throws Error if it cannot be read, is binary, or is larger than `byte_limit`.
std::string read_text_file(const std::filesystem::path& path, std::size_t byte_limit);

/// The first bytes of a regular file, or else nothing.
std::string start_of(const std::filesystem::path& path, std::size_t most = 4096);

/// Throws Error if a file is there, is not empty, and does not start as one of ours does.
void check_is_ours(const std::filesystem::path& path, bool (*is_ours)(std::string_view start));

/// With its parents. Throws Error if it cannot.
void make_folder(const std::filesystem::path& path);

/// What a link points to, which is replaced in place of the link; or else the path itself.
std::filesystem::path target_of(const std::filesystem::path& path);

/// For a file that is about to replace another, so that a power cut cannot leave it empty.
void wait_for_disk(const std::filesystem::path& path);

/// Writes beside the destination and renames on commit(), so that the destination is at all times
/// either the old file or the whole new one. Pipes and devices are written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void commit();

  /// For a file that is to outlast a run that is killed. The first call puts it in place. The text
  /// is emptied, and what of it is written stays, however this ends. With `whole_lines`, a line
  /// that finds no room is taken back.
  void append(std::string& text, bool whole_lines = false);
  /// The same for a destructor. It does nothing to a file that is not yet in place.
  void try_append(std::string& text, bool whole_lines = false) noexcept;

 private:
  [[noreturn]] void fail() const;
  bool put(std::string& text, bool whole_lines) noexcept;

  std::filesystem::path destination_;
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
};

/// Through an OutputFile.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace turnbuckle::detail
