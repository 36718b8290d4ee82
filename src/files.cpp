#include "src/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <tuple>
#include <utility>

#include "src/encoding.hpp"
#include "src/foreign_files.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {
namespace {

namespace fs = std::filesystem;

std::string last_failure() { return std::generic_category().message(errno); }

/// Without this, a power cut soon after a rename can leave an empty file in place of the old one.
/// A new file has nothing to lose, and is spared the wait.
bool sync_if_replacing(std::FILE* file, const fs::path& destination) {
  if (std::fflush(file) != 0) return false;
  return access(destination.c_str(), F_OK) != 0 || fsync(fileno(file)) == 0 || errno == EINVAL;
}

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

std::string read_file(const fs::path& path, std::size_t byte_limit, bool is_text) {
  const auto unreadable = [&] {
    return Error(ErrorCode::file_access, path.string(), "cannot be read: " + last_failure(),
                 "Check the path and its permissions");
  };
  const auto check_size = [&](std::uintmax_t size) {
    if (size <= byte_limit) return;
    throw Error(ErrorCode::limit_exceeded, path.string(),
                fmt::format("the file is larger than the limit of {} MiB", byte_limit >> 20),
                "Check that this is the file you meant");
  };
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
  if (!file) throw unreadable();
  // Any other device may have no end.
  if ((is_character_file(status) || is_block_file(status)) && isatty(fileno(file.get())) == 0 &&
      fs::canonical(path, failure) != "/dev/null") {
    throw Error(ErrorCode::file_access, path.string(), "this is a device", "Name a file or a pipe");
  }
  if (const auto size = fs::file_size(path, failure); !failure) check_size(size);

  std::string bytes;
  std::array<char, 1 << 14> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    check_size(bytes.size());
    if (bytes.size() == count) refuse_stand_in(path, bytes);
    if (is_text && bytes.size() == count && looks_binary(bytes)) {
      throw Error(ErrorCode::invalid_file, path.string(), "this is not a text file",
                  "Unpack it if it is compressed, or save it as UTF-8");
    }
  }
  if (std::ferror(file.get()) != 0) throw unreadable();
  if (is_fifo(status) && bytes.empty()) {
    throw Error(ErrorCode::file_access, path.string(), "nothing was written to this pipe",
                "Check the program that writes to it");
  }
  return bytes;
}

}  // namespace

std::string read_bytes(const fs::path& path, std::size_t byte_limit) {
  return read_file(path, byte_limit, false);
}

std::string read_text_file(const fs::path& path, std::size_t byte_limit) {
  return to_utf8(read_file(path, byte_limit, true));
}

std::string start_of(const fs::path& path, std::size_t most) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return "";
  std::string start(most, '\0');
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
  if (!file && errno == ENOMEM) throw std::bad_alloc();
  start.resize(file ? std::fread(start.data(), 1, most, file.get()) : 0);
  return start;
}

void check_is_ours(const fs::path& path, bool (*is_ours)(std::string_view start)) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored) || is_empty(path, ignored)) return;
  if (is_ours(start_of(path, std::min<std::uintmax_t>(file_size(path, ignored), 1 << 24)))) return;
  throw Error(ErrorCode::file_access, path.string(),
              "it would be replaced, but Turnbuckle did not write it",
              "Move it, or choose another place for the results");
}

void make_folder(const fs::path& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) {
    throw Error(ErrorCode::file_access, path.string(),
                "the folder cannot be made: " + failure.message(),
                "Choose another folder for the results");
  }
}

fs::path target_of(const fs::path& path) {
  std::error_code ignored;
  return is_symlink(path, ignored) && exists(path, ignored) ? canonical(path) : path;
}

void wait_for_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

OutputFile::OutputFile(const fs::path& path) : destination_(path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = std::fopen(path.c_str(), "wb");
  } else {
    destination_ = target_of(path);
    // Another thread may be writing the same file, or a process with this number may have died.
    unsigned serial = 0;
    do {
      temporary_ = destination_;
      temporary_ += fmt::format(".{}-{}.partial", getpid(), serial++);
      file_ = std::fopen(temporary_.c_str(), "wbx");
    } while (file_ == nullptr && errno == EEXIST);
    if (file_ != nullptr && fs::exists(status)) {
      fs::permissions(temporary_, status.permissions(), ignored);
    }
  }
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
}

void OutputFile::commit() {
  if (!temporary_.empty() && !sync_if_replacing(file_, destination_)) fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  temporary_.clear();
}

bool OutputFile::put(std::string& text, bool whole_lines) noexcept {
  const int descriptor = fileno(file_);
  std::size_t written = 0;
  while (written < text.size()) {
    const ssize_t count = ::write(descriptor, text.data() + written, text.size() - written);
    if (count < 0 && errno != EINTR) break;
    written += count > 0 ? count : 0;
  }
  const bool is_whole = written == text.size();
  if (!is_whole && whole_lines) {
    const int cause = errno;
    const std::size_t kept = std::string_view(text.data(), written).rfind('\n') + 1;
    std::ignore =
        ftruncate(descriptor, lseek(descriptor, 0, SEEK_CUR) - static_cast<off_t>(written - kept));
    errno = cause;
  }
  text.clear();
  return is_whole;
}

void OutputFile::append(std::string& text, bool whole_lines) {
  if (std::fflush(file_) != 0) fail();
  if (!temporary_.empty() && !sync_if_replacing(file_, destination_)) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  temporary_.clear();
  if (!put(text, whole_lines)) fail();
}

void OutputFile::try_append(std::string& text, bool whole_lines) noexcept {
  if (file_ != nullptr && temporary_.empty()) put(text, whole_lines);
}

void OutputFile::fail() const {
  throw Error(ErrorCode::file_access, destination_.string(), "cannot be written: " + last_failure(),
              "Check that the folder exists, is writable and has room");
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace turnbuckle::detail
