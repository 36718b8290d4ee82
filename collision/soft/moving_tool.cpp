#include "collision/soft/moving_tool.hpp"

#include "collision/soft/checks.hpp"

namespace turnbuckle::detail::soft {
namespace {

/// The rotation vector of the shorter turn between them, in world axes.
Vec turn_between(const Quaternion& from, const Quaternion& to) {
  const Vec a{from[1], from[2], from[3]}, b{to[1], to[2], to[3]};
  const Vec axis = from[0] * b - to[0] * a + cross(a, b);
  const double straight = from[0] * to[0] + dot(a, b), size = length(axis);
  return size > 0 ? narrow::sign(straight) * 2 * std::atan2(size, std::abs(straight)) / size * axis
                  : axis;
}

}  // namespace

MovingTool::MovingTool(const PlacedTool& tool, narrow::Obstacles& obstacles,
                       std::vector<RigidPath>& paths)
    : kind_(tool.kind),
      state_(tool.state),
      target_(tool.state),
      rigid_(static_cast<Index>(paths.size())),
      is_closed_(tool.state.opening < 0.5) {
  if (const auto* capsule = std::get_if<tool::Capsule>(&kind_))
    obstacles.add({shape::Capsule{capsule->radius, capsule->length}}, rigid_, tool.friction);
  if (const auto* ellipsoid = std::get_if<tool::Ellipsoid>(&kind_))
    obstacles.add_ellipsoid(to_vec(ellipsoid->radii), rigid_, tool.friction);
  for (Index part = 0; part < rigid_count(); ++part) {
    if (part > 0)
      obstacles.add({shape::Capsule{tweezers()->radius, tweezers()->length}}, rigid_ + part,
                    tool.friction);
    paths.push_back({frame(state_, part)});
  }
}

Frame MovingTool::frame(const ToolState& state, Index part) const {
  Frame own = narrow::frame_of(state.position, state.orientation);
  if (part > 0)
    own.origin = own.origin + (2 * part - 3) *
                                  (tweezers()->radius + state.opening * tweezers()->gap / 2) *
                                  own.x;
  return own;
}

double MovingTool::thinness() const {
  if (const auto* capsule = std::get_if<tool::Capsule>(&kind_)) return capsule->radius;
  if (const auto* ellipsoid = std::get_if<tool::Ellipsoid>(&kind_))
    return std::ranges::min(ellipsoid->radii);
  return tweezers() != nullptr ? tweezers()->radius : narrow::infinity;
}

double MovingTool::travel() const {
  double reach = 0;
  if (const auto* capsule = std::get_if<tool::Capsule>(&kind_)) reach = capsule->length / 2;
  if (const auto* ellipsoid = std::get_if<tool::Ellipsoid>(&kind_))
    reach = std::ranges::max(ellipsoid->radii);
  double closing = 0;
  if (tweezers() != nullptr) {
    reach = (tweezers()->length + tweezers()->gap) / 2;
    closing = tweezers()->gap / 2 * std::abs(target_.opening - state_.opening);
  }
  return length(to_vec(target_.position) - to_vec(state_.position)) + closing +
         reach * length(turn_between(state_.orientation, target_.orientation));
}

bool MovingTool::regrip(Substance& body, Index vertex) {
  Hold& hold = body.holds[vertex];
  if (is_closed_) {
    if (hold.kind != Hold::Kind::attached || hold.rigid != rigid_) return false;
    hold.kind = Hold::Kind::free;
    held_ = 0;
    return true;
  }
  if (hold.kind != Hold::Kind::free || body.masses[vertex] == 0) return false;
  // The jaws are taken as no thinner than the spacing of the vertices, or they would catch none.
  const auto [radius, length, gap] = *tweezers();
  const double least = 0.5 * body.size;
  const Vec half{std::max(gap / 2 + radius, least), std::max(radius, least),
                 length / 2 + std::max(radius, least)};
  const Vec local = frame(state_, 0).to_local(to_vec(body.positions[vertex]));
  if (!narrow::Extents{-half, half}.meets({local, local})) return false;
  hold = {Hold::Kind::attached, hold.is_steered, rigid_, local};
  ++held_;
  return true;
}

void MovingTool::begin_step(std::span<RigidPath> paths, double step) {
  is_closed_ = target_.opening < 0.5;
  const Vec spin = (1 / step) * turn_between(state_.orientation, target_.orientation);
  for (Index part = 0; part < rigid_count(); ++part) {
    RigidPath& path = paths[rigid_ + part];
    path.start = frame(state_, part);
    path.velocity = {(1 / step) * (frame(target_, part).origin - path.start.origin), spin};
    // The jaws would push out what they hold.
    path.touches = !holds();
  }
}

std::optional<narrow::Sweep> MovingTool::end_step() {
  const Frame from = frame(state_, 0), to = frame(target_, 0);
  state_ = target_;
  const auto* knife = std::get_if<tool::Knife>(&kind_);
  if (knife == nullptr) return std::nullopt;
  const Vec a = to_vec(knife->ends[0]), b = to_vec(knife->ends[1]);
  return narrow::Sweep{{from.to_world(a), from.to_world(b)}, {to.to_world(a), to.to_world(b)}};
}

void check_tool(const PlacedTool& tool) {
  check_state(tool.state);
  check_range("friction", tool.friction, 0, 1e3);
  std::visit(
      [](const auto& kind) {
        if constexpr (requires { kind.radius; }) {
          check_range("radius", kind.radius, 1e-9, 1e6);
          check_range("length", kind.length, 0, 1e6);
        }
        if constexpr (requires { kind.gap; }) check_range("gap", kind.gap, 1e-9, 1e6);
        if constexpr (requires { kind.radii; }) {
          for (const double radius : kind.radii) check_range("radii", radius, 1e-9, 1e6);
        }
        if constexpr (requires { kind.ends; }) {
          for (const Vector3& end : kind.ends) check_vector("ends", end);
          if (kind.ends[0] == kind.ends[1])
            fail("ends", "the blade has no length", "Give two different points");
        }
      },
      tool.kind);
}

}  // namespace turnbuckle::detail::soft
