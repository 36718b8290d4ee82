#pragma once

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>
#include <string>

// JSON that is written as it is made. A tree of nlohmann's allocates as it is destroyed, so it
// would end the process if memory ran out.
namespace turnbuckle::detail::json {

template <class T>
std::string text_of(const T& value);

class List {
 public:
  template <class T>
  List& add(const T& value) {
    if (!items_.empty()) items_ += ',';
    items_ += text_of(value);
    return *this;
  }
  std::string text() const { return fmt::format("[{}]", items_); }

 private:
  std::string items_;
};

class Object {
 public:
  template <class T>
  Object& add(const char* key, const T& value) {
    members_ += fmt::format(R"({}"{}":{})", members_.empty() ? "" : ",", key, text_of(value));
    return *this;
  }
  std::string text() const { return fmt::format("{{{}}}", members_); }

 private:
  std::string members_;
};

template <class T>
std::string text_of(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(value) ? fmt::format("{}", value) : "null";
  } else if constexpr (std::is_integral_v<T>) {
    return fmt::format("{}", value);
  } else if constexpr (std::is_convertible_v<T, std::string>) {
    return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  } else if constexpr (std::ranges::range<T>) {
    List list;
    for (const auto& item : value) list.add(item);
    return list.text();
  } else {
    return value.text();
  }
}

}  // namespace turnbuckle::detail::json
