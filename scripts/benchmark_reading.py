"""Show that reading time and memory grow linearly with the number of rows.

Usage: .venv/bin/python scripts/benchmark_reading.py
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from synthetic import write_rows

ROWS = (100_000, 250_000, 500_000, 1_000_000)
# Imports and the JVM's start are left out of the time, and of the memory.
READ = """
import json, resource, sys, time
import chardet, pandas
from weka_gudel.learners.weka import jvm
from weka_gudel.data.sources import find_sources
from weka_gudel.loading import load
from weka_gudel.spec.options import Options

def peak(): return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
reader, path = sys.argv[1:]
jvm.start()
memory, start = peak(), time.perf_counter()
pandas.read_csv(path) if reader == "pandas" else load(find_sources(path)[0], Options.parse({}))
print(json.dumps([time.perf_counter() - start, peak() - memory]))
"""


def measure(reader: str, path: Path) -> list[float]:
    return list(json.loads(subprocess.check_output([sys.executable, "-c", READ, reader, path])))


def main() -> None:
    print("| rows | format | µs a row | bytes a row | time / `pandas.read_csv` |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for rows in ROWS:
            files = [write_rows(Path(folder, f"rows.{kind}"), rows) for kind in ("csv", "arff")]
            peer, _ = measure("pandas", files[0])
            for file in files:
                seconds, megabytes = measure("gudel", file)
                print(
                    f"| {rows:,} | {file.suffix[1:].upper()} | {1e6 * seconds / rows:.1f} | "
                    f"{2**20 * megabytes / rows:.0f} | {seconds / peer:.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
