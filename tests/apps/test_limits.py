"""What docs/limits.md promises: absurd input is refused within a second, in under 1 GB."""

import os
import resource
import struct
import subprocess
import threading
import unittest

from command import PROGRAM
from readers import ALL, ReaderTest

# Where each format gives a count, and the most that it may be.
MESH, ROWS, ENTRIES = 10**7, 10**8, 10**9
HEADERS = [
    ("matrix", "2 2 3", "2 2 {}", ENTRIES),
    ("matrix", "2 2 3", "{0} {0} 4", ROWS),
    ("array", "2 1", "{} 1", ROWS),
    ("array", "2 1", "2 {}", ROWS),
    ("array", "array real general\n2 1\n0.5\n1.25", "coordinate real general\n2 {} 1\n1 1 1", ROWS),
    ("veg", "5 3 0 0", "{} 3 0 0", MESH),
    ("include", "2 4 0", "{} 4 0", MESH),
    ("node", "5 3 0 0", "{} 3 0 0", MESH),
    ("ele", "2 4 0", "{} 4 0", MESH),
    ("gmsh2", "$Nodes\n5", "$Nodes\n{}", MESH),
    ("gmsh2", "$Elements\n2", "$Elements\n{}", MESH),
    ("gmsh2", "1 4 0", "1 4 {}", MESH),
    ("gmsh4", "1 5 1 5", "{0} {0} 1 {0}", MESH),
    ("gmsh4", "3 1 0 5", "3 1 0 {}", MESH),
    ("gmsh4", "1 2 1 2", "{0} {0} 1 {0}", MESH),
    ("gmsh4", "3 1 4 2", "3 1 4 {}", MESH),
    ("vtk", "POINTS 5", "POINTS {}", MESH),
    ("vtk", "CELLS 2 10", "CELLS {0} {0}", MESH),
    ("vtk", "4 0 1 2 3", "{} 0 1 2 3", MESH),
    ("vtk", "CELL_TYPES 2", "CELL_TYPES {}", MESH),
    ("vtk", "POINTS", "FIELD f 1\na {0} {0} double\nPOINTS", MESH),
    ("binary gmsh", "$Nodes\n4", "$Nodes\n{}", MESH),
    ("binary gmsh", "$Elements\n1", "$Elements\n{}", MESH),
    ("binary vtk", "POINTS 4", "POINTS {}", MESH),
    ("binary vtk", "CELLS 1 5", "CELLS {0} {0}", MESH),
]
# The same as offsets and the bytes to put there.
BINARY_HEADERS = [
    ("binary stl", 80, struct.pack("<I", 2**32 - 1)),
    ("binary stl", 80, struct.pack("<I", MESH - 1)),
    ("basis", 0, struct.pack("<2i", ROWS, ROWS)),
    ("rendering", 0, struct.pack("<2i", ROWS - 1, 3)),
    ("cub", 0, struct.pack("<4i", 1000, 1000, 500500, 167167000)),
    ("cub", 0, struct.pack("<4i", 128, 128, 8256, 357760)),
    ("reduced", 172, struct.pack("<i", 2**31 - 1)),
    ("checkpoint", 48, struct.pack("<q", 10**12)),
    ("recording", 16, struct.pack("<I", 2**32 - 1)),
]
GENERATORS = [
    ("gas.json", '"count": 8', '"count": 1e12'),
    ("gas.json", '"count": 8', '"count": 1e7'),
    ("shapes.json", '"max_contacts": 500', '"max_contacts": 2e9'),
    ("soft.json", '"counts": 3', '"counts": 1e12'),
    ("soft.json", '"counts": 3', '"counts": 2e9'),
    ("soft.json", '"counts": [2, 2]', '"counts": [1e6, 1e6]'),
    ("soft.json", '"counts": [2, 2, 2]', '"counts": [1e4, 1e4, 1e4]'),
    ("soft.json", '"substeps": 2', '"substeps": 2e9'),
    ("solids.json", '"counts": [2, 2, 2]', '"counts": [2e9, 2e9, 2e9]'),
    ("solids.json", '"spacing": 0.4', '"spacing": 1e-4'),
    ("solids.json", '"spacing": 0.5', '"spacing": 1e-4'),
    ("mechanism.json", '"end": 0.002', '"end": 1e12'),
    ("mechanism.json", '"output_every": 0.001', '"output_every": 1e-20'),
]


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@unittest.skipIf(os.environ.get("SANITIZED"), "a sanitizer needs more address space than the cap")
class Limits(ReaderTest):
    def check_refused(self, words, cause=""):
        """Judged by the processor's time, so that a busy machine does not matter."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(
            [PROGRAM, *words],
            cwd=self.folder,
            preexec_fn=cap,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stderr, f"^turnbuckle: .*(?:{cause})")
        self.assertNotIn("out of memory", done.stderr)
        self.assertLess(sum(after[:2]) - sum(before[:2]), 1)

    def check_changed(self, file, change, words, cause=""):
        path = self.folder / file
        clean = path.read_bytes()
        self.assertNotEqual(change(clean), clean)
        path.write_bytes(change(clean))
        try:
            self.check_refused(words, cause)
        finally:
            path.write_bytes(clean)

    def check_replaced(self, file, old, new, words, cause=""):
        self.check_changed(
            file, lambda data: data.replace(old.encode(), new.encode(), 1), words, cause
        )

    def test_headers_that_claim_too_much(self):
        for name, old, new, most in HEADERS:
            for count in 10**12, most - 1:
                with self.subTest(reader=name, header=new.format(count)):
                    file, words = ALL[name].file, ALL[name].words()
                    place = f"{file}|solid.veg" if name == "include" else file
                    self.check_replaced(file, old, new.format(count), words, place)
        for name, at, new in BINARY_HEADERS:
            with self.subTest(reader=name, header=new):
                self.check_changed(
                    ALL[name].file,
                    lambda data, at=at, new=new: data[:at] + new + data[at + len(new) :],
                    ALL[name].words(),
                    ALL[name].file,
                )

    def test_absurd_counts_in_scenes(self):
        for file, old, new in GENERATORS:
            with self.subTest(file=file, change=new):
                self.check_replaced(file, old, new, ["run", file, "--out", "o"], rf"{file}:\d+")

    def test_includes_without_end(self):
        include, words = ALL["include"].file, ALL["include"].words()
        for name in include, "solid.veg", f"parts/../{include}".upper():
            self.check_replaced(include, "2 4 0", f"*INCLUDE {name}", words, "includes itself")
        for level in range(15):
            (self.folder / f"{level}.inc").write_text(f"*INCLUDE {level + 1}.inc\n" * 10)
        (self.folder / "15.inc").write_text("\n")
        self.check_replaced(include, "2 4 0", "*INCLUDE 1.inc", words, "past the limit")

    def test_deep_nesting(self):
        deep = 10**6
        for opening, closing in ("[", "]"), ('{"a":', "}"):
            nest = opening * deep + "1" + closing * deep
            self.check_replaced(
                "balls.json", "[0, -9.81]", nest, ["info", "balls.json"], "nest more than 32"
            )
        nest = "<a>" * deep + "</a>" * deep + "</robot>"
        self.check_replaced(
            "robot.urdf", "</robot>", nest, ["info", "robot.urdf"], "nest more than 64"
        )

    def test_an_entity_bomb(self):
        entities = "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(12))
        (self.folder / "bomb.urdf").write_text(
            f'<!DOCTYPE robot [<!ENTITY e0 "1">{entities}]><robot name="r">'
            '<link name="a"><inertial><mass value="&e12;"/></inertial></link></robot>'
        )
        self.check_refused(["info", "bomb.urdf"], "bomb.urdf:1.*&e12;")

    def test_a_dense_solve_of_a_million_unknowns(self):
        rows = 10**6
        with open(self.folder / "large.mtx", "w") as file:
            file.write(f"%%MatrixMarket matrix coordinate real general\n{rows} {rows} {rows}\n")
            file.writelines(f"{k} {k} 2\n" for k in range(1, rows + 1))
        self.check_refused(["solve", "large.mtx", "--backend", "dense"], "dense.*limit")

    def test_paths_that_are_not_files(self):
        for name, reader in ALL.items():
            path = self.folder / reader.file
            clean = path.read_bytes()
            for kind, make, remove in [
                ("folder", os.mkdir, os.rmdir),
                ("device", lambda path: os.symlink("/dev/zero", path), os.remove),
            ]:
                path.unlink()
                make(path)
                with self.subTest(reader=name, kind=kind):
                    self.check_refused(reader.words(), reader.file)
                remove(path)
                path.write_bytes(clean)

    def test_a_pipe_is_read_though_its_writer_comes_late(self):
        pipe = self.folder / "pipe.mtx"
        os.mkfifo(pipe)
        text = (self.folder / "matrix.mtx").read_bytes()
        writer = threading.Timer(1, pipe.write_bytes, [text])
        writer.daemon = True
        writer.start()
        self.assertEqual(self.report("info", pipe), self.report("info", "matrix.mtx"))


if __name__ == "__main__":
    unittest.main()
