#include "scene/recording/records.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "turnbuckle/core/error.hpp"

namespace turnbuckle::detail {
namespace {

constexpr std::uint32_t version = 1;
using Prefix = std::array<std::uint32_t, 3>;  // The kind, the size and the checksum.

std::uint32_t adler32(std::string_view bytes) {
  constexpr std::size_t run = 1 << 20;  // The sums cannot overflow within this.
  std::uint64_t low = 1;
  std::uint64_t high = 0;
  for (std::size_t start = 0; start < bytes.size(); start += run) {
    for (const char byte : bytes.substr(start, run)) {
      low += static_cast<unsigned char>(byte);
      high += low;
    }
    low %= 65521;
    high %= 65521;
  }
  return static_cast<std::uint32_t>(high << 16 | low);
}

}  // namespace

std::string recording_start() {
  return std::string(recording_magic).append(bytes_in(std::array{version}));
}

void append_record(std::string& bytes, RecordKind kind,
                   std::initializer_list<std::string_view> parts) {
  const std::size_t start = bytes.size();
  bytes.append(sizeof(Prefix), '\0');
  for (const std::string_view part : parts) bytes += part;
  const std::string_view payload = std::string_view(bytes).substr(start + sizeof(Prefix));
  const Prefix prefix{static_cast<std::uint32_t>(kind), static_cast<std::uint32_t>(payload.size()),
                      adler32(payload)};
  std::memcpy(&bytes[start], prefix.data(), sizeof prefix);
}

RecordReader::RecordReader(const std::filesystem::path& path) {
  std::error_code failure;
  left_ = file_size(path, failure);
  if (!failure) file_.open(path, std::ios::binary);
  if (!failure && !file_.is_open() && errno == ENOMEM) throw std::bad_alloc();
  if (!file_.is_open()) {
    throw Error(ErrorCode::file_access, path.string(),
                "there is no recording here that can be read",
                "Name a folder that `turnbuckle run` wrote frames to");
  }
  std::string magic(recording_magic.size(), '\0');
  std::uint32_t found = 0;
  file_.read(magic.data(), std::ssize(magic)).read(reinterpret_cast<char*>(&found), sizeof found);
  if (!file_ || magic != recording_magic || found == 0) {
    throw Error(ErrorCode::invalid_file, path.string(), "it is not a recording",
                "Run the scene again, and copy the result as a binary file");
  }
  if (found > version) {
    throw Error(
        ErrorCode::unsupported, path.string(),
        fmt::format("its format is version {}, and this release reads up to {}", found, version),
        "Use a later release");
  }
  left_ -= magic.size() + sizeof found;
}

bool RecordReader::next() {
  Prefix prefix{};
  if (!file_.read(reinterpret_cast<char*>(prefix.data()), sizeof prefix)) return false;
  const auto [kind, size, checksum] = prefix;
  if (sizeof prefix + size > left_) return false;
  left_ -= sizeof prefix + size;
  kind_ = static_cast<RecordKind>(kind);
  payload_.resize(size);
  return file_.read(payload_.data(), size) && adler32(payload_) == checksum;
}

double RecordReader::time() const {
  double time = 0;
  if (payload_.size() >= sizeof time) std::memcpy(&time, payload_.data(), sizeof time);
  return time;
}

}  // namespace turnbuckle::detail
