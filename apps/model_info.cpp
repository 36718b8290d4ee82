#include "apps/model_info.hpp"

#include <algorithm>

#include "fem/reduction/inspection.hpp"
#include "src/text.hpp"
#include "turnbuckle/fem/model_files.hpp"
#include "turnbuckle/fem/reduction.hpp"

namespace turnbuckle::app {
namespace {

std::string ending_of(const std::filesystem::path& path) {
  return detail::lower_case(path.extension().string());
}

void describe_side_file(std::filesystem::path path, Report& report) {
  const detail::ModelSummary model = detail::summarise_model(path.replace_extension());
  report.text("kind", "model");
  report.count("size", model.size);
  report.count("vertices", model.vertices);
  report.count("elements", model.elements);
  report.count("fixed", model.fixed);
  report.text("mass_matrix", model.mass_matrix == MassMatrix::lumped ? "lumped" : "consistent");
  report.count("cubature.elements", model.cubature_elements);
}

}  // namespace

bool is_model_file(const std::filesystem::path& path) {
  constexpr std::array endings{".reduced", ".cub", ".u", ".float", ".ulin", ".modalderiv"};
  return std::ranges::count(endings, ending_of(path)) > 0;
}

void describe_model_file(const std::filesystem::path& path, Report& report) {
  if (ending_of(path) == ".reduced") {
    describe_side_file(path, report);
  } else if (ending_of(path) == ".cub") {
    const CubicForces forces = read_cubic_forces(path);
    report.text("kind", "polynomial");
    report.count("size", forces.size);
    report.numbers("frequencies_hz", detail::rest_frequencies(forces));
  } else {
    const DenseMatrix<double> basis = read_vega_matrix(path);
    report.text("kind", "basis");
    report.count("rows", basis.rows());
    report.count("columns", basis.columns());
    if (basis.rows() % 3 == 0) report.count("vertices", basis.rows() / 3);
  }
}

}  // namespace turnbuckle::app
