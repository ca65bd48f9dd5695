"""One refusal for all the columns that share a fault, so that one more try is enough."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from weka_gudel.callers import Option, Remedy, as_list
from weka_gudel.errors import InputError, advised, listed

# More names than this would make no command that anyone types.
_MOST_NAMED = 100


class ColumnError(InputError):
    """`fault` is alike for columns that have the same thing wrong with them."""

    def __init__(self, cause: str, *remedies: Remedy, fault: str = "") -> None:
        super().__init__(cause, *remedies)
        self.fault = fault


class ColumnFaults:
    """Try every column under `minding`, and then call `refuse`."""

    def __init__(self, can_ignore: bool = True) -> None:
        self._can_ignore = can_ignore
        self._found: dict[str, ColumnError] = {}

    @contextmanager
    def minding(self, column: str) -> Iterator[None]:
        try:
            yield
        except ColumnError as error:
            self._found[column] = error

    def refuse(self) -> None:
        for first in self._found.values():
            alike = [name for name, error in self._found.items() if error.fault == first.fault]
            raise InputError(f"{first}{also_in(alike, self._can_ignore)}")


def also_in(columns: Sequence[str], can_ignore: bool = True) -> str:
    """How a message ends that is about the first of `columns`."""
    others = columns[1:]
    ending = f" The same holds for {listed(others, _MOST_NAMED)}." if others else ""
    if not can_ignore:
        return ending
    is_short = len(columns) <= _MOST_NAMED and max(map(len, columns)) <= _MOST_NAMED
    flag = Option("ignore", as_list(columns) if is_short else None)
    return ending + advised(Remedy(f"{{}} leaves {'them' if others else 'the column'} out", flag))
