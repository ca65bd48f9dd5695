"""Free text. Weka's filters and learners for text pass over any column that is not a string."""

import logging
import re
from collections.abc import Iterable

from weka_gudel.data.prepare import as_kind
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import listed

_log = logging.getLogger(__name__)

_READS_TEXT = re.compile(r"StringToWordVector|[A-Za-z]Text\b")
_MOST_LEVELS = 10


def reads_text(specs: Iterable[str]) -> bool:
    """Whether a filter or learner wants strings, and none of them makes its own."""
    words = " ".join(specs)
    return bool(_READS_TEXT.search(words)) and "NominalToString" not in words


def with_free_text(table: Table, settled: set[str]) -> Table:
    """Take as strings the columns of sentences, unless their labels are declared or `settled`."""
    open_ = table.undeclared - settled
    found = [own.name for own in table.columns if own.name in open_ and _is_free(own, len(table))]
    if found:
        overrides = "(--text and --nominal override)"
        _log.warning("%s: read %s as text %s.", table.source, listed(found), overrides)
    for name in found:
        table = as_kind(table, table.names.index(name), Kind.TEXT)
    return table


def _is_free(column: Column, rows: int) -> bool:
    phrases = sum(len(label.split()) > 1 for label in column.labels)
    return 2 * phrases > len(column.labels) > min(_MOST_LEVELS, rows / 2)
