#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "apps/report.hpp"
#include "turnbuckle/formats/dense_matrix.hpp"
#include "turnbuckle/multibody/integrator.hpp"

namespace turnbuckle::app {

enum ExitStatus { done = 0, numbers_failed = 1, bad_input = 2, interrupted = 130 };

enum class Digits { wide, narrow, mixed };  // --precision double, single or mixed.

/// The words for an option's values. The first is the default.
template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

Choices<Backend> backend_choices();
Choices<Device> device_choices();
Choices<Digits> precision_choices();
Choices<Scheme> scheme_choices();

/// A program that calls the commands with a scene of its own, and takes what they would print.
struct Caller {
  std::string text;
  std::string name;  ///< See parse_scene().
  std::filesystem::path folder;
  // These may throw.
  std::function<void(const std::string& message)> warn;
  std::function<void(std::string_view stage, double share)> progress;
  /// Gets the modes' shapes, and the names of their rows.
  std::function<void(const DenseMatrix<double>& shapes, const std::vector<std::string>& rows)>
      on_shapes;
};

struct Arguments {
  const Caller* caller = nullptr;  ///< With one, `file` is only a name for messages.
  std::string file;
  std::string out;
  bool json = false;
  SolverOptions solver;
  Digits digits = Digits::wide;

  std::string rhs;
  int repeat = 0;

  std::optional<double> step;
  std::optional<double> end;
  std::optional<Scheme> scheme;
  std::optional<double> step_error;
  std::string inputs;
  std::string checkpoint;
  std::string resume;
  std::string tangent;
  bool phases = false;
  std::optional<std::int64_t> record_every;
  bool vtk = false;
  std::optional<double> max_size;  // In MB.
  std::optional<std::size_t> count;

  std::string deformable;
  Index linear_modes = 0;
  Index size = 0;
  double cubature_tolerance = 0.02;
  bool no_derivatives = false;
  bool no_cubature = false;

  bool floating_base = false;
  bool repair_inertia = false;
  bool self_collision = false;
};

/// Ends a command with `numbers_failed`.
class NumbersFailed : public Error {
 public:
  NumbersFailed(const Arguments& arguments, Status status, const std::string& problem,
                const std::string& remedy)
      : Error(ErrorCode::invalid_argument, arguments.file,
              problem + ": " + std::string(to_string(status)), remedy),
        status_(status) {}

  Status status() const { return status_; }

 private:
  Status status_;
};

inline void warn(const Arguments& arguments, const std::string& message) {
  arguments.caller != nullptr ? arguments.caller->warn(message) : say(message);
}

/// Settles what follows from the options. It says that there is no GPU before any file is made.
void complete(Arguments& arguments);

ExitStatus solve(const Arguments& arguments);
ExitStatus run(const Arguments& arguments);
Report statics(const Arguments& arguments);
Report modes(const Arguments& arguments);
Report reduce(const Arguments& arguments);
ExitStatus info(const Arguments& arguments);
Report view(const Arguments& given);

}  // namespace turnbuckle::app
