"""The default executor: threads that each hand their calls to a process of their own.

ProcessPoolExecutor fails every call when one process dies, cannot stop a call that has begun, and
either forks, which OpenMP does not survive, or runs the caller's script again in each process.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection, Pipe
from typing import Any

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(sys.argv[1])"


class WorkerDied(Exception):
    pass


def serve(descriptor: str) -> None:
    """A worker's main function."""
    # The caller alone acts on Ctrl-C. Unlike a mask or SIG_IGN, a handler is not inherited.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    os.set_inheritable(int(descriptor), False)
    lifeline = os.dup(0)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)

    def end_with_caller() -> None:
        os.read(lifeline, 1)
        os._exit(1)

    threading.Thread(target=end_with_caller, daemon=True).start()
    with Connection(int(descriptor)) as caller:
        try:
            while True:
                function, arguments = caller.recv()
                caller.send(function(*arguments))
        except (EOFError, ConnectionError):
            pass


class _Worker:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-u", "-c", _START, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                # Else NumPy starts a thread for each core in each process.
                env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
            )

    def close(self) -> None:
        with self.process, self.connection:
            self.process.kill()

    def cause_of_death(self) -> str:
        code = self.process.wait()
        if code >= 0:
            return f"its process exited with status {code}"
        return f"its process was ended by signal {-code} ({signal.strsignal(-code)})"


class Processes:
    def __init__(self, count: int) -> None:
        # Processes inherit the threads' mask, which keeps Ctrl-C from them while they start.
        self._threads = ThreadPoolExecutor(
            count, "turnbuckle", signal.pthread_sigmask, (signal.SIG_BLOCK, [signal.SIGINT])
        )
        self._workers: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:
        return self._threads.submit(self._call, function, arguments)

    def close(self) -> None:
        """Ends the processes at once, and with them any calls that are under way."""
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.close()

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise WorkerDied("the sweep was stopped")
            if thread not in self._workers:
                self._workers[thread] = _Worker()
            worker = self._workers[thread]
        try:
            worker.connection.send((function, arguments))
            return worker.connection.recv()
        except (EOFError, OSError):
            cause = worker.cause_of_death()
            with self._lock:
                del self._workers[thread]
            worker.close()
            raise WorkerDied(cause) from None
