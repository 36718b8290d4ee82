"""What the command alone writes, over older files, when the disk fills."""

import resource
import subprocess

from command import EXAMPLES, PROGRAM, CommandTest

SCENES = EXAMPLES / "scenes"


class FullDisk(CommandTest):
    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def assert_changes_nothing(self, *arguments):
        """Gives it more and more room, until that is enough."""
        before = self.files()
        for room in (4**power for power in range(2, 14)):
            done = subprocess.run(
                [PROGRAM, *map(str, arguments)],
                cwd=self.folder,
                capture_output=True,
                text=True,
                preexec_fn=lambda room=room: resource.setrlimit(
                    resource.RLIMIT_FSIZE, (room, room)
                ),
            )
            if done.returncode == 0:
                break
            self.assertEqual(done.returncode, 2)
            self.assertIn("has room", done.stderr)
            self.assertTrue(self.files() == before, room)
        self.assertGreater(room, 16)
        self.assertEqual(done.returncode, 0)
        self.assertTrue(self.files() != before)

    def test_a_page_stays(self):
        self.call("run", SCENES / "pendulum.json", "--out", "o", "--end", 0.1)
        self.call("view", "o")
        self.call("run", SCENES / "pendulum.json", "--out", "o", "--end", 0.2)
        self.assert_changes_nothing("view", "o")

    def test_a_solution_stays(self):
        (self.folder / "x.mtx").write_text("%%MatrixMarket matrix array real general\n1 1\n7\n")
        self.assert_changes_nothing("solve", EXAMPLES / "matrices/tangent702.mtx", "--out", "x.mtx")

    def test_the_matrices_of_modes_stay_together(self):
        self.call("modes", SCENES / "pendulum.json", "--out", "o")
        self.assert_changes_nothing("modes", SCENES / "palpation.json", "--count", 2, "--out", "o")
        self.assertEqual(
            {path.name for path in (self.folder / "o").iterdir()},
            {"M.mtx", "K.mtx", "shapes.mtx", "coordinates.txt"},
        )

    def test_the_matrices_of_modes_stay_if_one_cannot_be_replaced(self):
        self.call("modes", SCENES / "pendulum.json", "--out", "o")
        (self.folder / "o/K.mtx").unlink()
        (self.folder / "o/K.mtx/mine").mkdir(parents=True)
        before = self.files()
        message = self.refused("modes", SCENES / "palpation.json", "--count", 2, "--out", "o")
        self.assertIn("K.mtx", message)
        self.assertTrue(self.files() == before)
