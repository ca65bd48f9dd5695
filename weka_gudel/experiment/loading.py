"""From what the user named to checked data sets."""

import logging
import sys
from dataclasses import replace
from pathlib import Path

from weka_gudel.bridge.tables import is_instances, parse_arff, read_instances
from weka_gudel.data import arff, libsvm, prepare, texts
from weka_gudel.data.advice import advice
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.delimited import read_delimited
from weka_gudel.data.files import TextFile, open_text
from weka_gudel.data.foreign import refuse_foreign
from weka_gudel.data.frames import read_frame
from weka_gudel.data.matching import matched
from weka_gudel.data.reading import Reading
from weka_gudel.data.samples import read_sample
from weka_gudel.data.sources import Catalogued, Source, ending, origin_of
from weka_gudel.data.table import Kind, Table
from weka_gudel.errors import InputError, listed
from weka_gudel.experiment.options import Options

_log = logging.getLogger(__name__)


def load(source: Source, options: Options) -> Dataset:
    reading = options.reading()
    whole = read(source, reading)
    is_numeric = options.loss.is_for_numbers
    table, class_index = prepare.with_class(whole, options.class_, reading, is_numeric)
    if texts.reads_text([*options.filters, *options.specs]) and not options.text:
        named = {whole.names[index] for index in reading.kinds(whole.names, whole.source)}
        table = texts.with_free_text(table, settled={*named, table.names[class_index]})
    if options.test is None:
        return Dataset(source.name, table, class_index)
    test = read(Source("the test data", origin_of(options.test)), reading.for_test_set(table))
    table, test = matched(table, test, table.names[class_index], ignored=set(whole.names))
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
        is_sample = origin.catalogue == "sample"
        table = read_sample(origin) if is_sample else _read_openml(origin, reading)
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
        if ending(path) == ".arff" or arff.is_arff(file):
            return _read_arff(file, reading)
        refuse_foreign(path, file)
        if ending(path) in libsvm.ENDINGS or (not reading.delimiter and libsvm.is_libsvm(file)):
            return libsvm.read_libsvm(file, reading)
        return read_delimited(file, reading)


def _read_arff(file: TextFile, reading: Reading) -> Table:
    text, class_name = arff.text_for_weka(file)
    file.stream.close()  # It holds the file's bytes.
    return replace(parse_arff(text, file.source, reading.missing), class_name=class_name)


def _read_openml(entry: Catalogued, reading: Reading) -> Table:
    """Without the columns that OpenML marks as unused. Its strings are labels, as in a CSV file."""
    from weka_gudel.data.openml import download

    path, targets, unused = download(entry)
    with open_text(path, reading.encoding) as file:
        table = replace(_read_arff(file._replace(source=str(entry)), reading), class_name=targets)
    if left_out := [name for name in table.names if name in unused]:
        _log.warning("%s: left out %s, as OpenML advises.", entry, listed(left_out))
    table = table.select([index for index, name in enumerate(table.names) if name not in unused])
    settled = reading.kinds(table.names, table.source)
    for index, column in enumerate(table.columns):
        if column.kind is Kind.TEXT and index not in settled:
            table = prepare.as_kind(table, index, Kind.NOMINAL)
    return table
