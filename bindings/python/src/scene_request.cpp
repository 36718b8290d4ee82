#include "bindings/python/src/scene_request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "src/text.hpp"

namespace turnbuckle::python {
namespace {

template <class Value, class Target>
void read(const nb::dict& given, const char* key, Target& target) {
  if (given.contains(key)) target = nb::cast<Value>(given[key]);
}

void read_text(const nb::dict& given, const char* key, std::string& target) {
  if (given.contains(key)) target = bytes_of(given[key]);
}

template <class Value, class Target>
void read_choice(const nb::dict& given, const char* key, const app::Choices<Value>& choices,
                 Target& target) {
  if (!given.contains(key)) return;
  const std::string word = bytes_of(given[key]);
  std::vector<std::string_view> known;
  for (const auto& [name, value] : choices) {
    known.emplace_back(name);
    if (name != word) continue;
    target = value;
    return;
  }
  throw Error(ErrorCode::invalid_argument, key,
              fmt::format("{} is unknown", detail::in_quotes(word)), detail::suggest(word, known));
}

}  // namespace

void SignalCheck::operator()() {
  if (std::chrono::steady_clock::now() - last_ < interval) return;
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  last_ = std::chrono::steady_clock::now();
}

Request::Request(const nb::dict& given) {
  read_text(given, "text", caller.text);
  read_text(given, "name", caller.name);
  caller.folder = bytes_of(given["folder"]);
  caller.warn = [warn = nb::handle(given["warn"])](const std::string& message) {
    const nb::gil_scoped_acquire held;
    warn(to_text(message));
  };
  caller.progress = [check = SignalCheck()](std::string_view /*stage*/, double /*share*/) mutable {
    check();
  };
  arguments.caller = &caller;
  arguments.file = caller.name.empty() ? "scene" : caller.name;
  read_text(given, "out", arguments.out);
  read_text(given, "deformable", arguments.deformable);
  read_choice(given, "scheme", app::scheme_choices(), arguments.scheme);
  read_choice(given, "backend", app::backend_choices(), arguments.solver.backend);
  read_choice(given, "device", app::device_choices(), arguments.solver.device);
  read_choice(given, "precision", app::precision_choices(), arguments.digits);
  read<int>(given, "threads", arguments.solver.threads);
  read<double>(given, "step", arguments.step);
  read<double>(given, "end", arguments.end);
  read<double>(given, "step_error", arguments.step_error);
  read<std::int64_t>(given, "record_every", arguments.record_every);
  read<double>(given, "max_size", arguments.max_size);
  read<std::size_t>(given, "count", arguments.count);
  read<Index>(given, "linear_modes", arguments.linear_modes);
  read<Index>(given, "size", arguments.size);
  read<double>(given, "cubature_tolerance", arguments.cubature_tolerance);
  read<bool>(given, "no_derivatives", arguments.no_derivatives);
  read<bool>(given, "no_cubature", arguments.no_cubature);
  app::complete(arguments);
}

std::string bytes_of(nb::handle bytes) {
  const auto own = nb::cast<nb::bytes>(bytes);
  return {own.c_str(), own.size()};
}

nb::list to_texts(std::span<const std::string> texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_text(text));
  return list;
}

}  // namespace turnbuckle::python
