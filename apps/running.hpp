#pragma once

#include "apps/commands.hpp"
#include "turnbuckle/scene/run.hpp"

// The parts of `run` that a Caller uses too.
namespace turnbuckle::app {

/// With the options in place of its own settings.
Scene scene_to_run(const Arguments& arguments);
/// Without a directory. They refer to the arguments.
RunOptions run_options(const Arguments& arguments);
/// An Error from a run, with the option that caused it as its place.
Error with_option_named(const Error& error);

/// Says what had to be changed for the run to start or to go on.
void mention_corrections(const Arguments& arguments, const RunSummary& summary);
NumbersFailed failure_of(const Arguments& arguments, const Scene& scene, const RunSummary& summary);
Report report_of(const Arguments& arguments, const Scene& scene, const RunSummary& summary);

}  // namespace turnbuckle::app
