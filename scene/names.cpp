#include "scene/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "src/text.hpp"

namespace turnbuckle::detail {
namespace {

constexpr std::array kind_words{"body",  "joint",      "force", "constraint",
                                "input", "deformable", "tool",  "probe column"};

template <class Part>
std::string name_of(const Part& part) {
  return part.name;
}

template <class... Kinds>
std::string name_of(const std::variant<Kinds...>& part) {
  return std::visit([](const auto& own) { return own.name; }, part);
}

template <class Part>
std::vector<std::string> names_of(const std::vector<Part>& parts) {
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), [](const Part& part) { return name_of(part); });
  return names;
}

}  // namespace

SceneNames::SceneNames(const Scene& scene, std::vector<std::string> columns) {
  const Mechanism none;
  const Mechanism& own = scene.balls ? none : scene.mechanism;
  lists_ = {names_of(own.bodies),      names_of(own.joints), names_of(own.forces),
            names_of(own.constraints), names_of(own.inputs), names_of(scene.deformables),
            names_of(scene.tools),     std::move(columns)};
}

const std::vector<std::string>& SceneNames::of(Kind kind) const {
  if (static_cast<std::size_t>(kind) < lists_.size()) return lists_[static_cast<std::size_t>(kind)];
  throw Error(ErrorCode::invalid_argument, "kind",
              fmt::format("{} is unknown", static_cast<int>(kind)), "Use one of its constants");
}

Index SceneNames::find(Kind kind, std::string_view name) const {
  const std::vector<std::string>& all = of(kind);
  const auto found = name.empty() ? all.end() : std::ranges::find(all, name);
  if (found != all.end()) return static_cast<Index>(found - all.begin());
  std::vector<std::string_view> known(all.begin(), all.end());
  std::erase(known, "");
  throw Error(
      ErrorCode::invalid_argument, "name",
      fmt::format("there is no {} {}", kind_words[static_cast<std::size_t>(kind)], in_quotes(name)),
      known.empty() ? "Give one that name in the scene" : suggest(name, known));
}

}  // namespace turnbuckle::detail
