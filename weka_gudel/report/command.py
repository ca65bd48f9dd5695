"""The command that makes a study's results again."""

import csv
import io
import shlex
from collections.abc import Iterator
from typing import Any

from weka_gudel.data.costs import in_brackets
from weka_gudel.experiment.options import DECLARATIONS, Options, flag_of, key_of
from weka_gudel.store.manifest import Manifest


def repeating_command(manifest: Manifest) -> str:
    """For a POSIX shell. Options at their defaults are left out."""
    sources = [f"./{d.source}" if d.source.startswith("-") else d.source for d in manifest.datasets]
    words = ["gudel", "run", *sources]
    if test := manifest.datasets[0].test_source:
        words += ["--test", test]
    defaults = Options.parse({}).settings()
    # Its default depends on other options.
    implied = ["weightings"] * bool(manifest.settings.get("ensembles"))
    for name in DECLARATIONS:
        value = manifest.settings.get(key_of(name))
        if value is not None and (value != defaults[key_of(name)] or name in implied):
            words += _words(name, value)
    return shlex.join([*words, "-o", "results"])


def _words(name: str, value: Any) -> Iterator[str]:
    flag, placeholder = flag_of(name), DECLARATIONS[name].placeholder
    if placeholder is None:
        yield flag if value else flag.replace("--", "--no-")
    elif name == "cost_matrix":
        yield from (flag, in_brackets(value))
    elif placeholder == "SPEC":
        yield from (word for spec in value for word in (flag, spec))
    elif placeholder == "LIST":
        csv.writer(text := io.StringIO(), lineterminator="").writerow(value)
        yield from (flag, text.getvalue())
    else:
        yield from (flag, "tab" if value == "\t" else str(value))
