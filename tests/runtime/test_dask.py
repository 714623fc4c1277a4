"""`assess` and `predict` on a Dask cluster of two workers on this computer."""

import os
import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import predictability as pr

pytestmark = pytest.mark.xdist_group("dask")

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
LOOPBACK["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}


@pytest.fixture(scope="module")
def client():
    with LocalCluster(n_workers=2, threads_per_worker=2, **LOOPBACK) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def catalogue():
    """Enough series for three batches."""
    months = pd.date_range("2019-01-01", periods=48, freq="MS")
    noise = np.random.default_rng(0).normal(size=(48, 40)).cumsum(axis=0)
    return pd.DataFrame(50 + noise + 5 * np.sin(months.month.to_numpy() / 2)[:, None], months).add_prefix("item")


def tasks_done(client):
    return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)


@pytest.mark.parametrize("function", [pr.assess, pr.predict])
def test_the_results_are_the_same_bytes(client, catalogue, function):
    before = tasks_done(client)
    with joblib.parallel_config(backend="dask"):
        remote = function(catalogue, 3)
    assert tasks_done(client) - before == 3
    assert remote.to_csv() == function(catalogue, 3, jobs=1).to_csv()


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "predictability.cli", *arguments], capture_output=True, timeout=300)


def test_the_command_names_a_scheduler(client, catalogue, tmp_path):
    catalogue.to_csv(tmp_path / "data.csv")
    arguments, before = ("predict", tmp_path / "data.csv", "--horizon", "3", "--format", "csv"), tasks_done(client)
    remote = command(*arguments, "--scheduler", client.scheduler.address)
    assert (remote.returncode, tasks_done(client) - before) == (0, 3), remote.stderr
    assert remote.stdout == command(*arguments, "--jobs", "1").stdout
    assert b"is no file, and no address" in command(*arguments, "--scheduler", "cluster.json").stderr


def test_losing_a_worker_loses_no_series(client, catalogue, tmp_path):
    caller, flag = os.getpid(), tmp_path / "died"

    def last_value(train):
        if os.getpid() != caller and not flag.exists():
            flag.touch()
            os._exit(1)
        return lambda history: history[-1]

    with joblib.parallel_config(backend="dask"):
        remote = pr.predict(catalogue, 3, models=[last_value])
    assert flag.exists()
    assert remote.forecast.notna().all()
    assert remote.to_csv() == pr.predict(catalogue, 3, models=[last_value], jobs=1).to_csv()


def test_the_command_uses_a_cluster_of_one_worker(catalogue, tmp_path):
    catalogue.to_csv(tmp_path / "data.csv")
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", **LOOPBACK) as cluster:
        done = command("predict", tmp_path / "data.csv", "--horizon", "3", "--scheduler", cluster.scheduler_address)
        assert (done.returncode, cluster.scheduler.n_tasks) == (0, 3)


def test_threads_give_the_same_bytes(catalogue):
    with joblib.parallel_config(backend="threading", n_jobs=2):
        shared = pr.predict(catalogue, 3)
    assert shared.to_csv() == pr.predict(catalogue, 3, jobs=1).to_csv()
