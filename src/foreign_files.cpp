#include "src/foreign_files.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "src/encoding.hpp"
#include "src/text.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {

namespace fs = std::filesystem;

fs::path in_any_case(const fs::path& path) {
  constexpr std::size_t longest = 4096;  // No system opens more, and this recurses.
  std::error_code failure;
  if (!path.has_filename() || path.native().size() >= longest || exists(path, failure)) return path;
  const fs::path folder = in_any_case(path.parent_path());
  if (exists(folder / path.filename(), failure)) return folder / path.filename();
  const std::string name = lower_case(path.filename().string());
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure), end;
       !failure && entry != end; entry.increment(failure)) {
    const fs::path found = entry->path().filename();
    if (lower_case(found.string()) == name) return folder / found;
  }
  return path;
}

void refuse_stand_in(const fs::path& path, std::string_view start) {
  if (start.starts_with("version https://git-lfs.")) {
    throw Error(ErrorCode::invalid_file, path.string(), "this is only a pointer of Git LFS",
                "Fetch the file itself with git lfs pull");
  }
  // Those of gzip, zip, xz, Zstandard and bzip2.
  constexpr std::array signatures{"\x1F\x8B\x08", "PK\x03\x04", "\xFD\x37zXZ", "\x28\xB5\x2F\xFD",
                                  "BZh91AY&SY"};
  if (std::ranges::any_of(signatures, [&](const char* one) { return start.starts_with(one); })) {
    throw Error(ErrorCode::invalid_file, path.string(), "this is a compressed file", "Unpack it");
  }
}

bool seems_copied_as_text(std::string_view bytes) {
  if (bytes.find("\xEF\xBF\xBD") != std::string_view::npos && to_utf8(std::string(bytes)) == bytes)
    return true;
  const auto is_bare_feed = [](char before, char byte) { return byte == '\n' && before != '\r'; };
  return bytes.find("\r\n") != std::string_view::npos &&
         std::ranges::adjacent_find(bytes, is_bare_feed) == bytes.end();
}

}  // namespace turnbuckle::detail
