#include "apps/scene_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "apps/report.hpp"
#include "formats/mesh/mesh_file.hpp"
#include "scene/corrections.hpp"
#include "scene/set_solver.hpp"
#include "src/encoding.hpp"
#include "src/files.hpp"
#include "src/text.hpp"
#include "turnbuckle/scene/urdf.hpp"

namespace turnbuckle::app {
namespace {

Scene scene_of(Robot robot) {
  Scene scene{std::move(robot.mechanism), {.step = 1e-3, .end = 1, .output_every = 0.01}};
  scene.mechanism.gravity = {0, 0, -9.81};
  scene.warnings = std::move(robot.warnings);
  for (Index k = 0; k < std::ssize(scene.mechanism.joints); ++k) {
    const Joint& joint = scene.mechanism.joints[k];
    const int count = coordinate_count(joint.type);
    for (int index = 0; index < count; ++index) {
      scene.probes.push_back(
          {.name = count == 1 ? joint.name : fmt::format("{}[{}]", joint.name, index),
           .type = ProbeType::coordinate,
           .coordinate = {k, index}});
    }
  }
  return scene;
}

Scene read_any(const Arguments& arguments, bool with_shapes) {
  if (const Caller* caller = arguments.caller)
    return parse_scene(caller->text, caller->name, caller->folder);
  if (kind_of(arguments.file) == FileKind::urdf) {
    try {
      return scene_of(read_urdf(arguments.file, {.floating_base = arguments.floating_base,
                                                 .repair_inertia = arguments.repair_inertia,
                                                 .ignore_shapes = !with_shapes,
                                                 .self_collision = arguments.self_collision}));
    } catch (const Error& error) {
      if (error.place() != "floating_base") throw;
      throw Error(error.code(), "--floating-base", error.problem(), error.remedy());
    }
  }
  for (const auto& [flag, is_set] : {std::pair{"--floating-base", arguments.floating_base},
                                     {"--repair-inertia", arguments.repair_inertia},
                                     {"--self-collision", arguments.self_collision}}) {
    if (!is_set) continue;
    throw Error(ErrorCode::invalid_argument, flag, "this is for a URDF file",
                "In a scene, set it for each of the \"robots\"");
  }
  return read_scene(arguments.file);
}

}  // namespace

FileKind kind_of(const std::filesystem::path& path) {
  const std::string ending = detail::lower_case(path.extension().string());
  if (ending == ".json") return FileKind::scene;
  if (ending == ".urdf") return FileKind::urdf;
  if (ending == ".mtx") return FileKind::other;
  if (detail::mesh_format_of(path) != detail::MeshFormat::unknown) return FileKind::mesh;
  std::string start = detail::to_utf8(detail::start_of(path));
  start.erase(0, start.find_first_not_of(" \t\r\n"));
  if (start.starts_with('<')) return FileKind::urdf;
  return start.starts_with('{') || start.starts_with('/') ? FileKind::scene : FileKind::other;
}

FileKind kind_of(const Arguments& arguments) {
  return arguments.caller != nullptr ? FileKind::scene : kind_of(arguments.file);
}

detail::SceneSolids load_solids(const Arguments& arguments) {
  if (const Caller* caller = arguments.caller)
    return detail::parse_solids(caller->text, caller->name, caller->folder);
  return detail::read_solids(arguments.file);
}

Scene load_scene(const Arguments& arguments, bool with_shapes) {
  Scene scene = read_any(arguments, with_shapes);
  if (arguments.digits == Digits::narrow && scene.deformables.empty()) {
    throw Error(ErrorCode::unsupported, "--precision single",
                "a mechanism's penalty needs more digits than a float has",
                "Use --precision double or mixed");
  }
  for (const std::string& warning : scene.warnings) warn(arguments, warning);
  if (!arguments.inputs.empty()) play_inputs(arguments.inputs, scene.mechanism);
  return scene;
}

Scene load_mechanism(const Arguments& arguments) {
  Scene scene = load_scene(arguments);
  if (scene.balls) {
    throw Error(ErrorCode::unsupported, arguments.file, "balls have no equilibrium or modes",
                arguments.caller != nullptr ? "Use run()" : "Use turnbuckle run");
  }
  return scene;
}

void set_solver(const Arguments& arguments, Scene& scene) {
  detail::set_solver(scene, arguments.solver);
  const auto is_fem = [](const Deformable& one) {
    return std::holds_alternative<FemBody>(one.body);
  };
  if (arguments.digits != Digits::narrow || std::ranges::none_of(scene.deformables, is_fem)) return;
  throw Error(ErrorCode::unsupported, "--precision single", "finite elements are stepped in double",
              "Use --precision double or mixed");
}

std::filesystem::path results_folder(const Arguments& arguments) {
  if (!arguments.out.empty()) return arguments.out;
  return std::filesystem::path(arguments.file).stem().string() + "-results";
}

void mention_start(const Arguments& arguments, double shift, double velocity_correction) {
  for (const std::string& warning : detail::corrections(shift, velocity_correction))
    warn(arguments, fmt::format("{}: {}", arguments.file, warning));
}

}  // namespace turnbuckle::app
