"""Hands cases to an executor, a bounded number at a time, and collects them as they end."""

import contextlib
import os
import queue
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from numbers import Integral
from types import ModuleType
from typing import Any, Protocol

from .case import Job, Outcome, Task, run_case, worker_failure
from .messages import describe, refusal
from .processes import Processes

_PENDING = 1000
_MOST_LOST_AGAIN = 10
_registering = threading.Lock()


class Submits(Protocol):
    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]: ...


class HasExecutor(Protocol):
    def get_executor(self) -> Any: ...


def pack(job: Job, modules: Iterable[ModuleType]) -> bytes:
    """Takes the caller's own modules along as they are now: a worker may not have their files,
    and the files may have been edited since they were imported."""
    import cloudpickle  # type: ignore[import-untyped]

    with _registering, contextlib.suppress(Exception), contextlib.ExitStack() as undo:
        for module in modules:
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(job))
    try:
        return bytes(cloudpickle.dumps(job))
    except Exception as error:
        raise refusal(
            "sweep",
            f"measure or an option cannot be sent to a worker: {describe(error)}",
            "Make such objects within the function, or use executor='serial'",
        ) from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def open_executor(
    executor: Any, workers: int | None, max_pending: int | None
) -> Iterator[tuple[Submits | None, int]]:
    """The executor, or None for this thread, and the most cases to hand it at once."""
    for name, count in ("workers", workers), ("max_pending", max_pending):
        if count is not None and not (isinstance(count, Integral) and count >= 1):
            raise refusal("sweep", f"{name} is {count!r}", "Give a whole number from 1")
    if executor is None:
        workers = workers or _cores()
        with contextlib.closing(Processes(workers)) as processes:
            yield processes, max_pending or 2 * workers
    elif workers is not None:
        raise refusal("sweep", "workers is only for the default executor", "Leave one of them out")
    elif executor == "serial":
        yield None, 1
    elif isinstance(executor, type) or not hasattr(executor, "submit"):
        raise refusal(
            "sweep",
            f"{executor!r:.80} is not an executor",
            "Give a concurrent.futures executor, a Dask client or 'serial'",
        )
    else:
        is_client = hasattr(executor, "get_executor")
        yield executor.get_executor() if is_client else executor, max_pending or _PENDING


class Dispatcher:
    """Calls `finish(number, outcome)` in this thread for each case. An executor is never shut
    down here."""

    def __init__(
        self, executor: Submits, job: Job | bytes, finish: Callable[[int, Outcome], None]
    ) -> None:
        self._executor = executor
        self._job = job
        self._finish = finish
        self._pending: dict[Future[Outcome], int] = {}
        self._ended: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
        self._lost: list[int] = []
        self._started = False

    def run(self, numbers: Iterable[int], task_of: Callable[[int], Task | None], most: int) -> None:
        try:
            for number in numbers:
                self._submit(number, task_of(number))
                self._collect(most - 1)
            self._collect(0)
            # A case may have been lost only for sharing a worker, or memory, with another.
            suspects, self._lost = self._lost, []
            for number in sorted(suspects):
                if len(self._lost) < _MOST_LOST_AGAIN:
                    self._submit(number, task_of(number))
                    self._collect(0)
        finally:
            # From the back of the queue, so that workers find nothing more to begin.
            for future in [*reversed(self._pending)]:
                if not future.cancel() and future.done():
                    self._take(future)

    def _submit(self, number: int, task: Task | None) -> None:
        if task is None:
            return
        try:
            future = self._executor.submit(run_case, self._job, task, uuid.uuid4().hex)
        except Exception as error:
            reason = f"the executor takes no cases: {describe(error).rstrip('.')}"
            if not self._started:
                raise refusal("sweep", reason, "Give one that is running") from error
            self._finish(number, worker_failure(reason))
            return
        self._started = True
        self._pending[future] = number
        future.add_done_callback(self._ended.put)

    def _collect(self, most: int) -> None:
        """Takes all that have ended, and waits until no more than `most` are pending."""
        while len(self._pending) > most or not self._ended.empty():
            # Ctrl-C does not end the wait if the system hands it to another thread.
            with contextlib.suppress(queue.Empty):
                self._take(self._ended.get(timeout=0.2))

    def _take(self, future: Future[Outcome]) -> None:
        number = self._pending[future]
        if future.cancelled():
            outcome = worker_failure("the executor cancelled the case")
        elif (error := future.exception()) is not None:
            outcome = worker_failure(describe(error))
            self._lost.append(number)
        else:
            outcome = future.result()
        self._finish(number, outcome)
        del self._pending[future]
