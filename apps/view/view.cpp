#include "apps/view/view.hpp"

#include "apps/scene_file.hpp"
#include "apps/view/page.hpp"
#include "scene/recording/records.hpp"
#include "scene/recording/vtk.hpp"
#include "turnbuckle/scene/run.hpp"

namespace turnbuckle::app {

Report view(const Arguments& given) {
  namespace fs = std::filesystem;
  Arguments arguments = given;
  if (fs::path(given.file).filename() == detail::recording_name)
    arguments.file = (fs::path(given.file).parent_path() / ".").string();
  const fs::path source = arguments.file;
  std::error_code ignored;
  const bool is_run = is_directory(source, ignored);
  if (!is_run &&
      (!exists(source, ignored) || kind_of(source) != FileKind::other || arguments.vtk)) {
    throw Error(ErrorCode::invalid_argument, arguments.file,
                !exists(source, ignored) ? "there is no such folder or file"
                                         : "it is not the folder of a run",
                "Name a folder that `turnbuckle run` wrote, or without --vtk a Matrix Market file");
  }
  fs::path page = arguments.out;
  if (page.empty())
    page = is_run ? source / "index.html" : fs::path(source.stem().string() + ".html");
  if (is_directory(page, ignored)) page /= "index.html";
  check_page_is_ours(page);

  Report report;
  (is_run ? write_replay_page : write_matrix_page)(arguments, page, report);
  if (arguments.vtk) {
    write_vtk(source, arguments.max_size ? 1e6 * *arguments.max_size : usual_vtk_bytes);
    report.text("series", (source / detail::series_name).string());
  }
  report.text("page", page.string());
  return report;
}

}  // namespace turnbuckle::app
