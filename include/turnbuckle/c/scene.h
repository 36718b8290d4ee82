/* Loading, stepping, driving and reading a scene. The conventions are in core.h.
 *
 * Units are SI, angles are radians, vectors are in world axes, and parts count from 0. Once warm,
 * stepping, driving and reading allocate only at a cut or a tear, for more contacts of
 * position-based bodies, or when they are refused. */
#ifndef TURNBUCKLE_C_SCENE_H
#define TURNBUCKLE_C_SCENE_H

#include "turnbuckle/c/solvers.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tb_simulation tb_simulation;

typedef int32_t tb_scheme;
enum {
  TB_SCHEME_OF_SCENE = 0,
  TB_SCHEME_TRAPEZOIDAL = 1,
  TB_SCHEME_GENERALIZED_ALPHA = 2,
  TB_SCHEME_CONSERVING = 3,
  TB_SCHEME_RUNGE_KUTTA = 4
};

/* NULL stands for the defaults, which leave the scene as it is written. */
typedef struct tb_simulation_options {
  size_t size;
  double step;       /* At 0, the scene's. */
  double step_error; /* In metres, for error control. At 0, the scene's; below 0, a fixed step. */
  tb_scheme scheme;
  tb_device device;
  tb_precision precision; /* Of the linear solves. */
  int32_t threads;        /* The most to use: 1 at first, and 0 is one for each core. */
} tb_simulation_options;

TURNBUCKLE_API tb_status tb_simulation_options_init(tb_simulation_options* options, size_t size);

/* Reads a scene file, and puts it at time 0. A mechanism that cannot start gives its numerical
 * status, and no handle. */
TURNBUCKLE_API tb_status tb_simulation_load(const char* path, const tb_simulation_options* options,
                                            tb_simulation** simulation);
/* The same for a file's text, whose paths are relative to `folder`, or if that is NULL to the
 * working directory. */
TURNBUCKLE_API tb_status tb_simulation_parse(const char* text, const char* folder,
                                             const tb_simulation_options* options,
                                             tb_simulation** simulation);
TURNBUCKLE_API tb_status tb_simulation_destroy(tb_simulation* simulation);

/* Reasons to distrust the results, a line for each, or "". Steps may add more. The text lasts until
 * the next call of this. */
TURNBUCKLE_API tb_status tb_simulation_warnings(tb_simulation* simulation, const char** text);

/* Names */

typedef int32_t tb_part_kind;
enum {
  TB_BODY = 0,
  TB_JOINT = 1,
  TB_FORCE = 2,
  TB_CONSTRAINT = 3,
  TB_INPUT = 4,
  TB_DEFORMABLE = 5,
  TB_TOOL = 6,
  TB_PROBE_COLUMN = 7
};

TURNBUCKLE_API tb_status tb_simulation_count(const tb_simulation* simulation, tb_part_kind kind,
                                             int32_t* count);
/* "" for a part without one. The text lasts as long as the simulation. */
TURNBUCKLE_API tb_status tb_simulation_name(const tb_simulation* simulation, tb_part_kind kind,
                                            int32_t part, const char** name);
/* If there is none, `part` is -1 and the message suggests the nearest name. */
TURNBUCKLE_API tb_status tb_simulation_find(const tb_simulation* simulation, tb_part_kind kind,
                                            const char* name, int32_t* part);

/* Time */

typedef struct tb_clock {
  size_t size;
  double time;
  double step; /* Under error control, the longest. */
  double end;  /* The scene's. Stepping may go on past it. */
} tb_clock;

TURNBUCKLE_API tb_status tb_simulation_clock(const tb_simulation* simulation, tb_clock* clock);

/* A step that fails leaves a mechanism as it was. Deformables may then be a step apart. */
TURNBUCKLE_API tb_status tb_simulation_step(tb_simulation* simulation);
/* Takes whole steps until the time is `until` or more, or one fails. Under error control the last
 * ends exactly there. */
TURNBUCKLE_API tb_status tb_simulation_advance(tb_simulation* simulation, double until);
/* Brings a mechanism and finite elements to rest. Any other scene gives TB_UNSUPPORTED. */
TURNBUCKLE_API tb_status tb_simulation_settle(tb_simulation* simulation);

/* Driving */

/* This struct will not grow. */
typedef struct tb_pose {
  double position[3];
  double orientation[4]; /* A quaternion: w, x, y, z. */
} tb_pose;

/* From the next step on, in place of the course that the scene gives it. */
TURNBUCKLE_API tb_status tb_simulation_set_input(tb_simulation* simulation, int32_t input,
                                                 double value);
/* The tool moves there in the next step, and leaves its path for good. `opening` is from 0 to 1,
 * and only tweezers heed it. */
TURNBUCKLE_API tb_status tb_simulation_move_tool(tb_simulation* simulation, int32_t tool,
                                                 const tb_pose* pose, double opening);

/* Reading */

typedef struct tb_body_state {
  size_t size;
  tb_pose pose; /* Of the mass centre and the body's axes. */
  double velocity[3];
  double angular_velocity[3];
} tb_body_state;

TURNBUCKLE_API tb_status tb_simulation_body(const tb_simulation* simulation, int32_t body,
                                            tb_body_state* state);

typedef struct tb_reading {
  size_t size;
  double value;
  double rate;
  double force;        /* Towards a larger value. */
  double cap_pressure; /* These two are 0 for all but a cylinder. */
  double rod_pressure;
} tb_reading;

/* One of a joint's coordinates. The force is of the joint's own spring, limit and friction. */
TURNBUCKLE_API tb_status tb_simulation_coordinate(const tb_simulation* simulation, int32_t joint,
                                                  int32_t coordinate, tb_reading* reading);
/* A spring's length, a motor's coordinate or a cylinder's extension. */
TURNBUCKLE_API tb_status tb_simulation_force(const tb_simulation* simulation, int32_t force,
                                             tb_reading* reading);

typedef struct tb_tool_state {
  size_t size;
  tb_pose pose;
  double opening;
  double force[3];  /* On the tool. */
  double torque[3]; /* About its position. */
} tb_tool_state;

TURNBUCKLE_API tb_status tb_simulation_tool(const tb_simulation* simulation, int32_t tool,
                                            tb_tool_state* state);

/* The arrays are the simulation's, with x, y and z for each point, and last until it next moves. */
typedef struct tb_points {
  size_t size;
  int64_t count;
  const double* positions;
  const double* velocities;
} tb_points;

/* Of a deformable as it is now cut. A cut adds vertices at the end. */
TURNBUCKLE_API tb_status tb_simulation_vertices(const tb_simulation* simulation, int32_t deformable,
                                                tb_points* vertices);
/* Any scene but one of balls has none. */
TURNBUCKLE_API tb_status tb_simulation_balls(const tb_simulation* simulation, tb_points* balls);

/* A value for each TB_PROBE_COLUMN: the columns of probes.csv after the time. They last until the
 * next call of this. */
TURNBUCKLE_API tb_status tb_simulation_probes(tb_simulation* simulation, const double** values);

#ifdef __cplusplus
}
#endif

#endif
