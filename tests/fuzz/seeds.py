"""Makes the fuzzer's seeds, and the files that lie beside its input. The command writes the binary
ones."""

import json
import re
import shutil
import struct
import subprocess
from pathlib import Path

from tests.fuzz import mesh_seeds

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples/scenes"
SCENES = "balls bricard crane drape flexible_rod jelly organ palpation rolling_disc swing"
TARGETS = [writer.__name__ for writer in mesh_seeds.WRITERS]
TARGETS += ["scene", "urdf", "checkpoint", "recording", "side_file", "cub", "vega_matrix"]


def as_bytes(seed):
    return seed.encode() if isinstance(seed, str) else seed


def small(name):
    """An example's text, with few vertices or balls."""
    text = re.sub(r"(?m)^\s*//.*\n", "", (EXAMPLES / f"{name}.json").read_text(encoding="utf-8"))
    text = re.sub(r'"counts": \[.*?\]', lambda found: re.sub(r"\d+", "3", found[0]), text)
    text = re.sub(r'"vertex": \d+', '"vertex": 1', text).replace('"count": 800', '"count": 5')
    # An organ's nodule would hold no element, and its voxels would be many.
    text = text.replace('"radius": 0.02}', '"radius": 0.05}')
    return text.replace('"tools"', '"voxels": {"spacing": 0.05}, "tools"')


def block(tool=None, **keys):
    """A scene with one cell of tets."""
    body = {
        "name": "block",
        "mesh": {"type": "block", "counts": [2, 2, 2], "size": [0.1, 0.1, 0.1]},
        "material": {"young": 1e4},
        "fixed": [0, 1, 2, 3],
    }
    scene = {"version": 1, "gravity": [0, 0, -9.81], "time": {"step": 0.001, "end": 1}}
    scene |= {"deformables": [body | keys], "tools": [tool] if tool else []}
    return json.dumps(scene, indent=1)


def unframed(recording):
    """As the target `recording` takes it."""
    records, at = [], 12
    while at < len(recording):
        kind, size = struct.unpack_from("<II", recording, at)
        records.append(bytes([kind]) + recording[at + 12 : at + 12 + size])
        at += 12 + size
    return b"@@@".join(records)


def make(command, beside):
    """Fills the new folder `beside`, and returns the seeds of each target."""

    def write(name, contents):
        (beside / name).write_bytes(as_bytes(contents))

    def read(name):
        return (beside / name).read_bytes()

    def call(words):
        done = subprocess.run([command, *words.split()], cwd=beside, capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(f"turnbuckle {words}: {done.stderr}")

    seeds = {writer.__name__: list(writer()) for writer in mesh_seeds.WRITERS}
    shutil.copytree(HERE / "parts", beside)
    for name in "crane.csv", "organ_probe.csv", "swing.urdf":
        shutil.copy(EXAMPLES / name, beside)
    for name in SCENES.split():
        write(f"{name}.json", small(name))
    write("corner.stl", seeds["stl"][0])
    write("cube.veg", seeds["veg"][1])
    write("cube.bou", "1, 2, 3")
    tweezers = {"type": "tweezers", "radius": 0.01, "length": 0.05, "gap": 0.02}
    write("path.json", block(tweezers | {"path": "path.csv"}, method="pbd"))
    # The knife is through the block within the few steps that are recorded.
    knife = {"type": "knife", "ends": [[0, -1, 0], [0, 1, 0]]}
    knife["path"] = [[0, 0.01, 0, 0.06], [0.002, 0.01, 0, -0.06]]
    write("cut.json", block(knife, method="pbd"))
    write("side.json", block(method="reduced", model="side", forces="cubature"))
    for model in "forces", "basis":
        write(f"{model}.json", block(method="reduced", model=model))

    call("reduce side.json --linear-modes 2 --size 3 --out side")
    call("reduce flexible_rod.json --linear-modes 1 --no-cubature --out models/flexible_rod")
    write("forces.U", read("side.U"))
    write("basis.cub", read("side.cub"))
    seeds["side_file"] = [read("side.reduced")]
    seeds["cub"] = [read("side.cub")]
    seeds["vega_matrix"] = [read("side.U")]

    resumed = json.loads(small("crane"))
    resumed["ground"] = {"shapes": [{"type": "plane", "point": [0, 0, 0.9]}]}
    resumed["bodies"][2]["shapes"] = [{"type": "box", "size": [0.2, 0.2, 0.2]}]
    write("resumed.json", json.dumps(resumed))
    call("run resumed.json --end 0.003 --out run --checkpoint state")
    seeds["checkpoint"] = [read("state")]

    seeds["recording"] = [read("run/frames.tbr")]
    for name in "resumed", "balls", "cut", "every_shape", "every_deformable":
        call(f"run {name}.json --end 0.003 --record-every 1 --out run")
        seeds["recording"].append(unframed(read("run/frames.tbr")))

    scenes = [*SCENES.split(), "side", "cut", "every_part", "every_shape", "every_deformable"]
    seeds["scene"] = [read(f"{name}.json") for name in scenes]
    seeds["urdf"] = [read("swing.urdf"), read("every_joint.urdf")]
    return {target: [as_bytes(seed) for seed in seeds[target]] for target in TARGETS}


def dictionary(seeds):
    """In libFuzzer's format: the seeds' words, and some that break rules."""
    words = {word for seed in seeds for word in re.findall(rb"[$*%]*[A-Za-z_]{3,30}", seed)}
    words |= {b"nan", b"inf", b"null", b"1e999", b"[]", b"{}", b'""', b"\xef\xbb\xbf", b"\xff\xfe"}
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in w) + '"\n' for w in sorted(words))
