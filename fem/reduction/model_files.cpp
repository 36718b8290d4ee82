#include "turnbuckle/fem/model_files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <list>

#include "collision/soft/checks.hpp"
#include "fem/checks.hpp"
#include "fem/reduction/bytes.hpp"
#include "fem/reduction/inspection.hpp"
#include "fem/reduction/polynomial.hpp"
#include "fem/reduction/side_file.hpp"
#include "fem/reduction/vega_files.hpp"
#include "src/files.hpp"

namespace turnbuckle {
namespace {

namespace fs = std::filesystem;
using namespace detail::fem::reduction;
using detail::narrow::Frame;

enum { polynomial_file, basis_file, display_file, side_file };

fs::path file_of(fs::path prefix, int kind) {
  constexpr std::array endings{".cub", ".U", ".URendering.float", ".reduced"};
  return prefix += endings[kind];
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

bool belongs(const fs::path& prefix, int kind, const SideFile& side) {
  return digest(detail::read_bytes(file_of(prefix, kind), most_file_bytes)) ==
         side.header.files[kind];
}

// A model is replaced at one stroke, by the rename of its side file. The other files wait beside
// their places until then, under names that the side file's digests give.
fs::path staged_file_of(const fs::path& prefix, int kind, const SideFile& side) {
  return detail::target_of(file_of(prefix, kind)) +=
         fmt::format(".{:016x}.staged", side.header.files[kind]);
}

/// A reader calls this too, since the writer may have been killed.
void finish_replacing(const fs::path& prefix, const SideFile& side) {
  for (const int kind : {polynomial_file, basis_file, display_file}) {
    const fs::path staged = staged_file_of(prefix, kind, side);
    const fs::path path = detail::target_of(file_of(prefix, kind));
    if (!is_there(staged) || std::rename(staged.c_str(), path.c_str()) == 0 || errno == ENOENT)
      continue;
    const std::string cause = std::generic_category().message(errno);
    if (is_there(path) && belongs(prefix, kind, side)) continue;
    throw Error(ErrorCode::file_access, path.string(), "cannot be replaced: " + cause,
                "Check its permissions");
  }
}

SideFile side_file_of(const fs::path& prefix) {
  SideFile side = read_side_file(file_of(prefix, side_file));
  finish_replacing(prefix, side);
  return side;
}

/// Is on the disk once it is made, and is removed again unless it is kept.
class StagedFile {
 public:
  StagedFile(fs::path path, std::string_view bytes) : path_(std::move(path)) {
    detail::write_file(path_, bytes);
    detail::wait_for_disk(path_);
  }
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    if (!path_.empty()) std::remove(path_.c_str());
  }

  void keep() { path_.clear(); }

 private:
  fs::path path_;
};

/// We do not need the display's basis, so it may be missing.
void check_together(const fs::path& prefix, const SideFile& side) {
  for (const int kind : {polynomial_file, basis_file, display_file}) {
    if ((kind == display_file && !is_there(file_of(prefix, kind))) || belongs(prefix, kind, side))
      continue;
    throw Error(ErrorCode::invalid_file, file_of(prefix, kind).string(),
                fmt::format("it does not belong with {}: it is damaged, or from another model",
                            file_of(prefix, side_file).filename().string()),
                "Copy the model's files together, or remove them and make it again");
  }
}

Frame turn_of(const Quaternion& orientation) {
  const auto [w, x, y, z] = orientation;
  detail::soft::check_range("orientation", std::hypot(w, std::hypot(x, y, z)), 1e-100, 1e100);
  return detail::narrow::frame_of({}, orientation);
}

DenseMatrix<double> turned(DenseMatrix<double> basis, const Frame& frame, bool is_back) {
  const std::span<double> values = basis.values();
  for (std::size_t k = 0; k < values.size(); k += 3) {
    const detail::narrow::Vec move{values[k], values[k + 1], values[k + 2]};
    std::ranges::copy(to_array(is_back ? frame.turn_back(move) : frame.turn(move)), &values[k]);
  }
  return basis;
}

DenseMatrix<double> carried(const DenseMatrix<double>& basis, const Embedding& embedding) {
  DenseMatrix<double> result(static_cast<Index>(3 * embedding.size()), basis.columns());
  std::vector<Vector3> of_vertices(basis.rows() / 3), of_points(embedding.size());
  for (Index k = 0; k < basis.columns(); ++k) {
    for (Index row = 0; row < basis.rows(); ++row) of_vertices[row / 3][row % 3] = basis(row, k);
    embedding.carry(of_vertices, of_points);
    for (Index row = 0; row < result.rows(); ++row) result(row, k) = of_points[row / 3][row % 3];
  }
  return result;
}

/// Whichever of the two has a row for each of the mesh's unknowns.
DenseMatrix<double> read_basis(const fs::path& prefix, const Mesh& mesh, Index size) {
  std::string found;
  for (const int kind : {basis_file, display_file}) {
    const fs::path path = file_of(prefix, kind);
    if (!is_there(path)) continue;
    DenseMatrix<double> basis = read_vega_matrix(path);
    if (basis.columns() != size) {
      throw Error(ErrorCode::invalid_file, path.string(),
                  fmt::format("it has {} columns, and {} has {} coordinates", basis.columns(),
                              file_of(prefix, polynomial_file).filename().string(), size),
                  "Give files that were made together");
    }
    if (std::cmp_equal(basis.rows(), 3 * mesh.vertices.size())) return basis;
    found += fmt::format("{} has {} rows, ", path.filename().string(), basis.rows());
  }
  if (found.empty()) {
    throw Error(ErrorCode::file_access, prefix.string(), "there is no .U or .URendering.float file",
                "Put the model's basis beside its .cub file");
  }
  throw Error(
      ErrorCode::invalid_file, prefix.string(),
      fmt::format("{}and the mesh's {} vertices need {}", found, mesh.vertices.size(),
                  3 * mesh.vertices.size()),
      "Give the mesh that the basis is for. That of .URendering.float is often an OBJ file");
}

}  // namespace

void detail::check_model_destination(const fs::path& prefix) {
  const fs::path side_path = file_of(prefix, side_file);
  detail::check_is_ours(side_path, starts_as_side_file);
  std::optional<SideFile> side;
  for (const int kind : {polynomial_file, basis_file, display_file}) {
    if (!is_there(file_of(prefix, kind))) continue;
    if (!side && is_there(side_path)) side = side_file_of(prefix);
    if (!side || !belongs(prefix, kind, *side))
      detail::check_is_ours(file_of(prefix, kind), [](std::string_view) { return false; });
  }
  for (const int kind : {polynomial_file, basis_file, display_file, side_file})
    const detail::OutputFile can_be_made(file_of(prefix, kind));
}

void write_model(const fs::path& prefix, const FemBody& body, const ModelPlacement& placement) {
  detail::check_body(body);
  if (!body.model) detail::soft::fail("model", "there is none", "Give the body a reduced model");
  const CubicForces& polynomial = polynomial_of(*body.model);
  const Cubature cubature = body.model->cubature.value_or(Cubature{});
  if (cubature.weights.size() != cubature.elements.size())
    detail::soft::fail("model.cubature", "its lists differ in length", "Weigh each element");
  detail::check_model_destination(prefix);

  const Frame frame = turn_of(placement.orientation);
  SideFile side{{fingerprint_of(body, frame),
                 {},
                 body.model->basis.columns(),
                 static_cast<Index>(cubature.elements.size())},
                cubature};
  std::list<StagedFile> files;
  const auto stage = [&](int kind, const std::string& bytes) {
    side.header.files[kind] = digest(bytes);
    files.emplace_front(staged_file_of(prefix, kind, side), bytes);
  };
  DenseMatrix<double> basis = turned(body.model->basis, frame, true);
  stage(polynomial_file, polynomial_bytes(polynomial));
  stage(basis_file, matrix_bytes<double>(basis));
  if (!placement.display.empty()) basis = carried(basis, Embedding(body.mesh, placement.display));
  stage(display_file, matrix_bytes<float>(basis));
  detail::write_file(file_of(prefix, side_file), side_file_bytes(side));
  for (StagedFile& file : files) file.keep();
  finish_replacing(prefix, side);
}

StoredModel read_model(const fs::path& prefix, const FemBody& body, const Quaternion& orientation) {
  const Frame frame = turn_of(orientation);
  const fs::path side_path = file_of(prefix, side_file);
  StoredModel stored;
  if (is_there(side_path)) {
    const SideFile side = side_file_of(prefix);
    check_same(side.header.body, fingerprint_of(body, frame), side_path);
    check_together(prefix, side);
    if (!side.cubature.elements.empty()) stored.model.cubature = side.cubature;
  } else if (is_there(file_of(prefix, polynomial_file))) {
    stored.warnings.push_back(fmt::format(
        "There is no {}, so the model cannot be checked against the mesh, material and supports.",
        side_path.string()));
  } else {
    throw Error(ErrorCode::file_access, file_of(prefix, polynomial_file).string(),
                "there is no such file",
                "Make the model with turnbuckle reduce, and name it without an ending");
  }
  const Index size =
      stored.model.polynomial.emplace(read_cubic_forces(file_of(prefix, polynomial_file))).size;
  stored.model.basis = turned(read_basis(prefix, body.mesh, size), frame, false);
  return stored;
}

detail::ModelSummary detail::summarise_model(const fs::path& prefix) {
  const SideFile side = side_file_of(prefix);
  check_together(prefix, side);
  const Fingerprint& body = side.header.body;
  return {side.header.size,
          body.vertices,
          body.elements,
          body.fixed,
          body.is_lumped != 0 ? MassMatrix::lumped : MassMatrix::consistent,
          side.header.cubature_elements};
}

}  // namespace turnbuckle
