#include "scene/ball_run.hpp"
#include "scene/probe_columns.hpp"
#include "scene/reader.hpp"
#include "scene/soft/checks.hpp"
#include "scene/soft/read_model.hpp"
#include "scene/soft/reading.hpp"
#include "scene/time_settings.hpp"
#include "turnbuckle/multibody/model.hpp"

namespace turnbuckle {
namespace {

using detail::JsonValue;
using detail::Reader;

TimeSettings read_time(const JsonValue& item) {
  item.allow_keys({"step", "end", "output_every", "scheme", "step_error"});
  TimeSettings time{item["step"].number(), item["end"].number()};
  item.read("output_every", time.output_every);
  item.read("step_error", time.step_error);
  constexpr std::array<std::string_view, 4> schemes{"trapezoidal", "generalized-alpha",
                                                    "conserving", "runge-kutta"};
  if (const auto scheme = item.find("scheme")) {
    time.scheme = static_cast<Scheme>(scheme->choice("scheme", schemes));
  }
  return time;
}

Input read_input(const JsonValue& item, Index index, Reader& reader) {
  item.allow_keys({"name", "value"});
  Input input{reader.inputs.declare(item, index)};
  if (const auto value = item.find("value")) input.value = reader.signal(*value);
  return input;
}

void read_mechanism(const JsonValue& root, Scene& scene, Reader& reader) {
  if (!root.find("robots") && !root.find("deformables")) root["bodies"].items();
  Mechanism& mechanism = scene.mechanism;
  root.read("gravity", mechanism.gravity);
  const auto read_all = [&](std::string_view key, auto& parts, const auto& read) {
    const std::vector<JsonValue> items = root.items_of(key);
    if (parts.empty()) parts.resize(items.size());
    for (Index k = 0; k < std::ssize(items); ++k) parts[k] = read(items[k], k, reader);
  };
  reader.bodies.add("ground", ground);
  read_all("inputs", mechanism.inputs, read_input);
  read_all("bodies", mechanism.bodies, detail::read_body);
  if (const auto fixed = root.find("ground")) {
    fixed->allow_keys({"shapes"});
    mechanism.ground_shapes = read_shapes(*fixed, reader);
  }
  reader.room.groups = reader.groups.finish(mechanism);
  // The file's own parts may name a robot's, but keep the first places, as the file numbers them.
  mechanism.joints.resize(root.items_of("joints").size());
  mechanism.constraints.resize(root.items_of("constraints").size());
  for (const JsonValue& item : root.items_of("robots")) read_robot(item, scene, reader);
  read_all("joints", mechanism.joints, detail::read_joint);
  read_all("constraints", mechanism.constraints, detail::read_constraint);
  read_all("forces", mechanism.forces, detail::read_force);
  if (const auto contact = root.find("contact")) read_contact(*contact, mechanism.contact, reader);
  for (const JsonValue& item : root.items_of("deformables")) read_deformable(item, scene, reader);
  read_all("tools", scene.tools, detail::read_tool);
  if (const auto voxels = root.find("voxels")) {
    voxels->allow_keys({"spacing", "low", "high"});
    voxels->read("spacing", scene.voxels.spacing);
    if (const auto low = voxels->find("low")) scene.voxels.low = low->numbers<3>();
    if (const auto high = voxels->find("high")) scene.voxels.high = high->numbers<3>();
  }
  read_all("probes", scene.probes, detail::read_probe);
  if (const auto file = root.find("input_file")) play_inputs(reader.file(*file), mechanism);
}

void check_root(const JsonValue& root) {
  // A newer file may have keys unknown here, so its version is looked at first.
  if (const auto version = root.find("version"); version && version->number() != 1) {
    version->fail("this release reads version 1 only", "Use a release that is as new as the file",
                  ErrorCode::unsupported);
  }
  root.allow_keys({"version", "gravity", "time", "bodies", "robots", "joints", "forces",
                   "constraints", "inputs", "input_file", "probes", "ground", "contact", "balls",
                   "deformables", "tools", "voxels", "$schema"});
  if (const auto schema = root.find("$schema")) schema->text();
  root["version"].number();
}

Scene read_root(const JsonValue& root, Reader& reader) {
  check_root(root);
  Scene scene{.time = read_time(root["time"])};
  if (root.find("balls")) {
    if (const auto other = root.find(root.find("tools") ? "tools" : "deformables"))
      other->fail("balls do not mix with these", "Use a deformable of loose grains");
    read_balls(root, scene, reader);
  } else {
    read_mechanism(root, scene, reader);
  }
  return scene;
}

Scene checked_scene(const detail::JsonNode& tree, const std::string& file,
                    const std::filesystem::path& folder) {
  const JsonValue root(file, tree);
  Reader reader{folder};
  Scene scene = read_root(root, reader);
  // These checks name their places as the file does, so each can be given its line.
  try {
    detail::check_time(scene.time);
    if (scene.balls) {
      detail::make_balls(scene);
    } else {
      detail::check_deformables(scene);
      const Model model(detail::with_a_body(scene));
      detail::check_voxels(scene);
      detail::check_probes(scene);
    }
  } catch (const Error& error) {
    reader.origins.rethrow_if_known(error);
    root.rethrow(error);
  }
  return scene;
}

detail::SceneSolids solids_of(const detail::JsonNode& tree, const std::string& file,
                              const std::filesystem::path& folder) {
  const JsonValue root(file, tree);
  check_root(root);
  Reader reader{folder};
  Scene scene;
  detail::SceneSolids found;
  for (const JsonValue& item : root.items_of("deformables")) {
    ++found.deformables;
    detail::SceneSolid solid = read_solid(item, scene, reader);
    if (solid.body.mesh.dimension() == 3) found.solids.push_back(std::move(solid));
  }
  found.warnings = std::move(scene.warnings);
  return found;
}

}  // namespace

Scene read_scene(const std::filesystem::path& path) {
  return checked_scene(detail::parse_json_file(path), path.string(), path.parent_path());
}

Scene parse_scene(std::string_view text, const std::string& name,
                  const std::filesystem::path& folder) {
  return checked_scene(detail::parse_json(text, name), name, folder);
}

detail::SceneSolids detail::read_solids(const std::filesystem::path& path) {
  return solids_of(parse_json_file(path), path.string(), path.parent_path());
}

detail::SceneSolids detail::parse_solids(std::string_view text, const std::string& name,
                                         const std::filesystem::path& folder) {
  return solids_of(parse_json(text, name), name, folder);
}

}  // namespace turnbuckle
