"""Checks the physics in what examples/c/excavator.c prints. EXCAVATOR is the program."""

import csv
import math
import os
import subprocess
import unittest
from pathlib import Path

SCENE = Path(__file__).resolve().parents[2] / "examples/scenes/excavator.json"
# The boom's cylinder, as the scene gives it.
CAP_AREA = math.pi / 4 * 0.09**2
ROD_AREA = CAP_AREA - math.pi / 4 * 0.054**2
DAMPING, FLOW, SUPPLY = 191000, 2.302e-07, 22e6


def run(lines=None):
    command = [os.environ["EXCAVATOR"], SCENE, *([] if lines is None else ["-"])]
    return subprocess.run(command, input=lines, capture_output=True, text=True, check=False)


class Excavator(unittest.TestCase):
    def rows(self, lines=None):
        done = run(lines)
        self.assertEqual(done.returncode, 0, done.stderr)
        return {
            row["time"]: {key.removeprefix("boom_left."): float(text) for key, text in row.items()}
            for row in csv.DictReader(done.stdout.splitlines())
        }

    def test_the_boom_rises_as_fast_as_its_valve_lets_oil_in(self):
        rows = self.rows()
        for row in rows.values():
            oil = CAP_AREA * row["cap"] - ROD_AREA * row["rod"]
            self.assertAlmostEqual(row["force"], oil - DAMPING * row["rate"], delta=1)
        self.assertAlmostEqual(rows["1.00"]["extension"], 0.4, delta=0.005)
        self.assertGreater(rows["3.00"]["bucket_height"], rows["1.00"]["bucket_height"] + 0.2)
        spool = (20000 / 32767 - 0.1) / 0.9
        lifting = [row for row in rows.values() if 1.9 < row["time"] <= 3]
        flows = [spool * FLOW * math.sqrt(SUPPLY - row["cap"]) for row in lifting]
        travel = lifting[-1]["extension"] - lifting[0]["extension"]
        self.assertAlmostEqual(CAP_AREA * travel / (sum(flows) / len(flows)), 1, delta=0.1)
        self.assertAlmostEqual(rows["3.60"]["extension"], rows["3.20"]["extension"], delta=0.005)

    def test_the_dead_zone_is_shut_and_a_line_lowers_the_boom(self):
        rest = self.rows("0.4 0 0 0 0\n")
        self.assertEqual(self.rows("0.4 3000 -3000 3000 -3000\n"), rest)
        lowered = self.rows("0.4 0 0 0 -20000\n")
        self.assertLess(lowered["0.40"]["extension"], rest["0.40"]["extension"] - 0.01)

    def test_a_bad_line_is_refused(self):
        done = run("up\n")
        self.assertEqual(done.returncode, 1)
        self.assertIn("four axes", done.stderr)
