"""What a second call reuses, and what it must not."""

import functools
import json
import os
import subprocess
import sys
import textwrap
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sweep_scenes import MASS, STIFFNESS, number_of, numbered, spring

import turnbuckle


@pytest.fixture
def save(tmp_path):
    return tmp_path / "saved.sweep"


@pytest.fixture
def sweep(save):
    return lambda *arguments, **options: turnbuckle.sweep(
        *arguments, **{"executor": "serial", "save": save} | options
    )


@pytest.fixture
def runs(monkeypatch):
    seen, run = [], turnbuckle.Scene.run

    @functools.wraps(run)
    def counted(scene, **options):
        seen.append(scene.data["bodies"][0]["mass"])
        return run(scene, **options)

    monkeypatch.setattr(turnbuckle.Scene, "run", counted)
    return seen


def test_an_extended_and_reordered_grid_runs_only_what_is_new(sweep, runs):
    sweep(spring(), {MASS: [1, 2], STIFFNESS: [50]})
    cases = {STIFFNESS: [50], MASS: np.array([3.0, 2.0, 1.0])}
    table = sweep(spring(), cases)
    assert (runs, table.reused) == ([1, 2, 3], 2)
    assert table == sweep(spring(), cases, save=None)


def test_failures_of_the_case_are_run_again_only_if_asked(sweep, runs):
    cases = [{MASS: -1}, {MASS: 2, STIFFNESS: 1e25}, {MASS: 1}]
    call = functools.partial(sweep, spring(), cases, options={"scheme": "runge-kutta"})
    first = call()
    assert first["status"].tolist() == ["bad input", "numerical failure", "ok"]
    assert call() == first and runs == [-1, 2, 1]
    assert call(retry_failed=True) == first and runs[3:] == [-1, 2]


def test_a_failure_of_the_machine_is_run_again(sweep, tmp_path):
    def measure(_):
        return (tmp_path / "late").read_text()

    assert sweep(spring(), [{}], measure=measure)[0]["status"] == "measure failed"
    (tmp_path / "late").write_text("here")
    assert sweep(spring(), [{}], measure=measure)[0]["value"] == "here"


def test_any_value_comes_back_as_it_was(sweep):
    values = {"a": np.nan, "b": -np.inf, "c": 0.1 + 0.2, "d": 'é\n"', "e": None, "f": 2**70}
    first, second = (sweep(spring(), [{}], measure=lambda _: values) for _ in range(2))
    assert second.reused == 1 and repr(second.rows) == repr(first.rows)


def test_a_changed_scene_or_option_is_noticed(sweep):
    assert [sweep(spring(), {MASS: [2]}).reused for _ in range(2)] == [0, 1]
    assert sweep(spring(stiffness=99), {MASS: [2]}).reused == 0
    assert sweep(spring(), {MASS: [2]}, options={"step": 0.002}).reused == 0
    assert sweep(lambda m: spring(m), {"m": [7]}).reused == 0
    assert sweep(lambda m: spring(m + 1), {"m": [7]}).reused == 0


CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
POINTS = "4 3 0 0\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n"
URDF = """<robot name="r"><link name="a"><collision><geometry><mesh filename="%s"/></geometry>
</collision></link></robot>"""
SOFT = {"name": "soft", "method": "pbd", "material": {"density": 500}}


@pytest.mark.parametrize(
    ("keys", "files"),
    [
        ({"inputs": [{"name": "u"}], "input_file": "u.csv"}, {"u.csv": "time,u\n0,1\n1,2\n"}),
        ({"ground": {"shapes": [{"type": "mesh", "file": "g.obj"}]}}, {"g.obj": CORNERS}),
        ({"robots": [{"file": "r/r.urdf"}]}, {"r/r.urdf": URDF % "m.obj", "r/m.obj": CORNERS}),
        (
            {"robots": [{"file": "r/r.urdf"}]},
            {"r/r.urdf": URDF % "package://p/m.obj", "p/m.obj": CORNERS},
        ),
        (
            {"robots": [{"file": "r.urdf", "packages": {"p": "far"}}]},
            {"r.urdf": URDF % "package://p/m.obj", "far/m.obj": CORNERS},
        ),
        (
            {"deformables": [SOFT | {"mesh": "t.node"}]},
            {"t.node": POINTS, "t.ele": "1 4 0\n1 1 2 3 4\n"},
        ),
        (
            {"deformables": [SOFT | {"mesh": "t.veg"}]},
            {
                "t.veg": f"*VERTICES\n{POINTS}*ELEMENTS\nTET\n*INCLUDE Part\\T.txt\n",
                "part/t.txt": "1 4 0\n1 1 2 3 4\n",
            },
        ),
    ],
)
def test_a_changed_file_is_noticed(sweep, tmp_path, keys, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    scene = turnbuckle.Scene(spring().data | keys, folder=tmp_path)
    assert sweep(scene, [{}])[0]["reason"] == ""
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        assert sweep(scene, [{}]).reused == 1
        (tmp_path / name).write_text(text + "\n")
        assert sweep(scene, [{}]).reused == 0


def test_a_file_that_changes_under_a_case_fails_it(sweep, tmp_path):
    keys = {"inputs": [{"name": "u"}], "input_file": "u.csv"}
    scene = turnbuckle.Scene(spring().data | keys, folder=tmp_path)
    for _ in range(2):
        (tmp_path / "u.csv").write_text("time,u\n0,1\n")
        table = sweep(scene, [{}], measure=lambda _: (tmp_path / "u.csv").write_text("t,u\n0,2\n"))
        assert table[0]["status"] == "worker failed" and "u.csv" in table[0]["reason"]
        assert table.reused == 0


@pytest.mark.parametrize(
    "source",
    [
        "measure = lambda r: N",
        "k = N\nmeasure = lambda r: sum(k for _ in 'a')",
        "def measure(r, k=N): return k",
        "measure = (lambda k: lambda r: k)(N)",
        "def f(n): return f(n - 1) if n else N\nmeasure = lambda r: f(2)",
        "import functools\nmeasure = functools.partial(lambda k, r: k, N)",
        "import functools\nf = functools.cache(lambda: N)\nmeasure = lambda r: f()",
        "import numpy\na = numpy.zeros(9999)\na[5000] = N\nmeasure = lambda r: a.sum()",
        "class M:\n  def __call__(self, r): return self.k\n  k = property(lambda _: N)\n"
        "measure = M()",
        "import dataclasses\n@dataclasses.dataclass\nclass M:\n  k: int\n"
        "  def f(self, r): return self.k\nmeasure = M(N).f",
    ],
)
def test_a_changed_measure_is_noticed_and_a_moved_one_is_not(sweep, source):
    def run(text):
        cell = {"__name__": "__main__"}
        exec(text, cell)
        table = sweep(spring(), [{}], measure=cell["measure"])
        return table[0]["value"], table.reused

    assert run(source.replace("N", "1")) == (1, 0)
    assert run("# Moved\n\n" + source.replace("N", "1")) == (1, 1)
    assert run(source.replace("N", "2")) == (2, 0)


def test_a_new_session_reuses_until_a_module_of_the_measure_changes(tmp_path):
    script = """
        import turnbuckle, near
        from sweep_scenes import spring
        WORDS = {"a", "b", "c", "d"}
        def measure(results):
            import far
            return near.first() + far.second + len(WORDS) * ("x" in {"x", "y", "z"})
        table = turnbuckle.sweep(spring(), [{}], measure=measure, save="s", executor="serial")
        print([table[0]["value"], table.reused])
    """

    def run(first, second, seed):
        (tmp_path / "near.py").write_text(f"def first(): return {first}")
        (tmp_path / "far.py").write_text(f"second = {second}")
        command = [sys.executable, "-B", "-c", textwrap.dedent(script)]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))

    runs = [run(10, 100, "1"), run(10, 100, "2"), run(20, 100, "1"), run(10, 200, "1")]
    assert runs == [[114, 0], [114, 1], [124, 0], [214, 0]]


@pytest.mark.parametrize("way", ["argument", "member", "text"])
def test_a_module_that_is_handed_on_is_watched(sweep, way):
    settings, wanted = types.ModuleType("settings"), ["gain"]

    def gain_of(module):
        return module.gain

    class Holder:
        def __init__(self):
            self.module = settings

        def __call__(self, results):
            return self.module.gain

    measure = {
        "argument": lambda results: gain_of(settings),
        "member": Holder(),
        "text": lambda results: getattr(settings, wanted[0]),
    }[way]
    for gain, reused in (1, 0), (2, 0), (2, 1):
        settings.gain, settings.unused = gain, object()
        table = sweep(spring(), [{}], measure=measure)
        assert (table["value"][0], table.reused) == (gain, reused)


def test_a_measure_whose_changes_cannot_be_seen_is_refused(sweep):
    numbers = (number for number in range(3))
    with pytest.raises(turnbuckle.Error, match="uses a generator"):
        sweep(spring(), [{}], measure=lambda _: next(numbers))


def test_a_cut_or_damaged_line_loses_only_its_case(sweep, save):
    first = sweep(spring(), numbered(3), measure=number_of)
    whole = save.read_bytes()
    last = whole.rindex(b"\n", 0, -1)
    damaged = [whole[:size] for size in range(last, len(whole) - 1)]
    for data in [*damaged, whole.replace(b'"value": 1', b'"value": 7')]:
        save.write_bytes(data)
        for reused in 2, 3:
            table = sweep(spring(), numbered(3), measure=number_of)
            assert table == first and table.reused == reused


def test_sweeps_can_share_a_file_at_once(sweep):
    cases = [{MASS: mass} for mass in range(1, 121)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda at: sweep(spring(), cases[at::3]), [0, 1, 2, 0]))
    table = sweep(spring(), cases)
    assert table.reused == 120 and table == sweep(spring(), cases, save=None)


@pytest.mark.parametrize("data", [b"my,data\n", b"\0\xff", b"turnbuckle sweep 2\n"])
def test_a_foreign_file_is_left_alone(sweep, save, data):
    save.write_bytes(data)
    with pytest.raises(turnbuckle.FileFormatError, match="another name"):
        sweep(spring(), [{}])
    assert save.read_bytes() == data


def test_the_saved_file_is_no_folder_and_no_place_for_the_csv(sweep, save, tmp_path):
    with pytest.raises(turnbuckle.Error, match="not a file"):
        sweep(spring(), [{}], save=tmp_path)
    table = sweep(spring(), [{}])
    with pytest.raises(turnbuckle.Error, match="is a saved sweep"):
        table.to_csv(save)
    with pytest.raises(turnbuckle.FileAccessError, match="cannot be saved"):
        sweep(spring(), [{}], save=save / "below")
    assert sweep(spring(), [{}]).reused == 1
