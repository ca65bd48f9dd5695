"""From what the user named to checked data sets. Weka parses ARFF, so this is above `learners`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.data import limits, prepare
from weka_gudel.data.advice import advice
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.files import WORKBOOKS, TextFile, content_of, ending, open_text, read_as
from weka_gudel.data.groups import with_named_columns
from weka_gudel.data.matching import matched, renamed
from weka_gudel.data.readers import arff, libsvm
from weka_gudel.data.readers.delimited import read_delimited
from weka_gudel.data.readers.foreign import refuse_foreign
from weka_gudel.data.readers.frames import as_pandas, is_frame, read_frame, read_pair
from weka_gudel.data.readers.samples import read_sample
from weka_gudel.data.reading import Reading
from weka_gudel.data.sources import Catalogued, Source, is_pair, origin_of
from weka_gudel.data.table import Kind, Table
from weka_gudel.data.thinning import with_texts
from weka_gudel.data.units import with_units
from weka_gudel.errors import InputError, NumericTargetError, deferring, listed, log, silently
from weka_gudel.learners.learner import Learner
from weka_gudel.learners.weka.tables import date_in, is_instances, parse_arff, read_instances
from weka_gudel.spec.options import Options
from weka_gudel.spec.targets import NUMBERS

Given = Mapping[str, Any]
Result = TypeVar("Result")
# Whoever gives one of these wants classes.
_OF_CLASSES = (
    *("loss_function", "cost_matrix", "schemes", "ties", "positive", "recall", "precision"),
    "label_noise",
)


def load(source: Source, options: Options, learners: Iterable[Learner] = ()) -> Dataset:
    """Read and check a data set for the `learners`, which by default are those of the options."""
    reading, is_numeric = options.reading(), options.loss.is_for_numbers
    with deferring() as notices:
        try:
            whole = read(source, reading, is_numeric)
            table, class_index = prepare.with_class(whole, options.class_, reading, is_numeric)
        except NumericTargetError:
            notices.clear()  # It will be read again.
            raise
    wekas = (learner.spec for learner in learners or options.all_learners if learner.runs_in_weka)
    if prepare.reads_text([*options.filters, *wekas]) and not options.text:
        named = {whole.names[index] for index in reading.kinds(whole.names, whole.source)}
        table = prepare.with_free_text(table, settled={*named, table.names[class_index]})
    dataset = with_named_columns(Dataset(source.name, table, class_index), whole, reading)
    dataset = with_units(dataset, whole, reading)
    if options.test is None:
        return dataset
    test_source = Source("the test data", origin_of(options.test))
    if (
        isinstance(path := source.origin, Path)
        and ending(path) in WORKBOOKS
        and path == test_source.origin
    ):
        log.warning("%s: one sheet is both trained and tested on. Save the other apart.", path)
    training = dataset.table.as_training(dataset.class_index)
    test = renamed(read(test_source, reading.for_test_set(training), is_numeric), training)

    def with_test(own: Dataset) -> Dataset:
        tables = matched(
            replace(training, columns=own.table.columns), test, {*whole.names}, date_in
        )
        return replace(own, table=replace(tables[0], class_name=whole.class_name), test=tables[1])

    for_pool = with_texts(dataset, np.arange(len(training))) if options.pool else dataset
    with silently():  # As labels, the test file's new sentences are lost.
        as_text = None if for_pool is dataset else with_test(for_pool)
    return replace(with_test(dataset), with_test_texts=as_text)


def for_its_target(work: Callable[[Given], Result], given: Given) -> Result:
    """Do the work with the user's options. If the target proves numeric, do it for numbers."""
    try:
        return work(given)
    except NumericTargetError as error:
        if any(given.get(name) is not None for name in _OF_CLASSES):
            raise
        log.warning("%s", error.notice)
    return work({**given, "loss_function": NUMBERS.loss.name})


def advise(dataset: Dataset, options: Options) -> None:
    class_was_named = options.class_ is not None or dataset.table.class_name is not None
    for warning in advice(dataset, options.folds, class_was_named, options.use):
        log.warning("%s", warning)


def read(source: Source, reading: Reading, is_numeric: bool = False) -> Table:
    (table,) = parts_of(source, reading, is_numeric)
    return table


def parts_of(source: Source, reading: Reading, is_numeric: bool = False) -> Iterator[Table]:
    """The table, or the parts of a text file that has more cells than `reading` takes at once."""
    origin = source.origin
    if isinstance(origin, Path):
        yield from (prepare.tidied(part, reading) for part in _read_file(origin, reading))
        return
    if isinstance(origin, Catalogued):
        is_sample = origin.catalogue == "sample"
        table = read_sample(origin) if is_sample else _read_openml(origin, reading)
    elif is_frame(origin):
        table = read_frame(as_pandas(origin), source.name, reading)
    elif isinstance(origin, tuple) and is_pair(origin):
        table = read_pair(origin[0], origin[1], source.name, reading, is_numeric)
    elif is_instances(origin):
        table = read_instances(origin, source.name)
    else:
        raise InputError(
            "Data must be a path, a DataFrame, a pair (X, y) or Weka's Instances, not "
            f"{type(origin).__name__}."
        )
    yield prepare.tidied(table, reading)


def _read_file(path: Path, reading: Reading) -> Iterator[Table]:
    if ending(path) in WORKBOOKS and not _is_text_named_xls(path):
        from weka_gudel.data.readers.excel import read_excel

        yield from read_excel(path, reading)
    elif ending(path) in (".parquet", ".pq"):
        from weka_gudel.data.readers.arrow import parquet_frame

        yield read_frame(parquet_frame(path), str(path), reading)
    else:
        with open_text(path, reading.encoding) as file:
            yield from _read_text(path, file, reading)


def _read_text(path: Path, file: TextFile, reading: Reading) -> Iterable[Table]:
    if ending(path) == ".arff" or arff.is_arff(file):
        return _read_arff(file, reading)
    refuse_foreign(path, file)
    if ending(path) not in libsvm.ENDINGS:
        if reading.delimiter or not libsvm.is_libsvm(file):
            return read_delimited(file, reading)
        log.warning(f"%s: read as libsvm's form ({Option('delimiter', 'space')} overrides).", path)
    return [libsvm.read_libsvm(file, reading)]


def _is_text_named_xls(path: Path) -> bool:
    """Many programs export tab-separated text under that ending."""
    with read_as("an Excel workbook", path):
        return ending(path) == ".xls" and not content_of(path, 1).startswith((b"PK", b"\xd0\xcf"))


def _read_arff(file: TextFile, reading: Reading) -> Iterator[Table]:
    for place, (text, class_name) in enumerate(arff.texts_for_weka(file, reading.part_cells)):
        table = parse_arff(text, file.source, reading.missing)
        is_whole = table.sparse or file.lines * len(table.columns) <= reading.part_cells
        if len(table) or not place:  # The last lines may be comments.
            yield replace(table, class_name=class_name, rows_in_all=0 if is_whole else file.lines)


def _read_openml(entry: Catalogued, reading: Reading) -> Table:
    """Read a data set without the columns that OpenML marks as unused. Its strings are labels."""
    from weka_gudel.data.readers.openml import download

    path, targets, unused = download(entry)
    with open_text(path, reading.encoding) as file:
        whole = replace(reading, part_cells=limits.CELLS)
        (table,) = _read_arff(file._replace(source=str(entry)), whole)
    table = replace(table, class_name=targets)
    if left_out := [name for name in table.names if name in unused]:
        log.warning("%s: left out %s, as OpenML advises.", entry, listed(left_out))
    table = table.select([index for index, name in enumerate(table.names) if name not in unused])
    settled = reading.kinds(table.names, table.source)
    for index, column in enumerate(table.columns):
        if column.kind is Kind.TEXT and index not in settled:
            table = prepare.as_kind(table, index, Kind.NOMINAL)
    return table
