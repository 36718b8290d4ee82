// Reading a simulation's present state.
#include "bindings/c/scene/handle.hpp"

using namespace turnbuckle;
using namespace turnbuckle::c;
using Kind = Simulation::Kind;

namespace {

tb_pose pose_of(const Vector3& p, const Quaternion& q) {
  return {{p[0], p[1], p[2]}, {q[0], q[1], q[2], q[3]}};
}

tb_points points_of(std::span<const Vector3> positions, std::span<const Vector3> velocities) {
  return {0, std::ssize(positions), flat(positions), flat(velocities)};
}

}  // namespace

tb_status tb_simulation_clock(const tb_simulation* simulation, tb_clock* clock) {
  return guard(__func__, [&] {
    const tb_simulation& own = checked(simulation);
    write_struct("clock", clock,
                 {0, own.simulation.time(), own.scene.time.step, own.scene.time.end});
  });
}

tb_status tb_simulation_body(const tb_simulation* simulation, int32_t body, tb_body_state* state) {
  return guard(__func__, [&] {
    const Simulation& own = checked(simulation).simulation;
    checked_part("body", body, own, Kind::body);
    const Model& model = own.model();
    const auto [v, w] = model.twist(own.state(), body);
    const tb_pose pose =
        pose_of(model.pose(own.state(), body).position, model.orientation(own.state(), body));
    write_struct("state", state, {0, pose, {v[0], v[1], v[2]}, {w[0], w[1], w[2]}});
  });
}

tb_status tb_simulation_coordinate(const tb_simulation* simulation, int32_t joint,
                                   int32_t coordinate, tb_reading* reading) {
  return guard(__func__, [&] {
    const Simulation& own = checked(simulation).simulation;
    checked_part("joint", joint, own, Kind::joint);
    const CoordinateReading read = own.model().coordinate(own.state(), {joint, coordinate});
    write_struct("reading", reading, {0, read.value, read.rate, read.force, 0, 0});
  });
}

tb_status tb_simulation_force(const tb_simulation* simulation, int32_t force, tb_reading* reading) {
  return guard(__func__, [&] {
    const Simulation& own = checked(simulation).simulation;
    checked_part("force", force, own, Kind::force);
    const ForceReading read = own.model().force(own.state(), force);
    write_struct("reading", reading,
                 {0, read.value, read.rate, read.force, read.pressures[0], read.pressures[1]});
  });
}

tb_status tb_simulation_tool(const tb_simulation* simulation, int32_t tool, tb_tool_state* state) {
  return guard(__func__, [&] {
    const Simulation& own = checked(simulation).simulation;
    const ToolState now = own.tool_state(checked_part("tool", tool, own, Kind::tool));
    const auto [f, t] = own.tool_load(tool);
    const tb_pose pose = pose_of(now.position, now.orientation);
    write_struct("state", state, {0, pose, now.opening, {f[0], f[1], f[2]}, {t[0], t[1], t[2]}});
  });
}

tb_status tb_simulation_vertices(const tb_simulation* simulation, int32_t deformable,
                                 tb_points* vertices) {
  return guard(__func__, [&] {
    const Simulation& own = checked(simulation).simulation;
    checked_part("deformable", deformable, own, Kind::deformable);
    write_struct("vertices", vertices,
                 points_of(own.positions(deformable), own.velocities(deformable)));
  });
}

tb_status tb_simulation_balls(const tb_simulation* simulation, tb_points* balls) {
  return guard(__func__, [&] {
    const Balls* own = checked(simulation).simulation.balls();
    write_struct("balls", balls,
                 own != nullptr ? points_of(own->positions(), own->velocities()) : tb_points{});
  });
}

tb_status tb_simulation_probes(tb_simulation* simulation, const double** values) {
  return guard(__func__, [&] {
    *not_null("values", values) = nullptr;
    *values = checked(simulation).simulation.probe_values().data();
  });
}
