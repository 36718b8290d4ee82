// Only exported functions may be here: a private one would draw a hidden copy of this file, and of
// the message, into a higher module's shared library.
#include <algorithm>
#include <cstring>

#include "bindings/c/guard.hpp"

namespace {

// Fixed, so that running out of memory can be reported.
thread_local char message[turnbuckle::c::message_room];

bool continues_a_character(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

void tb_set_last_message(const char* text) {
  const std::string_view given = text == nullptr ? "" : text;
  std::size_t length = given.size();
  const std::string_view ending = length < sizeof message ? "" : "...";
  if (!ending.empty()) {
    length = sizeof message - sizeof "...";
    while (length > 0 && continues_a_character(given[length])) --length;
  }
  std::memmove(message, given.data(), length);
  *std::ranges::copy(ending, message + length).out = '\0';
}

const char* tb_last_message() { return message; }
