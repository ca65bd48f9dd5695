"""Weka's other formats. They are not read, but recognised, and Weka itself converts them."""

import re
from pathlib import Path

from weka_gudel import shell
from weka_gudel.data.files import TextFile, ending
from weka_gudel.errors import InputError

_FORMATS = {".xrff": "an XRFF file", ".json": "a file of Weka's JSON"}
_WEKA = ("java", "-cp", "weka.jar")
_BEGINNINGS = {
    ".xrff": re.compile(r"\s*<.*<dataset\b", re.DOTALL),
    ".json": re.compile(r'\s*\{\s*"header"\s*:'),
}
_SAMPLE_CHARACTERS = 1 << 14


def refuse_foreign(path: Path, file: TextFile) -> None:
    sample = file.stream.read(_SAMPLE_CHARACTERS)
    file.stream.seek(0)
    kind = next((suffix for suffix, start in _BEGINNINGS.items() if start.match(sample)), None)
    if kind is None and ending(path) == ".json" and sample.lstrip().startswith(("{", "[")):
        raise InputError(f"{path} is JSON, which is not read. Save its table as CSV.")
    if ending(path) == ".toml":
        raise InputError(f"{path} holds options, not data. Name it with --config.")
    if ending(path) == ".names":
        command = shell.join([*_WEKA, "weka.core.converters.C45Loader", str(path)])
        raise InputError(
            f"{path} only describes the data: name the .data file beside it. Or, if it is in "
            f"C4.5's form, Weka converts both to ARFF, with six decimals: {command} > data.arff"
        )
    if kind := kind or (".xrff" if ending(path) == ".xrff" else None):
        # Weka chooses its loader by the ending, and by default writes only six decimals.
        source = path if ending(path) == kind else path.with_suffix(kind)
        rename = "" if source == path else f"Rename it to end in {kind}. "
        target = source.with_name(source.name.removesuffix(".gz")).with_suffix(".arff")
        words = "weka.filters.AllFilter", "-decimal", "20", "-i", str(source), "-o", str(target)
        command = shell.join([*_WEKA, *words])
        raise InputError(f"{path} is {_FORMATS[kind]}. {rename}Weka converts it to ARFF: {command}")
