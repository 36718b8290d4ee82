"""docs/scene.schema.json, beside the manual's scenes and the reader itself."""

import json
import re

import pytest
from doc_blocks import blocks
from jsonschema import Draft202012Validator, validators
from scene_examples import EXAMPLES, ROOT
from scene_samples import SCHEMA, VALIDATOR, changed, copy_samples, error_of, near, walk

import turnbuckle

# Any key or choice that the reader knows is a word in quotes in its source.
WORDS = {
    word
    for source in (ROOT / "scene").rglob("read*.cpp")
    for word in re.findall(r'"(\$?[a-z_-]+)"', source.read_text())
}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    return [turnbuckle.Scene(data, folder=folder) for data in copy_samples(folder).values()]


def objects_in(samples):
    """The place of each object, with the part of the schema that lists its keys."""
    keyword = "additionalProperties"
    seen = []

    def note(validator, argument, value, schema):
        seen.append((value, schema))
        yield from Draft202012Validator.VALIDATORS[keyword](validator, argument, value, schema)

    noting = validators.extend(Draft202012Validator, {keyword: note})(SCHEMA)
    for scene in samples:
        seen.clear()
        noting.validate(scene.data)
        for value, schema in seen:
            if isinstance(value, dict) and VALIDATOR.evolve(schema=schema).is_valid(value):
                yield scene, next(at for at, node in walk(scene.data) if node is value), schema


def is_unknown(scene, path, value, word):
    wrong = turnbuckle.Scene(changed(scene.data, path, value), folder=scene.folder)
    return f'"{word}" is unknown' in str(error_of(wrong.check))


def test_the_schema_is_well_formed():
    Draft202012Validator.check_schema(SCHEMA)
    assert SCHEMA["$schema"] == Draft202012Validator.META_SCHEMA["$id"]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_an_example_is_valid(path):
    VALIDATOR.validate(turnbuckle.load(path).data)


def test_the_manuals_scenes_are_valid():
    texts = [text for page in (ROOT / "docs").glob("*.md") for text in blocks(page, "json")]
    assert len(texts) >= 7
    for text in texts:
        # Most show only some of a scene's keys.
        data = json.loads(text if text.startswith("{") else "{" + text + "}")
        if "method" in data:
            data = {"deformables": [data]}
        VALIDATOR.validate({"version": 1, "time": {"step": 1, "end": 1}, "bodies": []} | data)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("version",), 2),
        (("time",), ...),
        (("time", "step"), 0),
        (("time", "scheme"), "euler"),
        (("bodies", 0, "mass"), -1),
        (("bodies", 0, "mass"), "1"),
        (("bodies", 0, "inertia"), ...),
        (("bodies", 0, "position"), [0, 0]),
        (("bodies", 0, "colour"), "red"),
        (("joints", 0, "type"), "hinge"),
        (("joints", 0, "axis"), [0, 0, 0]),
        (("joints", 0, "axis"), ...),
        (("joints", 0, "pitch"), 1),
        (("probes", 0, "joint"), "pivot"),
    ],
)
def test_a_wrong_scene_is_not_valid(path, value):
    wrong = changed(turnbuckle.load(EXAMPLES / "pendulum.json").data, path, value)
    assert not VALIDATOR.is_valid(wrong)
    assert error_of(turnbuckle.Scene(wrong).check)


def test_the_reader_has_the_schemas_keys_and_no_others(samples):
    left = {id(node): path for path, node in walk(SCHEMA) if is_closed(node)}
    for scene, path, schema in objects_in(samples):
        if left.pop(id(schema), None) is None:
            continue
        keys, given = set(schema["properties"]), dict(walk(scene.data))[path]
        for word in sorted((WORDS | keys) - set(given) - {"type"}):
            # These make another kind of probe of it, for which its own keys are then unknown.
            if path[:1] == ("probes",) and word in ("deformable", "vertex"):
                continue
            assert is_unknown(scene, (*path, word), [], word) == (word not in keys), (path, word)
    assert not left, "tests/samples has no such object"


def is_closed(node):
    return isinstance(node, dict) and node.get("additionalProperties") is False


def test_the_reader_has_the_schemas_choices_and_no_others(samples):
    left = {id(node) for path, node in walk(SCHEMA) if "if" not in path and is_choice(node)}
    for scene in samples:
        for path, value in walk(scene.data):
            if not isinstance(value, str) or (path[0] == "probes" and "balls" in scene.data):
                continue
            for error in VALIDATOR.iter_errors(near(changed(scene.data, path, "?"), path)):
                if error.validator != "enum" or id(error.schema) not in left:
                    continue
                left.remove(id(error.schema))
                choices = set(error.validator_value)
                known = {w for w in WORDS | choices if not is_unknown(scene, path, w, w)}
                assert known == choices, path
    assert not left, "tests/samples has no such choice"


def is_choice(node):
    return isinstance(node, dict) and "enum" in node
