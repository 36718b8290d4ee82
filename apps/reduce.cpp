#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>

#include "apps/report.hpp"
#include "apps/scene_file.hpp"
#include "apps/solid_choice.hpp"
#include "fem/reduction/inspection.hpp"
#include "fem/supports.hpp"
#include "src/files.hpp"
#include "turnbuckle/fem/model_files.hpp"
#include "turnbuckle/fem/reduction.hpp"

namespace turnbuckle::app {
namespace {

/// Names each stage on standard error as it starts, and says how far a long one is.
class Stages {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void update(std::string_view stage, double share) {
    const double now = seconds();
    if (stage != stage_) {
      fmt::print(stderr, "{:6.1f} s  {}\n", now, stage);
    } else if (now >= shown_ + 3) {
      fmt::print(stderr, "{:6.1f} s  {}, {:.0f}%\n", now, stage, 100 * share);
    } else {
      return;
    }
    stage_ = stage;
    shown_ = now;
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string stage_;
  double shown_ = 0;
};

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

void check_size(const BasisOptions& options) {
  const Index size = detail::basis_size(options);
  if (size <= max_polynomial_size) return;
  throw Error(ErrorCode::limit_exceeded, "size",
              fmt::format("the basis would have {} columns, and the limit is {}", size,
                          max_polynomial_size),
              "Give a --size such as 20 or 30, or fewer --linear-modes");
}

void prepare_destination(const std::filesystem::path& prefix) {
  if (!prefix.has_filename() || prefix.filename() == "." || prefix.filename() == "..") {
    throw Error(
        ErrorCode::invalid_argument, "--out", "it is a folder",
        fmt::format("Give the start of the files' names, such as {}", (prefix / "model").string()));
  }
  if (prefix.has_parent_path()) detail::make_folder(prefix.parent_path());
  detail::check_model_destination(prefix);
}

/// The library's errors get the user's names for their places.
template <class Work>
auto explained(const Arguments& arguments, const detail::SceneSolid& solid, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw in_users_terms(error, arguments, solid);
  }
}

void add_cubature(const Arguments& arguments, const FemBody& body, const ReductionWork& work,
                  ReducedModel& model, Report& report) {
  FittedCubature fit = fit_cubature(body, model, arguments.cubature_tolerance, work);
  report.count("cubature.elements", std::ssize(fit.cubature.elements));
  report.number("cubature.error", fit.error);
  report.number("cubature.worst_error", fit.worst_error);
  if (fit.status == Status::ok) {
    model.cubature = std::move(fit.cubature);
    return;
  }
  warn(arguments,
       fmt::format(
           "the cubature's error is {:.3g}, which is over the tolerance, so only the polynomial is "
           "stored. Raise --cubature-tolerance, or lower --size.",
           fit.error));
}

}  // namespace

Report reduce(const Arguments& arguments) {
  if (const FileKind kind = kind_of(arguments); kind == FileKind::urdf || kind == FileKind::mesh) {
    throw Error(ErrorCode::unsupported, arguments.file,
                kind == FileKind::urdf ? "a URDF file has only rigid bodies"
                                       : "it is a mesh, and reduce takes a scene",
                R"(Give a scene file that has the solid among its "deformables")");
  }
  Stages stages;
  detail::SceneSolid solid = chosen_solid(arguments, load_solids(arguments));
  if (solid.joined.empty()) mention_other_holds(arguments, solid);
  const BasisOptions options{arguments.linear_modes, arguments.size, !arguments.no_derivatives,
                             solid.joined};
  explained(arguments, solid, [&] { check_size(options); });
  prepare_destination(arguments.out);

  FemBody& body = solid.body;
  ReductionWork work{arguments.solver.threads,
                     [&](std::string_view stage, double share) { stages.update(stage, share); }};
  if (arguments.caller != nullptr) work.progress = arguments.caller->progress;
  ModalBasis modal = explained(arguments, solid, [&] { return make_basis(body, options, work); });
  if (modal.status != Status::ok) throw explain_failure(arguments, modal.status);
  const auto model = std::make_shared<ReducedModel>(ReducedModel{std::move(modal.basis)});
  const Index size = model->basis.columns();
  if (size < arguments.size)
    warn(arguments, fmt::format("the modes and their derivatives span only {} directions.", size));
  // A link gets those of the whole from its frame.
  const std::span<const Index> held = solid.joined.empty() ? body.fixed : solid.joined[0];
  if (solid.joined.size() < 2 && modal.rigid_count > detail::fem::whole_motions(body.mesh, held)) {
    warn(arguments,
         "the mesh has loose or hinged pieces, whose motions the basis leaves out, so a scene will "
         "refuse this model. Hold each piece, or give each a deformable of its own.");
  }

  Report report;
  report.text("deformable", solid.name);
  report.count("elements", static_cast<std::int64_t>(body.mesh.element_count()));
  report.count("rigid_modes", modal.rigid_count);
  report.numbers("frequencies_hz", modal.mode_frequencies);
  report.count("size", size);
  report.numbers("basis_frequencies_hz", modal.frequencies);
  model->polynomial = cubic_forces(body, model->basis, work);
  if (!arguments.no_cubature) add_cubature(arguments, body, work, *model, report);

  body.model = model;
  write_model(arguments.out, body, {solid.orientation, solid.display});
  report.text("model", arguments.out);
  report.number("seconds", stages.seconds());
  if (arguments.caller == nullptr) report.number("peak_memory_mb", peak_megabytes());
  return report;
}

}  // namespace turnbuckle::app
