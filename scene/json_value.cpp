#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "scene/json.hpp"
#include "scene/origins.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail {

using Kind = JsonNode::Kind;

void JsonValue::fail(std::string problem, std::string remedy, ErrorCode code) const {
  if (file_->empty())
    throw Error(code, path_.empty() ? "scene" : path_, std::move(problem), std::move(remedy));
  throw Error(code, fmt::format("{}:{}{}{}", *file_, node_->line, path_.empty() ? "" : ": ", path_),
              std::move(problem), std::move(remedy));
}

void JsonValue::rethrow(const Error& error) const {
  follow(path_ + (path_.empty() || error.place().empty() ? "" : ".") + error.place())
      .fail(error.problem(), error.remedy(), code_in_file(error));
}

void JsonValue::expect(Kind kind, const char* what) const {
  if (node_->kind == kind) return;
  fail(node_->kind == Kind::text
           ? fmt::format("the text {} does not belong here", in_quotes(node_->text))
           : "the value is of the wrong kind",
       fmt::format("Give {}", what));
}

JsonValue JsonValue::child(const JsonNode& node) const {
  JsonValue value(*file_, node);
  value.path_ = node_->kind == Kind::list
                    ? fmt::format("{}[{}]", path_, &node - node_->children.data())
                    : path_ + (path_.empty() ? "" : ".") + node.key;
  return value;
}

bool JsonValue::flag() const {
  expect(Kind::flag, "true or false, without quotes");
  return node_->number != 0;
}

double JsonValue::number() const {
  expect(Kind::number, "a number, without quotes");
  return node_->number;
}

Index JsonValue::whole(Index least, Index most) const {
  const double value = number();
  if (value < least || value > most || value != std::floor(value)) {
    fail(fmt::format("{} is out of range", value),
         fmt::format("Use a whole number from {} to {}", least, most));
  }
  return static_cast<Index>(value);
}

const std::string& JsonValue::text() const {
  expect(Kind::text, "text in double quotes");
  return node_->text;
}

std::vector<JsonValue> JsonValue::items() const {
  expect(Kind::list, "a list in [ ]");
  std::vector<JsonValue> list;
  list.reserve(node_->children.size());
  for (const JsonNode& node : node_->children) list.push_back(child(node));
  return list;
}

std::vector<JsonValue> JsonValue::items(std::size_t count) const {
  if (node_->kind == Kind::list && node_->children.size() != count) {
    fail(fmt::format("the list has {} items", node_->children.size()),
         fmt::format("Give {}", count));
  }
  return items();
}

std::vector<JsonValue> JsonValue::items_of(std::string_view key) const {
  const auto list = find(key);
  return list ? list->items() : std::vector<JsonValue>();
}

std::vector<JsonValue> JsonValue::members() const {
  expect(Kind::object, "keys and values in { }");
  std::vector<JsonValue> list;
  list.reserve(node_->children.size());
  for (const JsonNode& node : node_->children) list.push_back(child(node));
  return list;
}

std::size_t JsonValue::choice(std::string_view what,
                              std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, text());
  if (found == words.end()) {
    fail(fmt::format("the {} {} is unknown", what, in_quotes(text())), suggest(text(), words));
  }
  return found - words.begin();
}

void JsonValue::allow_keys(std::span<const std::string_view> known) const {
  expect(Kind::object, "keys and values in { }");
  for (const JsonNode& node : node_->children) {
    JsonValue place(*file_, node);
    place.path_ = path_;
    if (std::ranges::find(known, node.key) == known.end()) {
      place.fail(fmt::format("the key {} is unknown", in_quotes(node.key)),
                 suggest(node.key, known));
    }
    if (&*std::ranges::find(node_->children, node.key, &JsonNode::key) != &node) {
      place.fail(fmt::format("the key {} is given twice", in_quotes(node.key)), "Remove one");
    }
  }
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  expect(Kind::object, "keys and values in { }");
  const auto found = std::ranges::find(node_->children, key, &JsonNode::key);
  if (found == node_->children.end()) return std::nullopt;
  return child(*found);
}

JsonValue JsonValue::operator[](std::string_view key) const {
  if (auto found = find(key)) return *found;
  fail(fmt::format("the key \"{}\" is missing", key), "Add it");
}

void JsonValue::read(std::string_view key, double& value) const {
  if (const auto found = find(key)) value = found->number();
}

void JsonValue::read(std::string_view key, std::optional<double>& value) const {
  if (const auto found = find(key)) value = found->number();
}

void JsonValue::read(std::string_view key, bool& value) const {
  if (const auto found = find(key)) value = found->flag();
}

JsonValue JsonValue::follow(std::string_view path) const {
  for (const JsonNode& node : node_->children) {
    const JsonValue below = child(node);
    if (path == below.path_ || path.starts_with(below.path_ + '.') ||
        path.starts_with(below.path_ + '[')) {
      return below.follow(path);
    }
  }
  JsonValue deepest = *this;
  deepest.path_ = path;
  return deepest;
}

}  // namespace turnbuckle::detail
