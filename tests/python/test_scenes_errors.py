"""What a scene says when it is wrong, or its numbers fail."""

import math
import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scene_examples import EXAMPLES, G, beam, doomed, empty, gas, oscillator

import turnbuckle
from turnbuckle import Scene, Simulation

WRONG_FILE = """// A comment
{"version": 1, "time": {"step": 0.001, "end": 1},
 "bodies": [{"name": "a", "mass": -1, "position": [0, 0, 0], "inertia": [1, 1, 1, 0, 0, 0]}]}"""


def error_of(call, *arguments, **keys):
    with pytest.raises(turnbuckle.Error) as caught:
        call(*arguments, **keys)
    return caught.value


@pytest.mark.parametrize("use", [Scene.check, Scene.run, Scene.statics, Scene.modes, Simulation])
def test_a_file_has_lines_until_it_is_changed(use, tmp_path):
    path = tmp_path / "wrong.json"
    path.write_text(WRONG_FILE, encoding="utf-16")
    scene = turnbuckle.load(path)
    assert error_of(use, scene.copy()).place == f"{path}:3: bodies[0].mass"
    scene.set_time(end=2)
    assert error_of(use, scene).place == "bodies[0].mass"


@pytest.mark.parametrize(
    ("text", "problem"),
    [('{"a": 1,\n"a": 2}', "twice"), ('{"a": NaN}', "not valid JSON"), ("[]", "not a scene")],
)
def test_a_file_that_is_no_scene(text, problem, tmp_path):
    (tmp_path / "s.json").write_text(text)
    assert problem in error_of(turnbuckle.load, tmp_path / "s.json").problem


def test_a_fault_that_shows_only_in_use_names_the_file():
    path = EXAMPLES / "jelly.json"
    assert error_of(turnbuckle.load(path).statics).place == f"{path}: deformables[0].method"


def test_files_that_cannot_be_used(tmp_path):
    assert isinstance(error_of(turnbuckle.load, tmp_path / "none.json"), OSError)
    assert isinstance(error_of(Scene().save, tmp_path / "none/s.json"), OSError)
    assert "add_robot" in error_of(turnbuckle.load, EXAMPLES / "swing.urdf").remedy
    assert "load()" in error_of(Scene, "scene.json").remedy
    (tmp_path / "probes.csv").write_text("mine")
    assert error_of(oscillator().run, out=tmp_path).place == str(tmp_path / "probes.csv")
    assert (tmp_path / "probes.csv").read_text() == "mine"


def test_what_json_lacks_is_refused_with_its_place():
    scene = oscillator()
    before = scene.copy().data
    for keys, place in [
        ({"mass": math.inf}, "mass"),
        ({"position": np.array([0, np.nan, 0], np.float32)}, "position[1]"),
        ({"shapes": [{"points": np.array([[0, 0], [0, -np.inf]])}]}, "shapes[0].points[1][1]"),
        ({"mass": np.complex128(1)}, "mass"),
        ({"shapes": {1, 2}}, "shapes"),
        ({"shapes": [{"file": "\udcff.obj"}]}, "shapes[0].file"),
    ]:
        assert error_of(scene.add_body, "b", **keys).place == f"bodies[1].{place}"
    assert scene.data == before
    scene.data["time"]["end"] = math.nan
    assert error_of(scene.run).place == "time.end"
    scene.data["time"] = scene.data
    assert "nested" in error_of(scene.run).problem


def test_the_reader_suggests_a_key():
    scene = oscillator()
    scene.add_probe("Q", bdy="mass")
    error = error_of(scene.run)
    assert isinstance(error, ValueError) and error.place == "probes[1]" and "body" in error.remedy


@pytest.mark.parametrize(
    "keys",
    [
        {"step": 0},
        {"step": "1"},
        {"end": math.nan},
        {"end": 10**400},
        {"scheme": "euler"},
        {"backend": 3},
        {"device": "gpu"},
        {"precision": "single"},
        {"threads": 1.5},
        {"threads": -1},
        {"out": ""},
        {"out": "a\0b"},
        {"control": 1},
    ],
)
def test_an_option_is_named_as_python_has_it(keys):
    error = error_of(oscillator().run, **keys)
    assert error.place.split()[0] in keys and "--" not in str(error)


def test_other_calls_name_their_arguments(tmp_path):
    assert error_of(beam("fem").modes, 501).place == "count"
    assert error_of(beam("fem").modes, deformable="bean").place == "deformable"
    assert error_of(beam("fem", tmp_path).reduce, "m", linear_modes=0).place == "linear_modes"
    assert error_of(Simulation, gas(), scheme="conserving").place == "scheme"
    assert error_of(Simulation, "scene.json").place == "scene"
    assert "balls" in error_of(gas().statics).problem
    with pytest.raises(KeyError, match="nearest is 'P.x'"):
        oscillator(end=0).run()["p.x"]


def test_a_simulation_refuses_what_it_lacks():
    simulation = Simulation(oscillator())
    assert "mass" in error_of(simulation.pose, "mas").remedy
    for call, *arguments in [
        (simulation.pose, 1),
        (simulation.pose, -1),
        (simulation.pose, None),
        (simulation.coordinate, "slide", 1),
        (simulation.vertices, 0),
        (simulation.move_tool, 0, [0, 0, 0]),
        (simulation.set_input, "push", math.nan),
        (simulation.step, -1),
        (simulation.advance, math.inf),
        (simulation.names, "bodies"),
        (simulation.balls,),
        (Simulation(gas()).pose, "ground"),
    ]:
        error_of(call, *arguments)
    assert simulation.time == 0 and not simulation.pose("ground").position.any()


def test_a_failed_run_has_its_rows():
    error = pickle.loads(pickle.dumps(error_of(doomed().run)))
    assert isinstance(error, turnbuckle.NumericalError) and "contacts" in error.status
    results = error.results
    assert 0.05 < results.time[-1] <= 0.1
    assert_allclose(results["P.z"], 0.55 - G * results.time**2 / 2, atol=1e-9)
    assert "The run ended early" in results.show().html

    simulation = Simulation(doomed())
    assert error_of(simulation.advance, 1).status == error.status
    assert 0.05 < simulation.time <= 0.1


def test_what_falls_has_no_equilibrium():
    scene = empty()
    scene.add_body("stone", mass=1, position=[0, 0, 0], inertia=[1, 1, 1, 0, 0, 0])
    for call in (scene.statics, scene.modes, Simulation(scene).settle):
        with pytest.raises(turnbuckle.NumericalError, match="no equilibrium"):
            call()


@pytest.mark.parametrize("use", [Scene.check, Scene.run, Scene.statics, Simulation])
def test_warnings_point_at_the_caller(use, capfd):
    scene = beam("fem", material=None)
    scene.set_gravity([0, 0, -0.1])
    with pytest.warns(turnbuckle.SceneWarning, match="material") as caught:
        use(scene)
    assert [one.filename for one in caught] == [__file__]
    assert capfd.readouterr() == ("", "")
    with warnings.catch_warnings(action="error"), pytest.raises(turnbuckle.SceneWarning):
        use(scene)
