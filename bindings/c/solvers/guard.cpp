#include "bindings/c/guard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <new>
#include <utility>

namespace turnbuckle::c {
namespace {

tb_status fail_with(tb_status status, std::initializer_list<std::string_view> pieces) noexcept {
  char text[message_room + 1];
  std::size_t length = 0;
  for (const std::string_view piece : pieces)
    length += piece.copy(text + length, message_room - length);
  text[length] = '\0';
  tb_set_last_message(text);
  return status;
}

tb_status status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return TB_INVALID_ARGUMENT;
    case ErrorCode::invalid_file:
      return TB_INVALID_FILE;
    case ErrorCode::file_access:
      return TB_FILE_ACCESS;
    case ErrorCode::limit_exceeded:
      return TB_LIMIT_EXCEEDED;
    case ErrorCode::unsupported:
      return TB_UNSUPPORTED;
    case ErrorCode::device:
      return TB_DEVICE_ERROR;
  }
  return TB_INTERNAL_ERROR;
}

/// Without the place where that is a C++ function, which the caller has never heard of.
std::string_view text_of(const Error& error) {
  const std::string_view text = error.what();
  const std::string_view place = error.place();
  const bool is_function = error.code() == ErrorCode::invalid_argument &&
                           place.find("::") != place.npos && place.find("Options::") == place.npos;
  return is_function ? text.substr(place.size() + 2) : text;
}

/// Puts the C names in place of the C++ ones that the library's messages have.
tb_status fail_in_c(tb_status status, const char* function, std::string_view text) noexcept {
  static constexpr std::pair<std::string_view, std::string_view> names[] = {
      {"SolverOptions::iterative.", "options.iterative_"},
      {"SolverOptions::", "options."},
      {"Call factor()", "Call tb_solver_factor()"},
      {"Part::whole", "TB_WHOLE"}};
  for (const auto& [cpp, in_c] : names) {
    const std::size_t at = text.find(cpp);
    if (at == text.npos) continue;
    return fail_with(status,
                     {function, ": ", text.substr(0, at), in_c, text.substr(at + cpp.size())});
  }
  return fail(status, function, text);
}

}  // namespace

// No default, so that the compiler names a Status that has no constant.
tb_status to_c(Status status) noexcept {
  switch (status) {
    case Status::ok:
      return TB_OK;
    case Status::singular:
      return TB_SINGULAR;
    case Status::not_positive_definite:
      return TB_NOT_POSITIVE_DEFINITE;
    case Status::not_symmetric:
      return TB_NOT_SYMMETRIC;
    case Status::not_finite:
      return TB_NOT_FINITE;
    case Status::needs_pivoting:
      return TB_NEEDS_PIVOTING;
    case Status::unstable:
      return TB_UNSTABLE;
    case Status::no_convergence:
      return TB_NO_CONVERGENCE;
    case Status::too_many_contacts:
      return TB_TOO_MANY_CONTACTS;
  }
  return TB_INTERNAL_ERROR;
}

tb_status fail(tb_status status, const char* function, std::string_view text) noexcept {
  return fail_with(status, {function, ": ", text});
}

tb_status report(const char* function, Status status) noexcept {
  return status == Status::ok ? TB_OK : fail(to_c(status), function, to_string(status));
}

tb_status report_exception(const char* function) noexcept {
  constexpr std::string_view no_memory = "out of memory. Free some, or use a smaller problem.";
  try {
    throw;
  } catch (const Error& error) {
    return fail_in_c(status_of(error.code()), function, text_of(error));
  } catch (const std::bad_alloc&) {
    return fail(TB_OUT_OF_MEMORY, function, no_memory);
  } catch (const std::length_error&) {
    return fail(TB_OUT_OF_MEMORY, function, no_memory);
  } catch (const std::exception& error) {
    return fail_with(TB_INTERNAL_ERROR, {function, ": ", error.what(), ". Please report this."});
  } catch (...) {
    return fail(TB_INTERNAL_ERROR, function, "an unknown exception. Please report this.");
  }
}

void refuse(const char* name, std::string problem, std::string remedy) {
  throw Error(ErrorCode::invalid_argument, name, std::move(problem), std::move(remedy));
}

void refuse_null(const char* name) { refuse(name, "it is NULL", "Give a valid pointer"); }

void refuse_range(const char* name, std::int64_t value, std::int64_t least, std::int64_t most) {
  refuse(name, fmt::format("it is {}", value),
         least > most ? "There are none to choose from" : fmt::format("Use {} to {}", least, most));
}

void refuse_handle(const void* handle, const char* kind) {
  refuse(kind,
         handle == nullptr ? "the handle is NULL" : "the handle is of another kind, or destroyed",
         "Give one that was made without failure");
}

std::size_t checked_size(const char* name, std::size_t size) {
  // The upper bound stops a struct that was never initialised from being read far beyond its end.
  if (size > sizeof size && size <= 4096 && size % sizeof(std::int32_t) == 0) return size;
  refuse(name, fmt::format("its size is {}", size),
         "Call the struct's initialiser if it has one, or else set `size` to its sizeof");
}

void read_bytes(const char* name, const void* given, void* known, std::size_t known_size) {
  std::size_t size = 0;
  std::memcpy(&size, given, sizeof size);
  const std::span bytes(static_cast<const std::byte*>(given), checked_size(name, size));
  const std::size_t shared = std::min(size, known_size);
  if (std::ranges::any_of(bytes.subspan(shared), [](std::byte b) { return b != std::byte{}; })) {
    throw Error(ErrorCode::unsupported, name,
                fmt::format("it sets a member that version {} does not have", tb_version()),
                "Link a newer library, or leave that member at 0");
  }
  std::memcpy(known, given, shared);
}

void write_bytes(const char* name, void* out, std::size_t size, const void* known,
                 std::size_t known_size) {
  std::memset(out, 0, checked_size(name, size));
  std::memcpy(out, known, std::min(size, known_size));
  std::memcpy(out, &size, sizeof size);
}

}  // namespace turnbuckle::c
