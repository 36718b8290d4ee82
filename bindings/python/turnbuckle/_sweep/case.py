"""One case, as a worker runs it."""

import json
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .._core import version
from .._errors import DeviceError, NumericalError
from .._requests import collected_warnings
from .._results import Results
from .._scene import Scene
from .cases import unwrapped
from .files import digest_files
from .messages import describe

OK = "ok"
BAD_INPUT = "bad input"
NUMERICAL_FAILURE = "numerical failure"
MEASURE_FAILED = "measure failed"
WORKER_FAILED = "worker failed"

# These tell of the machine, not of the case.
_PASSING = (OSError, MemoryError, ImportError, DeviceError, Warning)


@dataclass(slots=True)
class Outcome:
    status: str
    reason: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    lasting: bool = True
    """Whether the same case would end the same way again, so that it is worth saving."""


@dataclass
class Job:
    """What all cases have in common."""

    measure: Callable[[Results], Any] | None
    options: dict[str, Any]


@dataclass
class Task:
    scene: str
    """The data, as JSON."""
    folder: Path
    files: dict[str, str]
    version: str = version


def worker_failure(reason: str) -> Outcome:
    return Outcome(WORKER_FAILED, reason, lasting=False)


def _failure(status: str, error: BaseException) -> Outcome:
    return Outcome(status, describe(error), lasting=not isinstance(error, _PASSING))


def _measure(results: Results, job: Job) -> dict[str, Any]:
    if job.measure is None:
        return dict(zip(results.columns, results.values[-1].tolist(), strict=True))
    measured = job.measure(results)
    if measured is None:
        raise TypeError("measure returned nothing. Return a number, or a dict of them")
    values = {}
    for name, given in measured.items() if hasattr(measured, "items") else [("value", measured)]:
        value = unwrapped(given)
        if not isinstance(name, str) or not isinstance(value, float | int | str | None):
            raise TypeError(
                f"measure gave the {type(given).__name__} {given!r:.60} as {name!r}. "
                "Give each column a name, and one number or text"
            )
        # A subclass, such as an enum, would come back from the saved file as its base.
        values[str(name)] = json.loads(json.dumps(value))
    return values


def _run(scene: Scene, job: Job) -> Outcome:
    try:
        with collected_warnings() as doubts:
            results = scene.run(**job.options)
    except NumericalError as error:
        return _failure(NUMERICAL_FAILURE, error)
    except MemoryError as error:
        return worker_failure(describe(error))
    except (Exception, SystemExit) as error:
        return _failure(BAD_INPUT, error)
    try:
        return Outcome(OK, " ".join(doubts), _measure(results, job))
    except (Exception, SystemExit) as error:
        return _failure(MEASURE_FAILED, error)


def _other_files(scene: Scene, task: Task) -> Outcome | None:
    differing = digest_files(scene.data, scene.folder).items() ^ task.files.items()
    if not differing:
        return None
    return worker_failure(
        f"{min(differing)[0]} has changed, or the worker lacks the same file. "
        f"Leave the scene's files alone during a sweep, and give each worker {scene.folder}."
    )


def run_case(job: Job | bytes, task: Task, _unique: str = "") -> Outcome:
    """A failure is returned, not raised, so that no executor tries it again by itself.

    `_unique` keeps Dask from taking the call for an earlier one with the same arguments.
    """
    if task.version != version:
        return worker_failure(
            f"the worker has Turnbuckle {version}, not {task.version}. Install that one there."
        )
    try:
        loaded: Job = pickle.loads(job) if isinstance(job, bytes) else job
    except Exception as error:
        return worker_failure(
            f"the worker cannot load the case: {describe(error)}. "
            "Give it the same Python, and the packages that measure uses."
        )
    scene = Scene(json.loads(task.scene), folder=task.folder)
    if failure := _other_files(scene, task):
        return failure
    outcome = _run(scene, loaded)
    return (task.files and _other_files(scene, task)) or outcome
