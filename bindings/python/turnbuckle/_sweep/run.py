"""The sweep itself."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any, Literal, get_args

from .. import _requests
from .._errors import Error
from .._results import Results
from .._scene import Scene
from .case import BAD_INPUT, MEASURE_FAILED, OK, Job, Outcome, Task, run_case
from .cases import Case, list_cases, unwrapped
from .dispatch import Dispatcher, HasExecutor, open_executor, pack
from .files import digest_files
from .fingerprint import Fingerprint
from .messages import describe, refusal, suggest
from .scenes import Scenes, check_keywords
from .store import Store
from .table import Table

_OWN_COLUMNS = ("status", "reason")
_CHOICES = {
    "scheme": _requests.Scheme,
    "backend": _requests.Backend,
    "device": _requests.Device,
    "precision": _requests.Precision,
}


def _key(task: Task, job: str) -> str:
    """A digest of all that an outcome depends on. A change to any of that finds no saved row, and
    the order of the cases does not matter."""
    inputs = [task.version, job, json.loads(task.scene, parse_int=float), task.files]
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


class _Progress:
    """The outcome of each case."""

    def __init__(self, scenes: Scenes, cases: list[Case], digest: str, retry_failed: bool) -> None:
        self.store: Store | None = None
        self._scenes = scenes
        self._cases = cases
        self._digest = digest
        self._retry_failed = retry_failed
        self._keys: dict[int, str] = {}
        self._outcomes: dict[int, Outcome] = {}
        self._reused = 0
        self._has_measured = False

    def task(self, number: int) -> Task | None:
        """What is to be run for a case, or None if that is settled here."""
        try:
            data, folder = self._scenes.make(self._cases[number])
            task = Task(json.dumps(data), folder, digest_files(data, folder))
        except Exception as error:
            self._outcomes[number] = Outcome(BAD_INPUT, describe(error))
            return None
        if self.store:
            key = _key(task, self._digest)
            saved = self.store.find(key)
            if saved and (saved.status == OK or not self._retry_failed):
                self._keep(number, saved)
                self._reused += 1
                return None
            self._keys[number] = key
        return task

    def finish(self, number: int, outcome: Outcome) -> None:
        if self.store and outcome.lasting:
            self.store.add(self._keys[number], outcome)
        self._keep(number, outcome)

    def _keep(self, number: int, outcome: Outcome) -> None:
        is_first = outcome.status == OK and not self._has_measured
        self._has_measured |= is_first
        if twice := outcome.values.keys() & {*self._scenes.defaults, *_OWN_COLUMNS}:
            problem = f"the table already has a column {min(twice)!r}"
            # Every case is likely to do as the first does, and no work is lost yet.
            if is_first:
                raise refusal("sweep", problem, "Give the measured value another name")
            outcome = Outcome(MEASURE_FAILED, f"{problem}. Use another name.")
        self._outcomes[number] = outcome

    def table(self) -> Table:
        outcomes = [self._outcomes[number] for number in range(len(self._cases))]
        columns = {
            name: [unwrapped(case.get(name, default)) for case in self._cases]
            for name, default in self._scenes.defaults.items()
        }
        for name in dict.fromkeys(name for outcome in outcomes for name in outcome.values):
            columns[name] = [outcome.values.get(name) for outcome in outcomes]
        columns["status"] = [outcome.status for outcome in outcomes]
        columns["reason"] = [outcome.reason for outcome in outcomes]
        return Table(columns, self._reused)


def _job(measure: Callable[[Results], Any] | None, options: Mapping[str, Any] | None) -> Job:
    if measure is not None and not callable(measure):
        raise refusal("sweep", "measure is not a function", "Give one that takes the Results")
    if not isinstance(options, Mapping | None):
        raise refusal("sweep", "options is not a dict", "Give one of Scene.run's arguments")
    job = Job(measure, dict(sorted({"record": False, **(options or {})}.items())))
    check_keywords("sweep: options", Scene().run, job.options)
    if job.options.get("out") is not None:
        raise refusal("sweep: options", "every case would write to one folder", "Leave out 'out'")
    control = job.options.get("control")
    if control is not None and not callable(control):
        raise refusal("sweep: options", "control is not a function", "Give one, or leave it out")
    _requests.options(**{k: v for k, v in job.options.items() if k not in ("control", "record")})
    for name, choices in _CHOICES.items():
        if (word := job.options.get(name)) not in (None, *get_args(choices)):
            remedy = suggest(str(word), get_args(choices), "leave it out")
            raise refusal(name, f"{word!r} is unknown", remedy)
    return job


def sweep(
    scene: Scene | str | os.PathLike[str] | Callable[..., Scene],
    cases: Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]],
    *,
    measure: Callable[[Results], Any] | None = None,
    options: Mapping[str, Any] | None = None,
    save: str | os.PathLike[str] | None = None,
    retry_failed: bool = False,
    executor: Executor | HasExecutor | Literal["serial"] | None = None,
    workers: int | None = None,
    max_pending: int | None = None,
) -> Table:
    """Runs a scene once for each case, and returns a row for each in the cases' order.

    A case that fails is a row with its `status` and `reason`. A mistake in the call itself
    raises Error before anything runs, or for the name of a measured value, at the first row.

    scene: A Scene or its path, whose places the parameters name, as "bodies.bob.mass". Or a
        function that takes them as keywords and returns a Scene; it runs in this process.
    cases: A list of dicts, as from `grid` or `sample`. A dict of lists is short for its grid.
    measure: Turns a case's Results into a number or a dict of columns. By default a row has the
        last value of each of their columns.
    options: Arguments for Scene.run.
    save: A file that keeps cases as they finish, so that a later call does only what is left.
    retry_failed: Runs saved failures again.
    executor: A concurrent.futures executor or a Dask client, which is left running, or "serial"
        for this thread. By default, local processes.
    workers: The number of those local processes; by default one for each core.
    max_pending: The most cases that the executor holds at once; by default 1000, or two for each
        local process.
    """
    job = _job(measure, options)
    listed = list_cases(cases)
    scenes = Scenes(scene, listed)
    scenes.check_not_overridden(job.options)
    for name in _OWN_COLUMNS:
        if name in scenes.defaults:
            raise refusal(name, "the table has its own column of this name", "Use another")
    fingerprint = Fingerprint((job.measure, job.options))
    if save is not None and fingerprint.opaque:
        raise refusal(
            "sweep",
            f"measure or an option uses a {fingerprint.opaque[0]}, whose changes cannot be noticed",
            "Make it within the function, or leave out 'save'",
        )

    progress = _Progress(scenes, listed, fingerprint.digest, retry_failed)
    with contextlib.ExitStack() as stack:
        pool, most = stack.enter_context(open_executor(executor, workers, max_pending))
        try:
            # Each case gets its own copy of a controller or a measure, which may have a state.
            sent: Job | bytes = pack(job, fingerprint.modules)
        except Error:
            if pool is not None:
                raise
            sent = job
        if save is not None:
            progress.store = stack.enter_context(contextlib.closing(Store(save)))
        if pool is not None:
            Dispatcher(pool, sent, progress.finish).run(range(len(listed)), progress.task, most)
        else:
            for number in range(len(listed)):
                if task := progress.task(number):
                    progress.finish(number, run_case(sent, task))
    return progress.table()
