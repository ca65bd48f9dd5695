"""From what the user named to checked data sets."""

import logging
import sys
from dataclasses import replace
from pathlib import Path

from weka_gudel.bridge.tables import is_instances, parse_arff, read_instances
from weka_gudel.data import arff, prepare
from weka_gudel.data.advice import advice
from weka_gudel.data.catalogues import read_catalogued
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.delimited import read_delimited
from weka_gudel.data.files import open_text
from weka_gudel.data.frames import read_frame
from weka_gudel.data.matching import matched
from weka_gudel.data.reading import Reading
from weka_gudel.data.sources import Catalogued, Source, ending, origin_of
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError
from weka_gudel.experiment.options import Options

_log = logging.getLogger(__name__)


def load(source: Source, options: Options) -> Dataset:
    reading = options.reading()
    whole = read(source, reading)
    is_numeric = options.loss.is_for_numbers
    table, class_index = prepare.with_class(whole, options.class_, reading, is_numeric)
    if options.test is None:
        return Dataset(source.name, table, class_index)
    test = read(Source("the test data", origin_of(options.test)), reading.for_test_set(table))
    table, test = matched(table, test, ignored=set(whole.names))
    return Dataset(source.name, table, class_index, test)


def advise(dataset: Dataset, options: Options) -> None:
    class_was_named = options.class_ is not None or dataset.table.class_name is not None
    for warning in advice(dataset, options.folds, class_was_named):
        _log.warning("%s", warning)


def read(source: Source, reading: Reading) -> Table:
    origin, pandas = source.origin, sys.modules.get("pandas")
    if isinstance(origin, Path):
        table = _read_file(origin, reading)
    elif isinstance(origin, Catalogued):
        table = read_catalogued(origin, reading)
    elif pandas is not None and isinstance(origin, pandas.DataFrame):
        table = read_frame(origin, source.name, reading)
    elif is_instances(origin):
        table = read_instances(origin, source.name)
    else:
        raise InputError(
            f"Data must be a path, a DataFrame or Weka's Instances, not {type(origin).__name__}."
        )
    return prepare.tidied(table, reading)


def _read_file(path: Path, reading: Reading) -> Table:
    with open_text(path, reading.encoding) as file:
        if ending(path) != ".arff" and not arff.is_arff(file):
            return read_delimited(file, reading)
        text, class_name = arff.text_for_weka(file)
    return replace(parse_arff(text, file.source, reading.missing), class_name=class_name)
