"""Runs the turnbuckle command, as a user would, in an empty folder."""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
PROGRAM = os.environ["TURNBUCKLE"]


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="turnbuckle é ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = dict(os.environ)

    def call(self, *arguments, status=0):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        # Progress shows only if the machine is slow.
        done.stderr = re.sub(r".*% done.*\n", "", done.stderr)
        return done

    def report(self, *arguments):
        return json.loads(self.call(*arguments, "--json").stdout)

    def refused(self, *arguments, status=2):
        done = self.call(*arguments, status=status)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def rows(self, folder="o"):
        with open(self.folder / folder / "probes.csv", encoding="utf-8") as file:
            return [{key: float(cell) for key, cell in row.items()} for row in csv.DictReader(file)]

    def series(self):
        """The frames of o/series.pvd, as meshio reads them."""
        script = Path(__file__).with_name("read_series.py")
        for python in sys.executable, "/usr/bin/python3":
            done = subprocess.run(
                [python, script, self.folder / "o/series.pvd"], capture_output=True, text=True
            )
            if "No module named 'meshio'" not in done.stderr:
                self.assertEqual(done.returncode, 0, done.stderr)
                return json.loads(done.stdout)
        self.skipTest("meshio is not installed")
