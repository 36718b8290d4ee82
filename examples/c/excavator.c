/* Works an excavator's valves from two joysticks, and prints what its cylinders feel.
 *
 *   excavator examples/scenes/excavator.json       follows a script that lifts the load
 *   excavator examples/scenes/excavator.json -     follows lines on the standard input
 *
 * A line is a number of seconds, and the four axes to hold for that long: slew, stick, bucket and
 * boom, each from -32767 to 32767 as a joystick's driver gives them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <turnbuckle/turnbuckle.h>

enum { AXES = 4, FRAMES_A_SECOND = 50, FRAMES_A_ROW = 10 };

static const char* const valve_names[AXES] = {"slew", "stick", "bucket", "boom"};
static const char* const cylinder_names[AXES] = {"slew", "stick", "bucket", "boom_left"};
static const char* const script[] = {
    "1.0  300 -900 1200  2000", /* Hands off: a joystick never rests at exactly 0. */
    "2.0    0    0    0 20000", /* Boom up. */
    "0.6    0    0    0     0", NULL};

typedef struct {
  tb_simulation* simulation;
  int32_t valves[AXES];
  int32_t cylinders[AXES];
  int32_t bucket;
  long frame;
} Machine;

static void check(tb_status status) {
  if (status == TB_OK) return;
  fprintf(stderr, "%s\n", tb_last_message());
  exit(EXIT_FAILURE);
}

/* Shut within the dead zone, and from there evenly to wide open. */
static double spool_of(int axis) {
  const double dead_zone = 0.1;
  const double tilt = axis / 32767.0;
  if (tilt > dead_zone) return (tilt - dead_zone) / (1 - dead_zone);
  if (tilt < -dead_zone) return (tilt + dead_zone) / (1 - dead_zone);
  return 0;
}

static Machine load(const char* path) {
  Machine machine = {0};
  const char* warnings;
  int32_t inputs;
  check(tb_simulation_load(path, NULL, &machine.simulation));
  check(tb_simulation_warnings(machine.simulation, &warnings));
  fputs(warnings, stderr);
  /* The scene has a driver of its own, who lets go of each input that is set. */
  check(tb_simulation_count(machine.simulation, TB_INPUT, &inputs));
  for (int32_t k = 0; k < inputs; ++k) check(tb_simulation_set_input(machine.simulation, k, 0));
  for (int k = 0; k < AXES; ++k) {
    check(tb_simulation_find(machine.simulation, TB_INPUT, valve_names[k], &machine.valves[k]));
    check(
        tb_simulation_find(machine.simulation, TB_FORCE, cylinder_names[k], &machine.cylinders[k]));
  }
  check(tb_simulation_find(machine.simulation, TB_BODY, "bucket", &machine.bucket));
  return machine;
}

static void print_heading(void) {
  printf("time,bucket_height");
  for (int k = 0; k < AXES; ++k) {
    const char* name = cylinder_names[k];
    printf(",%s.extension,%s.rate,%s.force,%s.cap,%s.rod", name, name, name, name, name);
  }
  printf("\n");
}

static void print_row(const Machine* machine) {
  tb_clock now = {.size = sizeof now};
  tb_body_state bucket = {.size = sizeof bucket};
  check(tb_simulation_clock(machine->simulation, &now));
  check(tb_simulation_body(machine->simulation, machine->bucket, &bucket));
  printf("%.2f,%.4f", now.time, bucket.pose.position[2]);
  for (int k = 0; k < AXES; ++k) {
    tb_reading ram = {.size = sizeof ram};
    check(tb_simulation_force(machine->simulation, machine->cylinders[k], &ram));
    printf(",%.5f,%.6f,%.1f,%.0f,%.0f", ram.value, ram.rate, ram.force, ram.cap_pressure,
           ram.rod_pressure);
  }
  printf("\n");
  fflush(stdout);
}

/* A trainer would poll its joysticks once in each of these frames. */
static void follow(Machine* machine, const char* line) {
  double seconds;
  int axes[AXES];
  if (sscanf(line, "%lf %6d %6d %6d %6d", &seconds, &axes[0], &axes[1], &axes[2], &axes[3]) != 5 ||
      !(seconds >= 0 && seconds <= 3600)) {
    fprintf(stderr, "Give 0 to 3600 seconds and four axes, as in \"2 0 0 0 20000\", not: %s", line);
    exit(EXIT_FAILURE);
  }
  for (long left = (long)(seconds * FRAMES_A_SECOND + 0.5); left > 0; --left) {
    for (int k = 0; k < AXES; ++k)
      check(tb_simulation_set_input(machine->simulation, machine->valves[k], spool_of(axes[k])));
    check(tb_simulation_advance(machine->simulation, (double)++machine->frame / FRAMES_A_SECOND));
    if (machine->frame % FRAMES_A_ROW == 0) print_row(machine);
  }
}

int main(int argc, char** argv) {
  if (argc < 2 || argc > 3 || (argc == 3 && strcmp(argv[2], "-") != 0)) {
    fprintf(stderr, "Usage: excavator SCENE [-]\n");
    return EXIT_FAILURE;
  }
  Machine machine = load(argv[1]);
  print_heading();
  if (argc == 3) {
    char line[256];
    while (fgets(line, sizeof line, stdin) != NULL) follow(&machine, line);
  } else {
    for (int k = 0; script[k] != NULL; ++k) follow(&machine, script[k]);
  }
  check(tb_simulation_destroy(machine.simulation));
  return EXIT_SUCCESS;
}
