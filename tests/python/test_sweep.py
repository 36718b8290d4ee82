"""Cases, names of places, failures and the table."""

import csv
import io
import itertools
import json
import math

import numpy as np
import pytest
from sweep_scenes import MASS, STIFFNESS, G, height, number_of, numbered, spring

import turnbuckle
from turnbuckle import Error, grid, sample


def sweep(*arguments, **options):
    return turnbuckle.sweep(*arguments, executor="serial", **options)


def period(results):
    y = results["P.y"] - (results["P.y"].min() + results["P.y"].max()) / 2
    at = np.flatnonzero((y[:-1] > 0) & (y[1:] <= 0))
    crossings = results.time[at] + y[at] / (y[at] - y[at + 1]) * np.diff(results.time)[at]
    return {"period": np.diff(crossings).mean()}


def test_a_springs_period_follows_the_closed_form():
    cases = {MASS: [1, 2, 3], STIFFNESS: np.array([100.0, 400.0])}
    table = turnbuckle.sweep(spring(end=2), cases, measure=period, workers=2)
    assert table.columns == (MASS, STIFFNESS, "period", "status", "reason")
    assert table[MASS].tolist() == [1, 1, 2, 2, 3, 3]
    expected = 2 * np.pi * np.sqrt(table[MASS] / table[STIFFNESS])
    np.testing.assert_allclose(table["period"], expected, rtol=1e-4)


def test_a_scene_a_path_and_a_function_give_the_last_values(tmp_path):
    scene = spring()
    (tmp_path / "spring.json").write_text(json.dumps(scene.data))
    masses = np.array([1.0, 3.0])
    for source, name in (scene, MASS), (tmp_path / "spring.json", MASS), (spring, "mass"):
        table = sweep(source, {name: masses}, options={"end": 0.3})
        np.testing.assert_allclose(table["P.y"], height(masses, 100, 0.3), rtol=1e-4)
    assert scene.data == spring().data


def test_a_function_may_change_and_return_one_scene():
    scene = spring(end=0.3)

    def changed(mass):
        scene.data["bodies"][0]["mass"] = mass
        return scene

    table = turnbuckle.sweep(changed, {"mass": [1, 2, 3]}, workers=1, max_pending=3)
    np.testing.assert_allclose(table["P.y"], height(table["mass"], 100, 0.3), rtol=1e-4)


def test_each_case_gets_its_own_controller():
    steps = []
    call = {"options": {"control": lambda _: steps.append(0)}, "measure": lambda _: len(steps)}
    assert sweep(spring(), numbered(3), **call)["value"].tolist() == [1, 2, 3]


def test_places_by_index_by_quoted_name_and_left_out():
    scene = turnbuckle.Scene(json.loads(json.dumps(spring().data).replace("bob", "arm.left")))
    mass = 'bodies["arm.left"].mass'
    cases = [{mass: 2}, {"gravity[-2]": -2 * G}, {"gravity": (0, G, 0)}]
    table = sweep(scene, cases, options={"end": 0.3})
    expected = [height(2, 100, 0.3), 2 * height(1, 100, 0.3), -height(1, 100, 0.3)]
    np.testing.assert_allclose(table["P.y"], expected, rtol=1e-4)
    assert table[mass].tolist() == [2, 1, 1]
    with pytest.raises(Error, match=r'in brackets, as \["arm.left"\]'):
        sweep(scene, {"bodies.arm.left.mass": [1]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"cases": [{MASS: 1}, {"bodies.bob.mas": 1}]}, "Did you mean 'mass'"),
        ({"cases": {"bodies.bobb.mass": [1]}}, "Did you mean 'bob'"),
        ({"cases": {"gravity[3]": [1]}}, "gravity has 3 items"),
        ({"cases": {"time[0]": [1]}}, "time is not a list"),
        ({"cases": {"time.end.x": [1]}}, "time.end is a single value"),
        ({"cases": {"bodies..mass": [1]}}, "not the name of a place"),
        ({"cases": {"": [1]}}, "not the name of a place"),
        ({"cases": {MASS: [1], "bodies[0]": [{}]}}, "sets this place too"),
        ({"cases": {MASS: 1}}, "not a list of values"),
        ({"cases": {MASS: "12"}}, "not a list of values"),
        ({"cases": {MASS: []}}, "no values"),
        ({"cases": [1]}, "not a dict of parameters"),
        ({"cases": {MASS: range(10**15)}}, "more than 1,000,000"),
        ({"cases": dict.fromkeys("abcdefghi", range(1000))}, "more than 1,000,000"),
        ({"cases": itertools.repeat({})}, "more than 1,000,000"),
        ({"scene": spring, "cases": {"stifness": [1]}}, "Did you mean 'stiffness'"),
        ({"scene": lambda a, b: 0, "cases": {"a": [1]}}, "'b'"),
        ({"scene": lambda status: 0, "cases": {"status": [1]}}, "its own column"),
        ({"scene": 3}, "not a scene"),
        ({"measure": "P.y"}, "not a function"),
        ({"options": {"stepp": 1}}, "Did you mean 'step'"),
        ({"options": {"out": "results"}}, "one folder"),
        ({"executor": "dask"}, "not an executor"),
        ({"workers": 0}, "workers is 0"),
        ({"executor": "serial", "workers": 2}, "only for the default"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_runs(tmp_path, call, message):
    with pytest.raises(Error, match=message):
        turnbuckle.sweep(**{"scene": spring(), "cases": [{}], "save": tmp_path / "s"} | call)
    assert not list(tmp_path.iterdir())


def test_a_sample_is_seeded_and_can_be_extended():
    ranges = {"a": (2, 4), "b": (1e-3, 1e3)}
    cases = sample(ranges, 2000, seed=3, log=["b"])
    assert cases[:10] == sample(ranges, 10, seed=3, log="b") != sample(ranges, 10, log="b")
    a, b = np.array([[case["a"], math.log10(case["b"])] for case in cases]).T
    np.testing.assert_allclose(np.quantile(a, [0, 0.25, 0.5, 1]), [2, 2.5, 3, 4], atol=0.1)
    np.testing.assert_allclose(np.quantile(b, [0, 0.25, 0.5, 1]), [-3, -1.5, 0, 3], atol=0.3)
    assert abs(np.corrcoef(a, b)[0, 1]) < 0.1


def test_a_latin_hypercube_has_a_value_in_each_part():
    cases = sample({"a": (0, 50), "b": (0, 50)}, 50, method="latin")
    a, b = ([int(case[name]) for case in cases] for name in "ab")
    assert sorted(a) == sorted(b) == list(range(50))
    assert a != b


@pytest.mark.parametrize(
    "call",
    [
        {"ranges": {"a": (2, 1)}},
        {"ranges": {"a": (0, math.inf)}},
        {"ranges": {"a": (1, 2, 3)}},
        {"log": ["a"]},
        {"log": ["b"]},
        {"count": 1.5},
        {"count": 10**12},
        {"seed": None},
        {"method": "sobol"},
    ],
)
def test_a_wrong_sample_is_refused(call):
    with pytest.raises(Error, match="sample"):
        sample(**{"ranges": {"a": (0, 1)}, "count": 3} | call)


def test_a_failed_scene_is_a_row_with_its_reason():
    cases = [{MASS: -1}, {STIFFNESS: 1e25}, {MASS: object()}, {MASS: 2}]
    table = sweep(spring(), cases, options={"scheme": "runge-kutta"})
    assert table["status"].tolist() == ["bad input", "numerical failure", "bad input", "ok"]
    assert "mass" in table[0]["reason"] and table[1]["reason"] and not table[3]["reason"]
    assert np.isnan(table["P.y"]).tolist() == [True, True, True, False]
    assert table.rows[0]["P.y"] is None

    made = sweep(lambda m: spring(1 / m) if m < 2 else None, {"m": [0, 1, 2]})
    assert made["status"].tolist() == ["bad input", "ok", "bad input"]
    assert "ZeroDivisionError" in made[0]["reason"] and "Return a Scene" in made[2]["reason"]


def test_a_failed_measure_is_a_row_with_its_reason():
    def measure(results):
        return [None, {"a": results.time}, np.float32(0.5), {"status": 1}][number_of(results)]

    table = sweep(spring(), numbered(5), measure=measure)
    assert table["status"].tolist() == 2 * ["measure failed"] + ["ok"] + 2 * ["measure failed"]
    words = ["returned nothing", "one number", "", "already has a column", "IndexError"]
    assert all(word in reason for word, reason in zip(words, table["reason"], strict=True))
    assert table[2]["value"] == 0.5


def test_each_case_gets_its_own_measure():
    seen = []
    table = sweep(spring, {"mass": [1, 2]}, measure=lambda _: seen.append(1) or len(seen))
    assert list(table["value"]) == [1, 1]


def test_a_value_that_is_named_like_a_parameter_is_refused_at_the_first_row(tmp_path):
    def measure(_):
        (tmp_path / str(len(list(tmp_path.iterdir())))).touch()
        return {"mass": 1}

    with pytest.raises(Error, match="already has a column 'mass'"):
        sweep(spring, {"mass": [1, 2, 3]}, measure=measure)
    assert len(list(tmp_path.iterdir())) == 1
    with pytest.raises(Error, match="already has a column 'mass'"):
        turnbuckle.sweep(spring, {"mass": [1, 2, 3]}, measure=lambda _: {"mass": 1}, workers=1)


def test_a_function_that_changes_its_arguments_changes_no_case():
    def scene(masses, more):
        masses *= 2
        more["masses"].append(1.0)
        return spring(masses.sum() + sum(more["masses"]))

    given = {"masses": np.array([0.5, 1.0]), "more": {"masses": []}}
    table = sweep(scene, [given, given], options={"end": 0.3})
    assert [table[1]["masses"], table[1]["more"]] == [[0.5, 1.0], {"masses": []}]
    np.testing.assert_allclose(table["P.y"], height(4.0, 100, 0.3), rtol=1e-4)


def table_of(values, name="x"):
    return sweep(lambda **_: spring(end=0.001), [{name: v} for v in values], measure=lambda _: {})


def test_columns_have_natural_types():
    for values, kind in ([1, 2], "i"), ([1, 0.5], "f"), ([True], "b"), (["a", 1], "O"):
        assert table_of(values)["x"].dtype.kind == kind
    assert table_of([[1, 2], [3, 4]])["x"].tolist() == [[1, 2], [3, 4]]
    assert table_of([math.nan]) == table_of([math.nan]) != table_of([1.0])
    with pytest.raises(KeyError, match="Did you mean 'status'"):
        table_of([1])["statos"]
    frame = table_of([1.5, None]).to_pandas()
    assert list(frame) == ["x", "status", "reason"]
    np.testing.assert_array_equal(frame["x"], [1.5, np.nan])


def test_no_cases_give_an_empty_table():
    table = turnbuckle.sweep(spring(), [])
    assert (len(table), table.rows, table.to_csv()) == (0, [], '"status","reason"\n')
    assert grid({}) == [{}]


def test_csv_keeps_numbers_exact_and_text_as_text(tmp_path):
    numbers = [-0.1 - 0.2, 5e-324, -math.inf, 2**70]
    formulas = ["=1+1", " @a", "\t-2", "+3"]
    texts = ['a,"b";\r\n=c', "é"]
    table = table_of(numbers + formulas + texts, "=name")
    table.to_csv(tmp_path / "t.csv")
    text = (tmp_path / "t.csv").read_bytes().decode()
    assert text == table.to_csv()
    cells = [row[0] for row in csv.reader(io.StringIO(text, newline=""))]
    assert [float(cell) for cell in cells[1:5]] == numbers
    assert cells[:1] + cells[5:] == [f"'{cell}" for cell in ["=name", *formulas]] + texts
    with pytest.raises(OSError, match="cannot be written"):
        table.to_csv(tmp_path / "none" / "t.csv")


def test_views_are_short_and_escaped():
    table = table_of(["<script>\x1b"] * 30, "<b>")
    page = table._repr_html_()
    assert "<script>" not in page and "<b>" not in page
    assert page.count("&lt;script&gt;") == repr(table).count("<script>") == 20
    assert "\x1b" not in repr(table) and repr(table).endswith("Cases: 30, 30 ok")


@pytest.mark.parametrize(
    "options, words",
    [
        ({"step": 0.002}, "time.step: the option 'step' would replace it"),
        ({"threads": -1}, "threads: -1 is out of range"),
        ({"scheme": "conserve"}, "Did you mean 'conserving'"),
        ({"control": 3}, "control is not a function"),
    ],
)
def test_an_option_that_spoils_every_case_is_refused(options, words):
    with pytest.raises(Error, match=words):
        sweep(spring(), {"time.step": [0.001, 0.01]}, options=options)


def test_a_measure_may_return_a_series():
    table = sweep(spring(), [{}], measure=lambda results: results.to_pandas().min())
    assert table["P.y"][0] == pytest.approx(height(1, 100, 0.02), rel=1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("where", [{"executor": "serial"}, {"workers": 1}])
def test_a_scenes_warning_stays_with_its_row(tmp_path, where):
    scene = spring()
    scene.data["bodies"][0]["velocity"] = [0, 0, 0]
    cases = {"bodies.bob.velocity[0]": [5, 0]}
    for reused in 0, 2:
        table = turnbuckle.sweep(scene, cases, save=tmp_path / "saved", **where)
        assert (table["status"].tolist(), table.reused) == (["ok", "ok"], reused)
        assert "corrected by up to 5 m/s" in table["reason"][0] and not table["reason"][1]
