// Making a simulation, naming its parts, and moving it.
#include <fmt/format.h>

#include "bindings/c/scene/handle.hpp"
#include "scene/corrections.hpp"
#include "scene/set_solver.hpp"

using namespace turnbuckle;
using namespace turnbuckle::c;
using Kind = Simulation::Kind;

namespace {

static_assert(TB_PROBE_COLUMN == static_cast<int>(Kind::probe_column));
static_assert(TB_SCHEME_RUNGE_KUTTA == 1 + static_cast<int>(Scheme::runge_kutta));

tb_simulation_options default_options() {
  tb_simulation_options options{};
  options.threads = 1;
  return options;
}

Kind kind_of(tb_part_kind kind) { return to_enum("kind", kind, Kind::probe_column); }

/// It allocates nothing, since a host may carry on after a failed step.
tb_status report_at(const char* function, Status status, double time) {
  if (status == Status::ok) return TB_OK;
  std::array<char, 256> text{};
  const auto written = fmt::format_to_n(
      text.data(), text.size(), "{} at t = {:.9g} s. {}.", to_string(status), time,
      status == Status::too_many_contacts ? R"(Raise "max_contacts", or "max_pairs" for balls)"
                                          : "Try a shorter step, and look for a load that is far "
                                            "too large or a part that nothing holds");
  return fail(to_c(status), function, {text.data(), std::min(written.size, text.size())});
}

Status start(Scene scene, const tb_simulation_options* given, tb_simulation*& made) {
  const tb_simulation_options options = read_struct("options", given, default_options());
  if (options.step != 0) scene.time.step = options.step;
  if (options.step_error != 0)
    scene.time.step_error = options.step_error < 0 ? 0 : options.step_error;
  if (in_range("options.scheme", options.scheme, 0, TB_SCHEME_RUNGE_KUTTA) != TB_SCHEME_OF_SCENE)
    scene.time.scheme = static_cast<Scheme>(options.scheme - 1);
  const SolverOptions solver{
      .threads = static_cast<int>(in_range("options.threads", options.threads, 0, INT32_MAX)),
      .precision = to_enum("options.precision", options.precision, Precision::mixed),
      .device = to_enum("options.device", options.device, Device::cuda)};
  detail::set_solver(scene, solver);
  auto own = std::make_unique<tb_simulation>(std::move(scene), IntegratorOptions{.solver = solver});
  const Status status = own->simulation.started().status;
  if (status == Status::ok) made = own.release();
  return status;
}

/// Runs something that moves the simulation, and tells its readers.
template <class Move>
tb_status moved(const char* function, tb_simulation* handle, const Move& move) {
  return guard(function, [&] {
    tb_simulation& own = checked(handle);
    const Status status = move(own.simulation);
    std::erase_if(own.channels, [](const auto& channel) { return channel.expired(); });
    for (const auto& weak : own.channels) {
      if (const auto channel = weak.lock()) channel->post(own.simulation);
    }
    return report_at(function, status, own.simulation.time());
  });
}

}  // namespace

tb_status tb_simulation_options_init(tb_simulation_options* options, size_t size) {
  return guard(__func__, [&] { init_struct("options", options, size, default_options()); });
}

tb_status tb_simulation_load(const char* path, const tb_simulation_options* options,
                             tb_simulation** simulation) {
  return guard(__func__, [&] {
    tb_simulation*& made = cleared("simulation", simulation);
    return report_at("tb_simulation_load", start(read_scene(not_null("path", path)), options, made),
                     0);
  });
}

tb_status tb_simulation_parse(const char* text, const char* folder,
                              const tb_simulation_options* options, tb_simulation** simulation) {
  return guard(__func__, [&] {
    tb_simulation*& made = cleared("simulation", simulation);
    Scene scene = parse_scene(not_null("text", text), "text", folder != nullptr ? folder : "");
    return report_at("tb_simulation_parse", start(std::move(scene), options, made), 0);
  });
}

tb_status tb_simulation_destroy(tb_simulation* simulation) { return destroy(__func__, simulation); }

tb_status tb_simulation_warnings(tb_simulation* simulation, const char** text) {
  return guard(__func__, [&] {
    *not_null("text", text) = "";
    tb_simulation& own = checked(simulation);
    own.warnings.clear();
    for (const std::string& warning : own.scene.warnings) own.warnings += warning + '\n';
    const double shift = own.scene.balls ? 0 : own.simulation.model().assembly_shift();
    for (const std::string& warning :
         detail::corrections(shift, own.simulation.started().velocity_correction))
      own.warnings += warning + '\n';
    for (const std::string& warning : own.simulation.warnings()) own.warnings += warning + '\n';
    *text = own.warnings.c_str();
  });
}

tb_status tb_simulation_count(const tb_simulation* simulation, tb_part_kind kind, int32_t* count) {
  return guard(__func__, [&] {
    *not_null("count", count) = 0;
    *count = static_cast<int32_t>(checked(simulation).simulation.names(kind_of(kind)).size());
  });
}

tb_status tb_simulation_name(const tb_simulation* simulation, tb_part_kind kind, int32_t part,
                             const char** name) {
  return guard(__func__, [&] {
    *not_null("name", name) = "";
    const std::span<const std::string> names = checked(simulation).simulation.names(kind_of(kind));
    *name = names[checked_part("part", part, names.size())].c_str();
  });
}

tb_status tb_simulation_find(const tb_simulation* simulation, tb_part_kind kind, const char* name,
                             int32_t* part) {
  return guard(__func__, [&] {
    *not_null("part", part) = -1;
    *part = checked(simulation).simulation.find(kind_of(kind), not_null("name", name));
  });
}

tb_status tb_simulation_step(tb_simulation* simulation) {
  return moved(__func__, simulation, [](Simulation& own) { return own.step().status; });
}

tb_status tb_simulation_advance(tb_simulation* simulation, double until) {
  return moved(__func__, simulation, [&](Simulation& own) { return own.advance(until); });
}

tb_status tb_simulation_settle(tb_simulation* simulation) {
  return moved(__func__, simulation, [](Simulation& own) { return own.settle(); });
}

tb_status tb_simulation_set_input(tb_simulation* simulation, int32_t input, double value) {
  return guard(__func__, [&] {
    Simulation& own = checked(simulation).simulation;
    checked_part("input", input, own, Kind::input);
    own.model().set_input(own.state(), input, value);
  });
}

tb_status tb_simulation_move_tool(tb_simulation* simulation, int32_t tool, const tb_pose* pose,
                                  double opening) {
  return guard(__func__, [&] {
    Simulation& own = checked(simulation).simulation;
    not_null("pose", pose);
    own.move_tool(checked_part("tool", tool, own, Kind::tool),
                  {std::to_array(pose->position), std::to_array(pose->orientation), opening});
  });
}
