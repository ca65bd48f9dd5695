"""What the user has said about how to read the data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from weka_gudel.callers import Option
from weka_gudel.data import limits
from weka_gudel.data.notation import ALWAYS_MISSING, SPREADSHEET_ERRORS
from weka_gudel.data.table import Kind, Table
from weka_gudel.errors import InputError, listed, quoted, suggestion

# What --group and --time take to say that there is no such column.
NONE = "none"
_SUBJECT_NAME = re.compile(
    r"(?i:^(patient|subject|participant|person|speaker|user|customer|animal)"
    r"[\W_]*(nbr|nr|no|number|#)?$|(^|[\W_])id$|^(patient|subject|user)id$"
    r"|^(case|record|sample|order|invoice|account|ticket)[\W_]*(nbr|nr|no|number|#)$)|[a-z](Id|ID)$"
)


@dataclass(frozen=True)
class Reading:
    """None leaves a choice to the reader. `like` is the training table, when a test set is read.

    `keep` names columns of a test set whose cells are passed on. `has_classes` says
    that the target, which `class_` names, is to be labels and not numbers. With `part_cells`, a
    text file is read in parts of about so many cells.
    """

    ignore: tuple[str, ...] = ()
    use: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    text: tuple[str, ...] = ()
    quote: str | None = None
    keep_rows: bool = False
    sheet: str | None = None
    group: str | None = None
    bag_groups: bool | None = None
    fold_column: str | None = None
    time: str | None = None
    like: Table | None = None
    keep: tuple[str, ...] = ()
    date_order: str | None = None
    class_: str | None = None
    has_classes: bool = False
    part_cells: int = limits.CELLS

    def for_test_set(self, training: Table) -> "Reading":
        return replace(self, like=training, missing=(*self.missing, *training.missing))

    def trained_names(self, names: list[str], source: str) -> list[str]:
        """What training called these columns. Without training, they keep their names."""
        return names if self.like is None else as_in_training(names, self.like, source)

    def missing_in(self, name: str) -> frozenset[str]:
        """The cells that mean missing in a column. A label that training had stays a label."""
        labels = () if self.like is None else self.like.labels.get(name, ())
        return SPREADSHEET_ERRORS.difference(labels).union(ALWAYS_MISSING, self.missing)

    def class_place(self, names: list[str], source: str) -> int | None:
        """The column that will be a class of labels, as far as that is known before reading."""
        if self.like is not None or not self.has_classes:
            return None
        left_out = self.left_out(names, source)
        kept = [index for index in range(len(names)) if index not in left_out] or [0]
        if self.class_ in (None, "first", "last") and self.class_ not in names:
            return kept[0 if self.class_ == "first" else -1]
        return find_column(names, str(self.class_), Option("class_"), source)

    def kinds(self, names: list[str], source: str) -> dict[int, Kind | None]:
        """The columns whose kind is settled before they are read. None leaves a column unread."""
        if self.like is not None:
            known = dict.fromkeys(self.kept(names, source).values(), Kind.TEXT)
            trained = {c.name: c.kind for c in self.like.columns}
            trained |= dict.fromkeys(self.like.empty, Kind.TEXT)
            spelled = enumerate(as_in_training(names, self.like, source))
            return {index: trained.get(name, known.get(index)) for index, name in spelled}
        nominal = [find_column(names, which, Option("nominal"), source) for which in self.nominal]
        texts = [find_column(names, which, Option("text"), source) for which in self.text]
        kinds: dict[int, Kind | None] = dict.fromkeys(nominal, Kind.NOMINAL)
        kinds |= dict.fromkeys(texts, Kind.TEXT)
        cutting = self.cutting(names, source)
        # Times are read as what they are: numbers or dates.
        for index in self.left_out(names, source) - {cutting.get("time")}:
            # An ignored id is still read, to see whether its subjects repeat.
            is_read = index in cutting.values() or names_a_subject(names[index])
            kinds[index] = Kind.TEXT if is_read else None
        return kinds

    def kept(self, names: list[str], source: str) -> dict[str, int]:
        """The places of the columns of `keep`, by name."""
        if self.like is None or not self.keep:
            return {}
        has_header = names != numbered_names(len(names))
        known = names if has_header else as_in_training(names, self.like, source)
        found = {}
        for which in self.keep:
            among = names if which in names else known
            place = find_column(among, in_case_of(among, [which])[which], Option("keep"), source)
            found[among[place]] = place
        return found

    def left_out(self, names: list[str], source: str) -> set[int]:
        """The columns that are not features."""
        ignored = {find_column(names, which, Option("ignore"), source) for which in self.ignore}
        return {*ignored, *self.cutting(names, source).values()}

    def cutting(self, names: list[str], source: str) -> dict[str, int]:
        """The places of the columns that cut the folds, by the options that name them."""
        return {
            option: find_column(names, which, Option(option), source)
            for option in ("group", "fold_column", "time")
            if (which := getattr(self, option)) not in (None, NONE)
        }


def numbered_names(width: int) -> list[str]:
    """The names of the columns of a file with no header."""
    return [f"column{index + 1}" for index in range(width)]


def features_of(training: Table) -> list[str]:
    """The columns that new data must have."""
    return [name for name in training.names if name not in (training.class_name, *training.unused)]


def goes_by_place(names: list[str], training: Table) -> bool:
    """Whether new data or training had no names, as a file with no header or an array has none."""
    features = features_of(training)
    is_named = set(features) <= set(names)
    if names == numbered_names(len(names)):
        return bool(training.names_as_read) or not is_named
    was_array = features == [str(index) for index in range(len(features))]
    whole = list(training.names_as_read or training.names)
    return not is_named and (was_array or whole == numbered_names(len(whole)))


def as_in_training(names: list[str], training: Table, source: str) -> list[str]:
    """What training called these columns of new data."""
    if not goes_by_place(names, training):
        return [*in_case_of(training.names, names).values()]
    whole = list(training.names_as_read or training.names)
    orders = whole, [name for name in whole if name != training.class_name], features_of(training)
    for order in orders:
        if len(order) == len(names):
            return order
    raise InputError(
        f"{source} has {len(names)} columns, which go by their place, but training had "
        f"{len(whole)} columns with the class: {listed(whole)}. Give just those, in that order."
    )


def in_case_of(wanted: Sequence[str], given: Sequence[str]) -> dict[str, str]:
    """Each of the `given`, or the one `wanted` from which only it differs just in letter case."""
    if set(given) <= set(wanted):
        return {name: name for name in given}
    counts = Counter(name.casefold() for name in (*wanted, *given))
    spelled = {name.casefold(): name for name in wanted if counts[name.casefold()] == 2}
    return {name: spelled.get(name.casefold(), name) for name in given}


def names_a_subject(name: str) -> bool:
    return bool(_SUBJECT_NAME.search(name))


def find_column(names: list[str], which: str, flag: Option, source: str) -> int:
    """Resolve a name, ``first``, ``last``, or a number from 1, which may have a # before it."""
    places = {str(index + 1): index for index in range(len(names))}
    places |= {"first": 0, "last": len(names) - 1}
    by_place = places.get(which.removeprefix("#"))
    by_name = names.index(which) if which in names else None
    if by_name is not None and by_place not in (None, by_name):
        raise InputError(
            f"{source}: {flag} {which} could be a column's place or its name. Write #{which} for "
            f"the place, or #{by_name + 1} for the column named {quoted(which)}."
        )
    if (found := by_place if by_name is None else by_name) is None:
        raise InputError(
            f"{source}: {flag} {quoted(which)} names no column.{suggestion(which, names[:1000])} "
            f"Its {len(names)} columns are {listed(names)}."
        )
    return found


def check_unique(names: list[str], where: str, remedy: str = "") -> None:
    first_use: dict[str, int] = {}
    for number, name in enumerate(names, 1):
        if first_use.setdefault(name, number) != number:
            raise InputError(
                f"{where}: columns {first_use[name]} and {number} are both named {quoted(name)}. "
                f"Rename one of them.{remedy}"
            )
