"""One member's inputs: the table's columns, and those that it derives from its own rows.

`gudel.learn.DerivedColumns` makes the same columns of new rows, from the `Derived` values.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import IntEnum
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import MIXER, Floats, Ints, mixed_bits
from weka_gudel.data.table import Column, Kind, Table

PARTS = 5
MOST_PAIRED = 10
LARGEST = 1e30
# A mean is shrunk as if so many rows of no effect had its key too.
_PRIOR_ROWS = 5
# What only one row has is not kept, since it may tell of a person.
_FEWEST_ROWS = 2
_MOST_KEYS, _MOST_TERMS = 5000, 30_000
# The order of rarer labels could betray the order of the rows.
_ROWS_A_LABEL = 20
_RIDGE = 1.0
_NONE = np.empty(0)


class Step(IntEnum):
    CALENDAR, RATIO, SUM, LOOKUP, WORDS = range(5)


class Derived(NamedTuple):
    """A column that a step makes of two others. For the calendar, the second names the part."""

    step: Step
    first: int
    second: int
    keys: NDArray[Any] = _NONE
    values: NDArray[Any] = _NONE


class Inputs:
    """The first rows of the table are trained on. Only they have `weights` and `parts`.

    What a row gets from the targets comes from the other `parts`, as a new row's will.
    """

    def __init__(self, table: Table, weights: Floats, parts: Ints) -> None:
        self._table, self._weights, self._parts = table, weights, parts
        self._count = len(weights)
        self._unseen = np.append(parts, np.full(len(table) - len(parts), PARTS))
        self._calendar, self.derived = list[Floats](), list[Derived]()
        columns = list(enumerate(table.columns))
        self._cells = [_as_cells(self._plain(index)) for index, _ in columns]
        self.texts = [n for n, column in columns if column.kind is Kind.TEXT]
        self.labelled = [n for n, one in columns if one.kind is Kind.NOMINAL and one.labels[2:]]
        self.of_many_labels = [n for n, one in columns if has_many_labels(one, self._count)]
        for index in (*self.texts, *self.of_many_labels):
            self._cells[index] = np.zeros(len(table), np.float32)
        for index in (table.names.index(name) for name, _ in table.dates if name in table.names):
            for part, cells in enumerate(_calendar(self._plain(index))):
                self._calendar.append(cells)
                self._add(Derived(Step.CALENDAR, index, part), cells)

    def matrix(self) -> NDArray[np.float32]:
        return np.array(self._cells).T

    def add_means(self, first: int, second: int, targets: Floats) -> None:
        """Each target's mean on the rows that have the same values in these two columns."""
        bits = mixed_bits(self._plain(first)) * MIXER + mixed_bits(self._plain(second))
        keys, places = np.unique((bits >> np.uint64(32)).astype(np.int32), return_inverse=True)
        own = places[: self._count]

        def sums(amounts: Any) -> Floats:
            """For each key, without each part in turn, and then with all."""
            each = np.bincount(own * PARTS + self._parts, amounts, len(keys) * PARTS)
            total = each.reshape(-1, PARTS).sum(axis=1, keepdims=True)
            return np.hstack([total - each.reshape(-1, PARTS), total])

        rows = sums(None)
        is_wanted = first == second and first in self.labelled
        most = self._count if is_wanted else min(self._count / 2, _MOST_KEYS)
        # One key would tell only the parts apart, and bring a blanked identifier back in Weka.
        if not 1 < np.count_nonzero(rows[:, -1]) <= most:
            return
        is_known, masses = rows >= _FEWEST_ROWS, sums(self._weights) + _PRIOR_ROWS
        for target in targets.T:
            centred = target - np.average(target, weights=self._weights)
            means = np.where(is_known, sums(centred * self._weights) / masses, 0)
            table = keys[is_known[:, -1]], means[is_known[:, -1], -1]
            self._add(Derived(Step.LOOKUP, first, second, *table), means[places, self._unseen])

    def add_words(self, index: int, targets: Floats, terms_of: Callable[[str], Any]) -> None:
        """What a ridge regression on the text's terms makes of each target."""
        from scipy.sparse import csr_array
        from sklearn.linear_model import Ridge

        texts, codes = (*self._table.columns[index].labels, ""), self._plain(index)
        terms = [terms_of(texts[code]) for code in np.fmax(codes, -1).astype(int)]
        keys, places = np.unique(np.concatenate(terms), return_inverse=True)
        ends = np.cumsum([0, *(lengths := np.array([len(one) for one in terms]))])
        counts = np.bincount(places[: ends[self._count]], minlength=len(keys))
        kept = np.sort((-counts).argsort(kind="stable")[:_MOST_TERMS])
        if not len(kept := kept[counts[kept] >= _FEWEST_ROWS]):
            return
        rarities = np.log(2 * self._count / counts[kept])
        rarities /= np.average(rarities, weights=counts[kept])
        shares = (1 / np.sqrt(lengths.clip(1))).repeat(lengths)
        rows = csr_array((shares, places, ends), (len(terms), len(keys)))[:, kept]
        scores = np.empty((len(terms), targets.shape[1]))
        for part in range(PARTS + 1):
            learned = np.flatnonzero((self._parts != part) | (np.ptp(self._parts) == 0))
            given = (rows[learned] * rarities).tocsr(), targets[learned], self._weights[learned]
            fitted = Ridge(_RIDGE, solver="lsqr").fit(*given).coef_.reshape(-1, len(kept))
            effects = (fitted * rarities).astype(np.float32)
            asked = np.flatnonzero(self._unseen == part)
            scores[asked] = rows[asked] @ effects.T.astype(float)
        for own, cells in zip(effects, scores.T, strict=True):
            self._add(Derived(Step.WORDS, index, index, keys[kept], own), cells)

    def add_pairs(self, gains: Floats, targets: Floats) -> None:
        """Combine the columns that have gained most: numbers by arithmetic, repeats by means."""
        owners = [*range(len(self._table.columns) + len(self._calendar))]
        owners += [one.first for one in self.derived if one.step is not Step.CALENDAR]
        ranked = (-np.bincount(owners, gains)).argsort(kind="stable").tolist()
        ranked = [index for index in ranked if index not in self.texts][: 10 * MOST_PAIRED]
        counts = {index: len(np.unique(self._plain(index)[: self._count])) for index in ranked}
        numbers = [n for n in ranked if counts[n] > 3 and n not in self.labelled]
        for first, second in combinations(numbers[: MOST_PAIRED - 1], 2):
            self._add_arithmetic(first, second)
        repeating = [n for n in ranked if 1 < counts[n] < self._count / 4][:MOST_PAIRED]
        alone = [(n, n) for n in repeating if n in numbers]
        for first, second in (*alone, *combinations(repeating, 2)):
            self.add_means(first, second, targets)

    def _plain(self, index: int) -> Floats:
        """A column of the table, or one of the calendar's after those, with all its digits."""
        beyond = index - len(self._table.columns)
        return self._table.values_of(index) if beyond < 0 else self._calendar[beyond]

    @np.errstate(all="ignore")
    def _add_arithmetic(self, first: int, second: int) -> None:
        one, other = self._plain(first), self._plain(second)
        self._add(Derived(Step.RATIO, first, second), np.where(other == 0, np.nan, one / other))
        spreads = [np.nanstd(cells[: self._count]) for cells in (one, other)]
        for factor in np.nan_to_num(np.array([-1, 1]) * spreads[0] / spreads[1], nan=1):
            values = _as_cells(np.array([factor]))
            self._add(Derived(Step.SUM, first, second, values=values), one + values[0] * other)

    def _add(self, derived: Derived, cells: Floats) -> None:
        self.derived.append(derived)
        self._cells.append(_as_cells(cells))


def has_many_labels(column: Column, rows: int) -> bool:
    return column.kind is Kind.NOMINAL and len(column.labels) > max(2, rows / _ROWS_A_LABEL)


def arrays_of(derived: list[Derived], used: Collection[int]) -> Iterator[Sequence[NDArray[Any]]]:
    """Each derived column as Java takes it. Those that are not `used` lose their tables."""
    for place, one in enumerate(derived):
        *step, keys, values = one if place in used else Derived(*one[:3])
        yield np.array(step, np.int32), np.array(keys, np.int32), np.array(values, np.float32)


def _as_cells(values: Floats) -> NDArray[np.float32]:
    return values.clip(-LARGEST, LARGEST).astype(np.float32)


def _calendar(milliseconds: Floats) -> list[Floats]:
    """The minute and the hour of the day, the weekday, the day, the month, the day of the year."""
    times = np.nan_to_num(milliseconds).astype(np.int64).astype("datetime64[ms]")
    minutes, days, months, years = (times.astype(f"datetime64[{unit}]") for unit in "mDMY")
    clock = (minutes - days).astype(int)
    places = (gap.astype(int) + 1 for gap in (days - months, months - years, days - years))
    parts = clock, clock // 60, (days.astype(int) + 3) % 7 + 1, *places
    return [np.where(np.isnan(milliseconds), np.nan, part) for part in parts]
