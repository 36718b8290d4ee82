#pragma once

#include <array>
#include <filesystem>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "turnbuckle/core/error.hpp"
#include "turnbuckle/core/index.hpp"

namespace turnbuckle::detail {

/// A JSON tree that remembers its lines, for messages.
struct JsonNode {
  enum class Kind { other, flag, number, text, list, object };
  Kind kind = Kind::other;
  std::size_t line = 1;
  double number = 0;
  std::string text;
  std::string key;  // In its parent.
  std::vector<JsonNode> children;
};

/// Comments are allowed.
JsonNode parse_json_file(const std::filesystem::path& path);
JsonNode parse_json(std::string_view text, const std::string& name);
std::string read_scene_text(const std::filesystem::path& path);
/// That text without its comments, for other parsers. It is checked only as JSON.
std::string scene_as_json(const std::string& text, const std::string& name);

/// A place in a JSON tree. Whatever is not as asked for throws Error with the file, line and path.
class JsonValue {
 public:
  /// The root. Both arguments must outlive every value taken from it.
  JsonValue(const std::string& file, const JsonNode& node) : file_(&file), node_(&node) {}

  JsonNode::Kind kind() const { return node_->kind; }
  bool flag() const;
  double number() const;
  Index whole(Index least = 0, Index most = std::numeric_limits<Index>::max()) const;
  const std::string& text() const;
  std::vector<JsonValue> items() const;
  std::vector<JsonValue> items(std::size_t count) const;
  /// Of the list under `key`; none if the key is absent.
  std::vector<JsonValue> items_of(std::string_view key) const;
  /// Of an object whose keys are the user's own.
  std::vector<JsonValue> members() const;
  const std::string& key() const { return node_->key; }
  const std::string& path() const { return path_; }
  /// The place of this text among `words`.
  std::size_t choice(std::string_view what, std::span<const std::string_view> words) const;

  template <std::size_t N>
  std::array<double, N> numbers() const {
    const std::vector<JsonValue> list = items(N);
    std::array<double, N> result{};
    for (std::size_t k = 0; k < N; ++k) result[k] = list[k].number();
    return result;
  }

  /// Refuses any other key, and any that is given twice.
  void allow_keys(std::span<const std::string_view> known) const;
  void allow_keys(std::initializer_list<std::string_view> known) const {
    allow_keys(std::span(known));
  }
  std::optional<JsonValue> find(std::string_view key) const;
  JsonValue operator[](std::string_view key) const;

  /// Leaves `value` alone if the key is absent.
  void read(std::string_view key, double& value) const;
  void read(std::string_view key, std::optional<double>& value) const;
  void read(std::string_view key, bool& value) const;
  template <std::size_t N>
  void read(std::string_view key, std::array<double, N>& value) const {
    if (const auto found = find(key)) value = found->numbers<N>();
  }

  /// The deepest value on a path such as "joints[2].spring.damping". Its errors name the whole
  /// path.
  JsonValue follow(std::string_view path) const;

  [[noreturn]] void fail(std::string problem, std::string remedy,
                         ErrorCode code = ErrorCode::invalid_file) const;
  /// For an error whose place is a path from this value.
  [[noreturn]] void rethrow(const Error& error) const;

 private:
  JsonValue child(const JsonNode& node) const;
  void expect(JsonNode::Kind kind, const char* what) const;

  const std::string* file_;
  const JsonNode* node_;
  std::string path_;
};

}  // namespace turnbuckle::detail
