"""What single and batched solvers share."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, TypeVar, get_args

from turnbuckle._errors import ArgumentError, ArgumentTypeError, Error
from turnbuckle._matrices import DOUBLE, SINGLE, Matrix, as_matrix, square_size
from turnbuckle._requests import Backend, Device, Precision

Result = TypeVar("Result")


class SolverOptions(TypedDict, total=False):
    """The keyword arguments of a solver."""

    shape: tuple[int, int] | None
    kind: Literal["general", "positive_definite", "symmetric"]
    triangle: Literal["lower", "upper"] | None
    backend: Backend
    precision: Precision
    device: Device
    threads: int
    pivot_tolerance: float
    memory_limit: int
    tolerance: float
    max_iterations: int
    fill: float


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """What the analysis of a pattern found and chose. Bandwidths are (lower, upper)."""

    backend: str
    reason: str
    instruction_set: str
    device: str
    triplets: int
    entries: int
    bandwidth: tuple[int, int]
    ordered_bandwidth: tuple[int, int]
    blocks: dict[int, int]
    supernodes: int
    factor_values: int
    bytes: int


def first_matrix(given: Any, options: Mapping[str, Any]) -> tuple[int, Matrix, dict[str, Any]]:
    """The size, the matrix in the solver's own type, and the options as the extension has them."""
    known = SolverOptions.__annotations__
    for name in options:
        if name not in known:
            raise ArgumentTypeError(name, "there is no such option", f"Use {', '.join(known)}")
    shape = options.get("shape")
    size = None if shape is None else square_size(shape, "shape")
    precision = options.get("precision")
    if precision not in (None, *get_args(Precision)):
        words = ", ".join(f'"{word}"' for word in get_args(Precision))
        raise ArgumentError("precision", f"it is {precision!r}", f"Use one of {words}")
    dtype = DOUBLE if precision == "double" else SINGLE if precision == "single" else None
    settings = {**options, "precision": "mixed" if precision == "mixed" else "full"}
    return *as_matrix(given, size, dtype, options.get("triangle")), settings


PYTHON_WORDS = {
    r"^Solver::refactor$": "values",
    r"^Solver::factor$": "A",
    r"\b(?:Solver|BatchSolver)::|\bSolverOptions::(?:iterative\.)?": "",
    r"\bMatrixKind::(\w+)": r'kind="\1"',
    r"\buse Part::whole": "leave out the option triangle",
    r"\bCall factor\(\)": "Call refactor(A)",
    r"\bsolver for double": "matrix of float64",
    r"\bis for float$": "is for float32",
}


def reword(error: Error) -> None:
    """Puts Python's names in place of those of C++."""
    texts = [error.place, error.problem, error.remedy]
    for pattern, words in PYTHON_WORDS.items():
        texts = [re.sub(pattern, words, text) for text in texts]
    Error.__init__(error, *texts)


def call(function: Callable[..., Result], *arguments: Any) -> Result:
    try:
        return function(*arguments)
    except Error as error:
        reword(error)
        raise
