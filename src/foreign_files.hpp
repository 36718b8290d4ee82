#pragma once

#include <filesystem>
#include <string_view>

// What happens to files on their way from other systems.
namespace turnbuckle::detail {

/// The path, or if there is no such file, one that differs only in the case of its letters.
std::filesystem::path in_any_case(const std::filesystem::path& path);

/// Throws Error if a file with this start only stands for the one that is meant: if it is
/// compressed, or is a pointer of Git LFS.
void refuse_stand_in(const std::filesystem::path& path, std::string_view start);

/// Whether binary data has the signs of a copy in text mode: a CR before every LF, or UTF-8's
/// replacement for every byte that did not fit. A few numbers may have them by chance.
bool seems_copied_as_text(std::string_view bytes);

}  // namespace turnbuckle::detail
