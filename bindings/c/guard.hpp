#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "turnbuckle/c/core.h"
#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/status.hpp"

// What stands between a C caller and the library. The checks throw Error, so they belong inside
// guard(). Nothing here allocates on success. A `name` is that of the C argument or member.
namespace turnbuckle::c {

inline constexpr std::size_t message_room = 2048;

tb_status to_c(Status status) noexcept;

/// Sets the message to "function: text", without allocating, and returns the status.
tb_status fail(tb_status status, const char* function, std::string_view text) noexcept;
/// TB_OK, or fail() with the status's name.
tb_status report(const char* function, Status status) noexcept;
/// Only within a catch block.
tb_status report_exception(const char* function) noexcept;

/// The whole of a C function: `return guard(__func__, [&] { ... });`. The body returns nothing, a
/// Status, or a tb_status whose message it has set.
template <class Body>
tb_status guard(const char* function, Body&& body) noexcept {
  try {
    using Result = std::invoke_result_t<Body>;
    if constexpr (std::is_void_v<Result>) {
      body();
      return TB_OK;
    } else if constexpr (std::is_same_v<Result, Status>) {
      return report(function, body());
    } else {
      static_assert(std::is_same_v<Result, tb_status>);
      return body();
    }
  } catch (...) {
    return report_exception(function);
  }
}

/// Throws ErrorCode::invalid_argument.
[[noreturn]] void refuse(const char* name, std::string problem, std::string remedy);
[[noreturn]] void refuse_null(const char* name);
[[noreturn]] void refuse_range(const char* name, std::int64_t value, std::int64_t least,
                               std::int64_t most);
[[noreturn]] void refuse_handle(const void* handle, const char* kind);

template <class T>
T* not_null(const char* name, T* pointer) {
  if (pointer == nullptr) refuse_null(name);
  return pointer;
}

/// Both ends are allowed.
inline std::int64_t in_range(const char* name, std::int64_t value, std::int64_t least,
                             std::int64_t most) {
  if (value < least || value > most) refuse_range(name, value, least, most);
  return value;
}

/// For an enum whose C constants have the same numbers, from 0 to `last`.
template <class Enum>
Enum to_enum(const char* name, std::int32_t value, Enum last) {
  return static_cast<Enum>(in_range(name, value, 0, static_cast<std::int64_t>(last)));
}

/// More elements than any machine holds, and few enough that their bytes can be counted.
inline constexpr std::int64_t max_count = PTRDIFF_MAX >> (sizeof(void*) == 8 ? 19 : 3);

/// A caller's array, which may be null only if it is empty.
template <class T>
std::span<T> to_span(const char* name, T* data, std::int64_t count) {
  if (count < 0 || count > max_count) {
    refuse(name, "its length is " + std::to_string(count), "Give the number of its elements");
  }
  return {count > 0 ? not_null(name, data) : data, static_cast<std::size_t>(count)};
}

// Handles

/// The only base of what a handle points to, which has no virtual functions, and names itself:
/// `struct tb_thing : Handle<tb_thing> { static constexpr const char* kind = "tb_thing"; ... };`
template <class Object>
class Handle {
 public:
  // NOLINTBEGIN(bugprone-crtp-constructor-accessibility): an aggregate's maker calls these.
  Handle() = default;
  Handle(const Handle&) = default;
  // NOLINTEND(bugprone-crtp-constructor-accessibility)
  Handle& operator=(const Handle&) = default;
  // Volatile, or the store is dropped. It catches most uses after destruction, but cannot promise.
  ~Handle() { *static_cast<volatile std::uint64_t*>(&tag_) = 0; }

  /// The FNV-1a hash of the kind's name, so no table of kinds is needed.
  static consteval std::uint64_t tag() {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char letter : std::string_view(Object::kind)) {
      hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    }
    return hash;
  }

 private:
  std::uint64_t tag_ = tag();
};

/// The object, if the handle is one of its kind.
template <class Object>
Object& checked(Object* handle) {
  static_assert(!std::is_polymorphic_v<Object>, "The tag must come first");
  std::uint64_t tag = 0;
  if (handle != nullptr) std::memcpy(&tag, static_cast<const void*>(handle), sizeof tag);
  if (tag != Object::tag()) refuse_handle(handle, Object::kind);
  return *handle;
}

/// Where a new handle goes. Call this first: it is null from then on, unless it is assigned.
template <class Object>
Object*& cleared(const char* name, Object** out) {
  return *not_null(name, out) = nullptr;
}

/// The whole of a tb_..._destroy().
template <class Object>
tb_status destroy(const char* function, Object* handle) noexcept {
  return guard(function, [&] {
    if (handle != nullptr) delete &checked(handle);
  });
}

// Structs that can grow. None may end in padding, since a member added there would not change the
// size. The default of a member that is added later must be 0.

/// Refuses a size that no release of a struct can have.
std::size_t checked_size(const char* name, std::size_t size);
void read_bytes(const char* name, const void* given, void* known, std::size_t known_size);
void write_bytes(const char* name, void* out, std::size_t size, const void* known,
                 std::size_t known_size);

/// The caller's struct over the defaults, or just those if it is null.
template <class Struct>
Struct read_struct(const char* name, const Struct* given, Struct defaults) {
  if (given != nullptr) read_bytes(name, given, &defaults, sizeof defaults);
  return defaults;
}

/// The body of an initialiser. `defaults.size` is not read.
template <class Struct>
void init_struct(const char* name, Struct* out, std::size_t size, const Struct& defaults) {
  write_bytes(name, not_null(name, out), size, &defaults, sizeof defaults);
}

/// Fills as much of a result as the caller has room for. `result.size` is not read.
template <class Struct>
void write_struct(const char* name, Struct* out, const Struct& result) {
  std::size_t size = 0;
  std::memcpy(&size, not_null(name, out), sizeof size);
  write_bytes(name, out, size, &result, sizeof result);
}

}  // namespace turnbuckle::c
