"""Local processes that crash or are interrupted, and the caller's own executors."""

import multiprocessing
import os
import signal
import subprocess
import sys
import textwrap
import threading
import types
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest
from sweep_scenes import MASS, number_of, numbered, spring

from turnbuckle import Error, sweep


def crashes_at_two(marker):
    def measure(results):
        if number_of(results) == 2 and marker.exists():
            os.kill(os.getpid(), signal.SIGKILL)
        return results["P.y"][-1]

    marker.touch()
    return measure


def test_a_crash_fails_only_its_case_and_a_second_call_mends_it(tmp_path):
    before = psutil.Process().children()
    call = {"measure": crashes_at_two(tmp_path / "crash"), "save": tmp_path / "s", "workers": 2}
    table = sweep(spring(), numbered(8), **call)
    assert table["status"].tolist() == 2 * ["ok"] + ["worker failed"] + 5 * ["ok"]
    assert "signal 9" in table[2]["reason"]

    (tmp_path / "crash").unlink()
    table = sweep(spring(), numbered(8), **call)
    assert table.reused == 7
    assert table == sweep(spring(), numbered(8), measure=call["measure"], executor="serial")
    assert psutil.Process().children() == before


def test_a_worker_that_dies_once_costs_no_row(tmp_path):
    def measure(results):
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(3)
        return number_of(results)

    assert sweep(spring(), numbered(3), measure=measure, workers=1)["value"].tolist() == [0, 1, 2]


def test_workers_see_a_module_as_the_caller_has_it(tmp_path, monkeypatch):
    (tmp_path / "settings.py").write_text("scale = 1\ndef measure(results): return scale")
    monkeypatch.syspath_prepend(tmp_path)
    import settings

    settings.scale = 5
    assert sweep(spring(), [{}], measure=settings.measure)[0]["value"] == 5
    assert sweep(spring(), [{}], measure=lambda _: settings.scale)[0]["value"] == 5


def test_what_cannot_reach_a_worker_is_explained(monkeypatch):
    lock = threading.Lock()
    with pytest.raises(Error, match="cannot be sent to a worker.*executor='serial'"):
        sweep(spring(), [{}], measure=lambda _: lock.locked())

    absent = types.ModuleType("absent")
    absent.__file__ = os.__file__
    monkeypatch.setitem(sys.modules, "absent", absent)
    row = sweep(spring(), [{}], measure=lambda _: absent.__name__)[0]
    assert row["status"] == "worker failed" and "No module named 'absent'" in row["reason"]


@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_a_stopped_script_keeps_what_is_done_and_leaves_no_process(tmp_path, ending):
    # It has no main guard. With two pending, cases 4 and 5 start only once all before are saved.
    script = """
        import os, sys, time, turnbuckle
        from sweep_scenes import number_of, numbered, spring
        def measure(results):
            if number_of(results) >= 4 and "HANG" in os.environ:
                os.write(1, b"hanging\\n")
                time.sleep(600)
            return number_of(results)
        try:
            table = turnbuckle.sweep(
                spring(), numbered(9), measure=measure, save="s", workers=2, max_pending=2)
        except KeyboardInterrupt:
            import psutil
            sys.exit(f"interrupted with {len(psutil.Process().children())} children")
        print(table.reused, table["value"].tolist())
    """
    (tmp_path / "script.py").write_text(textwrap.dedent(script))
    start = {"args": [sys.executable, "script.py"], "cwd": tmp_path, "text": True}
    with subprocess.Popen(
        **start,
        env=os.environ | {"HANG": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell's background job ignores SIGINT, and its children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            assert [child.stdout.readline() for _ in range(2)] == 2 * ["hanging\n"]
            if ending == "kill":
                child.kill()
            else:
                os.killpg(child.pid, signal.SIGINT)
            # The workers hold the pipes too, so this returns only when they are gone.
            _, errors = child.communicate(timeout=30)
        except BaseException:
            os.killpg(child.pid, signal.SIGKILL)
            raise
    assert errors == ("" if ending == "kill" else "interrupted with 0 children\n")
    assert subprocess.check_output(**start) == f"4 {list(range(9))}\n"


def test_the_callers_executor_is_used_and_left_running():
    cases = {MASS: [3, -1, 2, 1]}
    with ThreadPoolExecutor(3) as threads:
        assert sweep(spring(), cases, executor=threads) == sweep(spring(), cases, executor="serial")
        assert threads.submit(abs, -1).result() == 1
    with pytest.raises(Error, match="takes no cases"):
        sweep(spring(), cases, executor=threads)


def test_a_broken_executor_fails_the_rows_that_are_left(tmp_path):
    measure = crashes_at_two(tmp_path / "crash")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        table = sweep(spring(), numbered(5), measure=measure, executor=pool, max_pending=1)
    assert table["status"].tolist() == 2 * ["ok"] + 3 * ["worker failed"]
    assert "BrokenProcessPool" in table[4]["reason"]


class Backwards(Executor):
    """Waits for ten calls, and runs them from last to first."""

    def __init__(self):
        self.held = []

    def submit(self, function, *arguments):
        self.held.append((future := Future(), function, arguments))
        if len(self.held) == 10:
            for waiting, call, given in reversed(self.held):
                waiting.set_result(call(*given))
            self.held.clear()
        return future


def test_rows_keep_the_cases_order():
    table = sweep(spring(), numbered(30), measure=number_of, executor=Backwards())
    assert table["value"].tolist() == list(range(30))


def test_pending_cases_are_bounded():
    futures, unfinished = [], []

    class Counting(ThreadPoolExecutor):
        def submit(self, *arguments):
            futures.append(super().submit(*arguments))
            unfinished.append(sum(not future.done() for future in futures))
            return futures[-1]

    with Counting(1) as threads:
        sweep(spring(end=0.5), {MASS: range(1, 41)}, executor=threads, max_pending=3)
    assert len(futures) == 40 and max(unfinished) <= 3


def test_an_interruption_cancels_what_the_executor_holds():
    def make(mass):
        if mass == 4:
            raise KeyboardInterrupt
        return spring(mass)

    executor = Backwards()
    with pytest.raises(KeyboardInterrupt):
        sweep(make, {"mass": [1, 2, 3, 4]}, executor=executor)
    assert [future.cancelled() for future, *_ in executor.held] == 3 * [True]


def test_a_cancelled_case_is_a_row():
    class Cancelling(Executor):
        def submit(self, *_):
            future = Future()
            future.cancel()
            return future

    assert "cancelled" in sweep(spring(), [{}], executor=Cancelling())[0]["reason"]
