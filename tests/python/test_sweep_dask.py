"""Sweeps on a Dask cluster of two processes, on the loopback interface, and the manual's code."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
from dask.distributed import Client, LocalCluster
from doc_blocks import blocks
from sweep_scenes import MASS, STIFFNESS, G, height, number_of, numbered, spring

from turnbuckle import sweep


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=str(tmp_path_factory.mktemp("dask")),
    ) as running:
        yield running


@pytest.fixture
def client(cluster):
    with Client(cluster) as connected:
        connected.wait_for_workers(2)
        yield connected


def test_a_worker_killed_half_way_gives_the_same_table_as_a_serial_run(client, tmp_path):
    workers = set(client.run(os.getpid).values())
    victim = tmp_path / "victim"

    def measure(results):
        if number_of(results) == 12 and os.getpid() in workers and not victim.exists():
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return {"y": results["P.y"][-1]}

    cases = [case | {MASS: 1 + number} for number, case in enumerate(numbered(24))]
    cases[3][MASS] = -1
    call = {"scene": spring(), "cases": cases, "measure": measure}
    table = sweep(**call, executor=client.get_executor(), save=tmp_path / "s")

    assert int(victim.read_text()) in workers - set(client.run(os.getpid).values())
    serial = sweep(**call, executor="serial")
    assert table == serial and table.to_csv() == serial.to_csv()
    ok = table["status"] == "ok"
    assert np.flatnonzero(~ok).tolist() == [3]
    expected = height(table[MASS][ok], 100, table["time.end"][ok])
    np.testing.assert_allclose(table["y"][ok], expected, rtol=1e-3)
    assert sweep(**call, executor=client, save=tmp_path / "s").reused == 24


def test_dask_neither_merges_equal_cases_nor_retries_failed_ones(client, tmp_path):
    def measure(_):
        with open(tmp_path / "calls", "a") as calls:
            calls.write("x")
        raise ValueError("no")

    executor = client.get_executor(pure=True, retries=3)
    table = sweep(spring(), 4 * [{}], measure=measure, executor=executor)
    assert table["reason"].tolist() == 4 * ["ValueError: no"]
    assert (tmp_path / "calls").read_text() == "xxxx"
    assert executor.submit(abs, -1).result() == 1


def test_the_manual(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = {"__name__": "__main__", "address": cluster.scheduler_address}
    for block in blocks(Path(__file__).parents[2] / "docs/sweeps.md", "python"):
        exec(block, page)
        table = page["table"]
        expected = 2 * table[MASS] * G / table[STIFFNESS]
        np.testing.assert_allclose(table["drop"], expected, rtol=1e-3)
    assert len(table) == 8 and (tmp_path / "spring.csv").exists()
