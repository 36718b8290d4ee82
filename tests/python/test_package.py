import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from doc_blocks import blocks
from systems import ROOT

import turnbuckle

COMMANDS = [os.environ["TURNBUCKLE"]], [sys.executable, "-m", "turnbuckle"]
TANGENT = ROOT / "examples/matrices/tangent702.mtx"


def run(*words, **options):
    return subprocess.run(words, capture_output=True, **options)


def test_the_manual():
    code = blocks(ROOT / "docs/python.md", "python")
    assert code
    exec("\n".join(code), {})


def test_importing_needs_only_numpy():
    code = "import sys, turnbuckle; print(turnbuckle.splu([[2]]).solve([1]), *sys.modules)"
    answer, *modules = run(sys.executable, "-c", code, text=True, check=True).stdout.split()
    assert answer == "[0.5]"
    assert not {"scipy", "pandas", "dask", "distributed"} & set(modules)


def test_only_the_entry_point_is_exported():
    symbols = run("nm", "-D", "--defined-only", "-j", turnbuckle._core.__file__, text=True).stdout
    assert symbols.split() == ["PyInit__core"]


def test_the_stubs_match_the_extension(tmp_path):
    environment = {**os.environ, "MYPYPATH": str(Path(turnbuckle.__file__).parent.parent)}
    words = sys.executable, "-m", "mypy.stubtest", "--concise", "turnbuckle._core"
    done = run(*words, cwd=tmp_path, env=environment, text=True)
    # Whatever the stub says, stubtest finds these in nanobind's own kinds of function and class.
    noise = "is not a function", "metaclass differs", "marked with @disjoint_base in the stub"
    faults = [line for line in done.stdout.splitlines() if line and not line.endswith(noise)]
    assert not faults and not done.stderr


@pytest.mark.parametrize(
    "words, status",
    [
        (["--version"], 0),
        (["--help"], 0),
        (["info", TANGENT, "--json"], 0),
        (["solve", "singular.mtx"], 1),
        (["solve", b"not \xff there"], 2),
        ([], 2),
    ],
)
def test_the_command_is_the_native_one(words, status, tmp_path):
    text = "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 1\n"
    (tmp_path / "singular.mtx").write_text(text)
    native, ours = (run(*command, *words, cwd=tmp_path) for command in COMMANDS)
    assert (ours.returncode, ours.stdout, ours.stderr) == (status, native.stdout, native.stderr)


def is_caught(process, number):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    mask = next(line.split()[1] for line in lines if line.startswith("SigCgt"))
    return int(mask, 16) >> (number - 1) & 1


def start(*words):
    def restore_interrupt():  # A job in the background inherits it as ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    return subprocess.Popen(words, preexec_fn=restore_interrupt)


@pytest.mark.parametrize("command", COMMANDS)
def test_ctrl_c_ends_a_run_with_its_checkpoint(command, tmp_path):
    scene, saved = ROOT / "examples/scenes/double_four_bar.json", tmp_path / "saved"
    options = "--end", "10000", "--record-every", "0", "--checkpoint", saved
    process = start(*command, "run", scene, "--out", tmp_path / "out", *options)
    try:
        while process.poll() is None and not is_caught(process, signal.SIGTERM):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    finally:
        process.kill()
    assert saved.exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_ctrl_c_kills_any_other_command(command):
    process = start(*command, "solve", TANGENT, "--backend", "dense", "--repeat", "1000000")
    try:
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT
    finally:
        process.kill()
