/* Snapshots of a simulation, for a thread that draws it. The conventions are in core.h.
 *
 * A reader is a handle of its own, so one thread may use it while another steps. Neither ever waits
 * for the other. Each call that steps, advances or settles a simulation ends by posting to its
 * readers, and a simulation without readers pays nothing.
 *
 * The two may be destroyed in either order, each on its own thread. A reader that outlives its
 * simulation goes on giving the last snapshot. */
#ifndef TURNBUCKLE_C_SNAPSHOT_H
#define TURNBUCKLE_C_SNAPSHOT_H

#include "turnbuckle/c/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tb_snapshot_reader tb_snapshot_reader;

/* This uses the simulation, so call it where that is stepped, and then hand the reader over. Its
 * first snapshot is of the present state. */
TURNBUCKLE_API tb_status tb_snapshot_reader_create(tb_simulation* simulation,
                                                   tb_snapshot_reader** reader);
TURNBUCKLE_API tb_status tb_snapshot_reader_destroy(tb_snapshot_reader* reader);

typedef struct tb_snapshot {
  size_t size;
  double time;
  int64_t body_count;
  int64_t deformable_count;
  int64_t tool_count;
  const tb_pose* bodies;
} tb_snapshot;

/* Takes the latest. Its poses and meshes stay as they are until the next call of this. */
TURNBUCKLE_API tb_status tb_snapshot_take(tb_snapshot_reader* reader, tb_snapshot* snapshot);

typedef int32_t tb_mesh_kind;
enum {
  /* These two never change, and last as long as the reader. Their faces are flat. */
  TB_MESH_GROUND = 0, /* A plane is a square well beyond the rest of the scene. */
  TB_MESH_BODY = 1,   /* In the body's frame. All other kinds are in the world's. */

  TB_MESH_DEFORMABLE = 2, /* Its display surface, or else its outer surface or beads. */
  TB_MESH_TOOL = 3,
  TB_MESH_BALLS = 4
};

/* A surface, or else beads: balls, grains or a rope. An array that it lacks is NULL. */
typedef struct tb_display_mesh {
  size_t size;
  /* It starts at 0, and rises just when a cut or a tear has changed the counts or the indices. */
  uint64_t topology;
  int64_t vertex_count;
  int64_t triangle_count;
  int64_t line_count;
  const float* positions;   /* Three for each vertex. */
  const float* normals;     /* Of a surface: three for each vertex, of unit length. */
  const int32_t* triangles; /* Of a surface: three vertices for each. */
  const float* radii;       /* Of beads: one for each vertex. */
  const int32_t* lines;     /* Of a rope: two vertices for each. */
} tb_display_mesh;

/* Of the snapshot last taken. `part` is 0 for the ground and for the balls. */
TURNBUCKLE_API tb_status tb_snapshot_mesh(const tb_snapshot_reader* reader, tb_mesh_kind kind,
                                          int32_t part, tb_display_mesh* mesh);

#ifdef __cplusplus
}
#endif

#endif
