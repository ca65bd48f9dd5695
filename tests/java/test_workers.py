"""The Java threads that train members: how a job's failure reaches Python."""

import threading
import time
from contextlib import closing

import pytest

from tests.helpers import execute, program, python
from weka_gudel.errors import JavaError
from weka_gudel.learners.weka.jars import GUDEL_JAR
from weka_gudel.learners.weka.jvm import java, translated


def test_each_job_runs_once():
    seen = []
    with closing(java("gudel.Workers")(3)) as workers:
        workers.forEach(0, seen.append)
        workers.forEach(200, seen.append)
    assert sorted(seen) == list(range(200))


def test_a_failure_starts_no_more_jobs_and_waits_for_those_under_way():
    both_run, finished = threading.Barrier(2, timeout=60), []

    def job(number):
        both_run.wait()
        if number == 0:
            raise java("java.lang.IllegalStateException")("job 0 failed")
        time.sleep(0.5)
        finished.append(number)

    with closing(java("gudel.Workers")(2)) as workers:
        with pytest.raises(JavaError, match="job 0 failed"), translated():
            workers.forEach(100, job)
        assert finished == [1]


HOARDER = """
public class Hoarder implements gudel.Workers.Job {
  static final java.util.Queue<byte[]> HELD = new java.util.concurrent.ConcurrentLinkedQueue<>();
  public int blocks;

  public void run(int number) {
    for (int i = 0; i < blocks; i++) HELD.add(new byte[1000]);
  }
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("blocks_a_job", [8, 10**6])
def test_a_heap_that_stays_full_is_reported(tmp_path, blocks_a_job):
    source = tmp_path / "Hoarder.java"
    source.write_text(HOARDER)
    assert execute(program("javac"), "--release", 11, "-cp", GUDEL_JAR, source).returncode == 0
    done = python(
        f"""
import jpype, os, sys
from weka_gudel.learners.weka import jvm
jvm.start("32m")
jpype.addClassPath(sys.argv[1] + os.sep)
job = jvm.java("Hoarder")()
job.blocks = {blocks_a_job}
try:
    with jvm.translated():
        jvm.java("gudel.Workers")(2).forEach(10**6, job)
except jvm.OutOfMemoryError as error:
    print(error)
""",
        tmp_path,
    )
    assert "heap='8g'" in done.stdout
