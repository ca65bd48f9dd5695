"""Find what would let a model be judged on rows that it knows: identifiers, copies and subjects.

The command line and the estimators both come through here, and get one notice of it.
"""

from dataclasses import replace

from weka_gudel.callers import Option, Remedy, as_list, caller
from weka_gudel.data import limits
from weka_gudel.data.copies import copies_in, distinct_rows
from weka_gudel.data.dataset import Dataset, Groups
from weka_gudel.data.groups import subjects_in
from weka_gudel.data.identifiers import LOOKS_LIKE_ONE, identifiers_in
from weka_gudel.data.reading import NONE, Reading, find_column
from weka_gudel.data.table import Kind, Table
from weka_gudel.errors import InputError, listed, log, quoted


def with_units(dataset: Dataset, whole: Table, reading: Reading) -> Dataset:
    """Settle a data set's features and units. `whole` also has the columns that are left out."""
    named = (find_column(whole.names, which, Option("use"), whole.source) for which in reading.use)
    texts = (find_column(whole.names, n, Option("text"), whole.source) for n in reading.text)
    exempt = {dataset.target, *(whole.names[index] for index in (*named, *texts))}
    # Only an ARFF header makes strings of a column without being asked to.
    table = dataset.table
    exempt |= {c.name for c in table.columns if c.kind is Kind.TEXT and c.name in table.undeclared}
    names, copies = _identifiers_and_copies(dataset, exempt, reading.group != NONE)
    dataset, said = _without_identifiers(replace(dataset, groups=dataset.groups or copies), names)
    for column in (column for column in dataset.table.columns if column.kind is Kind.NOMINAL):
        what = f"labels in {quoted(column.name)}"
        limits.check(len(column.labels), limits.LABELS, what, table.source, *limits.NOT_LABELS)
    if copies:
        effect = "each row and its copies count as one group" + _undone(Option("group", NONE))
        effect = "your folds must keep them together" if dataset.folds else effect
        surplus = f"{len(table) - copies.size:,} of the {len(table):,} rows"
        said.append(f"{surplus} are copies of others, so {effect}")
    if reading.group != NONE:
        dataset = replace(dataset, subjects=subjects_in(whole, dataset))
    for subjects in dataset.subjects[:1]:
        said.append(
            f"column {quoted(subjects.column)} looks like the id of {subjects.size:,} subjects "
            "with several rows each, so an error is that for known subjects"
            + _undone(Option("group"), "makes it that for new ones")
        )
    if said:
        log.warning("%s: %s.", table.source, "; ".join(said))
    return dataset


def _identifiers_and_copies(
    dataset: Dataset, exempt: set[str], finds_copies: bool
) -> tuple[list[str], Groups | None]:
    """Each may hide the other: a row's number tells copies apart, and copies repeat an id."""
    names: list[str] = []
    while True:
        dataset = replace(dataset, identifiers=tuple(names))
        copies = copies_in(dataset) if finds_copies and dataset.groups is None else None
        found = identifiers_in(dataset.table, distinct_rows(dataset, copies), {*exempt, *names})
        if not found:
            return names, copies
        names += found


def _without_identifiers(dataset: Dataset, names: list[str]) -> tuple[Dataset, list[str]]:
    """ARFF declares its columns and must give Weka's numbers, so there they are only marked."""
    if not names:
        return dataset, []
    table, which = dataset.table, as_list(names)
    what = f"{listed(names)}, {'each of ' * bool(names[1:])}which {LOOKS_LIKE_ONE}"
    if table.has_arff_header:
        undoing = _undone(Option("ignore", which), "leaves it out for every learner")
        return replace(dataset, identifiers=tuple(names)), [
            f"only the default pool passes over {what}{undoing}"
        ]
    kept = [index for index, name in enumerate(table.names) if name not in names]
    if len(kept) < 2:
        remedy = Remedy("{} keeps it", Option("use", which))
        raise InputError(f"{table.source} has no feature but {what}.", remedy)
    table = replace(table.select(kept), unused=(*table.unused, *names))
    dataset = replace(dataset, table=table, class_index=kept.index(dataset.class_index))
    return dataset, [f"left out {what}{_undone(Option('use', which), 'keeps it')}"]


def _undone(option: Option, effect: str = "takes each row alone") -> str:
    return f" ({option} {effect})" if caller().has(option) else ""
