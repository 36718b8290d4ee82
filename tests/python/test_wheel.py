"""Installs the package outside the checkout, as a user does. pip needs its index."""

import collections
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from systems import ROOT

SCRIPT = Path(__file__).with_name("use_installed.py")
# With the flags of the developer's build, nearly every compilation is found in the cache.
CMAKE_ARGS = "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_COMPILE_WARNING_AS_ERROR=ON"


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    yield folder
    if (log := folder / "ccache.log").exists():
        lines = log.read_text().splitlines()
        print(collections.Counter(line for line in lines if "cache_" in line and line[0] != "#"))
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def run(outside):
    """With no CUDA toolkit on the path."""
    folders = os.environ["PATH"].split(os.pathsep)
    environment = os.environ | {
        "PATH": os.pathsep.join(folder for folder in folders if not Path(folder, "nvcc").exists()),
        "TMPDIR": str(outside),
        "CCACHE_BASEDIR": str(outside),
        "CCACHE_STATSLOG": str(outside / "ccache.log"),
        "CMAKE_ARGS": CMAKE_ARGS,
        "PIP_CONSTRAINT": (ROOT / "tools/requirements.txt").as_uri(),
        "PIP_BUILD_CONSTRAINT": (ROOT / "tools/requirements.txt").as_uri(),
    }
    del environment["PYTHONPATH"]

    def run(*words, cwd=outside):
        done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
        return done.stdout

    return run


@pytest.fixture(scope="module")
def repository(outside, run):
    """Of the working tree as it is now."""
    folder = outside / "repository"
    unwanted = shutil.ignore_patterns(".git", ".*cache", "build", "*-results")
    shutil.copytree(ROOT, folder, ignore=unwanted)
    author = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for words in ("init", "-q"), ("add", "."), (*author, "commit", "-qm", "All"):
        run("git", *words, cwd=folder)
    return folder


def install_and_use(run, home, requirement):
    """Returns the extension's path."""
    python = home / "bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", requirement)
    shutil.copytree(ROOT / "examples", home / "examples")
    shutil.copy(SCRIPT, home)
    extension = Path(run(python, SCRIPT.name, cwd=home).strip())
    assert extension.is_relative_to(home)
    return extension


def test_the_wheel_from_the_source_distribution(outside, run, repository):
    code = "from scikit_build_core.build import build_sdist; build_sdist('..')"
    run(sys.executable, "-c", code, cwd=repository)
    [source] = outside.glob("*.tar.gz")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", source)
    [wheel] = outside.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert all(name.startswith(("turnbuckle/", "turnbuckle-")) for name in names)
    assert {"turnbuckle/py.typed", "turnbuckle/_core/solvers.pyi"} <= set(names)
    assert {"LICENSE", "NOTICE"} <= {Path(name).name for name in names}
    assert any("licenses/" in name and "openblas" in name for name in names)

    extension = install_and_use(run, outside / "from-wheel", wheel)
    found = [line.split() for line in run("ldd", extension).splitlines() if "=>" in line]
    foreign = {words[0].split(".")[0] for words in found if str(outside) not in words[2]}
    assert foreign <= {"libc", "libm", "libdl", "libpthread", "libgcc_s", "libstdc++", "libgomp"}


def test_pip_installs_from_git(outside, run, repository):
    install_and_use(run, outside / "from-git", f"git+{repository.as_uri()}")
