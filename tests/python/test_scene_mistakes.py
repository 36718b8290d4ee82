"""Each number and name of scenes and of a robot is spoilt in turn."""

import json
import re

import pytest
from scene_samples import NAMES, VALIDATOR, changed, copy_samples, error_of, near, walk

import turnbuckle


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    return folder, copy_samples(folder)


def mistakes(path, value):
    if isinstance(path[-1], str):
        yield ...
    if isinstance(value, str):
        yield from ("", "nobody")
    elif isinstance(value, list) and value:
        yield from ([], [*value, value[0]], [0] * len(value))
    elif not isinstance(value, dict | list | bool) and (isinstance(path[-1], str) or path[-1] == 0):
        # A step of 1e-12 is allowed, and would only take long.
        yield from (-1, 0, 1e-30 if path[-1] in ("step", "output_every") else 1e-12, 1e300)


def error_of_run(path):
    """That the numbers fail is no fault of the reader's."""
    error = error_of(lambda: turnbuckle.load(path).run(record=False))
    return None if isinstance(error, turnbuckle.NumericalError) else error


@pytest.mark.parametrize("name", NAMES)
def test_a_scene_runs_and_fits_the_schema_or_is_refused_with_its_line(samples, name):
    folder, scenes = samples
    file = folder / "changed.json"
    faults = []
    for path, value in list(walk(scenes[name]))[1:]:
        for mistake in mistakes(path, value):
            data = changed(scenes[name], path, mistake)
            file.write_text(json.dumps(data, indent=0))
            error = error_of_run(file)
            if error is None and not VALIDATOR.is_valid(near(data, path)):
                faults.append((path, mistake, "it ran"))
            if error and not re.search(r"\.(json|urdf|csv|bou):\d+", str(error)):
                faults.append((path, mistake, str(error)))
    assert not faults


@pytest.mark.parametrize("name", NAMES)
def test_a_name_that_is_taken_or_unknown_is_refused(samples, name):
    folder, scenes = samples
    data = scenes[name]
    named = {value for path, value in walk(data) if path[-1:] == ("name",)}
    for path, value in walk(data):
        if not isinstance(value, str) or value not in named or path[-1] == "type":
            continue
        if path[-1] == "name":
            wrong = changed(data, path[:1], [*data[path[0]], data[path[0]][path[1]]])
            expected = f'{path[0]}[{len(data[path[0]])}].name: the name "{value}" is taken'
        else:
            wrong, expected = changed(data, path, "nobody"), ' "nobody"'
        assert expected in str(error_of(turnbuckle.Scene(wrong, folder=folder).check)), path


def test_a_robot_runs_or_is_refused_with_its_line(samples):
    folder, _ = samples
    lines = (folder / "robot.urdf").read_text().splitlines()
    scene = turnbuckle.Scene(folder=folder)
    scene.data |= {"robots": [{"file": "changed.urdf"}], "time": {"step": 0.001, "end": 0.002}}
    faults = []
    for row, line in list(enumerate(lines))[2:]:
        for found in re.finditer(r'(\w+)="([^"]*)"', line):
            key, count = found[1], len(found[2].split())
            is_name = key in ("name", "link", "joint", "type")
            numbers = [" ".join(count * [one]) for one in ("-1", "0", "1e-12", "1e300", "nan")]
            for mistake in ["", "nobody", "arm", "elbow"] if is_name else ["", *numbers]:
                wrong = f"{line[: found.start(2)]}{mistake}{line[found.end(2) :]}"
                (folder / "changed.urdf").write_text("\n".join(changed(lines, (row,), wrong)))
                error = error_of(lambda: scene.run(record=False))
                if error and not re.search(r"changed\.urdf:\d+", str(error)):
                    faults.append((wrong, str(error)))
                # A faulty shape is left out with a warning.
                is_senseless = "<collision>" not in line and (
                    mistake.startswith(("nan", "1e300"))
                    or mistake == ""
                    or (
                        mistake == "-1"
                        and key in ("value", "ixx", "iyy", "izz", "damping", "friction")
                    )
                    or (mistake == "0 0 0" and "<axis" in line)
                    or (mistake == "nobody" and key != "name")
                )
                if is_senseless and not error:
                    faults.append((wrong, "it ran"))
    assert not faults
