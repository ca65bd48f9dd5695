import gzip
import sys

import pytest

from tests.data.loading import load, saved
from tests.helpers import execute
from weka_gudel.errors import InputError

ARFF = "@relation r\n{}@attribute y {{a,b}}\n@data\n{}"
PEAK = """
import resource, subprocess, sys
status = subprocess.run([sys.executable, "-m", "weka_gudel", "run", sys.argv[1]]).returncode
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "what"),
    [(b"1" * 1024, "on one line"), (b"1," * 511 + b"a\n", "unpacked"), (b"\n" * 1024, "lines")],
    ids=["one line", "many rows", "empty lines"],
)
def test_a_small_gzip_of_four_gigabytes_is_refused_in_little_memory(tmp_path, line, what):
    path = saved(tmp_path, gzip.compress(line * 4096) * 1024, "bomb.csv.gz")
    done = execute(sys.executable, "-c", PEAK, path)
    status, megabytes = map(int, done.stdout.split())
    assert f"{what}, which is the limit" in done.stderr
    assert status == 2
    assert megabytes < 1000


def attributes(count):
    return "".join(f"@attribute x{number} real\n" for number in range(count))


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.csv", lambda: ("x," * 50_000 + "y\n") * 2, "50,000 columns"),
        ("a.arff", lambda: ARFF.format(attributes(50_001), ""), "50,000 columns"),
        ("a.arff", lambda: ARFF.format(attributes(40_000), "1\n" * 6000), "cells"),
        (
            "a.csv",
            lambda: "x,y\n" + "".join(f"w{n},a\n" for n in [0, *range(100_001)]),
            "100,000 labels",
        ),
        ("a.arff", lambda: ARFF.format("@attribute x {" + "w," * 100_001 + "}\n", ""), "labels"),
        ("a.csv", lambda: "x,y\n" + "".join(f"1,w{n}\n" for n in range(1001)), "1,000 classes"),
        ("a.csv", lambda: "x,y\n1,a\n2," + "b" * 140_000, "line 3: field larger"),
    ],
)
def test_other_limits(tmp_path, name, content, what):
    with pytest.raises(InputError, match=what):
        load(saved(tmp_path, content(), name))
