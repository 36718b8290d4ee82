#pragma once

#include <optional>

#include "scene/recording/frame.hpp"

namespace turnbuckle::detail {

/// Reads a folder's recording, as far as it is whole. Frames are never all in memory. A mesh is
/// given as it is last cut, and a vertex that is yet to be split off lies on its parent.
class Recording {
 public:
  struct Mesh {
    std::size_t vertices;
    std::vector<std::array<Index, 3>> triangles;
    std::vector<double> radii;
    std::string field;
    std::vector<Index> parents{};  // Of the last vertices, which cuts have added.

    std::size_t floats() const { return (field.empty() ? 3 : 4) * vertices; }
  };
  struct Body {
    std::vector<Shape> shapes;
    std::vector<Vector3> joints;  // In its own axes.
  };

  /// Throws Error unless there is a frame.
  explicit Recording(const std::filesystem::path& directory);

  /// Calls these in order, if they are given. A row starts with its time.
  void read(const std::function<void(const RecordedFrame& frame)>& on_frame,
            const std::function<void(std::span<const double> row)>& on_row = {}) const;

  std::string description;
  Vector3 origin{};
  std::vector<std::string> columns;
  std::vector<Body> bodies;
  std::vector<Shape> ground;
  std::vector<Mesh> meshes;

  std::size_t frames = 0;
  std::size_t rows = 0;
  std::size_t arrows = 0;  // In all the frames.
  double last_time = 0;
  /// Empty for a run that reached its end. There is none for one that was cut short.
  std::optional<std::string> fault;

 private:
  void parse_description();
  void apply_split(std::string_view bytes);
  void describe_splits();

  std::filesystem::path path_;
};

/// Chooses at most `most` of `count` items, evenly, with the first and the last.
class Thinning {
 public:
  Thinning(std::size_t count, std::size_t most)
      : last_(count - 1), stride_(count <= most ? 1 : (last_ + most - 2) / (most - 1)) {}

  /// For each item in turn.
  bool keeps_next() {
    const std::size_t own = next_++;
    return own % stride_ == 0 || own == last_;
  }

 private:
  std::size_t last_;
  std::size_t stride_;
  std::size_t next_ = 0;
};

}  // namespace turnbuckle::detail
