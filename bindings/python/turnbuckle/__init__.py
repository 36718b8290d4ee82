"""Repeated sparse solves, mechanisms and soft bodies for real-time simulators."""

from turnbuckle import _core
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

__version__ = _core.version

__all__ = [
    "ArgumentError",
    "ArgumentTypeError",
    "DeviceError",
    "Error",
    "FileAccessError",
    "FileFormatError",
    "LimitError",
    "NumericalError",
    "UnsupportedError",
]
