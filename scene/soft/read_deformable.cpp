#include <fmt/core.h>

#include <algorithm>

#include "scene/links/links.hpp"
#include "scene/soft/checks.hpp"
#include "scene/soft/read_model.hpp"
#include "scene/soft/reading.hpp"
#include "turnbuckle/fem/reduced_model.hpp"

namespace turnbuckle::detail {
namespace {

enum { by_pbd, by_springs, by_fem, by_reduced };
constexpr std::array<std::string_view, 4> methods{"pbd", "springs", "fem", "reduced"};

/// Every method allows the keys of the others, so that one scene runs on each.
std::size_t checked_method(const JsonValue& item) {
  item.allow_keys(
      {"name",        "method",      "mesh",       "scale",      "position",    "orientation",
       "fixed",       "material",    "regions",    "damping",    "velocity",    "angular_velocity",
       "friction",    "attachments", "moving",     "loads",      "display",     "thickness",
       "masses",      "substeps",    "iterations", "solver",     "radius",      "self_collision",
       "tear_strain", "compliance",  "stiffness",  "relaxation", "mass_matrix", "scheme",
       "tolerance",   "model",       "forces"});
  return item["method"].choice("method", methods);
}

/// For keys that would change what the body is, and not only how it is solved.
void warn_if_given(const JsonValue& item, std::initializer_list<std::string_view> keys,
                   std::string_view method, Scene& scene) {
  for (const std::string_view key : keys) {
    if (const auto given = item.find(key))
      scene.warnings.push_back(
          fmt::format("{} does not apply to {}, and is ignored.", given->path(), method));
  }
}

/// That of springs is a number, and that of PBD an object.
std::optional<JsonValue> own_stiffness(const JsonValue& item, std::size_t method, Scene& scene) {
  auto given = item.find("stiffness");
  if (!given ||
      given->kind() != (method == by_pbd ? JsonNode::Kind::number : JsonNode::Kind::object))
    return given;
  scene.warnings.push_back(fmt::format("{} is ignored, because {} takes {} there.", given->path(),
                                       methods[method],
                                       method == by_pbd ? "an object" : "a number"));
  return std::nullopt;
}

PbdConstraints read_constraints(const JsonValue& item, bool classic) {
  item.allow_keys({"distance", "bending", "area", "volume"});
  PbdConstraints constraints{.classic = classic};
  item.read("distance", constraints.distance);
  item.read("bending", constraints.bending);
  item.read("area", constraints.area);
  item.read("volume", constraints.volume);
  return constraints;
}

/// All the bodies share one solver, which does the most that any asks for.
void read_solver(const JsonValue& item, PbdOptions& options) {
  constexpr Index most = 100'000;
  if (const auto given = item.find("substeps"))
    options.substeps = std::max(options.substeps, given->whole(1, most));
  if (const auto given = item.find("iterations"))
    options.iterations = std::max(options.iterations, given->whole(1, most));
  constexpr std::array<std::string_view, 2> solvers{"gauss_seidel", "jacobi"};
  if (const auto given = item.find("solver"))
    options.solver =
        std::max(options.solver, static_cast<PbdSolver>(given->choice("solver", solvers)));
}

/// Reads the keys that every method has. `has_stiffness` is for one in place of the material's.
template <class Body>
Body read_soft_body(const JsonValue& item, bool has_stiffness, Scene& scene, const Reader& reader) {
  Body body{.mesh = read_placed_mesh(item, reader),
            .friction = scene.mechanism.contact.law.friction};
  if (const auto fixed = item.find("fixed")) body.fixed = read_vertices(*fixed, body.mesh, reader);
  item.read("velocity", body.velocity);
  item.read("angular_velocity", body.angular_velocity);
  item.read("damping", body.damping);
  item.read("friction", body.friction);
  bool needs_density = body.mesh.dimension() == 3;
  if constexpr (requires { body.masses; }) {
    item.read("thickness", body.thickness);
    if (const auto masses = item.find("masses")) {
      for (const JsonValue& mass :
           masses->kind() == JsonNode::Kind::list ? masses->items() : std::vector{*masses})
        body.masses.push_back(mass.number());
    }
    needs_density = body.masses.empty();
  }
  // Finite elements on a mere surface have their material in their model.
  const int least_dimension = std::is_same_v<Body, FemBody> ? 3 : 1;
  const bool is_elastic = !has_stiffness && body.mesh.dimension() >= least_dimension;
  if (!read_materials(item, body.mesh) && (needs_density || is_elastic)) {
    scene.warnings.push_back(fmt::format(
        R"({} has no "material", so it gets a density of 1000, a young of 1e6 and a poisson of 0.3.)",
        item.path()));
  }
  return body;
}

SpringBody read_spring_body(const JsonValue& item, Scene& scene, const Reader& reader) {
  const auto stiffness = own_stiffness(item, by_springs, scene);
  warn_if_given(item, {"compliance", "tear_strain"}, "springs", scene);
  auto body = read_soft_body<SpringBody>(item, stiffness.has_value(), scene, reader);
  item.read("relaxation", body.relaxation);
  if (stiffness) body.stiffness = stiffness->number();
  return body;
}

FemBody read_fem_body(const JsonValue& item, Scene& scene, const Reader& reader) {
  warn_if_given(item, {"masses", "stiffness", "compliance", "tear_strain"}, "finite elements",
                scene);
  auto body = read_soft_body<FemBody>(item, false, scene, reader);
  item.read("relaxation", body.relaxation);
  constexpr std::array<std::string_view, 2> masses{"consistent", "lumped"},
      schemes{"newmark", "euler"};
  if (const auto given = item.find("mass_matrix"))
    body.mass_matrix = static_cast<MassMatrix>(given->choice("mass matrix", masses));
  if (const auto given = item.find("scheme"))
    body.scheme = static_cast<FemScheme>(given->choice("scheme", schemes));
  item.read("tolerance", body.tolerance);
  return body;
}

PbdBody read_pbd_body(const JsonValue& item, Scene& scene, const Reader& reader) {
  const auto stiffness = own_stiffness(item, by_pbd, scene);
  auto body = read_soft_body<PbdBody>(item, stiffness || item.find("compliance"), scene, reader);
  read_solver(item, scene.pbd);
  item.read("radius", body.radius);
  item.read("self_collision", body.self_collision);
  item.read("tear_strain", body.tear_strain);
  if (const auto given = item.find("compliance"))
    body.constraints = read_constraints(*given, false);
  if (stiffness) {
    if (body.constraints) stiffness->fail("there is a compliance too", "Give one of the two");
    body.constraints = read_constraints(*stiffness, true);
  }
  return body;
}

void read_holds(const JsonValue& item, const Mesh& mesh, Deformable& own, const Reader& reader) {
  const auto vertices = [&](const JsonValue& entry) {
    return read_vertices(entry["vertices"], mesh, reader);
  };
  for (const JsonValue& entry : item.items_of("attachments")) {
    entry.allow_keys({"body", "vertices"});
    own.attachments.push_back({reader.bodies[entry["body"]], vertices(entry)});
  }
  for (const JsonValue& entry : item.items_of("moving")) {
    entry.allow_keys({"vertices", "offset"});
    const std::vector<JsonValue> offset = entry["offset"].items(3);
    own.moving.push_back(
        {vertices(entry),
         {reader.signal(offset[0]), reader.signal(offset[1]), reader.signal(offset[2])}});
  }
  for (const JsonValue& entry : item.items_of("loads")) {
    entry.allow_keys({"vertices", "force"});
    own.loads.push_back({vertices(entry), entry["force"].numbers<3>()});
  }
}

/// Needs none of the scene's bodies.
void read_attached_sets(const JsonValue& item, SceneSolid& solid, const Reader& reader) {
  FemBody& body = solid.body;
  bool is_attached = false;
  if (!body.fixed.empty()) solid.joined.push_back(body.fixed);
  for (const JsonValue& entry : item.items_of("attachments")) {
    entry.allow_keys({"body", "vertices"});
    const auto& set =
        solid.joined.emplace_back(read_vertices(entry["vertices"], body.mesh, reader));
    if (entry["body"].text() == "ground") {
      solid.grounded.insert(solid.grounded.end(), set.begin(), set.end());
    } else {
      is_attached = solid.has_other_holds = true;
    }
  }
  if (reduces_to_link(body, is_attached)) return;
  body.fixed.insert(body.fixed.end(), solid.grounded.begin(), solid.grounded.end());
  solid.grounded.clear();
  solid.joined.clear();
}

/// Unless the body is a link, its basis was made with the ground's attachments fixed.
void read_held_model(const JsonValue& item, Deformable& own, Scene& scene, const Reader& reader) {
  auto& body = std::get<FemBody>(own.body);
  if (body.mesh.dimension() != 3 || reduces_to_link(body, is_attached_to_a_body(own)))
    return read_reduced_model(item, body, scene, reader);
  for (const VertexAttachment& set : own.attachments)
    body.fixed.insert(body.fixed.end(), set.vertices.begin(), set.vertices.end());
  read_reduced_model(item, body, scene, reader);
  // One of Vega's may move them all the same, and then they need their springs.
  const DenseMatrix<double>& basis = body.model->basis;
  const auto is_still = [&](Index vertex) {
    for (Index k = 0; k < 3 * basis.columns(); ++k) {
      if (basis(3 * vertex + k % 3, k / 3) != 0) return false;
    }
    return true;
  };
  for (VertexAttachment& set : own.attachments) std::erase_if(set.vertices, is_still);
}

TriangleMesh read_display(const JsonValue& item, const Reader& reader) {
  TriangleMesh surface = read_triangle_mesh(reader.file(item["display"]));
  place_points(item, surface.vertices);
  return surface;
}

}  // namespace

SceneSolid read_solid(const JsonValue& item, Scene& scene, Reader& reader) {
  const std::size_t method = checked_method(item);
  SceneSolid solid{reader.deformables.declare(item, 0)};
  const std::size_t warnings = scene.warnings.size();
  solid.body = read_fem_body(item, scene, reader);
  if (solid.body.mesh.dimension() != 3) {
    scene.warnings.resize(warnings);
    return solid;
  }
  Scene alone;
  alone.deformables.emplace_back().body = solid.body;
  try {
    check_deformables(alone);
  } catch (const Error& error) {
    const std::string& place = error.place();
    item.rethrow(
        {error.code(), place.substr(place.find('.') + 1), error.problem(), error.remedy()});
  }
  item.read("orientation", solid.orientation);
  if (item.find("display")) solid.display = read_display(item, reader).vertices;
  solid.has_other_holds = item.find("moving").has_value();
  solid.is_reduced = method == by_reduced;
  read_attached_sets(item, solid, reader);
  return solid;
}

void read_deformable(const JsonValue& item, Scene& scene, Reader& reader) {
  const std::size_t method = checked_method(item);
  Deformable own;
  if (method == by_pbd) own.body = read_pbd_body(item, scene, reader);
  if (method == by_springs) own.body = read_spring_body(item, scene, reader);
  if (method >= by_fem) own.body = read_fem_body(item, scene, reader);
  own.name = reader.deformables.declare(item, static_cast<Index>(scene.deformables.size()));
  read_holds(item, mesh_of(own), own, reader);
  if (method == by_reduced) read_held_model(item, own, scene, reader);
  if (item.find("display")) own.display = read_display(item, reader);
  scene.deformables.push_back(std::move(own));
}

}  // namespace turnbuckle::detail
