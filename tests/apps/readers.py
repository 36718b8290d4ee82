"""A small file for every reader, and a command whose result depends on it."""

import json
import re
import shutil
import struct
import subprocess
from typing import NamedTuple

from command import PROGRAM, ROOT, CommandTest


class Reader(NamedTuple):
    file: str
    command: str

    def words(self):
        return [word.format(self.file) for word in self.command.split()]


TEXT = {
    "matrix": Reader("matrix.mtx", "solve {} --rhs rhs.mtx --out o/x.mtx"),
    "array": Reader("rhs.mtx", "solve matrix.mtx --rhs {} --out o/x.mtx"),
    "scene": Reader("mechanism.json", "run {} --out o"),
    "urdf": Reader("robot.urdf", "run {} --out o"),
    "obj": Reader("parts/tet.obj", "info {}"),
    "stl": Reader("parts/tet.stl", "info {}"),
    "veg": Reader("solid.veg", "info {}"),
    "include": Reader("parts/elements.inc", "info solid.veg"),
    "node": Reader("solid.node", "info {}"),
    "ele": Reader("solid.ele", "info {}"),
    "gmsh2": Reader("solid.msh", "info {}"),
    "gmsh4": Reader("solid4.msh", "info {}"),
    "vtk": Reader("solid.vtk", "info {}"),
    "bou": Reader("solid.bou", "info {}"),
    "inputs": Reader("inputs.csv", "run mechanism.json --out o"),
    "path": Reader("path.csv", "run soft.json --out o"),
}
BINARY = {
    "binary stl": Reader("binary.stl", "info {}"),
    "binary gmsh": Reader("binary.msh", "info {}"),
    "binary vtk": Reader("binary.vtk", "info {}"),
    "checkpoint": Reader("state.bin", "run mechanism.json --resume {} --end 1 --out o"),
    "recording": Reader("first/frames.tbr", "view first --out o/page.html"),
    "reduced": Reader("model.reduced", "info {}"),
    "cub": Reader("model.cub", "info {}"),
    "basis": Reader("model.U", "info {}"),
    "rendering": Reader("model.URendering.float", "info {}"),
}
ALL = TEXT | BINARY

# As a double and as a float, these hold a CR and a LF, for a copy in text mode to spoil.
(WIDE,) = struct.unpack("<d", b"\0\0\0\r\n\r\xf8\x3f")
(NARROW,) = struct.unpack("<f", b"\r\n\x8a\x3f")
POINTS = [(0, 0, 0), (WIDE, 0, 0), (0, 1.25, 0), (0, 0, NARROW)]


def write_binary_meshes(folder):
    stl = struct.pack("<80sI", b"solid, as many exporters say", 4)
    for face in (0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3):
        stl += struct.pack("<12fH", 0, 0, 0, *(x for k in face for x in POINTS[k]), 0)
    (folder / "binary.stl").write_bytes(stl)
    (folder / "binary.msh").write_bytes(
        b"$MeshFormat\n2.2 1 8\n%s\n$EndMeshFormat\n$Nodes\n4\n%s\n$EndNodes\n"
        b"$Elements\n1\n%s\n$EndElements\n"
        % (
            struct.pack("<i", 1),
            b"".join(struct.pack("<i3d", k + 1, *point) for k, point in enumerate(POINTS)),
            struct.pack("<8i", 4, 1, 0, 1, 1, 2, 3, 4),
        )
    )
    (folder / "binary.vtk").write_bytes(
        b"# vtk DataFile Version 3.0\nsample\nBINARY\nDATASET UNSTRUCTURED_GRID\n"
        b"POINTS 4 double\n%s\nCELLS 1 5\n%s\nCELL_TYPES 1\n%s\n"
        % (
            b"".join(struct.pack(">3d", *point) for point in POINTS),
            struct.pack(">5i", 4, 0, 1, 2, 3),
            struct.pack(">i", 10),
        )
    )


class ReaderTest(CommandTest):
    """Its folder, whose name has spaces and an accent, holds the samples."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/samples", self.folder, dirs_exist_ok=True)
        write_binary_meshes(self.folder)
        self.call("run", "mechanism.json", "--checkpoint", "state.bin", "--out", "first")
        self.call("reduce", "reduced.json", "--linear-modes", 2, "--out", "model")

    def outcome(self, words, program=PROGRAM):
        """The status, the messages, and the report with the text files that were written."""
        out = self.folder / "o"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        done = subprocess.run(
            [program, *words, "--json"],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
        )
        messages = re.sub(
            r"(?m)^ *\d+% done.*\n", "", done.stderr
        )  # A slow run shows its progress.
        if done.returncode != 0:
            return done.returncode, messages, None
        result = json.loads(done.stdout)
        for varying in "stepping_seconds", "step_us", "bytes", "seconds", "peak_memory_mb":
            result.pop(varying, None)
        for file in out.rglob("*"):
            if file.suffix in (".csv", ".mtx", ".txt", ".pvd", ".vtu"):
                result[file.name] = file.read_text()
        return 0, messages, result
