import json
import math
import signal
import subprocess

from command import EXAMPLES, PROGRAM, CommandTest

SCENES = EXAMPLES / "scenes"
PENDULUM = SCENES / "pendulum.json"
CRANE = SCENES / "crane.json"


class Mechanisms(CommandTest):
    def write(self, scene):
        (self.folder / "s.json").write_text(json.dumps(scene))
        return "s.json"

    def test_statics_writes_one_row_at_rest(self):
        self.assertAlmostEqual(self.report("statics", PENDULUM)["energy"], -9.81, 6)
        (row,) = self.rows("pendulum-results")
        self.assertAlmostEqual(row["P.x"], 0, 6)
        self.assertAlmostEqual(row["P.y"], -1, 6)

    def test_what_falls_for_ever_has_no_equilibrium(self):
        scene = self.write(json.loads(PENDULUM.read_text()) | {"joints": []})
        for command in ["statics", "modes"]:
            self.assertIn("no equilibrium", self.refused(command, scene, status=1))

    def test_modes_gives_frequencies_and_matrices(self):
        scene = json.loads(PENDULUM.read_text())
        scene["joints"][0] |= {"name": "pin", "spring": {"damping": 0.3}}
        report = self.report("modes", self.write(scene), "--out", "o")
        (frequency,) = report["frequencies_hz"]
        self.assertAlmostEqual(frequency, math.sqrt(9.81) / math.tau, 6)
        for name, value in [("M", 1), ("C", 0.3), ("K", 9.81)]:
            text = (self.folder / f"o/{name}.mtx").read_text()
            self.assertAlmostEqual(float(text.split()[-1]), value, 5)
        self.assertIn("pin", (self.folder / "o/coordinates.txt").read_text())

    def test_modes_leaves_a_matrix_that_is_not_its_own(self):
        (self.folder / "o").mkdir()
        (self.folder / "o/K.mtx").write_text("mine")
        self.assertIn("K.mtx", self.refused("modes", PENDULUM, "--out", "o"))
        self.assertEqual((self.folder / "o/K.mtx").read_text(), "mine")

    def test_two_results_do_not_go_to_one_file(self):
        for names in (
            ("--checkpoint", "same", "--save-tangent", "./same"),
            ("--checkpoint", "o/probes.csv"),
        ):
            self.assertIn("two results", self.refused("run", PENDULUM, "--out", "o", *names))

    def test_modes_counts_the_lowest(self):
        every = self.report("modes", CRANE)["frequencies_hz"]
        self.assertEqual(every, sorted(every))
        self.assertEqual(self.report("modes", CRANE, "--count", 2)["frequencies_hz"], every[:2])

    def test_modes_says_that_an_upright_pendulum_is_unstable(self):
        scene = json.loads(PENDULUM.read_text())
        scene["bodies"][0]["position"] = [0, 1, 0]
        done = self.call("modes", self.write(scene), "--json")
        self.assertIn("unstable in 1 of 1", done.stderr)
        (frequency,) = json.loads(done.stdout)["frequencies_hz"]
        self.assertAlmostEqual(frequency, -math.sqrt(9.81) / math.tau, 6)

    def test_schemes_and_error_control(self):
        for options in [
            ["--scheme", "conserving"],
            ["--scheme", "runge-kutta", "--step", 0.01],
            ["--step", 1, "--step-error", 1e-9],
        ]:
            self.report("run", PENDULUM, "--end", 1, "--out", "o", *options)
            self.assertEqual(len(self.rows("o")), 101)
            self.assertAlmostEqual(self.rows("o")[-1]["P.y"], -0.1650108531, delta=2e-5)
        self.assertIn("--step-error", self.refused("run", PENDULUM, "--step-error", -1))

    def test_an_interrupted_run_goes_on_bit_for_bit(self):
        options = ["--step", "1e-4", "--out", "o", "--checkpoint", "state"]
        command = [PROGRAM, "run", SCENES / "four_bars_40.json", *options]
        with subprocess.Popen(
            [*command, "--end", "1e5"], cwd=self.folder, stderr=subprocess.PIPE, text=True
        ) as run:
            run.stderr.readline()
            run.send_signal(signal.SIGINT)
            self.assertIn("--resume state", run.stderr.read())
        end = round(self.rows("o")[-1]["time"] + 0.03, 2)
        self.assertGreater(
            self.report(*command[1:], "--end", end, "--resume", "state")["resumed_at"], 0
        )
        files = [self.folder / "state", self.folder / "o/probes.csv"]
        resumed = [file.read_bytes() for file in files]
        self.report(*command[1:], "--end", end)
        self.assertTrue(resumed == [file.read_bytes() for file in files])

    def test_a_wrong_checkpoint_is_bad_input(self):
        self.call("run", PENDULUM, "--end", 0.1, "--checkpoint", "state")
        self.assertIn("state: ", self.refused("run", CRANE, "--resume", "state"))
        self.assertIn("cannot be read", self.refused("run", CRANE, "--resume", "none"))
        self.assertIn("cannot be written", self.refused("run", CRANE, "--checkpoint", "no/state"))

    def test_inputs_replace_the_scenes(self):
        (self.folder / "i.csv").write_text("time;lift;tilt\n0;0,0;0\n")
        self.call("run", CRANE, "--inputs", "i.csv", "--end", 3)
        self.assertAlmostEqual(self.rows("crane-results")[-1]["load.z"], 1, 4)
        self.assertIn("i.csv:1", self.refused("run", PENDULUM, "--inputs", "i.csv"))

    def test_a_rough_drawing_gets_a_message(self):
        scene = json.loads(PENDULUM.read_text())
        self.assertEqual(self.call("run", PENDULUM, "--end", 0).stderr, "")
        scene["joints"][0]["second_point"] = [0, 0.01, 0]
        self.assertIn("parts were moved", self.call("run", self.write(scene), "--end", 0).stderr)

    def test_info_names_the_redundant_joints(self):
        report = self.report("info", SCENES / "swing.json")
        self.assertEqual((report["mass"], report["freedoms"], report["redundant"]), (7, 1, 3))
        self.assertEqual(
            sorted(report["redundant_joints"]),
            ["left_bottom", "left_top", "right_bottom", "right_top"],
        )
        self.assertIn('"right_top"', self.call("info", SCENES / "swing.json").stdout)

    def test_a_urdf_file_stands_for_a_scene(self):
        (self.folder / "swing.xml").write_bytes((SCENES / "swing.urdf").read_bytes())
        report = self.report("info", "swing.xml")
        self.assertEqual((report["kind"], report["mass"], report["freedoms"]), ("urdf", 7, 3))
        self.call("run", "swing.xml", "--end", 0.1)
        self.assertGreater(self.rows("swing-results")[-1]["left_bottom.value"], 0)
        self.assertIn("for a URDF file", self.refused("run", PENDULUM, "--floating-base"))
