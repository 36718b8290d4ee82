#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "turnbuckle/solvers/results.hpp"

namespace turnbuckle::app {

/// A command's results, printed as a table or as one JSON object. A key "a.b" is nested in JSON.
class Report {
 public:
  void count(std::string key, std::int64_t value) { items_.emplace_back(std::move(key), value); }
  void number(std::string key, double value) { items_.emplace_back(std::move(key), value); }
  void text(std::string key, std::string_view value) {
    items_.emplace_back(std::move(key), std::string(value));
  }
  void numbers(std::string key, std::vector<double> values) {
    items_.emplace_back(std::move(key), std::move(values));
  }
  void names(std::string key, std::vector<std::string> values) {
    items_.emplace_back(std::move(key), std::move(values));
  }

  /// `triplets` is the count in the file.
  void pattern(std::size_t triplets, std::size_t entries, Bandwidth bandwidth);
  void backend(const Analysis& analysis);

  std::string json() const;
  void print(bool as_json) const;

 private:
  using Item = std::variant<std::int64_t, double, std::string, std::vector<double>,
                            std::vector<std::string>>;
  std::vector<std::pair<std::string, Item>> items_;
};

/// To standard error.
void say(const std::string& message);

}  // namespace turnbuckle::app
