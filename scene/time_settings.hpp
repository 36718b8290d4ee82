#pragma once

#include <fmt/core.h>

#include "turnbuckle/scene/run.hpp"

namespace turnbuckle::detail {

/// Times that differ by less than this share of a step are the same.
inline constexpr double same_time = 1e-5;

inline void check_time(const TimeSettings& time) {
  if (const double error = time.step_error.value_or(0); !(error >= 0 && error <= 1e30)) {
    throw Error(ErrorCode::invalid_argument, "time.step_error",
                fmt::format("{} is out of range", error),
                "Use a length in metres, or 0 for a fixed step");
  }
  if (!(time.step >= min_step && time.step <= max_step)) {
    throw Error(ErrorCode::invalid_argument, "time.step",
                fmt::format("{} is out of range", time.step),
                fmt::format("Use {:g} to {:g} seconds", min_step, max_step));
  }
  for (const auto& [place, value] :
       {std::pair{"time.end", time.end}, {"time.output_every", time.output_every}}) {
    if (value >= 0 && value <= 1e30) continue;
    throw Error(ErrorCode::invalid_argument, place, fmt::format("{} is out of range", value),
                "Use 0 to 1e30 seconds");
  }
  for (const auto& [place, value] :
       {std::pair{"time.step", time.step}, {"time.output_every", time.output_every}}) {
    if (value == 0 || time.end / value <= max_run_length) continue;
    throw Error(ErrorCode::limit_exceeded, place,
                fmt::format("{} s fits more than {:g} times into the run", value, max_run_length),
                "Make it longer, or the run shorter");
  }
}

/// For a mechanism alone.
inline IntegratorOptions settings_for(const TimeSettings& time, IntegratorOptions settings) {
  settings.step = time.step;
  settings.scheme = time.scheme.value_or(settings.scheme);
  settings.step_error = time.step_error.value_or(settings.step_error);
  return settings;
}

}  // namespace turnbuckle::detail
