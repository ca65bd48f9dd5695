"""A real Dask cluster of worker processes, on this machine's loopback address."""

import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_task_stream
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import weka_gudel as wg
from tests.helpers import FAILS_ON_FOLDS, ROOT
from weka_gudel.errors import InputError
from weka_gudel.learners.weka import jvm

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_report")]
OPTIONS = {"runs": 4, "folds": 5, "filters": "Normalize", "keep_members": True}


@pytest.fixture(scope="module")
def client():
    layout = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
    with (
        LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", **layout) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_a_cluster_gives_the_local_numbers_and_data_travels_once(client, weighted_plants):
    local = wg.run(weighted_plants, **OPTIONS)
    with get_task_stream(client) as stream:
        remote = wg.run(weighted_plants, scheduler=client.scheduler.address, **OPTIONS)
    pd.testing.assert_frame_equal(remote.folds, local.folds, check_exact=True)
    mine, theirs = (results.members("weighted", "J48")[0] for results in (local, remote))
    assert (mine.proba == theirs.proba).all()

    assert len({task["worker"] for task in stream.data}) == 2
    assert sum("gudel_dataset" in task["key"] for task in stream.data) == 1
    received = client.run(
        lambda dask_worker: [
            key for log in dask_worker.transfer_incoming_log for key in log["keys"]
        ]
    )
    assert sum(map(len, received.values())) == 1


def test_a_cluster_stacks_as_this_machine_does(client, weighted_plants):
    options = {"stack": True, "folds": 4, "weightings": "pruned", "metrics": "log_loss"}
    remote = wg.run(weighted_plants, scheduler=client.scheduler.address, **options)
    local = wg.run(weighted_plants, **options)
    pd.testing.assert_frame_equal(remote.folds, local.folds, check_exact=True)


def test_a_cluster_runs_a_sweep(client, plants):
    options = {"learners": "J48 -M {m}", "sweep": {"m": [2, 9], "b": [2, 3]}, "folds": 2}
    options["filters"] = "unsupervised.attribute.Discretize -B {b}"
    remote = wg.run(plants, scheduler=client.scheduler.address, **options)
    assert remote.folds.equals(wg.run(plants, **options).folds)


def test_a_worker_killed_midway_changes_nothing(client, plants, tmp_path):
    with ThreadPoolExecutor() as pool:
        address = client.scheduler.address
        remote = pool.submit(wg.run, plants, scheduler=address, out=tmp_path, **OPTIONS)
        while len(list(tmp_path.glob("folds/*/*/run*"))) < 3:
            assert not remote.done(), remote.result()
            time.sleep(0.01)
        # The worker that made the data set is the worst one to lose.
        (holders,) = (held for key, held in client.who_has().items() if "gudel_dataset" in key)
        os.kill(client.run(os.getpid)[holders[0]], signal.SIGKILL)
        assert not remote.done()
    local = wg.run(plants, **OPTIONS)
    pd.testing.assert_frame_equal(remote.result().folds, local.folds, check_exact=True)


def test_own_functions_growth_and_bvd_on_a_cluster(client, plants, tmp_path, monkeypatch):
    """The workers can import neither the module nor the file."""
    (tmp_path / "only_here.py").write_text(
        "import numpy as np\nPOWER = 3\n"
        "def cubic(proba, weights): return np.tensordot(weights, proba**POWER, 1).clip(0)\n"
        "def sharp(training): return training.right.mean(axis=1) ** 8\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    schemes = ["only_here:cubic", f"{ROOT}/examples/knora.py:KnoraU"]
    own = {"schemes": schemes, "weightings": f"{tmp_path}/only_here.py:sharp"}
    remote = {"scheduler": client.scheduler.address, "out": tmp_path / "out", "folds": 3}
    wg.run(plants, members=3, **remote)
    grown, local = (
        wg.run(plants, members=5, **remote, **own),
        wg.run(plants, members=5, folds=3, **own),
    )
    pd.testing.assert_frame_equal(grown.folds, local.folds, check_exact=True)
    tables = (wg.bvd(plants, trials=6, scheduler=where) for where in (remote["scheduler"], None))
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_estimators_groups_and_metrics_on_a_cluster(client, plants):
    steps = FunctionTransformer(lambda X: X[["width"]].fillna(0)), GaussianNB()
    options = {"learners": make_pipeline(*steps), "ensembles": "sklearn:ExtraTreesClassifier"}
    options |= {"group": "height", "metrics": "roc_auc", "folds": 2, "members": 2}
    tables = (
        wg.run(plants, scheduler=own, **options).folds for own in (client.scheduler.address, None)
    )
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_a_users_estimator_class_travels_to_the_workers(client, tmp_path, monkeypatch):
    (tmp_path / "my_learner.py").write_text(
        "from sklearn.naive_bayes import GaussianNB\n"
        "class Mine(GaussianNB):\n"
        "    def predict_proba(self, X): return super().predict_proba(X) ** 1\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    options = {"learners": import_module("my_learner").Mine(), "folds": 2, "members": 2}
    tables = (
        wg.run("sample:iris", scheduler=own, **options).folds
        for own in (client.scheduler.address, None)
    )
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_a_failure_on_a_worker_comes_back_as_its_cause(client, plants):
    with pytest.raises(wg.GudelError, match="Not enough training instances"):
        wg.run(plants, learners=FAILS_ON_FOLDS, folds=2, scheduler=client.scheduler.address)


def test_a_workers_heap_is_half_its_limit_and_a_pause_is_reported(plants, caplog, monkeypatch):
    monkeypatch.setattr("weka_gudel.benchmark.cluster._PATIENCE_SECONDS", 1)

    def pause_at(fraction, dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = fraction

    layout = {"n_workers": 1, "memory_limit": "2GiB", "processes": True}
    with (
        LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", **layout) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor() as pool,
    ):
        client.run(pause_at, 1e-6)
        while next(iter(client.scheduler_info()["workers"].values()))["status"] != "paused":
            time.sleep(0.05)
        remote = pool.submit(wg.run, plants, folds=2, scheduler=cluster.scheduler_address)
        try:
            deadline = time.monotonic() + 60
            while "Dask pauses one" not in caplog.text:
                assert time.monotonic() < deadline
                time.sleep(0.05)
        finally:
            client.run(pause_at, 0.8)
        assert len(remote.result().summary) == 24
        (heap,) = client.run(jvm.heap_megabytes).values()
        assert 900 < heap <= 1024


def test_an_unreachable_scheduler_is_a_clear_error(plants, tmp_path):
    with socket.socket() as reserved:  # Ours, and never listening.
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            wg.run(plants, scheduler=address, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
