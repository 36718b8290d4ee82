#pragma once

#include "turnbuckle/scene/scene.hpp"

// Reduced bodies as flexible links of the scene's mechanism.
namespace turnbuckle::detail {

class Coupling;
class SoftMethod;

/// The ground does not count.
bool is_attached_to_a_body(const Deformable& deformable);
/// Once reduced, a body is a link if it is so attached, or is free to turn about what is fixed.
bool reduces_to_link(const FemBody& body, bool is_attached);
/// Whether it is reduced, and that holds.
bool is_link(const Deformable& deformable);

/// Throws Error for what a link cannot do, once its body and its vertex numbers are checked.
void check_link(const Scene& scene, std::size_t deformable);

/// Adds each of a checked scene's links, in order, and a body for its frame.
void add_links(const Scene& scene, Mechanism& mechanism);

/// It only reads the coupling's state, so it has no energy or momentum of its own.
std::unique_ptr<SoftMethod> make_link_method(const Scene& scene, Index deformable,
                                             Coupling& coupling);

}  // namespace turnbuckle::detail
