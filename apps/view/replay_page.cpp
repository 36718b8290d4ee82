// Fits a recording into a page of a given size.
#include <fmt/core.h>

#include "apps/view/page.hpp"
#include "apps/view/plot_table.hpp"
#include "apps/view/view.hpp"
#include "scene/recording/recording.hpp"
#include "scene/recording/records.hpp"
#include "src/base64.hpp"

namespace turnbuckle::app {
namespace {

using detail::RecordedFrame;
using detail::Recording;
using Json = nlohmann::json;

constexpr double usual_megabytes = 8;
constexpr double most_rows = 4000;
constexpr double least_frames = 100;  // Sooner than have fewer, balls and arrows are left out.
constexpr double text_of_float = 4 * 4.0 / 3;
constexpr double text_of_time = 25;

/// How much of each frame is kept.
struct Detail {
  std::size_t ball_stride = 1;
  std::size_t most_arrows = SIZE_MAX;

  std::size_t stride_of(const Recording::Mesh& mesh) const {
    return mesh.triangles.empty() ? ball_stride : 1;
  }
  std::size_t vertices_of(const Recording::Mesh& mesh) const {
    return (mesh.vertices + stride_of(mesh) - 1) / stride_of(mesh);
  }
};

Detail choose_detail(const Recording& recording, double room) {
  const double floats =
      room / text_of_float / std::min(least_frames, static_cast<double>(recording.frames));
  double of_balls = 1;
  for (const auto& mesh : recording.meshes)
    of_balls += mesh.triangles.empty() ? static_cast<double>(mesh.floats()) : 0;
  return {static_cast<std::size_t>(std::ceil(of_balls / floats)),
          static_cast<std::size_t>(floats / 14)};
}

void pack(const Recording& recording, const RecordedFrame& frame, const Detail& detail,
          std::vector<float>& floats) {
  const std::size_t arrows = std::min(frame.arrows.size(), detail.most_arrows);
  floats.push_back(static_cast<float>(arrows));
  for (const auto& pose : frame.poses) {
    for (std::size_t k = 0; k < pose.size(); ++k)
      floats.push_back(static_cast<float>(pose[k] - (k < 3 ? recording.origin[k] : 0)));
  }
  const float* values = frame.meshes.data();
  for (const auto& mesh : recording.meshes) {
    const std::size_t stride = detail.stride_of(mesh);
    for (std::size_t k = 0; k < mesh.vertices; k += stride)
      floats.insert(floats.end(), values + 3 * k, values + 3 * k + 3);
    for (std::size_t k = 0; !mesh.field.empty() && k < mesh.vertices; k += stride)
      floats.push_back(values[3 * mesh.vertices + k]);
    values += mesh.floats();
  }
  for (const auto& arrow : std::span(frame.arrows).first(arrows))
    floats.insert(floats.end(), arrow.begin(), arrow.end());
}

void thin_balls(const Recording& recording, const Detail& detail, Json& scene) {
  for (std::size_t m = 0; m < recording.meshes.size(); ++m) {
    const Recording::Mesh& mesh = recording.meshes[m];
    Json& own = scene["meshes"][m];
    own["vertices"] = detail.vertices_of(mesh);
    own["radii"] = Json::array();
    for (std::size_t k = 0; k < mesh.radii.size(); k += detail.stride_of(mesh))
      own["radii"].push_back(mesh.radii[k]);
  }
}

Json table_of(const std::vector<std::string>& names, const PlotTable& table) {
  return {{"names", names},
          {"rows", table.values().size() / (names.size() + 1)},
          {"values", detail::base64(detail::bytes_in(table.values()))}};
}

/// The plots take at most a quarter of the room.
Json make_tables(const Recording& recording, double room, Json& notes) {
  const double values = room / 5 / (2 * text_of_float);
  std::vector<std::string> names;
  std::vector<std::size_t> places{0};
  for (std::size_t k = 0; k < recording.columns.size(); ++k) {
    if (recording.columns[k] == "energy") continue;
    if (static_cast<double>(places.size()) > values / 50) {
      notes.push_back(
          fmt::format("Only the first {} columns of probes.csv are plotted.", names.size()));
      break;
    }
    names.push_back(recording.columns[k]);
    places.push_back(k + 1);
  }
  const auto rows_for = [](double fitting) {
    return static_cast<std::size_t>(std::clamp(fitting, 2.0, most_rows));
  };
  PlotTable figures(recording.frames, rows_for(values / 16));
  PlotTable probes(recording.rows, rows_for(values / static_cast<double>(places.size())));
  std::vector<double> chosen;
  recording.read(
      [&](const RecordedFrame& frame) {
        figures.add(std::array{frame.time, frame.energy, frame.constraint_error, frame.step_us});
      },
      [&](std::span<const double> row) {
        chosen.clear();
        for (const std::size_t place : places) chosen.push_back(row[place]);
        probes.add(chosen);
      });
  Json tables = Json::array({table_of({"energy", "constraint error", "step time"}, figures)});
  if (!names.empty() && recording.rows > 0) tables.push_back(table_of(names, probes));
  return tables;
}

/// Adds as many frames as fit, and returns how many.
std::size_t add_frames(const Recording& recording, const Detail& detail, double room, Json& data) {
  const auto frames = static_cast<double>(recording.frames);
  double floats = 1 + 7 * static_cast<double>(recording.bodies.size()) +
                  7 * std::min(static_cast<double>(recording.arrows) / frames,
                               static_cast<double>(detail.most_arrows));
  for (const auto& mesh : recording.meshes)
    floats += static_cast<double>((mesh.field.empty() ? 3 : 4) * detail.vertices_of(mesh));
  // The frames that are chosen may have more arrows than the mean.
  for (auto most = static_cast<std::size_t>(room / (floats * text_of_float + text_of_time));
       most >= std::min<std::size_t>(2, recording.frames); most -= most / 10 + 1) {
    detail::Thinning thinning(recording.frames, most);
    std::vector<float> packed;
    std::vector<double> times;
    recording.read([&](const RecordedFrame& frame) {
      if (!thinning.keeps_next()) return;
      times.push_back(frame.time);
      pack(recording, frame, detail, packed);
    });
    if (static_cast<double>(packed.size()) * text_of_float +
            static_cast<double>(times.size()) * text_of_time >
        room)
      continue;
    data["times"] = times;
    data["frames"] = detail::base64(detail::bytes_in(packed));
    return times.size();
  }
  return 0;
}

}  // namespace

void write_replay_page(const Arguments& arguments, const std::filesystem::path& page,
                       Report& report) {
  const Recording recording(arguments.file);
  const double limit = 1e6 * arguments.max_size.value_or(usual_megabytes);
  Json data{{"scene", Json::parse(recording.description)}, {"notes", Json::array()}};
  data["scene"].erase("columns");
  const std::string title = data["scene"].value("title", "");
  Json notes = Json::array();
  if (recording.fault != "") {
    const std::string note =
        fmt::format("The run ended early, at {:.6g} s: {}.", recording.last_time,
                    recording.fault.value_or("its recording was cut short"));
    warn(arguments, arguments.file + ": " + note);
    notes.push_back(note);
  }
  const double spare =
      limit - static_cast<double>(bare_size(PageKind::replay) + 5 * title.size() + 1000);
  const Detail detail = choose_detail(recording, std::max(0.6 * spare, 1e3));
  thin_balls(recording, detail, data["scene"]);
  const auto room = [&] {
    return std::max(spare - static_cast<double>(page_text(data).size()), 0.0);
  };
  data["tables"] = make_tables(recording, room(), notes);
  const std::size_t shown = add_frames(recording, detail, room(), data);
  if (shown == 0) {
    throw Error(ErrorCode::limit_exceeded, arguments.file,
                fmt::format("this run does not fit a page of {:g} MB", limit / 1e6),
                "Give a larger --max-size");
  }
  if (shown < recording.frames)
    notes.push_back(fmt::format("It shows {} of {} frames, to stay under {:g} MB.", shown,
                                recording.frames, limit / 1e6));
  if (detail.ball_stride > 1)
    notes.push_back(fmt::format("It shows one ball in {}.", detail.ball_stride));
  if (recording.arrows > detail.most_arrows * recording.frames)
    notes.push_back(fmt::format("It shows at most {} forces at once.", detail.most_arrows));
  data["notes"] = std::move(notes);
  report.count("frames", static_cast<std::int64_t>(recording.frames));
  report.count("frames_shown", static_cast<std::int64_t>(shown));
  report.count("bytes", static_cast<std::int64_t>(write_page(page, PageKind::replay, title, data)));
}

}  // namespace turnbuckle::app
