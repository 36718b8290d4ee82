#include "scene/ball_run.hpp"
#include "scene/reader.hpp"

namespace turnbuckle::detail {
namespace {

/// In two dimensions z may be left out.
Vector3 vector_of(const JsonValue& value, int dimensions) {
  if (dimensions == 3 || value.items().size() == 3) return value.numbers<3>();
  const auto [x, y] = value.numbers<2>();
  return {x, y, 0};
}

std::vector<double> one_or_each(const JsonValue& value) {
  if (value.kind() != JsonNode::Kind::list) return {value.number()};
  std::vector<double> numbers;
  for (const JsonValue& item : value.items()) numbers.push_back(item.number());
  return numbers;
}

void read_each(const JsonValue& item, BallSettings& balls) {
  if (!item.find("positions")) {
    item.fail("there are no balls", R"(Add "fill", or "positions" and "radii")");
  }
  for (const JsonValue& position : item["positions"].items()) {
    balls.positions.push_back(vector_of(position, balls.dimensions));
  }
  for (const JsonValue& velocity : item.items_of("velocities")) {
    balls.velocities.push_back(vector_of(velocity, balls.dimensions));
  }
  balls.radii = one_or_each(item["radii"]);
  if (const auto masses = item.find("masses")) balls.masses = one_or_each(*masses);
}

void read_fill(const JsonValue& root, BallSettings& balls) {
  for (const char* key : {"positions", "velocities", "radii", "masses"}) {
    if (const auto found = root["balls"].find(key)) {
      found->fail(R"("fill" makes the balls)", "Remove one of the two");
    }
  }
  const JsonValue item = root["balls"]["fill"];
  item.allow_keys({"count", "radius", "largest_radius", "mass", "speed", "seed"});
  BallFill fill{item["count"].whole(1, 10'000'000), item["radius"].number()};
  item.read("largest_radius", fill.largest_radius);
  item.read("mass", fill.mass);
  item.read("speed", fill.speed);
  if (const auto seed = item.find("seed")) fill.seed = seed->whole();
  try {
    fill_box(balls, fill);
  } catch (const Error& error) {
    root.rethrow(placed_in_scene(error));
  }
}

Probe read_ball_probe(const JsonValue& item, Index index, Index count, Reader& reader) {
  constexpr std::array<std::string_view, 4> names{"position", "velocity", "momentum",
                                                  "kinetic_energy"};
  constexpr std::array types{ProbeType::position, ProbeType::velocity, ProbeType::momentum,
                             ProbeType::kinetic_energy};
  Probe probe;
  if (const auto type = item.find("type")) probe.type = types[type->choice("type", names)];
  if (probe.type == ProbeType::position || probe.type == ProbeType::velocity) {
    item.allow_keys({"type", "name", "ball"});
    if (count == 0) item["ball"].fail("there are no balls", "Add some, or leave this probe out");
    probe.ball = item["ball"].whole(0, count - 1);
  } else {
    item.allow_keys({"type", "name"});
  }
  probe.name = reader.probes.declare(item, index);
  return probe;
}

}  // namespace

void read_balls(const JsonValue& root, Scene& scene, Reader& reader) {
  for (const char* key : {"bodies", "robots", "joints", "forces", "constraints", "inputs",
                          "input_file", "ground", "contact", "voxels"}) {
    if (const auto found = root.find(key)) {
      found->fail("this cannot share a scene with \"balls\"",
                  "Remove it, or make each ball a body with a sphere for its shape",
                  ErrorCode::unsupported);
    }
  }
  const JsonValue item = root["balls"];
  item.allow_keys({"dimensions", "low", "high", "restitution", "broad_phase", "max_pairs", "fill",
                   "positions", "velocities", "radii", "masses"});
  BallSettings& balls = scene.balls.emplace();
  balls.step = scene.time.step;
  if (const auto dimensions = item.find("dimensions")) balls.dimensions = dimensions->whole(2, 3);
  if (const auto gravity = root.find("gravity"))
    balls.gravity = vector_of(*gravity, balls.dimensions);
  if (const auto low = item.find("low")) balls.low = vector_of(*low, balls.dimensions);
  balls.high = vector_of(item["high"], balls.dimensions);
  item.read("restitution", balls.restitution);
  constexpr std::array<std::string_view, 3> phases{"sweep_and_prune", "grid", "brute_force"};
  if (const auto phase = item.find("broad_phase")) {
    balls.broad_phase = static_cast<BroadPhase>(phase->choice("broad phase", phases));
  }
  if (const auto most = item.find("max_pairs")) balls.max_pairs = most->whole();
  if (item.find("fill")) {
    read_fill(root, balls);
  } else {
    read_each(item, balls);
  }
  const auto count = static_cast<Index>(balls.positions.size());
  for (const JsonValue& probe : root.items_of("probes")) {
    const auto index = static_cast<Index>(scene.probes.size());
    scene.probes.push_back(read_ball_probe(probe, index, count, reader));
  }
}

}  // namespace turnbuckle::detail
