"""What the files of a results folder are called."""

import re

MANIFEST, REPORT, FIGURES = "manifest.json", "report.html", "figures"
_EXPORTS = ("results.arff", "summary.arff", "instances.arff", "curves.arff", "bvd.arff")
# Those that we overwrite. In fits/ and figures/ we only add files under names of our own.
OUR_NAMES = ("folds", "members", REPORT, *_EXPORTS)


def safe_name(index: int, name: str) -> str:
    """The number makes it unique; the rest is for people, and safe on every file system."""
    return "-".join([str(index + 1), *re.findall("[A-Za-z0-9]+", name[:40])])
