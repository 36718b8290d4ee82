"""Stepping, controlling and interrupting a scene."""

import itertools
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scene_examples import RUBBER, G, beam, empty, gas, oscillator, read_probes, steady

import turnbuckle
from turnbuckle import Simulation

pytestmark = pytest.mark.filterwarnings("error")


def test_readings_of_a_driven_mass():
    simulation = Simulation(oscillator(), step=1e-5)  # The scheme takes an input half a step late.
    simulation.set_input("push", 2 * G + 20)
    simulation.advance(0.1)
    z, rate = 0.1 * (1 - np.cos(1)), np.sin(1)
    assert simulation.time == pytest.approx(0.1)
    assert_allclose(simulation.pose("mass").position, [0, 0, z], atol=1e-4)
    assert_allclose(simulation.twist(0).velocity, [0, 0, rate], atol=1e-3)
    assert simulation.coordinate("slide").rate == pytest.approx(rate, abs=1e-3)
    assert simulation.force("spring").force == pytest.approx(200 * z, rel=1e-3)
    assert simulation.kinetic_energy() == pytest.approx(rate**2, rel=1e-3)
    assert simulation.energy() == pytest.approx((2 * G + 20) * z, rel=1e-3)
    assert simulation.momentum().linear[2] == pytest.approx(2 * rate, rel=1e-3)
    assert_allclose(simulation.probe("P"), [0, 0, z], atol=1e-4)
    assert simulation.names("force") == ("spring", "")
    simulation.settle()
    assert simulation.probe("P.z") == pytest.approx(0.1)


def test_a_spinning_arm_pulls_on_its_joint():
    scene = empty()
    inertia = [1, 1, 1, 0, 0, 0]
    spin = {"velocity": [0, 2, 0], "angular_velocity": [0, 0, 2]}
    scene.add_body("arm", mass=3, position=[1, 0, 0], inertia=inertia, **spin)
    scene.add_joint("revolute", ["ground", "arm"], point=[0, 0, 0], axis=[0, 0, 1])
    simulation = Simulation(scene)
    for _ in range(2):
        simulation.step(200)
        c, s = np.cos(2 * simulation.time), np.sin(2 * simulation.time)
        turned = [[c, -s, 0], [s, c, 0], [0, 0, 1]]
        assert_allclose(simulation.pose("arm").rotation, turned, atol=1e-5)
        assert simulation.pose("arm").orientation[3] == pytest.approx(np.sin(simulation.time), 1e-5)
        assert_allclose(simulation.reaction(0).force, [-12 * c, -12 * s, 3 * G], atol=1e-3)
        assert simulation.reaction(0).is_unique


def test_contact_carries_the_weight():
    scene = empty()
    scene.add_ground_shape("plane")
    scene.add_body("ball", mass=2, position=[0, 0, 1], shapes=[{"type": "sphere", "radius": 1}])
    simulation = Simulation(scene)
    simulation.advance(0.5)
    assert_allclose(simulation.contact("ball").force, [0, 0, 2 * G], atol=1e-3)
    assert_allclose(simulation.contact("ground").force, [0, 0, -2 * G], atol=1e-3)


def test_error_control_lands_on_the_time():
    simulation = Simulation(oscillator(), step=0.05, step_error=1e-8, scheme="runge-kutta")
    simulation.advance(0.123)
    assert simulation.time == 0.123
    with pytest.raises(turnbuckle.Error, match="out of range"):
        simulation.advance(1e300)
    assert simulation.probe("P.z") == pytest.approx(-G * (1 - np.cos(1.23)) / 100, abs=1e-6)


def test_balls_keep_their_energy():
    simulation = Simulation(gas())
    before = simulation.balls()
    simulation.step(300)
    after = simulation.balls()
    assert after.positions.shape == (50, 3) and after.radii.tolist() == [0.02] * 50
    assert_allclose(np.linalg.norm(before.velocities, axis=1), 2)
    assert (after.velocities**2).sum() / 2 == pytest.approx(50 * 2**2 / 2)
    assert not np.allclose(before.positions, after.positions)


def test_a_pulled_bar_has_its_stress():
    scene = turnbuckle.Scene()
    cube = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]]
    scene.add_deformable(
        "bar",
        "fem",
        {"vertices": cube, "hexahedra": [range(8)]},
        material=RUBBER | {"poisson": 0},
        fixed=np.arange(4),
        loads=[{"vertices": range(4, 8), "force": [0, 0, 25]}],
    )
    simulation = Simulation(scene)
    simulation.settle()
    assert_allclose(simulation.stresses("bar"), [100] * 8, rtol=1e-3)
    assert_allclose(simulation.vertices("bar")[4:, 2] - 1, 1e-4, rtol=1e-3)
    mesh = simulation.mesh("bar")
    assert mesh.hexahedra.tolist() == [list(range(8))] and mesh.tets.shape == (0, 4)
    assert mesh.masses.sum() == pytest.approx(1000)


def test_arrays_outlast_a_cut_and_the_simulation():
    scene = beam("pbd")
    scene.set_gravity([0, 0, 0])
    scene.add_tool("knife", [[0, 0.08, 0, 0.2]], name="knife", ends=[[0, -1, 0], [0, 1, 0]])
    simulation = Simulation(scene)
    early = simulation.vertices("beam")
    kept = early.copy()
    for height in np.linspace(0.2, -0.2, 40):
        simulation.move_tool("knife", [0.08, 0, height])
        simulation.step()
    assert_allclose(simulation.tool("knife").position, [0.08, 0, -0.2])
    mesh = simulation.mesh("beam")
    assert len(simulation.velocities("beam")) == len(mesh.parents) > len(early)
    assert_allclose(mesh.vertices, kept[mesh.parents])
    del simulation
    assert_array_equal(early, kept)


def test_a_tool_carries_what_lies_on_it():
    scene = empty()
    grain = {"vertices": [[0, 0, 0.11]]}
    scene.add_deformable("grain", "pbd", grain, radius=0.01, masses=0.5, material=RUBBER)
    scene.add_tool("ellipsoid", [[0, 0, 0, 0]], radii=[1, 1, 0.1])
    simulation = Simulation(scene)
    simulation.move_tool(0, [0, 0, 1e-5])
    simulation.move_tool(0, orientation=[0, 0, 0, 1])
    simulation.advance(0.3)
    tool = simulation.tool(0)
    assert tool.position[2] == 1e-5 and tool.orientation[3] == 1
    assert tool.force[2] == pytest.approx(-0.5 * G, rel=0.01)


def test_a_controller_gives_the_results_of_its_steps():
    def damp(simulation):
        times.append(simulation.time)
        simulation.set_input("push", -40 * simulation.twist("mass").velocity[2])

    times = []
    results = oscillator(end=0.5).run(control=damp)
    assert_allclose(times, np.arange(500) / 1000, atol=1e-12)
    critical = 1 - (1 + 10 * results.time) * np.exp(-10 * results.time)
    assert_allclose(results["P.z"], -G / 100 * critical, atol=5e-4)
    simulation = Simulation(oscillator())
    for _ in range(500):
        damp(simulation)
        simulation.step()
    assert simulation.columns == results.columns
    assert_array_equal(simulation.probes()[1:], results.values[-1, 1:])


@pytest.mark.parametrize(
    "scene", [oscillator(), oscillator(step_error=1e-7, output_every=0.02), gas(), beam("springs")]
)
def test_an_idle_controller_changes_nothing(scene):
    plain, watched = (scene.run(end=0.1, control=own) for own in (None, Simulation.energy))
    assert_array_equal(plain.values, watched.values)
    assert steady(plain.summary) == steady(watched.summary)
    assert "<iframe" in watched._repr_html_()


def test_a_controllers_exception_ends_the_run(tmp_path):
    with pytest.raises(ZeroDivisionError):
        oscillator().run(out=tmp_path, control=lambda own: 1 / (own.time < 0.0095))
    assert len(read_probes(tmp_path)[1]) == 11
    with pytest.raises(turnbuckle.Error, match="being stepped already"):
        oscillator().run(control=Simulation.step)


def test_threads_take_turns_on_one_simulation():
    shared, alone = Simulation(gas()), Simulation(gas())

    def work(_):
        for _ in range(20):
            shared.step(25)
            assert round(1000 * shared.time) % 25 == 0

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    alone.step(2000)
    assert_array_equal(shared.balls().positions, alone.balls().positions)


@pytest.mark.parametrize("way", ["run", "step"])
def test_other_threads_go_on(way):
    scene = oscillator(end=60, output_every=1)
    work = {"run": lambda: scene.run(record=False), "step": lambda: Simulation(scene).step(60_000)}
    thread = threading.Thread(target=work[way])
    ticks = [time.perf_counter()]
    thread.start()
    while thread.is_alive():
        ticks.append(time.perf_counter())
        time.sleep(1e-3)
    ticks.append(time.perf_counter())
    longest = max(later - earlier for earlier, later in itertools.pairwise(ticks))
    assert longest < (ticks[-1] - ticks[0]) / 2


CHILD = """
import signal, sys, time
from scene_examples import *
signal.signal(signal.SIGINT, signal.default_int_handler)
simulation = turnbuckle.Simulation(oscillator())
solid = beam("fem", sys.argv[1])
solid.data["deformables"][0]["mesh"]["counts"] = [30, 8, 8]
try:
    print(flush=True)
    {}
except KeyboardInterrupt:
    print(time.process_time(), flush=True)
    simulation.step()
"""


@pytest.mark.parametrize(
    "call",
    [
        "oscillator(end=1e6, output_every=1).run(out=sys.argv[1])",
        "oscillator(end=1e6, output_every=1).run(control=id)",
        "gas(end=1e6).run(record=False)",
        "simulation.step(10**12)",
        "simulation.advance(1e6)",
        "solid.reduce('model', linear_modes=12, size=60)",
    ],
)
def test_ctrl_c_stops_it(call, tmp_path):
    words = [sys.executable, "-c", CHILD.format(call), tmp_path]
    with subprocess.Popen(words, stdout=subprocess.PIPE, cwd=Path(__file__).parent) as child:
        try:
            child.stdout.readline()
            time.sleep(0.4)
            # The child's own processor time does not depend on what else the machine is doing.
            fields = Path(f"/proc/{child.pid}/stat").read_text().split()
            child.send_signal(signal.SIGINT)
            stopped = float(child.communicate(timeout=60)[0])
        finally:
            child.kill()
    assert child.returncode == 0
    assert stopped - (int(fields[13]) + int(fields[14])) / 100 < 0.7
    if "out=" in call:
        assert len(read_probes(tmp_path)[1]) > 0
    else:
        assert list(tmp_path.iterdir()) == []
