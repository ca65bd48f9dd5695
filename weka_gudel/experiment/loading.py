"""From what the user named to checked data sets."""

import logging
from pathlib import Path

from weka_gudel.bridge.tables import parse_arff
from weka_gudel.data import arff, catalogues, prepare
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.files import open_text
from weka_gudel.data.matching import matched
from weka_gudel.data.sources import Catalogued, Source, origin_of
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError
from weka_gudel.experiment.options import Options

_log = logging.getLogger(__name__)


def load(source: Source, options: Options) -> Dataset:
    table = _read(source.origin)
    class_index = prepare.find_column(
        table.names, options.class_ or "last", "--class", table.source
    )
    table = prepare.with_nominal_class(table, class_index)
    if options.test is None:
        return Dataset(source.name, table, class_index)
    table, test = matched(table, _read(origin_of(options.test)), set())
    return Dataset(source.name, table, class_index, test)


def _read(origin: object) -> Table:
    if isinstance(origin, Path):
        with open_text(origin, None) as file:
            text, _ = arff.text_for_weka(file)
        table = parse_arff(text, str(origin))
    elif isinstance(origin, Catalogued):
        table = catalogues.load_sample(origin)
    else:
        raise InputError(f"Data must be a path or sample:NAME, not {type(origin).__name__}.")
    prepare.check_values(table)
    return table
