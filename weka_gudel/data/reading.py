"""What the user has said about how to read the data."""

from dataclasses import dataclass, replace

from weka_gudel.data.table import Kind, Table
from weka_gudel.errors import InputError, listed, quoted, suggestion


@dataclass(frozen=True)
class Reading:
    """None leaves a choice to the reader. `like` is the training table, when a test set is read."""

    ignore: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    text: tuple[str, ...] = ()
    keep_rows: bool = False
    like: Table | None = None

    def for_test_set(self, training: Table) -> "Reading":
        return replace(self, like=training)

    def kinds(self, names: list[str], source: str) -> dict[int, Kind | None]:
        """The columns whose kind is settled before they are read. None leaves a column out."""
        if self.like is not None:
            known = {column.name: column.kind for column in self.like.columns}
            return {index: known.get(name) for index, name in enumerate(names)}
        return {
            find_column(names, which, flag, source): kind
            for flag, columns, kind in (
                ("--nominal", self.nominal, Kind.NOMINAL),
                ("--text", self.text, Kind.TEXT),
                ("--ignore", self.ignore, None),
            )
            for which in columns
        }


def find_column(names: list[str], which: str, flag: str, source: str) -> int:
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


def check_unique(names: list[str], where: str) -> None:
    first_use: dict[str, int] = {}
    for number, name in enumerate(names, 1):
        if first_use.setdefault(name, number) != number:
            raise InputError(
                f"{where}: columns {first_use[name]} and {number} are both named {quoted(name)}. "
                "Rename one of them."
            )
