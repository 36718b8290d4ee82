"""Projects that are built outside the checkout, as a user builds them."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support.doc_blocks import blocks

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TURNBUCKLE_BUILD"])


def manual(language, index=0):
    return blocks(ROOT / "docs/cpp.md", language)[index]


def run(*command, cwd=None, fails=False, **variables):
    """With no CUDA toolkit on the path."""
    folders = os.environ["PATH"].split(os.pathsep)
    path = os.pathsep.join(folder for folder in folders if not Path(folder, "nvcc").exists())
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=os.environ | {"PATH": path} | {name: str(value) for name, value in variables.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if (done.returncode != 0) != fails:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout[-4000:]}")
    return done.stdout


class ProjectTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.outside = Path(tempfile.mkdtemp(prefix="turnbuckle host "))
        cls.addClassCleanup(shutil.rmtree, cls.outside)

    def project(self, files):
        folder = Path(tempfile.mkdtemp(dir=self.outside))
        for name, text in files.items():
            (folder / name).write_text(text)
        return folder

    def configure(self, folder, *options, **keywords):
        return run("cmake", "-GNinja", "-Bbuild", *options, cwd=folder, **keywords)

    def build(self, folder, *options, **variables):
        """Returns the build folder."""
        self.configure(folder, *options)
        run("cmake", "--build", "build", "-j", os.cpu_count(), cwd=folder, **variables)
        return folder / "build"
