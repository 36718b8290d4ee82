#pragma once

#include "apps/commands.hpp"
#include "scene/soft/solids.hpp"

// What `modes` and `reduce` share for a deformable.
namespace turnbuckle::app {

/// The scene's solid, or the one that --deformable names.
detail::SceneSolid chosen_solid(const Arguments& arguments, detail::SceneSolids found);

/// Warns that its attachments to bodies and its moving pins play no part.
void mention_other_holds(const Arguments& arguments, const detail::SceneSolid& solid);

NumbersFailed explain_failure(const Arguments& arguments, Status status);
/// An Error from the library, with its place as the user knows it.
Error in_users_terms(const Error& error, const Arguments& arguments,
                     const detail::SceneSolid& solid);

Report solid_modes(const Arguments& arguments, const detail::SceneSolid& solid);

}  // namespace turnbuckle::app
