#pragma once

#include <new>

#include "turnbuckle/core/error.hpp"

// A cut changes many arrays, and keeping copies to go back to would slow every one. So a system
// that runs out of memory in mid-change refuses all further use. It has a member `is_spoilt`.
namespace turnbuckle::detail::soft {

template <class Pointer>
auto& unspoilt(const Pointer& workspace) {
  if (!workspace->is_spoilt) return *workspace;
  throw Error(ErrorCode::limit_exceeded, "deformable",
              "memory ran out part of the way through an earlier change", "Make the system again");
}

template <class Pointer, class Change>
auto change_or_spoil(const Pointer& workspace, const Change& change) {
  try {
    return change(unspoilt(workspace));
  } catch (const std::bad_alloc&) {
    workspace->is_spoilt = true;
    throw;
  }
}

}  // namespace turnbuckle::detail::soft
