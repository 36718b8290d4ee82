#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>

#include "scene/json.hpp"
#include "src/encoding.hpp"
#include "src/files.hpp"
#include "src/text.hpp"

namespace turnbuckle::detail {
namespace {

constexpr std::size_t largest_file = std::size_t{64} << 20;
constexpr std::size_t most_values = 4'000'000;
constexpr std::size_t deepest = 32;

struct Position {
  std::size_t line = 1;
  std::size_t token_line = 1;  // Of the last character that was not blank.
};

/// Walks the text for the parser, and notes the line that it has reached.
struct LineCounter {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  const char* at;
  Position* position;

  char operator*() const { return *at; }
  LineCounter& operator++() {
    if (*at == '\n' || (*at == '\r' && at[1] != '\n')) ++position->line;
    if (static_cast<unsigned char>(*at) > ' ') position->token_line = position->line;
    ++at;
    return *this;
  }
  bool operator==(const LineCounter& other) const { return at == other.at; }
};

const char* remedy_for(std::string_view reason) {
  const auto has = [&](const char* words) { return reason.find(words) != std::string_view::npos; };
  if (has("backslash") || has("'\\u'")) return "Write paths with forward slashes";
  if (has("end of input"))
    return "Look for an unclosed bracket, or a file that is empty or cut short";
  return "Look for a missing or extra comma, a curly quote, a decimal comma, NaN or an unclosed "
         "bracket";
}

class TreeBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit TreeBuilder(std::string file) : file_(std::move(file)) {}

  JsonNode parse(const std::string& text) {
    open_.assign(1, {});
    nlohmann::json::sax_parse(LineCounter{text.data(), &position_},
                              LineCounter{text.data() + text.size(), &position_}, this,
                              nlohmann::json::input_format_t::json, true, true);
    return std::move(open_.front().children.front());
  }

  bool null() override { return add(Kind::other); }
  bool boolean(bool value) override { return add(Kind::flag, value ? 1 : 0); }
  bool binary(binary_t& /*value*/) override { return add(Kind::other); }
  bool number_integer(number_integer_t value) override {
    return add(Kind::number, static_cast<double>(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return add(Kind::number, static_cast<double>(value));
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return add(Kind::number, value);
  }
  bool string(string_t& value) override { return add(Kind::text, 0, std::move(value)); }
  bool key(string_t& value) override {
    key_ = std::move(value);
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const nlohmann::detail::exception& error) override {
    // Keep the reason, and drop the parser's own prefix and its echo of the text.
    std::string reason = error.what();
    const std::size_t dash = reason.find(" - ");
    reason.erase(0, dash != std::string::npos ? dash + 3 : reason.find("] ") + 2);
    reason.resize(std::min({reason.size(), reason.find("; last read"), std::size_t{100}}));
    fail(ErrorCode::invalid_file, "this is not valid JSON: " + reason, remedy_for(reason));
  }

 private:
  using Kind = JsonNode::Kind;

  bool add(Kind kind, double number = 0, std::string text = {}) {
    if (++count_ > most_values) {
      fail(ErrorCode::limit_exceeded, fmt::format("there are more than {} values", most_values),
           "Build a mechanism of this size in code");
    }
    open_.back().children.push_back(
        {kind, position_.token_line, number, std::move(text), std::move(key_), {}});
    key_.clear();
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() > deepest) {
      fail(ErrorCode::limit_exceeded, fmt::format("brackets nest more than {} deep", deepest),
           "Check that this is a scene file");
    }
    add(kind);
    JsonNode node = std::move(open_.back().children.back());
    open_.push_back(std::move(node));
    return true;
  }

  bool close() {
    JsonNode node = std::move(open_.back());
    open_.pop_back();
    open_.back().children.back() = std::move(node);
    return true;
  }

  [[noreturn]] void fail(ErrorCode code, std::string problem, std::string remedy) const {
    throw Error(code,
                fmt::format("{}{}", file_.empty() ? "line " : file_ + ":", position_.token_line),
                std::move(problem), std::move(remedy));
  }

  std::string file_;
  Position position_;
  std::vector<JsonNode> open_;
  std::string key_;
  std::size_t count_ = 0;
};

/// Other parsers would keep one of them and say nothing.
void refuse_repeated_keys(const JsonNode& node, const std::string& file) {
  std::set<std::string_view> keys;
  for (const JsonNode& child : node.children) {
    if (node.kind == JsonNode::Kind::object && !keys.insert(child.key).second) {
      JsonValue(file, child)
          .fail(fmt::format("the key {} is given twice", in_quotes(child.key)), "Remove one");
    }
    refuse_repeated_keys(child, file);
  }
}

}  // namespace

JsonNode parse_json_file(const std::filesystem::path& path) {
  return TreeBuilder(path.string()).parse(read_scene_text(path));
}

JsonNode parse_json(std::string_view text, const std::string& name) {
  if (text.size() > largest_file) {
    throw Error(ErrorCode::limit_exceeded, name.empty() ? "scene" : name,
                fmt::format("the text is larger than the limit of {} MiB", largest_file >> 20),
                "Put its meshes in files of their own");
  }
  return TreeBuilder(name).parse(to_utf8(std::string(text)));
}

std::string read_scene_text(const std::filesystem::path& path) {
  return read_text_file(path, largest_file);
}

std::string scene_as_json(const std::string& text, const std::string& name) {
  refuse_repeated_keys(TreeBuilder(name).parse(text), name);
  return nlohmann::ordered_json::parse(text, nullptr, true, true).dump();
}

}  // namespace turnbuckle::detail
