"""The scenes of tests/samples, which use every key between them, and changes to them."""

import copy
import json
import shutil
import warnings

from jsonschema import Draft202012Validator
from scene_examples import ROOT, command

import turnbuckle

SCHEMA = json.loads((ROOT / "docs/scene.schema.json").read_text(encoding="utf-8"))
VALIDATOR = Draft202012Validator(SCHEMA)
NAMES = sorted(path.name for path in (ROOT / "tests/samples").glob("*.json"))


def copy_samples(folder):
    """The data of each scene, by its file's name."""
    shutil.copytree(ROOT / "tests/samples", folder, dirs_exist_ok=True)
    command("reduce", folder / "reduced.json", "--linear-modes", 2, "--out", folder / "model")
    return {name: turnbuckle.load(folder / name).data for name in NAMES}


def walk(node, path=()):
    yield path, node
    if isinstance(node, dict | list):
        for key, item in node.items() if isinstance(node, dict) else enumerate(node):
            yield from walk(item, (*path, key))


def changed(node, path, value):
    """A copy with the value at the path, or for `...` without what is there."""
    node = copy.copy(node)
    if len(path) > 1:
        node[path[0]] = changed(node[path[0]], path[1:], value)
    elif value is ...:
        del node[path[0]]
    else:
        node[path[0]] = value
    return node


def near(data, path):
    """Without the scene's parts that are not on the path, which take long to validate."""
    return {
        key: (item[path[1] : path[1] + 1] if key == path[0] and len(path) > 1 else [])
        if isinstance(item, list) and item and isinstance(item[0], dict)
        else item
        for key, item in data.items()
    }


def error_of(call):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            call()
        except turnbuckle.Error as error:
            return error
    return None
