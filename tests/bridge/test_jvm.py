"""A JVM starts only once, so each of these has a process of its own."""

from pathlib import Path

from tests.helpers import gudel, program, python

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


def test_the_callers_own_handler_of_sigterm_is_kept(plants):
    done = python(
        "import os, signal, sys, time, weka_gudel as wg\n"
        "signal.signal(signal.SIGTERM, lambda *_: sys.exit(print('tidied up')))\n"
        f"{RUN}\n"
        "os.kill(os.getpid(), signal.SIGTERM)\n"
        "for _ in range(3000): time.sleep(0.01)",
        plants,
    )
    assert done.stdout == "tidied up\n"


def test_gudel_java_home_comes_first():
    home = Path(program("java")).resolve().parent.parent
    assert f"{home}\n" in gudel("info", env={"GUDEL_JAVA_HOME": home}).stdout


def test_an_old_java_is_named(tmp_path):
    (tmp_path / "release").write_text('JAVA_VERSION="1.8.0_402"\n')
    assert "too old" in gudel("info", env={"GUDEL_JAVA_HOME": tmp_path}).stderr
