#include "apps/command_line.hpp"

#include <CLI/CLI.hpp>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <map>

#include "apps/commands.hpp"
#include "apps/report.hpp"
#include "turnbuckle/core/version.hpp"
#include "turnbuckle/fem/reduction.hpp"

namespace turnbuckle::app {
namespace {

/// An unset shell variable must not pass for an option that was left out.
std::string is_a_name(const std::string& word) {
  return word.empty() ? "the name is empty. Give one, or leave the option out." : "";
}

/// CLI::Range lets NaN through.
std::string is_a_number(const std::string& word) {
  return std::isnan(std::strtod(word.c_str(), nullptr)) ? word + " is not a number. Give one." : "";
}

std::string is_a_count_of_modes(const std::string& word) {
  if (std::strtod(word.c_str(), nullptr) >= 1) return "";
  return "it is " + word + ". Give 1 or more, and for a solid up to " + std::to_string(max_modes) +
         ".";
}

template <class Target, class Value>
void add_choice(CLI::App& command, const std::string& flag, Target& value,
                const Choices<Value>& choices, const std::string& help) {
  const auto assign = [&value, choices](const std::string& word) {
    for (const auto& [name, choice] : choices) {
      if (name == word) value = choice;
    }
  };
  command.add_option_function<std::string>(flag, assign, help)
      ->transform(CLI::IsMember(choices, CLI::ignore_case,
                                [](std::string word) {
                                  std::ranges::replace(word, '_', '-');
                                  return word;
                                }))
      ->default_str(choices.front().first);
}

void add_solver_options(CLI::App& command, Arguments& arguments) {
  add_choice(command, "--backend", arguments.solver.backend, backend_choices(),
             "The linear solver");
  add_choice(command, "--device", arguments.solver.device, device_choices(), "Where to compute");
  add_choice(command, "--precision", arguments.digits, precision_choices(),
             "mixed factors in single and refines in double; single is for solve and deformables");
  command
      .add_option("--threads", arguments.solver.threads,
                  "The most threads to use; 0 is one for each core")
      ->check(CLI::Range(0, 1024))
      ->capture_default_str();
}

CLI::App& add_mechanism_command(CLI::App& app, const char* name, const char* help,
                                const char* out_help, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_option("scene", arguments.file, "A scene or URDF file")->required();
  command.add_option("--out", arguments.out, out_help)->check(is_a_name);
  command.add_option("--inputs", arguments.inputs, "A CSV file that plays the scene's inputs")
      ->check(is_a_name);
  add_solver_options(command, arguments);
  return command;
}

void add_run_options(CLI::App& command, Arguments& arguments) {
  command.add_option("--step", arguments.step, "In seconds, in place of the scene's");
  command.add_option("--end", arguments.end, "In seconds, in place of the scene's");
  add_choice(command, "--scheme", arguments.scheme, scheme_choices(),
             "The time integration, in place of the scene's");
  command.get_option("--scheme")->default_str("");
  command.add_option("--step-error", arguments.step_error,
                     "Shorten each step until its error is under this many metres");
  command
      .add_option("--checkpoint", arguments.checkpoint,
                  "Where to save the last state, also of a run that is interrupted")
      ->check(is_a_name);
  command.add_option("--resume", arguments.resume, "A checkpoint to go on from")->check(is_a_name);
  command
      .add_option("--save-tangent", arguments.tangent, "A Matrix Market file for the last tangent")
      ->check(is_a_name);
  command
      .add_option("--record-every", arguments.record_every, "Steps between frames; 0 records none")
      ->check(CLI::Range(0, 1'000'000'000));
  command.add_flag("--phases", arguments.phases, "Report the mean time of each phase of a step");
  command.add_flag("--self-collision", arguments.self_collision,
                   "Let a URDF file's links collide with each other");
}

CLI::App& add_reduce_command(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("reduce", "Make a reduced model of a scene's solid");
  command.add_option("scene", arguments.file, "A scene file")->required();
  command.add_option("--linear-modes", arguments.linear_modes, "How many, not counting rigid ones")
      ->required();
  command
      .add_option("--size", arguments.size,
                  "The basis's columns; the default is all that the modes and derivatives span")
      ->check(CLI::Range(1, max_polynomial_size));
  command.add_option("--out", arguments.out, "The start of the model's file names")
      ->required()
      ->check(is_a_name);
  command.add_flag("--no-derivatives", arguments.no_derivatives, "Use the linear modes alone");
  command
      .add_option("--cubature-tolerance", arguments.cubature_tolerance,
                  "The relative error that the cubature's forces may have")
      ->check(is_a_number)
      ->check(CLI::Range(1e-6, 1.0))
      ->capture_default_str();
  command.add_flag("--no-cubature", arguments.no_cubature, "Store only the exact polynomial");
  add_solver_options(command, arguments);
  return command;
}

int dispatch(int count, const char* const* words) {
  Arguments arguments;
  CLI::App app("Fast repeated sparse solves, and multibody dynamics on top of them.", "turnbuckle");
  app.set_version_flag("--version", "turnbuckle " + std::string(version()));
  app.footer("Exit status: 0 done; 1 the numbers failed; 2 bad input or usage.");
  app.require_subcommand(0, 1);

  CLI::App& solving = *app.add_subcommand("solve", "Solve A x = b from Matrix Market files");
  solving.add_option("matrix", arguments.file, "A")->required();
  solving
      .add_option("--rhs", arguments.rhs, "b, in one or more columns; the default is A times ones")
      ->check(is_a_name);
  solving.add_option("--out", arguments.out, "Where to write x")->check(is_a_name);
  solving
      .add_option("--repeat", arguments.repeat,
                  "Assemble, factor and solve this many more times, and report the median time")
      ->check(CLI::Range(0, 100'000'000));
  add_solver_options(solving, arguments);
  solving
      .add_option("--max-iterations", arguments.solver.iterative.max_iterations,
                  "For the iterative back end")
      ->check(CLI::Range(1, 1'000'000'000))
      ->capture_default_str();
  solving
      .add_option("--fill", arguments.solver.iterative.fill,
                  "The iterative back end's factor may have this many times A's entries")
      ->check(is_a_number)
      ->check(CLI::Range(1.0, 1000.0))
      ->capture_default_str();

  const char* probes_help = "The folder for the results; the default is NAME-results, here";
  CLI::App& running = add_mechanism_command(app, "run", "Simulate a scene", probes_help, arguments);
  add_run_options(running, arguments);
  CLI::App& settling = add_mechanism_command(app, "statics", "Find where a scene comes to rest",
                                             probes_help, arguments);
  CLI::App& vibrating =
      add_mechanism_command(app, "modes", "Find the natural frequencies of a mechanism or a solid",
                            "A folder for the M, C and K matrices and the mode shapes", arguments);
  vibrating.add_option("--count", arguments.count, "Report only this many of the lowest")
      ->check(is_a_count_of_modes);
  CLI::App& reducing = add_reduce_command(app, arguments);
  for (CLI::App* command : {&vibrating, &reducing}) {
    command->add_option("--deformable", arguments.deformable, "Which solid, if there are several")
        ->check(is_a_name);
  }

  CLI::App& describing =
      *app.add_subcommand("info", "Describe a matrix, a scene, a robot, a mesh or a reduced model");
  describing
      .add_option("file", arguments.file, "A Matrix Market, scene, URDF, mesh, .bou or model file")
      ->required();

  CLI::App& viewing =
      *app.add_subcommand("view", "Write a page that replays a run, or shows a matrix");
  viewing.add_option("source", arguments.file, "The folder of a run, or a Matrix Market file")
      ->required();
  viewing
      .add_option("--out", arguments.out,
                  "The page; the default is DIR/index.html, or NAME.html here")
      ->check(is_a_name);
  viewing
      .add_option("--max-size", arguments.max_size,
                  "In MB; the default is 8 for a page and 250 for VTK")
      ->check(is_a_number)
      ->check(CLI::Range(0.001, 1e6));
  for (CLI::App* command : {&running, &settling, &viewing}) {
    command->add_flag("--vtk", arguments.vtk, "Also write DIR/series.pvd, for ParaView");
  }

  for (CLI::App* command : {&running, &settling, &vibrating, &describing}) {
    command->add_flag("--floating-base", arguments.floating_base, "Leave a URDF file's root free");
    command->add_flag("--repair-inertia", arguments.repair_inertia,
                      "Mend the impossible inertias of a URDF file");
  }
  for (CLI::App* command :
       {&solving, &running, &settling, &vibrating, &reducing, &describing, &viewing}) {
    command->add_flag("--json", arguments.json, "Print one JSON object in place of the text");
  }
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : bad_input;
  }
  complete(arguments);
  const auto print = [&](const Report& report) {
    report.print(arguments.json);
    return done;
  };
  try {
    if (solving.parsed()) return solve(arguments);
    if (running.parsed()) return run(arguments);
    if (settling.parsed()) return print(statics(arguments));
    if (vibrating.parsed()) return print(modes(arguments));
    if (reducing.parsed()) return print(reduce(arguments));
    if (describing.parsed()) return info(arguments);
    if (viewing.parsed()) return print(view(arguments));
  } catch (const NumbersFailed& failure) {
    say(failure.what());
    return numbers_failed;
  } catch (const Error& error) {
    // A simulation knows its deformables' numbers, but not their file.
    if (!error.place().starts_with("deformables[")) throw;
    throw Error(error.code(), arguments.file + ": " + error.place(), error.problem(),
                error.remedy());
  }
  std::fputs(app.help().c_str(), stderr);
  return bad_input;
}

}  // namespace

int run_command_line(int count, const char* const* words) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on a file's size is then reported as a full disk is.
  try {
    return dispatch(count, words);
  } catch (const std::bad_alloc&) {
    std::fputs("turnbuckle: out of memory. Use a smaller problem, or the sparse back end.\n",
               stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "turnbuckle: %s\n", error.what());
  }
  return bad_input;
}

}  // namespace turnbuckle::app
