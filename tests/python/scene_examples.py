"""Small scenes, and the command to compare with."""

import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np

import turnbuckle

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples/scenes"
G = 10.0
RUBBER = {"density": 1000, "young": 1e6, "poisson": 0.3}
ROOT_END = {"box": {"low": [-1, -1, -1], "high": [-0.5, 1, 1]}}


def command(*words):
    done = subprocess.run(
        [os.environ["TURNBUCKLE"], *map(str, words), "--json"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def read_probes(folder):
    with open(folder / "probes.csv", newline="") as file:
        heading, *rows = csv.reader(file)
    return tuple(heading), np.array(rows, dtype=float)


def assert_runs_as_the_command(scene, results, folder, *options):
    scene.save(folder / "saved.json")
    summary = command("run", folder / "saved.json", "--out", folder / "by_command", *options)
    columns, values = read_probes(folder / "by_command")
    assert results.columns == columns
    np.testing.assert_allclose(results.time, values[:, 0], rtol=1e-14)
    np.testing.assert_array_equal(results.values[:, 1:], values[:, 1:])
    assert steady(results.summary) == steady(summary)


def steady(summary):
    varying = {"probes", "step_us", "stepping_seconds", "seconds", "peak_memory_mb", "model"}
    return {key: value for key, value in summary.items() if key not in varying}


def empty(folder=".", **time):
    scene = turnbuckle.Scene(folder=folder)
    scene.set_gravity([0, 0, -G])
    scene.set_time(**time)
    return scene


def oscillator(**time):
    """2 kg that hang at z = -G (1 - cos 10 t) / 100, and an input that pushes them up."""
    scene = empty(**time)
    scene.add_body("mass", mass=2, position=[0, 0, 0], inertia=[1, 1, 1, 0, 0, 0])
    scene.add_joint("prismatic", ["ground", "mass"], name="slide", point=[0, 0, 0], axis=[0, 0, 1])
    ends = [[0, 0, 1], [0, 0, 0]]
    scene.add_force("spring", name="spring", bodies=["ground", "mass"], points=ends, stiffness=200)
    scene.add_input("push")
    scene.add_force("motor", coordinate="slide", command={"type": "input", "input": "push"})
    scene.add_probe("P", body="mass")
    return scene


def beam(method, folder=".", **keys):
    scene = empty(folder, step=0.002, end=0.1, output_every=0.01)
    mesh = {"type": "block", "counts": [7, 2, 2], "size": [1, 0.1, 0.1]}
    scene.add_deformable("beam", method, mesh, **{"material": RUBBER, "fixed": ROOT_END, **keys})
    scene.add_probe("tip", deformable="beam", vertex=6)
    return scene


def gas(count=50, **time):
    scene = turnbuckle.Scene()
    scene.set_time(**time)
    scene.set_balls(high=[1, 1, 1], fill={"count": count, "radius": 0.02, "speed": 2})
    return scene


def doomed():
    """Its box lands at t = 0.1 on more points than there is room for."""
    scene = empty(output_every=0.01)
    scene.add_ground_shape("plane")
    scene.add_body("box", position=[0, 0, 0.55], mass=1, shapes=[{"type": "box", "size": [1] * 3}])
    scene.set_contact(max_contacts=1)
    scene.add_probe("P", body="box")
    return scene
