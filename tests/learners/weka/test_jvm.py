"""A JVM starts only once, so each of these has a process of its own."""

from pathlib import Path

import pytest

from tests.helpers import gudel, program, python

pytestmark = pytest.mark.slow

RUN = "wg.run(sys.argv[1], folds=2, members=2).summary"


def test_importing_starts_no_jvm_and_loads_nothing_heavy():
    python(
        "import sys, weka_gudel, jpype; assert not jpype.isJVMStarted();"
        "assert not {'pandas', 'matplotlib', 'sklearn', 'scipy'} & set(sys.modules)"
    )


def test_the_jvm_starts_in_silence_and_leaves_logging_and_the_wrapper_usable(plants):
    done = python(
        f"""
import logging, sys, weka_gudel as wg
{RUN}
assert not logging.root.handlers
import weka.core.jvm
from weka.classifiers import Classifier
assert weka.core.jvm.started
assert Classifier("weka.classifiers.trees.J48").options == ["-C", "0.25", "-M", "2"]
""",
        plants,
    )
    assert done.stdout + done.stderr == ""


def test_it_joins_the_callers_jvm_and_gives_the_same_numbers(plants):
    script = f"import sys, weka_gudel as wg\nprint({RUN}.to_json())"
    program("java")
    joined = python("import weka.core.jvm; weka.core.jvm.start()\n" + script, plants)
    assert joined.stdout == python(script, plants).stdout


def test_a_start_off_the_main_thread_does_not_hang_the_exit(plants):
    done = python(
        "import sys, threading, weka_gudel as wg\n"
        f"thread = threading.Thread(target=lambda: print(len({RUN})))\n"
        "thread.start(); thread.join()",
        plants,
    )
    assert done.stdout == "24\n"


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_the_callers_own_signal_handler_is_kept(plants, name):
    done = python(
        "import os, signal, sys, threading, weka_gudel as wg\n"
        f"signal.signal(signal.{name}, lambda *_: sys.exit(print('tidied up')))\n"
        f"{RUN}\n"
        f"threading.Timer(0.2, os.kill, [os.getpid(), signal.{name}]).start()\n"
        "threading.Event().wait()",
        plants,
    )
    assert done.stdout == "tidied up\n"


@pytest.mark.parametrize(
    "call",
    [
        "wg.run(sys.argv[1], learners=ENDLESS)",
        "wg.bvd(sys.argv[1], learners=ENDLESS)",
        "wg.GudelClassifier(learner=ENDLESS).fit([[0], [1]] * 20, [0, 1] * 20)",
    ],
)
def test_ctrl_c_ends_a_training_that_would_take_days(plants, call):
    done = python(
        f"""
import os, signal, sys, threading, time, weka_gudel as wg
from weka_gudel.learners.weka.jvm import java
ENDLESS = "MultilayerPerceptron -N 2000000000 -H 50"

def interrupt_the_training():
    while "MultilayerPerceptron.next" not in str(
        [list(map(str, stack)) for stack in java("java.lang.Thread").getAllStackTraces().values()]
    ):
        time.sleep(0.1)
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
java("java.lang.Thread")
threading.Thread(target=interrupt_the_training).start()
try:
    {call}
except KeyboardInterrupt:
    print("interrupted")
""",
        plants,
    )
    assert done.stdout == "interrupted\n"


@pytest.mark.parametrize("start", [RUN, "import weka.core.jvm; weka.core.jvm.start()"])
def test_a_forked_process_is_refused_at_once(plants, start):
    done = python(
        f"""
import os, sys, weka_gudel as wg
{start}
if os.fork() == 0:
    try:
        {RUN}
    except wg.GudelError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
""",
        plants,
    )
    assert "'spawn'" in done.stdout


def test_the_default_number_of_threads_is_what_java_is_allowed(plants):
    done = python(
        "import sys, threading, weka_gudel as wg\n"
        "seen = set()\n"
        "def noting(proba, weights):\n"
        "    seen.add(threading.current_thread().name)\n"
        "    return proba[0]\n"
        "wg.run(sys.argv[1], schemes=noting)\n"
        "print(*sorted(seen))",
        plants,
        env={"JAVA_TOOL_OPTIONS": "-XX:ActiveProcessorCount=1"},
    )
    assert done.stdout.split() == ["MainThread", "gudel-fold_0"]


def test_gudel_java_home_comes_first():
    home = Path(program("java")).resolve().parent.parent
    assert f"{home}\n" in gudel("info", env={"GUDEL_JAVA_HOME": home}).stdout


def test_an_old_java_is_named(tmp_path):
    (tmp_path / "release").write_text('JAVA_VERSION="1.8.0_402"\n')
    assert "too old" in gudel("info", env={"GUDEL_JAVA_HOME": tmp_path}).stderr
