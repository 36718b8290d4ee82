"""Scenes and measures that the tests of sweeps share."""

import numpy as np

import turnbuckle

MASS = "bodies.bob.mass"
STIFFNESS = "joints[0].spring.stiffness"
G = 9.81


def spring(mass=1.0, stiffness=100.0, end=0.02):
    """A mass let go on a slack spring: y = (m g / k) (cos(t sqrt(k / m)) - 1)."""
    body = {"name": "bob", "mass": mass, "position": [0, 0, 0], "inertia": [1, 1, 1, 0, 0, 0]}
    joint = {"type": "prismatic", "bodies": ["ground", "bob"], "point": [0, 0, 0]}
    joint |= {"axis": [0, 1, 0], "spring": {"stiffness": stiffness}}
    return turnbuckle.Scene(
        {
            "version": 1,
            "gravity": [0, -G, 0],
            "time": {"step": 0.001, "end": end},
            "bodies": [body],
            "joints": [joint],
            "probes": [{"name": "P", "body": "bob"}],
        }
    )


def height(mass, stiffness, time):
    return mass * G / stiffness * (np.cos(time * np.sqrt(stiffness / mass)) - 1)


def numbered(count):
    """Cases that a measure can tell apart, by `number_of` their results."""
    return [{"time.end": (number + 1) / 1000} for number in range(count)]


def number_of(results):
    return round(results.time[-1] * 1000) - 1
