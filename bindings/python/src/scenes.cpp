// The commands, for a scene that Python holds.
#include <exception>

#include "apps/running.hpp"
#include "apps/scene_file.hpp"
#include "bindings/python/src/scene_request.hpp"
#include "scene/json.hpp"
#include "scene/recording/recording.hpp"
#include "src/files.hpp"

namespace turnbuckle::python {
namespace {

/// The rows of probes.csv.
struct Rows {
  std::vector<std::string> columns{"time"};
  std::vector<double> values{};

  nb::tuple with(const app::Report& report, const nb::object& failure = nb::none()) {
    const std::size_t count = values.size() / columns.size();
    return nb::make_tuple(to_texts(columns), to_numpy(std::move(values), {count, columns.size()}),
                          to_text(report.json()), failure);
  }
};

nb::object exception_of(const app::NumbersFailed& failure) {
  try {
    raise_failure(failure);
  } catch (const nb::python_error& raised) {
    return nb::borrow(raised.value());
  }
}

app::Report call(app::Report (*command)(const app::Arguments&), const Request& request) {
  try {
    return without_gil([&] { return command(request.arguments); });
  } catch (const app::NumbersFailed& failure) {
    raise_failure(failure);
  }
}

nb::tuple read_file(const nb::bytes& name) {
  const std::string path = bytes_of(name);
  const std::string text = detail::read_scene_text(path);
  return nb::make_tuple(nb::bytes(text.data(), text.size()),
                        to_text(detail::scene_as_json(text, path)));
}

void write_file(const nb::bytes& path, const nb::bytes& text) {
  detail::write_file(bytes_of(path), {text.c_str(), text.size()});
}

void check(const nb::dict& given) {
  const Request request(given);
  without_gil([&] { app::load_scene(request.arguments); });
}

nb::tuple run(const nb::dict& given) {
  const Request request(given);
  const Scene scene = without_gil([&] { return app::scene_to_run(request.arguments); });
  return run_for_rows(request.arguments, scene,
                      [&](const RunOptions& options) { return run_scene(scene, options); });
}

nb::tuple statics(const nb::dict& given) {
  const Request request(given);
  const app::Report report = call(app::statics, request);
  const detail::Recording recording(request.arguments.out);
  Rows rows;
  rows.columns.insert(rows.columns.end(), recording.columns.begin(), recording.columns.end());
  recording.read([](const detail::RecordedFrame& /*frame*/) {},
                 [&](std::span<const double> row) { rows.values.assign(row.begin(), row.end()); });
  return rows.with(report);
}

nb::tuple modes(const nb::dict& given) {
  Request request(given);
  std::vector<double> by_modes;
  std::vector<std::string> names;
  std::size_t count = 0;
  request.caller.on_shapes = [&](const DenseMatrix<double>& shapes,
                                 const std::vector<std::string>& rows) {
    by_modes.assign(shapes.values().begin(), shapes.values().end());
    count = shapes.columns();
    names = rows;
  };
  const app::Report report = call(app::modes, request);
  return nb::make_tuple(to_texts(names), to_numpy(std::move(by_modes), {count, names.size()}),
                        to_text(report.json()));
}

nb::str reduce(const nb::dict& given) { return to_text(call(app::reduce, Request(given)).json()); }

/// Writes index.html in the request's folder.
void view(const nb::dict& given) {
  Request request(given);
  request.arguments.file = request.caller.folder.string();
  call(app::view, request);
}

}  // namespace

nb::tuple run_for_rows(const app::Arguments& arguments, const Scene& scene, const Runner& runner,
                       const std::function<void(double time)>& after_step) {
  Rows rows;
  RunOptions options = app::run_options(arguments);
  options.directory = arguments.out;
  options.on_columns = [&](const std::vector<std::string>& names) {
    rows.columns.insert(rows.columns.end(), names.begin(), names.end());
  };
  options.on_row = [&](double time, std::span<const double> values) {
    rows.values.push_back(time);
    rows.values.insert(rows.values.end(), values.begin(), values.end());
  };
  // The run is asked to stop, so that it closes its files.
  std::exception_ptr raised;
  options.progress = [&, check_signals = SignalCheck()](double time) mutable {
    try {
      check_signals();
      if (after_step) after_step(time);
    } catch (const nb::python_error&) {
      raised = std::current_exception();
    }
    return !raised;
  };
  const RunSummary summary = without_gil([&] {
    try {
      return runner(options);
    } catch (const Error& error) {
      throw app::with_option_named(error);
    }
  });
  if (raised) std::rethrow_exception(raised);
  app::mention_corrections(arguments, summary);
  const app::Report report = app::report_of(arguments, scene, summary);
  if (summary.status == Status::ok) return rows.with(report);
  return rows.with(report, exception_of(app::failure_of(arguments, scene, summary)));
}

void bind_scenes(nb::module_& core) {
  nb::module_ scenes = core.def_submodule("scenes");
  scenes.def("read_file", &read_file, nb::arg("path"));
  scenes.def("write_file", &write_file, nb::arg("path"), nb::arg("text"));
  scenes.def("check", &check, nb::arg("request"));
  scenes.def("run", &run, nb::arg("request"));
  scenes.def("statics", &statics, nb::arg("request"));
  scenes.def("modes", &modes, nb::arg("request"));
  scenes.def("reduce", &reduce, nb::arg("request"));
  scenes.def("view", &view, nb::arg("request"));
  bind_simulation(scenes);
}

}  // namespace turnbuckle::python
