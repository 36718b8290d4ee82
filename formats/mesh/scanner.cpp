#include "formats/mesh/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/mesh/mesh_file.hpp"
#include "src/encoding.hpp"
#include "src/files.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail {
namespace {

bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }
bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

}  // namespace

Scanner::Scanner(const std::filesystem::path& path)
    : file_(path.string()), bytes_(read_bytes(path, largest_mesh_file)) {
  if (looks_binary(bytes_)) return;
  bytes_ = to_utf8(std::move(bytes_));
  for (std::size_t at = 0; (at = bytes_.find("\xC2\xA0", at)) != std::string::npos;) {
    bytes_.replace(at, 2, "  ");  // A no-break space.
  }
}

std::string Scanner::place() const {
  if (is_binary_) return fmt::format("{}, byte {}", file_, last_);
  Lines lines(std::string_view(bytes_).substr(0, last_ + 1));
  while (lines.next()) {
  }
  return fmt::format("{}:{}", file_, std::max<std::size_t>(lines.number(), 1));
}

void Scanner::fail_short() const {
  fail("the file ends too soon", "Correct the count above, or copy the whole file again");
}

void Scanner::set_binary(std::endian order) {
  is_binary_ = true;
  order_ = order;
}

void Scanner::skip_blanks() {
  while (!at_end() && is_blank(bytes_[at_]) && !(in_row_ && ends_line(bytes_[at_]))) ++at_;
}

std::string_view Scanner::word() {
  skip_blanks();
  last_ = at_;
  while (!at_end() && !is_blank(bytes_[at_])) ++at_;
  return std::string_view(bytes_).substr(last_, at_ - last_);
}

std::string Scanner::peek() {
  const std::size_t at = at_;
  const std::size_t last = last_;
  std::string next = lower_case(word().substr(0, 100));
  at_ = at;
  last_ = last;
  return next;
}

std::string_view Scanner::peek_line() const {
  const std::string_view rest = std::string_view(bytes_).substr(at_);
  const auto first = std::ranges::find_if_not(rest, is_blank);
  return {first, std::find_if(first, rest.end(), ends_line)};
}

void Scanner::expect(std::string_view keyword) {
  const std::string_view found = number_word();
  if (lower_case(found) == lower_case(keyword)) return;
  fail(fmt::format("{} stands where {} belongs", in_quotes(found), keyword),
       "Correct the count above it, or export the mesh again");
}

std::string_view Scanner::line() {
  if (at_end()) fail_short();
  last_ = at_;
  while (!at_end() && !ends_line(bytes_[at_])) ++at_;
  const std::string_view text = std::string_view(bytes_).substr(last_, at_ - last_);
  if (!at_end()) at_ += bytes_.compare(at_, 2, "\r\n") == 0 ? 2 : 1;
  return text;
}

void Scanner::skip_past(std::string_view keyword) {
  const std::string wanted = lower_case(keyword);
  for (std::size_t at = at_; (at = bytes_.find(keyword[0], at)) != std::string::npos; ++at) {
    const std::size_t end = at + keyword.size();
    if (end > bytes_.size() || (end < bytes_.size() && !is_blank(bytes_[end]))) continue;
    if (lower_case(std::string_view(bytes_).substr(at, keyword.size())) != wanted) continue;
    at_ = end;
    return;
  }
  fail(fmt::format("the section has no {}", in_quotes(keyword)), "Copy the whole file again");
}

void Scanner::start_numbers() {
  if (is_binary_ && !at_end()) line();
}

void Scanner::start_row() {
  if (is_binary_) return;
  skip_blanks();
  in_row_ = true;
}

void Scanner::end_row() {
  if (is_binary_) return;
  if (const std::string_view more = word(); !more.empty()) {
    fail(fmt::format("{} is one number too many for the line", in_quotes(more)),
         "Check the count above it, and give each item a line of its own");
  }
  in_row_ = false;
}

std::string_view Scanner::number_word() {
  const std::string_view text = word();
  if (text.empty() && at_end()) fail_short();
  return text;
}

std::uint64_t Scanner::bits(std::size_t width) {
  last_ = at_;
  if (bytes_.size() - at_ < width) fail_short();
  std::uint64_t value = 0;
  for (std::size_t k = 0; k < width; ++k) {
    const char byte = bytes_[at_ + (order_ == std::endian::big ? k : width - 1 - k)];
    value = value << 8 | static_cast<unsigned char>(byte);
  }
  at_ += width;
  return value;
}

std::int64_t Scanner::integer(std::size_t width, bool is_signed) {
  if (!is_binary_) return as_integer(number_word());
  const std::size_t spare = is_signed ? 64 - 8 * width : 0;
  return static_cast<std::int64_t>(bits(width) << spare) >> spare;
}

double Scanner::real(std::size_t width) {
  if (!is_binary_) return as_real(number_word());
  if (width == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits(4)));
  return std::bit_cast<double>(bits(8));
}

void Scanner::skip_numbers(std::uint64_t count, std::size_t width) {
  if (count > (bytes_.size() - at_) / (is_binary_ ? width : 1)) fail_short();
  if (is_binary_) {
    at_ += count * width;
    return;
  }
  for (std::uint64_t k = 0; k < count; ++k) {
    // NaN is harmless in what is passed over, and a word is not.
    if (const std::string_view text = number_word(); !parse_real(text)) as_real(text);
  }
}

}  // namespace turnbuckle::detail
