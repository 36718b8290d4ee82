#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <bit>
#include <fstream>
#include <map>

#include "apps/view/view.hpp"
#include "fem/reduction/bytes.hpp"
#include "fem/reduction/inspection.hpp"
#include "scene/recording/records.hpp"
#include "turnbuckle/fem/model_files.hpp"
#include "turnbuckle/formats/matrix_market.hpp"
#include "turnbuckle/scene/run.hpp"
#include "turnbuckle/scene/urdf.hpp"
#include "turnbuckle/solvers/solver.hpp"

namespace turnbuckle::fuzz {
namespace {

using detail::bytes_in;

std::filesystem::path saved(const std::filesystem::path& path, std::string_view bytes) {
  // Some file systems wait for the disk when a file is emptied and written again.
  remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

/// Removes and returns what comes before the mark.
std::string_view take_until(std::string_view& bytes, std::string_view mark) {
  const std::string_view part = bytes.substr(0, bytes.find(mark));
  bytes.remove_prefix(std::min(bytes.size(), part.size() + mark.size()));
  return part;
}

void step_twice(Simulation& simulation) {
  for (int k = 0; k < 2 && simulation.substeps() <= 100; ++k) static_cast<void>(simulation.step());
  simulation.probe_values();
  simulation.warnings();
}

void run(const Scene& scene) {
  Simulation simulation(scene);
  step_twice(simulation);
}

void matrix_market(std::string_view bytes) {
  const CooMatrix<double> matrix = read_matrix_market(saved("input.mtx", bytes));
  if (matrix.rows() == matrix.columns() && matrix.rows() <= 100)
    static_cast<void>(Solver<double>().factor(matrix));
  read_matrix_market<float>("input.mtx");
}

/// Whether it asks for so many balls or vertices that making them is slow, though allowed.
bool is_large(std::string_view text) {
  for (take_until(text, "\"count"); !text.empty(); take_until(text, "\"count")) {
    take_until(text, ":");
    const std::string list(text.substr(0, text.find('"')));
    double count = 1;
    for (const char* at = list.c_str(); *at != '\0';) {
      char* end = nullptr;
      const double number = std::strtod(at, &end);
      count *= end == at ? 1 : number;
      at = end == at ? at + 1 : end;
    }
    if (count > 300 && count <= 1e7) return true;
  }
  return false;
}

void scene(std::string_view bytes) {
  if (!is_large(bytes)) run(read_scene(saved("input.json", bytes)));
}

void urdf(std::string_view bytes) {
  const bool other_way = bytes.size() % 2 == 1;
  const UrdfOptions options{
      .floating_base = other_way, .repair_inertia = other_way, .self_collision = other_way};
  run({.mechanism = read_urdf(saved("input.urdf", bytes), options).mechanism});
}

void use_mesh(const std::filesystem::path& path) {
  const Mesh mesh = read_mesh(path);
  try {
    check_mesh(mesh);
  } catch (const Error& error) {
    throw std::logic_error(std::string("a reader let this through: ") + error.what());
  }
  survey(mesh);
  outer_surface(split_hexahedra(mesh));
}

void use_surface(const std::filesystem::path& path) {
  use_mesh(path);
  run(parse_scene(R"({"version": 1, "time": {"step": 0.01, "end": 1}, "bodies": [{"name": "a",
    "position": [0, 0, 0], "density": 1, "shapes": [{"type": "hull", "file": ")" +
                  path.string() + R"("}]}], "ground": {"shapes": [{"type": "mesh", "file": ")" +
                  path.string() + R"("}]}})"));
}

// A form feed parts the two files of each of these.
void vega(std::string_view bytes) {
  saved("input.veg", take_until(bytes, "\f"));
  saved("part", bytes);
  use_mesh("input.veg");
}

void tetgen(std::string_view bytes) {
  saved("input.node", take_until(bytes, "\f"));
  use_mesh(saved("input.ele", bytes));
}

/// Its last word is replaced by the right checksum.
void checkpoint(std::string_view bytes) {
  std::vector<std::uint64_t> words(bytes.size() / 8);
  detail::fem::reduction::take_bytes(bytes, words);
  if (!words.empty()) {
    words.back() = 0xCBF29CE484222325;
    for (const std::uint64_t word : std::span(words).first(words.size() - 1))
      words.back() = (std::rotl(words.back(), 23) ^ word) * 0x100000001B3;
  }
  const std::string whole = std::string(bytes_in(words)).append(bytes);
  static const Scene resumed = read_scene("resumed.json");
  static const Model model(resumed.mechanism);
  model.load(std::as_bytes(std::span(whole)));
  Simulation simulation(resumed);
  simulation.state() = simulation.model().load(std::as_bytes(std::span(whole)));
  simulation.probe_values();
  step_twice(simulation);
}

/// A file as it is, or else records without sizes and checksums: "@@@", the kind, and the payload.
void recording(std::string_view bytes) {
  std::string file(bytes);
  if (!bytes.starts_with(detail::recording_magic)) {
    file = detail::recording_start();
    while (!bytes.empty()) {
      const std::string_view record = take_until(bytes, "@@@");
      if (!record.empty())
        append_record(file, static_cast<detail::RecordKind>(record[0] & 7), {record.substr(1)});
    }
  }
  saved(detail::recording_name, file);
  app::Caller silent;
  silent.warn = [](const std::string& /*message*/) {};
  app::Arguments arguments;
  arguments.caller = &silent;
  arguments.file = ".";
  app::Report report;
  write_vtk(".");
  app::write_replay_page(arguments, "index.html", report);
}

/// Its last word is replaced by the right checksum.
void side_file(std::string_view bytes) {
  bytes.remove_suffix(std::min<std::size_t>(bytes.size(), 8));
  const std::array sum{detail::fem::reduction::digest(bytes)};
  saved("side.reduced", std::string(bytes).append(bytes_in(sum)));
  detail::summarise_model("side");
  run(read_scene("side.json"));
}

void vega_matrix(std::string_view bytes) {
  read_vega_matrix(saved("input", bytes));
  saved("basis.U", bytes);
  run(read_scene("basis.json"));
}

}  // namespace

Target find_target(std::string_view name) {
  static const std::map<std::string_view, Target> targets{
      {"matrix_market", matrix_market},
      {"scene", scene},
      {"urdf", urdf},
      {"obj", [](std::string_view bytes) { use_surface(saved("input.obj", bytes)); }},
      {"stl", [](std::string_view bytes) { use_surface(saved("input.stl", bytes)); }},
      {"veg", vega},
      {"tetgen", tetgen},
      {"gmsh", [](std::string_view bytes) { use_mesh(saved("input.msh", bytes)); }},
      {"vtk", [](std::string_view bytes) { use_mesh(saved("input.vtk", bytes)); }},
      {"bou", [](std::string_view bytes) { read_fixed_vertices(saved("input.bou", bytes), 50); }},
      {"inputs",
       [](std::string_view bytes) {
         static const Scene crane = read_scene("crane.json");
         Scene played = crane;
         play_inputs(saved("input.csv", bytes), played.mechanism);
         run(played);
       }},
      {"tool_path",
       [](std::string_view bytes) {
         saved("path.csv", bytes);
         run(read_scene("path.json"));
       }},
      {"checkpoint", checkpoint},
      {"recording", recording},
      {"side_file", side_file},
      {"cub",
       [](std::string_view bytes) {
         read_cubic_forces(saved("forces.cub", bytes));
         run(read_scene("forces.json"));
       }},
      {"vega_matrix", vega_matrix}};
  const auto found = targets.find(name);
  return found == targets.end() ? nullptr : found->second;
}

}  // namespace turnbuckle::fuzz
