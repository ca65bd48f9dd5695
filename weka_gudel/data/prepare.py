"""From a table as it was read to one that Weka can learn from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from weka_gudel.callers import Option, Remedy
from weka_gudel.core.arrays import Floats
from weka_gudel.data import limits
from weka_gudel.data.faults import also_in
from weka_gudel.data.notation import NOTATIONS, is_number
from weka_gudel.data.reading import Reading, find_column
from weka_gudel.data.table import Column, Kind, Table, marked, replaced
from weka_gudel.errors import InputError, NumericTargetError, advised, listed, log, quoted

# A numeric class with more values than this is taken for a measurement, unless --nominal names it.
_MOST_NUMBERED_CLASSES = 30
_READS_TEXT = re.compile(r"StringToWordVector|[A-Za-z]Text\b")
_MOST_LEVELS = 10
_CLASS_NAME = re.compile(r"(?i)(^|[\W_])(class|label|category)([\W_]|$)")
_LARGEST_ROOT = 1e153


def tidied(table: Table, reading: Reading) -> Table:
    """Apply --missing, --nominal and --text, whatever the source. Columns keep their places."""
    table = replace(table, names_as_read=tuple(table.names))
    for index in _ids_in(table, reading):
        _check_digits(table, index)
    if reading.missing:
        table = _without(table, reading.missing)
    # A kept date of an ARFF file is passed on in its own pattern.
    declared = {name for name, pattern in table.dates if pattern and reading.like is not None}
    for index, kind in reading.kinds(table.names, table.source).items():
        if kind is Kind.NOMINAL or (kind is Kind.TEXT and table.names[index] not in declared):
            table = as_kind(table, index, kind)
    return table


def _ids_in(table: Table, reading: Reading) -> Iterable[int]:
    """The columns that count to the last digit, and whose text is not at hand."""
    if reading.like is not None:
        return reading.kept(table.names, table.source).values() if table.kept is None else ()
    cutting = reading.cutting(table.names, table.source)
    return [index for option, index in cutting.items() if option != "time"]


def _check_digits(table: Table, index: int) -> None:
    if (is_rounded := abs(table.values_of(index)) > 2**53).any():
        raise InputError(
            f"{table.place(int(is_rounded.argmax()), index)}: as a floating-point number, so long "
            "an id loses its last digits. Make the column one of labels or of strings."
        )


def with_class(
    table: Table, which: str | None, reading: Reading, numeric: bool = False
) -> tuple[Table, int]:
    """Leave out the ignored columns, and return the rest with the index of their class."""
    left_out = reading.left_out(table.names, table.source)
    kept = [index for index in range(len(table.columns)) if index not in left_out]
    if len(kept) < 2:
        raise InputError(f"{table.source} needs a class and at least one more column.")
    chosen, cutting = kept[-1], reading.cutting(table.names, table.source)
    if which in ("first", "last") and which not in table.names:
        chosen = kept[0] if which == "first" else kept[-1]
    elif which is not None:
        chosen = find_column(table.names, which, Option("class_"), table.source)
    elif table.class_name is not None:
        chosen = _own_class(table)
    elif len(table.columns) - 1 in cutting.values():
        name = quoted(table.names[chosen])
        log.warning("%s: the last column cuts the folds, so the class is %s.", table.source, name)
    _warn_of_other_targets(table, [table.names[index] for index in kept if index != chosen])
    if chosen not in kept:
        flag = Option(next((option for option in cutting if cutting[option] == chosen), "ignore"))
        raise InputError(f"{table.source}: {flag} names the class, {quoted(table.names[chosen])}.")
    table = table.select(kept)
    check_values(table)
    index = kept.index(chosen)
    if numeric:
        check_numeric_target(table, index)
    return table if numeric else _with_nominal_class(table, index), index


def check_numeric_target(table: Table, index: int) -> None:
    column, values = table.columns[index], table.values_of(index)
    if column.kind is not Kind.NUMERIC:
        word = next((label for label in column.labels if not is_number(label)), None)
        raise InputError(
            f"{table.source}: squared loss needs a numeric target, but {quoted(column.name)} holds "
            f"labels{f', such as {quoted(word)}' if word else ''}."
        )
    if len(present := np.unique(values[~np.isnan(values)])) < 2:
        holds = (
            f"is constant, at {label_of(column, present[0])}" if len(present) else "has no values"
        )
        raise InputError(
            f"{table.source}: the target {quoted(column.name)} {holds}, so there is nothing to "
            "learn.",
            Remedy("if the target is another column, name it with {}", Option("class_")),
        )


def _own_class(table: Table) -> int:
    if table.class_name in table.names:
        return table.names.index(table.class_name)
    targets = _targets(table)
    fault = "several targets" if len(targets) > 1 else "a target that is none of its columns"
    remedy = Remedy("choose with {}", Option("class_"))
    raise InputError(f"{table.source} names {fault}: {listed(targets)}.", remedy)


def _targets(table: Table) -> list[str]:
    return [name.strip() for name in (table.class_name or "").split(",")]


def _warn_of_other_targets(table: Table, features: list[str]) -> None:
    targets = _targets(table)
    if len(targets) > 1 and (leaking := [name for name in targets if name in features]):
        log.warning(
            f"%s: its other targets, %s, serve as features. {Option('ignore')} leaves them out.",
            *(table.source, listed(leaking)),
        )


def _without(table: Table, missing: tuple[str, ...]) -> Table:
    """Make the given numbers and labels missing, and take those labels out of the header."""
    notations = NOTATIONS["."], NOTATIONS[table.decimal or "."]
    fitting = ((word, [n for n in notations if n.fits(word)]) for word in missing)
    numbers = [fits[-1].value(word) for word, fits in fitting if fits]
    columns = list(table.columns)
    with_numbers = set(marked(table.values, lambda cells: np.isin(cells, numbers))[1].tolist())

    def changed() -> Iterator[tuple[int, Floats]]:
        for index, column in enumerate(table.columns):
            kept = np.array([label not in missing for label in column.labels], bool)
            if column.kind is Kind.NUMERIC and (index in with_numbers or 0 in numbers):
                cells = table.values_of(index)
                yield index, np.where(np.isin(cells, numbers), np.nan, cells)
            elif not kept.all():
                columns[index] = replace(column, labels=tuple(compress(column.labels, kept)))
                codes = np.where(kept, kept.cumsum() - 1, np.nan)
                yield index, recoded(table.values_of(index), codes)

    if 0 in numbers:  # Sparse data would have to store every cell.
        limits.check_shape(len(table), len(columns), table.source)
    values = replaced(table.values, changed())
    return replace(table, columns=tuple(columns), values=values)


def recoded(codes: Floats, new_codes: ArrayLike) -> Floats:
    """Look each label's index up in `new_codes`. Missing values stay missing."""
    return np.asarray(np.append(new_codes, np.nan)[np.fmax(codes, -1).astype(int)])


def check_values(table: Table) -> None:
    """Refuse what Weka's reader lets through, but its learners cannot use."""
    if not len(table):
        raise InputError(f"{table.source} has no rows.")
    huge = marked(table.values, lambda cells: (cells > _LARGEST_ROOT) | (cells < -_LARGEST_ROOT))[1]
    rows, infinite = marked(table.values, np.isinf) if len(huge) else (huge, huge)
    if len(huge) and not len(rows):
        log.warning(
            "%s: the values of %s have squares that overflow, which NaiveBayes, Logistic, IBk and "
            "others cannot take. Rescale them.",
            *(table.source, listed(table.names[index] for index in np.unique(huge))),
        )
    if len(rows):
        row, index = int(rows[0]), int(infinite[0])
        columns = dict.fromkeys([index, *np.unique(infinite)])
        raise InputError(
            f"{table.place(row, index)}: the value is infinite. Replace it with a number, or mark "
            f"it as missing.{also_in([table.names[column] for column in columns])}"
        )
    if (invalid := ~(np.isfinite(table.weights) & (table.weights >= 0))).any():
        row = int(invalid.argmax())
        raise InputError(
            f"{table.place(row)}: the row's weight is {table.weights[row]:g}. "
            "A weight is a finite number from 0 up."
        )


def _with_nominal_class(table: Table, index: int) -> Table:
    """Check the class column, and turn a class of texts or of a few whole numbers into labels."""
    column = table.columns[index]
    where = f"{table.source}: the class column {quoted(column.name)}"
    present = np.unique(table.values_of(index))
    present = present[~np.isnan(present)]
    if len(present) < 2:
        holds = f"only {quoted(label_of(column, present[0]))}" if len(present) else "no values"
        raise InputError(
            f"{where} holds {holds}, so there is nothing to learn.",
            Remedy("if the class is another column, name it with {}", Option("class_")),
        )
    remedy = Remedy("name the right column with {}", Option("class_"))
    has_fractions = (present != np.floor(present)).any()
    if column.kind is Kind.NUMERIC and (has_fractions or len(present) > _MOST_NUMBERED_CLASSES):
        raise _numeric_target(table, index, len(present), bool(has_fractions), remedy)
    limits.check(max(len(present), len(column.labels)), limits.CLASSES, "classes", where, remedy)
    if column.kind is not Kind.NOMINAL:
        table = as_kind(table, index, Kind.NOMINAL)
        log.warning("%s is read as the labels %s.", where, listed(table.columns[index].labels))
    return table


def _numeric_target(
    table: Table, index: int, count: int, has_fractions: bool, remedy: Remedy
) -> InputError:
    """A few grades such as 2.5 could be either, as could whole numbers that are called class."""
    name = table.names[index]
    found = f"{quoted(name)} is numeric, with {count:,} different values"
    # In ARFF, any target is often called class.
    is_called_class = not table.has_arff_header and _CLASS_NAME.search(name)
    is_measure = count > _MOST_LEVELS if has_fractions else not is_called_class
    error = (NumericTargetError if is_measure else InputError)(
        f"{table.source}: the class column {found}, but voting needs labels.",
        *(remedy, Remedy("take its values as labels with {}", Option("nominal"))),
        Remedy("predict numbers with {}", Option("loss_function", "squared")),
    )
    if isinstance(error, NumericTargetError):
        error.notice = f"{table.source}: the target {found}, so numbers are predicted." + advised(
            Remedy("to predict another column, name it with {}", Option("class_")),
            Remedy("take its values as labels with {}", Option("nominal")),
        )
    return error


def as_kind(table: Table, index: int, kind: Kind) -> Table:
    """Take a column's values as labels or as texts, in the order in which they first appear."""
    column, values = table.columns[index], table.values_of(index)
    if column.kind is kind:
        return table
    known = ~np.isnan(values)
    distinct, first_row, codes = np.unique(values[known], return_index=True, return_inverse=True)
    if kind is Kind.NOMINAL:
        what = f"labels in {quoted(column.name)}"
        limits.check(len(distinct), limits.LABELS, what, table.source, *limits.NOT_LABELS)
    order = first_row.argsort()
    labels = tuple(label_of(column, value) for value in distinct[order])
    recoding = values.copy()
    recoding[known] = order.argsort()[codes]
    cells = replaced(table.values, [(index, recoding)])
    columns = list(table.columns)
    columns[index] = replace(column, kind=kind, labels=labels)
    undeclared = table.undeclared | {column.name}
    dates = tuple(date for date in table.dates if date[0] != column.name)
    return replace(table, columns=tuple(columns), values=cells, undeclared=undeclared, dates=dates)


def label_of(column: Column, value: float) -> str:
    """A value as text. Whole numbers have no ".0"."""
    if column.kind is Kind.NUMERIC:
        return repr(float(value) + 0.0).removesuffix(".0")
    return column.labels[int(value)]


def reads_text(specs: Iterable[str]) -> bool:
    """Whether a filter or learner wants strings, and none of them makes its own.

    Weka's filters and learners for text pass over any column that is not a string.
    """
    words = " ".join(specs)
    return bool(_READS_TEXT.search(words)) and "NominalToString" not in words


def with_free_text(table: Table, settled: set[str]) -> Table:
    """Take as strings the columns of sentences, unless their labels are declared or `settled`."""
    open_ = table.undeclared - settled
    found = [
        column.name
        for column in table.columns
        if column.name in open_ and are_phrases(column.labels, len(table))
    ]
    if found:
        override = f"({Option('text')} and {Option('nominal')} override)"
        log.warning("%s: read %s as text %s.", table.source, listed(found), override)
    for name in found:
        table = as_kind(table, table.names.index(name), Kind.TEXT)
    return table


def are_phrases(labels: Sequence[str], rows: int) -> bool:
    """Whether the labels are many, and most have several words."""
    phrases = sum(len(label.split()) > 1 for label in labels)
    return 2 * phrases > len(labels) > min(_MOST_LEVELS, rows / 2)
