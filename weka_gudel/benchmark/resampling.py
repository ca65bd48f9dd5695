"""The ways to cut a data set into training and test rows. A new one is a class in `RESAMPLINGS`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from weka_gudel.callers import Option, Remedy
from weka_gudel.core.arrays import Bools, Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.groups import grouped_folds, grouped_split
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.recipe import Split
from weka_gudel.learners.weka.folds import LoadedData, training_size
from weka_gudel.spec.manifest import DatasetEntry, Manifest
from weka_gudel.spec.options import Options


@dataclass(frozen=True)
class Resampling(ABC):
    """How to cut the data set that `entry` describes. Runs and folds count from 1."""

    options: Options
    entry: DatasetEntry

    is_shuffled = True

    @property
    def folds(self) -> int:
        """The number of folds in each run."""
        return self.entry.folds or self.options.folds or 1

    def seed(self, run: int) -> int:
        return self.options.seed + run - 1

    @abstractmethod
    def __str__(self) -> str:
        """One run, in a few words."""

    @abstractmethod
    def origin(self, run: int, fold: int) -> dict[str, object]:
        """All on which a split depends, but for the data. Stored fits are found by it."""

    @abstractmethod
    def split(self, data: LoadedData, run: int, fold: int) -> Split: ...

    @abstractmethod
    def least_training_rows(self, dataset: Dataset) -> int:
        """The size of the smallest training fold. A data set that is too small is refused."""

    def bag_seed(self, given: int, run: int) -> int:
        return given

    def _too_few(self, found: str, most_folds: int) -> InputError:
        remedies = [Remedy("give {} or fewer", Option("folds", most_folds))] * (most_folds > 1)
        return InputError(f"{found}, too few for {self.folds} folds.", *remedies)


class CrossValidation(Resampling):
    """Weka's stratified folds."""

    def __str__(self) -> str:
        return f"{self.folds} folds"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"folds": self.folds, "seed": self.seed(run), "fold": fold}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return data.fold(self.folds, self.seed(run), fold)

    def least_training_rows(self, dataset: Dataset) -> int:
        rows, source = len(dataset.table), dataset.table.source
        if rows < self.folds:
            raise self._too_few(f"{source} has {rows} rows", rows)
        return rows * (self.folds - 1) // self.folds


class PercentageSplit(Resampling):
    """One shuffled split, as on Weka's command line, which does not stratify."""

    @property
    def percentage(self) -> float:
        return self.options.split_percentage or 100

    def __str__(self) -> str:
        return f"{self.percentage:g}% split"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"percentage": self.percentage, "seed": self.seed(run)}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return data.percentage_split(self.percentage, self.seed(run))

    def least_training_rows(self, dataset: Dataset) -> int:
        rows, source = len(dataset.table), dataset.table.source
        if (size := training_size(rows, self.percentage)) in (0, rows):
            raise InputError(
                f"{source}: a split at {self.percentage:g}% of {rows} rows leaves one side empty."
            )
        return size


class GroupedFolds(CrossValidation):
    """Each group stays in one fold. The data's hash covers the groups."""

    def __str__(self) -> str:
        return f"{self.folds} folds grouped by {self.entry.group}"

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return _split_at(_grouped_folds(data.dataset, self.folds, self.seed(run)) == fold - 1)

    def least_training_rows(self, dataset: Dataset) -> int:
        if (count := int(dataset.units.max()) + 1) < self.folds:
            raise self._too_few(f"{dataset.table.source} has {count} groups", count)
        sizes = np.bincount(_grouped_folds(dataset, self.folds, self.seed(1)))
        return len(dataset.table) - int(sizes.max())


class GroupedSplit(PercentageSplit):
    def __str__(self) -> str:
        return f"{self.percentage:g}% split grouped by {self.entry.group}"

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return _split_at(grouped_split(data.dataset.units, self.percentage / 100, self.seed(run)))

    def least_training_rows(self, dataset: Dataset) -> int:
        is_tested = grouped_split(dataset.units, self.percentage / 100, self.seed(1))
        return int((~is_tested).sum())


class GivenFolds(Resampling):
    """The user's own, from a column."""

    is_shuffled = False

    def __str__(self) -> str:
        return f"{self.folds} folds from {self.entry.fold_column}"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"given_fold": fold}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return _split_at(_given_folds(data.dataset) == fold - 1)

    def least_training_rows(self, dataset: Dataset) -> int:
        return len(dataset.table) - int(np.bincount(_given_folds(dataset)).max())


class TimeFolds(Resampling):
    """Fold i trains on the first i blocks in time and tests on the next, like TimeSeriesSplit."""

    is_shuffled = False

    def __str__(self) -> str:
        share = self.options.split_percentage
        cut = f"{share:g}% split" if share else f"{self.folds} folds"
        return f"{cut} in the order of {self.entry.time}"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"in_time": self.options.split_percentage, "folds": self.folds, "fold": fold}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return self._split(data.dataset, fold)

    def least_training_rows(self, dataset: Dataset) -> int:
        if (count := int(dataset.in_time.max()) + 1) <= self.folds:
            where = f"{dataset.table.source}: column {quoted(self.entry.time)}"
            what = "times at which a group begins" if dataset.groups else "distinct times"
            raise self._too_few(f"{where} has {count} {what}", count - 1)
        return len(self._split(dataset, 1).training)

    def _split(self, dataset: Dataset, fold: int) -> Split:
        """A group that began earlier is trained on only up to the test's first time."""
        assert dataset.times is not None
        order, times = dataset.in_time.argsort(kind="stable"), dataset.times.values
        earlier, test, _ = np.split(order, self._cuts(dataset)[fold - 1 : fold + 1])
        earlier = earlier[times[earlier] < times[test].min()]
        return Split(earlier[times[earlier].argsort(kind="stable")], test)

    def _cuts(self, dataset: Dataset) -> list[int]:
        """Where each block ends, among the sorted rows. None parts the rows of one time."""
        ends, rows = np.bincount(dataset.in_time).cumsum(), len(dataset.table)
        aims = [rows - later * (rows // (self.folds + 1)) for later in range(self.folds, 0, -1)]
        if share := self.options.split_percentage:
            aims = [training_size(rows, share)]
        places = [-1]
        for later, aim in zip(range(self.folds, 0, -1), aims, strict=True):
            nearest = int(abs(ends - aim).argmin())
            places.append(min(max(nearest, places[-1] + 1), len(ends) - 1 - later))
        return [*ends[places[1:]].tolist(), rows]


def _given_folds(dataset: Dataset) -> Ints:
    assert dataset.folds is not None
    return dataset.folds.numbers


@lru_cache(maxsize=2)  # A run's folds follow each other.
def _grouped_folds(dataset: Dataset, folds: int, seed: int) -> Ints:
    labels = dataset.labels(dataset.table)
    strata = labels + 1 if dataset.classes else np.zeros(len(labels), np.int64)
    return grouped_folds(dataset.units, strata, folds, seed)


def _split_at(is_tested: Bools) -> Split:
    return Split(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))


class Subsamples(Resampling):
    """The trials of `bvd`. Each trains on 90% of what is left beside one stratified third."""

    def __str__(self) -> str:
        return "subsample"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"subsample": run, "seed": self.seed(1)}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        if data.dataset.groups:
            whole = _split_at(_grouped_folds(data.dataset, 3, self.seed(1)) == 0)
        else:
            whole = data.fold(3, self.seed(1), 1)
        drawn = _draws(self.seed(1), len(whole.training)).of_trial(run)
        return Split(whole.training[drawn], whole.test)

    def least_training_rows(self, dataset: Dataset) -> int:
        rows, source = len(dataset.table), dataset.table.source
        if (units := dataset.units.max() + 1) < 3:
            what = "groups" if dataset.groups else "rows"
            raise InputError(f"{source} has {units} {what}, too few to hold out a third.")
        return round(0.9 * (rows * 2 // 3))

    def bag_seed(self, given: int, run: int) -> int:
        # Member i draws with the bag's seed plus i, so trials need seeds a whole bag apart.
        return given + (run - 1) * (self.options.bvd_members or 0)


class SeparateTestSet(Resampling):
    """The data set's own test file."""

    is_shuffled = False

    def __str__(self) -> str:
        return "test file"

    def origin(self, run: int, fold: int) -> dict[str, object]:
        return {"test_file": True}

    def split(self, data: LoadedData, run: int, fold: int) -> Split:
        return Split(np.arange(len(data.dataset.table)), np.arange(len(data.dataset.test_table)))

    def least_training_rows(self, dataset: Dataset) -> int:
        return len(dataset.table)


# The first applies whose options are all set, for the study or for the data set.
RESAMPLINGS: dict[tuple[str, ...], type[Resampling]] = {
    ("bvd_members",): Subsamples,
    ("fold_column",): GivenFolds,
    ("time",): TimeFolds,
    ("folds", "group"): GroupedFolds,
    ("split_percentage", "group"): GroupedSplit,
    ("folds",): CrossValidation,
    ("split_percentage",): PercentageSplit,
    (): SeparateTestSet,
}


def resampling_of(manifest: Manifest, dataset: str) -> Resampling:
    options, entry = manifest.options, manifest.datasets[dataset]
    given = vars(options) | {
        "group": entry.group,
        "fold_column": entry.fold_column,
        "time": entry.time,
    }
    names = next(names for names in RESAMPLINGS if all(given[name] for name in names))
    return RESAMPLINGS[names](options, entry)


class _Draws:
    """All trials draw from one generator in turn. Its states let any thread draw any trial's."""

    def __init__(self, seed: int, pool: int) -> None:
        self._pool, self._states = pool, {1: np.random.PCG64(seed).state}

    def of_trial(self, trial: int) -> Any:
        known = next(number for number in range(trial, 0, -1) if number in self._states)
        generator = np.random.Generator(np.random.PCG64())
        generator.bit_generator.state = self._states[known]
        for number in range(known, trial + 1):
            drawn = generator.choice(self._pool, round(0.9 * self._pool), replace=False)
            self._states[number + 1] = generator.bit_generator.state
        return drawn


_draws = lru_cache(maxsize=4)(_Draws)
