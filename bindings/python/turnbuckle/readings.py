"""What a Simulation reads. Vectors are in world axes. Later releases may add fields."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from turnbuckle._results import Floats

Indices: TypeAlias = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Pose:
    position: Floats
    """Of the mass centre."""
    orientation: Floats
    """w, x, y, z."""
    rotation: Floats
    """Its columns are the body's axes."""


@dataclass(frozen=True, eq=False)
class Twist:
    velocity: Floats
    """Of the mass centre."""
    angular_velocity: Floats


@dataclass(frozen=True, eq=False)
class CoordinateReading:
    value: float
    rate: float
    force: float
    """Of the joint's own spring, limit and friction, towards a larger value."""


@dataclass(frozen=True, eq=False)
class ForceReading:
    value: float
    """A spring's length, a motor's coordinate or a cylinder's extension."""
    rate: float
    force: float
    """Towards a larger value."""
    pressures: Floats
    """At a cylinder's cap end and its rod end."""


@dataclass(frozen=True, eq=False)
class Wrench:
    force: Floats
    torque: Floats


@dataclass(frozen=True, eq=False)
class Reaction(Wrench):
    is_unique: bool
    """False where redundant joints share some of the load."""


@dataclass(frozen=True, eq=False)
class Momentum:
    linear: Floats
    angular: Floats
    """About the origin."""


@dataclass(frozen=True, eq=False)
class ToolReading:
    position: Floats
    orientation: Floats
    opening: float
    force: Floats
    """On the tool."""
    torque: Floats
    """About its position."""


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats
    """As drawn."""
    lines: Indices
    triangles: Indices
    tets: Indices
    hexahedra: Indices
    parents: Indices
    """For each vertex, the one that a cut split it from, or else itself."""
    masses: Floats


@dataclass(frozen=True, eq=False)
class Balls:
    positions: Floats
    velocities: Floats
    radii: Floats
