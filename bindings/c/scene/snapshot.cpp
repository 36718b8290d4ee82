#include "turnbuckle/c/snapshot.h"

#include "bindings/c/scene/handle.hpp"

using namespace turnbuckle;
using namespace turnbuckle::c;

struct tb_snapshot_reader : Handle<tb_snapshot_reader> {
  static constexpr const char* kind = "tb_snapshot_reader";

  explicit tb_snapshot_reader(const tb_simulation& source)
      : channel(std::make_shared<SnapshotChannel>(source.scene, source.simulation)),
        taken(&channel->latest()) {}

  std::shared_ptr<SnapshotChannel> channel;
  const Snapshot* taken;
};

namespace {

static_assert(sizeof(tb_pose) == sizeof(Placement) &&
              offsetof(tb_pose, orientation) == offsetof(Placement, orientation));

const DisplayMesh& mesh_of(const tb_snapshot_reader& reader, tb_mesh_kind kind, int32_t part) {
  const Snapshot& now = *reader.taken;
  switch (in_range("kind", kind, TB_MESH_GROUND, TB_MESH_BALLS)) {
    case TB_MESH_BODY:
      return reader.channel->shape(checked_part("part", part, now.bodies.size()));
    case TB_MESH_DEFORMABLE:
      return now.deformables[checked_part("part", part, now.deformables.size())];
    case TB_MESH_TOOL:
      return now.tools[checked_part("part", part, now.tools.size())];
    default:
      in_range("part", part, 0, 0);
      return kind == TB_MESH_GROUND ? reader.channel->shape(ground) : now.balls;
  }
}

}  // namespace

tb_status tb_snapshot_reader_create(tb_simulation* simulation, tb_snapshot_reader** reader) {
  return guard(__func__, [&] {
    tb_snapshot_reader*& made = cleared("reader", reader);
    auto own = std::make_unique<tb_snapshot_reader>(checked(simulation));
    simulation->channels.emplace_back(own->channel);
    made = own.release();
  });
}

tb_status tb_snapshot_reader_destroy(tb_snapshot_reader* reader) {
  return destroy(__func__, reader);
}

tb_status tb_snapshot_take(tb_snapshot_reader* reader, tb_snapshot* snapshot) {
  return guard(__func__, [&] {
    tb_snapshot_reader& own = checked(reader);
    const Snapshot& now = own.channel->latest();
    own.taken = &now;
    write_struct("snapshot", snapshot,
                 {0, now.time, std::ssize(now.bodies), std::ssize(now.deformables),
                  std::ssize(now.tools), reinterpret_cast<const tb_pose*>(now.bodies.data())});
  });
}

tb_status tb_snapshot_mesh(const tb_snapshot_reader* reader, tb_mesh_kind kind, int32_t part,
                           tb_display_mesh* mesh) {
  return guard(__func__, [&] {
    const DisplayMesh& own = mesh_of(checked(reader), kind, part);
    write_struct(
        "mesh", mesh,
        {0, own.topology, std::ssize(own.positions), std::ssize(own.triangles),
         std::ssize(own.lines), flat(own.positions), flat(own.normals), flat(own.triangles),
         own.radii.empty() ? nullptr : own.radii.data(), flat(own.lines)});
  });
}
