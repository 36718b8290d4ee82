"""Each kind of scene, built and run from Python."""

import copy
import pickle
import shutil
import tempfile

import numpy as np
import pytest
import scipy.io
import scipy.linalg
from doc_blocks import blocks
from numpy.testing import assert_allclose, assert_array_equal
from scene_examples import (
    EXAMPLES,
    ROOT,
    ROOT_END,
    RUBBER,
    G,
    assert_runs_as_the_command,
    beam,
    command,
    empty,
    oscillator,
    read_probes,
    steady,
)

import turnbuckle

pytestmark = pytest.mark.filterwarnings("error")


def test_a_mass_on_a_spring_follows_the_cosine(tmp_path):
    scene = oscillator(output_every=0.01)
    scene.add_probe("s", "force", force="spring")
    results = scene.run()
    assert_allclose(results.time, np.arange(101) / 100)
    assert_allclose(results["P.z"], -G * (1 - np.cos(10 * results.time)) / 100, atol=2e-5)
    assert_array_equal(results["P"], results.values[:, 1:4])
    assert_allclose(results["s"][:, 0], 1 - results["P.z"], atol=1e-9)
    assert "P" in results and "P.w" not in results and tuple(results) == results.columns
    assert_runs_as_the_command(scene, results, tmp_path)


def test_options_are_the_commands(tmp_path):
    scene = oscillator()
    results = scene.run(
        step=np.float32(0.0625), end=0.5, scheme="runge-kutta", step_error=1e-9, backend="sparse"
    )
    options = "--step 0.0625 --end 0.5 --scheme runge-kutta --step-error 1e-9 --backend sparse"
    assert_runs_as_the_command(scene, results, tmp_path, *options.split())
    assert scene.data == oscillator().data


def test_a_box_slides_to_a_stop():
    scene = empty(end=0.7)
    scene.add_ground_shape("plane")
    cube = {"type": "box", "size": np.array([0.4, 0.4, 0.1])}
    scene.add_body("box", position=(0, 0, 0.05), mass=3, velocity=(2, 0, 0), shapes=[cube])
    scene.set_contact(friction=0.4)
    scene.add_probe("P", body="box")
    scene.add_probe("floor", "contact", body="box", with_="ground")
    results = scene.run()
    assert results["P.x"][-1] == pytest.approx(2**2 / (2 * 0.4 * G), rel=0.01)
    assert results["floor.fz"][-1] == pytest.approx(3 * G, rel=0.01)


def test_a_robot(tmp_path):
    scene = empty(EXAMPLES, end=0.1)
    scene.add_robot("swing.urdf", joint_positions={"left_top": np.float64(0.5)})
    scene.add_probe("angle", "coordinate", coordinate="left_top")
    results = scene.run()
    assert results["angle.value"][0] == pytest.approx(0.5)
    assert_runs_as_the_command(scene, results, tmp_path)


def test_equal_balls_exchange_velocities(tmp_path):
    scene = turnbuckle.Scene()
    scene.set_time(end=0.3)
    positions = np.array([[0.3, 0.5], [0.6, 0.5]])
    scene.set_balls(dimensions=2, high=[1, 1], positions=positions, radii=0.05)
    scene.set_balls(velocities=np.array([[1, 0], [0, 0]]))
    scene.add_probe("second", "velocity", ball=np.int64(1))
    results = scene.run()
    assert_allclose(results["second"][[0, -1]], [[0, 0, 0], [1, 0, 0]], atol=1e-12)
    assert_runs_as_the_command(scene, results, tmp_path)


@pytest.mark.parametrize("method", ["pbd", "springs", "fem"])
def test_a_mesh_from_arrays_falls_freely(method, tmp_path):
    scene = empty(end=0.2)
    corners = np.vstack([np.zeros(3), np.eye(3)]).astype(np.float32)
    mesh = {"vertices": corners, "tets": np.arange(4, dtype=np.uint8)[None]}
    scene.add_deformable("tet", method, mesh, material=RUBBER)
    scene.add_probe("top", deformable="tet", vertex=3)
    results = scene.run(threads=2)
    assert_allclose(results["top.z"], 1 - G * results.time**2 / 2, atol=1.1e-3)
    assert_runs_as_the_command(scene, results, tmp_path)


def test_a_reduced_body_sags_as_the_full_one(tmp_path, capfd):
    stiff = RUBBER | {"young": 1e8}
    scene = beam("reduced", tmp_path, model="models/beam", material=stiff)
    summary = scene.reduce("models/beam", linear_modes=4, size=10)
    assert capfd.readouterr() == ("", "")
    scene.save(tmp_path / "beam.json")
    options = ["--linear-modes", 4, "--size", 10, "--out", tmp_path / "other"]
    assert steady(summary) == steady(command("reduce", tmp_path / "beam.json", *options))
    reduced, full = (one.statics()["tip.z"] + 0.05 for one in (scene, beam("fem", material=stiff)))
    assert full < -1e-3 and reduced == pytest.approx(full, rel=0.01)
    assert_runs_as_the_command(scene, scene.run(), tmp_path)


def test_a_stiff_link_swings_as_a_rigid_rod(tmp_path):
    steel = {"density": 1000, "young": 1e11, "poisson": 0.3}
    held = [{"body": "hub", "vertices": ROOT_END}]
    scene = beam("reduced", tmp_path, model="link", material=steel, fixed=None, attachments=held)
    scene.add_body("hub", mass=0, position=[-0.5, 0, 0], inertia=np.zeros(6))
    scene.add_joint("revolute", ["ground", "hub"], name="pin", point=[-0.5, 0, 0], axis=[0, 1, 0])
    scene.add_probe("pin", "coordinate", coordinate="pin")
    scene.reduce("link", linear_modes=2, derivatives=False, cubature=False)
    results = scene.run()
    inertia = 1 / 3 + 0.1**2 / 12
    assert results["pin.value"][-1] == pytest.approx(G / 2 / inertia * 0.1**2 / 2, rel=0.01)
    assert_runs_as_the_command(scene, results, tmp_path)
    hanging = np.sqrt(G / 2 / inertia) / (2 * np.pi)
    assert scene.modes(1).frequencies_hz == pytest.approx([hanging], rel=0.01)


def test_statics_and_modes_of_a_mechanism():
    scene = oscillator()
    rest = scene.statics()
    assert_allclose(rest["P"], [[0, 0, -2 * G / 200]], atol=1e-9)
    assert "probes" not in rest.summary
    modes = scene.modes()
    assert modes.frequencies_hz == pytest.approx([10 / (2 * np.pi)])
    assert_allclose(abs(modes.shapes), [[2**-0.5]])
    assert modes.coordinates == ("joint slide[0]",)


def test_a_solids_modes_solve_its_matrices(tmp_path):
    modes = beam("fem").modes(3, out=tmp_path)
    mass, stiffness = (scipy.io.mmread(tmp_path / name).toarray() for name in ("M.mtx", "K.mtx"))
    squares = scipy.linalg.eigvalsh(stiffness, mass)[:3]
    assert_allclose(modes.frequencies_hz, np.sqrt(squares) / (2 * np.pi), rtol=1e-7)
    assert_allclose(modes.shapes.T @ stiffness @ modes.shapes, np.diag(squares), atol=1e-5)
    assert modes.coordinates[:3] == ("1.x", "1.y", "1.z")


def test_files_are_left_only_where_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    scene = oscillator(end=0.1)
    scene.run().show(), scene.run(record=False), scene.statics(), scene.modes(), scene.show()
    assert list(tmp_path.iterdir()) == []
    results = scene.run(out=tmp_path / "kept")
    assert_allclose(read_probes(tmp_path / "kept")[1], results.values, rtol=1e-14)
    assert command("view", "kept")["frames"] == 101
    scene.run(out="bare", record=False)
    assert [path.name for path in (tmp_path / "bare").iterdir()] == ["probes.csv"]


def test_a_loaded_scene_outlives_its_file_and_the_current_folder(tmp_path, monkeypatch):
    for name in ("crane.json", "crane.csv"):
        shutil.copy(EXAMPLES / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    scene = turnbuckle.load("crane.json")
    scene.save("same.json")
    assert (tmp_path / "same.json").read_text() == (tmp_path / "crane.json").read_text()
    (tmp_path / "crane.json").unlink()
    monkeypatch.chdir(ROOT)
    results = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(scene)).run(end=0.2)))
    (tmp_path / "below").mkdir()
    assert_runs_as_the_command(scene, results, tmp_path / "below", "--end", 0.2)


def test_a_copy_shares_nothing():
    data = oscillator().data
    scene = turnbuckle.Scene(data)
    other = scene.copy()
    other.data["bodies"][0]["mass"] = np.float32(8)
    scene.data["bodies"][0]["mass"] = 0.5
    assert data["bodies"][0]["mass"] == 2
    assert other.modes().frequencies_hz == pytest.approx([5 / (2 * np.pi)])


def test_saving_moves_every_kind_of_path(tmp_path):
    def data(up):
        vertices = [3, [f"{up}a.bou"], {"box": {}}]
        solid = {"name": "mesh", "mesh": f"{up}a.veg", "display": f"{up}a.obj", "model": f"{up}m"}
        return {
            "input_file": f"{up}a.csv",
            "robots": [{"file": f"{up}r/a.urdf", "packages": {"p": f"{up}p"}, "prefix": "file"}],
            "ground": {"shapes": [{"file": f"{up}a.stl"}, {"file": "/b.stl"}]},
            "deformables": [solid | {"fixed": vertices, "loads": [{"vertices": vertices}]}],
            "tools": [{"path": f"{up}b.csv"}],
        }

    (tmp_path / "far/away").mkdir(parents=True)
    (tmp_path / "link").symlink_to("far/away")
    turnbuckle.Scene(data(""), folder=tmp_path).save(tmp_path / "link/s.json")
    assert turnbuckle.load(tmp_path / "link/s.json").data == data("../../")


def test_pandas():
    pytest.importorskip("pandas")
    results = oscillator(end=0.01).run()
    assert_array_equal(results.to_pandas()["P.z"], results["P.z"])


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = blocks(ROOT / "docs/python-scenes.md", "python")
    assert len(page) == 3
    exec("\n".join(page), {})


def test_precision_takes_the_word_of_a_solver():
    scene = oscillator(end=0.05)
    assert_array_equal(scene.run(precision="full").values, scene.run(precision="double").values)


def test_numpys_truths_and_0d_arrays_are_numbers():
    plain, wrapped = (turnbuckle.Simulation(oscillator()) for _ in range(2))
    for value in np.float64(2) > 1, np.where(True, 2.5, 0):
        plain.set_input("push", float(value))
        wrapped.set_input("push", value)
        plain.step(3)
        wrapped.step(np.array(3))
    assert_array_equal(plain.probes(), wrapped.probes())


def test_a_simulation_is_not_copied_in_name_only():
    with pytest.raises(turnbuckle.UnsupportedError, match="cannot be copied"):
        copy.copy(turnbuckle.Simulation(oscillator()))
