#pragma once

namespace turnbuckle::app {

/// The whole command, with main()'s arguments and result. It prints and sets signal handlers, so
/// the process should end when it returns.
int run_command_line(int count, const char* const* words);

}  // namespace turnbuckle::app
