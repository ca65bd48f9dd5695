"""Real processes, stopped in the ways that real runs stop."""

import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import weka_gudel as wg
from tests.helpers import GUDEL, gudel, lacking, snapshot, write_plants
from weka_gudel.errors import InputError

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_report")]
OPTIONS = {"learners": "J48", "runs": 6, "folds": 5}
FLAGS = "-W", "J48", "--runs", "6", "-x", "5", "--no-report"
FOLDS = 60


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_plants(tmp_path_factory.mktemp("data") / "plants.arff", rows=300)


@pytest.fixture(scope="module")
def unbroken(data):
    wg.run(data, out=data.parent / "unbroken", report=False, jobs=2, **OPTIONS)
    return (data.parent / "unbroken/results.arff").read_bytes()


def finished(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("folds/*/*/run*.npz")}


@contextmanager
def running(data, out, until_folds):
    """A run, frozen once its manifest and that many folds are on disk."""
    command = [*GUDEL, "run", data, *FLAGS, "-o", out]
    # A shell makes its background jobs, and so perhaps this one, ignore Ctrl-C.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    signal.signal(signal.SIGINT, inherited)
    with process:
        try:
            while not (out / "manifest.json").exists() or len(finished(out)) < until_folds:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.002)
            process.send_signal(signal.SIGSTOP)
            yield process
        finally:
            process.kill()


def assert_resumes(data, out, unbroken):
    kept = finished(out)
    wg.run(data, out=out, jobs=1, **OPTIONS)
    assert kept.items() <= finished(out).items()
    assert (out / "results.arff").read_bytes() == unbroken


@pytest.mark.parametrize("until_folds", [0, 1, 25])
def test_after_kill_9(data, unbroken, tmp_path, until_folds):
    with running(data, tmp_path, until_folds), pytest.raises(InputError, match="in use by another"):
        wg.run(data, out=tmp_path, **OPTIONS)
    assert until_folds <= len(finished(tmp_path)) < FOLDS
    assert_resumes(data, tmp_path, unbroken)


def test_after_ctrl_c(data, unbroken, tmp_path, caplog):
    with running(data, tmp_path, 5) as process:
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGCONT)
        assert process.wait(60) == 130
        assert process.stderr.read().decode().strip().startswith("gudel: interrupted.")
    assert wg.load_results(tmp_path).summary.empty
    assert "folds are missing, so it is left out" in caplog.text
    assert_resumes(data, tmp_path, unbroken)


def test_after_a_plain_kill_as_from_a_job_scheduler(data, unbroken, tmp_path):
    with running(data, tmp_path, 5) as process:
        process.terminate()
        process.send_signal(signal.SIGCONT)
        assert process.wait(60) == -signal.SIGTERM
    assert_resumes(data, tmp_path, unbroken)


def test_after_a_full_disk(data, unbroken, tmp_path):
    if not Path("/dev/full").exists():
        lacking("needs /dev/full")
    real = Path.open

    def opening(path, *arguments, **options):
        is_doomed = path.name == ".run3-fold2.npz.partial"
        return real(Path("/dev/full"), "wb") if is_doomed else real(path, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "open", opening)
        done = gudel("run", data, *FLAGS, "-o", tmp_path)
    assert done.returncode == 1
    assert "run3-fold2.npz cannot be written: No space left on device" in done.stderr
    assert 5 < len(finished(tmp_path)) < FOLDS
    assert_resumes(data, tmp_path, unbroken)


def test_damaged_folds_are_not_trusted(data, unbroken, tmp_path, caplog):
    wg.run(data, out=tmp_path, **OPTIONS)
    cut, empty, flipped, misplaced, sound = sorted(finished(tmp_path))[:5]
    content = flipped.read_bytes()
    flipped.write_bytes(content[:1000] + bytes(20) + content[1020:])
    cut.write_bytes(cut.read_bytes()[:-40])
    empty.write_bytes(b"")
    misplaced.write_bytes(sound.read_bytes())
    wg.run(data, out=tmp_path, **OPTIONS)
    assert caplog.text.count("is damaged") == 3
    assert f"{misplaced} belongs to another fold" in caplog.text
    assert (tmp_path / "results.arff").read_bytes() == unbroken


def test_other_settings_or_data_are_refused_and_nothing_is_touched(plants, tmp_path):
    out = tmp_path / "out"
    wg.run(plants, folds=2, out=out)
    before = snapshot(out)
    for other, message in (
        ({"seed": 2, "bag_percent": 50}, r"bag_percent was '100' and is now '50'; seed was '1'"),
        ({"folds": 3}, "folds was '2' and is now '3'"),
        ({"filters": "Normalize"}, "filters was not set and is now 'Normalize'"),
        ({"loss_function": "log"}, "loss_function was 'zero_one' and is now 'log'"),
        ({"ignore": "site"}, "the data of 'plants' has changed"),
    ):
        with pytest.raises(InputError, match=message):
            wg.run(plants, runs=2, out=out, **{"folds": 2} | other)
    write_plants(plants, seed=1)
    with pytest.raises(InputError, match="the data of 'plants' has changed"):
        wg.run(plants, folds=2, out=out)
    assert snapshot(out) == before


def test_a_failed_fold_is_never_pooled_over_and_is_tried_again(tmp_path):
    # Weka's multinomial learner fails on a negative value, so on every fold that trains on it.
    rows = [f"{-1 if row == 0 else row},{'ab'[row % 2]}" for row in range(12)]
    (tmp_path / "counts.csv").write_text("\n".join(["n,y", *rows]))
    options = {"learners": "J48", "baselines": "NaiveBayesMultinomial", "folds": 3}
    for _ in range(2):
        with pytest.raises(
            wg.GudelError, match=r"(?s)2 of 9 folds failed.*greater or equal"
        ) as caught:
            wg.run(tmp_path / "counts.csv", out=tmp_path / "out", **options)
        assert len(finished(tmp_path / "out")) == 7
        assert "NaiveBayesMultinomial" not in set(caught.value.results.summary["learner"])
