#include "apps/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "src/text.hpp"
#include "turnbuckle/core/error.hpp"

namespace turnbuckle::app {
namespace {

std::string shown(std::int64_t value) { return std::to_string(value); }
std::string shown(double value) { return fmt::format("{:.6g}", value); }
std::string shown(const std::string& value) { return value; }

std::string shown(const std::vector<double>& values) {
  return values.empty() ? "none" : fmt::format("{:.6g}", fmt::join(values, " "));
}

std::string shown(std::vector<std::string> names) {
  for (std::string& name : names) name = detail::in_quotes(name);
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

void Report::pattern(std::size_t triplets, std::size_t entries, Bandwidth bandwidth) {
  count("triplets", static_cast<std::int64_t>(triplets));
  count("entries", static_cast<std::int64_t>(entries));
  count("kl", bandwidth.lower);
  count("ku", bandwidth.upper);
}

void Report::backend(const Analysis& analysis) {
  text("backend", to_string(analysis.backend));
  text("reason", analysis.reason);
  text("device", analysis.device);
  text("instruction_set", to_string(analysis.instruction_set));
}

std::string Report::json() const {
  nlohmann::ordered_json object;
  for (auto [key, item] : items_) {
    std::ranges::replace(key, '.', '/');
    auto& place = object[nlohmann::ordered_json::json_pointer("/" + key)];
    std::visit([&](const auto& value) { place = value; }, item);
  }
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void Report::print(bool as_json) const {
  if (as_json) {
    fmt::print("{}\n", json());
  } else {
    for (auto [key, item] : items_) {
      std::ranges::replace_if(key, [](char letter) { return letter == '_' || letter == '.'; }, ' ');
      fmt::print("{:<21} {}\n", key,
                 std::visit([](const auto& value) { return shown(value); }, item));
    }
  }
  if (std::fflush(stdout) != 0) {
    throw Error(ErrorCode::file_access, "standard output", "cannot be written",
                "Check where it is sent");
  }
}

void say(const std::string& message) { std::fprintf(stderr, "turnbuckle: %s\n", message.c_str()); }

}  // namespace turnbuckle::app
