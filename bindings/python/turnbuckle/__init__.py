"""Repeated sparse solves, mechanisms and soft bodies for real-time simulators."""

from turnbuckle import _core, readings
from turnbuckle._batch import BatchSolver
from turnbuckle._errors import (
    ArgumentError,
    ArgumentTypeError,
    DeviceError,
    Error,
    FileAccessError,
    FileFormatError,
    LimitError,
    NumericalError,
    UnsupportedError,
)
from turnbuckle._replay import Replay
from turnbuckle._requests import SceneWarning
from turnbuckle._results import Modes, Results
from turnbuckle._scene import Scene, load
from turnbuckle._simulation import Simulation
from turnbuckle._solver import Solver, splu
from turnbuckle._solver_types import Analysis
from turnbuckle._sweep import Table, grid, sample, sweep

__version__ = _core.version

__all__ = [
    "Analysis",
    "ArgumentError",
    "ArgumentTypeError",
    "BatchSolver",
    "DeviceError",
    "Error",
    "FileAccessError",
    "FileFormatError",
    "LimitError",
    "Modes",
    "NumericalError",
    "Replay",
    "Results",
    "Scene",
    "SceneWarning",
    "Simulation",
    "Solver",
    "Table",
    "UnsupportedError",
    "grid",
    "load",
    "readings",
    "sample",
    "splu",
    "sweep",
]
