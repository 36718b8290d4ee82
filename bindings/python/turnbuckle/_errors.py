"""The exceptions. Each is also the built-in one that a caller would expect."""

from typing import TYPE_CHECKING, Any

from numpy.linalg import LinAlgError

if TYPE_CHECKING:
    from turnbuckle._results import Results


class Error(Exception):
    """Reads "place: problem. Remedy." `code` names the kind of fault."""

    code = "error"

    def __init__(self, place: str, problem: str, remedy: str) -> None:
        super().__init__(f"{place}: {problem}. {remedy}{'' if remedy.endswith('?') else '.'}")
        self.place = place
        self.problem = problem
        self.remedy = remedy

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.place, self.problem, self.remedy), self.__dict__


class ArgumentError(Error, ValueError):
    """An argument cannot be used."""

    code = "invalid_argument"


class ArgumentTypeError(ArgumentError, TypeError):
    """An argument is of the wrong type."""


class FileFormatError(Error, ValueError):
    """A file or a document holds something wrong."""

    code = "invalid_file"


class FileAccessError(Error, OSError):
    """A file cannot be read or written."""

    code = "file_access"


class LimitError(Error, ValueError):
    """The problem is larger than a limit allows."""

    code = "limit_exceeded"


class UnsupportedError(Error, ValueError, NotImplementedError):
    """The request makes sense, but this release cannot meet it."""

    code = "unsupported"


class DeviceError(Error, RuntimeError):
    """The GPU is missing, or has failed."""

    code = "device"


class NumericalError(Error, RuntimeError, LinAlgError):
    """The numbers failed. `status` says how: "singular", "no convergence" and so on."""

    code = "numerical"
    results: "Results | None" = None
    """Of a scene's run, up to where it failed."""

    def __init__(self, place: str, problem: str, remedy: str, status: str = "") -> None:
        super().__init__(place, problem, remedy)
        self.status = status
