// Only exported functions may be here: a private one would draw a hidden copy of this file, and of
// the message, into a higher module's shared library.
#include <algorithm>

#include "bindings/c/guard.hpp"

namespace {

// Fixed, so that running out of memory can be reported.
thread_local char message[2048];

bool continues_a_character(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

void tb_detail_set_message(const std::string_view* pieces, std::size_t count) noexcept {
  // A piece may be the old message, which a caller passed back as a name.
  char text[sizeof message];
  std::size_t length = 0;
  for (const std::string_view piece : std::span(pieces, count)) {
    length += piece.copy(text + length, sizeof text - length);
  }
  if (length == sizeof text) {
    length -= sizeof "...";
    while (length > 0 && continues_a_character(text[length])) --length;
    length += std::string_view("...").copy(text + length, 3);
  }
  *std::copy_n(text, length, message) = '\0';
}

const char* tb_last_message() { return message; }
