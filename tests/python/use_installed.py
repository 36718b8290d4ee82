"""What test_wheel.py runs in a new environment, which has NumPy and a copy of examples/."""

import importlib.metadata
import subprocess
import sys
from pathlib import Path

import numpy as np

import turnbuckle

MATRIX = "examples/matrices/tangent702.mtx"
SCENE = "examples/scenes/double_four_bar.json"


def command(*words):
    program = Path(sys.executable).with_name("turnbuckle")
    return subprocess.check_output([program, *words], text=True)


version = importlib.metadata.version("turnbuckle")
assert turnbuckle.__version__ == version and command("--version").split()[1] == version

rows, columns, values = np.loadtxt(MATRIX, comments="%")[1:].T
places = rows.astype(int) - 1, columns.astype(int) - 1
b = np.bincount(places[0], values)
for backend in "auto", "dense":
    x = turnbuckle.splu((values, places), backend=backend).solve(b)
    np.testing.assert_allclose(x, np.ones(702), rtol=1e-8)
command("solve", MATRIX, "--out", "x.mtx")
np.testing.assert_allclose(np.loadtxt("x.mtx", comments="%", skiprows=2), np.ones(702), rtol=1e-8)

expected = np.loadtxt(SCENE.replace(".json", ".expected.csv"), delimiter=",", skiprows=1)[1]
command("run", SCENE, "--end", str(expected[0]), "--out", "results")
table = np.loadtxt("results/probes.csv", delimiter=",", skiprows=1)
np.testing.assert_allclose(table[-1, :4], expected, atol=1e-3)
command("view", "results")
results = turnbuckle.load(SCENE).run(end=float(expected[0]))
np.testing.assert_allclose(results["B0"][-1], expected[1:], atol=1e-3)

print(turnbuckle._core.__file__)
