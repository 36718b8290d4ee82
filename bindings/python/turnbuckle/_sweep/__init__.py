"""Runs a scene for many values of its parameters."""

from .cases import grid, sample
from .run import sweep
from .table import Table

__all__ = ["Table", "grid", "sample", "sweep"]
