#include "bindings/python/src/scene_simulation.hpp"

namespace turnbuckle::python {
namespace {

void bind_mechanism(nb::class_<Stepped>& type) {
  type.def("set_input", [](Stepped& own, Index input, double value) {
    own.model().set_input(own.simulation.state(), input, value);
    own.are_solved = false;
  });
  type.def("pose", [](const Stepped& own, Index body) {
    const Pose pose = own.model().pose(own.state(), body);
    return nb::make_tuple(flat(pose.position), flat(own.model().orientation(own.state(), body)),
                          table(pose.axes));
  });
  type.def("twist", [](const Stepped& own, Index body) {
    const Twist twist = own.model().twist(own.state(), body);
    return arrays(twist.velocity, twist.angular_velocity);
  });
  type.def("coordinate", [](const Stepped& own, Index joint, int index) {
    const CoordinateReading reading = own.model().coordinate(own.state(), {joint, index});
    return nb::make_tuple(reading.value, reading.rate, reading.force);
  });
  type.def("force", [](const Stepped& own, Index force) {
    const ForceReading reading = own.model().force(own.state(), force);
    return nb::make_tuple(reading.value, reading.rate, reading.force, flat(reading.pressures));
  });
  type.def("contact", [](const Stepped& own, Index body) {
    const Wrench wrench = own.model().contact_wrench(own.state(), body);
    return arrays(wrench.force, wrench.torque);
  });
  type.def("reaction", [](Stepped& own, Index joint) {
    const Reaction reaction = own.reactions().joint(joint);
    constexpr std::array all{true, true, true};
    return nb::make_tuple(flat(reaction.wrench.force), flat(reaction.wrench.torque),
                          reaction.force_is_unique == all && reaction.torque_is_unique == all);
  });
}

void bind_deformables(nb::class_<Stepped>& type) {
  type.def("vertices",
           [](const Stepped& own, Index which) { return table(own.simulation.positions(which)); });
  type.def("velocities",
           [](const Stepped& own, Index which) { return table(own.simulation.velocities(which)); });
  type.def("stresses",
           [](const Stepped& own, Index which) { return flat(own.simulation.stresses(which)); });
  type.def("mesh", [](const Stepped& own, Index which) {
    const Mesh& mesh = own.simulation.mesh(which);
    return nb::make_tuple(table(mesh.vertices), table(mesh.lines), table(mesh.triangles),
                          table(mesh.tets), table(mesh.hexahedra),
                          flat(own.simulation.parents(which)), flat(own.simulation.masses(which)));
  });
  type.def("move_tool", [](Stepped& own, Index tool, const InArray<double, nb::shape<8>>& target) {
    const double* x = target.data();
    own.simulation.move_tool(tool, {{x[0], x[1], x[2]}, {x[3], x[4], x[5], x[6]}, x[7]});
  });
  type.def("tool", [](const Stepped& own, Index tool) {
    const ToolState state = own.simulation.tool_state(tool);
    const Wrench load = own.simulation.tool_load(tool);
    return nb::make_tuple(flat(state.position), flat(state.orientation), state.opening,
                          flat(load.force), flat(load.torque));
  });
}

}  // namespace

void bind_simulation(nb::module_& scenes) {
  nb::class_<Stepped> type(scenes, "Simulation");
  type.def(nb::init<nb::dict>(), nb::arg("request"));
  type.def("check_start", &Stepped::check_start);
  type.def("run", &Stepped::run);
  type.def("check", &Stepped::check);
  type.def("step", &Stepped::step);
  type.def("advance", &Stepped::advance);
  type.def("settle", &Stepped::settle);
  type.def("find", &Stepped::find);
  type.def("balls", &Stepped::balls);
  type.def("names", [](const Stepped& own, const nb::bytes& kind) {
    return to_texts(own.simulation.names(kind_of(kind)));
  });
  type.def("time", [](const Stepped& own) { return own.simulation.time(); });
  type.def("probes", [](Stepped& own) {
    return flat(without_gil([&] { return own.simulation.probe_values(); }));
  });
  type.def("energy", [](const Stepped& own) { return own.simulation.energy(); });
  type.def("kinetic_energy", [](const Stepped& own) { return own.simulation.kinetic_energy(); });
  type.def("momentum", [](const Stepped& own) {
    const Momentum momentum = own.simulation.momentum();
    return arrays(momentum.linear, momentum.angular);
  });
  bind_mechanism(type);
  bind_deformables(type);
}

}  // namespace turnbuckle::python
