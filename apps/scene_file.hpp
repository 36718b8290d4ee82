#pragma once

#include <filesystem>

#include "apps/commands.hpp"
#include "scene/soft/solids.hpp"
#include "turnbuckle/scene/scene.hpp"

// What the commands that read a mechanism share.
namespace turnbuckle::app {

enum class FileKind { scene, urdf, mesh, other };

/// By the name's ending, or else by how the text starts.
FileKind kind_of(const std::filesystem::path& path);

/// Of the file or the caller's text.
FileKind kind_of(const Arguments& arguments);
detail::SceneSolids load_solids(const Arguments& arguments);

/// A scene file, or a URDF file under gravity with a probe on each coordinate. Says its warnings.
/// A robot alone has nothing to touch but itself, so its shapes are read only when asked for.
Scene load_scene(const Arguments& arguments, bool with_shapes = false);
/// The same, for a command that has no use for balls.
Scene load_mechanism(const Arguments& arguments);

/// Gives the options to its balls and deformables.
void set_solver(const Arguments& arguments, Scene& scene);

std::filesystem::path results_folder(const Arguments& arguments);

/// Says so if the bodies were moved by `shift` metres, or their velocities changed, to meet the
/// joints.
void mention_start(const Arguments& arguments, double shift, double velocity_correction = 0);

}  // namespace turnbuckle::app
