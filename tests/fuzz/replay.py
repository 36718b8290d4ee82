"""Gives files to the fuzzer's targets, in any build."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.fuzz import seeds

PROGRAMS = Path(os.environ["TURNBUCKLE_PROGRAMS"])


class ReplayTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="turnbuckle é ")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name) / "beside"
        cls.seeds = seeds.make(PROGRAMS / "turnbuckle", cls.folder)

    def outcome(self, target, contents, mutations=0):
        """The message of the Error, or "ok". Anything else fails the test."""
        (self.folder / "given").write_bytes(seeds.as_bytes(contents))
        done = subprocess.run(
            [PROGRAMS / "fuzz_replay", target, str(mutations), "given"],
            cwd=self.folder,
            capture_output=True,
            errors="replace",
            timeout=120,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip()
